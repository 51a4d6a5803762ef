"""`companion review`: how a take went."""

import json
from pathlib import Path

import click

from companion.cli.parsed_option import PATH
from companion.reviewing import figure_words, review_lines, review_midi
from companion.storage.midi_files import read_midi
from companion.terminal import say, say_wrapped, warn
from companion.wording import command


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
    say_wrapped(*review_lines(found))
    say("", *(f"{name:<14}{words}" for name, words in figure_words(found).items()))
    bars = found.work_on.bars
    say(
        "",
        f"Hear the place to work on: {command('play', path)} --loop {bars.start + 1}-{bars.stop}",
    )
