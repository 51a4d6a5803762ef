"""Three things to try for a directive. The words are in ideas.toml."""

import tomllib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from companion.games.album.rules.directives import light_dose
from companion.games.album.rules.songs import Song
from generators.music.errors import CompanionError
from generators.music.pitch import Key
from generators.overdub.directive import Directive

_DELAYS = {
    "sixteenth": ("a sixteenth", 0.25),
    "eighth": ("an eighth", 0.5),
    "eighth_bare": ("eighth note", 0.5),
    "dotted": ("a dotted eighth", 0.75),
    "quarter": ("a quarter note", 1.0),
}
"""Each with its length in quarter notes."""


def things_to_try(directive: Directive | None, song: Song) -> list[str]:
    """With no directive, for a polish."""
    facts = _facts(song)
    ideas = _ideas(directive) if directive else _book()["polish"]["ideas"]
    return [idea.format_map(facts) for idea in ideas]


def _ideas(directive: Directive) -> list[str]:
    book, do, instrument = _book(), directive.do.value, directive.instrument.value
    first, second = book["parts"][do][instrument]
    gear, aims, whole = book["gear"][instrument], book["aims"][do], book["whole"][do][instrument]
    if light := light_dose(directive):
        bases = (first, second, whole[light.value])
        return [" ".join(pair) for pair in zip(bases, book["light"][light.value], strict=True)]
    one, *more = (effect.value for effect in directive.effects)
    if not more:
        return [f"{first} {gear[one]}", f"{second} {aims[one]}", whole[one]]
    other, then = more[0], book["then"]
    return [
        f"{first} {gear[one]} {aims[other]}",
        f"{whole[one]} {then[other]}",
        f"{whole[other]} {then[one]}",
    ]


def _facts(song: Song) -> dict[str, str]:
    facts = {"tonic": "the key's home note", "fifth": "its fifth"}
    facts |= {name: words for name, (words, _) in _DELAYS.items()}
    with suppress(CompanionError):
        scale = Key.parse(song.key).scale
        facts |= {"tonic": str(scale[0]), "fifth": str(scale[4])}
    with suppress(ValueError, ZeroDivisionError):
        beat = 60_000 / float(song.tempo)
        facts |= {name: f"{words} ({beat * n:.0f} ms)" for name, (words, n) in _DELAYS.items()}
    return facts


@cache
def _book() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
