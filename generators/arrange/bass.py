"""The bass player: the chord's bass note at each change, with the kick, leading to the next."""

from collections.abc import Sequence
from itertools import pairwise, product
from math import fsum

from generators.arrange.passage import ChordSpan, Passage, hits_in
from generators.music.chords import Chord
from generators.music.meter import EIGHTH, QUARTER
from generators.music.pitch import Key, Pitch
from generators.music.score import Note
from generators.styles.patterns import Hit

LOWEST, HIGHEST = 28, 55
"""E1 to G3."""
ROOTS = range(31, 43)
"""Where a chord's bass note lies: G1 to F#2."""
WALK = "w"

_COMPASS = range(29, 51)
_ON_THE_CHANGE, _ON_THE_BEAT, _OFF_THE_BEAT = 96, 88, 78
_LONGEST_SEARCHED_WALK = 4
_WIDEST_LEAP = 12


def bass(passage: Passage, hits: Sequence[Hit], pushed: bool) -> list[Note]:
    spans = passage.spans(pushed)
    notes: list[Note] = []
    for span, following in zip(spans, [*spans[1:], None], strict=False):
        share = _from_the_change(span, hits_in(span, hits, "1"))
        goal = root(following.chord) if following else None
        for hit, midi in zip(share, _line(share, span.chord, goal, passage.key), strict=True):
            level = _OFF_THE_BEAT if hit.start % QUARTER else _ON_THE_BEAT
            velocity = passage.velocity(_ON_THE_CHANGE if hit.start == span.start else level)
            pitch = span.chord.spell(midi, passage.key)
            length = passage.touched(hit.length) if hit.length >= QUARTER else hit.length
            notes.append(Note(hit.start, length, pitch, velocity))
    return notes


def root(chord: Chord) -> int:
    return ROOTS[(chord.bass.pitch_class - ROOTS.start) % 12]


def on_the_instrument(note: Note) -> Note:
    """Moved by an octave if another key has taken it off the neck."""
    octaves = (note.pitch.midi < LOWEST) - (note.pitch.midi > HIGHEST)
    return note._replace(pitch=Pitch(note.pitch.midi + 12 * octaves, note.pitch.name))


def locked(hits: Sequence[Hit], kicks: Sequence[Hit]) -> list[Hit]:
    """The pattern with a note on every kick. A walking line keeps its own quarters."""
    if any(hit.stroke == WALK for hit in hits):
        return list(hits)
    by_start = {kick.start: Hit(kick.start, EIGHTH, "1") for kick in kicks}
    for hit in hits:  # a held note is struck again where the kick cuts in
        inside = [tick for tick in by_start if hit.start < tick < hit.end]
        by_start |= {t: Hit(t, hit.end - t, hit.stroke) for t in (hit.start, *inside)}
    starts = sorted(by_start)
    return [
        by_start[start]._replace(length=min(by_start[start].end, stop or 1 << 60) - start)
        for start, stop in zip(starts, [*starts[1:], None], strict=False)
    ]


def _from_the_change(span: ChordSpan, hits: list[Hit]) -> list[Hit]:
    if hits[0].start > span.start:
        return [Hit(span.start, hits[0].start - span.start, "1"), *hits]
    return [hits[0]._replace(stroke="1"), *hits[1:]]


def _line(hits: list[Hit], chord: Chord, goal: int | None, key: Key) -> list[int]:
    line: list[int] = []
    while len(line) < len(hits):
        strokes = "".join(hit.stroke for hit in hits[len(line) :])
        walk = min(len(strokes) - len(strokes.lstrip(WALK)), _LONGEST_SEARCHED_WALK)
        if walk:
            line += _walk(line[-1], walk, chord, goal if walk == len(strokes) else None, key)
        elif strokes == "a" and goal is not None and goal != root(chord):
            line.append(_approach(line[-1], chord, goal, key))
        else:
            line.append(_chord_tone(strokes[0], chord))
    return line


def _chord_tone(stroke: str, chord: Chord) -> int:
    low = root(chord)
    if stroke == "8":
        return low + 12
    if stroke == "1" or chord.slash:  # an inversion is heard only while the bass stays on it
        return low
    place = {"3": 1, "7": 3}.get(stroke, 2)
    if place >= len(chord.tones) or chord.quality.degrees[place] == "9":
        place = min(2, len(chord.tones) - 1)
    midi = low + chord.quality.semitones[place]
    return midi - 12 if midi > ROOTS.stop + 3 and stroke != "3" else midi


def _approach(last: int, chord: Chord, goal: int, key: Key) -> int:
    """A step from the next bass note: on the way there, and a chord tone if one is at hand."""
    scale = {name.pitch_class for name in chord.scale(key)}
    steps = [midi for midi in (goal - 2, goal - 1, goal + 1, goal + 2) if midi % 12 in scale]
    best = min(
        steps or [goal - 1],
        key=lambda midi: abs(midi - last) + 4 * (midi % 12 not in chord.pitch_classes),
    )
    return best + 12 if last - best > _WIDEST_LEAP else best


def _walk(last: int, beats: int, chord: Chord, goal: int | None, key: Key) -> list[int]:
    """Chord tones that keep moving, and at the last a step or a fifth to the next bass note."""
    tones = {name.pitch_class for name in chord.tones[:4]}
    near = [midi for midi in _COMPASS if midi % 12 in tones and abs(midi - last) <= 12]
    scale = {name.pitch_class for name in chord.scale(key)}
    if goal is None:
        goal, ends = root(chord), near
    else:
        ends = [midi for midi in _COMPASS if abs(midi - goal) == 1 or midi - goal in (-5, 7)]
        ends += [midi for midi in (goal - 2, goal + 2) if midi % 12 in scale]

    def awkwardness(line: tuple[int, ...]) -> float:
        path = (last, *line, goal)
        moves = [b - a for a, b in pairwise(path)]
        leaps = fsum(abs(move) ** 1.5 / 6 if move else 4 for move in moves)
        return leaps + 1.5 * (len(path) - len(set(path))) + (line[-1] % 12 not in tones)

    return list(min(product(*[near] * (beats - 1), ends), key=awkwardness))
