"""Count how people write chords and melodies, and store the tables that the composer draws from.

    python benchmarks/fitting/learn_song_tables.py FOLDER

FOLDER holds chords.jsonl (a song a line: {"sections": [["a_verse", "I | IV IV V V"], ...]}) and
melody-counts.json. docs/figures.md says where they come from. Only counts are stored: no tune, and
no chart. A harmonic rhythm is kept only if several songs have it.
"""

import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

GENERATORS = Path(__file__).parents[2] / "generators"
CHORD_CREDIT = (
    "Counted by benchmarks/fitting/learn_song_tables.py from the McGill Billboard annotations "
    "(Burgoyne, Wild and Fujinaga; CC0), by way of CoCoPops."
)
MELODY_CREDIT = (
    "Counted by benchmarks/fitting/learn_song_tables.py from the Billboard and Rolling Stone "
    "(Temperley and de Clercq) transcriptions in CoCoPops."
)
KINDS = {"verse": "verse", "chorus": "chorus", "bridge": "bridge", "prechorus": "bridge"}
DEGREES = {"I": 0, "II": 2, "III": 4, "IV": 5, "V": 7, "VI": 9, "VII": 11}
ROW = 8  # half bars
FEWEST_SONGS, MOST_CHORDS, FEWEST_TIMES = 3, 5, 4

Tables = defaultdict[str, Counter[str]]


def triad(numeral: str, is_minor: bool) -> str:
    """As semitones above the tonic, with m for minor or diminished: "9m"."""
    match = re.fullmatch(r"([b#]?)([IV]+)(m|dim|sus)?", numeral)
    if not match:
        return ""
    root = (DEGREES[match[2]] + {"b": -1, "#": 1, "": 0}[match[1]]) % 12
    minor_in_key = root in ((0, 5) if is_minor else (2, 4, 9))
    return f"{root}{'m' * (minor_in_key if match[3] == 'sus' else bool(match[3]))}"


def sections(song: Mapping[str, Any]) -> Iterator[tuple[str, str, list[str]]]:
    """The first section of each kind, as its mode, its kind and a chord for each half bar."""
    numerals = Counter(word for _, chart in song["sections"] for word in chart.split())
    is_minor = numerals["Im"] > numerals["I"]
    seen = set()
    for label, chart in song["sections"]:
        name = label.partition("_")[2]
        bars = [bar.split() for bar in chart.split("|")]
        halves = [triad(bar[at], is_minor) for bar in bars for at in (0, len(bar) // 2)]
        if name in KINDS and name not in seen and len(halves) >= ROW and all(halves):
            seen.add(name)
            yield "minor" if is_minor else "major", KINDS[name], halves


def shape(row: list[str]) -> str:
    """Where chords change and come back: C C F F C C G G is aabbaacc."""
    order = list(dict.fromkeys(row))
    return "".join("abcdefgh"[order.index(chord)] for chord in row)


def chord_tables(songs: Iterable[Mapping[str, Any]]) -> dict[str, Tables]:
    shapes, openings, endings, moves, answers = (Tables(Counter) for _ in range(5))
    for song in songs:
        for mode, kind, halves in sections(song):
            first, second = halves[:ROW], halves[ROW : 2 * ROW]
            shapes[kind][shape(first)] += 1
            openings[f"{mode} {kind}"][first[0]] += 1
            endings[f"{mode} {kind}"][halves[-1]] += 1
            for old, new in sorted(set(pairwise(chord for chord, _ in groupby(halves)))):
                moves[f"{mode} {old}"][new] += 1
            if len(second) == ROW:
                head = "new ending" if first[: ROW // 2] == second[: ROW // 2] else "new"
                answers[kind]["same" if first == second else head] += 1
                if first != second:
                    shapes["answer"][shape(second)] += 1
                if head == "new":
                    openings[f"{mode} answer"][second[0]] += 1
    everywhere = sum(shapes.values(), Counter[str]())
    for counts in shapes.values():
        for name in list(counts):
            if everywhere[name] < FEWEST_SONGS or len(set(name)) > MOST_CHORDS:
                del counts[name]
    return {
        "shapes": shapes, "openings": openings, "endings": endings, "moves": moves,
        "answers": answers,
    }  # fmt: skip


def melody_tables(counts: Mapping[str, Any]) -> dict[str, Tables]:
    names = {
        "beats": "beat, by feel, beat of the bar and the beat before",
        "degrees": "semitones above the tonic, by mode and weight",
        "chord tones": "semitones above the root, by triad and weight",
        "between phrases": "move between phrases",
        "after a move": "move, by the move before",
        "from a degree": "move, by mode and semitones above the tonic",
    }
    tables = {name: Tables(Counter) for name in names}
    for name, source in names.items():
        for given, row in counts[source].items():
            if common := {what: times for what, times in row.items() if times >= FEWEST_TIMES}:
                tables[name][given].update(common)
    return tables


def store(path: Path, credit: str, tables: Mapping[str, Tables]) -> None:
    """As JSON, with a row of counts on each line."""
    parts = [f'"credit": {json.dumps(credit)}']
    for name, table in tables.items():
        rows = (
            f'  "{given}": {json.dumps(dict(table[given].most_common()))}'
            for given in sorted(table)
        )
        parts.append(f'"{name}": {{\n' + ",\n".join(rows) + "\n}")
    path.write_text("{\n" + ",\n".join(parts) + "\n}\n", encoding="utf-8")


def main(folder: Path) -> None:
    lines = (folder / "chords.jsonl").read_text(encoding="utf-8").splitlines()
    store(GENERATORS / "harmony/counts.json", CHORD_CREDIT, chord_tables(map(json.loads, lines)))
    counts = json.loads((folder / "melody-counts.json").read_text(encoding="utf-8"))
    store(GENERATORS / "compose/lead/counts.json", MELODY_CREDIT, melody_tables(counts))


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
