"""The notes of a line in its new rhythm: the old tune's pitches, in their old order."""

from collections.abc import Collection, Sequence
from itertools import groupby, pairwise

from generators.harmony.fit import LONG_NOTE, can_hold, tensions
from generators.music.chords import Chord, chord_at
from generators.music.meter import EIGHTH, HALF, QUARTER
from generators.music.pitch import Key
from generators.music.score import Note
from generators.music.song import LEAD_VELOCITY, SongSection
from generators.songwriting.fitting.phrases import hook_of
from generators.songwriting.fitting.rhythm import SHORTEST_LAST_NOTE
from generators.songwriting.lyrics import BREATH

_MOST_REPEATS = 3
"""A note that is split into more turns to its neighbour."""
_BARS_A_BREATH = 4
_RUB = 1.0
"""More tension than this against a chord is heard as a wrong note, unless it passes quickly."""
_OUT_OF_THE_SCALE = 2.0
_PEAK = HALF
"""When notes are joined, a line's highest and lowest count as being this much nearer."""


def sung_on(
    ticks: Sequence[int],
    word_ends: Collection[int],
    old: Sequence[Note],
    section: SongSection,
    key: Key,
    stop: int,
) -> list[Note]:
    """Make the notes of a line that start at these ticks, and are over by `stop`.

    The singer may breathe after the ticks in `word_ends`. The hook's notes stay as they are.
    """
    hook = {note.start: note for note in hook_of(section)}
    models = _models(ticks, old, hook)
    midis = _with_passing_notes(models, key, _compass(section))
    notes = []
    for place, (tick, model) in enumerate(zip(ticks, models, strict=True)):
        if tick in hook:
            notes.append(hook[tick])
            continue
        is_last = place == len(ticks) - 1
        if is_last:
            end = min(stop, max(old[-1].end, tick + min(old[-1].length, QUARTER + EIGHTH)))
            end = max(min(end, tick + max(old[-1].length, 2 * HALF)), tick + SHORTEST_LAST_NOTE)
        else:
            end = _end(tick, ticks[place + 1], old, tick in word_ends)
        pitch = model.pitch if midis[place] == model.pitch.midi else key.spell(midis[place])
        note = Note(tick, end - tick, pitch, LEAD_VELOCITY)
        is_old_ending = is_last and model.start not in hook
        notes.append(note if note in old else _suited(note, model, section, key, is_old_ending))
    return _with_breaths(notes, word_ends, section)


def _with_breaths(
    notes: list[Note], word_ends: Collection[int], section: SongSection
) -> list[Note]:
    """Where a line goes on too long for one breath, cut a note short, after a word if possible."""
    longest, hook = _BARS_A_BREATH * max(section.meters[0].ticks(), 2 * HALF), hook_of(section)
    first = 0
    for place in range(1, len(notes)):
        if notes[place].start - notes[place - 1].end >= BREATH:
            first = place
        if notes[place].end - notes[first].start <= longest:
            continue
        long = [
            n for n in range(first, place) if notes[n].length >= QUARTER and notes[n] not in hook
        ]
        if long:
            cut = max(long, key=lambda n: (notes[n].start in word_ends, n))
            notes[cut] = notes[cut]._replace(length=notes[cut].length - BREATH)
            first = cut + 1
    return notes


def _end(tick: int, following: int, old: Sequence[Note], may_breathe: bool) -> int:
    """A note lasts until the next, but for a rest that the tune had there, or a breath."""
    for note, after in pairwise(old):
        is_same_step = (note.start, after.start) == (tick, following)
        is_rest = after.start == following and tick + EIGHTH <= note.end < following
        if (is_rest and may_breathe) or (is_same_step and note.length < EIGHTH):
            return note.end
    is_long = following - tick >= QUARTER + EIGHTH and following not in (n.start for n in old)
    return following - BREATH if may_breathe and (is_long or following - tick > HALF) else following


