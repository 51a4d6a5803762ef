"""`companion import`"""

from pathlib import Path

import click

from companion.cli.demo_options import demo_options
from companion.cli.parsed_option import PATH, parsed_option
from companion.importing import import_passage, import_song
from companion.overdubs.options import BarRange, parse_bars
from companion.terminal import say, warn
from companion.terminal.progress import progress_bar
from generators.analysis.corrections import Corrections


@click.command("import")
@click.argument("path", metavar="FILE.mid|RECORDING", type=PATH)
@click.option("-o", "--output", type=PATH, metavar="SONG.txt", required=True, help="The record.")
@click.option("--style", metavar="NAME|FILE", help="The band. Otherwise the nearest one plays.")
@click.option(
    "--section", metavar="NAME", help="Only set this section's melody, in a song that is there."
)
@parsed_option("--bars", "FIRST-LAST", parse_bars, "With --section: take these bars, such as 9-16.")
@demo_options
@click.option(
    "--encoding",
    metavar="NAME",
    help="How a MIDI file's text is encoded, if its letters come out wrong: such as windows-1251.",
)
def import_(
    path: Path,
    output: Path,
    style: str | None,
    section: str | None,
    bars: BarRange | None,
    corrections: Corrections,
) -> None:
    """Turn a MIDI file or a hummed tune into a song that you can edit.

    The record gets the file's form, chords, melody and words. A tune alone gets chords that suit
    it. 'companion analyze' shows what is heard, and takes the same corrections.

    \b
    Examples:
      companion import demo.mid -o song.txt
      companion import humming.m4a -o song.txt --style folk
      companion import take.mid --bars 9-16 --section verse-2 -o song.txt
    """
    if section is None:
        if bars:
            raise click.UsageError(
                "--bars chooses a passage, so it needs --section, such as verse."
            )
        with progress_bar("Analyzing") as progress:
            done = import_song(path, output, corrections, style, progress)
        form = ", ".join(own.name for own in done.song.sections)
        lines = [f"Wrote {output}: {done.news}.", f"Form: {form}."]
    else:
        if style:
            raise click.UsageError("--section sets only a melody. Leave --style out.")
        with progress_bar("Analyzing") as progress:
            done = import_passage(path, output, section, bars, corrections, progress)
        lines = [f"In {output}, {section} now has the melody of {done.news}."]
    warn(*done.notices)
    say(*lines)
