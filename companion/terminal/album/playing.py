"""Playing a rough mix from the terminal."""

from companion.games.album.sound.lineup import Lineup
from companion.games.album.sound.mix import contents, mixed, troubles
from companion.terminal import say, warn
from companion.terminal.playback.speakers import needing_speakers
from midi_out.audio.speakers import play_blocks


def play_mix(tracks: Lineup) -> None:
    """Play to the end, or until Ctrl-C."""
    other_way = "write a file with 'companion album mix' and -o mix.wav"
    with mixed(tracks) as (mixdown, rate), needing_speakers(other_way):
        warn(*troubles(tracks))
        say(f"{tracks.song.title}: {contents(tracks)}. Ctrl-C stops.")
        try:
            play_blocks(mixdown.blocks(), rate)
        except KeyboardInterrupt:
            say("Stopped.")
