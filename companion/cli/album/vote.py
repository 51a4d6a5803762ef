"""`companion album vote`."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

import click

from companion import terminal
from companion.album.album import Album
from companion.album.board import song_line
from companion.album.folder import editing
from companion.album.layout import on_one_screen, wrapped
from companion.album.machine import is_shared
from companion.album.setup import BonusVotes
from companion.album.songs import split_at_commas
from companion.album.state import Phase
from companion.album.vote import MOST_TO_A_SONG, POINTS, ballot_of
from companion.cli.album_options import AS_PLAYER, FOLDER, opened, player_of, say_what_next
from companion.session import meant, read_line
from companion.wording import counted, listed
from generators.errors import CompanionError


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
    _check_open(album)
    player = player_of(album, as_name)
    has_voted, shared = player in album.ledger.ballots, is_shared(album.folder, album.setup)
    if has_voted and shared and as_name is None:
        raise CompanionError(
            f"{player} has voted, and several players use this machine. Add --as NAME."
        )
    points = _with(album, {}, given) if given or abstain else _asked(album, player)
    if shared and not (given or abstain):
        terminal.wipe()  # the next voter may take this chair
    if points is None:
        terminal.say("\nNo ballot was cast.")
        return
    with editing(folder) as album:
        _check_open(album)
        album.enter(player, ballot_of(album.state, player, points))
    again = " It replaces the earlier one." * has_voted
    terminal.say(f"{player}'s ballot is in, with {counted(sum(points.values()), 'point')}.{again}")
    if album.phase is Phase.VOTE:
        terminal.say(f"Still to vote: {listed(album.waiting_for)}.")
    else:
        say_what_next(album)


def _check_open(album: Album) -> None:
    if album.phase is Phase.DONE:
        raise CompanionError("Every ballot is in. To change the list, use 'album tracklist --set'.")
    if album.phase is not Phase.VOTE:
        raise CompanionError("The vote comes after the polish round. Play on with 'album turn'.")


def _with(album: Album, points: dict[int, int], items: Iterable[str]) -> dict[int, int]:
    given: dict[int, int] = {}
    for item in items:
        is_numbers = re.fullmatch(r"(\s*\d+\s*[=:]\s*\d+[\s,;]*)+", item)
        numbers = re.findall(r"\d+\s*[=:]\s*\d+", item)
        for part in numbers if is_numbers else split_at_commas(album.songs, item):
            if not (match := re.fullmatch(r"(.+?)\s*[=:\s]\s*(\d{1,3})", part.strip())):
                raise CompanionError("Give a song and its points, like 7=2.")
            song = album.find_song(match[1])
            if song.id in given:
                raise CompanionError(f"{song.title} is named twice. Give its points once.")
            given[song.id] = int(match[2])
    return {song: number for song, number in (points | given).items() if number}


def _asked(album: Album, player: str) -> dict[int, int] | None:
    """None if the player leaves. From a pipe, the end of a faultless ballot casts it."""
    state, bonus = album.state, album.state.bonus[player]
    terminal.say("\n".join(on_one_screen([song_line(state, song) for song in album.songs])))
    free = ", which may go past that cap" * (
        bonus > 0 and album.setup.bonus_votes is BonusVotes.FREE
    )
    terminal.say(
        wrapped(
            f"{player}, you have {POINTS} points, at most {MOST_TO_A_SONG} to a song, and "
            f"{counted(bonus, 'bonus point')}{free}. Type a song and its points, like 7=2 "
            "(7=0 takes them back). Type done to cast the ballot, or quit."
        )
    )
    points: dict[int, int] = {}
    is_piped, refused = not (sys.stdin and sys.stdin.isatty()), None
    while True:
        try:
            typed = read_line(f"{POINTS + bonus - sum(points.values())} left> ").lower()
        except KeyboardInterrupt:
            return None
        except EOFError:
            if is_piped and refused:
                raise CompanionError(
                    f"No ballot was cast, since '{refused}' was refused."
                ) from None
            terminal.say("")
            return points if is_piped and points else None
        if meant(typed) == "quit":
            return None
        if typed == "done" and points:
            return points
        try:
            points = _added_to(album, player, points, typed)
        except CompanionError as error:
            terminal.warn(str(error))
            refused = typed


def _added_to(album: Album, player: str, points: dict[int, int], typed: str) -> dict[int, int]:
    if typed == "done":
        raise CompanionError("Give some points first, or quit and use --abstain.")
    points = _with(album, points, [typed])
    ballot_of(album.state, player, points)
    spread = "; ".join(f"{album.song(song).title} = {n}" for song, n in points.items())
    terminal.say(wrapped(spread or "empty", "Your ballot: "))
    return points
