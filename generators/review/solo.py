"""The newest take in a performance: each note with its place, its chord and how it fits."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import pairwise

from generators.analysis.evidence.tracks import TrackNotes, strikes, track_notes
from generators.analysis.key.typed import key_of
from generators.music.chords import Chord, chord_at
from generators.music.errors import CompanionError
from generators.music.messages import DRUM_CHANNEL
from generators.music.performance import Performance, PlayedNote
from generators.music.pitch import Key, NoteName
from generators.music.score import TAKE_TRACK
from generators.review.timing import Timing, beat_ticks, timings

_TAKE = re.compile(rf"{TAKE_TRACK}(?: (\d{{1,9}}))?(?: \(channel \d+\))?", re.IGNORECASE)
_LONG = 1.3
"""Beats: more than a quarter note played legato, and less than a dotted one played short."""
_PUSH = 0.55
"""Beats: a note that comes an eighth before a chord, and waits for it, belongs to it."""
_BREATH, _RESTING_NOTE = 0.9, 3
"""Beats: a silence that ends a phrase, and a note that is held for long enough to do so."""
_BLUE_NOTES = (3, 6, 10)
"""Semitones above the tonic: the flat third, fifth and seventh."""
_UNDER_THE_TUNE = 7
"""Semitones. What is struck this far below may be the left hand's."""


class NoteFit(StrEnum):
    """How a note sits on its chord."""

    CHORD = "chord"
    SCALE = "scale"
    PASSING = "passing"
    """Outside the scale, but short, and on its way by step to a note that is inside."""
    BLUE = "blue"
    OUTSIDE = "outside"


@dataclass(frozen=True)
class SoloNote:
    start: int
    end: int
    """When its key was let go. The pedal lengthens it, but only until the next note is struck."""
    pitch: int
    velocity: int
    timing: Timing
    bar: int
    """From 0: the bar that it was aimed at."""
    beats: float
    """Its length."""
    is_strong: bool
    """Whether it was aimed at a strong beat."""
    chord: Chord | None
    key: Key
    fit: NoteFit
    is_tune: bool = False
    """Whether it is in the top line: no lower note of a chord, and not the left hand's."""

    @property
    def is_long(self) -> bool:
        return self.beats >= _LONG

    @property
    def stands_out(self) -> bool:
        """Whether the ear holds it against the chord."""
        return self.chord is not None and (self.is_long or self.is_strong)

    @property
    def is_in_scale(self) -> bool:
        return self.fit in (NoteFit.CHORD, NoteFit.SCALE)

    @property
    def name(self) -> NoteName:
        pitch = self.chord.spell(self.pitch, self.key) if self.chord else self.key.spell(self.pitch)
        return pitch.name.simplified()


@dataclass(frozen=True)
class Solo:
    """What the player played. It has at least one note."""

    performance: Performance
    track: str
    notes: tuple[SoloNote, ...]
    struck: int
    """How many keys were struck. A bend may make two notes of one."""

    @classmethod
    def of(cls, performance: Performance) -> Solo:
        """Read the newest take. Raises CompanionError, with a phrase, if there is none."""
        every = track_notes(performance)
        own = _newest_take(every)
        if not any(change.chord for change in performance.chords):
            raise CompanionError("it names no chords to hold your notes against")
        if not performance.key:
            chart = tuple((change.chord,) for change in performance.chords)
            performance = replace(performance, key=key_of([chart], []))
        band = [note.start for t in every if not _TAKE.fullmatch(t.name) for note in t.notes]
        names = {track.name for track in own}
        struck = sum(len(track.notes) for track in performance.tracks if track.name in names)
        return cls(performance, own[0].name, tuple(_heard(performance, own, band)), struck)

    @cached_property
    def tune(self) -> list[SoloNote]:
        return [note for note in self.notes if note.is_tune]

    @cached_property
    def phrases(self) -> list[list[SoloNote]]:
        """The tune, parted wherever it takes a breath."""
        phrases = [self.tune[:1]]
        for before, note in pairwise(self.tune):
            is_rest = self.beats(before.end, note.start) >= _BREATH
            if is_rest or self.beats(before.start, note.start) >= _RESTING_NOTE:
                phrases.append([])
            phrases[-1].append(note)
        return phrases

    def beats(self, start: int, end: int) -> float:
        """Count the beats between two ticks."""
        performance = self.performance
        return (end - start) / beat_ticks(performance, performance.bars[performance.bar_at(start)])


def bars_of(notes: Sequence[SoloNote]) -> range:
    """Give the bars, from 0, in which some notes in order were struck."""
    return range(notes[0].bar, notes[-1].bar + 1)


def _newest_take(tracks: Sequence[TrackNotes]) -> list[TrackNotes]:
    """A take that uses several channels is read as several tracks."""
    takes = [(int(name[1] or 1), t) for t in tracks if (name := _TAKE.fullmatch(t.name))]
    if not takes:
        raise CompanionError(f"it has no notes of yours, on a track called {TAKE_TRACK}")
    newest = max(number for number, _ in takes)
    own = [t for number, t in takes if number == newest and t.notes[0].channel != DRUM_CHANNEL]
    if not own:
        raise CompanionError("you played only drum pads in it, which have no pitch")
    return own


