"""A sung tune as it would be written: each note on the simplest place near where it was sung."""

from collections.abc import Sequence
from typing import NamedTuple

from generators.music.messages import program
from generators.music.performance import Event, Performance, PlayedNote, Track

MELODY = "Melody"

_VOICE = 53
_EIGHTH_SECONDS, _SIXTEENTH_SECONDS = 0.02, 0.075
"""A note is on an eighth, or a sixteenth, only if that is so much nearer than a plainer place."""
_SOFTEST, _LOUDEST = 50, 100


class TimedNote(NamedTuple):
    """A note that is on no beat yet."""

    start: float
    end: float
    """In seconds."""
    pitch: float
    """A MIDI note number. A sung one has a fraction."""
    force: float
    """From 0 to 1."""
    is_drum: bool = False


def sung_track(notes: Sequence[TimedNote], beats: range, timed: Performance) -> Track:
    """Write out notes on `beats`, which are ticks of the tempo map `timed`.

    A gap that is only a breath is closed.
    """
    sixteenth = timed.resolution // 4

    def place(seconds: float, earliest: int) -> int:
        near = max(earliest, round(timed.tick_at(seconds) / sixteenth) * sixteenth)

        def cost(tick: int) -> float:
            within = (tick - beats.start) % beats.step
            rarity = _SIXTEENTH_SECONDS if within % (2 * sixteenth) else _EIGHTH_SECONDS
            return abs(timed.seconds_at(tick) - seconds) + rarity * (within > 0)

        return min(
            range(max(earliest, near - sixteenth), near + 2 * sixteenth, sixteenth), key=cost
        )

    written: list[PlayedNote] = []
    for start, end, pitch, force, _ in notes:
        earliest = written[-1].start + sixteenth if written else 0
        if timed.tick_at(start) < earliest - sixteenth:
            continue  # an ornament too quick to write
        tick = place(start, earliest)
        if written and tick - written[-1].end <= 2 * sixteenth:
            written[-1] = written[-1]._replace(end=tick)
        velocity = round(_SOFTEST + (_LOUDEST - _SOFTEST) * force)
        written.append(PlayedNote(tick, place(end, tick + sixteenth), round(pitch), velocity, 0))
    return Track.of(MELODY, written, [Event(0, program(0, _VOICE))])
