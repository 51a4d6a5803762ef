"""`companion album away`."""

from datetime import date, datetime, timedelta
from pathlib import Path

import click

from companion.cli.album_options import AS_PLAYER, FOLDER, act, say_what_next
from companion.games.album import actions
from companion.games.album.record.ledger import LONGEST_ABSENCE

_DAY = click.DateTime(["%Y-%m-%d"])


@click.command(epilog="Example: companion album away our-album --days 10")
@FOLDER
@AS_PLAYER
@click.option("--days", type=click.IntRange(1, LONGEST_ABSENCE.days), metavar="N", help="How long.")
@click.option("--until", type=_DAY, metavar="YYYY-MM-DD", help="Your last day away.")
@click.option("--from", "start", type=_DAY, metavar="YYYY-MM-DD", help="Left out: from tomorrow.")
@click.option("--back", is_flag=True, help="End your absence today, and any that you planned.")
def away(
    folder: Path,
    as_name: str | None,
    days: int | None,
    until: datetime | None,
    start: datetime | None,
    back: bool,
) -> None:
    """Say that you are away. Those days count towards nobody's due date."""
    if [bool(days), bool(until), back].count(True) != 1:
        raise click.UsageError("Give one of --days, --until and --back.")
    if back:
        say_what_next(act(folder, as_name, actions.back))
        return
    first = start.date() if start else date.today() + timedelta(days=1)
    last = until.date() if until else first + min(timedelta(days=(days or 1) - 1), date.max - first)
    say_what_next(act(folder, as_name, actions.away, first, last))
