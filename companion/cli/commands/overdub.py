"""`companion overdub`"""

from pathlib import Path

import click

from companion.cli.demo_options import demo_options
from companion.cli.overdub_options import BARS, TAKE, TRACK, directive_options, recording_options
from companion.songs.options import length_text
from companion.songs.overdubs.options import Bars, lead_sheet, melody_file
from companion.songs.overdubs.request import OverdubRequest, check_files, part_only, write_overdub
from companion.terminal import say, warn
from companion.wording import counted
from generators.analysis.corrections import Corrections
from generators.music.typed_text import printable
from generators.overdub.directive import Directive, Do, Effect, Instrument
from generators.overdub.lead_sheet import LOOP_BARS
from midi_out.files import write_file

_PATH = click.Path(path_type=Path, readable=False)


@click.command()
@click.argument("path", metavar="[DEMO.mid]", type=_PATH, required=False)
@directive_options(required=True)
@click.option("-o", "--output", type=_PATH, metavar="OUT.mid", required=True, help="The new file.")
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
    bars: Bars | None,
    corrections: Corrections,
    tempo: float | None,
    melody: str | None,
    start: float | None,
) -> None:
    """Hear a directive as a new part on your demo.

    For a demo that is a recording, leave the file out and give its key, tempo and chords: you get
    the part alone, to lay over it.

    \b
    Examples:
      companion overdub demo.mid --do mimic --instrument throat -o out.mid
      companion overdub demo.mid --do oppose --instrument alter --track piano
          --bars 9-16 --effect lagged -o out.mid
      companion overdub --key Am --tempo 96 --chords "Am | F | C G | E7"
          --start 0:07.3 --do rhythm --instrument keyboard -o part.mid
    """
    request = OverdubRequest(
        Directive(do, instrument, effect or (Effect.CLEAN,)), take, track, bars
    )
    if path:
        if any(option is not None for option in (tempo, melody, start)):
            raise click.UsageError(
                "--tempo, --melody and --start describe a recording. "
                "A MIDI demo has its own, so leave out either them or the file."
            )
        demo, made, notices = write_overdub(path, output, request, alone, corrections)
        what = "the part alone" if alone else "the demo with the part"
    else:
        check_files(melody_file(melody or ""), output)
        if corrections.first_bar or corrections.drums:
            raise click.UsageError(
                "--first-bar and --drums correct a demo. Name its file, or leave them out."
            )
        key, meter, chart = corrections.key, corrections.meter, corrections.chart
        sheet = lead_sheet(key, tempo, meter, chart, melody, corrections.melody_track)
        made = request.make(demo := sheet.demo(), alone=True)
        write_file(output, part_only(demo, made, start or 0))
        notices = []
        what = f"a loop of {LOOP_BARS} bars" if sheet.is_loop else counted(len(demo.bars), "bar")
        what += f" at {sheet.tempo:g} bpm" + (f", from {length_text(start)}" if start else "")
    for notice in notices:
        warn(printable(notice))
    for line in (made.sentence, *made.notices, f"Wrote {output}: {what}, in {demo.key}."):
        say(printable(line))
