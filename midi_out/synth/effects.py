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
    """A small hall: each sound is smeared, then goes round eight delays that feed one another."""

    SECONDS = 1.6
    """To fall by 60 dB."""
    SMEARS = (67, 149, 331, 587, 1013)
    LOOPS = (1531, 1777, 2039, 2311, 2647, 2971, 3359, 3779)
    """Frames, all prime so that no echoes pile up."""
    RETURN = 0.045
    HUM = 1e-12
    """Keeps a dying tail out of the tiny numbers that processors are slow with."""

    def __init__(self) -> None:
        self._smears = [Delay(frames) for frames in self.SMEARS]
        self._soften = Delay(2)
        self._past = max(self.LOOPS) + 1
        self._lines = np.zeros((len(self.LOOPS), self._past + RATE), np.float32)
        self._at = self._past
        pair = np.array([[1, 1], [1, -1]]) / math.sqrt(2)
        losses = 10 ** (-3 * np.array(self.LOOPS) / (self.SECONDS * RATE))
        self._feedback = (np.kron(pair, np.kron(pair, pair)) * losses / 2).astype(np.float32)

    def add_to(self, stereo: Samples, send: Samples) -> None:
        send = self._soften.with_past(send * self.RETURN + self.HUM)
        one = other = send[2:] + send[1:-1] + send[:-2]
        for smear in self._smears:
            late = smear(other)
            one, other = one + late, one - late
        for first in range(0, len(one), self.LOOPS[0]):
            span = slice(first, first + self.LOOPS[0])
            stereo[:, span] += self._circulate(one[span], other[span])

    def _circulate(self, one: Samples, other: Samples) -> Samples:
        """At most as many frames as the shortest loop, so that all that it reads is written."""
        lines, count = self._lines, len(one)
        if self._at + count > lines.shape[1]:
            lines[:, : self._past] = lines[:, self._at - self._past : self._at]
            self._at = self._past
        heard = np.empty((len(self.LOOPS), count), np.float32)
        for row, line, loop in zip(heard, lines, self.LOOPS, strict=True):
            first = self._at - loop  # neighbours are averaged, as walls take the highs first
            np.add(line[first : first + count], line[first - 1 : first - 1 + count], out=row)
        fresh = lines[:, self._at : self._at + count]
        np.matmul(self._feedback, heard, out=fresh)
        wet = fresh[2:4].copy()
        fresh[0] += one
        fresh[5] += other
        self._at += count
        return wet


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
    frames[:, 0], frames[:, 1] = np.rint(stereo * 32767)
    return frames.tobytes()
