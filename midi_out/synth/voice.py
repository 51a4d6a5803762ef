"""One sounding note."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from midi_out.synth import RATE
from midi_out.synth.patches import Patch
from midi_out.synth.tones import Tone
from midi_out.synth.waves import Exact, Samples

SHORTEST_NOTE = RATE // 50
"""A note that ends as it starts is still heard, as it is on a keyboard."""
CUT = 0.03
"""Seconds in which a note is silenced outright: at once to the ear, but with no click."""


@dataclass(frozen=True)
class Bend:
    """What bend and vibrato do to a channel's notes during one block."""

    lead: Exact
    """The frames that their waves have gained by each frame, and by the block's end."""
    rise: int
    """Half-octaves up, at most. Harmonics that this would push out of range are left out."""


class Voice:
    """Times are frames since the synth started."""

    def __init__(self, patch: Patch, tone: Tone, pitch: int, gain: float, start: int) -> None:
        self.patch = patch
        self.pitch = pitch
        self.start = start
        self.end = start + tone.length
        self.released = False
        self._tone = tone
        self._gain = gain
        self._lead = 0.0
        self._fades: list[tuple[int, Samples]] = []

    def release(self, frame: int) -> None:
        if not self.released:
            self.fade(max(frame, self.start + SHORTEST_NOTE), self.patch.release)

    def fade(self, frame: int, seconds: float = CUT) -> None:
        self.released = True
        curve = _fade_curve(seconds)
        if frame + len(curve) < self.end:
            self.end = frame + len(curve)
            self._fades.append((frame, curve))

    def add_to(self, bus: Samples, now: int, bend: Bend | None) -> None:
        """Mix into a block that begins at `now`."""
        first, stop = max(now, self.start), min(now + len(bus), self.end)
        if stop <= first:
            return
        age, count = first - self.start, stop - first
        # Most notes of a block that has a bend come before or after it, and can be played as kept.
        if bend and (lead := bend.lead[first - now : stop - now + 1]).min() != lead.max():
            lead = lead + (self._lead - lead[0])
            self._lead = float(lead[-1])
            samples = self._tone.bent(age, count, lead[:-1], bend.rise)
        elif self._lead:
            samples = self._tone.bent(age, count, self._lead)
        else:
            samples = self._tone.plain(age, count)
        samples = samples * self._gain
        for frame, curve in self._fades:
            if frame < stop:
                samples[max(0, frame - first) :] *= curve[max(0, first - frame) : stop - frame]
        bus[first - now : stop - now] += samples


@cache
def _fade_curve(seconds: float) -> Samples:
    """Falls much as a damped string does, but sets off gently and ends at exactly nothing."""
    gone = np.linspace(0, 1, int(seconds * RATE), dtype=np.float32)
    curve: Samples = (1 - gone) ** 5 * (1 + 5 * gone)
    return curve
