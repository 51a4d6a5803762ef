"""The rhythms that an idea can name, as ticks of a demo."""

from collections.abc import Callable

from generators.music.messages import DRUM_CHANNEL
from generators.music.sounds import KICKS
from generators.overdub.demo import Demo
from generators.overdub.grid import Rank

_QUICKEST_SECONDS = 0.11
"""Running notes are sixteenths if those last this long, and else eighths."""


def _on(*ranks: Rank) -> Callable[[Demo], list[int]]:
    return lambda demo: [slot.tick for bar in demo.slots for slot in bar if slot.rank in ranks]


_strong_beats = _on(Rank.DOWNBEAT, Rank.STRONG)
_beats = _on(Rank.DOWNBEAT, Rank.STRONG, Rank.BEAT)


_eighths = _on(Rank.DOWNBEAT, Rank.STRONG, Rank.BEAT, Rank.EIGHTH)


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


def _running(demo: Demo) -> list[int]:
    is_slow = demo.ticks_in(_QUICKEST_SECONDS, demo.spans[0].start) <= demo.quarter / 4
    return _on(*Rank)(demo) if is_slow else _eighths(demo)


def _across(demo: Demo) -> list[int]:
    """Groups of three eighths against beats of two, or the reverse. Each phrase starts anew."""
    size, ticks = 2 if demo.heard.meter.is_compound else 3, []
    for phrase in demo.phrases:
        eighths = [slot.tick for bar in phrase for slot in demo.slots[bar] if slot.place % 2 == 0]
        ticks += eighths[: -1 if len(eighths) > size else None : size]
    return ticks


def _second_beats(demo: Demo) -> list[int]:
    beats = ([slot.tick for slot in bar if slot.rank <= Rank.BEAT] for bar in demo.slots)
    return [tick for bar in beats for tick in bar[1:2]]


RHYTHMS: dict[str, Callable[[Demo], list[int]]] = {
    "chords": _chords,
    "bars": _on(Rank.DOWNBEAT),
    "strong beats": _strong_beats,
    "beats": _beats,
    "pulse": _pulse,
    "backbeat": _backbeat,
    "offbeats": _on(Rank.EIGHTH),
    "last eighths": _last_eighths,
    "eighths": _eighths,
    "running": _running,
    "across": _across,
    "second beats": _second_beats,
    "sixteenths": _sixteenths,
    "tune": lambda demo: [note.start for note in demo.melody],
}
