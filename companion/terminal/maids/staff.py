"""Claims drawn as notes, with as much room for each as it has beats."""

from rich.text import Text

from companion.games.maids.cards import Cards, Kind, MaidsCard
from companion.games.maids.table import ChordClaim, Claim, MeterClaim
from companion.terminal import HALF_NOTE
from generators.music.meter import EIGHTH, QUARTER
from generators.music.score import Note

BEAT = 5
"""Columns."""
_HEADS = {Kind.HALF: HALF_NOTE, Kind.QUARTER: "♩", Kind.PAIR: "♫"}
_HEADS_BY_LENGTH = {2 * QUARTER: HALF_NOTE, QUARTER: "♩", EIGHTH: "♪"}
_TREBLE_LINES = range(30, 39, 2)
"""E4 to F5, in steps above C0."""
_EIGHTH_WIDTH = 4


def in_a_line(claim: Claim, width: int) -> list[Text]:
    """The notes with their letters, between bar lines, in rows of at most so many columns."""
    if isinstance(claim, ChordClaim):
        return [Text(" + ").join(_note(card) for card in claim.cards)]
    rows = [Text("║:" if claim.repeat else "│ ")]
    for count, measure in enumerate(claim.measures, 1):
        drawn = _measure(measure)
        drawn.append(":║" if claim.repeat and count == len(claim.measures) else "│ ")
        if rows[-1].cell_len + drawn.cell_len > width:
            rows.append(Text("│ "))
        rows[-1] += drawn
    return rows


def on_a_staff(notes: list[Note], cards: Cards, beats: int) -> list[Text]:
    """One bar on the treble staff, with its letters and its count below."""
    steps = {
        note: 7 * note.pitch.octave + "CDEFGAB".index(note.pitch.name.letter) for note in notes
    }
    width, rows = (2 * beats + 1) * _EIGHTH_WIDTH - 2, []
    lowest, highest = (
        min(_TREBLE_LINES[0], *steps.values()),
        max(_TREBLE_LINES[-1], *steps.values()),
    )
    for step in range(highest, lowest - 1, -1):
        row = ["─" if step in _TREBLE_LINES else " "] * width
        for note, at in steps.items():
            column = _column(note.start)
            if step % 2 == 0 and (at <= step < _TREBLE_LINES[0] or _TREBLE_LINES[-1] < step <= at):
                row[column - 1 : column + 2] = [
                    s if s != " " else "─" for s in row[column - 1 : column + 2]
                ]
            if at == step:
                row[column] = _HEADS_BY_LENGTH[note.length]
        edge = "│" if _TREBLE_LINES[0] <= step <= _TREBLE_LINES[-1] else " "
        sign = {_TREBLE_LINES[3]: beats, _TREBLE_LINES[1]: 4}.get(step, " ")
        rows.append(Text(f" {sign} {edge}{''.join(row)}{edge}"))
        rows[-1].highlight_regex(f"[{HALF_NOTE}♩♪]", "bold cyan")
    counts = "".join(f"{beat + 1:<{_EIGHTH_WIDTH}}{'&':<{_EIGHTH_WIDTH}}" for beat in range(beats))
    margin = " " * (4 + _column(0))
    return [*rows, Text(margin + _letters(cards)), Text(margin + counts, "dim")]


def bars_of(claim: Claim) -> tuple[Cards, ...]:
    """The cards that name each bar's notes. A chord's are left to the staff."""
    return claim.measures if isinstance(claim, MeterClaim) else ((),)


def _column(tick: int) -> int:
    return 2 + tick // EIGHTH * _EIGHTH_WIDTH


def _letters(cards: Cards) -> str:
    return "".join(
        (" " * (_EIGHTH_WIDTH - 1))
        .join(card.letters or ["rest"])
        .ljust(2 * _EIGHTH_WIDTH * card.beats)
        for card in cards
    )


def _note(card: MaidsCard) -> Text:
    if card.is_rest:
        return Text("rest", "dim")
    gap = "" if card.kind is Kind.PAIR else " "
    return Text.assemble((_HEADS[card.kind], "bold cyan"), gap, card.letters)


def _measure(cards: Cards) -> Text:
    row = Text()
    for card in cards:
        cell = _note(card)
        if card.beats > 1:
            cell.append(" " + "─" * (card.beats * BEAT - cell.cell_len - 2), "dim")
        row += cell + " " * (card.beats * BEAT - cell.cell_len)
    return row
