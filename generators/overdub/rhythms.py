"""The rhythms that an idea can name, as ticks of a demo."""

from collections.abc import Callable

from generators.music.messages import DRUM_CHANNEL
from generators.music.sounds import KICKS
from generators.overdub.demo import Demo
from generators.overdub.grid import Rank


def _on(*ranks: Rank) -> Callable[[Demo], list[int]]:
    return lambda demo: [slot.tick for bar in demo.slots for slot in bar if slot.rank in ranks]


_strong_beats = _on(Rank.DOWNBEAT, Rank.STRONG)
_beats = _on(Rank.DOWNBEAT, Rank.STRONG, Rank.BEAT)


def _changes(demo: Demo) -> list[int]:
    return [span.start for span in demo.band_spans]


def _chords(demo: Demo) -> list[int]:
    """Each new chord, and each bar line that is not just after one."""
    changes = _changes(demo)
    pushed = {demo.bar_at(tick + demo.beat) for tick in changes if tick > 0}
    pushed -= {demo.bar_at(tick) for tick in changes}
    return [*changes, *(bar.start for n, bar in enumerate(demo.bars) if n not in pushed)]


def _pulse(demo: Demo) -> list[int]:
    """The kick drum's hits, or without one the strong beats."""
    kicks = [n.start for n in demo.notes if n.channel == DRUM_CHANNEL and n.pitch in KICKS]
    return kicks or _strong_beats(demo)


def _backbeat(demo: Demo) -> list[int]:
    """Every second beat, and in a waltz both of the weak ones."""
    ticks = []
    for bar, slots in zip(demo.bars, demo.slots, strict=True):
        size = 6 if bar.meter.is_compound else 4
        places = bar.meter.ticks(4)
        weak = (4, 8) if (places, size) == (12, 4) else range(size, places, 2 * size)
        ticks += [slot.tick for slot in slots if slot.place in weak]
    return ticks


def _last_eighths(demo: Demo) -> list[int]:
    return [
        slot.tick
        for bar, slots in zip(demo.bars, demo.slots, strict=True)
        for slot in slots
        if slot.place == bar.meter.ticks(4) - 2
    ]


def _sixteenths(demo: Demo) -> list[int]:
    """None where the eighths swing."""
    return _on(*Rank)(demo) if _on(Rank.SIXTEENTH)(demo) else []


RHYTHMS: dict[str, Callable[[Demo], list[int]]] = {
    "chords": _chords,
    "bars": _on(Rank.DOWNBEAT),
    "strong beats": _strong_beats,
    "beats": _beats,
    "pulse": _pulse,
    "backbeat": _backbeat,
    "offbeats": _on(Rank.EIGHTH),
    "last eighths": _last_eighths,
    "eighths": _on(Rank.DOWNBEAT, Rank.STRONG, Rank.BEAT, Rank.EIGHTH),
    "sixteenths": _sixteenths,
    "tune": lambda demo: [note.start for note in demo.melody],
}
