"""The chord symbols that a file carries: as texts, as markers or among its words."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import median

from generators.music.chords import NO_CHORD, Chord, ChordChange
from generators.music.errors import CompanionError
from generators.music.performance import Marker
from midi_out.smf.decode import FileTrack, metas
from midi_out.smf.meta import Meta
from midi_out.smf.text import FileText

_FEWEST_CHORDS, _NEARLY_ALL = 4, 0.8
"""Beside other texts, such as a DAW adds, or in any track but the first."""
_REHEARSAL_MARK = re.compile(r"[A-H][1-6]?")
_LONGEST_CHORD = 8
"""Quarters. Letters that usually stand further apart, and start with A, are rehearsal marks."""


def chord_texts(tracks: Sequence[FileTrack], text: FileText) -> tuple[ChordChange, ...]:
    """Read a track's texts as chords, if nearly all of them are: a lone "A" may be a word."""
    for index, track in enumerate(tracks):
        texts = [(tick, text.line(data)) for tick, data in metas([track], Meta.TEXT)]
        changes = [
            change
            for tick, symbol in texts
            if (change := _change(tick, symbol)) and change.symbol == symbol
        ]
        fewest = len(texts) if index == 0 and len(changes) == len(texts) else _FEWEST_CHORDS
        if changes and len(changes) >= max(fewest, _NEARLY_ALL * len(texts)):
            return tuple(changes)
    return ()


def chord_markers(
    markers: Sequence[Marker], resolution: int
) -> tuple[tuple[ChordChange, ...], tuple[Marker, ...]]:
    """Part the markers that are chord symbols from the others."""
    symbols = [marker for marker in markers if _change(*marker)]
    if len(symbols) < 2:
        return (), tuple(markers)
    are_letters = all(_REHEARSAL_MARK.fullmatch(name) for _, name in symbols)
    wait = median(after.tick - before.tick for before, after in pairwise(symbols))
    if are_letters and symbols[0].name[0] == "A" and wait > _LONGEST_CHORD * resolution:
        return (), tuple(markers)
    return chords_named(symbols), tuple(marker for marker in markers if not _change(*marker))


def chords_named(symbols: Iterable[tuple[int, str]]) -> tuple[ChordChange, ...]:
    """Read symbols at their ticks. One that is no chord is passed over."""
    changes = {tick: change for tick, symbol in symbols if (change := _change(tick, symbol))}
    return tuple(changes[tick] for tick in sorted(changes))


def _change(tick: int, symbol: str) -> ChordChange | None:
    if symbol == NO_CHORD:
        return ChordChange(tick, None)
    try:
        return ChordChange(tick, Chord.parse(symbol)) if symbol[:1].isupper() else None
    except CompanionError:
        return None