def _models(ticks: Sequence[int], old: Sequence[Note], hook: dict[int, Note]) -> list[Note]:
    """For each new note, the old one that it stands for. Notes pass no note of the hook."""
    models: list[Note] = []
    done = 0
    for is_hook, run in groupby(ticks, key=hook.__contains__):
        own = list(run)
        done += len(own)
        if is_hook:
            models += [hook[tick] for tick in own]
            continue
        after = hook[ticks[done]] if done < len(ticks) else None
        between = [
            note
            for note in old
            if (not models or note.start > models[-1].start)
            and (not after or note.start < after.start)
        ]
        models += _matched(own, between or ([after] if after else models[-1:]))
    return models


def _matched(ticks: Sequence[int], old: Sequence[Note]) -> list[Note]:
    """Split or join as few notes as may be, with each as near as may be to its old time."""
    midis = [note.pitch.midi for note in old]
    is_split = len(ticks) >= len(old)
    ways: dict[int, tuple[float, list[Note]]] = {-1: (0, [])}
    for tick in ticks:
        onward = {}
        for place, note in enumerate(old):
            sources = (place - 1, place) if is_split else range(-1, place)
            if reached := [ways[source] for source in sources if source in ways]:
                cost, notes = min(reached, key=lambda way: way[0])
                cost += max(note.start - tick, (tick - note.end + 1), abs(tick - note.start) / 4)
                if not is_split and note.pitch.midi in (min(midis), max(midis)):
                    cost -= _PEAK
                onward[place] = (cost, [*notes, note])
        ways = onward
    return ways[len(old) - 1][1]


def _with_passing_notes(models: Sequence[Note], key: Key, compass: range) -> list[int]:
    """Where a note was split, let its last part lead on by step, and a long run of it turn."""
    midis = [model.pitch.midi for model in models]
    first = 0
    for model, run in groupby(models):
        stop = first + len(list(run))
        step = key.step_of(model.pitch.midi)
        neighbours = [midi for midi in map(key.midi_at, (step - 1, step + 1)) if midi in compass]
        if stop - first > _MOST_REPEATS and neighbours:
            for turn, place in enumerate(range(first + 2, stop - 1, 3)):
                midis[place] = neighbours[turn % len(neighbours)]
        if stop - first > 2 and stop < len(models):
            leap = key.step_of(midis[stop]) - step
            if abs(leap) > 1:
                midis[stop - 1] = key.midi_at(step + (1 if leap > 0 else -1))
        first = stop
    return midis


def _suited(note: Note, model: Note, section: SongSection, key: Key, keeps_pitch: bool) -> Note:
    """A note that has come to lie over another chord moves by a step, or is not held so long."""

    def tension(sung: Note, midi: int) -> float:
        chord = chord_at(section.chords or (), max(0, sung.start + min(EIGHTH, sung.length - 1)))
        return tensions(chord, key)[midi % 12] if chord else 0

    midi = note.pitch.midi
    most = _RUB if note.length >= QUARTER else _OUT_OF_THE_SCALE
    is_worse = tension(note, midi) > max(most, tension(model, model.pitch.midi))
    if is_worse and note.start >= 0 and not keeps_pitch:
        near = [other for other in range(midi - 2, midi + 3) if other in _compass(section)]
        midi = min(near, key=lambda other: (tension(note, other), abs(other - note.pitch.midi)))
        note = note._replace(pitch=key.spell(midi))
    if note.length >= LONG_NOTE and not all(
        can_hold(c, midi) for c in _chords_under(note, section)
    ):
        return note._replace(length=LONG_NOTE - EIGHTH)
    return note


def _chords_under(note: Note, section: SongSection) -> list[Chord]:
    changes = section.chords or ()
    inside = [change.chord for change in changes if note.start < change.tick < note.end]
    return [chord for chord in (chord_at(changes, max(0, note.start)), *inside) if chord]


def _compass(section: SongSection) -> range:
    midis = [note.pitch.midi for note in section.notes]
    return range(min(midis), max(midis) + 1)
