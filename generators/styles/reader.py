"""Finding and reading style files. docs/styles.md describes their keys."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

from generators.music.chords import Chord
from generators.music.errors import CompanionError
from generators.music.meter import EIGHTH, SIXTEENTH, TEMPOS, Meter
from generators.music.pitch import Mode, NoteName
from generators.music.score import Sound, Swing
from generators.music.song import Mood
from generators.music.typed_text import decode, printable
from generators.styles.patterns import REST, Pattern
from generators.styles.style import (
    BASS,
    DRUMS,
    FILL_DRUMS,
    HOOK,
    LEAD,
    Choices,
    ChordInstrument,
    Drum,
    Ending,
    Groove,
    Intensity,
    Style,
    Vocabulary,
    Voicing,
)
from generators.styles.toml_table import TomlTable, one_of, plain

FORMAT = 1
LARGEST_STYLE = 1 << 20
_DEEP_NAME = re.compile(r"""(?m)^[ \[]*+(?:(?:[\w -]|"[^"\n]*+"|'[^'\n]*+')++\.){20}""")
"""A name such as a.b.c with thousands of parts would take the TOML reader all memory."""
MOST_INSTRUMENTS = 8
MOST_CHORDS = 24
LONGEST_FILL = 8

_FOLDER = Path(__file__).parent
_DRUM_STROKES, _BASS_STROKES, _CHORD_STROKES = "Xxo", "13578aw", "Xxou1234"
_DRUMS = {plain(drum.name): drum for drum in Drum}
_TOP_KEYS = (
    "format", "based-on", "name", "description", "moods", "tempo", "swing", "swing-notes",
    "ending", "fills", "chords", "melody", "instruments", "grooves",
)  # fmt: skip
_SOUND_KEYS = ("program", "volume", "pan", "reverb")
_TRIADS = {
    Mode.MAJOR: "C Dm Em F G Am",
    Mode.MINOR: "Cm Eb Fm Gm Ab Bb",
    Mode.DORIAN: "Cm Dm Eb F Gm Bb",
    Mode.MIXOLYDIAN: "C Dm F Gm Am Bb",
}


def built_in_names() -> list[str]:
    """List the built-in styles, in alphabetical order."""
    return sorted(path.stem for path in _FOLDER.glob("*.toml"))


def built_in_name(name: str) -> str | None:
    """Find the built-in style that a name means: "Bossa Nova", "bossa" and "lofi" all do."""
    wanted = plain(name).replace("-", "")
    names = [n for n in built_in_names() if wanted in (n.replace("-", ""), n.split("-")[0])]
    return names[0] if names else None


def load_style(name_or_path: str) -> Style:
    """Read a built-in style or a style file. A mistake raises CompanionError, with its key."""
    if name := built_in_name(name_or_path):
        return _built_in(name)
    path = Path(name_or_path).expanduser()
    if path.suffix.lower() != ".toml" and not path.is_file():
        raise CompanionError(
            f"There is no style '{name_or_path}'. Name a .toml file of your own, or one of: "
            f"{', '.join(built_in_names())}."
        )
    return _read(path)


@cache
def _built_in(name: str) -> Style:
    return _read(_FOLDER / f"{name}.toml")


def _read(path: Path) -> Style:
    values = _toml(path)
    try:
        top = TomlTable(values)
        if top.number("format", 1, 999, FORMAT) > FORMAT:
            raise top.error("format", "this style is of a newer format. Update to open it.")
        if "based-on" in top:
            names = {name: name for name in built_in_names()}
            base = built_in_name(top.text("based-on")) or top.choice("based-on", names, "")
            values = _merged(_toml(_FOLDER / f"{base}.toml") | {"name": path.stem}, values)
        return _style(TomlTable(values), path.stem)
    except CompanionError as error:
        raise CompanionError(f"{path}: {error}") from None


def _toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_STYLE + 1)
    except OSError as error:
        raise CompanionError(f"Cannot read the style {path}: {error.strerror}.") from None
    if len(content) > LARGEST_STYLE:
        raise CompanionError(f"{path} is over 1 MB, too big for a style. Is it the right file?")
    text = re.sub(r"[^\S\n]", " ", decode(content))
    text = re.sub(r"(?m)^```\w* *$", "", text)  # the fence around an example in a manual or chat
    if deep := _DEEP_NAME.search(text):
        line = text.count("\n", 0, deep.start()) + 1
        raise CompanionError(f"{path}, line {line}: no setting has so many dots. Shorten it.")
    try:
        try:
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError:  # a word processor curls quotes
            return tomllib.loads(re.sub("[“”„]", '"', text))
    except (ValueError, RecursionError) as error:
        raise CompanionError(f"{path} is not valid TOML: {error}.") from None


def _merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    names = {plain(name): name for name in base}
    for name, value in changes.items():
        old = merged.get(name := names.get(plain(name), name))
        both_tables = isinstance(old, dict) and isinstance(value, dict)
        merged[name] = _merged(merged[name], value) if both_tables else value
    return merged


