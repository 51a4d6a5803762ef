"""A player's turn, as a dialogue for the prompt loop."""

import sys
from collections.abc import Callable, Iterable, Mapping

from companion import terminal
from companion.games.album.album import Album
from companion.games.album.folder.store import NotSavedError
from companion.games.album.narration import NewsItem
from companion.games.album.prompts.prompt import prompt_for
from companion.games.album.record.notation import move_text
from companion.games.album.rules.directives import SIDES, Column, described
from companion.games.album.rules.moves import Move, Skip
from companion.games.album.rules.state import Phase, Step
from companion.games.album.session import RETYPE, START, AlbumSession, OvertakenError, Story
from companion.terminal.album.board import board_text, card_text
from companion.terminal.album.layout import wrapped
from companion.terminal.album.questions import Question, question
from companion.terminal.album.remedies import with_remedy
from companion.terminal.prompt_loop import meant, read_line
from generators.music.errors import CompanionError

_WORDS = """Type these at any question:
  undo      take back your last answer (the dice stay as they fell)
  typo 3 5  put right the real dice that you have just typed
  skip      give up the rest of this turn
  show      see the board
  quit      stop for now: every answer is saved, and the turn waits for you
To use a move on another player's song, run: companion album choose"""


class TurnDialogue:
    def __init__(self, session: AlbumSession, player: str) -> None:
        self._session, self._player = session, player
        self._asked: Question | None = None
        """None once the turn is over."""
        self._is_follow_up = False

    @property
    def is_on(self) -> bool:
        view = self._session.view(self._player)
        return view.phase in (Phase.ROUNDS, Phase.POLISH) and self._player in view.waiting_for

    @property
    def prompt(self) -> str | None:
        return f"{self._asked.prompt}> " if self._asked else None

    @property
    def commands(self) -> Mapping[str, Callable[[], None]]:
        return {
            "help": lambda: self._aside(_help()),
            "show": lambda: self._aside(board_text(self._session.album, self._player)),
            "undo": self._undo,
            "skip": self._skip,
            "pass": self._skip,
        }

    def start(self) -> None:
        terminal.say("Type help for the rules, undo after a slip, or quit to go on another day.")
        self._play(START)

    def accept(self, line: str) -> str | None:
        return line if line or (self._asked and self._asked.takes_enter) else None

    def answer(self, typed: str) -> None:
        if meant(typed).partition(" ")[0] == RETYPE:
            self._play(meant(typed))
        elif self._asked:
            self._take(self._asked.read(typed))

    def objection(self, error: CompanionError, typed: str) -> str:
        if self._session.album.conflict or isinstance(error, NotSavedError):
            raise error
        return with_remedy(error)

    def _take(self, answer: Move | Question) -> None:
        if isinstance(answer, Question):
            self._ask(answer)
        else:
            self._play(move_text(answer))

    def _play(self, move: str) -> None:
        self._tell(lambda: self._session.play(move, self._session.revision, self._player))

    def _undo(self) -> None:
        if self._is_follow_up and self._step is Step.SHIFT:
            self._ask()
        else:
            self._tell(lambda: self._session.undo(player=self._player))

    def _skip(self) -> None:
        is_polish = self._step is None
        ask = "Name no more songs in this round?" if is_polish else "Give up the rest of this turn?"
        if read_line(f"{ask} (yes or no)> ").lower() in ("y", "yes"):
            self._take(Skip(self._player))
        else:
            self._ask_again()

    @property
    def _step(self) -> Step | None:
        pick = self._session.view(self._player).pick
        return pick.step if pick else None

    def _tell(self, action: Callable[[], Story]) -> None:
        try:
            story, warnings = action(), []
        except OvertakenError as error:
            story, warnings = error.instead, [str(error)]
        terminal.warn(*story.notices, *warnings)
        if story.events:
            terminal.say(story_text(self._session.album, story.events))
        self._ask(has_new_card=any(event.card for event in story.events))

    def _aside(self, text: str) -> None:
        terminal.say(text)
        self._ask_again()

    def _ask_again(self) -> None:
        self._ask(self._asked if self._is_follow_up else None)

    def _ask(self, follow_up: Question | None = None, has_new_card: bool = False) -> None:
        self._asked, self._is_follow_up = None, follow_up is not None
        if not self.is_on:
            return
        self._asked = asked = follow_up or question(self._session.view(self._player))
        if has_new_card and self._step is Step.SONG and sys.stdout.isatty():
            prompt = "Your next song (Enter lists them)"  # the list would push the card away
            self._asked = Question([], prompt, lambda t: asked.read(t) if t else asked, True)
        terminal.say("\n".join(["", *self._asked.lines]))


def story_text(album: Album, events: Iterable[NewsItem]) -> str:
    lines, last = [], ""
    for event in events:
        if event.card and (card := album.state.card(event.card)):
            lines += ["", card_text(prompt_for(album, card))]
        elif event.kind == "heading":
            lines += ["", f"== {event.text} =="]
        else:
            if event.kind == "consequence" and last != "consequence":
                lines.append("")
            lines.append(wrapped(event.text))
        last = event.kind
    return "\n".join(lines)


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
