"""Learn the weights for beats, downbeats and keys, and score them on clips that were left out.

    python benchmarks/fitting/fit_recordings.py LABELS.json FOLDER [LABELS.json FOLDER ...]

LABELS maps a file's name to its "key", and its "beats" and "downbeats" in seconds. The first set is
real recordings, and counts most. The figures are from ten-fold cross-validation: each clip goes
through the whole analysis with weights that were learned without it. Needs mir_eval.
"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from mir_eval import beat

from companion.demos.recordings import MeasuredRecording
from generators.analysis.corrections import NO_CORRECTIONS
from generators.analysis.key import spectra
from generators.analysis.report import as_json
from generators.analysis.sound import downbeats, sounding, tracker
from generators.analysis.sound.cues import Cues
from generators.music.pitch import Key, Mode

_FOLDS = 10
_SHRINK = 2.0
"""How hard weights are pulled towards nothing, in clips' worth."""
_MADE = 0.3
"""What a made clip counts for, beside a real one."""
_PICKY = 12
"""A pulse that scores 0.1 less than the best is a third as good an answer."""

Choice = tuple[Any, Any]
"""The cues of each option, and the share of the right answer that each option has."""


class Clip(NamedTuple):
    group: str
    label: dict[str, Any]
    measured: MeasuredRecording
    pulses: list[Choice]
    bars: list[Choice]
    keys: list[Choice]

    @classmethod
    def of(
        cls, group: str, say: float, label: dict[str, Any], measured: MeasuredRecording
    ) -> "Clip":
        cues, seconds = Cues(measured.spectra), np.array(label["beats"])
        pulses = tracker.Tracker(cues).pulses()
        right = np.exp([_PICKY * f_measure(seconds, pulse.seconds) for pulse in pulses])
        table = np.array([[pulse.cues[name] for name in tracker.WEIGHTS] for pulse in pulses])
        starts = np.searchsorted(seconds, label.get("downbeats", []))
        rows = np.split(downbeats.downbeat_cues(cues, seconds), starts)[1:-1]
        bars = [(bar, say * np.eye(len(bar))[0] / len(rows)) for bar in rows if len(bar) > 1]
        keys = []
        if "key" in label:
            heard = sounding.beat_pitches(cues.spectra, sounding.sounding(cues.spectra), seconds)
            both = np.array(spectra.cues([beat.chroma for beat in heard if any(beat.chroma)]))
            by_mode = np.hstack([both * (np.arange(24) // 12 == m)[:, None] for m in (0, 1)])
            keys = [(by_mode, say * np.eye(24)[_index_of(label["key"])])]
        return cls(group, label, measured, [(table, say**0.5 * right / right.sum())], bars, keys)


def _index_of(name: str) -> int:
    key = Key.parse(name)
    return key.tonic.pitch_class + 12 * key.mode.has_minor_third


def f_measure(labelled: Any, found: Any) -> float:
    return float(beat.f_measure(*(beat.trim_beats(np.array(side)) for side in (labelled, found))))


def fitted(choices: Sequence[Choice]) -> Any:
    """The weights under which the right options are likeliest, by damped Newton steps."""
    most, count = max(len(table) for table, _ in choices), choices[0][0].shape[1]
    cues, right = np.zeros((len(choices), most, count)), np.zeros((len(choices), most))
    absent = np.full(right.shape, -99.0)
    for n, (table, shares) in enumerate(choices):
        cues[n, : len(table)], right[n, : len(table)] = table - table.mean(0), shares
        absent[n, : len(table)] = 0
    scale = cues[absent == 0].std(0)
    cues, weights, say = cues / scale, np.zeros(count), right.sum(1, keepdims=True)
    for _ in range(25):
        chances = np.exp(cues @ weights + absent)
        chances /= chances.sum(1, keepdims=True)
        slope = np.einsum("ck,ckf->f", say * chances - right, cues) + _SHRINK * weights
        spread = cues - np.einsum("ck,ckf->cf", chances, cues)[:, None]
        spread = (spread * np.sqrt(say * chances)[:, :, None]).reshape(-1, count)
        weights -= 0.4 * np.linalg.solve(spread.T @ spread + _SHRINK * np.eye(count), slope)
    return weights / scale


def learn(clips: Sequence[Clip]) -> None:
    """Put the weights that suit these clips in place of the product's."""
    pulses, bars, keys = (
        fitted([choice for clip in clips for choice in getattr(clip, kind)]).round(2).tolist()
        for kind in ("pulses", "bars", "keys")
    )
    tracker.WEIGHTS.update(zip(tracker.WEIGHTS, pulses, strict=True))
    downbeats.WEIGHTS.update(zip(downbeats.WEIGHTS, bars, strict=True))
    half = len(keys) // 2
    spectra.WEIGHTS.update({Mode.MAJOR: tuple(keys[:half]), Mode.MINOR: tuple(keys[half:])})


def scores(clip: Clip) -> dict[str, float]:
    demo = clip.measured.demo(NO_CORRECTIONS)
    found, label = as_json(demo.heard, demo.performance), clip.label
    scored = {"beats": f_measure(label["beats"], found["beat_seconds"])}
    if "downbeats" in label:
        scored["downbeats"] = f_measure(label["downbeats"], found["bar_seconds"])
    if "key" in label:
        scored["key"] = _index_of(label["key"]) == _index_of(str(found["key"]))
    return scored


def cross_validate(clips: Sequence[Clip]) -> None:
    results: dict[tuple[str, str], list[float]] = {}
    for fold in range(_FOLDS):
        learn([clip for n, clip in enumerate(clips) if n % _FOLDS != fold])
        for clip in clips[fold::_FOLDS]:
            for name, score in scores(clip).items():
                results.setdefault((clip.group, name), []).append(score)
    for (group, name), values in results.items():
        print(f"{group}: {name} {fmean(values):.3f} on {len(values)} clips")
    learn(clips)
    for module in (tracker, downbeats, spectra):
        print(f"{module.__name__}.WEIGHTS = {module.WEIGHTS}")


def main(paths: Sequence[Path]) -> None:
    clips = []
    for labels, folder in zip(paths[::2], paths[1::2], strict=True):
        say = 1 if labels == paths[0] else _MADE
        for name, label in json.loads(labels.read_text(encoding="utf-8")).items():
            measured = MeasuredRecording.of(next(folder.rglob(name)))
            clips.append(Clip.of(folder.name, say, label, measured))
    cross_validate(clips)


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]]) if sys.argv[2:] else sys.exit(__doc__)
