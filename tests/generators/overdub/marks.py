"""What tells each DO, measured on notes alone."""

from bisect import bisect_left
from itertools import groupby, pairwise
from math import inf
from statistics import fmean

from generators.music.chords import chord_at

CONSONANT = {0, 3, 4, 7, 8, 9}


def share(answers):
    answers = list(answers)
    assert answers, "there was nothing to measure"
    return fmean(map(bool, answers))


def top_line(notes):
    """The highest note of each onset."""
    return [max(g, key=lambda n: n.pitch) for _, g in groupby(sorted(notes), lambda n: n.start)]


def strums(notes, quarter):
    """The notes in groups that are struck as one."""
    groups = []
    for note in sorted(notes):
        if groups and note.start - groups[-1][0].start <= quarter / 12:
            groups[-1].append(note)
        else:
            groups.append([note])
    return groups


def sounding(line, tick):
    index = bisect_left(line, tick + 1, key=lambda note: note.start) - 1
    return line[index] if index >= 0 and line[index].end > tick else None


def is_near(ticks, tick, within):
    index = bisect_left(ticks, tick - within)
    return index < len(ticks) and ticks[index] <= tick + within


def in_chords(demo, notes):
    """The share of the part's time that is spent on notes of the chord."""
    total = inside = 0
    for note in notes:
        for tick in range(note.start + demo.quarter // 8, note.end, demo.quarter // 4):
            if chord := chord_at(demo.heard.chords, tick):
                total += 1
                inside += note.pitch % 12 in chord.pitch_classes
    return inside / total


def with_the_melody(demo, notes):
    """Pairs of the part's note and the melody's, where they start together."""
    sung = {note.start: note for note in demo.melody}
    return [(note, sung[note.start]) for note in top_line(notes) if note.start in sung]


def motions(pairs, longest_rest=inf):
    """1 where both move the same way, -1 where they move apart, 0 where only the melody moves.

    Notes that are more than `longest_rest` apart are heard as no motion.
    """
    return [
        (product > 0) - (product < 0)
        for (ours, theirs), (our_next, their_next) in pairwise(pairs)
        if their_next.pitch != theirs.pitch and their_next.start - theirs.end <= longest_rest
        for product in [(our_next.pitch - ours.pitch) * (their_next.pitch - theirs.pitch)]
    ]


def at_every_onset(demo, line):
    """Pairs of what the two voices sound, whenever either starts a note."""
    ticks = sorted({note.start for note in (*line, *demo.melody)})
    pairs = ((sounding(line, tick), sounding(demo.melody, tick)) for tick in ticks)
    return [pair for pair in pairs if all(pair)]


def parallels(demo, pairs):
    return [
        (first, second)
        for first, second in pairwise(pairs)
        if first[0].pitch != second[0].pitch
        and first[1].pitch != second[1].pitch
        and abs(second[0].start - second[1].start) <= demo.quarter / 8
        and second[0].start - first[0].end < demo.quarter
        and second[1].start - first[1].end < demo.quarter
        and {abs(ours.pitch - theirs.pitch) % 12 for ours, theirs in (first, second)} in ({0}, {7})
    ]


def consonant_on_strong_beats(demo, line):
    whole = (bar for bar in demo.bars if bar.end - bar.start == bar.meter.ticks(demo.quarter))
    late = demo.quarter // 8
    ticks = (bar.start + at + late for bar in whole for at in bar.meter.strong_beats(demo.quarter))
    pairs = ((sounding(line, tick), sounding(demo.melody, tick)) for tick in ticks)
    return share(abs(a.pitch - b.pitch) % 12 in CONSONANT for a, b in pairs if a and b)


def moves_by_what_the_melody_does(demo, line):
    """How often the line moves on a weak beat: where the melody holds, and where it moves."""
    ours, theirs = [note.start for note in line], [note.start for note in demo.melody]
    holding, moving = [], []
    for bar in demo.bars:
        for tick in range(bar.start + demo.beat, bar.end, demo.beat):
            if demo.melody_in(bar.start, bar.end):
                if is_near(theirs, tick, demo.quarter // 8):
                    moving.append(is_near(ours, tick, 0))
                elif not is_near(theirs, tick - demo.quarter // 3, demo.quarter // 2):
                    holding.append(is_near(ours, tick, 0))
    return fmean(holding or [1]), fmean(moving or [0])


def most_onsets_in_a_bar(demo, notes):
    bars = sorted(demo.bar_at(start) for start in {note.start for note in notes})
    return max(len(list(group)) for _, group in groupby(bars))


def force_at(demo, ticks):
    """How hard the demo strikes at these ticks, on average."""
    forces = {}
    for group in strums(demo.notes, demo.quarter):
        forces[group[0].start] = sum(note.velocity**2 for note in group)
    starts, near = sorted(forces), demo.quarter // 8
    return fmean(
        max(
            (forces[s] for s in starts[bisect_left(starts, t - near) :][:3] if s <= t + near),
            default=0,
        )
        for t in ticks or starts
    )


def longest_breath(performance, notes):
    """The most seconds that pass without a quarter of a second of silence."""
    longest, start, end = 0, 0, -1
    for note in sorted(notes):
        if performance.seconds_at(note.start) - end >= 0.25:
            start = performance.seconds_at(note.start)
        end = max(end, performance.seconds_at(note.end))
        longest = max(longest, end - start)
    return longest
