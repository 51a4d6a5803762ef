"""Following a pulse through a curve of onsets: its periods, their drift, and the beats."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from generators.analysis.sound.spectra import ONSET_RATE, Floats

Rows = NDArray[np.intp]

TEMPOS = 30 * 2 ** (np.arange(0, 3.4 * 72) / 72)
"""The beats a minute that are tried, about 1% apart."""

_WINDOW, _HOP = 688, 129
"""Rows: eight seconds, every second and a half."""
_MULTIPLES = {1: 1.0, 2: 1.0, 4: 0.5}
"""A beat is borne out by the periods that it groups into."""
_FREE_DRIFT, _MOST_DRIFT = 0.12, 0.36
"""Octaves from the usual tempo."""
_STEADINESS = 60.0
_TIGHTNESS = 150.0


def repeats(onsets: Floats) -> Floats:
    """Return (windows, lags): how well (rows, bands) of onsets match themselves so much later."""
    found = np.zeros(((len(onsets) + _HOP - 1) // _HOP, _WINDOW // 2 + 90), np.float32)
    taper = np.hanning(_WINDOW).astype(np.float32) ** 0.5
    overlap = np.correlate(taper, taper, "full")[_WINDOW - 1 :][: found.shape[1]]
    for band in onsets.T:
        windows = sliding_window_view(np.pad(band, _WINDOW // 2), _WINDOW)[::_HOP][: len(found)]
        for start in range(0, len(found), 128):
            some = windows[start : start + 128]
            power = (
                np.abs(
                    np.fft.rfft((some - some.mean(1, keepdims=True)) * taper, 1152, norm="ortho")
                )
                ** 2
            )
            found[start : start + 128] += np.fft.irfft(power)[:, : found.shape[1]]
    usual = found[:, 0].mean() + 1e-9
    return np.asarray(found / (found[:, :1] + 0.1 * usual) / (overlap / overlap[0]) ** 0.5)


def salience(matches: Floats) -> Floats:
    """Return (windows, `TEMPOS`): how strongly each tempo is felt in each window."""
    shares = np.zeros((matches.shape[1], len(TEMPOS)), np.float32)
    for multiple, weight in _MULTIPLES.items():
        lags = multiple * 60 * ONSET_RATE / TEMPOS
        shares += weight * np.maximum(0, 1 - np.abs(np.arange(len(shares))[:, None] - lags))
    return np.asarray(matches @ (shares / shares.sum(0)))


def periods(felt: Floats, tempo: float, rows: int) -> Floats:
    """Return the beat's length, in rows, at each row: the best path that keeps near `tempo`."""
    away = np.log2(TEMPOS / tempo)
    near = np.abs(away) <= _MOST_DRIFT
    away = away[near]
    gains = felt[:, near] - 0.1 * np.abs(away) - 0.6 * np.maximum(np.abs(away) - _FREE_DRIFT, 0)
    steps = np.abs(away[:, None] - away)
    moves = -np.minimum(_STEADINESS * steps**2 + 0.5 * steps, 0.8)
    path = best_path(gains, moves)
    lengths = 60 * ONSET_RATE / TEMPOS[near][path]
    return np.asarray(np.interp(np.arange(rows) / _HOP, np.arange(len(path)), lengths), np.float32)


def beat_rows(strength: Floats, lengths: Floats) -> Rows:
    """Choose the rows that are strongest in all, for beats that keep close to these lengths."""
    count, lead = len(strength), int(1.5 * lengths.max()) + 2
    scores, before = np.zeros(lead + count), np.zeros(count, np.intp)
    start = 0
    while start < count:
        gaps, costs, back = _gaps(round(4 * float(lengths[start])) / 4)
        stop = min(count, start + len(back))
        ways = scores[lead + start + back[: stop - start]] - costs
        before[start:stop] = gaps[ways.argmax(1)]
        scores[lead + start : lead + stop] = ways.max(1) + strength[start:stop]
        start = stop
    before = np.arange(count) - before
    last = min(count, int(lengths[-1]) + 1)
    beats = [count - last + int(scores[-last:].argmax())]
    while before[beats[-1]] >= 0:
        beats.append(int(before[beats[-1]]))
    return np.array(beats[::-1])


def best_path(gains: NDArray[Any], moves: NDArray[Any]) -> NDArray[np.intp]:
    """Return a state for each row of `gains`. `moves[to, before]` scores each step between two."""
    scores, trail = gains[0], []
    for gain in gains[1:]:
        ways = scores + moves
        trail.append(ways.argmax(1))
        scores = ways.max(1) + gain
    path = [int(scores.argmax())]
    for came_from in reversed(trail):
        path.append(int(came_from[path[-1]]))
    return np.array(path[::-1], np.intp)


@lru_cache(maxsize=256)
def _gaps(length: float) -> tuple[Rows, NDArray[np.float64], Rows]:
    """The rows that may part two beats, their costs, and where they lead back to.

    The last is for a run of rows so short that none of them can follow another.
    """
    gaps = np.arange(max(1, int(0.7 * length)), int(1.5 * length) + 1)
    return gaps, _TIGHTNESS * np.log(gaps / length) ** 2, np.arange(gaps[0])[:, None] - gaps