def _style(top: TomlTable, stem: str) -> Style:
    top.allow(_TOP_KEYS)
    tempos = top.numbers("tempo", TEMPOS[0], TEMPOS[-1])
    swung = top.choice("swing-notes", {"eighths": EIGHTH, "sixteenths": SIXTEENTH}, "eighths")
    moods = {mood.value: mood for mood in Mood}
    sounds, instruments = _instruments(top.table("instruments"))
    melody = top.table("melody")
    melody.allow(("sung", "held"))
    return Style(
        name=printable(top.text("name", stem)),
        description=printable(top.text("description", "")),
        moods=top.texts("moods", partial(one_of, choices=moods)) if "moods" in top else (),
        tempos=range(round(min(tempos)), round(max(tempos)) + 1),
        swing=Swing(top.number("swing", 50, 75, 50) / 100, swung),
        ending=top.choice("ending", {ending.value: ending for ending in Ending}, "ring"),
        vocabulary=_vocabulary(top.table("chords")),
        sounds=sounds,
        instruments=instruments,
        grooves=_grooves(top.table("grooves"), [instrument.name for instrument in instruments]),
        fills=top.texts("fills", _fill) if "fills" in top else (),
        sung_rhythms=melody.texts("sung", _melody_rhythm),
        held_rhythms=melody.texts("held" if "held" in melody else "sung", _melody_rhythm),
    )


def _vocabulary(table: TomlTable) -> Vocabulary:
    table.allow((*map(str, Mode), "chromatic", "motion"))
    chords = {}
    for mode in Mode:
        symbols = re.split(r"[\s,|]+", table.text(str(mode), _TRIADS[mode]).strip())
        with table.blaming(str(mode)):
            chords[mode] = tuple(dict.fromkeys(map(Chord.parse, symbols)))
            if not 3 <= len(chords[mode]) <= MOST_CHORDS:
                raise CompanionError(f"list 3 to {MOST_CHORDS} chords.")
            if not any(chord.root == NoteName(0) and not chord.slash for chord in chords[mode]):
                raise CompanionError("write the chords in C, the chord on C among them.")
    chromatic = round(table.number("chromatic", 0, 8, 1))
    return Vocabulary(chords, chromatic, table.number("motion", 0, 1, 0.3))


def _instruments(table: TomlTable) -> tuple[dict[str, Sound], tuple[ChordInstrument, ...]]:
    sounds = {}
    for name in (LEAD, HOOK, BASS, DRUMS):
        settings = table.table(LEAD if name == HOOK and HOOK not in table else name)
        settings.allow(_SOUND_KEYS)
        sounds[name] = _sound(settings, 1 if name == DRUMS else None)
    names = [name for name in table.names if plain(name) not in map(plain, sounds)]
    instruments = []
    for count, name in enumerate(names):
        if count == MOST_INSTRUMENTS:
            raise table.error(name, f"a style has at most {MOST_INSTRUMENTS} chord instruments.")
        if plain(name) in (*_DRUMS, "chords") or not printable(name):
            raise table.error(name, "this name is taken. Give the instrument another.")
        settings = table.table(name)
        settings.allow((*_SOUND_KEYS, "voices", "voicing"))
        voicing = settings.choice("voicing", {kind.value: kind for kind in Voicing}, "close")
        voices = round(settings.number("voices", 2, 4, 3))
        instruments.append(ChordInstrument(name, _sound(settings), voices, voicing))
    return sounds, tuple(instruments)


def _sound(table: TomlTable, program: int | None = None) -> Sound:
    return Sound(
        program=round(table.number("program", 1, 128, program)) - 1,
        volume=round(table.number("volume", 0, 127, 100)),
        pan=round(table.number("pan", 0, 127, 64)),
        reverb=round(table.number("reverb", 0, 127, 40)),
    )


def _grooves(table: TomlTable, instruments: list[str]) -> dict[Intensity, Groove]:
    table.allow(intensity.value for intensity in Intensity)
    for needed in (Intensity.QUIET, Intensity.FULL):
        if needed.value not in table:
            raise table.error(needed.value, "this groove is missing. Add it.")
    return {
        intensity: _groove(
            table.table(intensity.value if intensity.value in table else "quiet"), instruments
        )
        for intensity in Intensity
    }


def _groove(table: TomlTable, instruments: list[str]) -> Groove:
    table.allow((*_DRUMS, BASS, *instruments))

    def choices(key: str, strokes: str) -> Choices:
        return table.texts(key, partial(Pattern.parse, strokes=strokes))

    by_name = {plain(name): name for name in instruments}
    playing = [by_name[plain(name)] for name in table.names if plain(name) in by_name]
    return Groove(
        {drum: choices(name, _DRUM_STROKES) for name, drum in _DRUMS.items() if name in table},
        choices(BASS, _BASS_STROKES) if BASS in table else (),
        {name: choices(name, _CHORD_STROKES) for name in playing},
    )


def _fill(text: str) -> str:
    steps = "".join(text.split())
    if not 0 < len(steps) <= LONGEST_FILL or set(steps) - {*FILL_DRUMS, REST}:
        raise CompanionError(
            f'"{text}" is not a fill. Write up to {LONGEST_FILL} sixteenths, each one of: '
            f"{' '.join(FILL_DRUMS)} {REST}"
        )
    return steps


def _melody_rhythm(text: str) -> Pattern:
    pattern = Pattern.parse(text, "x")
    if len(pattern.bars) != 2 or len(pattern.hits([Meter()] * 2)) < 2:
        raise CompanionError(f'"{text}" should be two bars, with | between, of two notes or more.')
    return pattern
