"""`companion play`"""

import os
import re
from itertools import pairwise
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from companion.cli.demo_options import FIRST_BAR, OFFBEAT
from companion.cli.parsed_option import PATH, WholeNumber
from companion.cli.song_options import parts_option, song_options
from companion.playback.destination import OutputRequest
from companion.playback.jam.plan import PlayOptions
from companion.playback.jam.steering import SPLITS, TURN_LENGTHS
from companion.playback.routing import RouteSpec, Wiring, parse_route
from companion.songs.options import SongFlags
from companion.wording import command
from generators.analysis.corrections import Corrections, FirstBar
from generators.music.errors import CompanionError
from generators.music.messages import CHANNELS
from generators.music.pitch import Pitch
from midi_out.audio import is_recording

_FOR_RECORDINGS = (
    *("--from", "--loop", "--count-in"),
    *("--key", "--tempo", "--meter", "--first-bar", "--offbeat"),
)


class _PlayCommand(click.Command):
    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        """In `--count-in song.txt`, click would take the file's name for the number of bars."""
        spelled_out = [
            f"{word}=1" if word == "--count-in" and not re.fullmatch(r"[\d.]+", following) else word
            for word, following in pairwise([*args, ""])
        ]
        return super().parse_args(context, spelled_out)


def _routes(_context: click.Context, _option: click.Parameter, typed: Any) -> tuple[RouteSpec, ...]:
    try:
        return tuple(map(parse_route, typed))
    except CompanionError as error:
        raise click.BadParameter(str(error)) from error


def _split(_context: click.Context, _option: click.Parameter, typed: str | None) -> int | None:
    if typed is None:
        return None
    try:
        note = int(typed) if re.fullmatch(r"[0-9]{1,3}", typed) else Pitch.parse(typed).midi
    except CompanionError as error:
        raise click.BadParameter(str(error)) from error
    if note not in SPLITS:
        raise click.BadParameter(f"Choose a note from C1 to C8, not {typed}. Middle C is C4.")
    return note


