"""Oppose: going against one trait of the demo, and saying which."""

from statistics import median

from generators.harmony.voicing import clashes
from generators.overdub.demo import Demo
from generators.overdub.figures import ACCENT, LIGHT, PLAIN, Figure, FigureKind, PartTone, Technique
from generators.overdub.grid import Rank
from generators.overdub.intervals import is_consonant, is_harsh
from generators.overdub.register import Compass
from generators.overdub.roles.melody_lines import fitted, sung_phrases, tune
from generators.overdub.roles.rhythm import WeightedHit, strokes_at
from generators.seeds import Seed

_FEWEST_PITCHES = 3
"""A melody on fewer notes has no contour to mirror."""
_BUSY = 1.4
"""Onsets a quarter note from which a demo is dense."""
_QUICKEST_SECONDS = 0.11
"""Running notes are sixteenths if those last this long, and else eighths."""
_RUB, _HARSH, _FOURTH = 6.0, 2.0, 0.5


def approaches(demo: Demo) -> list[Technique]:
    """List the ways to oppose this demo, the best first."""
    found = [Technique(FigureKind.STRUCK, cross_rhythm)]
    if len({tone.pitch for tone in tune(demo)}) >= _FEWEST_PITCHES:
        found.insert(0, Technique(FigureKind.LINE, mirror))
    is_dense = _density(demo) >= _BUSY
    return [
        *found,
        Technique(FigureKind.HELD, sparse) if is_dense else Technique(FigureKind.BROKEN, _dense),
    ]


def mirror(demo: Demo, register: Compass, _seed: Seed) -> Figure:
    """Return each phrase upside down, about the middle of the register."""
    shape: list[PartTone] = []
    for phrase in sung_phrases(demo, tune(demo)):
        low, high = min(tone.pitch for tone in phrase), max(tone.pitch for tone in phrase)
        squeeze = min(1, (register.high - register.low) / max(1, high - low))
        reach = squeeze * (high - low) / 2
        centre = min(max(register.centre, register.low + reach), register.high - reach)
        shape += [
            tone._replace(pitch=round(centre - squeeze * (tone.pitch - (low + high) / 2)))
            for tone in phrase
        ]

    def against(pitch: int, melody: int) -> float:
        if is_harsh(pitch, melody):
            return _RUB if clashes(pitch, melody) else _HARSH
        return _FOURTH * (not is_consonant(pitch, melody)) + _HARSH * (pitch == melody)

    words = "opposes the melody's contour by mirroring it"
    return Figure(words, fitted(demo, shape, register, against))


def cross_rhythm(demo: Demo, _register: Compass, _seed: Seed) -> Figure:
    """Groups of three eighths against beats of two, or the reverse. Each phrase starts it anew."""
    in_threes = demo.heard.meter.is_compound
    size, hits = 2 if in_threes else 3, []
    for phrase in demo.phrases:
        eighths = [slot for bar in phrase for slot in demo.slots[bar] if slot.place % 2 == 0]
        for slot in eighths[: -1 if len(eighths) > size else None : size]:
            hits.append(WeightedHit(slot.tick, ACCENT if slot.rank is Rank.DOWNBEAT else PLAIN))
    against = "twos against its threes" if in_threes else "threes against its twos"
    words = f"opposes the demo's pulse with a cross-rhythm, {against}"
    return Figure(words, strokes=strokes_at(demo, hits))


def _dense(demo: Demo, _register: Compass, _seed: Seed) -> Figure:
    hits = []
    for bar, slots in zip(demo.bars, demo.slots, strict=True):
        is_slow = demo.ticks_in(_QUICKEST_SECONDS, bar.start) <= demo.quarter / 4
        for tick, _, rank in slots:
            if is_slow or rank <= Rank.EIGHTH:
                weight = ACCENT if rank <= Rank.STRONG else PLAIN if rank is Rank.BEAT else LIGHT
                hits.append(WeightedHit(tick, weight))
    words = "opposes the demo's sparseness with dense, running notes"
    return Figure(words, strokes=strokes_at(demo, hits))


def sparse(demo: Demo, _register: Compass, _seed: Seed) -> Figure:
    """One chord in every other bar, a beat late, left to ring."""
    hits = []
    for phrase in demo.phrases:
        for bar in phrase[::2]:
            beats = [slot for slot in demo.slots[bar] if slot.rank <= Rank.BEAT]
            hits += [WeightedHit(slot.tick, ACCENT) for slot in beats[:2][-1:]]
    strokes = (
        stroke._replace(end=min(stroke.end, demo.bars[demo.bar_at(stroke.start)].end))
        for stroke in strokes_at(demo, hits)
    )
    words = "opposes the demo's density with sparse chords, one in two bars"
    return Figure(words, strokes=tuple(strokes))


def _density(demo: Demo) -> float:
    """Onsets a quarter note, in a usual bar."""
    onsets: dict[int, set[int]] = {}
    for note in demo.notes:
        onsets.setdefault(demo.bar_at(note.start), set()).add(round(4 * note.start / demo.quarter))
    return median(
        [len(found) / demo.bars[bar].meter.ticks(4) * 4 for bar, found in onsets.items()] or [0]
    )
