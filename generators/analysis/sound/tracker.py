"""Finding the beats: a few pulses are followed, and the one that feels most like a beat is taken.

Most mistakes in beat tracking are a pulse that is really there: twice as fast, half as fast, or on
the off-beats. So each is tracked to the end and then judged as a whole.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from generators.analysis.sound import pulse
from generators.analysis.sound.cues import (
    HIGH,
    LATE,
    LOW,
    Cues,
    Seconds,
    between,
    change,
    is_in_thirds,
)
from generators.analysis.sound.spectra import ONSET_RATE, Floats

WEIGHTS = {
    "fast": 0.62,  # octaves above a walking tempo
    "extreme": -0.4,  # the same, squared
    "repeats": 3.65,  # the onsets come again a beat later
    "pairs": 0.49,  # and two beats later
    "struck": 0.59,  # onsets on the beats
    "all struck": 1.2,  # on every one of them
    "halves": 0.12,  # onsets half-way, straight or swung
    "quarters": -0.58,
    "thirds": -0.68,
    "low": 0.68,  # kick and bass on the beats
    "high": 0.45,  # cymbals and picks
    "chords": 0.63,  # the chords change on the beats, and not between them
    "bass notes": 0.06,
    "backbeat": 2.53,  # every other beat has the same colour
    "bars": 1.75,  # every fourth one even more so
    "unsteady": -3.3,
    "changes": 0.66,  # the chords move on from beat to beat, and from bar to bar
    "bare and extreme": -1.75,  # without drums, few songs are very fast or slow
    "bare and low": 1.07,  # and the bass has to mark the beat
}
"""What speaks for a pulse, in log odds. benchmarks/fitting/fit_recordings.py learns them."""

_OPENS = 0.7
"""Most songs start on a beat. Clips that are cut from songs cannot teach this."""

USUAL_TEMPOS = (54.0, 220.0)
_CLEAR = 0.1
"""From this clarity on, there is no doubt that the music has a beat."""
_WALKING = 115.0
_PULSES = 5
_NONE = 0.3
"""Of the usual onsets. Less than this is as good as none, however clean the recording."""
_FEWEST_BEATS = 4
_STIFFNESS = 2.0
"""How far a beat's neighbours pull it into line, against a usual onset's hold on it."""


class Pulse(NamedTuple):
    seconds: Seconds
    cues: dict[str, float]
    """A value for each of `WEIGHTS`."""
    opens: bool
    """Whether the music starts on one of its beats."""

    @property
    def tempo(self) -> float:
        return 60 / float(np.median(np.diff(self.seconds)))

    @property
    def score(self) -> float:
        return _OPENS * self.opens + sum(WEIGHTS[name] * cue for name, cue in self.cues.items())


class Beats(NamedTuple):
    seconds: Seconds
    """From the start of the recording to its end, through any silence."""
    chance: float
    """From 0 to 1: that this pulse, and none of the others, is the beat."""


class Tracker:
    """Follows the pulses of one recording."""

    def __init__(self, cues: Cues, opening: float | None = None) -> None:
        """`opening` is the second at which the music is heard to start, if it is."""
        self.cues, self.opening = cues, opening
        self._felt = pulse.salience(pulse.repeats(cues.rises))
        self._overall = self._felt.mean(0)
        self.clarity = float(self._overall[USUAL_TEMPOS[0] <= pulse.TEMPOS].max())
        """From 0 to 1: how well the onsets repeat at any tempo. Speech is near 0."""

    def beats(self, within: tuple[float, float] = USUAL_TEMPOS) -> Beats | None:
        """Find the likeliest beats between two tempos, or None if there is too little for any."""
        if not (pulses := self.pulses(within)):
            return None
        best = max(pulses, key=lambda found: found.score)
        odds = np.exp([2 * (found.score - best.score) for found in pulses])
        agreeing = [_share_alike(found.seconds, best.seconds) > 0.8 for found in pulses]
        chance = float(odds[agreeing].sum() / odds.sum()) * min(1, self.clarity / _CLEAR)
        return Beats(self._evened(best.seconds), max(chance, 0.0))

    def off_beats(self, beats: Seconds) -> Seconds:
        """Return the beats that lie between these."""
        return self._evened(self._off_beats(beats))

    def pulses(self, within: tuple[float, float] = USUAL_TEMPOS) -> list[Pulse]:
        """Track the strongest tempos between two, each on its beats and on its off-beats."""
        found = []
        for tempo in self._tempos(*within):
            lengths = pulse.periods(self._felt, tempo, len(self.cues.strength))
            seconds = pulse.beat_rows(self.cues.strength, lengths) / ONSET_RATE + LATE
            if len(seconds) > _FEWEST_BEATS:
                found += [self._judged(beats) for beats in (seconds, self._off_beats(seconds))]
        return found

    def _tempos(self, slowest: float, fastest: float) -> list[float]:
        felt, tempos = self._overall, pulse.TEMPOS
        order = np.argsort(0.05 * np.log2(tempos / _WALKING) ** 2 - felt, kind="stable")
        peaks = [
            float(tempos[n])
            for n in order
            if slowest <= tempos[n] <= fastest and felt[n] >= felt[max(0, n - 6) : n + 7].max()
        ][:_PULSES] or [(slowest * fastest) ** 0.5]
        for tempo in (peaks[0] * 2, peaks[0] / 2):
            if slowest <= tempo <= fastest and np.abs(np.log2(tempo / np.array(peaks))).min() > 0.1:
                peaks.append(tempo)
        return peaks

    def _off_beats(self, beats: Seconds) -> Seconds:
        """The strongest pulse between these beats, which in a shuffle is not half-way."""
        times = np.arange(len(self.cues.strength)) / ONSET_RATE + LATE
        phase = np.interp(times, beats, np.arange(len(beats))) % 1
        clear = np.clip(8 * (0.32 - np.abs(phase - 0.5)), 0, 1)
        strength = clear * self.cues.strength + 0.3 * np.sin(np.pi * phase)
        lengths = np.interp(times, between(beats, 0.5), np.diff(beats)) * ONSET_RATE
        rows = pulse.beat_rows(strength.astype(np.float32), lengths.astype(np.float32))
        return rows / ONSET_RATE + LATE

    def _felt_at(self, tempo: float) -> float:
        near = np.abs(np.log2(pulse.TEMPOS / tempo)) < 0.03
        return float(self._overall[near].max()) if near.any() else 0.0

    def _judged(self, beats: Seconds) -> Pulse:
        cues, gaps = self.cues, np.diff(beats)
        tempo, strongest = 60 / float(np.median(gaps)), max(float(self._overall.max()), 1e-3)
        anywhere = np.concatenate([between(beats, share) for share in np.arange(12) / 12])

        def lift(curve: Floats, *shares: float) -> float:
            there = np.mean([cues.peaks_at(curve, between(beats, s)).mean() for s in shares])
            return float(np.log(max(there / (cues.peaks_at(curve, anywhere).mean() + 0.01), _NONE)))

        def changes(chroma: Floats) -> float:
            on, off = (
                np.mean(change(chroma, at - 0.4, at, at + 0.4) ** 2) + 1e-4
                for at in (beats, between(beats, 0.5))
            )
            return float(np.clip(np.log(on / off), -2, 2))

        def moves(count: int) -> float:
            reach = count * float(np.median(gaps))
            return float(
                np.log(change(cues.chroma, beats - reach, beats, beats + reach).mean() + 0.01)
            )

        def unlike(lag: int) -> float:
            apart = np.linalg.norm(colours - np.roll(colours, lag, axis=0), axis=1)
            return float(np.log(apart.mean() + 0.05))

        colours, usual = cues.colours[cues.rows_at(beats)], cues.peaks_at(cues.strength, anywhere)
        struck = cues.peaks_at(cues.strength, beats) / (usual.mean() + 1e-9)
        halves = max(lift(cues.strength, 1 / 2), lift(cues.strength, 2 / 3))
        thirds, pace = lift(cues.strength, 1 / 3, 2 / 3), np.log2(tempo / _WALKING)
        if is_in_thirds(cues, beats):  # then the thirds are its eighths, and set its pace
            halves, thirds, pace = thirds, lift(cues.strength, 1 / 2), pace + np.log2(1.5)
        values = {
            "fast": pace,
            "extreme": pace**2,
            "repeats": self._felt_at(tempo) / strongest,
            "pairs": self._felt_at(tempo / 2) / strongest,
            "struck": lift(cues.strength, 0),
            "all struck": np.log(struck + 0.3).mean(),
            "halves": halves,
            "quarters": lift(cues.strength, 1 / 4, 3 / 4),
            "thirds": thirds,
            "low": lift(cues.jumps[:, LOW].sum(1), 0),
            "high": lift(cues.rises[:, HIGH].sum(1), 0),
            "chords": changes(cues.chroma),
            "bass notes": changes(cues.bass_chroma),
            "backbeat": unlike(1) - min(unlike(2), unlike(3)),
            "bars": unlike(2) - min(unlike(3), unlike(4)),
            "changes": moves(1) + moves(4),
            "unsteady": np.log(np.abs(np.diff(gaps)).mean() / gaps.mean() + 0.02),
        }
        bare = np.interp(cues.spectra.in_tune, (0.4, 0.75), (0, 1))
        values |= {f"bare and {name}": bare * values[name] for name in ("extreme", "low")}
        opens = self.opening is not None and bool(np.abs(beats - self.opening).min() < 0.07)
        return Pulse(beats, {name: float(value) for name, value in values.items()}, opens)

    def _evened(self, beats: Seconds) -> Seconds:
        """Draw each beat towards the line of its neighbours, the more so if nothing marks it."""
        hold = np.clip(self.cues.peaks_at(self.cues.strength, beats), 0.2, 4)
        even = beats.copy()
        step = 1 / (hold + 16 * _STIFFNESS)
        for _ in range(200):
            bend = np.convolve(np.diff(even, 2), (1, -2, 1))
            even -= step * (hold * (even - beats) + _STIFFNESS * bend)
        return even


def _share_alike(one: Seconds, other: Seconds) -> float:
    """The share of two pulses' beats that lie within 70 ms of the other's."""
    after = np.clip(np.searchsorted(other, one), 1, len(other) - 1)
    apart = np.minimum(np.abs(other[after] - one), np.abs(other[after - 1] - one))
    return 2 * int((apart < 0.07).sum()) / (len(one) + len(other))