def _heard(
    performance: Performance, tracks: Sequence[TrackNotes], band: Sequence[int]
) -> list[SoloNote]:
    rung: dict[PlayedNote, int] = {}
    for track in tracks:
        rung.update(zip(track.notes, (note.end for note in track.sounding), strict=True))
    groups = strikes(sorted(rung), performance.resolution)
    starts = [min(note.start for note in group) for group in groups]
    timed = timings(performance, band, starts)
    notes: list[SoloNote] = []
    tune: list[int] = []
    for group, timing, next_start in zip(groups, timed, [*starts[1:], None], strict=True):
        first = len(notes)
        for played in group:
            end = max(played.end, min(rung[played], next_start or rung[played]))
            notes.append(_placed(performance, played._replace(end=end), timing, next_start))
        if not (tune and _accompanies(notes[first:], notes[tune[-1]])):
            tune.append(first)
    excused = _excused([notes[index] for index in tune])
    for index, fit in zip(tune, excused, strict=True):
        notes[index] = replace(notes[index], fit=fit, is_tune=True)
    return notes


def _placed(
    performance: Performance, note: PlayedNote, timing: Timing, next_start: int | None
) -> SoloNote:
    slack = performance.resolution // 16
    tick = max(0, timing.place + slack)
    number = performance.bar_at(tick)
    bar = performance.bars[number]
    beat = beat_ticks(performance, bar)
    strong = bar.meter.strong_beats(performance.resolution)
    is_strong = any(abs(timing.place - bar.start - each) <= slack for each in strong)
    coming = bisect_right(performance.chords, tick, key=lambda change: change.tick)
    for change in performance.chords[coming : coming + 1]:
        is_left_alone = next_start is None or next_start > change.tick + beat / 3
        is_held = note.end > change.tick + beat / 3
        belongs = change.chord is not None and note.pitch % 12 in change.chord.pitch_classes
        if change.tick - timing.place <= _PUSH * beat and (is_held or (is_left_alone and belongs)):
            tick = change.tick
    chord, key = chord_at(performance.chords, tick), performance.key_at(tick)
    assert key
    return SoloNote(
        *note[:4],
        timing=timing,
        bar=number,
        beats=(note.end - note.start) / beat,
        is_strong=is_strong,
        chord=chord,
        key=key,
        fit=_fit(note.pitch, chord, key),
    )


def _fit(pitch: int, chord: Chord | None, key: Key) -> NoteFit:
    """The scale is the key's, and also the one that the stand shows for the chord."""
    if chord and pitch % 12 in chord.pitch_classes:
        return NoteFit.CHORD
    scale = (*key.scale, *(chord.scale(key) if chord else ()))
    return (
        NoteFit.SCALE if any(name.pitch_class == pitch % 12 for name in scale) else NoteFit.OUTSIDE
    )


def _accompanies(struck: Sequence[SoloNote], tune: SoloNote) -> bool:
    """Tell whether notes struck together are the left hand's, under the tune's last note."""
    top = struck[0]
    is_under_it = tune.end - top.start > (top.end - top.start) / 2
    is_low_chord = len(struck) > 2 and top.pitch < 65
    return tune.pitch - top.pitch >= _UNDER_THE_TUNE and (is_under_it or is_low_chord)


def _excused(tune: Sequence[SoloNote]) -> Iterable[NoteFit]:
    """Give the fit of each note of a tune, with its blue and passing notes told from strays."""
    for index, note in enumerate(tune):
        around = [*tune[max(0, index - 1) : index], *tune[index + 1 : index + 2]]
        if note.is_in_scale:
            yield note.fit
        elif _passes(tune[index : index + 3]):
            yield NoteFit.PASSING
        else:
            yield NoteFit.BLUE if _is_blue(note) and _leans_on(note, around) else NoteFit.OUTSIDE


def _is_blue(note: SoloNote) -> bool:
    return (note.pitch - note.key.tonic.pitch_class) % 12 in _BLUE_NOTES


def _leans_on(note: SoloNote, around: Sequence[SoloNote]) -> bool:
    """A blue note sounds meant among notes that belong, if it is within a fourth of one."""
    belong = all(other.is_in_scale or _is_blue(other) for other in around)
    return belong and any(abs(other.pitch - note.pitch) <= 5 for other in around)


def _passes(notes: Sequence[SoloNote]) -> bool:
    """Tell whether the first of these moves on by step, and reaches the scale by a half step."""
    for note, following in pairwise(notes):
        step = abs(following.pitch - note.pitch)
        is_prompt = (following.start - note.start) * note.beats < _LONG * (note.end - note.start)
        if not is_prompt or step not in (1, 2):
            return False
        if following.is_in_scale:
            return step == 1
    return False
