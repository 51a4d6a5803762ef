"""The tune inside a part that also plays chords, as a pianist's right hand has it."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from generators.analysis.evidence.tracks import strikes
from generators.music.performance import PlayedNote

_NEIGHBOURHOOD = 16
"""Quarters on either side, from which the tune's register is judged."""
_BELOW_REGISTER = 7
"""A tune seldom dips more than a fifth under the upper notes around it."""
_LOWEST = 55  # nor under the violin's G, if there are chords below it

# What speaks for a note, where one that is plainly tune has 1.
_HEIGHT = 1 / 5  # for each semitone above that floor
_LOUDER = 1 / 20  # for each step of velocity above the part's mean
_COVERED = 1.0  # against one that is struck under a held note
_IN_A_BLOCK = 0.6  # against the top of a chord whose notes all end together
_FREE_LEAP, _LEAP = 4, 0.1  # against each semitone of a leap beyond a third
_NEW_PHRASE = 0.8  # against picking up the tune anywhere else
_LOOK_BACK = 8
"""The most notes of accompaniment that may come between two of a phrase."""


def block_tops(notes: Sequence[PlayedNote], resolution: int) -> set[PlayedNote]:
    """Find the top notes of chords that start and end as one."""
    chords = (group for group in strikes(notes, resolution) if len(group) > 2)
    return {top for top, _, third, *_ in chords if abs(top.end - third.end) < resolution / 8}


def one_line(notes: Sequence[PlayedNote]) -> tuple[PlayedNote, ...]:
    """Cut each of these notes, given in order, where the next begins."""
    cut = [note._replace(end=min(note.end, after.start)) for note, after in pairwise(notes)]
    return (*cut, *notes[-1:])


def top_line(notes: Sequence[PlayedNote], resolution: int) -> list[PlayedNote]:
    """Pick the run of top notes that are high, loud and in the open, and that join up smoothly."""
    tops = [group[0] for group in strikes(notes, resolution)]
    merits = _merits(tops, notes, resolution)
    scores: list[float] = []
    came_from: list[int] = []
    leaders = [(0.0, -1)]  # the best line among the first so many notes
    for index, (note, merit) in enumerate(zip(tops, merits, strict=True)):
        score, last = leaders[-1]
        best = (score - _NEW_PHRASE, last)
        for last in range(max(index - _LOOK_BACK, 0), index):
            leap = max(abs(note.pitch - tops[last].pitch) - _FREE_LEAP, 0)
            best = max(best, (scores[last] - _LEAP * leap, last))
        scores.append(best[0] + merit)
        came_from.append(best[1])
        leaders.append(max(leaders[-1], (scores[-1], index)))
    line = []
    index = leaders[-1][1]
    while index >= 0:
        line.append(tops[index])
        index = came_from[index]
    return line[::-1]


def _merits(tops: list[PlayedNote], notes: Sequence[PlayedNote], resolution: int) -> list[float]:
    """Above 0 for a note that is more likely tune than accompaniment."""
    starts = [note.start for note in tops]
    usual_velocity = sum(note.velocity for note in notes) / len(notes)
    reach = _NEIGHBOURHOOD * resolution
    registers: dict[int, int] = {}
    merits = []
    blocks = block_tops(notes, resolution)
    cover = tops[0]
    for note in tops:
        if (place := note.start // resolution * resolution) not in registers:
            around = tops[bisect_left(starts, place - reach) : bisect_left(starts, place + reach)]
            registers[place] = sorted(n.pitch for n in around)[len(around) * 3 // 4]
        floor = max(registers[place] - _BELOW_REGISTER, _LOWEST)
        merit = min((note.pitch - floor) * _HEIGHT, 1) + (note.velocity - usual_velocity) * _LOUDER
        if cover.pitch > note.pitch + 2 and cover.end - note.start > resolution / 4:
            merit -= _COVERED
        else:
            cover = note
        merits.append(merit - _IN_A_BLOCK * (note in blocks))
    return merits
