"""`companion album vote`."""

from pathlib import Path

import click

from companion import terminal
from companion.cli.album_options import AS_PLAYER, FOLDER, opened, player_of, say_what_next
from companion.games.album import actions
from companion.games.album.folder.machine import is_shared
from companion.games.album.rules.state import Phase
from companion.games.album.rules.vote import read_points
from companion.terminal.album.voting import asked_points
from companion.wording import listed
from generators.music.errors import CompanionError


@click.command(epilog='Example: companion album vote our-album 3=2 7=2 "Night Bus=1"')
@FOLDER
@click.argument("given", metavar="[SONG=POINTS]...", nargs=-1)
@AS_PLAYER
@click.option("--abstain", is_flag=True, help="Hand in an empty ballot.")
def vote(folder: Path, given: tuple[str, ...], as_name: str | None, abstain: bool) -> None:
    """Cast your secret ballot. With no points given, it asks.

    SONG is its number or title. You may vote again until the last ballot is in.
    """
    if abstain and given:
        raise click.UsageError("Give points or --abstain, not both.")
    album = opened(folder)
    actions.check_voting(album)
    player = player_of(album, as_name)
    has_voted, shared = player in album.ledger.ballots, is_shared(album.folder, album.setup)
    if has_voted and shared and as_name is None:
        raise CompanionError(
            f"{player} has voted, and several players use this machine. Add --as NAME."
        )
    points = read_points(album.songs, given) if given or abstain else asked_points(album, player)
    if shared and not (given or abstain):
        terminal.wipe()  # the next voter may take this chair
    if points is None:
        terminal.say("No ballot was cast. To cast one, end it with done.")
        return
    done = actions.vote(album.folder, player, points)
    terminal.say(*done.news)
    if done.album.phase is Phase.VOTE:
        terminal.say(f"Still to vote: {listed(done.album.waiting_for)}.")
    else:
        say_what_next(done.album)
