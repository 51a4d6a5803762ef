"""Hearing the bar lines of a file that was recorded without regard to them.

Long notes, and above all long low ones, start on strong beats, and chords change at bar lines.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from math import fsum, sqrt
from statistics import fmean, pstdev

from generators.analysis.evidence.tracks import TrackNotes, strikes
from generators.music.messages import DRUM_CHANNEL
from generators.music.meter import Meter
from generators.music.sounds import KICKS

Stresses = Counter[int]
"""How much weight falls on each eighth note, counted from the start of the file."""
Harmonies = dict[int, Counter[int]]
"""For each eighth note, the pitch classes in it. Empty for a melody alone, and for drums."""

_FEWEST_EIGHTHS = 32
"""With less music than this, the file's own bar lines are the best guess."""
_LONGEST = 8  # eighths; a longer note weighs no more
_KICK = 4  # a kick drum weighs as much as a half note on middle C
_CLEARLY_BETTER = 1.5
"""The file's bar lines stand unless others carry this much more weight."""
_USUAL_UPBEAT, _A_LITTLE_BETTER = 2, 1.15
"""Half of all tunes start an eighth or two early, so a tune's short upbeat needs less proof.
A band that leans on those eighths is playing off-beats."""
_AFTER_SHORTER = 1.5  # a note that outlasts the one before it sounds accented
_CLEARLY_IN_THREE = 1.3
_UNEVEN = 0.3
"""In a bar of three, the eighths differ by at least this share of their mean weight."""
_OTHER_STRONG_BEATS, _OTHER_BEATS = 0.5, 0.25  # beside the downbeat
_PURER = 1.005
"""Other bar lines have to keep the chords apart this much better than the file's own do."""
_FEWEST_ACCENTS, _MOST_BARS = 4, 0.75
"""A program that accents the first beat does so this often at least, and in this share of bars."""


def stresses_of(tracks: Sequence[TrackNotes], resolution: int) -> Stresses:
    """Weigh the notes that start on each eighth. Empty if there is too little music to tell."""
    eighth = resolution / 2
    stresses: Stresses = Counter()
    for track in tracks:
        lowest = [group[-1] for group in strikes(track.notes, resolution)]  # a chord counts once
        for before, note in pairwise((lowest[0], *lowest)):
            place = round(note.start / eighth)
            if abs(note.start - place * eighth) > eighth / 4:
                continue
            if track.is_pitched:
                weight = min((note.end - note.start) / eighth, _LONGEST)
                weight *= 2 ** ((60 - note.pitch) / 24)
                if note.end - note.start > before.end - before.start + eighth / 4:
                    weight *= _AFTER_SHORTER
            else:
                weight = _KICK * (note.channel == DRUM_CHANNEL and note.pitch in KICKS)
            stresses[place] += round(100 * weight)
    return stresses if max(stresses, default=0) >= _FEWEST_EIGHTHS else Counter()


def harmonies_of(tracks: Sequence[TrackNotes], resolution: int) -> Harmonies:
    """Count the notes of each pitch class that sound in each eighth."""
    eighth = resolution / 2
    harmonies: Harmonies = defaultdict(Counter)
    for note in (note for track in tracks if track.is_pitched for note in track.notes):
        first = round(note.start / eighth)
        for place in range(first, min(max(round(note.end / eighth), first + 1), first + _LONGEST)):
            harmonies[place][note.pitch % 12] += 1
    return harmonies


def meter_heard(stresses: Stresses, harmonies: Harmonies) -> Meter:
    """Give 4/4, which a file says when nobody set it, unless the music is plainly in 3/4 or 6/8."""
    four, three = _folded(stresses, 8), _folded(stresses, 6)
    if not any(four):
        return Meter()
    if pstdev(three) / fmean(three) < max(_UNEVEN, _CLEARLY_IN_THREE * pstdev(four) / fmean(four)):
        return Meter()
    if harmonies and _contrast(harmonies, 8) > _contrast(harmonies, 6):
        return Meter()
    first = three.index(max(three))
    in_quarters = (three[first - 4] + three[first - 2]) / 2 > three[first - 3]
    return Meter(3, 4) if in_quarters else Meter(6, 8)


