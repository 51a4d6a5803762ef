"""Lines that take their shape from the melody, bent to the chords where they have to be."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from statistics import fmean, median

from generators.harmony.search import cheapest
from generators.music.chords import Chord
from generators.music.performance import PlayedNote
from generators.overdub.demo import Demo, open_until, span_at
from generators.overdub.figures import ACCENT, LIGHT
from generators.overdub.grid import Rank
from generators.overdub.intervals import direction
from generators.overdub.register import Compass

_USUAL = 92
"""The velocity that a usual note of the melody gets."""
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


def tune(demo: Demo) -> list[PlayedNote]:
    """Return the melody where the part may play, with its own accents."""
    usual = median([note.velocity for note in demo.melody] or [1])
    tones = []
    for start, end, pitch, velocity, _ in demo.melody:
        end = open_until(demo.spans, start, end)
        if end > start:
            level = round(_USUAL * velocity / usual)
            tones.append(PlayedNote(start, end, pitch, min(max(level, LIGHT), ACCENT)))
    return tones


def sung_phrases(demo: Demo, tones: Sequence[PlayedNote]) -> Iterator[Sequence[PlayedNote]]:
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
    demo: Demo, tones: Sequence[PlayedNote], register: Compass, distances: dict[int, float]
) -> list[PlayedNote]:
    """Move each phrase by one of `distances` (semitones, with a cost) into the register."""
    phrases = list(sung_phrases(demo, tones))

    def cost(phrase: Sequence[PlayedNote], distance: int) -> float:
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
    demo: Demo, shape: Sequence[PlayedNote], register: Compass, against: Callable[[int, int], float]
) -> tuple[PlayedNote, ...]:
    """Put a shape on notes that suit the chords. `against(pitch, melody_pitch)` adds a cost."""
    pieces = by_chord(demo, shape)

    def choices(tone: PlayedNote) -> dict[int, float]:
        chord = chord_under(demo, tone)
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
        first, second = pieces[step - 1].pitch, pieces[step].pitch
        wrong_way = abs(direction(last, new) - direction(first, second)) / 2
        return _WRONG_WAY * wrong_way + _WRONG_SIZE * abs(new - last - second + first)

    return rejoined(shape, pieces, cheapest([choices(tone) for tone in pieces], move))


def chord_under(demo: Demo, tone: PlayedNote) -> Chord:
    """Return the chord at the middle of a note."""
    return (span_at(demo.spans, (tone.start + tone.end) // 2) or demo.spans[0]).chord


def by_chord(demo: Demo, line: Sequence[PlayedNote]) -> list[PlayedNote]:
    """Cut each long note into a piece for each chord under it: it may have to move when they do."""
    pieces, shortest = [], demo.beat * 3 // 4
    for tone in line:
        while (
            span := span_at(demo.spans, tone.start + shortest)
        ) and tone.end - span.stop >= shortest:
            pieces.append(tone._replace(end=span.stop))
            tone = tone._replace(start=span.stop)
        pieces.append(tone)
    return pieces


def rejoined(
    line: Sequence[PlayedNote], pieces: Sequence[PlayedNote], pitches: Sequence[int]
) -> tuple[PlayedNote, ...]:
    """Give the pieces of a line their pitches, and tie those of one note that has not moved."""
    onsets, joined = {tone.start for tone in line}, list[PlayedNote]()
    for tone, pitch in zip(pieces, pitches, strict=True):
        if tone.start not in onsets and joined[-1].pitch == pitch:
            joined[-1] = joined[-1]._replace(end=tone.end)
        else:
            joined.append(tone._replace(pitch=pitch))
    return tuple(joined)


def _stands_out(demo: Demo, tone: PlayedNote) -> float:
    """From 0 to 1: how much it matters that this is a note of the chord."""
    if tone.end - tone.start > 1.25 * demo.beat:
        return 1.0
    rank = demo.slot_near(tone.start).rank
    return {Rank.DOWNBEAT: 0.9, Rank.STRONG: 0.8, Rank.BEAT: 0.4}.get(rank, 0.1)
