"""The sheet as a terminal shows it, in 80 columns. Colour only repeats what the words say."""

from __future__ import annotations

from collections.abc import Callable
from itertools import zip_longest

from rich.console import Group, RenderableType
from rich.text import Text

from companion.games.notebook.advice import effect
from companion.games.notebook.cards import FACES, RANKS, PlayingCard, Suit
from companion.games.notebook.game import NotebookView
from companion.games.notebook.rules import Play, menu
from companion.games.notebook.settings import LINES
from companion.games.notebook.sheet import (
    BOXES,
    CHARTING,
    CHORUS,
    EIGHTH,
    FITS,
    HALF,
    MEASURES,
    QUARTER,
    TURNS,
    WHOLE,
    Sheet,
    score,
)
from companion.terminal import HALF_NOTE, WIDTH, heading
from companion.wording import counted

_HEADS = {WHOLE: "○", HALF: HALF_NOTE, QUARTER: "♩", EIGHTH: "♪"}
_SUIT_STYLES = ("red", "yellow", "green", "blue")
_BOX_WIDTH = 14
_PACKED_PLAYS = 3
"""Side by side in a card's column."""


def sheet_view(game: NotebookView) -> Group:
    sheet = game.sheet
    rows = [_heading(game), *_staff(sheet), Text(), *_themes(sheet)]
    if not game.on_paper:
        rows += [Text(), *_radio(sheet), Text(), _score(sheet)]
    if game.finished:
        rows.append(_verdict(game))
    for row in rows:
        row.rstrip()
    return Group(*rows)


def turn_view(game: NotebookView, news: list[Text], height: int) -> RenderableType:
    """The sheet and the plays. To fit so many rows, blank ones go, and then explanations."""
    sheet = [*sheet_view(game).renderables, *news]
    if not game.sheet.hand:
        return Group(*sheet)
    plays = _menu(game.sheet, _play_rows)
    if len(sheet) + len(plays) < height:
        return Group(*sheet, Text(), *plays)
    sheet = [row for row in sheet if row]
    if len(sheet) + len(plays) > height:
        plays = _menu(game.sheet, _packed_play_rows)
    return Group(*sheet, *plays)


def _menu(sheet: Sheet, rows_of: Callable[[Sheet, dict[int, Play]], list[Text]]) -> list[Text]:
    """The legal plays, numbered, in a column for each card."""
    plays = dict(enumerate(menu(sheet), 1))
    columns = [
        [
            Text.assemble(_card(song), " to the song, ", _card(radio), " to the radio"),
            *rows_of(sheet, {number: play for number, play in plays.items() if play.card == song}),
        ]
        for song, radio in (sheet.hand, sheet.hand[::-1])
    ]
    rows = [_cell(left, 40) + right for left, right in zip_longest(*columns, fillvalue=Text())]
    for row in rows:
        row.truncate(WIDTH, overflow="ellipsis")
        row.rstrip()
    return rows


def _play_rows(sheet: Sheet, plays: dict[int, Play]) -> list[Text]:
    return [
        Text.assemble(_number(number), f" {play!s:<12} ", (effect(sheet, play), "dim"))
        for number, play in plays.items()
    ]


def _packed_play_rows(sheet: Sheet, plays: dict[int, Play]) -> list[Text]:
    cells = [
        Text.assemble(_number(number), f" {str(play).partition(' ')[2]:<10}")
        for number, play in plays.items()
    ]
    starts = range(0, len(cells), _PACKED_PLAYS)
    return [Text.assemble(*cells[start : start + _PACKED_PLAYS]) for start in starts]


def _number(number: int) -> Text:
    return Text(f"{number:>2}", "bold cyan")


def lines_named(lines: tuple[int, ...]) -> str:
    return f"line {lines[0]}" if len(lines) == 1 else f"lines {lines[0]}–{lines[-1]}"


def _heading(game: NotebookView) -> Text:
    progress = f"turn {game.sheet.turns_played + 1} of {TURNS}"
    if game.finished:
        progress = "from a paper sheet" if game.on_paper else "finished"
    return heading(game.title, progress)


