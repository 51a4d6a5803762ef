"""Overdrive, echo and a warped chorus, applied to a stretch of a recording."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from midi_out.audio.blocks import BLOCK, Block

_FADE_SECONDS = 0.03
_DRIVE = 5.0
"""At a full dose the usual level is pushed this far past the point where clipping sets in."""
_TONE = np.hanning(7)[1:-1] / np.hanning(7).sum()
"""Takes the fizz off distortion, as a speaker cabinet does."""
_ECHOES, _FEEDBACK = 3, 0.5
_HALL_SECONDS, _HALL = 1.6, 0.4
_TREMOLO, _PAN = 0.6, 0.6
_PAN_BEATS, _WOBBLE_BEATS = 8, 3
_CHORUS_SECONDS, _WOBBLE_SECONDS = 0.018, 0.005


@dataclass(frozen=True)
class Treatment:
    """Each amount is from 0 to 1, and each time in seconds."""

    drive: float
    lag: float
    warp: float
    start: float
    end: float
    beats: Sequence[float]
    """The tremolo and the sweeps keep time with these."""
    delay: float
    """From a sound to its echo."""
    pulses: float
    """Of the tremolo, in a beat."""
    level: float
    """The recording's usual amplitude, which the overdrive keeps."""


def treated(
    blocks: Iterable[Block],
    rate: int,
    treatment: Treatment,
    start: float = 0,
    *,
    alone: bool = False,
) -> Generator[Block, None, None]:
    """Treat stereo blocks that begin at `start` seconds.

    Outside the stretch they stay as they are, or if `alone` are silent.
    """
    tone = _Convolver(np.stack([_TONE] * 2))
    echo, chorus = _Convolver(_echoes(treatment, rate)), _Warp(treatment, rate)
    done = round(start * rate)
    for dry in blocks:
        times = (done + np.arange(dry.shape[1])) / rate
        done += dry.shape[1]
        inside = np.minimum(times - treatment.start, treatment.end - times) / _FADE_SECONDS
        share = np.clip(inside, 0, 1).astype(np.float32)
        wet = dry
        if share.any():
            if treatment.drive:
                wet = tone(_overdriven(wet, treatment))
            if treatment.warp:
                wet = chorus(wet, times)
            if treatment.lag:
                wet = echo(wet)
            wet = _under_full_scale(wet)
        yield wet * share if alone else dry + (wet - dry) * share


def _overdriven(sound: Block, treatment: Treatment) -> Block:
    push = _DRIVE * treatment.drive**2
    usual = np.sqrt(1 - 1 / np.sqrt(1 + 2 * push**2))  # about what tanh leaves of a level of 1
    driven: Block = np.tanh(sound * (push / treatment.level)) * np.float32(treatment.level / usual)
    return driven


def _echoes(treatment: Treatment, rate: int) -> Block:
    """The response to a click: itself, repeats that go from side to side, and a hall."""
    delay, hall = round(treatment.delay * rate), round(_HALL_SECONDS * rate)
    response = np.zeros((2, max(_ECHOES * delay + 1, hall)))
    noise = np.random.RandomState(1).normal(size=(2, hall)) * np.geomspace(1, 0.002, hall)
    noise = np.stack([np.convolve(side, _TONE, "same") for side in noise])
    noise[:, : rate // 50] = 0
    response[:, :hall] = _HALL * treatment.lag * noise / np.linalg.norm(noise[0])
    response[:, 0] = 1
    for count in range(1, 1 + (_ECHOES if treatment.lag == 1 else 1)):
        sides = np.roll((1.1, 0.8), count)
        response[:, count * delay] += sides * _FEEDBACK**count * treatment.lag**0.5
    return np.asarray(response / np.linalg.norm(response[0]), np.float32)


def _under_full_scale(sound: Block) -> Block:
    over = np.maximum(np.abs(sound) - 0.8, 0)
    return np.asarray(sound - np.sign(sound) * (over - 0.18 * np.tanh(over / 0.18)), np.float32)


class _Convolver:
    """Overlap and add, for blocks of at most `BLOCK` frames."""

    def __init__(self, response: Block) -> None:
        self._size = 1 << (BLOCK + response.shape[1]).bit_length()
        self._spectrum = np.fft.rfft(response, self._size).astype(np.complex64)
        self._ringing = np.zeros((2, self._size), np.float32)

    def __call__(self, sound: Block) -> Block:
        spectrum = np.fft.rfft(sound, self._size, norm="ortho")
        whole = self._ringing + np.fft.irfft(spectrum * self._spectrum, norm="ortho")
        frames = sound.shape[1]
        self._ringing = np.pad(whole[:, frames:], ((0, 0), (0, frames)))
        return whole[:, :frames].astype(np.float32)


class _Warp:
    """A chorus that wobbles in pitch, a tremolo, and a slow sweep from side to side."""

    def __init__(self, treatment: Treatment, rate: int) -> None:
        self._treatment, self._rate = treatment, rate
        self._before = np.zeros((2, round((_CHORUS_SECONDS + _WOBBLE_SECONDS) * rate) + 2), "f4")

    def __call__(self, sound: Block, times: NDArray[np.float64]) -> Block:
        dose, beats, kept = self._treatment.warp, self._treatment.beats, self._before.shape[1]
        turn = 2 * np.pi * np.interp(times, beats, np.arange(len(beats)))
        joined = np.concatenate((self._before, sound), axis=1)
        self._before, frames = joined[:, -kept:], np.arange(joined.shape[1])
        dip = dose * _TREMOLO * (1 - np.cos(turn * self._treatment.pulses)) / 2
        sides = []
        for side, samples in zip((1, -1), joined, strict=True):
            late = _CHORUS_SECONDS + side * _WOBBLE_SECONDS * np.sin(turn / _WOBBLE_BEATS)
            twin = np.interp(frames[kept:] - late * self._rate, frames, samples)
            pan = 1 + side * dose * _PAN * np.sin(turn / _PAN_BEATS)
            sides.append((samples[kept:] + 0.8 * dose * twin) * (1 - dip) * pan)
        return np.array(sides, np.float32)
