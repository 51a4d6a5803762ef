"""A ballot, asked for at a prompt."""

import sys
from collections.abc import Callable, Mapping

from companion import terminal
from companion.games.album.album import Album
from companion.games.album.rules.setup import BonusVotes
from companion.games.album.rules.vote import MOST_TO_A_SONG, POINTS, Points, ballot_of, read_points
from companion.terminal.album.board import board_text, song_line
from companion.terminal.album.layout import on_one_screen, wrapped
from companion.terminal.prompt_loop import run
from companion.wording import counted
from generators.music.errors import CompanionError


def asked_points(album: Album, player: str) -> Points | None:
    """Ask for a ballot, or return None if the player leaves.

    From a pipe, the end of a faultless ballot casts it.
    """
    ballot = _BallotDialogue(album, player)
    if run(ballot) and not (sys.stdin and sys.stdin.isatty()):
        if ballot.refused:
            raise CompanionError(f"No ballot was cast: '{ballot.refused}' was refused.")
        return ballot.points or None
    return ballot.points if ballot.is_done else None


class _BallotDialogue:
    def __init__(self, album: Album, player: str) -> None:
        self._album, self._player = album, player
        self._drafts: list[Points] = [{}]
        self.is_done, self.refused = False, ""

    @property
    def points(self) -> Points:
        return self._drafts[-1]

    @property
    def prompt(self) -> str | None:
        left = POINTS + self._album.state.bonus[self._player] - sum(self.points.values())
        return None if self.is_done else f"{left} left> "

    @property
    def commands(self) -> Mapping[str, Callable[[], None]]:
        return {
            "help": self.start,
            "show": lambda: terminal.say(board_text(self._album, self._player)),
            "undo": self._undo,
            "done": self._finish,
            "": self._tell,
        }

    def start(self) -> None:
        terminal.say(_help(self._album, self._player))
        if cast := self._album.ledger.ballots.get(self._player):
            points = {song: given for song, given in enumerate(cast.points, 1) if given}
            self._say(points, "The ballot that this will replace: ")

    def accept(self, line: str) -> str:
        return line

    def answer(self, typed: str) -> None:
        points = self.points | read_points(self._album.songs, [typed])
        ballot_of(self._album.state, self._player, points)
        self._drafts.append({song: number for song, number in points.items() if number})
        self._tell()

    def objection(self, error: CompanionError, typed: str) -> str:
        self.refused = typed
        return str(error)

    def _undo(self) -> None:
        if len(self._drafts) == 1:
            raise CompanionError("There is nothing to undo.")
        self._drafts.pop()
        self._tell()

    def _finish(self) -> None:
        if not self.points:
            raise CompanionError("Give some points first, or quit and use --abstain.")
        self.is_done = True

    def _tell(self) -> None:
        self._say(self.points, "Your ballot: ")

    def _say(self, points: Points, label: str) -> None:
        given = (f"{self._album.song(song).title} = {n}" for song, n in points.items())
        terminal.say(wrapped("; ".join(given) or "empty", label))


def _help(album: Album, player: str) -> str:
    bonus = album.state.bonus[player]
    is_free = bonus > 0 and album.setup.bonus_votes is BonusVotes.FREE
    advice = (
        f"{player}, you have {POINTS} points, at most {MOST_TO_A_SONG} to a song, and "
        f"{counted(bonus, 'bonus point')}{', which may go past that cap' if is_free else ''}. "
        "Type a song and its points, like 7=2 (7=0 takes them back), and then done to cast the "
        "ballot. Or type undo, show, help or quit."
    )
    pool = on_one_screen([song_line(song, album.state.counts[song.id]) for song in album.songs])
    return "\n".join([*pool, wrapped(advice)])
