"""Single lines around the melody: answers in its gaps, and a second voice above the hook."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from generators.arrange.passage import Passage
from generators.harmony.fit import can_hold, rubs
from generators.harmony.voicing import clashing_with
from generators.music.chords import Chord
from generators.music.meter import EIGHTH, QUARTER
from generators.music.pitch import Key
from generators.music.score import Note

_SHAPES = (
    (2, 1, 0), (-2, -1, 0), (-1, 1, 0), (0, 1, 0), (1, -1, 0),
    (3, 2, 1, 0), (-3, -2, -1, 0), (1, 2, 1, 0), (-1, 0, 1, 0), (0, 2, 1, 0),
)  # fmt: skip
"""Answers, as steps of the chord's pentatonic scale from the note that they end on."""
_ECHOES = 0.4  # the share of answers that repeat the shape of the phrase's end
_FEWEST_EIGHTHS = 3
_COMPASS = range(55, 82)
_HOME = range(62, 77)
"""Where an answer ends."""
_ANSWER, _LAST_OF_AN_ANSWER = 80, 6
_SECOND_VOICE = 78
_HIGHEST_SECOND_VOICE = 84
_AWAY = (4, 3, 8, 9, 5, -3, -4, -8, -9, 7)
"""Semitones from the melody to the second voice, the sweetest first."""


def answers(passage: Passage) -> list[list[Note]]:
    """Write short phrases for some of the melody's gaps, and for the ends of its long notes."""
    dice, found, answered = passage.dice("comping", "answers"), [], -passage.length
    for index, gap in _gaps(passage):
        chances = [dice.random() for _ in range(3)]
        if chances[0] >= passage.texture.answers or gap.start - answered < passage.bar_lines[1]:
            continue
        ending = passage.melody[max(0, index - 2) : index + 1]
        shape = _echo(ending) if chances[1] < _ECHOES else ()
        if len(set(shape)) < 2:
            fitting = [shape for shape in _SHAPES if len(shape) * EIGHTH <= len(gap)]
            shape = fitting[int(chances[2] * len(fitting))]
        if phrase := _phrase(passage, gap, shape, ending[-1].pitch.midi):
            found.append(phrase)
            answered = gap.stop
    return found


def second_voice(passage: Passage) -> list[list[Note]]:
    """Write a line a third or a sixth above the hook, or above the whole melody if it has none."""
    phrases: list[list[Note]] = []
    for note in passage.hook or passage.melody:
        chord = passage.chord_at(note.start + min(EIGHTH, note.length // 2))
        if chord is None or not 0 <= note.start < _limit(passage):
            continue
        rests = note.length >= QUARTER or note.pitch.midi % 12 in chord.pitch_classes
        allowed = (
            chord.pitch_classes if rests else {n.pitch_class for n in chord.scale(passage.key)}
        )
        up = 12 * (note.pitch.midi < _COMPASS.start)  # over a low voice, a tenth
        near = (note.pitch.midi + up + step for step in _AWAY)
        if midi := next(
            (m for m in near if m % 12 in allowed and m <= _HIGHEST_SECOND_VOICE), None
        ):
            # It holds only while the chords have the note.
            ends = (
                span.start for span in passage.spans
                if note.start + EIGHTH < span.start and not can_hold(span.chord, midi)
            )  # fmt: skip
            length = min(note.end, next(ends, note.end), passage.groove_end) - note.start
            if not phrases or note.start - phrases[-1][-1].end > 2 * QUARTER:
                phrases.append([])
            velocity = passage.velocity(_SECOND_VOICE, note.start)
            phrases[-1].append(Note(note.start, length, chord.spell(midi, passage.key), velocity))
    return phrases


def _limit(passage: Passage) -> int:
    """No line starts in the last bar, which is the transition's, or in a tutti."""
    return min(passage.bar_lines[-2] - EIGHTH, passage.groove_end)


def _gaps(passage: Passage) -> Iterator[tuple[int, range]]:
    """The ticks after each note in which nothing new is sung."""
    limit = _limit(passage)
    starts = [*(note.start for note in passage.melody), limit]
    for index, (note, following) in enumerate(zip(passage.melody, starts[1:], strict=True)):
        start = min(note.end, note.start + passage.pulse + EIGHTH)
        stop = min(following, limit) // EIGHTH * EIGHTH
        start = max(start + -start % EIGHTH, stop - 2 * passage.bar_lines[1], 0)
        if stop - start >= _FEWEST_EIGHTHS * EIGHTH + EIGHTH * (start < note.end):
            yield index, range(start, stop)


def _echo(notes: Sequence[Note]) -> tuple[int, ...]:
    steps = [0]
    for note, before in pairwise(reversed(notes)):
        leap = before.pitch.midi - note.pitch.midi
        steps.append(steps[-1] + ((leap > 0) - (leap < 0)) * (1 + (abs(leap) > 4)))
    return tuple(steps[::-1]) if len(steps) == _FEWEST_EIGHTHS else ()


def _phrase(passage: Passage, gap: range, shape: Sequence[int], sung: int) -> list[Note]:
    """Eighths that run to a chord tone, on a beat if the gap has one late enough."""
    earliest = gap.start + (len(shape) - 1) * EIGHTH
    last = earliest + -earliest % passage.pulse
    last = last if last < gap.stop else earliest
    goal = passage.chord_at(last)
    if goal is None:
        return []
    held = passage.sung(last - (len(shape) - 1) * EIGHTH, gap.stop)
    avoided = clashing_with(n.pitch.midi for n in held) | {
        n.pitch.midi + step for n in held for step in (-2, 0, 2)
    }
    wanted = sung + (-5 if sung > _HOME[len(_HOME) // 2] else 5) * bool(held)
    ends = [midi for midi in _HOME if midi % 12 in goal.pitch_classes and midi not in avoided]
    if not ends:
        return []
    end = min(ends, key=lambda midi: abs(midi - wanted) + 3 * (midi == sung))
    # Under a held note the whole answer keeps to one side of it.
    room = range(sung) if end < sung else range(sung, _COMPASS.stop)
    notes = []
    for count, step in enumerate(shape, 1 - len(shape)):
        start = last + count * EIGHTH
        if (chord := passage.chord_at(start)) is None:
            return []
        scale = [
            midi
            for midi in _pentatonic(chord, passage.key)
            if midi not in avoided and (midi in room or not held)
        ] or [end]
        at = min(range(len(scale)), key=lambda at: abs(scale[at] - end)) + step
        midi = scale[max(0, min(at, len(scale) - 1))] if count else end
        stop = next(span.stop for span in passage.spans if span.stop > start)
        length = EIGHTH if count else min(gap.stop, stop, last + 2 * QUARTER) - last
        velocity = passage.velocity(_ANSWER + _LAST_OF_AN_ANSWER * (not count), start)
        notes.append(Note(start, length, chord.spell(midi, passage.key), velocity))
    return notes


@lru_cache(256)
def _pentatonic(chord: Chord, key: Key) -> list[int]:
    """The chord's notes, and those of its scale that are no semitone from any of them."""
    scale = {name.pitch_class for name in chord.scale(key)}
    return [
        midi
        for midi in _COMPASS
        if midi % 12 in chord.pitch_classes
        or (midi % 12 in scale and not rubs(chord, midi) and not rubs(chord, midi + 2))
    ]
