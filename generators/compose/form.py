"""The form: which sections a song has, in what order, and how many bars each."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle, product
from math import fsum, inf
from operator import mul

from generators.music.score import SectionKind
from generators.seeds import Dice, Seed

Order = tuple[SectionKind, ...]
Sizes = Mapping[SectionKind, Mapping[int, float]]
"""For each kind of section, the numbers of bars that it may have, and how unwelcome each is."""

USUAL_SECONDS, SHORTEST_USUAL, LONGEST_USUAL = 188, 150, 240

_KINDS = {
    "I": SectionKind.INTRO, "V": SectionKind.VERSE, "p": SectionKind.PRE_CHORUS,
    "C": SectionKind.CHORUS, "t": SectionKind.POST_CHORUS, "B": SectionKind.BRIDGE,
    "d": SectionKind.BREAKDOWN, "S": SectionKind.SOLO, "T": SectionKind.TRADE,
    "O": SectionKind.OUTRO,
}  # fmt: skip
# A whole song is one opening and one second half. A small letter is a section that it can spare.
_OPENINGS = {"IVCVC": 4.0, "IVpCVpC": 3.0, "ICVCV": 1.0, "ICVpCV": 0.5, "IVCtVC": 0.7}
_SECOND_HALVES = {
    "SBTCO": 3.0,
    "BSTCO": 1.5,
    "BCSTCO": 0.7,
    "SBTVCO": 1.5,
    "STBCO": 1.5,
    "SVBTCO": 1.0,
}
_BREAKDOWN, _TAG = 0.2, 0.2
# What is left as a shorter song drops one section after another.
_SHORTER = (
    "IVCVCSBTCO", "IVCVCSBCO", "IVCVSBCO", "IVCVSCO", "IVCSCO", "IVCSO", "IVCO", "ICO", "CO",
)  # fmt: skip
_AGAIN = "CSVCSVT"
"""What a long song goes round, before its last chorus."""

_OPEN_SHARE, _VERSE_SHARE = 0.15, 0.27
_TOO_LITTLE = 25.0  # for all of a share that is missing
_OFF_LENGTH = 22.0  # for being out by all of it
_OUT_OF_BOUNDS = 200.0
_EXTRA_SECTION = 1.5
_PLAINER_ORDER = 1.8


@dataclass(frozen=True)
class Form:
    order: Order
    bars: Mapping[SectionKind, int] = field(hash=False)

    @property
    def length(self) -> int:
        """In bars."""
        return sum(map(self.bars.__getitem__, self.order))


def section_sizes(hook_bars: int, lead_in: int, measure: int, chorus_bars: int = 0) -> Sizes:
    """The sizes for a hook of so many bars, which the intro starts in bar `lead_in`.

    A `measure` is the bars that are phrased as one. `chorus_bars` is 12 in a twelve-bar blues.
    """
    hook = -(-hook_bars // measure)
    sizes: dict[str, dict[int, float]] = {
        "V": {8: 0.0, 16: 0.5, 12: 1.2, 4: 14.0},
        "p": {4: 0.0},
        "C": {8: 0.0, 4: 7.0} if hook <= 2 else {8: 0.0, 16: 1.0, 4: 9.0},
        "t": {4: 0.0},
        "B": {8: 0.0, 4: 1.2},
        "d": {max(4, hook): 0.0},
        "S": {8: 0.0, 16: 0.6, 4: 2.0},
        "T": {8: 0.0, 4: 1.0, 16: 1.5},
        "O": {hook + 2: 0.0, 4: 0.6},
    }
    sizes["C"] = {size: cost for size, cost in sizes["C"].items() if size >= hook} or {hook: 0.0}
    bars = {
        _KINDS[letter]: {size * measure: cost for size, cost in own.items()}
        for letter, own in sizes.items()
    }
    for letter in "VCST" if chorus_bars >= hook_bars else "":
        others = {size: cost + 4 * (letter != "T") for size, cost in bars[_KINDS[letter]].items()}
        bars[_KINDS[letter]] = {s: c + 1 for s, c in others.items() if s < chorus_bars} | {
            chorus_bars: 0.0
        }
    return bars | {SectionKind.INTRO: {max(4, hook_bars + lead_in): 0.0}}


def at_least(sizes: Sizes, least: Mapping[SectionKind, int]) -> Sizes:
    """With no kind of section shorter than its `least` bars."""
    return {
        kind: {size: cost for size, cost in own.items() if size >= least.get(kind, 0)}
        or {least[kind]: 0.0}
        for kind, own in sizes.items()
    }


def usual_form(bar_seconds: float, sizes: Sizes, seed: Seed) -> Form:
    """A whole song of about three minutes. Its order is drawn, and made plainer if too long."""
    dice = Dice(seed)
    opening, rest = dice.draw(_OPENINGS), dice.draw(_SECOND_HALVES)
    letters = opening + rest
    if letters.count("C") < 3:
        letters = opening + "BSTCCO" if "p" in opening else opening + "SVCBTCO"
    if dice.chance(_BREAKDOWN):
        letters = letters[:-2] + "dCO"
    if dice.chance(_TAG) or "t" in opening:
        letters = letters[:-1] + "tO"
    letters = letters.replace("VC", "VpC") if "p" in letters else letters
    plain = "".join(filter(str.isupper, letters))
    orders = dict.fromkeys((letters, letters.replace("d", "").replace("t", ""), plain, _SHORTER[0]))
    return _of_usual_length(list(orders), bar_seconds, sizes)


def plain_order() -> Order:
    """Give the sections of a whole song in the plainest order."""
    return _order(_SHORTER[0])


def _of_usual_length(orders: Sequence[str], bar_seconds: float, sizes: Sizes) -> Form:
    bars = USUAL_SECONDS / bar_seconds
    least, best = inf, Form((), {})
    for rank, order in enumerate(map(_order, orders)):
        times = Counter(order)
        for chosen, own in _choices(times, sizes):
            length = sum(map(mul, chosen, times.values()))
            if own + _OFF_LENGTH * abs(length / bars - 1) > least:  # most need no closer look
                continue
            form = Form(order, dict(zip(times, chosen, strict=True)))
            too_long = max(0, length * bar_seconds / (LONGEST_USUAL - 10) - 1)
            cost = _cost(form, own, bars) + _PLAINER_ORDER * rank + _OUT_OF_BOUNDS * too_long
            if cost < least:
                least, best = cost, form
    return best


def form_of_length(
    bars: float, usual: Order, sizes: Sizes, leeway: float, needed: Sequence[SectionKind] = ()
) -> Form | None:
    """The fullest form within `leeway` of so many bars that has the `needed` kinds.

    Only a tiny song has a two-bar ending or a four-bar verse.
    """
    outro, verse = SectionKind.OUTRO, SectionKind.VERSE
    tiny = {**sizes, outro: {**sizes[outro], **({} if outro in needed else {2: 1.0, 3: 1.0})}}
    roomy = {**sizes, verse: {n: cost for n, cost in sizes[verse].items() if n > 4}}
    orders = [usual, *map(_order, _SHORTER)]
    for allowed, tried in ((roomy, orders[:-3]), (sizes, orders[:-2]), (tiny, orders)):
        for order in (order for order in tried if set(needed) <= set(order)):
            forms = _forms(order, bars, allowed, grows=order == usual)
            near = [costed for costed in forms if abs(costed[1].length / bars - 1) <= leeway]
            if near:
                return min(near, key=lambda costed: costed[0])[1]
    return None


def shortest_form(usual: Order, sizes: Sizes, needed: Sequence[SectionKind]) -> Form:
    """The least that has the `needed` kinds."""
    orders = (*map(_order, reversed(_SHORTER)), usual)
    order = next((order for order in orders if set(needed) <= set(order)), usual)
    return Form(order, {kind: min(sizes[kind]) for kind in order})


def lengthened(form: Form, bars: float) -> Form:
    """With whole sections added before the last chorus, up to about so many bars."""
    extra: list[SectionKind] = []
    length = form.length
    for kind in cycle(_order(_AGAIN)):
        if length + form.bars[kind] / 2 > bars:
            break
        extra.append(kind)
        length += form.bars[kind]
    at = len(form.order) - 1 - form.order[::-1].index(SectionKind.CHORUS)
    at -= form.order[at - 1] in (SectionKind.PRE_CHORUS, SectionKind.BREAKDOWN)
    return Form((*form.order[:at], *extra, *form.order[at:]), form.bars)


def _order(letters: str) -> Order:
    return tuple(_KINDS[letter] for letter in letters)


def _forms(
    order: Order, bars: float, sizes: Sizes, *, grows: bool = False
) -> Iterator[tuple[float, Form]]:
    times = Counter(order)
    for chosen, own in _choices(times, sizes):
        form = Form(order, dict(zip(times, chosen, strict=True)))
        if grows:
            form = lengthened(form, bars)
        yield _cost(form, own, bars) + _EXTRA_SECTION * (len(form.order) - len(order)), form


def _choices(
    kinds: Collection[SectionKind], sizes: Sizes
) -> Iterator[tuple[tuple[int, ...], float]]:
    """Every way to give each kind a size, with what those sizes cost."""
    costs = map(fsum, product(*(sizes[kind].values() for kind in kinds)))
    return zip(product(*(sizes[kind] for kind in kinds)), costs, strict=True)


def _cost(form: Form, of_sizes: float, bars: float) -> float:
    """With what it costs to miss so many bars, and to have too little verse or room to play."""

    def total(kind: SectionKind) -> int:
        return form.bars.get(kind, 0) * form.order.count(kind)

    length = form.length
    open_bars = total(SectionKind.SOLO) + total(SectionKind.TRADE) / 2
    missing = max(0, _OPEN_SHARE - open_bars / length)
    missing += max(0, _VERSE_SHARE - total(SectionKind.VERSE) / length)
    return of_sizes + _OFF_LENGTH * abs(length / bars - 1) + _TOO_LITTLE * missing
