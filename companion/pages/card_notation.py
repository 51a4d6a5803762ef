"""Meter Maids' cards and claims as SVG notation, for the app's table and the children's sheet.

Each beat takes the same room, as children count it. Lengths are in tenths of a staff space, heights
are from the top line down, and a note is its steps above middle C.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, islice
from typing import NamedTuple

from companion.games.maids.cards import HALF_REST, Cards, Kind, MaidsCard
from companion.games.maids.game import as_music
from companion.games.maids.table import ChordClaim, Claim, MeterClaim, Table
from generators.compose.brief import climb
from generators.compose.maids.claims import written_claim
from generators.music.meter import Meter
from midi_out.notation.toolkit import glyph_outline

_SCALE = "CDEFGAB"
_MIDDLE_LINE, _TOP_LINE = 6, 10
_HEAD, _STEM = 12.4, 33
_LOWEST_TIP = 58
"""The letters stand below this."""
_CARD_WIDTH = 80
_SIGNS = {
    "clef": "E050",
    "half": "E0A3",
    "black": "E0A4",
    "quarter rest": "E4E5",
    "half rest": "E4E4",
    **{str(digit): f"E08{digit}" for digit in range(3, 7)},
}
"""By their codes in SMuFL."""


class _Layout(NamedTuple):
    beat: int
    """The room for each."""
    is_printed: bool
    """On paper each measure has a clef and its counts, and a repeat has its opening sign."""


_ON_PAPER, _ON_SCREEN = _Layout(56, is_printed=True), _Layout(34, is_printed=False)


@cache
def signs() -> str:
    """Draw the signs that the pictures refer to. A page holds this once."""
    shapes = "".join(
        f'<path id="sign-{code}" transform="scale(.04 -.04)" d="{glyph_outline(code)}"/>'
        for code in _SIGNS.values()
    )
    return (
        f'<svg class="pictures" width="0" height="0" aria-hidden="true"><defs>{shapes}</defs></svg>'
    )


def card_staff(card: MaidsCard) -> str:
    """Draw the staff on a card's face, 80 wide. Its first note lies between E and the D above."""
    if card.letters:
        steps = _rising(card.letters, 2 + "EFGABCD".index(card.letters[0]))
        drawn = _sign("clef", 2, 30) + _card(card, steps, 42 if steps[1:] else 52, 24)
    elif card.is_rest:
        drawn = _rest(card.beats, 40) if card.beats else _rest(1, 24) + _rest(2, 56)
    else:
        drawn = _bar_line(38.5, 3) if card.kind is Kind.BAR else _repeat_sign(46)
    return _staff(_CARD_WIDTH) + drawn


