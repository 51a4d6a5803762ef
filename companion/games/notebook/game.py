"""A notebook record, replayed through the rules."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from companion.games.chance import Chance, seed_of
from companion.games.headers import header_notices, noting_headers, style_shown
from companion.games.notebook.cards import DECK
from companion.games.notebook.notation import hook_text, read_hook, read_move, read_themes
from companion.games.notebook.rules import Move, NotebookDeal, after
from companion.games.notebook.settings import SETTING_HEADERS, NotebookSettings
from companion.games.notebook.sheet import Sheet, SheetScore, score, standing
from companion.storage.records import Record
from generators.compose.brief import SongBrief
from generators.music.errors import CompanionError

NAME = "notebook"
HEADERS = (*SETTING_HEADERS, "hook", "themes", "deck")


@dataclass(frozen=True)
class NotebookView:
    title: str
    sheet: Sheet
    score: SheetScore
    """As if the game ended now."""
    rank: str | None
    finished: bool
    on_paper: bool
    real_deck: bool
    """The player deals, and names the two cards."""
    last_move: str | None


@dataclass(frozen=True)
class Notebook:
    record: Record
    sheet: Sheet
    on_paper: bool = False
    """Only the hook and the themes are known, so there is no score."""

    @property
    def finished(self) -> bool:
        return self.on_paper or self.sheet.finished

    @property
    def rank(self) -> str | None:
        """Name the rank that the score earns. Only a released song, played to the end, has one."""
        ranked = self.sheet.finished and self.sheet.released
        return standing(score(self.sheet).total) if ranked else None

    @property
    def notices(self) -> tuple[str, ...]:
        return header_notices(self.record, HEADERS)

    def then(self, move: Move) -> Notebook:
        """Return the game after a move, with the move added to its unsaved record."""
        return Notebook(self.record.with_moves(str(move)), after(self.sheet, move))

    def brief(self) -> SongBrief:
        themes = tuple(self.sheet.settings.themes[suit] for suit in self.sheet.themes)
        return SongBrief(self.record.title, self.sheet.hook, themes)

    def as_json(self) -> dict[str, Any]:
        """Return what `show --json` prints."""
        sheet = self.sheet
        return {
            "game": NAME,
            "title": self.record.title,
            "finished": self.finished,
            "released": sheet.released,
            "rank": self.rank,
            "style": style_shown(self.record, self.brief()),
            "hook": [{"line": note.line, "value": str(note.value)} for note in sheet.hook],
            "themes": [suit.letter for suit in sheet.themes],
            "score": None if self.on_paper else asdict(score(sheet)),
        }

    def view(self) -> NotebookView:
        """Return all that the player may know, which is all but the order of the deck."""
        moves = self.record.moves
        return NotebookView(
            title=self.record.title,
            sheet=self.sheet,
            score=score(self.sheet),
            rank=self.rank,
            finished=self.finished,
            on_paper=self.on_paper,
            real_deck=bool(self.record.header("deck")) or seed_of(self.record) is None,
            last_move=moves[-1].text if moves else None,
        )


def load(record: Record) -> Notebook:
    """Replay a record. An illegal move is refused with its line."""
    with noting_headers(record, HEADERS):
        return _replayed(record)


def _replayed(record: Record) -> Notebook:
    seed_of(record)  # a seed that cannot be read is refused now, not at the next deal
    sheet = Sheet(NotebookSettings.of(record))
    if "hook" in record.headers or "themes" in record.headers:
        return Notebook(record, _paper_sheet(record, sheet), on_paper=True)
    for line in record.moves:
        with record.reading(line):
            sheet = after(sheet, read_move(line.text, sheet))
    return Notebook(record, sheet)


def paper_record(path: Path, hook: str, themes: str) -> Record:
    """Make the unsaved record of a game that was finished on paper."""
    return with_paper(Record.new(path, NAME), hook, themes)


def with_paper(record: Record, hook: str, themes: str) -> Record:
    """Return the record with a paper sheet's notes and suits, as they are typed."""
    suits = " ".join(suit.letter for suit in read_themes(themes))
    return record.with_header("hook", hook_text(read_hook(hook))).with_header("themes", suits)


def next_deal(sheet: Sheet, seed: int) -> NotebookDeal:
    """The top two cards of the seed's deck, passing over any that the record has dealt."""
    first, second, *_ = (c for c in Chance(seed).shuffled(DECK, "deck") if c in sheet.unseen)
    return NotebookDeal(first, second)


def _paper_sheet(record: Record, blank: Sheet) -> Sheet:
    if record.moves:
        with record.reading(record.moves[0]):
            raise CompanionError(
                "a record with 'hook:' or 'themes:' is a finished paper sheet and has no moves. "
                "Remove the moves, or those headers."
            )
    with record.reading_header("hook"):
        hook = read_hook(record.header("hook") or "")
    with record.reading_header("themes"):
        themes = read_themes(record.header("themes") or "")
    return blank._replace(
        lines=tuple(note.line for note in hook),
        lengths=tuple(note.value.value for note in hook),
        themes=themes,
    )
