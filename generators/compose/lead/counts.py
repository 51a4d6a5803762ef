"""How often singers do each thing, as counted in human songs (counts.json)."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path


@cache
def _tables() -> Mapping[str, Mapping[str, Mapping[str, int]]]:
    tables: dict[str, dict[str, dict[str, int]]] = json.loads(
        Path(__file__).with_name("counts.json").read_text(encoding="utf-8")
    )
    return tables


@cache
def shares(table: str, given: str) -> Mapping[str, float]:
    """One row of a table, adding up to 1. It is empty where too few were counted."""
    counts = _tables()[table].get(given, {})
    total = sum(counts.values())
    return {what: count / total for what, count in counts.items()}
