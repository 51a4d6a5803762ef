"""Fit the weights of generators/analysis/key/notes.py, and score them on held-out music.

    python benchmarks/fitting/key_weights.py REFERENCE [CACHE]

REFERENCE holds pop/ and folk/, as accuracy.py reads them, and songs/chords.jsonl: a song a line,
whose "sections" are pairs of a name and a chart in Roman numerals on the major scale.
It needs scipy. Reading music21's tunes takes three minutes, so the file CACHE keeps them.

A chart's weights are fitted to the charts and a song's to the pop files, each scored by ten-fold
cross-validation. A tune's are fitted to music21's three books of fiddle tunes, and scored on
folk/ and on each book when it is left out.
"""

import json
import pickle
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any, NamedTuple
from unittest import mock

import numpy as np
from scipy.optimize import minimize

from companion.storage.midi_files import read_midi
from generators.analysis.analysis import analyze
from generators.analysis.evidence.beats import Triad
from generators.analysis.key import notes as keys
from generators.analysis.key import same_triad
from generators.music.meter import QUARTER, Meter
from generators.music.performance import MeterChange, Performance, PlayedNote, TempoChange, Track
from generators.music.pitch import Key, Mode, NoteName
from generators.music.qualities import Quality

BOOKS = {"ryansMammoth": 3, "airdsAirs": 3, "oneills1850": 6}
"""Every so manyth tune of each is used."""
FOLDS, SHUFFLES = 10, 3
SHRINKAGE = 0.01
"""The cost of a weight's square, in units of its clue's spread."""
CHART_CLUES = ("notes", "melody", "tonic chord", "cadences", "first chord")
SONG_CLUES = ("notes", "melody", "tonic chord", "major dominant", "last note", "minor")
"""Those that are fitted. The others are set by reason: no label names a mode, few of these songs
are vamps, and the charts fade out, and are less often in minor than demos are."""
MAY_BE_NEGATIVE = ("mode", "minor")
DEGREES = {"I": 0, "II": 2, "III": 4, "IV": 5, "V": 7, "VI": 9, "VII": 11}


class Case(NamedTuple):
    clues: keys.Clues
    key: Key


class FoundError(Exception):
    """Stops an analysis once it has gathered the clues."""


def case_of(performance: Performance, key: Key) -> Case:
    def stop(clues: keys.Clues, *_: object) -> None:
        raise FoundError(clues)

    try:
        with mock.patch.object(keys, "key_by_clues", stop):
            analyze(performance)
    except FoundError as found:
        return Case(found.args[0], key)
    raise AssertionError("the analysis looked for no key")


def labelled(folder: Path) -> list[Case]:
    labels = json.loads((folder / "labels.json").read_text(encoding="utf-8"))
    return [
        case_of(read_midi(folder / name).performance, Key.parse(label["key"]))
        for name, label in labels.items()
    ]


