"""The plan of a section's melody: its lines, and which of them go like an earlier one.

A scheme such as `a2 b2 a2 b'2` has a word for each line: a letter and its bars. A letter that comes
again is sung again, a little changed; with `'` it gets a new ending. `H` is a statement of the
hook, `h` an echo of it, and `-` a rest.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count

from generators.compose.hook_rhythm import longest_pickup
from generators.compose.plan import PHRASE_BARS, Plan, bars_a_measure
from generators.music.meter import WHOLE
from generators.music.score import SectionKind
from generators.seeds import Dice

HOOK, ECHO, REST, CLOSE = "H", "h", "-", "z"
BLUES_BARS = 12

Schemes = Mapping[str, float]

_SUNG: Schemes = {
    "a2 b2 a2 b2": 2.5, "a2 b2 a2 b'2": 2.5, "a2 b2 a2 c2": 3, "a2 a2 a2 b2": 1.5,
    "a2 a'2 a2 b2": 2, "a2 a2 b2 c2": 1, "a2 a'2 b4": 1, "a4 a'4": 2, "a4 a4": 1.5,
    "a1 a1 b2 a1 a1 b'2": 1, "a2 b1 b1 a2 c2": 1, "a2 a2 b2 b'2": 1, "a2 b2 c2 b'2": 0.7,
}  # fmt: skip
_SHORT: Schemes = {"a2 a'2": 3, "a2 b2": 1, "a1 a1 b2": 2}
_ANSWERS: Mapping[int, Schemes] = {
    2: {
        "H a2 H b2": 1.5, "H a2 H a'2": 2, "H a2 H a2": 3, "H h2 H a2": 2, "H H a2 b2": 1,
        "H a1 a1 H b2": 1,
    },
    4: {"H h2 a2": 1.5, "H h1 h1 a2": 1, "H h2 h'2": 1.5, "H a2 a2": 3, "H H": 1},
}  # fmt: skip
_LONG_ANSWERS: Schemes = {"H a2 a'2 H a2 b2": 2, "H a2 b2 H a2 b'2": 2, "H h2 a2 H b2 b'2": 1}
_CHANTS: Schemes = {"h1 h1 h1 a1": 1, "h2 h'2": 1, "h1 h1 a2": 1}
_BLUES: Schemes = {"a3 -1 a3 -1 b3 -1": 3, "a2 b2 a2 b2 c2 d2": 1, "a2 a1 -1 a2 a1 -1 b3 -1": 1}
_BLUES_ANSWERS = {2: "H a2 H a2 b2 c2", 4: "H H a2 b2"}


@dataclass(frozen=True)
class MelodyLine:
    letter: str
    bar: int
    bars: int
    new_ending: bool = False

    @property
    def stop(self) -> int:
        """The bar after its last."""
        return self.bar + self.bars


def lines_of(
    plan: Plan, kind: SectionKind, bars: int, take: int, lead_in: int = 0
) -> list[MelodyLine]:
    """Lines that fill a section. The first `lead_in` bars are the band's."""
    dice = Dice(plan.seed / kind.value / take / "lines")
    size = 1 if kind is SectionKind.TRADE else bars_a_measure(plan.song.meter)
    closing = min(bars, PHRASE_BARS) if kind is SectionKind.OUTRO else 0
    lines = [MelodyLine(REST, 0, lead_in)] if lead_in else []
    bar, stop = lead_in, bars - closing
    words = _words(plan, kind, -(-stop // size), size, dice)
    while bar < stop:
        letter, tick, length = next(words)
        line = MelodyLine(letter, bar, int(length) * size if length else plan.hook.bars, bool(tick))
        if letter == HOOK:
            lines += _statement(plan, kind, line, stop)
        else:
            lines.append(replace(line, bars=min(line.bars, stop - bar)))
        bar = lines[-1].stop
    return [*lines, MelodyLine(CLOSE, stop, closing)] if closing else lines


def _statement(plan: Plan, kind: SectionKind, line: MelodyLine, stop: int) -> list[MelodyLine]:
    """The hook where there is room for it, and an answer in any bars that it leaves empty."""
    notes = plan.hook.notes
    bar, is_first = plan.song.meter.ticks(), line.bar < line.bars
    room = (stop - line.bar) * bar - (0 if is_first else longest_pickup(plan.song.meter))
    if not notes or line.stop > stop or notes[-1].end > room:
        is_extra = kind is SectionKind.INTRO and notes and not is_first
        return [MelodyLine(REST if is_extra else ECHO, line.bar, min(PHRASE_BARS, stop - line.bar))]
    used = max(1, notes[-1].end // bar + (notes[-1].end % bar > bar // 4))
    is_answered = kind in (SectionKind.CHORUS, SectionKind.OUTRO)
    if line.bars * bar - notes[-1].end < max(WHOLE, bar * 3 // 4) or not is_answered:
        return [line]
    return [replace(line, bars=used), MelodyLine("y", line.bar + used, line.bars - used)]


def _words(
    plan: Plan, kind: SectionKind, measures: int, size: int, dice: Dice
) -> Iterator[tuple[str, str, str]]:
    """The section's scheme, round and round. Every other round of a verse may be a new one."""
    first = _scheme(plan, kind, measures, size, dice)
    for number in count():
        scheme = first
        if number % 2 and kind in (SectionKind.VERSE, SectionKind.BRIDGE):
            left = _SUNG if measures % 8 == 0 or measures > 16 else _SHORT
            if "-" not in first and (left is _SHORT or first.count("a") > 2 or dice.chance(0.5)):
                scheme = dice.draw(_singable(left, plan, kind)).translate(
                    str.maketrans("abc", "efg")
                )
        for word in re.finditer(r"(\S)('?)(\d*)", scheme):
            yield word[1], word[2], word[3]


def _scheme(plan: Plan, kind: SectionKind, measures: int, size: int, dice: Dice) -> str:
    hook = max(PHRASE_BARS, plan.hook.bars // size)
    is_blues = plan.style.vocabulary.bars == BLUES_BARS and measures * size % BLUES_BARS == 0

    def drawn(schemes: Schemes) -> str:
        return dice.draw(_singable(schemes, plan, kind))

    match kind:
        case SectionKind.SOLO:
            return "-8"
        case SectionKind.TRADE:
            return "h2 -2 a2 -2 b2 -2 a'2 -2"
        case SectionKind.INTRO:
            return "H" if measures > 4 or dice.chance(0.5) else "H -2"
        case SectionKind.BREAKDOWN:
            return "H" if hook > PHRASE_BARS else "H -2"
        case SectionKind.POST_CHORUS:
            return drawn(_CHANTS)
        case SectionKind.OUTRO:
            return "H h2 h'2" if hook <= measures else dice.pick(("a2 a2", "h2 h'2", "a1 a1"))
        case SectionKind.CHORUS if is_blues and hook in _BLUES_ANSWERS:
            return _BLUES_ANSWERS[hook]
        case SectionKind.CHORUS if hook == 4 and measures >= 16:
            return dice.draw(_LONG_ANSWERS)
        case SectionKind.CHORUS:
            return drawn(_ANSWERS.get(hook, {"H h2 a2 h2 b2": 1}))
    return drawn(_BLUES if is_blues else _SUNG if measures > 4 else _SHORT)


def _singable(schemes: Schemes, plan: Plan, kind: SectionKind) -> Schemes:
    """Without lines of one short bar or four long ones. A style's own rhythms are two bars."""
    measure = plan.song.meter.ticks() * bars_a_measure(plan.song.meter)
    unwanted = ""
    if plan.style.melody.rhythms(kind):
        unwanted = "134"
    elif measure < WHOLE:
        unwanted = "1"
    elif measure > WHOLE:
        unwanted = "4"
    return {scheme: odds for scheme, odds in schemes.items() if set(unwanted).isdisjoint(scheme)}
