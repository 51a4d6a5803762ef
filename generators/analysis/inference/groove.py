"""A demo's groove: its accents, its swing and its breaks."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from generators.analysis.evidence.tracks import TrackNotes
from generators.music.messages import DRUM_CHANNEL
from generators.music.meter import Meter
from generators.music.performance import Bar, PlayedNote
from generators.music.sounds import KICKS_AND_SNARES

_SWUNG_FROM, _SWUNG_TO = 0.53, 0.72
"""Any later and the pair is a dotted rhythm."""
_FEWEST_OFF_BEATS = 6
_STRAY = 0.35
"""Music swings unless notes on a straight or triplet grid come to this share of the swung ones."""

_CRASHES = frozenset((49, 52, 55, 57))
_ACCENTING_DRUM, _TIMEKEEPING_DRUM = 1.5, 0.3
_ACCENTED = 0.55
"""Of the strength of the bar's strongest place."""

_SHORTEST_BREAK = 1.75
"""Quarters: half a bar, less a note that is let go late."""
_UNUSUAL_GAP = 1.5
"""A band that plays one short chord a bar is not stopping: a break outlasts its usual gap."""


@dataclass(frozen=True)
class HeardGroove:
    accents: tuple[int, ...] = (0,)
    """The accented places in a bar of the main meter, in order: ticks from the bar line, as they
    are played (so already swung)."""
    swing: float = 0.5
    """How far into a pair of `swing_unit` notes the second comes: 0.5 is straight, 2/3 triplets."""
    swing_unit: int = 8
    """Whether eighths (8) or sixteenths (16) are what swings."""
    breaks: tuple[range, ...] = ()
    """The ticks for which the band stops. The melody may go on alone."""


def groove_of(
    tracks: Sequence[TrackNotes],
    melody: Sequence[PlayedNote],
    bars: Sequence[Bar],
    meter: Meter,
    resolution: int,
) -> HeardGroove:
    """Find the accents, swing and breaks, in ticks.

    The band is everyone but the melody, or else the melody is all the band there is.
    """
    sung = {(note.start, note.pitch, note.channel) for note in melody}
    everything = [list(track.sounding) for track in tracks]
    band = [[n for n in notes if (n.start, n.pitch, n.channel) not in sung] for notes in everything]
    if sum(map(len, band)) < len(bars):
        band = everything
    starts = [bar.start for bar in bars]

    def place(tick: int) -> tuple[Bar, int]:
        """A note just before a bar line belongs to the next bar."""
        bar = bars[bisect_right(starts, tick + resolution // 12) - 1]
        missing = bar.meter.ticks(resolution) - bar.end if bar is bars[0] else 0  # a pickup
        return bar, tick - bar.start + missing

    onsets = [place(tick)[1] for notes in everything for tick in {n.start for n in notes}]
    swing, unit = (0.5, 8) if meter.counts_short_notes else _swing(onsets, resolution)
    strengths: Counter[int] = Counter()
    for notes in band:
        for tick, strength in _strikes(notes, resolution).items():
            bar, at = place(tick)
            if bar.meter == meter:
                strengths[on_grid(at, swing, unit, resolution) % meter.ticks(resolution)] += (
                    strength
                )
    breaks = _breaks(sorted(note for notes in band for note in notes), resolution)
    return HeardGroove(_accents(strengths, meter, resolution), swing, unit, breaks)


def _swing(onsets: Sequence[int], resolution: int) -> tuple[float, int]:
    for unit in (8, 16):
        pair = resolution * 8 / unit
        phases = [phase for tick in onsets if 0.2 < (phase := tick % pair / pair) < 0.85]
        late = [phase for phase in phases if _SWUNG_FROM <= phase <= _SWUNG_TO]
        enough = max(_FEWEST_OFF_BEATS, len(onsets) / 20)
        if len(late) >= enough and len(phases) - len(late) < _STRAY * len(late):
            return round(median(late), 3), unit
    return 0.5, 8


def on_grid(tick: int, swing: float, unit: int, resolution: int) -> int:
    """Return the nearest sixteenth, or where the music swings, the nearest note of a swung pair."""
    pair = resolution * 8 / (unit if swing > 0.5 else 16)
    pairs, phase = divmod(tick / pair, 1)
    return round((pairs + min((0, swing, 1), key=lambda place: abs(place - phase))) * pair)


def _strikes(notes: Sequence[PlayedNote], resolution: int) -> Counter[int]:
    """How hard one track marks each tick: by loud notes, long ones, and the kick and snare."""
    strikes: Counter[int] = Counter()
    for start, end, pitch, velocity, channel in notes:
        if channel == DRUM_CHANNEL:
            accents = pitch in KICKS_AND_SNARES or pitch in _CRASHES
            weight = _ACCENTING_DRUM if accents else _TIMEKEEPING_DRUM
        else:
            weight = min((end - start) / resolution, 2) ** 0.5
        strikes[start] = max(strikes[start], round(weight * velocity**2))
    return strikes


def _accents(strengths: Counter[int], meter: Meter, resolution: int) -> tuple[int, ...]:
    """No more of them than a bar has quarters, and one: if all is accented, nothing is."""
    strongest = strengths.most_common(meter.ticks(resolution) // resolution + 1)
    accents = (place for place, strength in strongest if strength >= _ACCENTED * strongest[0][1])
    return tuple(sorted(accents)) or (0,)


def _breaks(notes: Sequence[PlayedNote], resolution: int) -> tuple[range, ...]:
    gaps = []
    reached = notes[0].end
    for note in notes:
        if note.start > reached:
            gaps.append(range(reached, note.start))
        reached = max(reached, note.end)
    long = [gap for gap in gaps if len(gap) >= _SHORTEST_BREAK * resolution]
    if len(long) > 2 and sum(map(len, long)) > (reached - notes[0].start) / 3:
        usual = median(map(len, long))
        long = [gap for gap in long if len(gap) > _UNUSUAL_GAP * usual]
    return tuple(long)
