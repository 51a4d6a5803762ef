"""MIDI files as midicsv reads them: a parser that shares nothing with ours or with mido."""

import csv
import re
import subprocess
from typing import NamedTuple

from tests.needs import program


class Row(NamedTuple):
    track: int
    tick: int
    kind: str
    values: tuple


def rows(content):
    done = subprocess.run([program("midicsv")], input=content, capture_output=True, check=True)
    assert not done.stderr
    lines = done.stdout.decode("latin-1").split("\n")[:-1]
    return [
        Row(int(track), int(tick), kind, tuple(_value(kind, value) for value in values))
        for track, tick, kind, *values in csv.reader(lines, skipinitialspace=True)
    ]


def of_kind(table, kind):
    return [(row.tick, *row.values) for row in table if row.kind == kind]


def by_name(table):
    """The rows of each track after the first, by the track's name."""
    names = {row.track: row.values[0] for row in table if row.kind == "Title_t" and row.track > 1}
    return {name: [row for row in table if row.track == track] for track, name in names.items()}


def _value(kind, text):
    if not kind.endswith("_t"):
        return int(text) if re.fullmatch(r"-?\d+", text) else text
    plain = re.sub(r"\\([0-7]{3}|\\)", lambda m: "\\" if m[1] == "\\" else chr(int(m[1], 8)), text)
    return plain.encode("latin-1").decode("utf-8")