def charts(path: Path) -> Iterator[Case]:
    for line in path.read_text(encoding="utf-8").splitlines():
        chords, lengths = [], [0.0] * 12
        for bar in " | ".join(chart for _, chart in json.loads(line)["sections"]).split("|"):
            for word in bar.split():
                if match := re.match(r"([b#]?)([IV]+|[iv]+)", word):
                    root = DEGREES[match[2].upper()] + {"b": -1, "#": 1, "": 0}[match[1]]
                    quality = Quality.MAJOR if match[2].isupper() else Quality.MINOR
                    chords.append(keys.HeldTriad(Triad(root % 12, quality), 48 // len(bar.split())))
                    for above in (0, *quality.semitones):  # the bass doubles the root
                        lengths[(root + above) % 12] += chords[-1].ticks
        mode = Mode.MINOR if lengths[3] > lengths[4] else Mode.MAJOR
        yield Case(keys.song_clues(lengths, [], chords, None), Key.of(0, mode))


def book(name: str) -> Iterator[tuple[Performance, Key]]:
    from music21 import common, converter

    files = sorted((common.getCorpusFilePath() / name).glob("*.abc"))
    texts = (re.split(r"(?m)^(?=X:)", file.read_text("utf-8", "replace")) for file in files)
    for text in [tune for tunes in texts for tune in tunes if tune.startswith("X:")][
        :: BOOKS[name]
    ]:
        if not (key := re.search(r"(?m)^K: *([A-G][b#]?) *([A-Za-z]{0,3})", text)):
            continue
        score: Any = converter.parse(text, format="abc")
        tune = score.parts[0].stripTies().flatten()
        notes = [
            PlayedNote(
                round(note.offset * QUARTER),
                round((note.offset + note.quarterLength) * QUARTER),
                max(pitch.midi for pitch in note.pitches),
                80,
                0,
            )
            for note in tune.notes
            if note.quarterLength and note.pitches
        ]
        signature = tune.getElementsByClass("TimeSignature")[0]
        meters = (MeterChange(0, Meter(signature.numerator, signature.denominator)),)
        tempos, tracks = (TempoChange.from_bpm(0, 120),), (Track.of("Tune", notes),)
        mode = Mode.MINOR if key[2].lower() in ("m", "min", "dor", "aeo", "phr") else Mode.MAJOR
        yield (
            Performance("", QUARTER, notes[-1].end, tempos, meters, tracks),
            Key(NoteName.parse(key[1]), mode),
        )


def fitted(
    cases: Sequence[Case], table: Mapping[str, float], names: Sequence[str]
) -> dict[str, float]:
    """Fit these of a table's weights, to make the labelled tonic triads key_by_clues (a logit)."""
    rest = np.zeros((len(cases), 48))
    clues = np.zeros((len(cases), 48, len(names)))
    is_possible, is_right = np.zeros((2, len(cases), 48), bool)
    for row, case in enumerate(cases):
        for column, (key, own) in enumerate(case.clues.items()):
            clues[row, column] = [own[name] for name in names]
            rest[row, column] = sum(table[name] * own[name] for name in table if name not in names)
            is_possible[row, column], is_right[row, column] = True, same_triad(key, case.key)
    spread = clues[is_possible].std(axis=0) + 1e-9
    clues /= spread

    def cost(weights: Any) -> tuple[float, Any]:
        scores = clues @ weights + rest
        odds = np.exp(scores - scores.max(axis=1, keepdims=True)) * is_possible + 1e-300
        right = odds * is_right
        surprise = np.log(odds.sum(axis=1) / right.sum(axis=1)).sum()
        pull = odds / odds.sum(axis=1, keepdims=True) - right / right.sum(axis=1, keepdims=True)
        slope = np.einsum("ck,ckn->n", pull, clues)
        return surprise + SHRINKAGE * weights @ weights, slope + 2 * SHRINKAGE * weights

    bounds = [(None if name in MAY_BE_NEGATIVE else 0, None) for name in names]
    best = minimize(cost, np.zeros(len(names)), jac=True, bounds=bounds).x / spread
    return {**table, **{name: round(float(w), 1) for name, w in zip(names, best, strict=True)}}


def hits(cases: Sequence[Case], weights: Mapping[str, float]) -> list[bool]:
    """A few bare tunes are heard as songs with chords, and are judged as the product does."""
    return [
        same_triad(
            keys.key_by_clues(case.clues, weights if _fits(case, weights) else keys.SONG_WEIGHTS),
            case.key,
        )
        for case in cases
    ]


def _fits(case: Case, weights: Mapping[str, float]) -> bool:
    return next(iter(case.clues.values())).keys() == weights.keys()


def cross_validated(
    name: str, cases: list[Case], table: Mapping[str, float], names: Sequence[str]
) -> None:
    found = []
    for seed in range(SHUFFLES):
        shuffled = Random(seed).sample(cases, len(cases))
        for fold in range(FOLDS):
            rest = [case for index, case in enumerate(shuffled) if index % FOLDS != fold]
            found += hits(shuffled[fold::FOLDS], fitted(rest, table, names))
    print(f"{len(cases)} {name}: {fmean(found):.1%}", fitted(cases, table, names))


def songs(reference: Path) -> None:
    chords = list(charts(reference / "songs" / "chords.jsonl"))
    cross_validated("charts", chords, keys.CHART_WEIGHTS, CHART_CLUES)
    cross_validated("pop files", labelled(reference / "pop"), keys.SONG_WEIGHTS, SONG_CLUES)


def tunes(reference: Path, cache: Path | None) -> None:
    if cache and cache.exists():
        read = pickle.loads(cache.read_bytes())
    else:
        read = {name: list(book(name)) for name in BOOKS}
        if cache:
            cache.write_bytes(pickle.dumps(read))
    books = {name: [case_of(*tune) for tune in own] for name, own in read.items()}

    def without(left_out: str) -> dict[str, float]:
        cases = (case for name, own in books.items() if name != left_out for case in own)
        return fitted(
            [c for c in cases if _fits(c, keys.TUNE_WEIGHTS)],
            keys.TUNE_WEIGHTS,
            list(keys.TUNE_WEIGHTS),
        )

    for name, cases in {**books, "folk": labelled(reference / "folk")}.items():
        print(f"{len(cases)} tunes of {name}: {fmean(hits(cases, without(name))):.1%}")
    print("TUNE_WEIGHTS =", without(""))


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit(__doc__)
    songs(Path(sys.argv[1]))
    tunes(Path(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2:] else None)
