"""Rhythm: one pattern a passage, on the places that the demo itself leans on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from math import fsum
from typing import NamedTuple

from generators.music.messages import DRUM_CHANNEL
from generators.music.meter import SIXTEENTH
from generators.music.performance import PlayedNote
from generators.music.sounds import KICKS_AND_SNARES
from generators.overdub.demo import Demo, span_at
from generators.overdub.figures import ACCENT, LIGHT, PLAIN, Figure, Stroke
from generators.overdub.grid import Slot
from generators.overdub.register import Compass
from generators.seeds import Seed
from generators.styles.patterns import Pattern

_DRUM_WEIGHT, _CYMBAL_WEIGHT = 1.5, 0.3
_LOWEST_NOT_BASS = 48
_BASS_WEIGHT = 1.3
_KNOWN_ACCENT = 1.3  # a place that the whole demo leans on
_METRIC_WEIGHT = (1.25, 1.1, 1.0, 1.0, 0.9)
"""By rank. Among equal notes, the ear hears those on the strong beats as accents."""
_ACCENT_SHARE, _LIGHT_SHARE = 0.55, 0.3
"""Of the heaviest place in the bar: what makes an accent, and what a light stroke."""
_STRUMS = ("X..x ..xo X.x.xo", "X.xo X.xo X.x.xo", "X..o X.x. X.x.xo")
"""For a chart, which has no rhythm to follow. They are written as in a style file."""
_LEVELS = {"X": ACCENT, "x": PLAIN, "o": LIGHT}


class WeightedHit(NamedTuple):
    tick: int
    weight: float


def _strokes_at(demo: Demo, hits: Iterable[WeightedHit]) -> tuple[Stroke, ...]:
    """Strike a chord at each hit. None is played in a break or rings into a new chord."""
    spans, early = demo.band_spans, demo.quarter // 8
    ticks = sorted(dict(hits).items())
    strokes = []
    for (tick, weight), (following, _) in pairwise([*ticks, (demo.bars[-1].end, 0.0)]):
        if (span := span_at(spans, tick + early)) and following > tick:
            strokes.append(Stroke(tick, min(following, span.stop), span.chord, round(weight)))
    return tuple(strokes)


def accents(demo: Demo, _register: Compass, seed: Seed) -> Figure:
    """Land on the demo's accents, at its own ticks, so as to share its swing and its feel."""
    played, hits = _played(demo), []
    changes = {span.start for span in demo.band_spans}
    for number, (first, second) in enumerate(_in_pairs(demo.phrases)):
        bars = [*first, *second]
        lights = (number + (seed / "lights").pick((0, 1))) % 2
        for meter in {demo.bars[bar].meter for bar in bars}:
            alike = [bar for bar in bars if demo.bars[bar].meter == meter]
            pattern = _pattern([played[bar] for bar in alike], meter.ticks(4), lights)
            for bar in alike:
                hits += _in_bar(demo.slots[bar], played[bar], pattern, changes)
    words = "lands on the demo's accents, and stops where it stops"
    return Figure(words, strokes=_strokes_at(demo, hits))


def _in_pairs(phrases: Sequence[range]) -> Iterator[tuple[range, range]]:
    """Eight bars keep one pattern. A short phrase, such as a pickup, stands alone."""
    waiting = list(reversed(phrases))
    while waiting:
        first = waiting.pop()
        is_pair = waiting and len(waiting[-1]) == len(first)
        yield first, waiting.pop() if is_pair else range(0)


def _played(demo: Demo) -> list[dict[int, WeightedHit]]:
    """For each bar, the places at which the demo starts a note, and how heavily."""
    found: list[defaultdict[Slot, list[PlayedNote]]] = [defaultdict(list) for _ in demo.bars]
    near = demo.quarter // 8
    for note in demo.notes:
        bar, slot = demo.bar_at(note.start + near), demo.slot_near(note.start)
        if abs(slot.tick - note.start) <= near * 2 // 3:
            found[bar][slot].append(note)
    known = set(demo.heard.groove.accents)

    def hit(slot: Slot, notes: list[PlayedNote], start: int) -> WeightedHit:
        weights = sorted((_weight(note, demo.beat), note.start) for note in notes)[::-1]
        total = fsum(weight / count for count, (weight, _) in enumerate(weights, 1))
        is_known = any(abs(slot.tick - start - accent) <= near for accent in known)
        return WeightedHit(
            weights[0][1], total * _METRIC_WEIGHT[slot.rank] * _KNOWN_ACCENT**is_known
        )

    return [
        {slot.place: hit(slot, notes, bar.start) for slot, notes in slots.items()}
        for bar, slots in zip(demo.bars, found, strict=True)
    ]


def _weight(note: PlayedNote, beat: int) -> float:
    force = (note.velocity / 127) ** 2
    if note.channel == DRUM_CHANNEL:
        return force * (_DRUM_WEIGHT if note.pitch in KICKS_AND_SNARES else _CYMBAL_WEIGHT)
    length = 0.5 + min((note.end - note.start) / beat, 1.5) / 2
    return force * length * (_BASS_WEIGHT if note.pitch < _LOWEST_NOT_BASS else 1)


def _pattern(
    bars: Sequence[Mapping[int, WeightedHit]], places: int, lights: int
) -> dict[int, float]:
    """The heaviest places of these bars: about one to a beat, and never two side by side."""
    totals = {p: fsum(bar[p].weight for bar in bars if p in bar) for p in range(places)}
    heaviest = max(totals.values())
    pattern: dict[int, float] = {}
    for place in sorted(totals, key=lambda place: -totals[place]):
        if not totals[place] or {(place - 1) % places, (place + 1) % places} & pattern.keys():
            continue
        if totals[place] >= _ACCENT_SHARE * heaviest and len(pattern) < max(2, places // 4):
            pattern[place] = ACCENT if len(pattern) < 2 else PLAIN
        elif totals[place] >= _LIGHT_SHARE * heaviest and (lights or len(pattern) < 3):
            pattern[place], lights = LIGHT, max(0, lights - 1)
    return pattern


def _in_bar(
    slots: Sequence[Slot],
    played: Mapping[int, WeightedHit],
    pattern: dict[int, float],
    changes: set[int],
) -> list[WeightedHit]:
    """The pattern where this bar bears it out, and each new chord that the demo strikes."""
    weights = pattern | {slot.place: ACCENT for slot in slots if slot.tick in changes}
    hits = [
        WeightedHit(played[place].tick, weight)
        for place, weight in weights.items()
        if place in played
    ]
    if played and not hits:
        return [WeightedHit(max(played.values(), key=lambda hit: hit.weight).tick, PLAIN)]
    return hits


def strum(demo: Demo, _register: Compass, seed: Seed) -> Figure:
    """Play one pattern in every bar, fitted to the meter as the band fits its own."""
    pattern, hits = Pattern.parse(seed.pick(_STRUMS), "".join(_LEVELS)), []
    for bar, slots in zip(demo.bars, demo.slots, strict=True):
        levels = {hit.start // SIXTEENTH: _LEVELS[hit.stroke] for hit in pattern.bar(0, bar.meter)}
        hits += [WeightedHit(s.tick, levels[s.place]) for s in slots if s.place in levels]
    hits += [WeightedHit(span.start, ACCENT) for span in demo.spans]
    return Figure("keeps a steady pattern, and marks each chord", strokes=_strokes_at(demo, hits))