def printed_staves(claim: Claim, highest: int) -> list[str]:
    """Draw each measure of a claim large, from the first octave up, with letters and counts.

    A note above `highest` is written an octave lower.
    """
    if isinstance(claim, ChordClaim):
        runs = ["".join(run) for run in zip(*(card.letters for card in claim.cards), strict=True)]
        firsts = _rising(claim.cards[0].letters, _SCALE.index(runs[0][0]))
    else:
        runs = ["".join(card.letters for card in cards) for cards in claim.measures]
        firsts = [_SCALE.index(run[0]) for run in runs]
    steps = (step for run, first in zip(runs, firsts, strict=True) for step in _rising(run, first))
    lowered = (step - 7 * max(0, -((highest - step) // 7)) for step in steps)
    return _staves(claim, lowered, _ON_PAPER)


def blank_staff() -> str:
    """Draw a staff with only its clef, as wide as the longest printed measure."""
    return _picture(410, [_sign("clef", 3, 30)], "an empty staff", _ON_PAPER)


def sounding_staves(claim: Claim, table: Table) -> list[str]:
    """Draw each measure of a claim compactly, at the pitches that it sounds at, with letters."""
    pitches = (note.pitch for note in written_claim(as_music(claim, table), Meter()).notes)
    steps = (7 * (pitch.octave - 4) + _SCALE.index(pitch.name.letter) for pitch in pitches)
    return _staves(claim, steps, _ON_SCREEN)


def _staves(claim: Claim, steps: Iterator[int], layout: _Layout) -> list[str]:
    if isinstance(claim, ChordClaim):
        return [_chord(claim.cards, steps, layout)]
    return [_measure(claim, at, steps, layout) for at in range(len(claim.measures))]


def _measure(claim: MeterClaim, at: int, steps: Iterator[int], layout: _Layout) -> str:
    cards, has_clef = claim.measures[at], layout.is_printed or at == 0
    opens = claim.repeat and at == 0 and layout.is_printed
    closes = claim.repeat and at == len(claim.measures) - 1
    start = (56 + 14 * opens if has_clef else 4) + layout.beat * 3 // 8
    width = start + layout.beat * claim.beats + (10 if closes else -4)
    drawn = []
    if has_clef:
        drawn += [_sign("clef", 3, 30), _sign(str(claim.beats), 34, 10), _sign("4", 34, 30)]
    if opens:
        drawn.append(_repeat_sign(60, opens=True))
    beats = accumulate((card.beats for card in cards), initial=0)
    for card, beat in zip(cards, beats, strict=False):
        x, half_beat = start + layout.beat * beat, layout.beat / 2
        drawn.append(_card(card, list(islice(steps, len(card.letters))), x, half_beat))
        drawn += [
            _text(x + n * half_beat, 74, sung, "letter") for n, sung in enumerate(card.letters)
        ]
        drawn += _counts(card, beat + 1, x, layout.beat) if layout.is_printed else ()
    drawn.append(_repeat_sign(width - 4) if closes else _bar_line(width - 1.2, 1.2))
    label = f"{claim.beats}/4: " + ", ".join(card.name for card in cards)
    return _picture(width, drawn, label, layout)


def _chord(cards: Cards, steps: Iterator[int], layout: _Layout) -> str:
    """A chord of pairs is two chords."""
    columns = [sorted(islice(steps, len(cards))) for _ in cards[0].letters]
    gap = layout.beat // 3 * len(cards) + 14
    start, width = 34 + gap / 2, 42 + gap * len(columns)
    drawn = [_sign("clef", 3, 30), _notes(columns, cards[0].kind is Kind.HALF, start, gap)]
    for turn, column in enumerate(columns):
        letters = "".join(_SCALE[step % 7] for step in column)
        drawn.append(_text(start + gap * turn, 74, letters, "letter"))
    label = "a chord of " + ", ".join(card.name for card in cards)
    return _picture(width, [*drawn, _bar_line(width - 1.2, 1.2)], label, layout)


def _picture(width: int, drawn: Sequence[str], label: str, layout: _Layout) -> str:
    """Its em is a staff space."""
    top, height = (-28, 126) if layout.is_printed else (-20, 97)
    return (
        f'<svg class="measure" viewBox="0 {top} {width} {height}" style="width:{width / 10}em" '
        f'role="img" aria-label="{label}">{_staff(width)}{"".join(drawn)}</svg>'
    )


def _counts(card: MaidsCard, beat: int, x: float, room: int) -> Iterator[str]:
    """What is counted while a card lasts. A beat on which no note starts is in brackets."""
    for held in range(card.beats):
        count = str(beat + held) if card.letters and not held else f"({beat + held})"
        yield _text(x + held * room, 93, count, "count")
    if card.kind is Kind.PAIR:
        yield _text(x + room / 2, 93, "&amp;", "count")


def _rising(letters: str, first: int) -> list[int]:
    return [first + step for step in climb(letters)]


def _card(card: MaidsCard, steps: Sequence[int], x: float, gap: float) -> str:
    if card.is_rest:
        return _rest(card.beats, x)
    return _notes([[step] for step in steps], card.kind is Kind.HALF, x, gap)


def _notes(columns: Sequence[Sequence[int]], is_half: bool, x: float, gap: float) -> str:
    """One note or chord with its stem, or two under a beam that slants by at most a space."""
    every = [step for steps in columns for step in steps]
    way = 1 if min(every) + max(every) >= 2 * _MIDDLE_LINE else -1  # down, or up
    farthest = max(way * _height(step) for step in every)
    head, drawn, tips = "half" if is_half else "black", [], []
    for turn, steps in enumerate(columns):
        at = x + gap * turn
        for step in steps:
            ledgers = (*range(0, step - 1, -2), *range(_TOP_LINE + 2, step + 1, 2))
            drawn += [_rule(at - 10, _height(ledger), 20) for ledger in ledgers]
            aside = -way * (_HEAD - 1.2) * (step + way in steps)  # a second straddles its stem
            drawn.append(_sign(head, at - _HEAD / 2 + aside, _height(step)))
        along = sorted(way * _height(step) for step in steps)
        foot = way * (along[0] + 1.5)
        tip = min(way * (max(along[-1], farthest - 10) + _STEM), _LOWEST_TIP)
        left = at - way * (_HEAD / 2 - 0.6) - 0.65
        drawn.append(_bar_line(left, 1.3, min(foot, tip), abs(tip - foot)))
        tips.append((left + 1.3 * turn, tip))
    if len(tips) > 1:
        (x0, y0), (x1, y1) = tips
        drawn.append(f'<path d="M{x0:g} {y0}L{x1:g} {y1}v{-5 * way}L{x0:g} {y0 - 5 * way}z"/>')
    return "".join(drawn)


def _rest(beats: int, x: float) -> str:
    return _sign("half rest" if beats == HALF_REST.beats else "quarter rest", x - 6, 20)


def _repeat_sign(x: float, opens: bool = False) -> str:
    way = 1 if opens else -1
    dots = "".join(f'<circle cx="{x + 2 + 11 * way}" cy="{y}" r="2.1"/>' for y in (15, 25))
    return _bar_line(x, 4) + _bar_line(x + 1.4 + 6 * way, 1.2) + dots


def _bar_line(x: float, width: float, y: float = 0, height: float = 40) -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width}" height="{height:g}"/>'


def _staff(width: float) -> str:
    return "".join(_rule(0, y, width) for y in range(0, 50, 10))


def _rule(x: float, y: int, width: float) -> str:
    return f'<rect class="rule" x="{x:g}" y="{y - 0.45}" width="{width}" height=".9"/>'


def _height(step: int) -> int:
    return 5 * (_TOP_LINE - step)


def _sign(name: str, x: float, y: float) -> str:
    return f'<use href="#sign-{_SIGNS[name]}" x="{x:g}" y="{y}"/>'


def _text(x: float, y: float, text: str, kind: str) -> str:
    return f'<text class="{kind}" x="{x:g}" y="{y}" text-anchor="middle">{text}</text>'
