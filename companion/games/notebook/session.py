"""The Songwriter's Notebook in play: who deals, what may be played, and the bot's hint."""

from collections.abc import Iterable
from pathlib import Path

from companion.games.chance import has_real_deck, seed_of, seeded
from companion.games.notebook.advice import effect, reasons
from companion.games.notebook.bot import best_play
from companion.games.notebook.game import NAME, Notebook, NotebookView, load, next_deal, with_paper
from companion.games.notebook.notation import read_move
from companion.games.notebook.rules import Play, after, menu
from companion.games.notebook.sheet import score
from companion.games.record_session import RecordSession, with_its_song
from companion.games.session import Choice, Hint, Outcome
from companion.songs.saving import without_composed_song
from companion.storage.records import Record
from generators.music.errors import CompanionError

PLAYER = "You"
"""The game is for one and has no secrets, so any name sees and may do the same."""


class NotebookSession(RecordSession[Notebook]):
    def __init__(self, record: Record, auto: bool = False) -> None:
        """With `auto`, the bot plays every hand."""
        self.auto = auto
        super().__init__(record)

    @property
    def waiting_for(self) -> tuple[str, ...]:
        return () if self.game.finished else (PLAYER,)

    def view(self, player: str | None = None) -> NotebookView:
        """Return the sheet and the two cards in hand, but not the order of the deck."""
        return self.game.view()

    def choices(self, player: str | None = None) -> list[Choice]:
        """List the hand's plays, with what each does to the score as it stands."""
        return [self._choice(play) for play in menu(self.game.sheet)]

    def hint(self, player: str | None = None) -> Hint:
        """Return the choice that the bot would make, and why."""
        sheet = self.game.sheet
        if not sheet.hand:
            raise CompanionError("Turn over two cards and type them first, like 5H KS.")
        best = after(sheet, best_play(sheet))
        play = next(play for play in menu(sheet) if after(sheet, play) == best)
        return Hint(str(play), reasons(sheet, play))

    def write_paper(self, hook: str, themes: str, revision: str) -> Outcome:
        """Replace the notes and suits of a sheet that is copied from paper."""
        if not self.game.on_paper:
            raise CompanionError("This game is played with cards, so its sheet is not copied in.")

        def copied() -> Record:
            game = load(with_paper(without_composed_song(self.game.record), hook, themes))
            return with_its_song(game) if game.sheet.released else game.record

        return self._change(revision, copied)

    def _choice(self, play: Play) -> Choice:
        sheet = self.game.sheet
        gain = score(after(sheet, play)).earned - score(sheet).earned
        return Choice(str(play), effect(sheet, play), gain)

    def _replay_and_deal(self, record: Record) -> Notebook:
        return replay_and_deal(record, self.auto)

    def _with_move(self, move: str, player: str | None) -> Record:
        return self.game.then(read_move(move, self.game.sheet)).record

    def _without_last_move(self, player: str | None) -> Record:
        record = self.game.record
        dealt_on = _dealers_seed(record) is not None and not self.game.finished
        steps = 2 if self.auto or dealt_on else 1
        if len(record.moves) < steps:
            raise CompanionError("There is nothing to undo.")
        return record.cut_to(len(record.moves) - steps)

    def _public_moves(self) -> Iterable[str]:
        record = self.game.record
        paper = (record.header(name) or "" for name in ("hook", "themes"))
        return (*paper, *(line.text for line in record.moves))


def replay_and_deal(record: Record, auto: bool = False) -> Notebook:
    """Replay a record and deal its next hand, or with `auto` play on too. Nothing is saved."""
    game, seed = load(record), _dealers_seed(record)
    while not game.finished:
        if game.sheet.hand and auto:
            game = game.then(best_play(game.sheet))
        elif not game.sheet.hand and seed is not None:
            game = game.then(next_deal(game.sheet, seed))
        else:
            break
    return game


def auto_play(path: Path, seed: int) -> Record:
    """Let the bot play a whole new game, and write its song. The record is not saved."""
    return with_its_song(replay_and_deal(seeded(Record.new(path, NAME), seed), auto=True))


def _dealers_seed(record: Record) -> int | None:
    """Give the seed that shuffles the deck, or None if the player deals from a real one."""
    return None if has_real_deck(record) else seed_of(record)
