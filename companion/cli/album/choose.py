"""`companion album choose`."""

from pathlib import Path

import click

from companion import terminal
from companion.cli.album_options import AS_PLAYER, FOLDER, acting
from companion.games.album.album import Album
from companion.games.album.costs import price, ways_to_pay, why_not_pay
from companion.games.album.entries import Choice, Withdrawal
from companion.games.album.moves import Pay
from companion.games.album.questions import legal_song
from companion.games.album.state import Phase
from companion.terminal.album.layout import wrapped
from companion.wording import listed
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
    with acting(folder, as_name) as (album, player):
        target = target and album.setup.player(target)
        if song is None:
            message = _withdraw(album, player, target)
        else:
            message = _put_in(album, player, target, song, pay)
    terminal.say(wrapped(message))


def _withdraw(album: Album, player: str, target: str | None) -> str:
    if not (own := _waiting(album, player, target)):
        raise CompanionError("No choice of yours is waiting, so there is none to withdraw.")
    for entry, _ in own:
        album.enter(player, Withdrawal(entry))
    return "Withdrawn, at no cost."


def _put_in(album: Album, player: str, target: str | None, typed: str, way: str | None) -> str:
    state = album.state
    if state.phase is not Phase.ROUNDS:
        raise CompanionError("The rounds are over, so no more songs are chosen.")
    target = target or (state.next_player if state.player == player else state.player)
    if target == player:
        raise CompanionError("A move chooses another player's song. Name them with --for.")
    song = legal_song(album, typed)
    if way is None:
        ways = ways_to_pay(state, player, shift=False)
        offers = ", or ".join(f"--pay {p.value} ({price(state, player, p, target)})" for p in ways)
        raise CompanionError(f"Add {offers}." if ways else "You have no way to pay for a move now.")
    pay = Pay(way)
    if reason := why_not_pay(state, player, pay, shift=False):
        raise CompanionError(
            f"You cannot make a {way} move: {reason}. Leave out --pay to see more."
        )
    waiting = [album.song(c.song).title for _, c in _waiting(album, player, target)]
    album.enter(player, Choice(target, song.id, pay))
    place = f", after {listed(waiting)} (see --withdraw)" if waiting else "'s next free pick"
    return (
        f"{song.title} is put in for {target}{place}. "
        f"The cost, when it is played: {price(state, player, pay, target)}."
    )


def _waiting(album: Album, player: str, target: str | None) -> list[tuple[str, Choice]]:
    return [
        (entry, choice)
        for entry, (mover, choice) in album.choices.items()
        if mover == player and target in (None, choice.target)
    ]