def _staff(sheet: Sheet) -> list[Text]:
    labels = [" ".join(ranks) for ranks in sheet.settings.ranks]
    margin = max(9, *map(len, labels))
    width = min(7, (WIDTH - margin - 4) // MEASURES - 1)

    def caption(first: str, cells: list[str]) -> Text:
        row = " ".join(cell[:width].center(width) for cell in cells)
        return Text(f"{first:<{margin + 4}}{row}", "dim")

    rows = [caption("Hook", [str(measure + 1) for measure in range(MEASURES)])]
    for line in reversed(LINES):
        row = Text.assemble((f"{labels[line - 1]:>{margin}}", "dim"), f" {line} │")
        for measure in range(MEASURES):
            cell = Text("─" * width)
            if sheet.lines[measure : measure + 1] == (line,):
                cell = Text(f" {_HEADS[sheet.lengths[measure]]} ".center(width, "─"))
                cell.highlight_regex("[^─]", "bold cyan")
            row += cell + "│"
        rows.append(row)
    return [*rows, caption("", [str(note.value) for note in sheet.hook])]


def _themes(sheet: Sheet) -> list[Text]:
    names, boxes = Text(f"{'Themes':<9}", "dim"), Text(" " * 8)
    for box, name in enumerate(BOXES):
        names += _cell(Text(f"{name} ×2" if box == CHORUS else name), _BOX_WIDTH)
        inside = Text()
        if box < len(sheet.themes):
            suit = sheet.themes[box]
            inside = Text.assemble(_sign(suit), " ", sheet.settings.themes[suit].words)
        boxes += Text.assemble("[", _cell(inside, _BOX_WIDTH - 2), "]")
    return [names, boxes]


def _radio(sheet: Sheet) -> list[Text]:
    column = sheet.settings.preview_column
    heading = f"{'Radio':<{2 * column + 6}}↓ preview"
    rows = [_cell(Text(heading, "dim"), 43) + Text("Melodic   hook notes", "dim")]
    for suit in Suit:
        marks = _marks(sheet.radio[suit], len(RANKS))
        marks = f"{marks[: 2 * column - 2]}[{marks[2 * column - 1]}]{marks[2 * column + 1 :]}"
        row = Text.assemble("  ", _sign(suit), f"{sheet.radio[suit]:>3} ", marks)
        row.highlight_regex("●", _SUIT_STYLES[suit])
        if sheet.is_popular(suit):
            row.append("popular", "bold")
        row = _cell(row, 43)
        if suit < len(FACES):
            row += _melodic_row(sheet, FACES[suit])
        rows.append(row)
    for row in rows:
        row.highlight_regex("·", "dim")
    return rows


def _melodic_row(sheet: Sheet, face: str) -> Text:
    fit, marks = FITS[face], _marks(sheet.melodic[FACES.index(face)], len(Suit))
    row = Text(f"{face}{marks}{sheet.notes_toward(face)}/{fit.notes} on {lines_named(fit.lines)}")
    return row.append(" ← trend", "bold") if sheet.trend == face else row


def _marks(count: int, room: int) -> str:
    return f" {' '.join('●' * count + '·' * (room - count))} "


def _score(sheet: Sheet) -> Text:
    s = score(sheet)
    preview = "–" if sheet.preview is None else s.preview
    items = f"notes {s.notes}, misses {s.missed}, trend {s.melodic}, themes {s.lyrical}"
    label = "Score" if sheet.finished else "So far"
    total = s.total if sheet.finished else s.earned
    return Text.assemble((f"{label} {total}", "bold"), f"  ({items}, preview {preview})")


def _verdict(game: NotebookView) -> Text:
    sheet = game.sheet
    if not sheet.released:
        lacks = [
            counted(count, thing)
            for count, thing in (
                (MEASURES - len(sheet.lines), "note"),
                (len(BOXES) - len(sheet.themes), "theme"),
            )
            if count
        ] or ["a note on every line"]
        return Text(f"Unreleased: it lacks {' and '.join(lacks)}. It still makes a song.", "bold")
    if game.on_paper:
        return Text()
    total = score(sheet).total
    outcome = "You win." if total >= CHARTING else f"A song charts from {CHARTING}."
    streams = f"{max(0, total) * 1000:,} streams"
    return Text(f"{game.rank}, with {streams}. {outcome}", "bold")


def _sign(suit: Suit) -> Text:
    return Text(suit.sign, _SUIT_STYLES[suit])


def _card(card: PlayingCard) -> Text:
    return Text(card.face, f"bold {_SUIT_STYLES[card.suit]}")


def _cell(text: Text, width: int) -> Text:
    cell = Text.assemble(text)
    cell.truncate(width, overflow="ellipsis", pad=True)
    return cell
