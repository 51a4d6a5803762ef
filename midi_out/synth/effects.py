"""Reverb, chorus and the limiter. Each gives the same sound however time is cut into blocks."""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

from midi_out.synth import RATE
from midi_out.synth.waves import Samples

STEP = 64
"""Frames that the limiter looks ahead. Blocks are a multiple of this."""


class Delay:
    def __init__(self, frames: int) -> None:
        self._past = np.zeros(frames, np.float32)

    def with_past(self, samples: Samples) -> Samples:
        joined = np.concatenate((self._past, samples))
        self._past = joined[len(samples) :]
        return joined

    def __call__(self, samples: Samples) -> Samples:
        return self.with_past(samples)[: len(samples)]


class Reverb:
    """A small hall: each sound is smeared, then goes round eight delays that feed one another.

    A hall keeps little above 10 kHz, so it runs at half the rate, for half the work.
    """

    SECONDS = 1.6
    """To fall by 60 dB."""
    SMEARS = (37, 79, 167, 293, 563)
    LOOPS = (1171, 1319, 1487, 1669, 1879, 2111, 2371, 2663)
    """Frames at half the rate, all prime so that no echoes pile up."""
    RETURN = 0.033
    EARLY = 0.3
    """The smear itself is heard too, as the first reflections."""
    HUM = 1e-12
    """Keeps a dying tail out of the tiny numbers that processors are slow with."""

    def __init__(self) -> None:
        self._halving = Delay(2)
        self._doubling = Delay(1), Delay(1)
        self._smears = [Delay(frames) for frames in self.SMEARS]
        self._past = max(self.LOOPS) + 1
        self._lines = np.zeros((len(self.LOOPS), 4 * self._past), np.float32)
        self._at = self._past
        pair = np.array([[1, 1], [1, -1]]) / math.sqrt(2)
        losses = 10 ** (-3 * 2 * np.array(self.LOOPS) / (self.SECONDS * RATE))
        self._feedback = (np.kron(pair, np.kron(pair, pair)) * losses / 2).astype(np.float32)

    def add_to(self, stereo: Samples, send: Samples) -> None:
        send = self._halving.with_past(send)
        pairs = send[1:] + send[:-1]
        one: Samples = (pairs[:-1:2] + pairs[1::2]) * np.float32(self.RETURN) + np.float32(self.HUM)
        other = one
        for smear in self._smears:
            late = smear(other)
            one, other = one + late, one - late
        wet = np.array((one, other))
        wet *= self.EARLY
        for first in range(0, len(one), self.LOOPS[0]):
            span = slice(first, first + self.LOOPS[0])
            self._circulate(one[span], other[span], wet[:, span])
        full = np.empty(stereo.shape[1], np.float32)
        for side, half, delay in zip(stereo, wet, self._doubling, strict=True):
            line = delay.with_past(half)
            full[::2], full[1::2] = (line[1:] + line[:-1]) * 0.5, half
            side += full

    def _circulate(self, one: Samples, other: Samples, wet: Samples) -> None:
        """At most as many frames as the shortest loop, so that all that it reads is written."""
        lines, count = self._lines, len(one)
        if self._at + count > lines.shape[1]:
            lines[:, : self._past] = lines[:, self._at - self._past : self._at]
            self._at = self._past
        heard = np.empty((len(self.LOOPS), count), np.float32)
        for row, loop in enumerate(self.LOOPS):
            first = self._at - loop  # neighbours are averaged, as walls take the highs first
            line = lines[row, first - 1 : first + count]
            np.add(line[1:], line[:-1], out=heard[row])
        fresh = lines[:, self._at : self._at + count]
        np.matmul(self._feedback, heard, out=fresh)
        wet += fresh[2:4]
        fresh[0] += one
        fresh[1] += other
        self._at += count


class Chorus:
    """A copy on each side whose delay drifts, and so its pitch, like a second player's."""

    PERIOD = 1 << 16
    CENTRE = 620
    DEPTH = 70
    """Frames either way, which makes about 12 cents."""
    RETURN = 0.7

    def __init__(self) -> None:
        self._delay = Delay(self.CENTRE + self.DEPTH + 2)
        self._ringing = 0

    def add_to(self, stereo: Samples, send: Samples | None, now: int) -> None:
        count = stereo.shape[1]
        if send is not None:
            self._ringing = 2 * self.CENTRE
        elif self._ringing > 0:
            self._ringing -= count
            send = np.zeros(count, np.float32)
        else:
            return
        line = self._delay.with_past(send * self.RETURN)
        wholes, parts = self._drift()
        for side, offset in zip(stereo, (0, self.PERIOD // 3), strict=True):
            first = (now + offset) % self.PERIOD
            places = wholes[first : first + count] - first
            early = line.take(places, mode="wrap")
            side += early + (line[1:].take(places, mode="wrap") - early) * parts[first:][:count]

    @classmethod
    @cache
    def _drift(cls) -> tuple[NDArray[np.intp], Samples]:
        """Where each frame of two periods reads from: whole frames, and the part of one."""
        frames = np.arange(2 * cls.PERIOD)
        places = frames + cls.DEPTH * (1 + np.sin(frames * (2 * np.pi / cls.PERIOD)))
        return places.astype(np.intp), (places % 1).astype(np.float32)


class Limiter:
    """Turns the level down just ahead of a peak that would clip. The sound is `STEP` late."""

    CEILING = 0.95
    RECOVERY = 2.0 * STEP / RATE
    """Gain regained in a step: slow enough not to follow the waves of a bass note."""

    def __init__(self) -> None:
        self._waiting = np.zeros((2, STEP), np.float32)
        self._gain = 1.0
        self._slope = np.arange(STEP, dtype=np.float32) / STEP

    def __call__(self, stereo: Samples) -> Samples:
        joined = np.concatenate((self._waiting, stereo), axis=1)
        self._waiting = joined[:, -STEP:]
        out = joined[:, :-STEP]
        if self._gain == 1 and max(joined.max(), -joined.min()) <= self.CEILING:
            return out
        peaks = np.maximum.reduceat(np.abs(joined).max(axis=0), np.arange(0, joined.shape[1], STEP))
        allowed = self.CEILING / np.maximum(np.maximum(peaks[:-1], peaks[1:]), self.CEILING)
        regained = np.arange(len(peaks)) * self.RECOVERY
        gains = np.minimum.accumulate(np.append(self._gain, allowed) - regained) + regained
        self._gain = min(1.0, round(float(gains[-1]), 7))
        corners = gains.astype(np.float32)[:, None]
        limited: Samples = out * (corners[:-1] + np.diff(corners, axis=0) * self._slope).ravel()
        return limited


def sixteen_bit(stereo: Samples) -> bytes:
    """Frames as sound cards and WAV files take them."""
    frames = np.empty((stereo.shape[1], 2), np.int16)
    scaled = stereo * 32767
    frames[:, 0], frames[:, 1] = np.rint(scaled, out=scaled)
    return frames.tobytes()
