"""A player at the prompt, for one turn.

Each answer opens the album afresh under its lock and is saved at once, so a turn can stop at any
question, and other commands and the sync can work while it waits.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from companion import terminal
from companion.games.album import turn
from companion.games.album.album import Album
from companion.games.album.board import board_text
from companion.games.album.folder import NotSavedError, editing
from companion.games.album.moves import Move, Skip
from companion.games.album.narration import recap, story
from companion.games.album.questions import Question, question, read_dice
from companion.games.album.state import Phase, Step
from companion.games.album.table import SIDES, Column, described
from companion.terminal.album.layout import wrapped
from companion.terminal.prompt_loop import meant, read_line
from generators.music.errors import CompanionError

_WORDS = """Type these at any question:
  undo      take back your last answer (the dice stay as they fell)
  typo 3 5  put right the real dice that you have just typed
  skip      give up the rest of this turn
  show      see the board
  quit      stop for now: every answer is saved, and the turn waits for you
To use a move on another player's song, run: companion album choose"""


@dataclass
class Sitting:
    album: Album
    player: str
    at_table: bool
    follow_up: Question | None = field(default=None, init=False)
    has_new_card: bool = field(default=False, init=False)

    @property
    def folder(self) -> Path:
        return self.album.folder

    @property
    def is_on(self) -> bool:
        return self.album.state.has_turns and self.album.state.player == self.player

    def run(self) -> None:
        """Until the turn is over, or the player leaves."""
        terminal.say("Type help for the rules, undo after a slip, or quit to go on another day.")
        self._act(lambda album: None, retell=True)
        try:
            while self.is_on:
                asked = self._question()
                terminal.say("\n".join(["", *asked.lines]))
                while not self._answered(asked, read_line(f"{asked.prompt}> ")):
                    pass
        except (EOFError, KeyboardInterrupt):
            terminal.say("")

    def _answered(self, asked: Question, typed: str) -> bool:
        word, _, rest = meant(typed).partition(" ")
        try:
            match word if word == "typo" or not rest else "":
                case "quit":
                    raise EOFError
                case "help":
                    terminal.say(_help())
                case "show":
                    terminal.say(board_text(self.album, self.player))
                case "undo":
                    self._undo()
                case "typo":
                    dice = read_dice(rest)
                    self._act(lambda album: turn.retype(album, self.player, dice), retell=True)
                case "skip" | "pass":
                    self._skip()
                case _ if not typed and not asked.takes_enter:
                    return False
                case _:
                    self._take(asked.read(typed))
        except CompanionError as error:
            if self.album.conflict or isinstance(error, NotSavedError):
                raise
            terminal.warn(str(error))
            return False
        return True

    def _take(self, answer: Move | Question) -> None:
        if isinstance(answer, Question):
            self.follow_up = answer
        else:
            self._act(partial(Album.play, player=self.player, move=answer))

    def _undo(self) -> None:
        if self.follow_up and self.album.state.pick.step is Step.SHIFT:
            self.follow_up = None
        else:
            self._act(lambda album: turn.undo(album, self.player), retell=True)

    def _skip(self) -> None:
        is_polish = self.album.state.phase is Phase.POLISH
        ask = "Name no more songs in this round?" if is_polish else "Give up the rest of this turn?"
        if read_line(f"{ask} (yes or no)> ").lower() in ("y", "yes"):
            self._take(Skip(self.player))

    def _act(self, action: Callable[[Album], None], retell: bool = False) -> None:
        """An answer counts only if the album is still as it was when the question was put."""
        known = self.album
        with editing(self.folder) as album:
            if album.conflict:
                self.album = album
                raise CompanionError(album.conflict)
            before, has_moved = list(album.history.trail), album.state != known.state
            turn.carry_on(album, self.player, self.at_table)
            is_overtaken = has_moved or (bool(album.new_moves) and not retell)
            if not is_overtaken:
                action(album)
                turn.carry_on(album, self.player, self.at_table)
        self.album, self.follow_up = album, None
        for notice in album.notices:
            if notice not in known.notices:
                terminal.warn(notice)
        if is_overtaken:
            terminal.warn("The album changed while you were thinking, so that answer was not used.")
        unchanged = sum(old is new for old, new in zip(before, album.history.trail, strict=False))
        if lines := (recap if retell or has_moved else story)(album, unchanged, self.player):
            terminal.say("\n".join(lines))
        self.has_new_card = len(album.state.cards) > len(known.state.cards)

    def _question(self) -> Question:
        asked = self.follow_up or question(self.album)
        if self.has_new_card and self.album.state.pick.step is Step.SONG and sys.stdout.isatty():
            self.has_new_card = False  # the list of songs would push the card off the screen
            prompt = "Your next song (Enter lists them)"
            return Question([], prompt, lambda typed: asked.read(typed) if typed else asked, True)
        return asked


def _help() -> str:
    rules = (
        "A turn is two picks. In each you choose a song, and three dice tell you what track to add "
        "to it. You put the first two dice on the columns that you like, and the third takes the "
        "column that is left. A move shifts a die by one step (1 and 6 are neighbours). You make "
        "the track afterwards, in your own time."
    )
    lines = [wrapped(rules)]
    for column in Column:
        lines.append(column.name)
        for face in range(1, SIDES + 1):
            cell = column.cell(face)
            lines.append(f"  {face}  {described(cell) if cell else column.meaning(face)}")
    return "\n".join([*lines, _WORDS])
