"""The Songwriter's Notebook at the prompt."""

import re
from collections.abc import Callable, Mapping

from rich.text import Text

from companion import terminal
from companion.games.notebook.advice import help_text
from companion.games.notebook.session import NotebookSession
from companion.sources import Source
from companion.terminal.card_game import CardGameDialogue
from companion.terminal.notebook.view import turn_view
from generators.music.errors import CompanionError


class NotebookDialogue(CardGameDialogue[NotebookSession]):
    @property
    def prompt(self) -> str | None:
        if not self.session.waiting_for:
            return None
        asked = "Your move" if self.session.view().sheet.hand else "Your two cards, like 5H KS"
        return f"{asked} (or hint, listen, undo, help, quit): "

    @property
    def commands(self) -> Mapping[str, Callable[[], None]]:
        return {**super().commands, "listen": self._listen}

    def show(self) -> None:
        view, news = self.session.view(), []
        if self.session.auto and view.real_deck and view.last_move:
            news.append(Text(f"The bot played {view.last_move}."))
        terminal.show(turn_view(view, news, terminal.height() - 1))  # a row is the prompt's

    def help(self) -> None:
        terminal.show(Text(help_text(self.session.view().sheet.settings)))

    def hint(self) -> None:
        hint = self.session.hint()
        number = self._moves().index(hint.move) + 1
        terminal.show(Text.assemble((f"Try {number}: {hint.move}.", "bold"), " ", hint.reasons))

    def answer(self, typed: str) -> None:
        if (moves := self._moves()) and re.fullmatch(r"\d{1,9}\.?", typed):
            number = int(typed.rstrip("."))
            if not 1 <= number <= len(moves):
                raise CompanionError(f"Pick a move from 1 to {len(moves)}.")
            typed = moves[number - 1]
        self.play(typed)

    def _moves(self) -> list[str]:
        return [choice.move for choice in self.session.choices()]

    def _listen(self) -> None:
        if not self.session.view().sheet.lines:
            raise CompanionError("The hook has no note yet. Write one, then listen.")
        from companion.terminal.playback.play import listen

        listen(Source.of(self.session.game.record).hook_performance())
