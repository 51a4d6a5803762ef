"""A ballot, asked for at a prompt."""

import sys

from companion import terminal
from companion.games.album.album import Album
from companion.games.album.rules.setup import BonusVotes
from companion.games.album.rules.vote import MOST_TO_A_SONG, POINTS, Points, ballot_of, read_points
from companion.terminal.album.board import board_text, song_line
from companion.terminal.album.layout import on_one_screen, wrapped
from companion.terminal.prompt_loop import meant, read_line
from companion.wording import counted
from generators.music.errors import CompanionError


def asked_points(album: Album, player: str) -> Points | None:
    """None if the player leaves. From a pipe, the end of a faultless ballot casts it."""
    terminal.say(_help(album, player))
    drafts: list[Points] = [{}]
    is_piped, refused = not (sys.stdin and sys.stdin.isatty()), None
    while True:
        left = POINTS + album.state.bonus[player] - sum(drafts[-1].values())
        try:
            typed = meant(read_line(f"{left} left> "))
        except KeyboardInterrupt:
            return None
        except EOFError:
            terminal.say("")
            if is_piped and refused:
                raise CompanionError(f"No ballot was cast: '{refused}' was refused.") from None
            return drafts[-1] if is_piped and drafts[-1] else None
        if typed == "quit":
            return None
        if typed == "done" and drafts[-1]:
            return drafts[-1]
        try:
            terminal.say(_answer(album, player, drafts, typed))
        except CompanionError as error:
            terminal.warn(str(error))
            refused = typed


def _answer(album: Album, player: str, drafts: list[Points], typed: str) -> str:
    """Add a draft or take the last one back, and tell how the ballot stands."""
    match typed:
        case "help":
            return _help(album, player)
        case "show":
            return board_text(album, player)
        case "done":
            raise CompanionError("Give some points first, or quit and use --abstain.")
        case "undo" if len(drafts) == 1:
            raise CompanionError("There is nothing to undo.")
        case "undo":
            drafts.pop()
        case _ if typed:
            points = drafts[-1] | read_points(album.songs, [typed])
            ballot_of(album.state, player, points)
            drafts.append({song: number for song, number in points.items() if number})
    spread = "; ".join(f"{album.song(song).title} = {n}" for song, n in drafts[-1].items())
    return wrapped(spread or "empty", "Your ballot: ")


def _help(album: Album, player: str) -> str:
    bonus = album.state.bonus[player]
    is_free = bonus > 0 and album.setup.bonus_votes is BonusVotes.FREE
    advice = (
        f"{player}, you have {POINTS} points, at most {MOST_TO_A_SONG} to a song, and "
        f"{counted(bonus, 'bonus point')}{', which may go past that cap' * is_free}. "
        "Type a song and its points, like 7=2 (7=0 takes them back), and then done to cast the "
        "ballot. Or type undo, show, help or quit."
    )
    pool = on_one_screen([song_line(song, album.state.counts[song.id]) for song in album.songs])
    return "\n".join([*pool, wrapped(advice)])
