"""Song options as people type them, after a flag or in a record's header."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from generators.compose.options import LONGEST_SONG_SECONDS, PART_NAMES, SECTION_NAMES
from generators.music.errors import CompanionError
from generators.music.meter import TEMPOS, Meter
from generators.music.pitch import Key

SHORTEST_SONG_SECONDS = 10
"""Less than this is a slip, such as 3 for 3:00."""

_NUMBER = r"\d{1,9}(?:[.,]\d{1,20})?"
_YES, _NO = ("yes", "y", "true", "on", "1"), ("no", "n", "false", "off", "0")


@dataclass(frozen=True)
class SongFlags:
    """What was asked for. None leaves a choice to the record's header, and then to the game."""

    style: str | None = None
    key: Key | None = None
    tempo: float | None = None
    meter: Meter | None = None
    length: float | None = None
    straight: bool | None = None
    humanize: bool | None = None
    staff_pitches: bool | None = None
    take: int | None = None
    takes: Mapping[str, int] = field(default_factory=dict)
    keep: bool = False
    """Write the options and the chords into the record."""

    @property
    def chosen(self) -> dict[str, Any]:
        """The choices that were made, by their names in `SongOptions`."""
        values = {item.name: getattr(self, item.name) for item in fields(self)}
        return {k: v for k, v in values.items() if k != "keep" and v is not None and v != {}}


NO_FLAGS = SongFlags()


def parse_tempo(text: str) -> float:
    match = re.fullmatch(rf"(?:♩ ?= ?)?({_NUMBER}) ?(?:bpm)?", text.strip().lower())
    if not match or not TEMPOS[0] <= _number(match[1]) <= TEMPOS[-1]:
        raise CompanionError(
            f"'{text}' is not a tempo that can be played. "
            f"Give beats a minute from {TEMPOS[0]} to {TEMPOS[-1]}."
        )
    return _number(match[1])


def parse_length(text: str) -> float:
    """Seconds, from 2:30, 2m30s, 3 min or 150."""
    typed = "".join(text.lower().replace("：", ":").split())
    clock = re.fullmatch(r"(?:(\d{1,9}):)?(\d{1,9}):([0-5]\d(?:\.\d{1,9})?)", typed)
    words = re.fullmatch(
        rf"()(?:({_NUMBER})m(?:in(?:ute)?s?)?)?(?:({_NUMBER})(?:s(?:ec(?:ond)?s?)?)?)?", typed
    )
    if not (match := clock or words):
        raise CompanionError(f"'{text}' is not a length. Write minutes and seconds, like 2:30.")
    hours, minutes, seconds = (_number(part or "0") for part in match.groups())
    length = (hours * 60 + minutes) * 60 + seconds
    if not SHORTEST_SONG_SECONDS <= length <= LONGEST_SONG_SECONDS:
        raise CompanionError(
            f"A song cannot be '{text}' long. Write minutes and seconds, from "
            f"{length_text(SHORTEST_SONG_SECONDS)} to {length_text(LONGEST_SONG_SECONDS)}."
        )
    return length


def length_text(seconds: float) -> str:
    minutes, rest = divmod(seconds, 60)
    return f"{minutes:.0f}:{'0' if rest < 10 else ''}{rest:g}"


def parse_takes(text: str) -> tuple[int | None, dict[str, int]]:
    """The take of the whole song, and those of single sections and parts: "2, bridge=3"."""
    whole, single = None, {}
    for item in re.findall(r"[^\s,;]+", re.sub(r"\s*=\s*", "=", text.lower())) or [""]:
        match = re.fullmatch(r"(?:(.+)=)?0*([1-9][0-9]{0,8})", item)
        if not match:
            raise CompanionError(
                f"'{text}' is not a take. Give a number from 1, like 2, bridge=3 or drums=2."
            )
        if match[1] is None:
            whole = int(match[2])
        elif match[1] in SECTION_NAMES + PART_NAMES:
            single[match[1]] = int(match[2])
        else:
            names = ", ".join(SECTION_NAMES + PART_NAMES)
            raise CompanionError(f"There is no take of '{match[1]}'. Choose from: {names}.")
    return whole, single


def takes_text(whole: int, single: Mapping[str, int]) -> str:
    return ", ".join([str(whole), *(f"{name}={take}" for name, take in sorted(single.items()))])


def parse_pitches(text: str) -> bool:
    """Whether the hook is played on the literal lines of the staff."""
    if (word := text.strip().lower()) not in ("key", "staff"):
        raise CompanionError(
            f"'{text}' is not a choice of pitches. Write 'key' for notes that suit the key, "
            "or 'staff' for the lines E G B D F."
        )
    return word == "staff"


def parse_switch(text: str) -> bool:
    if text.lower() not in _YES + _NO:
        raise CompanionError(f"'{text}' is neither yes nor no. Write one of the two.")
    return text.lower() in _YES


def _number(text: str) -> float:
    return float(text.replace(",", "."))
