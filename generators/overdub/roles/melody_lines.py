"""Lines that take their shape from the melody, bent to the chords where they have to be."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from statistics import fmean, median

from generators.harmony.search import cheapest
from generators.overdub.demo import Demo, open_until, span_at
from generators.overdub.figures import ACCENT, LIGHT, PartTone
from generators.overdub.grid import Rank
from generators.overdub.intervals import direction
from generators.overdub.register import Compass

_BEND = 6
"""Semitones by which a note may leave the shape."""
_OFF_SHAPE = 0.3  # for each semitone
_OFF_CHORD = 6.0  # on a long or a strong note
_UNPLAYED = 5.0  # for a note that the demo leaves out
_WRONG_WAY = 4.0
_WRONG_SIZE = 0.15  # for each semitone by which a move differs from the shape's
_LONGEST_PHRASE_BEATS = 16
_OUT_OF_RANGE = 20.0  # for a phrase that is wholly so
_OFF_CENTRE = 0.2  # for each semitone
_NEW_DISTANCE = 2.0  # a harmony singer keeps to one side of the tune


def tune(demo: Demo) -> list[PartTone]:
    """Return the melody where the part may play, with its own accents."""
    usual = median([note.velocity for note in demo.melody] or [1])
    tones = (
        PartTone(
            n.start, open_until(demo.spans, n.start, n.end), n.pitch, 0.92 * n.velocity / usual
        )
        for n in demo.melody
    )
    return [t._replace(weight=min(max(t.weight, LIGHT), ACCENT)) for t in tones if t.end > t.start]


def sung_phrases(demo: Demo, tones: Sequence[PartTone]) -> Iterator[Sequence[PartTone]]:
    """Cut a line into pieces of a few bars, where it waits longest."""
    waiting = [tones] if tones else []
    while waiting:
        piece = waiting.pop()
        if len(piece) < 4 or piece[-1].start - piece[0].start <= _LONGEST_PHRASE_BEATS * demo.beat:
            yield piece
            continue
        waits = [second.start - first.start for first, second in pairwise(piece)]
        middle = len(waits) // 2
        inner = range(middle // 4, len(waits) - middle // 4)
        cut = 1 + max(inner, key=lambda n: (waits[n], -abs(n - middle)))
        waiting += [piece[cut:], piece[:cut]]


def placed(
    demo: Demo, tones: Sequence[PartTone], register: Compass, distances: dict[int, float]
) -> list[PartTone]:
    """Move each phrase by one of `distances` (semitones, with a cost) into the register."""
    phrases = list(sung_phrases(demo, tones))

    def cost(phrase: Sequence[PartTone], distance: int) -> float:
        pitches = [tone.pitch + distance for tone in phrase]
        outside = fmean(not register.low <= pitch <= register.high for pitch in pitches)
        return _OUT_OF_RANGE * outside + _OFF_CENTRE * abs(fmean(pitches) - register.centre)

    chosen = cheapest(
        [{d: own + cost(phrase, d) for d, own in distances.items()} for phrase in phrases],
        lambda _step, _before, last, new: _NEW_DISTANCE * (last != new),
    )
    return [
        tone._replace(pitch=register.folded(tone.pitch + distance))
        for phrase, distance in zip(phrases, chosen, strict=True)
        for tone in phrase
    ]


def fitted(
    demo: Demo, shape: Sequence[PartTone], register: Compass, against: Callable[[int, int], float]
) -> tuple[PartTone, ...]:
    """Put a shape on notes that suit the chords. `against(pitch, melody_pitch)` adds a cost."""
    onsets = {tone.start for tone in shape}
    shape = [piece for tone in shape for piece in _by_chord(demo, tone)]

    def choices(tone: PartTone) -> dict[int, float]:
        chord = (span_at(demo.spans, (tone.start + tone.end) // 2) or demo.spans[0]).chord
        scale, above = demo.scale(chord, tone.start), demo.melody_at(tone.start)
        stands_out = _stands_out(demo, tone)
        if above and above.pitch % 12 not in chord.pitch_classes:
            stands_out /= 2  # where the melody leans, its shadow may lean with it
        return {
            pitch: _OFF_SHAPE * abs(pitch - tone.pitch)
            + _OFF_CHORD * stands_out * (pitch % 12 not in chord.pitch_classes)
            + _UNPLAYED * scale[pitch % 12]
            + (against(pitch, above.pitch) if above else 0)
            for pitch in Compass(register.low, register.high, tone.pitch).around(_BEND)
            if pitch % 12 in scale
        }

    def move(step: int, _before: int | None, last: int, new: int) -> float:
        first, second = shape[step - 1].pitch, shape[step].pitch
        wrong_way = abs(direction(last, new) - direction(first, second)) / 2
        return _WRONG_WAY * wrong_way + _WRONG_SIZE * abs(new - last - second + first)

    pitches = cheapest([choices(tone) for tone in shape], move)
    line: list[PartTone] = []
    for tone, pitch in zip(shape, pitches, strict=True):
        if tone.start not in onsets and line[-1].pitch == pitch:
            line[-1] = line[-1]._replace(end=tone.end)
        else:
            line.append(tone._replace(pitch=pitch))
    return tuple(line)


def _by_chord(demo: Demo, tone: PartTone) -> Iterator[PartTone]:
    """A long note in a piece for each chord under it: it may have to move when they do."""
    while (span := span_at(demo.spans, tone.start + demo.beat * 3 // 4)) and (
        tone.end - span.end >= demo.beat * 3 // 4
    ):
        yield tone._replace(end=span.end)
        tone = tone._replace(start=span.end)
    yield tone


def _stands_out(demo: Demo, tone: PartTone) -> float:
    """From 0 to 1: how much it matters that this is a note of the chord."""
    if tone.end - tone.start > 1.25 * demo.beat:
        return 1.0
    rank = demo.slot_near(tone.start).rank
    return {Rank.DOWNBEAT: 0.9, Rank.STRONG: 0.8, Rank.BEAT: 0.4}.get(rank, 0.1)
