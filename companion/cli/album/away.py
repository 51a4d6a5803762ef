"""`companion album away`."""

from datetime import date, datetime, timedelta
from pathlib import Path

import click

from companion import terminal
from companion.cli.album_options import AS_PLAYER, FOLDER, acting, say_what_next
from companion.games.album.cards import day_text
from companion.games.album.entries import Away, Back
from companion.games.album.ledger import LONGEST_ABSENCE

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
    today = date.today()
    first = start.date() if start else today + timedelta(days=1)
    if abs(first - today) > LONGEST_ABSENCE:
        raise click.UsageError("--from must be within a year of today.")
    last = until.date() if until else first + timedelta(days=(days or 1) - 1)
    if not timedelta() <= last - first <= LONGEST_ABSENCE:
        raise click.UsageError(f"--until must be within the year that starts on {first}.")
    with acting(folder, as_name) as (album, player):
        album.enter(player, Back(today) if back else Away(first, last))
    span = f"away from {day_text(first)} to {day_text(last)}"
    terminal.say(f"{player} is {'back' if back else span}.")
    say_what_next(album)
