"""The bass player: the chord's bass note at each change, with the kick, leading to the next."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache

from generators.arrange.passage import ChordSpan, Passage, before, hits_in, insert
from generators.harmony.search import cheapest
from generators.music.chords import Chord
from generators.music.meter import EIGHTH, QUARTER, SIXTEENTH
from generators.music.pitch import Key, Pitch
from generators.music.score import Note
from generators.styles.patterns import Hit

LOWEST, HIGHEST = 28, 55
"""E1 to G3."""

_ROOTS = range(29, 41)
"""Where a chord's bass note lies: F1 to E2."""
_WALK = "w"
_COMPASS = range(28, 50)
_ON_THE_CHANGE, _ON_THE_BEAT, _OFF_THE_BEAT = 96, 89, 79
_UNEVENNESS = 5
_WIDEST_LEAP = 12
_VARIED = 0.65  # the share of second bars whose ending changes
_SKIPS = 0.35  # and of those in which a walking line skips
_WALK_UPS = 0.6  # the share of fills that the bass joins
_DEGREES = {
    "3": ("3", "b3", "4", "2"),
    "5": ("5", "b5", "#5"),
    "6": ("6", "13", "bb7"),
    "7": ("b7", "7", "bb7", "6", "5", "b5", "#5"),
}
"""What a stroke plays: the first of these that the chord has."""
_SIXTH = 9


def walks(passage: Passage) -> bool:
    """Tell whether the bass walks, and so stays on the beat whatever the others push."""
    bars = (bar for pattern in passage.groove.bass for bar in pattern.bars)
    return any(_WALK in bar.first + bar.second for bar in bars)


def bass(passage: Passage, kicks: Sequence[Hit]) -> list[Note]:
    """Write the bass part, with a note on each of the `kicks` unless it walks."""
    hits, pushes = _rhythm(passage, kicks), passage.pushes
    if walks(passage):
        pushes = frozenset(tick for tick in pushes if tick - EIGHTH >= passage.groove_end)
    spans, dice = passage.spans_with(pushes), passage.dice("bass", "touch")
    notes: list[Note] = []
    for span, following in zip(
        spans, [*(s.chord for s in spans[1:]), passage.next_chord], strict=False
    ):
        share = _from_the_change(span, hits_in(span, hits, "1"))
        goal = _root(following) if following else None
        line = _line(share, span.chord, goal, passage.key, int(dice.random() * 3) - 1)
        for hit, midi in zip(share, line, strict=True):
            level = _OFF_THE_BEAT if hit.start % passage.pulse else _ON_THE_BEAT
            if hit.start == span.start or hit.start + EIGHTH in pushes:
                level = _ON_THE_CHANGE
            velocity = passage.velocity(level + _UNEVENNESS * (2 * dice.random() - 1), hit.start)
            length = passage.touched(hit) if hit.length >= QUARTER else hit.length
            notes.append(Note(hit.start, length, span.chord.spell(midi, passage.key), velocity))
    return notes


def on_the_instrument(note: Note) -> Note:
    """Move a note by an octave if another key has taken it off the neck."""
    octaves = (note.pitch.midi < LOWEST) - (note.pitch.midi > HIGHEST)
    return note._replace(pitch=Pitch(note.pitch.midi + 12 * octaves, note.pitch.name))


def _root(chord: Chord) -> int:
    return _ROOTS[(chord.bass.pitch_class - _ROOTS.start) % 12]


def _rhythm(passage: Passage, kicks: Sequence[Hit]) -> list[Hit]:
    """The pattern, with the style's next one in fourth bars, and new endings to second bars."""
    if not passage.groove.bass:
        return passage.with_tutti([], "1")
    own, other = (
        passage.pattern(passage.groove.bass, "bass", later=later).hits(passage.meters)
        for later in (0, 1)
    )
    dice, is_walking = passage.dice("bass"), walks(passage)
    hits: list[Hit] = []
    for count, (start, end) in enumerate(passage.bars(), 1):
        source = own if count % 4 else other
        hits = before(hits, start) if count % 4 < 2 else hits
        hits += source[bisect_left(source, (start,)) : bisect_left(source, (end,))]
        if count % 2 == 0 and dice.random() < (_SKIPS if is_walking else _VARIED):
            _vary(hits, start, end)
    if is_walking:
        return passage.with_tutti(hits, "1")
    hits = _with_the_kick(passage.together(hits, "1"), kicks)
    if passage.fill and not passage.tutti and (passage.fill / "walk").fraction < _WALK_UPS:
        first = max(bisect_left(hits, (passage.length - 2 * passage.pulse + 1,)), len(hits) - 3)
        hits[first:] = [hit._replace(stroke=_WALK) for hit in hits[first:]]
    return hits


def _vary(hits: list[Hit], start: int, end: int) -> None:
    """Give the bar a pickup into the next, or take away the one that it has."""
    if not hits or end - EIGHTH <= start or hits[-1].end > end:
        return
    if hits[-1].start < end - EIGHTH:
        if hits[-1].stroke == _WALK:  # a skip: the same note again
            last = hits.pop()
            hits += [
                last._replace(length=end - EIGHTH - last.start),
                Hit(end - EIGHTH, EIGHTH, "a"),
            ]
        else:
            insert(hits, Hit(end - EIGHTH, EIGHTH, "a"))
    elif len(hits) > 1 and hits[-2].start >= start:
        last = hits.pop()
        if hits[-1].end == last.start:
            hits[-1] = hits[-1]._replace(length=last.end - hits[-1].start)


