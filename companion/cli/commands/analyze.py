"""`companion analyze`"""

import json
import shutil
from pathlib import Path

import click

from companion.cli.demo_options import demo_options
from companion.terminal import say, warn
from companion.terminal.analysis import as_text
from generators.analysis import analysis
from generators.analysis.corrections import Corrections
from generators.analysis.report import as_json, caveat, click_caveat
from generators.music.typed_text import printable
from midi_out.smf.read import read_midi, require_notes


@click.command()
@click.argument("demo", type=click.Path(path_type=Path))
@demo_options
@click.option("--json", "wants_json", is_flag=True, help="Print it as JSON, for other programs.")
def analyze(demo: Path, corrections: Corrections, wants_json: bool) -> None:
    """Find the key, chords, melody and groove of a MIDI file.

    A melody without accompaniment gets chords that suit it.

    \b
    Examples:
      companion analyze demo.mid
      companion analyze demo.mid --key Em --melody-track flute
    """
    file = read_midi(demo, corrections.drums)
    require_notes(demo, file)
    found = analysis.analyze_with(file.performance, corrections)
    for warning in file.warnings:
        warn(printable(f"In {demo}, {warning}."))
    if doubt := click_caveat(found):
        warn(printable(f"{demo} {doubt}."))
    if not corrections.chart and (doubt := caveat(found)):
        warn(printable(f"{demo} {doubt}. --key and --chords set them."))
    if wants_json:
        click.echo(json.dumps(as_json(found), indent=2))
    else:
        say(as_text(found, file.performance, shutil.get_terminal_size().columns))
