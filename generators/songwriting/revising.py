"""Carrying a song over to another key, mode, meter or hook, with all else left as it is."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from generators.compose.brief import HookNote
from generators.compose.maids.plan import NO_OTHER_METER
from generators.compose.song import check_meter
from generators.music.chart import chord_changes, places_in_bar
from generators.music.chords import ChordChange
from generators.music.directions import Directions
from generators.music.errors import CompanionError
from generators.music.meter import EIGHTH, SIXTEENTH, Meter
from generators.music.pitch import Key, Pitch
from generators.music.score import Note
from generators.music.song import Melody, Original, Song, SongSection, interval
from generators.songwriting.modes import in_mode

_GRIDS = (EIGHTH, SIXTEENTH, SIXTEENTH // 2, SIXTEENTH // 12, 1)
_MOST_STEPS = 2
"""How far along its grid a note may be moved to make room for others."""


def in_key(song: Song, key: Key) -> Song:
    """Move everything to another key. Into another mode, it moves degree for degree."""
    moved = song.transposed(*move_to(song, key))
    moved = moved.changed(_spellable) if moved is not song else song
    if key.mode is song.key.mode:
        return moved
    old, home = moved.key, song.home_key

    def revised(section: SongSection) -> SongSection:
        return _carried(section, old, song.meter, key, song.meter)

    home = home and Key.of(home.tonic.pitch_class, key.mode)
    return replace(moved.changed(revised), key=key, home_key=home)


def move_to(song: Song, key: Key) -> tuple[int, int]:
    """Give the semitones and fifths from a song's tonic to another.

    They go by way of the home key, so that a song lies in one octave however it came to its key.
    """
    home = song.home_key or song.key
    semitones = interval(home, key)[0] - interval(home, song.key)[0]
    return semitones, key.tonic.fifths - song.key.tonic.fifths


def in_meter(song: Song, meter: Meter) -> Song:
    """Fit the notes and chords of each bar into a bar of another meter."""
    if song.players:
        raise CompanionError(NO_OTHER_METER)
    check_meter(meter)

    def revised(section: SongSection) -> SongSection:
        if set(section.meters) != {song.meter}:  # it has meters of its own
            return section
        return _carried(section, song.key, song.meter, song.key, meter)

    return song if meter == song.meter else replace(song.changed(revised), meter=meter)


def _spellable(section: SongSection) -> SongSection:
    """Respell triple sharps and flats, which a record cannot hold."""

    def chord(change: ChordChange) -> ChordChange:
        old = change.chord
        is_too_far = old and max(abs(old.root.alter), abs(old.bass.alter)) > 2
        return replace(change, chord=old.readable()) if old and is_too_far else change

    def note(old: Note) -> Note:
        name = old.pitch.name
        return (
            old._replace(pitch=Pitch(old.pitch.midi, name.simplified()))
            if abs(name.alter) > 2
            else old
        )

    chords = section.chords and tuple(map(chord, section.chords))
    return replace(section, chords=chords, melody=section.melody and section.melody.changed(note))


def _carried(
    section: SongSection, old_key: Key, old_meter: Meter, key: Key, meter: Meter
) -> SongSection:
    """Carry a section to another mode of its tonic, or another meter.

    Both can lose something: a borrowed chord becomes a plain one, or a short note moves. So each
    change starts from the section's original, as long as nobody has edited it since.
    """
    plain = replace(_fitted(section, old_key, old_meter, key, meter), original=None)
    if not (section.chords and section.melody) or set(section.meters) != {old_meter}:
        return plain

    def played(original: Original, key: Key, meter: Meter) -> SongSection:
        meters = (original.meter,) * len(original.chart)
        chords = chord_changes(original.chart, meters)
        was = replace(section, meters=meters, chords=chords, melody=original.melody)
        return _fitted(was, Key(key.tonic, original.mode), original.meter, key, meter)

    def is_as_now(other: SongSection) -> bool:
        return (other.chords, other.melody) == (section.chords, section.melody)

    original = section.original
    if original and is_as_now(played(original, old_key, old_meter)):
        new = played(original, key, meter)
        is_back = (original.mode, original.meter) == (key.mode, meter)
        original = None if is_back else original
        return replace(plain, chords=new.chords, melody=new.melody, original=original)
    if is_as_now(_fitted(plain, key, meter, old_key, old_meter)):
        return plain
    return replace(plain, original=Original(old_key.mode, old_meter, section.chart, section.melody))


def _fitted(
    section: SongSection, old_key: Key, old_meter: Meter, key: Key, meter: Meter
) -> SongSection:
    section = in_mode(section, old_key, key.mode)
    if meter == old_meter:
        return section
    meters = (meter,) * section.bars
    return replace(
        section,
        meters=meters,
        chords=section.chords and chord_changes(section.chart, meters),
        melody=section.melody and melody_in_meter(section.melody, old_meter, meter),
        directions=riff_in_meter(section.directions, old_meter, meter),
    )


def with_hook(
    melody: Melody,
    old: Sequence[HookNote],
    new: Sequence[HookNote],
    key: Key,
    meter: Meter,
    steps_a_line: int = 1,
) -> Melody:
    """Change, in each statement, the notes in which two hooks of one size differ.

    A note takes the pitch that its new line has in that statement. It grows only into a rest.
    """
    starts = [*(note.start for note in melody.notes), melody.bars * meter.ticks()]
    room = {start: following - start for start, following in pairwise(starts)}

    def revised(statement: tuple[Note, ...]) -> tuple[Note, ...]:
        if len(statement) != len(old):
            return statement
        lines = {was.line: note.pitch for was, note in zip(old, statement, strict=True)}
        notes = []
        for note, was, now in zip(statement, old, new, strict=True):
            pitch = note.pitch if now.line == was.line else _on(now.line, lines, key, steps_a_line)
            length = max(1, note.length * now.value.value // was.value.value)
            notes.append(note._replace(pitch=pitch, length=min(length, room[note.start])))
        return tuple(notes)

    return replace(melody, statements=tuple(map(revised, melody.statements)))


def melody_in_meter(melody: Melody, old: Meter, new: Meter) -> Melody:
    """Fit each bar of a melody to a bar of another meter, half by half, as its chords are.

    Each bar takes the longest note values that have room for its notes.
    """
    was, now = ((*places_in_bar(2, meter), meter.ticks()) for meter in (old, new))

    def scaled(tick: int) -> float:
        bar, within = divmod(tick, old.ticks())
        half = int(within >= was[1])
        share = (within - was[half]) / (was[half + 1] - was[half])
        return bar * new.ticks() + now[half] + share * (now[half + 1] - now[half])

    starts: dict[int, int] = {}
    grids: dict[int, int] = {}
    ticks = sorted({note.start for note in melody.notes})
    for bar, group in groupby(ticks, lambda tick: tick // old.ticks()):
        onsets, line = list(group), bar * new.ticks()
        exact = [scaled(tick) - line for tick in onsets]
        grids[bar], places = _on_a_grid(exact, new.ticks())
        starts |= {tick: line + place for tick, place in zip(onsets, places, strict=True)}
    following = dict(pairwise(ticks))

    def moved(note: Note) -> Note | None:
        start, grid = starts[note.start], grids[note.start // old.ticks()]
        end = max(start + grid, int(scaled(note.end) / grid + 0.5) * grid)
        if note.start in following:
            next_start = starts[following[note.start]]
            end = next_start if note.end >= following[note.start] else min(end, next_start)
        return note._replace(start=start, length=end - start) if end > start else None

    return melody.changed(moved)


def _on_a_grid(onsets: Sequence[float], bar: int) -> tuple[int, list[int]]:
    """Find the coarsest grid on which each of a bar's onsets has a place near by, and the places.

    A note whose place is taken comes earlier, as a singer would have it, or failing that later.
    """
    for grid in _GRIDS:
        steps = [int(onset / grid + 0.5) for onset in onsets]
        taken = bar // grid
        for index in reversed(range(len(steps))):
            taken = steps[index] = max(index, min(steps[index], taken - 1))
        moves = (abs(step - onset / grid) for step, onset in zip(steps, onsets, strict=True))
        if len(steps) <= bar // grid and max(moves) <= _MOST_STEPS:
            break
    return grid, [step * grid for step in steps]


def riff_in_meter(directions: Directions, old: Meter, new: Meter) -> Directions:
    """Fit a typed bass line to another meter, as a melody is."""
    return directions.with_bass(lambda riff: melody_in_meter(Melody(0, riff), old, new).lead)


def _on(line: int, lines: dict[int, Pitch], key: Key, steps_a_line: int) -> Pitch:
    """A line that the hook did not use lies a step from the nearest one that it did."""
    if line in lines:
        return lines[line]
    nearest = min(lines, key=lambda used: (abs(used - line), used))
    step = key.step_of(lines[nearest].midi) + (line - nearest) * steps_a_line
    return key.spell(key.midi_at(step))
