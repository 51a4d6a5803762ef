"""The game sheet, and what can be read off it: popular suits, the trend and the score."""

from dataclasses import dataclass
from typing import NamedTuple

from companion.games.notebook.cards import DECK, FACES, PlayingCard, Suit
from companion.games.notebook.settings import LINES, EveryLine, NotebookSettings
from generators.compose.brief import HookNote, Value

TURNS = 26
MEASURES = 8
BOXES = ("verse 1", "verse 2", "chorus", "bridge", "outro")
CHORUS = 2
WHOLE, HALF, QUARTER, EIGHTH = (value.value for value in Value)

NOTE_POINTS = {WHOLE: 50, HALF: 10, QUARTER: 10, EIGHTH: 100}  # eighths come in pairs, for 200
MISS_POINTS = -100
TREND_POINTS = 200
PREVIEW_POINTS = 100  # for the chorus, and again for the hook
POPULAR_POINTS, UNPOPULAR_POINTS = 50, 10
BOX_COUNTS = (1, 1, 2, 1, 1)  # the chorus counts twice
CHARTING = 800
STANDINGS = (
    (1000, "All-Time Classic"),
    (900, "#1 Hit"),
    (CHARTING, "Charting Song"),
    (700, "Your Fans Like It"),
)


class Fit(NamedTuple):
    """A hook fits a trend with so many notes on these lines."""

    notes: int
    lines: tuple[int, ...]


FITS = {"J": Fit(5, (1, 2)), "Q": Fit(5, (4, 5)), "K": Fit(4, (3,))}


class Sheet(NamedTuple):
    """All that a player can see. Plain tuples, since the bot makes thousands a turn."""

    settings: NotebookSettings = NotebookSettings()
    lines: tuple[int, ...] = ()
    """The staff line of each written measure."""
    lengths: tuple[int, ...] = ()
    """The length of each written measure's note, in eighths."""
    themes: tuple[Suit, ...] = ()
    radio: tuple[int, ...] = (0, 0, 0, 0)
    """Marks by suit."""
    melodic: tuple[int, ...] = (0, 0, 0)
    """Marks for J, Q and K."""
    misses: int = 0
    preview: int | None = None
    """Its points, once it has been scored."""
    hand: tuple[PlayingCard, ...] = ()
    """The two cards dealt and not yet played."""
    unseen: tuple[PlayingCard, ...] = DECK
    """The cards still to come, in a new deck's order: never in the order that they will come."""

    @property
    def turns_played(self) -> int:
        return sum(self.radio)

    @property
    def finished(self) -> bool:
        return self.turns_played == TURNS

    @property
    def hook(self) -> tuple[HookNote, ...]:
        return tuple(map(HookNote, self.lines, map(Value, self.lengths)))

    @property
    def trend(self) -> str | None:
        """The melodic row that leads alone."""
        most = max(self.melodic)
        return FACES[self.melodic.index(most)] if self.melodic.count(most) == 1 else None

    def is_popular(self, suit: Suit) -> bool:
        return min(self.radio) < self.radio[suit] < max(self.radio)

    def notes_toward(self, face: str) -> int:
        return sum(line in FITS[face].lines for line in self.lines)

    @property
    def fits_trend(self) -> bool:
        trend = self.trend
        return trend is not None and self.notes_toward(trend) >= FITS[trend].notes

    @property
    def empty_lines(self) -> list[int]:
        return [line for line in LINES if line not in self.lines]

    @property
    def released(self) -> bool:
        if self.settings.every_line is EveryLine.RELEASE and self.empty_lines:
            return False
        return len(self.lines) == MEASURES and len(self.themes) == len(BOXES)

    def theme_points(self, box: int) -> int:
        points = POPULAR_POINTS if self.is_popular(self.themes[box]) else UNPOPULAR_POINTS
        return points * BOX_COUNTS[box]

    def preview_points(self) -> int:
        """What the preview would score now."""
        chorus_is_popular = len(self.themes) > CHORUS and self.is_popular(self.themes[CHORUS])
        return PREVIEW_POINTS * (chorus_is_popular + self.fits_trend)


@dataclass(frozen=True)
class SheetScore:
    """In thousands of streams."""

    notes: int
    missed: int
    melodic: int
    lyrical: int
    preview: int
    total: int
    """The sum of the others, or 0 for an unreleased song."""

    @property
    def earned(self) -> int:
        """The sum, released or not."""
        return self.notes + self.missed + self.melodic + self.lyrical + self.preview


def score(sheet: Sheet) -> SheetScore:
    """The score if the game ended here."""
    covers_staff = sheet.settings.every_line is EveryLine.NEVER or not sheet.empty_lines
    items = (
        sum(NOTE_POINTS[length] for length in sheet.lengths),
        MISS_POINTS * sheet.misses,
        TREND_POINTS if sheet.fits_trend and covers_staff else 0,
        sum(map(sheet.theme_points, range(len(sheet.themes)))),
        sheet.preview or 0,
    )
    return SheetScore(*items, total=sum(items) if sheet.released else 0)


def standing(total: int) -> str:
    return next((name for least, name in STANDINGS if total >= least), "Album Filler")