def upbeat_heard(stresses: Stresses, harmonies: Harmonies, meter: Meter, *, bare: bool) -> int:
    """Count the eighths before the first real bar line. `bare` is for a melody alone."""
    if meter.unit > 8:
        return 0
    weights = _folded(stresses, meter.ticks(resolution=2))
    beats = dict.fromkeys(range(0, len(weights), 2) if meter.unit < 8 else (), _OTHER_BEATS)
    if meter.beats <= 4 or meter.is_compound:  # 6/4 may be 3+3 as well as 2+2+2, and 5/4 2+3
        beats |= dict.fromkeys(meter.strong_beats(resolution=2), _OTHER_STRONG_BEATS)
    beats[0] = 1.0

    def weight(shift: int) -> float:
        return fsum(share * weights[(shift + at) % len(weights)] for at, share in beats.items())

    def doubt(shift: int) -> float:
        if shift == 0:
            return 1
        return _A_LITTLE_BETTER if bare and shift <= _USUAL_UPBEAT else _CLEARLY_BETTER

    def suits_the_chords(shift: int) -> bool:
        if not (shift and harmonies):
            return True
        return _purity(harmonies, len(weights), shift) > _PURER * _purity(
            harmonies, len(weights), 0
        )

    shifts = sorted(range(len(weights)), key=lambda shift: -weight(shift) / doubt(shift))
    return next(filter(suits_the_chords, shifts))


def upbeat_played(
    tracks: Sequence[TrackNotes], harmonies: Harmonies, meter: Meter, resolution: int
) -> int:
    """Count the eighths of an upbeat that the playing shows outright, or else give 0.

    A band waits for the tune's upbeat, and changes chords in bars counted from its entry. A tune
    alone, from a notation program, has its loudest notes on the first beats and nowhere else.
    """
    if meter.unit > 8:
        return 0
    eighths = meter.ticks(resolution=2)
    notes = sorted(note for track in tracks if track.is_pitched for note in track.notes)
    if harmonies:
        together = (group for group in strikes(notes, resolution) if len(group) > 1)
        entry = round(2 * next(together, notes)[0].start / resolution)
        if not 0 < entry < eighths - 1:  # on the last eighth, it pushes the next bar
            return 0
        purities = [_purity(harmonies, eighths, shift) for shift in range(eighths)]
        is_purest = purities[entry] == max(purities) > _PURER * purities[0]
        return entry if is_purest else 0
    loudest = max(note.velocity for note in notes)
    accents = [round(2 * n.start / resolution) for n in notes[1:] if n.velocity == loudest]
    bars = 2 * notes[-1].start / resolution / eighths
    places = {place % eighths for place in accents}
    is_every_bar = len(accents) >= max(_FEWEST_ACCENTS, _MOST_BARS * bars)
    return places.pop() if is_every_bar and len(places) == 1 else 0


def _purity(harmonies: Harmonies, eighths: int, shift: int) -> float:
    """Greatest where each bar holds one chord: a bar that mixes two has a shorter vector."""
    bars: Harmonies = defaultdict(Counter)
    for place, sounding in harmonies.items():
        bars[(place - shift) // eighths].update(sounding)
    return fsum(sqrt(sum(count * count for count in bar.values())) for bar in bars.values())


def _contrast(harmonies: Harmonies, eighths: int) -> float:
    """How much it matters to the chords where bars of this length start."""
    purities = [_purity(harmonies, eighths, shift) for shift in range(eighths)]
    return max(purities) / fmean(purities)


def _folded(stresses: Stresses, eighths: int) -> list[int]:
    """All bars of this length laid over each other."""
    weights = [0] * eighths
    for place, weight in stresses.items():
        weights[place % eighths] += weight
    return weights
