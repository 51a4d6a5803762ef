"""`companion review`: how a take went."""

import json
import shutil
import textwrap
from pathlib import Path

import click

from companion.cli.parsed_option import PATH
from companion.reviewing import figure_words, review_lines, review_midi
from companion.storage.midi_files import read_midi
from companion.terminal import say, warn
from companion.wording import command

_WIDEST = 100


@click.command()
@click.argument("path", metavar="TAKE.mid", type=PATH)
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def review(path: Path, as_json: bool) -> None:
    """Hear how a take went, and what to work on next.

    TAKE.mid is a file that 'companion play' recorded while you played along. If it holds several
    takes, the newest is reviewed.

    \b
    Examples:
      companion play song.txt --improvise --input keystation --record take.mid
      companion review take.mid
    """
    file = read_midi(path)
    found = review_midi(path, file)
    warn(*(f"In {path}, {warning}." for warning in file.warnings))
    if as_json:
        click.echo(json.dumps(found.as_json(), indent=2))
        return
    width = min(shutil.get_terminal_size().columns, _WIDEST)
    for line in review_lines(found):
        say(*textwrap.wrap(line, width, subsequent_indent="    ", break_on_hyphens=False))
    say("", *(f"{name:<14}{words}" for name, words in figure_words(found).items()))
    bars = found.work_on.bars
    say(
        "",
        f"Hear the place to work on: {command('play', path)} --loop {bars.start + 1}-{bars.stop}",
    )
