"""`companion album choose`."""

from pathlib import Path

import click

from companion.cli.album_options import AS_PLAYER, FOLDER, act, opened, player_of
from companion.games.album import actions
from companion.games.album.rules.moves import Pay
from generators.music.errors import CompanionError


@click.command(epilog='Example: companion album choose our-album "Night Bus" --for Ben --pay bonus')
@FOLDER
@click.argument("song", required=False)
@AS_PLAYER
@click.option("--for", "target", metavar="NAME", help="Whose song. Left out: the next to pick.")
@click.option(
    "--pay",
    type=click.Choice(["bonus", "hidden", "magic"], case_sensitive=False),
    help="Leave it out to see what each would cost you.",
)
@click.option("--withdraw", is_flag=True, help="Take back your choices that are still waiting.")
def choose(
    folder: Path,
    song: str | None,
    as_name: str | None,
    target: str | None,
    pay: str | None,
    withdraw: bool,
) -> None:
    """Use a move to choose another player's next SONG.

    You need not be there when they play. You pay only when their turn takes it in.
    """
    if withdraw == (song is not None):
        raise click.UsageError("Name a song, or give --withdraw.")
    if song is None:
        act(folder, as_name, actions.withdraw, target)
    elif pay:
        act(folder, as_name, actions.choose, song, Pay(pay), target)
    else:
        album = opened(folder)
        offers = actions.offers(album, player_of(album, as_name), song, target)
        flags = "; or ".join(f"--pay {way.value}: {cost}" for way, cost in offers.items())
        raise CompanionError(f"Add {flags}.")
