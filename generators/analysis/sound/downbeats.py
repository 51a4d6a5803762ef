"""Finding the bar lines among the beats: where chords and bass change, and the kick falls."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from generators.analysis.sound.cues import (
    HIGH,
    LOW,
    MIDDLE,
    Cues,
    Seconds,
    averaged,
    between,
    change,
    folded,
)
from generators.analysis.sound.pulse import best_path
from generators.analysis.sound.spectra import ONSET_RATE, Floats
from generators.analysis.sung import TimedNote

WEIGHTS = {
    "chord": 0.1,  # changes from the last beat to this one
    "chord, wide": 0.21,  # from the last two to the next two
    "bass": 0.43,
    "bass, wide": 0.09,
    "root": 0.45,  # the bass plays the root of the chord that follows
    "home": 0.05,  # or the note that it plays most
    "tune": 0.35,  # the high notes change
    "low": 0.53,  # onsets
    "middle": -0.13,
    "high": -0.15,
    "cymbal": 0.01,  # rings on through the beat
    "snare": -0.31,  # the level of the noisy bands
    "held": 0.34,  # little else starts within this beat
    "louder": 0.16,  # than the beat before
}
"""Log odds that a beat starts a bar, for each standard deviation of a cue.
benchmarks/fitting/fit_recordings.py learns them."""
_USUAL_ODDS = -1.5
_OPENS = 3.0
"""Most songs start on a downbeat. Clips that are cut from songs cannot teach this."""

_TUNE_OPENS, _LONG_NOTE = 1.5, 1.5
"""Half of all tunes start on a pickup."""

_TRIADS = np.array(
    [np.isin((np.arange(12) - root) % 12, (0, third, 7)) for third in (3, 4) for root in range(12)]
)
_ODD_BAR = 12.0
"""A bar with beats missing or added has to gain this much in log odds."""
_IN_THREE = -0.12
_REPEATS_IN_THREE = 1.5
"""For each beat: waltzes are rare, unless the sound comes again after three beats, not four."""


class Downbeats(NamedTuple):
    downbeats: list[int]
    """Indexes of beats."""
    beats: int
    """In a usual bar."""
    chance: float
    """From 0 to 1: that the bars start on these beats, if the beats are right."""


def find_bars(
    cues: Cues,
    beats: Seconds,
    sizes: Sequence[int] = (4, 3),
    first: int | None = None,
    *,
    opens: bool = False,
    tune: Sequence[TimedNote] = (),
) -> Downbeats:
    """Find bars of one of `sizes` beats. With the index of a `first` downbeat, all are whole.

    `opens` says that the music is heard to start on the first of these beats. A `tune` that
    is all there is has no bass and no chords, so its long notes tell instead.
    """
    if tune:
        down = _long_notes(tune, beats)
        down[0] += _TUNE_OPENS * opens
    else:
        down = downbeat_cues(cues, beats) @ np.array(list(WEIGHTS.values()))
        down = np.clip(down + _USUAL_ODDS, -4, 4)
        down[0] = _OPENS if opens else min(down[0], 0)  # its cues have nothing to compare with
    in_three = _IN_THREE + _REPEATS_IN_THREE * _repeats_in_three(cues, beats) / (3 if tune else 1)
    found = []
    for size in sizes:
        gains = np.zeros((len(beats), size), np.float32)
        gains[:, 0] += down
        if size == 3:
            gains += in_three
        at = np.arange(len(beats))
        places = _places(gains)
        totals = np.array([gains[at, (places + shift) % size].sum() for shift in range(size)])
        odd_bars = int((np.diff(places) % size != 1 % size).sum())
        found.append((totals[0] - _ODD_BAR * odd_bars, size, places, totals))
    _, size, places, totals = max(found, key=lambda way: way[0])
    if first is not None:
        return Downbeats(list(range(first, len(beats), size)), size, 1.0)
    # Bars repeat, so more of them are not that much more evidence.
    odds = np.exp(np.minimum(totals - totals[0], 0) / max(1.0, len(beats) / 12))
    return Downbeats(np.nonzero(places == 0)[0].tolist() or [0], size, float(1 / odds.sum()))


def downbeat_cues(cues: Cues, beats: Seconds) -> Floats:
    """Return (beats, `WEIGHTS`): each cue against the beats beside it, in standard deviations."""
    gap = float(np.median(np.diff(beats)))

    def later(count: float) -> Seconds:
        edges = np.concatenate(([beats[0] - 8 * gap], beats, [beats[-1] + 8 * gap]))
        places = np.concatenate(([-8], np.arange(len(beats)), [len(beats) + 7]))
        return np.asarray(np.interp(np.arange(len(beats)) + count, places, edges))

    def changed(chroma: Floats, count: int) -> Floats:
        return np.sqrt(np.abs(change(chroma, later(-count), beats, later(count))))

    def level(count: int) -> Floats:
        heard = averaged(cues.spectra.levels, later(count), later(count + 1), ONSET_RATE).sum(1)
        return np.asarray(np.log(heard + 0.05 * heard.mean() + 1e-9))

    bass = averaged(cues.bass_chroma, beats, later(0.6)) ** 2
    bass /= np.linalg.norm(bass, axis=1, keepdims=True) + 1e-12
    roots = (averaged(cues.chroma, beats, later(3)) @ _TRIADS.T).argmax(1) % 12
    columns = {
        "chord": changed(cues.chroma, 1),
        "chord, wide": changed(cues.chroma, 2),
        "bass": changed(cues.bass_chroma, 1),
        "bass, wide": changed(cues.bass_chroma, 2),
        "root": bass[np.arange(len(bass)), roots],
        "home": bass @ bass.mean(0),
        "tune": changed(folded(cues.spectra.pitches, range(60, 90), 1), 1),
        "low": np.sqrt(cues.peaks_at(cues.jumps[:, LOW].sum(1), beats)),
        "middle": np.sqrt(cues.peaks_at(cues.jumps[:, MIDDLE].sum(1), beats)),
        "high": np.sqrt(cues.peaks_at(cues.rises[:, HIGH].sum(1), beats)),
        "cymbal": np.log(
            averaged(cues.spectra.levels[:, 6], later(0.2), later(1), ONSET_RATE) + 1e-5
        ),
        "snare": cues.colours[cues.rows_at(beats), 4:7].sum(1),
        "held": -averaged(cues.strength, later(0.15), later(0.85), ONSET_RATE),
        "louder": level(0) - level(-1),
    }
    table = np.stack([columns[name] for name in WEIGHTS], axis=1)
    padded = np.pad(table, ((2, 2), (0, 0)), "reflect")
    around = sum(share * padded[n : n + len(table)] for n, share in enumerate((1, 2, 2, 2, 1))) / 8
    scaled: Floats = (table - around) / ((table - around).std(0) + 0.1 * table.std(0) + 1e-6)
    return scaled


def _long_notes(tune: Sequence[TimedNote], beats: Seconds) -> Floats:
    """Log odds of a downbeat, by the note that starts on each beat: long, and after a shorter."""
    starts = np.interp([note.start for note in tune], beats, np.arange(len(beats)), left=-1)
    lengths = np.array([note.end - note.start for note in tune]) / np.median(np.diff(beats))
    longer = np.diff(np.log(lengths + 0.1), prepend=np.log(lengths[0] + 0.1))
    weights, is_on = np.zeros(len(beats), np.float32), np.abs(starts - np.rint(starts)) < 0.2
    is_on &= starts >= 0
    weight = np.sqrt(np.minimum(lengths, 2)) + 0.4 * np.clip(longer, -1, 1)
    weights[np.rint(starts[is_on]).astype(int)] = weight[is_on]
    return np.asarray(_LONG_NOTE * (weights - weights.mean() - 0.2))


def _repeats_in_three(cues: Cues, beats: Seconds) -> float:
    """How much more alike beats are three and six apart than four and eight, in log units."""
    if len(beats) < 14:
        return 0.0
    halves = [between(beats, share) for share in (0, 0.5)]
    onsets = np.concatenate([np.sqrt(cues.peaks_at(cues.jumps, at)) for at in halves], axis=1)

    def unlike(lag: int) -> float:
        return float(np.log(np.linalg.norm(onsets[lag:] - onsets[:-lag], axis=1).mean() + 0.05))

    return min(unlike(4), unlike(8)) - min(unlike(3), unlike(6))


def _places(gains: Floats) -> NDArray[np.intp]:
    """Each beat's place in its bar, from 0, by a Viterbi search over (beats, places) of gains."""
    size = gains.shape[1]
    moves = np.full((size, size), -np.inf)  # to, from
    moves[0], moves[-1, -1] = -_ODD_BAR, -_ODD_BAR
    moves[np.arange(size), np.arange(size) - 1] = 0
    return best_path(gains, moves)
