"""`companion play`"""

from dataclasses import replace
from pathlib import Path

import click

from companion.cli.song_options import song_options
from companion.destination import Request
from companion.outputs import file_name
from companion.playback import play_song
from companion.settings import Wiring
from companion.sources import SongFlags, Source
from companion.terminal import say, warn
from generators.messages import CHANNELS
from generators.typed_text import printable
from midi_out.parts import find_parts
from midi_out.ports.devices import survey
from midi_out.ports.names import find_port


@click.command()
@click.argument("source", type=click.Path(path_type=Path))
@click.option("--hook", is_flag=True, help="Loop the hook alone, until Ctrl-C.")
@click.option("--port", metavar="NAME", help="A MIDI port, or part of its name. It is remembered.")
@click.option("--virtual", is_flag=True, help="Make a port for a DAW to listen to.")
@click.option("--synth", is_flag=True, help="Use the built-in synth.")
@click.option(
    "--soundfont",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Use FluidSynth with this SoundFont.",
)
@click.option(
    "--only", metavar="PART,...", multiple=True, help="These parts alone, such as hook,bass."
)
@click.option(
    "--channel",
    metavar="N",
    type=click.IntRange(1, CHANNELS),
    help="For a synth with one sound: the melody, or the --only parts, on this channel.",
)
@click.option(
    "--programs/--no-programs",
    default=None,
    help="Set the synth's sounds and levels. On by default, but off for a port with --channel.",
)
@song_options
def play(
    source: Path,
    hook: bool,
    port: str | None,
    virtual: bool,
    synth: bool,
    soundfont: Path | None,
    only: tuple[str, ...],
    channel: int | None,
    programs: bool | None,
    song: SongFlags,
) -> None:
    """Play a game's song, or a MIDI file.

    The sound goes to the port you last named, or else to a synth's port, or else to the built-in
    synth. With no audio device it goes to a WAV file.

    \b
    Examples:
      companion play song.txt
      companion play song.txt --hook --tempo 90
      companion play song.txt --port minilogue --only bass --channel 1
    """
    if (port is not None) + virtual + (synth or soundfont is not None) > 1:
        raise click.UsageError("Choose one output: --port, --virtual, or --synth or --soundfont.")
    words = tuple(word.strip() for typed in only for word in typed.split(",") if word.strip())
    if only and not words:
        raise click.UsageError("--only needs a part's name, such as --only hook,bass.")
    # --keep waits until the parts and the port are known to be right: a mistake changes no file.
    opened = Source.open(source, replace(song, keep=False))
    performance = opened.hook_performance() if hook else opened.performance()
    find_parts(performance, words)
    if song.keep:
        if port is not None:
            find_port(port, survey().ports)
        opened.kept_record().save()
        say(printable(f"Kept the options and chords in {source}, where you can edit them."))
    for notice in opened.notices:
        warn(notice)
    request = Request(port, virtual, synth, soundfont, Wiring(words, channel, programs))
    name = file_name(source.stem) or "song"
    wav = Path(f"{name}-hook.wav" if hook else f"{name}.wav")
    play_song(performance, wav, request, loop=hook)
