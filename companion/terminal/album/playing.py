"""Playing a rough mix from the terminal."""

from companion.games.album.sound.lineup import Lineup
from companion.games.album.sound.mix import contents, mixed, troubles
from companion.terminal import say, warn
from generators.music.errors import CompanionError
from midi_out.audio.speakers import play_blocks
from midi_out.live.output import NoAudioDeviceError


def play_mix(tracks: Lineup) -> None:
    """Play to the end, or until Ctrl-C."""
    with mixed(tracks) as (mixdown, rate):
        warn(*troubles(tracks))
        say(f"{tracks.song.title}: {contents(tracks)}. Ctrl-C stops.")
        try:
            play_blocks(mixdown.blocks(), rate)
        except KeyboardInterrupt:
            say("Stopped.")
        except NoAudioDeviceError:
            raise CompanionError(
                "There is no audio device to play through. Connect one, or write a file with "
                "'companion album mix' and -o mix.wav."
            ) from None
