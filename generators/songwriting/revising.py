"""Carrying a melody over to a changed hook or another meter, with all else left as it is."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from generators.compose.brief import HookNote
from generators.music.chart import places_in_bar
from generators.music.meter import EIGHTH, SIXTEENTH, Meter
from generators.music.pitch import Key, Pitch
from generators.music.score import Note
from generators.music.song import Melody

_GRIDS = (EIGHTH, SIXTEENTH, SIXTEENTH // 2, SIXTEENTH // 12, 1)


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


def in_meter(melody: Melody, old: Meter, new: Meter) -> Melody:
    """Fit each bar of a melody to a bar of another meter, half by half, as its chords are."""

    def placed(tick: int, grid: int) -> int:
        bar, within = divmod(tick, old.ticks())
        was, now = ((*places_in_bar(2, meter), meter.ticks()) for meter in (old, new))
        half = int(within >= was[1])
        share = (within - was[half]) / (was[half + 1] - was[half])
        exact = now[half] + share * (now[half + 1] - now[half])
        return bar * new.ticks() + int(exact / grid + 0.5) * grid

    def fits(notes: Sequence[Note], grid: int) -> bool:
        return all(placed(note.start, grid) < placed(note.end, grid) for note in notes)

    grid = next((grid for grid in _GRIDS if fits(melody.notes, grid)), 1)

    def moved(note: Note) -> Note | None:
        start, end = placed(note.start, grid), placed(note.end, grid)
        return note._replace(start=start, length=end - start) if end > start else None

    return melody.changed(moved)


def _on(line: int, lines: dict[int, Pitch], key: Key, steps_a_line: int) -> Pitch:
    """A line that the hook did not use lies a step from the nearest one that it did."""
    if line in lines:
        return lines[line]
    nearest = min(lines, key=lambda used: (abs(used - line), used))
    step = key.step_of(lines[nearest].midi) + (line - nearest) * steps_a_line
    return key.spell(key.midi_at(step))
