"""Meter Maids' claims in notation, large and evenly spaced, with letters and counts.

Lengths are in tenths of a staff space, and heights are from the top line down.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from companion.games.maids.cards import HALF_REST, Card, Cards, Kind
from companion.games.maids.table import Chord, Claim
from generators.compose.brief import climb
from midi_out.notation.toolkit import glyph_outline

_SCALE = "CDEFGAB"
"""A step is counted on this from middle C."""
_MIDDLE_LINE, _TOP_LINE = 6, 10
_BEAT, _STEM = 56, 33
_SIGNS = {
    "clef": "E050",
    "half": "E0A3",
    "black": "E0A4",
    "quarter rest": "E4E5",
    "half rest": "E4E4",
}
"""By their codes in SMuFL."""
_HEAD = 12.4


def signs() -> str:
    """Draw the signs that the pictures refer to. A page holds this once."""
    shapes = "".join(f'<g id="sign-{code}">{_outline(code)}</g>' for code in _SIGNS.values())
    return (
        f'<svg class="pictures" width="0" height="0" aria-hidden="true"><defs>{shapes}</defs></svg>'
    )


def claim_staves(claim: Claim, highest: int) -> list[str]:
    """Draw each measure of a claim, with letters and counts under it.

    A note above `highest`, in steps from middle C, is written an octave lower.
    """
    if isinstance(claim, Chord):
        return [_chord(claim.cards, highest)]
    return [
        _measure(
            cards, claim.beats, highest, count == 1, claim.repeat, count == len(claim.measures)
        )
        for count, cards in enumerate(claim.measures, 1)
    ]


def _measure(
    cards: Cards, beats: int, highest: int, is_first: bool, repeat: bool, is_last: bool
) -> str:
    letters = "".join(card.letters for card in cards)
    steps = iter(_lowered(_rising(letters, _SCALE.index(letters[0])), highest))
    start = 78 + 14 * (repeat and is_first)
    width = start + _BEAT * beats + 10 * (repeat and is_last)
    drawn = [_sign("clef", 4, 30), _text(48, 19, str(beats), "meter"), _text(48, 39, "4", "meter")]
    drawn += [_repeat_sign(62, opens=True)] * (repeat and is_first)
    for card, beat in zip(
        cards, accumulate((card.beats for card in cards), initial=0), strict=False
    ):
        x = start + _BEAT * beat
        drawn.append(_card(card, [next(steps) for _ in card.letters], x, _BEAT / 2))
        drawn += _words(card, beat + 1, x)
    drawn.append(_repeat_sign(width - 4) if repeat and is_last else _bar_line(width - 1.2, 1.2))
    return _picture(width, drawn, ", ".join(card.name for card in cards))


def _chord(cards: Cards, highest: int) -> str:
    """A chord of pairs is two chords."""
    root = _SCALE.index(cards[0].letters[0])
    columns = [
        sorted(_lowered([(root + 2 * n) + turn for n in range(len(cards))], highest))
        for turn in range(len(cards[0].letters))
    ]
    gap, head = 18 * len(cards) + 12, "half" if cards[0].kind is Kind.HALF else "black"
    drawn = [_sign("clef", 4, 30), _notes(columns, head, 78, gap)]
    for turn, steps in enumerate(columns):
        drawn.append(
            _text(78 + gap * turn, 74, "".join(_SCALE[step % 7] for step in steps), "letter")
        )
    width = 40 + gap * len(columns) + 12
    label = "a chord of " + ", ".join(card.name for card in cards)
    return _picture(width, [*drawn, _bar_line(width - 1.2, 1.2)], label)


def _picture(width: float, drawn: Sequence[str], label: str) -> str:
    return (
        f'<svg class="measure" viewBox="0 -28 {width} 126" style="aspect-ratio:{width}/126" '
        f'role="img" aria-label="{label}">{_staff(0, width)}{"".join(drawn)}</svg>'
    )


def _words(card: Card, beat: int, x: float) -> Iterator[str]:
    """Its letters, and under them what is counted while it lasts."""
    for turn, letter in enumerate(card.letters):
        yield _text(x + turn * _BEAT / 2, 74, letter, "letter")
    for held in range(card.beats):
        count = str(beat + held)
        yield _text(
            x + held * _BEAT, 93, count if card.letters and not held else f"({count})", "count"
        )
    if card.kind is Kind.PAIR:
        yield _text(x + _BEAT / 2, 93, "&amp;", "count")


def _rising(letters: str, first: int) -> list[int]:
    return [first + step for step in climb(letters)]


def _lowered(steps: Sequence[int], highest: int) -> list[int]:
    return [step - 7 * max(0, -((highest - step) // 7)) for step in steps]


def _card(card: Card, steps: Sequence[int], x: float, gap: float) -> str:
    if card.is_rest:
        return _rest(card.beats, x)
    return _notes([[step] for step in steps], "half" if card.kind is Kind.HALF else "black", x, gap)


def _notes(columns: Sequence[Sequence[int]], head: str, x: float, gap: float) -> str:
    """One note or chord with its stem, or two with a beam."""
    every = [step for steps in columns for step in steps]
    way = 1 if min(every) + max(every) >= 2 * _MIDDLE_LINE else -1  # down, or up
    outer = [max(map(_height, steps)) if way > 0 else min(map(_height, steps)) for steps in columns]
    tip = (max(outer) if way > 0 else min(outer)) + way * (_STEM - 8 * (way > 0))
    drawn, stems = [], []
    for turn, steps in enumerate(columns):
        at = x + gap * turn
        for step in steps:
            ledgers = [0] if step <= 0 else range(_TOP_LINE + 2, step + 1, 2)
            drawn += [f'<path class="line" d="M{at - 10} {_height(n)}h20"/>' for n in ledgers]
            drawn.append(_sign(head, at - _HEAD / 2, _height(step)))
        stems.append(at - way * (_HEAD / 2 - 0.6))
        foot = _height(max(steps) if way > 0 else min(steps)) + 1.5 * way
        drawn.append(f'<path class="stem" d="M{stems[-1]:g} {foot}V{tip}"/>')
    if len(stems) > 1:
        drawn.append(f'<path d="M{stems[0]:g} {tip}H{stems[1]:g}v{-5 * way}H{stems[0]:g}z"/>')
    return "".join(drawn)


def _rest(beats: int, x: float) -> str:
    return _sign("half rest" if beats == HALF_REST.beats else "quarter rest", x - 6, 20)


def _repeat_sign(x: float, opens: bool = False) -> str:
    way = 1 if opens else -1
    dots = "".join(f'<circle cx="{x + 2 + 12 * way}" cy="{y}" r="2.2"/>' for y in (15, 25))
    return _bar_line(x, 4) + _bar_line(x + 1.4 + 6 * way, 1.2) + dots


def _bar_line(x: float, width: float) -> str:
    return f'<rect x="{x:g}" width="{width}" height="40"/>'


def _staff(left: float, right: float) -> str:
    return f'<path class="line" d="{"".join(f"M{left} {y}H{right}" for y in range(0, 50, 10))}"/>'


def _height(step: int) -> int:
    return 5 * (_TOP_LINE - step)


def _sign(name: str, x: float, y: float) -> str:
    return f'<use href="#sign-{_SIGNS[name]}" x="{x:g}" y="{y}"/>'


def _text(x: float, y: float, text: str, kind: str) -> str:
    return f'<text class="{kind}" x="{x:g}" y="{y}" text-anchor="middle">{text}</text>'


def _outline(code: str) -> str:
    return f'<path transform="scale(.04 -.04)" d="{glyph_outline(code)}"/>'
