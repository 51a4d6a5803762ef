"""`companion album new`."""

from pathlib import Path

import click

from companion import terminal
from companion.cli.album_options import FOLDER
from companion.cli.parsed_option import PATH, WholeNumber
from companion.games.album.folder.song_list import read_pool
from companion.games.album.folder.store import create
from companion.games.album.rules import setup as rules
from companion.games.album.rules.quoting import tidy
from companion.games.chance import new_seed
from companion.terminal.album.layout import wrapped
from companion.wording import as_typed, command, listed

_MOST_NAMED = 20


@click.command(epilog='Example: companion album new our-album --players "Ana,Ben" --songs demos')
@FOLDER
@click.option("--players", required=True, metavar="NAMES", help="Two to eight, in seat order.")
@click.option(
    "--songs",
    "source",
    required=True,
    type=PATH,
    metavar="LIST_OR_FOLDER",
    help="A folder of demos, a list of titles, or a CSV file.",
)
@click.option("--title", help="The album's name, if not the folder's.")
@click.option("--seed", type=int, metavar="N", help="Choose the dice: one seed, one set of rolls.")
@click.option("--table", is_flag=True, help="Roll real dice in every turn, and type them.")
@click.option(
    "--round-days",
    type=WholeNumber(rules.ROUND_DAYS[0], rules.ROUND_DAYS[-1]),
    default=rules.USUAL_ROUND_DAYS,
    show_default=True,
    metavar="N",
    help="The length of a round.",
)
@click.option(
    "--polish",
    type=click.Choice(rules.PolishLimit, case_sensitive=False),
    default="each",
    help="Three songs for each player (the default), or three in total.",
)
@click.option(
    "--bonus-votes",
    type=click.Choice(rules.BonusVotes, case_sensitive=False),
    default="free",
    help="Whether bonus points are free of the vote's cap (the default).",
)
def new(
    folder: Path,
    players: str,
    source: Path,
    title: str | None,
    seed: int | None,
    table: bool,
    round_days: int,
    polish: rules.PolishLimit,
    bonus_votes: rules.BonusVotes,
) -> None:
    """Start an album in the folder ALBUM.

    Put that folder where the band shares files, best with the demos inside it.
    """
    band, pool = rules.parse_players(players), read_pool(source, folder)
    setup = rules.Setup(
        tidy(title or folder.resolve().name),
        band,
        pool.songs,
        new_seed() if seed is None else seed,
        rules.DiceSource.TABLE if table else rules.DiceSource.SEEDED,
        round_days,
        polish,
        bonus_votes,
    )
    album = create(folder, setup)
    terminal.say(f"{setup.title}: {len(setup.songs)} songs, for {listed(setup.players)}.")
    for song in setup.songs:
        facts = f"  ({song.facts_line})" if song.facts_line else ""
        terminal.say(wrapped(song.title + facts, f"{song.id:3}  "))
    if len(setup.songs) not in rules.USUAL_POOL:
        usual = f"{rules.USUAL_POOL[0]} to {rules.USUAL_POOL[-1]}"
        terminal.warn(f"Warning: the game is made for {usual} songs, not {len(setup.songs)}.")
    terminal.warn(*pool.notices)
    if pool.left_out:
        names = list(pool.left_out[:_MOST_NAMED])
        if more := len(pool.left_out) - len(names):
            names.append(f"{more} more")
        terminal.warn(
            f"Warning: left out of the pool: {listed(names)}.\n"
            f"To add a song: {command('album song', folder)} --add TITLE --file FILE"
        )
    if lost := [song.title for song in setup.songs if album.has_lost_demo(song)]:
        terminal.warn(
            f"Warning: no demo file was found for {listed(lost)}. "
            "Link one later with 'companion album song'."
        )
    if any(file.startswith("../") for song in setup.songs for file in song.files):
        terminal.say("The demos are outside the album's folder, so share the two together.")
    first = setup.players[0]
    terminal.say(f"\n{first} starts: {command('album turn', folder)} --as {as_typed(first)}")
