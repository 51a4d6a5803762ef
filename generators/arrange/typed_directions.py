"""Directions as they are typed after `verse-energy:` and its like: reading and writing each."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from generators.arrange.mixing import mix_text, parse_mix
from generators.music.directions import (
    ENERGIES,
    DrumPatterns,
    Feel,
    HarmonySide,
    Riff,
)
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.pitch import Key
from generators.music.song import LEAD_VELOCITY, Melody
from generators.music.typed_melody import melody_lines, read_melody
from generators.music.typed_text import near_words, single_spaced
from generators.styles.patterns import Pattern, as_typed
from generators.styles.reader import built_in_name, built_in_names
from generators.styles.style import DRUM_NAMES, DRUM_STROKES
from generators.styles.toml_table import plain

_T = TypeVar("_T")
_NO_DRUMS = "none"
_FURTHEST_KEY = 12
_DRUMS_HOW = "Write it like kick=x..x x..., snare=..X. ..X."
_OTHER_DRUM_NAMES = {"hi-hat": "hat", "hihat": "hat", "hats": "hat", "bass-drum": "kick"}


@dataclass(frozen=True)
class TypedDirection:
    """How one direction is read and written, given the song's key and meter."""

    read: Callable[[str, Key, Meter], Any]
    """Raises CompanionError for a mistake."""
    write: Callable[[Any, Key, Meter], str]
    """Gives text that reads back equal. Only the bass's may have several lines."""


def _one_of(text: str, known: Mapping[str, _T], what: str) -> _T:
    names = {name.replace("-", ""): name for name in known}
    if name := names.get(plain(text).replace("-", "")):
        return known[name]
    raise CompanionError(f"'{text.strip()}' is not {what}. {_hint(text, known)}")


def _hint(text: str, known: Iterable[str]) -> str:
    near = near_words(plain(text), known, 0.6)
    return f"Did you mean {near[0]}?" if near else f"Choose from: {', '.join(known)}."


def _read_mix(text: str, _key: Key, _meter: Meter) -> tuple[tuple[str, float], ...]:
    return tuple(parse_mix(text).items())


def _read_energy(text: str, _key: Key, _meter: Meter) -> int:
    if text.strip() not in map(str, ENERGIES):
        raise CompanionError(
            f"'{text.strip()}' is not an energy. Give a whole number from 1 (a whisper) to 5 "
            "(all in)."
        )
    return int(text)


def _read_groove(text: str, _key: Key, _meter: Meter) -> Feel:
    if built_in_name(text):
        raise CompanionError(
            f"'{text.strip()}' is a style, not a groove. End the line's name in -style, "
            f"or choose from: {', '.join(Feel)}."
        )
    return _one_of(text, {feel.value: feel for feel in Feel}, "a groove")


def _read_style(text: str, _key: Key, _meter: Meter) -> str:
    text = text.strip()
    if text.lower().endswith(".toml"):
        return text
    if name := built_in_name(text):
        return name
    raise CompanionError(f"There is no style '{text}'. {_hint(text, built_in_names())}")


def _read_key(text: str, _key: Key, _meter: Meter) -> int | Key:
    number = re.fullmatch(r"([-+]?) ?([0-9]{1,9})", re.sub("[−–]", "-", text.strip()))
    if number:
        if int(number[2]) > _FURTHEST_KEY:
            raise CompanionError(
                f"'{text.strip()}' is over an octave. Give semitones from -12 to +12."
            )
        return int(number[1] + number[2])
    try:
        return Key.parse(text)
    except CompanionError as error:
        raise CompanionError(f"{error} Or give semitones, like +2.") from None


def _write_key(value: int | Key, _key: Key, _meter: Meter) -> str:
    return str(value) if isinstance(value, Key) else f"{value:+}"


def _read_harmony(text: str, _key: Key, _meter: Meter) -> HarmonySide:
    return _one_of(text, {side.value: side for side in HarmonySide}, "a place for a harmony")


def _read_bass(text: str, _key: Key, meter: Meter) -> Riff:
    melody = read_melody(text, meter).melody
    if not melody.notes and not text.strip():
        raise CompanionError("The bass has no notes. Write it like E2q. E2e G2q A2q.")
    if not re.search(r"(?i)(?<![a-z])[a-g][#b♯♭]{0,2}\d", text):  # no octave is given
        melody = melody.transposed(-24, 0)
    if melody.notes and melody.notes[0].start < 0:
        raise CompanionError(
            "A riff goes round, so it has no pickup in ( ). Put those notes at its end."
        )
    notes = (note._replace(velocity=LEAD_VELOCITY) for note in melody.notes)
    return Riff(melody.bars if melody.notes else 1, tuple(notes))


def _write_bass(riff: Riff, _key: Key, meter: Meter) -> str:
    return "\n".join(melody_lines(Melody(riff.bars, riff.notes), meter))


def _read_drums(text: str, _key: Key, _meter: Meter) -> DrumPatterns:
    if plain(text) == _NO_DRUMS:
        return ()
    patterns: dict[str, str] = {}
    for item in filter(str.strip, re.split("[,;\n]", text)):
        typed, equals, steps = item.replace(":", "=").partition("=")
        if not equals:
            raise CompanionError(f"'{item.strip()}' is not a drum and its pattern. {_DRUMS_HOW}")
        typed = _OTHER_DRUM_NAMES.get(plain(typed), typed)
        name = _one_of(typed, {name: name for name in DRUM_NAMES}, "a drum")
        if name in patterns:
            raise CompanionError(f"The {name} has two patterns. Join them with | or drop one.")
        patterns[name] = single_spaced(as_typed(steps)).strip("\"'“”")
        try:
            Pattern.parse(patterns[name], DRUM_STROKES)
        except CompanionError as error:
            raise CompanionError(f"For the {name}, {error}") from None
    if not patterns:
        raise CompanionError(f"No drum is named. {_DRUMS_HOW}")
    return tuple(patterns.items())


def _write_drums(patterns: DrumPatterns, _key: Key, _meter: Meter) -> str:
    return ", ".join(f"{name}={steps}" for name, steps in patterns) or _NO_DRUMS


def _write_word(value: object, _key: Key, _meter: Meter) -> str:
    return str(value)


DIRECTIONS = {
    "mix": TypedDirection(_read_mix, lambda mix, _key, _meter: mix_text(dict(mix))),
    "energy": TypedDirection(_read_energy, _write_word),
    "groove": TypedDirection(_read_groove, _write_word),
    "style": TypedDirection(_read_style, _write_word),
    "key": TypedDirection(_read_key, _write_key),
    "harmony": TypedDirection(_read_harmony, _write_word),
    "bass": TypedDirection(_read_bass, _write_bass),
    "drums": TypedDirection(_read_drums, _write_drums),
}
"""By the name of the field of Directions, which is the last word of its header."""
