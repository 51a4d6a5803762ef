"""What the bass and the drums played in a section, as directions that a writer can go on from."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from generators.arrange.drums import stroke_letter
from generators.arrange.transposing import moved_pitch
from generators.music.directions import DrumPatterns, Riff
from generators.music.meter import Meter
from generators.music.pitch import nearest_move
from generators.music.score import Role, Score, Section
from generators.music.song import LEAD_VELOCITY, SongSection
from generators.styles.patterns import FIRST_MARK, REST, Pattern, PatternBar, bars_a_round
from generators.styles.style import DRUM_NAMES, Drum

_HABIT = 0.5
"""A stroke belongs to the beat if it is played in more than this share of the bars."""


def riff_played(score: Score, section: Section, written: SongSection) -> Riff:
    """Give a section's whole bass line, written in the song's key. `written` is the song's."""
    if written.directions.bass:
        return written.directions.bass
    bars = written.bars_in(section)
    span = range(score.bar_lines[bars.start], score.bar_lines[bars.stop])
    semitones = -nearest_move(written.directions.semitones_from(score.key))
    fifths = score.key.tonic.fifths - (section.key or score.key).tonic.fifths
    notes = (
        note.later(-span.start)._replace(
            pitch=moved_pitch(note.pitch, semitones, fifths, None, score.key),
            velocity=LEAD_VELOCITY,
        )
        for note in score.notes(Role.BASS)
        if note.start in span
    )
    return Riff(len(bars), tuple(notes))


def beat_played(score: Score, section: Section, written: SongSection) -> DrumPatterns:
    """Give the drummer's beat in a section, without its fills and other passing strokes."""
    if written.directions.drums is not None:
        return written.directions.drums
    bars = written.bars_in(section)
    meter, start = score.bars[bars.start], score.bar_lines[bars.start]
    size = meter.ticks() * bars_a_round(meter)
    rounds = max(1, (score.bar_lines[bars.stop] - start) // size)
    struck: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for note in score.notes(Role.DRUMS):
        if 0 <= note.start - start < rounds * size:
            struck[note.pitch.midi, (note.start - start) % (2 * size)].append(note.velocity)
    patterns = []
    for name, drum in DRUM_NAMES.items():
        halves = [_habits(struck, drum, size, half, rounds) for half in range(min(2, rounds))]
        if any(halves) and drum is not Drum.CRASH:
            texts = dict.fromkeys(_bar_text(strokes, drum, meter) for strokes in halves)
            patterns.append((name, " | ".join(texts)))
    return tuple(patterns)


def _habits(
    struck: Mapping[tuple[int, int], Sequence[int]], drum: Drum, size: int, half: int, rounds: int
) -> dict[int, float]:
    """Give the mean velocity, by tick, of a drum's usual strokes in the odd or the even bars."""
    bars, habits = len(range(half, rounds, 2)), {}
    for (midi, tick), velocities in struck.items():
        in_the_others = struck.get((midi, (tick + size) % (2 * size)), ())
        is_usual = len(velocities) + len(in_the_others) > _HABIT * rounds
        if midi == drum and tick // size == half and (is_usual or len(velocities) > _HABIT * bars):
            habits[tick % size] = fmean(velocities)
    return habits


def _bar_text(strokes: Mapping[int, float], drum: Drum, meter: Meter) -> str:
    """Write one bar of a pattern, on the coarsest grid that holds the most of these strokes."""
    grids = [_grid(steps, meter) for steps in ((3, 4) if meter.is_compound else (2, 4, 3))]
    groups = max(grids, key=lambda grid: len(strokes.keys() & {t for g in grid for t in g}))
    first, second, three = (
        "".join(stroke_letter(drum, strokes[t]) if t in strokes else REST for t in group)
        for group in groups
    )
    unused = [all(tick < 0 for tick in group) for group in groups]
    first = three[: len(first)] if unused[0] else first
    second = first if unused[1] else second
    return f"{first} {second}" if unused[2] else f"{first} {second} {three}"


def _grid(steps: int, meter: Meter) -> list[list[int]]:
    """Find the tick at which a meter first plays each step of each group. -1 is never."""
    marks = "".join(chr(FIRST_MARK + step) for step in range(7 * steps))
    groups = marks[: 2 * steps], marks[2 * steps : 4 * steps], marks[4 * steps :]
    hits = Pattern((PatternBar(*groups),)).hits([meter] * 2)
    ticks = {hit.stroke: hit.start for hit in reversed(hits)}
    return [[ticks.get(mark, -1) for mark in group] for group in groups]
