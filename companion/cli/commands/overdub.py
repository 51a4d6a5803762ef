"""`companion overdub`"""

from dataclasses import replace
from pathlib import Path

import click

from companion.cli.demo_options import demo_options
from companion.cli.overdub_options import BARS, TAKE, TRACK, directive_options, recording_options
from companion.cli.parsed_option import PATH
from companion.overdubs.options import BarRange
from companion.overdubs.request import OverdubRequest
from companion.overdubs.writing import write_for_chart, write_overdub
from companion.songs.options import length_text
from companion.terminal import say, warn
from companion.terminal.progress import progress_bar
from generators.analysis.corrections import Corrections, FirstBar
from generators.overdub.directive import Directive, Do, Effect, Instrument
from midi_out.audio import is_recording


@click.command()
@click.argument("path", metavar="[DEMO]", type=PATH, required=False)
@directive_options(required=True)
@click.option(
    "-o",
    "--output",
    type=PATH,
    metavar="OUT",
    required=True,
    help="The new file: .mid, or sound as .wav, .mp3, .flac or .m4a.",
)
@TAKE
@click.option("--part-only", "alone", is_flag=True, help="Write just the part, to drag into a DAW.")
@TRACK
@BARS
@demo_options
@recording_options
def overdub(
    path: Path | None,
    do: Do,
    instrument: Instrument,
    effect: tuple[Effect, ...] | None,
    output: Path,
    take: int,
    alone: bool,
    track: str | None,
    bars: BarRange | None,
    corrections: Corrections,
    melody: str | None,
    start: float | None,
) -> None:
    """Hear a directive as a new part on your demo.

    The demo is a recording or a MIDI file. For a recording, OUT.mid is the part with its tempo map,
    and OUT.mp3 is the two together. With no demo, give a key, tempo and chords.

    \b
    Examples:
      companion overdub memo.m4a --do rhythm --instrument strings -o mix.mp3
      companion overdub demo.mid --do mimic --instrument throat -o out.mid
      companion overdub demo.mid --do oppose --instrument alter --track piano \\
          --bars 9-16 --effect lagged -o out.mid
      companion overdub --key Am --tempo 96 --chords "Am | F | C G | E7" \\
          --start 0:07.3 --do rhythm --instrument keyboard -o part.mid
    """
    request = OverdubRequest(
        Directive(do, instrument, effect or (Effect.CLEAN,)), take, track, bars
    )
    is_midi = path is not None and not is_recording(path)
    if is_midi and (melody is not None or start is not None):
        raise click.UsageError(
            "--melody and --start describe a recording. "
            "A MIDI demo has its own, so leave out either them or the file."
        )
    if path and start is not None:
        if corrections.first_bar:
            raise click.UsageError("--start and --first-bar say the same here. Leave one out.")
        corrections = replace(corrections, first_bar=FirstBar(start, is_seconds=True))
    with progress_bar("Overdubbing") as progress:
        if path:
            done = write_overdub(path, output, request, alone, corrections, melody, progress)
        else:
            done = write_for_chart(output, request, corrections, melody, start or 0, progress)
    warn(*done.warnings)
    what = done.what + (f", from {length_text(start)}" if start and not path else "")
    say(done.sentence, *done.notices, f"Wrote {output}: {what}, in {done.demo.key}.")
