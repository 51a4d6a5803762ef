"""Meter Maids at the prompt, where several players may share one keyboard."""

import sys
from collections.abc import Callable, Mapping
from functools import partial

from rich.console import Group, RenderableType
from rich.text import Text

from companion import terminal
from companion.games.maids import advice
from companion.games.maids.cards import words_of
from companion.games.maids.mess import Mess
from companion.games.maids.moves import MYSTERY, Draw
from companion.games.maids.session import COUNT_FOR_YOURSELF, MaidsSession
from companion.games.session import Choice
from companion.terminal.card_game import CardGameDialogue
from companion.terminal.maids import listening
from companion.terminal.maids.view import cards_in_rows, game_view, packed_view, tidy
from companion.wording import counted
from generators.music.errors import CompanionError

_PLAYS_SHOWN = 6
_OPEN_WORDS = ("help", "show", "undo", *listening.WORDS)
"""They give no hand away, so they work before the next player has taken the keyboard."""


class MaidsDialogue(CardGameDialogue[MaidsSession]):
    _holder: str | None = None
    """Who took the keyboard, and may have a hand showing."""
    _awaited: str | None = None
    """Whose hand is withheld until they take the keyboard."""

    @property
    def prompt(self) -> str | None:
        view = self.session.view()
        if self._awaited:
            return f"Pass the keyboard to {self._awaited}, then press Enter: "
        if view.finished:
            return None
        if view.real and view.table.all_claimed:
            return f"Count the hands, like 'end{' 2' * len(view.seats)}': "
        if view.real:
            return "A name and a claim (or end, listen, undo, help, quit): "
        if view.drawing:
            return f"{self._player}, draw a second card (or hint, undo, help, quit): "
        asked = "draw or play" if self._plays() or self.session.hides_plays else "draw"
        return f"{self._player}, {asked} (or hint, listen, undo, help, quit): "

    @property
    def commands(self) -> Mapping[str, Callable[[], None]]:
        listens = {word: partial(self.answer, word) for word in listening.WORDS}
        return {
            **super().commands,
            **listens,
            "more": self._list_every_play,
            "show": self._show_whole,
        }

    def show(self) -> None:
        """Open hands that would scroll off a short screen are packed."""
        view, room = self.session.view(), terminal.height() - 1  # a row is the prompt's
        if not self.session.open_hands or view.real or view.finished:
            self._show_whole()
            return
        whole = Group(game_view(view), *map(Text, view.news), Text(), self._hand())
        if len(terminal.console().render_lines(whole)) <= room:
            self._show_whole()
            return
        rows, plays = packed_view(view), _play_rows(self._plays())
        plays = plays[: max(0, min(_PLAYS_SHOWN, room - len(rows) - 2))]
        if more := len(self._plays()) - len(plays):
            plays.append(Text(f"{'':11}and {more} more: type more", "dim"))
        news = [Text(line, "italic", no_wrap=True, overflow="ellipsis") for line in view.news]
        spare = max(0, room - len(rows) - len(plays))
        terminal.show(tidy([*rows, *news[max(0, len(news) - spare) :], *plays]))

    def _show_whole(self) -> None:
        view = self.session.view()
        has_hand = not (view.real or view.finished)
        is_shared = sum(not seat.is_bot for seat in view.seats) > 1 and not self.session.open_hands
        is_withheld = has_hand and is_shared and self._player != self._holder
        self._awaited = self._player if is_withheld else None
        if is_withheld and self._holder:
            terminal.wipe()
            self._holder = None
        news = list(view.news)
        if view.real and not (view.finished or view.table.claims):
            example = f"{view.seats[0].name} 4/4 qA eBC qD rq"
            news.append(f"Type each claim as it is made, such as '{example}'.")
        elif view.has_new_play:
            news.append("To hear the last play, type listen, slow or loop.")
        terminal.show(Group(game_view(view), *(Text(line, "italic") for line in news)))
        if has_hand and not is_withheld:
            terminal.show(self._hand())

    def holds_back(self, word: str) -> bool:
        """Enter takes the keyboard. Until then, one key too many must not play the next hand."""
        if not self._awaited or word.partition(" ")[0] in _OPEN_WORDS:
            return False
        if word and sys.stdin.isatty():
            terminal.warn(f"It is the turn of {self._awaited}, who first presses Enter alone.")
            return True
        self._holder, self._awaited = self._awaited, None
        terminal.show(self._hand())
        return False

    def help(self) -> None:
        view = self.session.view()
        terminal.show(Text(advice.help_text(view.table.settings, view.real)))

    def hint(self) -> None:
        hint = self.session.hint()
        if not hint.move:
            terminal.show(Text(hint.reasons))
            return
        keys = {str(Draw(MYSTERY)): "m"}
        keys |= {str(Draw(*top)): str(top[0]) for top in self.session.view().uncovered.items()}
        keys |= {play.move: number for number, play in reversed(self._plays().items())}
        suggestion = f"Try {keys[hint.move]}: {hint.move}."
        terminal.show(Text.assemble((suggestion, "bold"), " ", hint.reasons))

    def answer(self, typed: str) -> None:
        words = words_of(typed)
        if listening.is_asked_for(words):
            listening.listen_to(self.session.game, words)
        elif words[:1] == ["hint"] and self.session.view().real:
            plays = self.session.choices_with(" ".join(words[1:]))[:_PLAYS_SHOWN]
            rows = [Text(f"  {play.move:<44} {_points(play)}") for play in plays]
            terminal.show(tidy(rows or [Text("Those cards can claim nothing yet.")]))
        elif words[:1] == ["hint"]:
            self.hint()
        else:
            numbered = self._plays().get(words[0]) if len(words) == 1 else None
            self.play(numbered.move if numbered else typed)

    @property
    def _player(self) -> str:
        return self.session.waiting_for[0]

    def _plays(self) -> dict[str, Choice]:
        """What the hand can do, numbered on from the places of the Mess."""
        plays = [play for play in self.session.choices(self._player) if play.points is not None]
        first = Mess(self.session.view().table.settings.mess).places.stop
        return {str(number): play for number, play in enumerate(plays, first)}

    def _hand(self) -> RenderableType:
        view, plays = self.session.view(self._player), self._plays()
        rows = [Text(), *cards_in_rows("Your hand ", view.seats[view.turn].hand or ())]
        rows += _play_rows(plays)[:_PLAYS_SHOWN]
        if (hidden := len(plays) - _PLAYS_SHOWN) > 0:
            rows.append(Text(f"{'':11}and {hidden} more: type more", "dim"))
        elif not (plays or view.drawing or self.session.hides_plays):
            rows.append(
                Text(f"{'':11}Nothing to claim yet. Draw by number, or m for Mystery.", "dim")
            )
        return tidy(rows)

    def _list_every_play(self) -> None:
        if self.session.hides_plays:
            raise CompanionError(COUNT_FOR_YOURSELF)
        if self.session.view().real:
            self.hint()
        rows = _play_rows(self._plays())
        terminal.show(tidy(rows or [Text("There is nothing to claim now. Draw.")]))


def _play_rows(plays: dict[str, Choice]) -> list[Text]:
    return [
        Text.assemble(
            (f"{number:>10}", "bold cyan"), f" {play.move:<44}", (f" {_points(play)}", "dim")
        )
        for number, play in plays.items()
    ]


def _points(play: Choice) -> str:
    return counted(play.points or 0, "point")
