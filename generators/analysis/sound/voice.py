"""One voice alone, as notes: its pitch by the YIN method, cut into steady stretches."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from generators.analysis.sound.spectra import ONSET_RATE, RATE, Floats, Windows, periodicity
from generators.analysis.sung import TimedNote

_VOICED = 0.3
"""A window that is less periodic than this, on YIN's scale from 0 to 1, is breath or silence."""
_QUIETEST = 0.06
"""Of a loud note's amplitude."""
_STEPS = 4
"""In a semitone: the pitches on which a note may settle."""
_FURTHEST = 1.5
"""Semitones. A scoop or a slip of an octave counts against a note no more than this."""
_NEW_NOTE = 6.5
"""What a change of note has to gain, in semitones times rows. A wide vibrato gains less."""
_DIP = 0.55
"""A level that sinks to this share of the peaks on both sides parts two notes of one pitch."""
_SHORTEST = 6
"""Rows: 70 ms."""
_IN_SCALE = np.array([0, 2, 4, 5, 7, 9, 11])
_LEAN = 0.2
"""Semitones by which a note between two others is drawn to the one in the tune's scale."""


def sung_notes(blocks: Iterable[Floats]) -> list[TimedNote]:
    """Find the notes in mono blocks at `spectra.RATE`, in order and without overlaps."""
    windows = Windows(1024, round(RATE / ONSET_RATE))
    rows = [periodicity(windows(block[0]), RATE) for block in blocks]
    pitch, roughness, level = np.concatenate([*rows, periodicity(windows(None), RATE)], axis=1)
    level /= np.percentile(level, 97) + 1e-9
    is_voiced = (roughness < _VOICED) & (level > _QUIETEST)
    notes = []
    for start, stop in _runs(is_voiced & ~_dips(level)):
        for first, last in _steady(pitch[start:stop]):
            held = slice(start + first, start + last)
            if last - first >= _SHORTEST:
                times = max(0, held.start - 1) / ONSET_RATE, (held.stop - 1) / ONSET_RATE
                middle = float(np.median(pitch[held]))
                force = min(float(level[held].max()), 1) ** 0.5
                notes.append(TimedNote(*times, middle, force))
    return _without_scoops(notes)


def in_tune(notes: list[TimedNote]) -> tuple[list[TimedNote], float]:
    """Return the notes on the pitches that were meant, and the singer's tuning in cents.

    A singer alone keeps to a scale of their own, which may sink or rise as they go.
    """
    pitch = np.array([note.pitch for note in notes])
    weight = np.array([min(note.end - note.start, 0.6) for note in notes])
    tonics = np.arange(0, 12, 0.05)
    away = (pitch[:, None, None] - tonics[:, None] - _IN_SCALE + 6) % 12 - 6
    tonic = tonics[(weight @ np.minimum(np.abs(away).min(2), 0.4) ** 2).argmin()]
    tuning = tonic - round(tonic)
    pull = np.convolve(weight * np.exp(2j * np.pi * (pitch - tuning)), np.hanning(25))[12:-12]
    drift = np.unwrap(np.angle(pull + 0.3 * weight.mean())) / (2 * np.pi)
    meant = pitch - tuning - (drift - np.round(np.median(drift)))
    is_in_scale = [np.isin((np.floor(meant) + up - round(tonic)) % 12, _IN_SCALE) for up in (0, 1)]
    meant += _LEAN * (is_in_scale[1].astype(int) - is_in_scale[0])
    tuned = [note._replace(pitch=round(p)) for note, p in zip(notes, meant.tolist(), strict=True)]
    return tuned, 100 * float(tuning)


def _runs(is_on: NDArray[np.bool_]) -> list[list[int]]:
    edges = np.nonzero(np.diff(is_on, prepend=False, append=False))[0]
    runs: list[list[int]] = edges.reshape(-1, 2).tolist()
    return [run for run in runs if run[1] - run[0] >= _SHORTEST]


def _dips(level: Floats) -> NDArray[np.bool_]:
    near = np.lib.stride_tricks.sliding_window_view(np.pad(level, 8, "edge"), 17)
    sides = np.minimum(near[:, :8].max(1), near[:, 9:].max(1))
    return np.asarray((level < _DIP * sides) & (level <= near[:, 4:13].min(1)))


def _steady(pitch: Floats) -> Iterator[tuple[int, int]]:
    """The rows of each note in one breath: a Viterbi search for the fewest steady pitches."""
    steps = np.unique(np.rint(pitch * _STEPS)) / _STEPS
    costs, since, best_since = np.zeros(len(steps)), np.zeros(len(steps), int), []
    for row, heard in enumerate(pitch):
        changed = costs.min() + _NEW_NOTE
        since[costs > changed] = row
        costs = np.minimum(costs, changed) + np.minimum(np.abs(steps - heard), _FURTHEST)
        best_since.append(int(since[costs.argmin()]))
    edges = [len(pitch)]
    while edges[-1]:
        edges.append(best_since[edges[-1] - 1])
    yield from zip(edges[:0:-1], edges[-2::-1], strict=True)


def _without_scoops(notes: list[TimedNote]) -> list[TimedNote]:
    """A short slide into a note is its start, and a drift of under a semitone is no new note."""
    kept: list[TimedNote] = []
    for note in notes:
        if kept and kept[-1].end == note.start:
            last = kept[-1]
            lengths, step = (last.end - last.start, note.end - note.start), note.pitch - last.pitch
            is_scoop = lengths[0] < min(0.11, lengths[1] / 2) and abs(step) < 3
            if is_scoop or abs(step) < 0.6:
                longer = note if lengths[1] > lengths[0] else last
                kept[-1] = longer._replace(start=last.start, end=note.end)
                continue
        kept.append(note)
    return kept
