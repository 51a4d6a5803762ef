"""`companion album away`."""

from datetime import date, datetime, timedelta
from pathlib import Path

import click

from companion.cli.album_options import AS_PLAYER, FOLDER, act, say_what_next
from companion.cli.parsed_option import WholeNumber, parsed_option
from companion.games.album import actions
from companion.games.album.record.ledger import LONGEST_ABSENCE
from generators.music.errors import CompanionError


def _day(text: str) -> date:
    try:
        return datetime.strptime(text, "%Y-%m-%d").date()
    except ValueError:
        raise CompanionError(
            f"'{text}' is not a day. Write the year, month and day, like {date.today()}."
        ) from None


@click.command(epilog="Example: companion album away our-album --days 10")
@FOLDER
@AS_PLAYER
@click.option("--days", type=WholeNumber(1, LONGEST_ABSENCE.days), metavar="N", help="How long.")
@parsed_option("--until", "YYYY-MM-DD", _day, "Your last day away.")
@parsed_option("--from", "YYYY-MM-DD", _day, "Left out: from tomorrow.", name="start")
@click.option("--back", is_flag=True, help="End your absence today, and any that you planned.")
def away(
    folder: Path,
    as_name: str | None,
    days: int | None,
    until: date | None,
    start: date | None,
    back: bool,
) -> None:
    """Say that you are away. Those days count towards nobody's due date."""
    if [bool(days), bool(until), back].count(True) != 1:
        raise click.UsageError("Give one of --days, --until and --back.")
    if back:
        say_what_next(act(folder, as_name, actions.back))
        return
    first = start or date.today() + timedelta(days=1)
    last = until or first + min(timedelta(days=(days or 1) - 1), date.max - first)
    say_what_next(act(folder, as_name, actions.away, first, last))
