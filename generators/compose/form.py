"""The form: which sections a song has, in what order, and how many bars each."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, product
from math import fsum

from generators.music.score import SectionKind

INTRO, VERSE, _, CHORUS, _, SOLO, TRADE, BRIDGE, _, OUTRO = SectionKind

USUAL_SECONDS = 180
SHORTEST_USUAL, LONGEST_USUAL = 150, 210

# The whole form, and then what is left as a shorter song drops one section after another.
_ORDERS = (
    (INTRO, VERSE, CHORUS, VERSE, CHORUS, SOLO, BRIDGE, TRADE, CHORUS, OUTRO),
    (INTRO, VERSE, CHORUS, VERSE, CHORUS, SOLO, BRIDGE, CHORUS, OUTRO),
    (INTRO, VERSE, CHORUS, VERSE, SOLO, BRIDGE, CHORUS, OUTRO),
    (INTRO, VERSE, CHORUS, VERSE, SOLO, CHORUS, OUTRO),
    (INTRO, VERSE, CHORUS, SOLO, CHORUS, OUTRO),
    (INTRO, VERSE, CHORUS, SOLO, OUTRO),
    (INTRO, VERSE, CHORUS, OUTRO),
    (INTRO, CHORUS, OUTRO),
    (CHORUS, OUTRO),
)
_AGAIN = (CHORUS, SOLO, VERSE, CHORUS, SOLO, VERSE, TRADE)
"""What a long song goes round, before its last chorus."""

_OPEN_SHARE = 0.24
_TOO_LITTLE_ROOM = 25.0  # for all of the share that is missing
_OFF_LENGTH = 22.0  # for being out by all of it
_EXTRA_SECTION = 1.5
_CUTS_TYPED_CHORDS = 30.0

Sizes = Mapping[SectionKind, Mapping[int, float]]
"""For each kind of section, the numbers of bars that it may have, and how unwelcome each is."""


@dataclass(frozen=True)
class Form:
    order: tuple[SectionKind, ...]
    bars: Mapping[SectionKind, int]

    @property
    def length(self) -> int:
        return sum(self.bars[kind] for kind in self.order)

    def numbered(self) -> Iterator[tuple[SectionKind, int]]:
        """Each section with its count among its kind, from 1."""
        seen: Counter[SectionKind] = Counter()
        for kind in self.order:
            seen[kind] += 1
            yield kind, seen[kind]


def section_sizes(hook_bars: int, typed_bars: Mapping[SectionKind, int]) -> Sizes:
    """A section with the player's own chords holds them whole, if the song has room at all."""
    choruses = {2: {8: 0.0, 4: 5.0}, 4: {16: 0.0, 8: 0.6, 4: 7.0}, 8: {16: 0.0, 8: 2.0}}
    sizes: dict[SectionKind, dict[int, float]] = {
        INTRO: {max(4, hook_bars): 0.0},
        VERSE: {8: 0.0, 16: 0.8, 4: 2.0},
        CHORUS: choruses[hook_bars],
        SOLO: {16: 0.0, 8: 0.1, 4: 2.0},
        TRADE: {16: 0.0, 8: 0.1, 4: 1.5},
        BRIDGE: {8: 0.0, 4: 0.6},
        OUTRO: {4: 0.0} if hook_bars == 2 else {hook_bars + 4: 0.0, 4: 0.5},
    }
    for kind, typed in typed_bars.items():
        least = hook_bars if kind in (INTRO, CHORUS) else 2
        whole: dict[int, float] = {}
        for bars, cost in sizes[kind].items():
            grown = -(-max(bars, least) // typed) * typed
            whole[grown] = min(whole.get(grown, cost + 1), cost + (grown != bars) / 2)
        sizes[kind] = dict.fromkeys(sizes[kind], _CUTS_TYPED_CHORDS) | whole
    return sizes


def whole_form(bars: float, sizes: Sizes) -> Form:
    """Every section, in as near to so many bars as they allow."""
    return min(_forms(_ORDERS[0], bars, sizes), key=lambda costed: costed[0])[1]


def form_of_length(bars: float, sizes: Sizes, leeway: float) -> Form | None:
    """The fullest form within `leeway` of so many bars. Only a tiny song has a two-bar ending."""
    for allowed in (sizes, {**sizes, OUTRO: {**sizes[OUTRO], 2: 1.0, 3: 1.0}}):
        for order in _ORDERS if allowed is not sizes else _ORDERS[:-2]:
            forms = _forms(order, bars, allowed)
            near = [costed for costed in forms if abs(costed[1].length / bars - 1) <= leeway]
            if near:
                return min(near, key=lambda costed: costed[0])[1]
    return None


def lengthened(form: Form, bars: float) -> Form:
    """With whole sections added before the last chorus, up to about so many bars."""
    extra: list[SectionKind] = []
    length = form.length
    for kind in cycle(_AGAIN):
        if length + form.bars[kind] / 2 > bars:
            break
        extra.append(kind)
        length += form.bars[kind]
    return Form((*form.order[:-2], *extra, *form.order[-2:]), form.bars)


def _forms(order: Sequence[SectionKind], bars: float, sizes: Sizes) -> Iterator[tuple[float, Form]]:
    kinds = list(dict.fromkeys(order))
    for choice in product(*(sizes[kind].items() for kind in kinds)):
        form = Form(tuple(order), dict(zip(kinds, (size for size, _ in choice), strict=True)))
        if order == _ORDERS[0]:
            form = lengthened(form, bars)
        length = form.length
        open_bars = fsum(
            form.bars[kind] * form.order.count(kind) * share
            for kind, share in ((SOLO, 1), (TRADE, 0.5))
            if kind in kinds
        )
        cost = fsum(cost for _, cost in choice) + _OFF_LENGTH * abs(length / bars - 1)
        cost += _TOO_LITTLE_ROOM * max(0, _OPEN_SHARE - open_bars / length)
        yield cost + _EXTRA_SECTION * (len(form.order) - len(order)), form
