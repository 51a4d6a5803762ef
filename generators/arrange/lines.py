"""Single lines around the melody: answers in its gaps, and a second voice above the hook."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from random import Random

from generators.arrange.bar import BandBar, Playing
from generators.arrange.live import Soloist
from generators.arrange.passage import Passage
from generators.harmony.fit import rubs
from generators.harmony.second_voice import second_voice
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
_ANSWER, _LAST_OF_AN_ANSWER = 80, 86
_SECOND_VOICE = 78

_Phrase = list[Note]
"""Its velocities are levels, which the bar that plays them scales."""


def with_lines(bar: BandBar, playing: Playing) -> Playing:
    """Have instruments leave their chords for a second voice and for answers."""
    passage, names = bar.passage, list(bar.groove.comping)
    if bar.live.chords or bar.live.soloist is Soloist.PLAYING:
        return playing
    harmonist, answerer = "", passage.style.answers
    has_second_voice = bar.texture.second_voice and passage.directions.harmony is None
    if has_second_voice and bar.live.is_sung and names[1:]:
        harmonist = names[-1]
        playing = _instead(bar, playing, harmonist, _second_voice(passage))
    if bar.live.soloist is Soloist.PAUSING and names and (answer := _live_answer(bar)):
        bar.memory.answerer = answerer or names[0]
        return _instead(bar, playing, bar.memory.answerer, answer)
    answers_melody = bar.texture.answers and bar.live.is_sung and not bar.is_plain
    if answers_melody and answerer not in ("", harmonist):
        return _instead(bar, playing, answerer, _answers(passage, bar.live.pass_number))
    return playing


def _instead(bar: BandBar, playing: Playing, name: str, phrases: Sequence[_Phrase]) -> Playing:
    """A part leaves its chords for each of these phrases, and takes them up after it."""
    notes = playing.get(name, [])
    reach = max([bar.stop, *(note.end for note in notes)])
    for phrase in phrases:
        start, stop = phrase[0].start, phrase[-1].end
        if stop <= bar.start or start >= reach:
            continue
        earlier = [
            n if n.end <= start else n._replace(length=start - n.start)
            for n in notes
            if n.end <= start or start - n.start >= min(QUARTER, n.length // 2) > 0
        ]
        resumed = [
            n._replace(start=max(n.start, stop), length=n.end - max(n.start, stop))
            for n in notes
            if n.start >= stop or n.end - stop >= 2 * QUARTER
        ]
        line = (n._replace(velocity=bar.velocity(n.velocity, n.start)) for n in phrase)
        notes = [*earlier, *line, *resumed]
    return playing | {name: [note for note in notes if bar.start <= note.start < bar.stop]}


@lru_cache(16)
def _answers(passage: Passage, pass_number: int) -> list[_Phrase]:
    """Write short phrases for some of the melody's gaps, and for the ends of its long notes."""
    dice = Random((passage.visit / "answers" / passage.takes["comping"] / pass_number).path)
    found, answered = [], -passage.length
    for index, gap in _gaps(passage):
        wish, echo, choice = dice.random(), dice.random(), dice.random()
        if wish >= passage.placing.texture.answers or gap.start - answered < passage.bar_lines[1]:
            continue
        ending = [note.pitch.midi for note in passage.melody[max(0, index - 2) : index + 1]]
        if phrase := _answer(passage, gap, ending, echo, choice):
            found.append(phrase)
            answered = gap.stop
    return found


def _live_answer(bar: BandBar) -> list[_Phrase]:
    """Answer a live player in the middle of a bar in which nothing is sung."""
    passage, dice = bar.passage, bar.dice("comping")
    gap = range(bar.start + max(EIGHTH, bar.live.gap_from), min(bar.stop, passage.groove_end))
    if len(gap) < _FEWEST_EIGHTHS * EIGHTH or bar.sung(gap.start, gap.stop):
        return []
    ending = bar.live.last_notes[-_FEWEST_EIGHTHS:] or (_HOME[len(_HOME) // 2],)
    phrase = _answer(passage, gap, ending, dice.random(), dice.random())
    return [phrase] if phrase else []


def _answer(
    passage: Passage, gap: range, ending: Sequence[int], echo: float, choice: float
) -> _Phrase:
    """Answer a phrase that ended on these notes. `echo` and `choice` are throws of the dice."""
    shape = _echo(ending) if echo < _ECHOES else ()
    if len(set(shape)) < 2:
        fitting = [shape for shape in _SHAPES if len(shape) * EIGHTH <= len(gap)]
        shape = fitting[int(choice * len(fitting))]
    return _phrase(passage, gap, shape, ending[-1] - passage.placing.semitones)


@lru_cache(16)
def _second_voice(passage: Passage) -> list[_Phrase]:
    """Write a line above the hook, or above the whole melody if it has none."""
    semitones, limit = passage.placing.semitones, _limit(passage)
    tune = [
        Note(start, min(length, limit + EIGHTH - start), passage.key.spell(pitch.midi - semitones))
        for start, length, pitch, _ in passage.hook or passage.melody
        if 0 <= start < limit
    ]
    while tune and min(note.pitch.midi for note in tune) < _COMPASS.start:  # a tenth over a low one
        tune = [note._replace(pitch=note.pitch.transposed(12, 0)) for note in tune]
    phrases: list[_Phrase] = []
    for start, length, pitch, _ in second_voice(tune, passage.chords, passage.key, above=True):
        if chord := passage.chord_at(start):
            if not phrases or start - phrases[-1][-1].end > 2 * QUARTER:
                phrases.append([])
            length = min(length, passage.groove_end - start)
            phrases[-1].append(
                Note(start, length, passage.pitches((pitch.midi,), chord)[0], _SECOND_VOICE)
            )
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


def _echo(notes: Sequence[int]) -> tuple[int, ...]:
    steps = [0]
    for note, before in pairwise(reversed(notes)):
        leap = before - note
        steps.append(steps[-1] + ((leap > 0) - (leap < 0)) * (1 + (abs(leap) > 4)))
    return tuple(steps[::-1]) if len(steps) == _FEWEST_EIGHTHS else ()


def _phrase(passage: Passage, gap: range, shape: Sequence[int], sung: int) -> _Phrase:
    """Eighths that run to a chord tone, on a beat if the gap has one late enough."""
    earliest = gap.start + (len(shape) - 1) * EIGHTH
    last = earliest + -earliest % passage.pulse
    last = last if last < gap.stop else earliest
    goal = passage.chord_at(last)
    if goal is None:
        return []
    held = passage.sung(last - (len(shape) - 1) * EIGHTH, gap.stop)
    avoided = clashing_with(held) | {midi + step for midi in held for step in (-2, 0, 2)}
    wanted = sung
    if held:
        wanted += -5 if sung > _HOME[len(_HOME) // 2] else 5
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
            for midi in _pentatonic(chord, passage.key_at(start))
            if midi not in avoided and (midi in room or not held)
        ] or [end]
        at = min(range(len(scale)), key=lambda at: abs(scale[at] - end)) + step
        midi = scale[max(0, min(at, len(scale) - 1))] if count else end
        stop = next(span.stop for span in passage.spans if span.stop > start)
        length = EIGHTH if count else min(gap.stop, stop, last + 2 * QUARTER) - last
        velocity = _ANSWER if count else _LAST_OF_AN_ANSWER
        notes.append(Note(start, length, passage.pitches((midi,), chord)[0], velocity))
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