def _with_the_kick(hits: list[Hit], kicks: Sequence[Hit]) -> list[Hit]:
    """A note on every kick: one that is held is struck again."""
    starts = {hit.start for hit in hits}
    for tick, _, _ in kicks:
        if tick not in starts:
            at = bisect_left(hits, (tick,))
            if at and (held := hits[at - 1]).end > tick:
                hits[at - 1] = held._replace(length=tick - held.start)
                hits.insert(at, Hit(tick, held.end - tick, held.stroke))
            else:
                room = hits[at].start - tick if at < len(hits) else EIGHTH
                hits.insert(at, Hit(tick, min(EIGHTH, room), "1"))
    return hits


def _from_the_change(span: ChordSpan, hits: list[Hit]) -> list[Hit]:
    """A chord's hits, the first of them its bass note at the change."""
    first = hits[0].start if hits else span.stop
    share = [Hit(span.start, first - span.start, "1")]
    for hit in hits:
        if hit.start - share[-1].start < SIXTEENTH:  # as a swung eighth and a last triplet are
            share[-1] = share[-1]._replace(length=hit.end - share[-1].start)
        else:
            share.append(hit)
    return share


def _line(hits: list[Hit], chord: Chord, goal: int | None, key: Key, lean: int) -> list[int]:
    """A pitch for each hit of one chord. A walk goes up or down as `lean` is 1 or -1."""
    strokes = "".join(hit.stroke for hit in hits)
    line: list[int] = []
    while len(line) < len(hits):
        left = strokes[len(line) :]
        if walk := len(left) - len(left.lstrip(_WALK)):
            leaves = goal is not None and left[walk:] in ("", "a")
            line += _walk(
                line[-1], walk, chord, goal if goal and leaves else _root(chord), key, lean
            )
            lean = -lean
        elif left[0] == "a" and strokes[len(line) - 1] == _WALK:
            line.append(line[-1])
        elif left == "a" and goal is not None and goal != _root(chord):
            line.append(_approach(line[-1], chord, goal, key))
        else:
            line.append(_chord_tone(left[0], chord, key, line[-1] if line else 0))
    return line


def _chord_tone(stroke: str, chord: Chord, key: Key, last: int) -> int:
    low = _root(chord)
    if stroke == "8":
        return low + 12
    if stroke == "1" or chord.slash:  # an inversion is heard only while the bass stays on it
        return low
    above = dict(zip(chord.quality.degrees, chord.quality.semitones, strict=True))
    if stroke == "6" and any((name.pitch_class - low) % 12 == _SIXTH for name in chord.scale(key)):
        above.setdefault("6", _SIXTH)
    degrees = _DEGREES.get(stroke, ()) + _DEGREES["7" if stroke == "6" else "5"]
    midi = low + next((above[degree] for degree in degrees if degree in above), 0)
    climbs = stroke == "3" or last > low  # else a high fifth or seventh is taken below the root
    return midi - 12 if midi > _ROOTS.stop + 4 and not climbs else midi


@lru_cache(1024)
def _approach(last: int, chord: Chord, goal: int, key: Key) -> int:
    """A step from the next bass note: on the way there, and a chord tone if one is at hand."""
    scale = {name.pitch_class for name in chord.scale(key)}
    near = range(max(LOWEST, goal - 2), goal + 3)
    steps = [midi for midi in near if midi != goal and midi % 12 in scale]
    best = min(
        steps or [goal - 1],
        key=lambda midi: abs(midi - last) + 4 * (midi % 12 not in chord.pitch_classes),
    )
    return best + 12 if last - best > _WIDEST_LEAP else best


@lru_cache(1024)
def _walk(last: int, beats: int, chord: Chord, goal: int, key: Key, lean: int) -> list[int]:
    """Notes of the chord's scale that keep moving, and at the last a step or a fifth to `goal`."""
    tones, scale = chord.pitch_classes, {name.pitch_class for name in chord.scale(key)}
    near = {
        midi: 1.2 * (midi % 12 not in tones)
        + 1.5 * (midi in (last, goal))
        - 0.12 * lean * (midi - last)
        for midi in _COMPASS
        if (midi % 12 in tones or midi % 12 in scale)
        and min(last, goal) - 7 <= midi <= max(last, goal) + 7
    }
    steps = [
        goal - 1,
        goal + 1,
        goal - 5,
        goal + 7,
        *(m for m in (goal - 2, goal + 2) if m % 12 in scale),
    ]
    ends = {
        midi: 0.6 * (midi % 12 not in tones) + 0.6 * (midi % 12 not in scale)
        for midi in steps
        if midi >= LOWEST
    }

    def awkwardness(_step: int, before: int | None, old: int, new: int) -> float:
        leap = abs(new - old)
        unresolved = leap > 2 and old % 12 not in tones
        return (leap**1.5 / 6 if leap else 4) + 1.5 * (new == before) + 2 * unresolved

    return cheapest([{last: 0.0}, *[near] * (beats - 1), ends, {goal: 0.0}], awkwardness)[1:-1]
