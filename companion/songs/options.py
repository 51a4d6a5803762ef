"""Song options as people type them: one table for flags, a record's headers and the API."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from generators.arrange.mixing import mix_text, parse_mix, parse_sounds, sounds_text
from generators.compose.options import LONGEST_SONG_SECONDS, PART_NAMES, SECTION_NAMES, SongOptions
from generators.music.errors import CompanionError
from generators.music.form import Form, form_text, parse_form
from generators.music.meter import Meter, parse_tempo
from generators.music.pitch import Key
from generators.songwriting.capo import capo_text, parse_capo
from generators.songwriting.voice import Range, parse_voice, voice_text

SHORTEST_SONG_SECONDS = 10
"""Less than this is a slip, such as 3 for 3:00."""

ACTIONS = ("improvise", "fit_words", "fit_my_notes")
"""The switches that ask for something to be done with a song, and have no header."""

_NUMBER = r"\d{1,9}(?:[.,]\d{1,20})?"
_ONE_SECTION = re.compile(rf"({'|'.join(SECTION_NAMES)})-?0*([1-9][0-9]{{0,3}})")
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
    form: Form | None = None
    sounds: Mapping[str, int] = field(default_factory=dict)
    mix: Mapping[str, float] = field(default_factory=dict)
    voice: Range | None = None
    capo: int | None = None
    drums: str | None = None
    """For a MIDI file: the tracks or channels that are kits."""
    improvise: bool = False
    """Play the song's improvisation in its place. That is never kept."""
    fit_words: bool = False
    """Bend the melody to the words."""
    fit_my_notes: bool = False
    """The same, and the notes that the writer set may change too."""
    keep: bool = False
    """Write the options, form, chords and melody into the record."""

    @property
    def chosen(self) -> dict[str, Any]:
        """The choices that were made, by their names in `SongOptions`."""
        values = {item.name: getattr(self, item.name) for item in fields(self)}
        return {
            k: v
            for k, v in values.items()
            if k not in ("keep", "drums", *ACTIONS) and v is not None and v != {}
        }


NO_FLAGS = SongFlags()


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
    """Read the take of the whole song, and those of sections and parts: "2, verse-2=3"."""
    whole, single = None, {}
    typed = re.sub(r"\s*=\s*", "=", text.lower())
    typed = re.sub(r"\b(pre|post)[ _]?chorus", r"\1-chorus", typed)
    typed = re.sub(r"(?<=[a-z]) ?([0-9]+=)", r"-\1", typed)
    for item in re.findall(r"[^\s,;]+", typed) or [""]:
        match = re.fullmatch(r"(?:(.+)=)?0*([1-9][0-9]{0,8})", item)
        if not match:
            raise CompanionError(
                f"'{text}' is not a take. Give a number from 1, like 2, bridge=3 or drums=2."
            )
        if match[1] is None:
            whole = int(match[2])
        elif match[1] in SECTION_NAMES + PART_NAMES:
            single[match[1]] = int(match[2])
        elif one := _ONE_SECTION.fullmatch(match[1]):
            single[f"{one[1]}-{one[2]}"] = int(match[2])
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


@dataclass(frozen=True)
class Option:
    name: str
    """Of the flag, the header and the API's argument alike."""
    form: str
    """What its value looks like, for --help. A switch has none."""
    help: str
    read: Callable[[str], dict[str, Any]]
    """From what was typed to fields of `SongFlags` and `SongOptions`."""
    write: Callable[[SongOptions], str | None]
    """The text of its header, or None where it is as by default."""
    may_repeat: bool = False


def _option(
    name: str,
    form: str,
    parse: Callable[[str], Any],
    text: Callable[[Any], str],
    help_text: str,
    field_name: str = "",
    may_repeat: bool = False,
) -> Option:
    """One that sets a single field, which has its name unless `field_name` says otherwise."""
    field_name = field_name or name

    def write(options: SongOptions) -> str | None:
        value = getattr(options, field_name)
        return None if value is None or value is False else text(value)

    return Option(
        name, form, help_text, lambda typed: {field_name: parse(typed)}, write, may_repeat
    )


def _switch(name: str, help_text: str) -> Option:
    return _option(name, "", parse_switch, lambda _: "yes", help_text)


# fmt: off
OPTIONS = (
    _option("style", "NAME|FILE", str, str,
            "Another band for the same song: a built-in style, or a .toml file of your own. "
            "Add --take 1 to compose the song anew in it."),
    _option("key", "KEY", Key.parse, str, 'Move the song to Bb, F#m, "D dorian" or any other.'),
    _option("tempo", "BPM", parse_tempo, "{:.12g}".format,
            "Quarter notes a minute, from 30 to 300. In 6/8, \"60 dotted\" is 90."),
    _option("meter", "METER", Meter.parse, str, "Fit the song into 4/4, 3/4, 5/4, 6/8 or another."),
    _option("length", "M:SS", parse_length, length_text,
            "Add or drop whole sections, to last about this long, such as 2:30."),
    _switch("straight", "Play without the style's swing."),
    _switch("humanize", "Loosen the timing a little."),
    Option("take", "[NAME=]N",
           "Compose anew what is not yours: 2 for the whole song, or bridge=3, verse-2=3 or "
           "drums=2 for that alone. May be repeated.",
           lambda text: dict(zip(("take", "takes"), parse_takes(text), strict=True)),
           lambda o: takes_text(o.take, o.takes) if o.take != 1 or o.takes else None,
           may_repeat=True),
    _option("pitches", "key|staff", parse_pitches, lambda _: "staff",
            "Compose anew, with the hook on notes that suit the key, or on the staff's own "
            "lines E G B D F.",
            field_name="staff_pitches"),
    _option("form", "SECTION,...", parse_form, form_text,
            'The sections in order, with bars in brackets: "intro, verse (12), chorus, outro".'),
    _option("sounds", "PART=SOUND,...", parse_sounds, sounds_text,
            "General MIDI names or numbers, such as melody=flute,bass=tuba.", may_repeat=True),
    _option("mix", "PART=DB,...", parse_mix, mix_text,
            "Decibels up or down, or off, such as drums=-3,guitar=off.", may_repeat=True),
    _option("voice", "RANGE", parse_voice, voice_text,
            "Fit the key and the melody to a singer: A2-E4, or a name such as alto."),
    _option("capo", "FRET|auto", parse_capo, capo_text,
            "Print the chord shapes for a guitar with a capo."),
)
# fmt: on


def read_flags(typed: Mapping[str, object]) -> SongFlags:
    """Read the song options among these values, by name. Any that is missing or None stays open."""
    chosen: dict[str, Any] = {}
    for option in OPTIONS:
        if (value := typed.get(option.name)) is not None:
            chosen |= option.read(str(value if option.form else bool(value)))
    chosen |= {name: bool(typed.get(name)) for name in ACTIONS}
    return SongFlags(**chosen)
