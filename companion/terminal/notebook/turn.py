"""The notebook at the prompt: who deals, and what the player's words do."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from rich.console import RenderableType
from rich.text import Text

from companion import terminal
from companion.games.chance import REAL_DECK, has_real_deck, seed_of, seeded
from companion.games.notebook.advice import help_text, reasons
from companion.games.notebook.bot import best_play
from companion.games.notebook.game import Notebook, load, next_deal
from companion.games.notebook.notation import read_move
from companion.games.notebook.rules import after, menu
from companion.storage.records import Record
from companion.terminal.notebook.view import turn_view
from generators.music.errors import CompanionError


def with_dealer(record: Record, seed: int | None, table: bool, auto: bool) -> Record:
    """Settle who deals, in the headers, so that the game resumes as it was left."""
    if table:
        return record.with_header("deck", REAL_DECK)
    if has_real_deck(record) and seed is None and not auto:
        return record
    return seeded(record.with_header("deck", None), seed)


@dataclass(frozen=True)
class NotebookTurn:
    game: Notebook
    seed: int | None
    """None where the player deals from a real deck."""
    auto: bool

    @classmethod
    def of(cls, record: Record, auto: bool = False) -> NotebookTurn:
        game, seed = load(record), None if has_real_deck(record) else seed_of(record)
        while not game.finished:
            if game.sheet.hand and auto:
                game = game.then(best_play(game.sheet))
            elif not game.sheet.hand and seed is not None:
                game = game.then(next_deal(game.sheet, seed))
            else:
                break
        return cls(game, seed, auto)

    @property
    def record(self) -> Record:
        return self.game.record

    @property
    def prompt(self) -> str | None:
        if self.game.finished:
            return None
        asked = "Your move" if self.game.sheet.hand else "Your two cards, like 5H KS"
        return f"{asked} (or hint, listen, undo, help, quit): "

    @property
    def commands(self) -> Mapping[str, Callable[[], None]]:
        return {"listen": self._listen}

    def view(self) -> RenderableType:
        news = []
        if self.auto and self.seed is None and (moves := self.record.moves):
            news.append(Text(f"The bot played {moves[-1].text}."))
        return turn_view(self.game, news, terminal.height() - 1)  # a row is the prompt's

    def help(self) -> RenderableType:
        return Text(help_text(self.game.sheet.settings))

    def hint(self) -> RenderableType:
        sheet = self.game.sheet
        if not sheet.hand:
            raise CompanionError("Turn over two cards and type them first, like 5H KS.")
        best = after(sheet, best_play(sheet))
        number, play = next((n, p) for n, p in enumerate(menu(sheet), 1) if after(sheet, p) == best)
        return Text.assemble((f"Try {number}: {play}.", "bold"), " ", reasons(sheet, play))

    def play(self, typed: str) -> Record:
        sheet = self.game.sheet
        if sheet.hand and re.fullmatch(r"\d{1,9}\.?", typed):
            plays, number = menu(sheet), int(typed.rstrip("."))
            if not 1 <= number <= len(plays):
                raise CompanionError(f"Pick a move from 1 to {len(plays)}.")
            return self.game.then(plays[number - 1]).record
        return self.game.then(read_move(typed, sheet)).record

    def undo(self) -> Record:
        """Take back what the player last typed, and whatever followed by itself."""
        dealt_on = self.seed is not None and not self.game.finished
        steps = 2 if self.auto or dealt_on else 1
        if len(self.record.moves) < steps:
            raise CompanionError("There is nothing to undo.")
        return self.record.cut_to(len(self.record.moves) - steps)

    def _listen(self) -> None:
        if not self.game.sheet.lines:
            raise CompanionError("The hook has no note yet. Write one, then listen.")
        from companion.playback.listening import listen
        from companion.songs.sources import Source

        listen(Source.of(self.record).hook_performance())