@click.command(cls=_PlayCommand)
@click.argument("source", type=PATH)
@click.option("--hook", is_flag=True, help="Loop the hook alone, until Ctrl-C.")
@click.option("--from", "start", metavar="SECTION|BAR", help='Start at "verse 2", or at bar 17.')
@click.option(
    "--loop", metavar="SECTION|BARS", help="Go round solo, bars 9-16 or all, until stopped."
)
@parts_option("--mute", "Start without these parts, such as lead,bass.")
@click.option(
    "--count-in",
    metavar="[BARS]",
    type=WholeNumber(0, 8),
    default=0,
    help="Click a bar, or so many, at the start and after a pause.",
)
@click.option(
    "--faster",
    metavar="BPM",
    type=WholeNumber(1, 60),
    help="Practice: this much faster on each pass.",
)
@click.option(
    "--modulate",
    metavar="SEMITONES",
    type=WholeNumber(-11, 11),
    help="Practice: a new key on each pass. 5 goes round the fourths.",
)
@click.option(
    "--input",
    "controller",
    metavar="PORT",
    help="Your MIDI instrument. The band follows you, makes room and answers.",
)
@click.option(
    "--steady", is_flag=True, help="The band does not follow, and every pass is as exported."
)
@click.option(
    "--trade",
    metavar="2|4|8",
    type=click.Choice(TURN_LENGTHS),
    help="Take turns of so many bars with the lead, which answers you.",
)
@click.option(
    "--left-hand",
    metavar="NOTE",
    callback=_split,
    help="Chords that you play below this note lead the band. Middle C is C4.",
)
@click.option(
    "--record",
    metavar="FILE.mid",
    type=PATH,
    help="Save the song as it is played, with your take.",
)
@click.option("--port", metavar="NAME", help="A MIDI port, or part of its name. It is remembered.")
@click.option("--virtual", is_flag=True, help="Make a port for a DAW to listen to.")
@click.option("--synth", is_flag=True, help="Use the built-in synth, whatever else is installed.")
@click.option(
    "--soundfont",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Use FluidSynth with this SoundFont.",
)
@click.option(
    "--route",
    metavar="PARTS=PORT",
    multiple=True,
    callback=_routes,
    help="Send parts to their own port, or to synth: bass=volca,channel=2,latency=10. "
    "Give it once for each port. PARTS may also be rest, clock or input. It is remembered.",
)
@parts_option("--only", "These parts alone, such as hook,bass.")
@click.option(
    "--channel",
    metavar="N",
    type=WholeNumber(1, CHANNELS),
    help="For a synth with one sound: the melody, or the --only parts, on this channel.",
)
@click.option(
    "--programs/--no-programs",
    default=None,
    help="Set the synth's sounds and levels. On by default, but off for a port with --channel.",
)
@click.option("--clock", is_flag=True, help="Send MIDI clock, for a DAW or drum machine to follow.")
@click.option(
    "--follow", metavar="PORT", help="Follow the MIDI clock of a DAW or drum machine on this input."
)
@FIRST_BAR
@OFFBEAT
@song_options
def play(
    source: Path,
    port: str | None,
    virtual: bool,
    synth: bool,
    soundfont: Path | None,
    route: tuple[RouteSpec, ...],
    only: tuple[str, ...],
    channel: int | None,
    programs: bool | None,
    song: SongFlags,
    first_bar: FirstBar | None,
    offbeat: bool,
    **options: Any,
) -> None:
    """Play a game's song, a MIDI file or a recording, and jam over it.

    In a terminal you get a music stand, and keys to loop, steer and change the band. The sound
    goes to the port or routes you last named, or else to a synth's port, or else to FluidSynth or
    the built-in synth. With no audio device it goes to a WAV file.

    \b
    Examples:
      companion play song.txt
      companion play song.txt --loop solo --count-in --faster 4
      companion play song.txt --input keystation --record take.mid
      companion play song.txt --input keystation --loop solo --trade 4
      companion play song.txt --input keystation --left-hand C4
      companion play song.txt --input keystation --improvise
      companion play song.txt --route hook=minilogue,channel=1 --clock
      companion play song.txt --follow TR-8
      companion play memo.m4a --loop 9-16
    """
    from companion.terminal.playback.play import play_file, play_recording

    if os.path.isfile(source / "album.txt"):  # noqa: PTH113  (Path raises for a name too long)
        raise CompanionError(
            f"{source} is an album. To hear one of its songs: {command('album mix', source)} SONG"
        )
    if is_recording(source):
        _check_recordings_flags()
        said = Corrections(
            song.key, meter=song.meter, first_bar=first_bar, tempo=song.tempo, offbeat=offbeat
        )
        play_recording(source, said, PlayOptions(**options))
        return
    if first_bar or offbeat:
        raise click.UsageError("--first-bar and --offbeat correct a recording. Leave them out.")
    if (port is not None) + virtual + (synth or soundfont is not None) > 1:
        raise click.UsageError("Choose one output: --port, --virtual, or --synth or --soundfont.")
    if route and channel and port is None and not virtual:
        raise click.UsageError(
            f"A route has its own channel. Write it like --route hook=NAME,channel={channel}."
        )
    request = OutputRequest(port, virtual, synth, soundfont, Wiring(only, channel, programs), route)
    play_file(source, song, PlayOptions(**options), request)


def _check_recordings_flags() -> None:
    context = click.get_current_context()
    for option in context.command.params:
        is_typed = context.get_parameter_source(option.name or "") is ParameterSource.COMMANDLINE
        if is_typed and isinstance(option, click.Option) and option.opts[0] not in _FOR_RECORDINGS:
            raise click.UsageError(
                f"A recording plays as it is, on the audio device, so leave {option.opts[0]} out."
            )
