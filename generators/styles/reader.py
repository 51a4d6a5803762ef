"""Finding and reading style files. docs/styles.md describes their keys."""

import re
import tomllib
from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

from generators.music.chart import parse_chart
from generators.music.chords import Chord
from generators.music.errors import CompanionError
from generators.music.meter import EIGHTH, METERS, SIXTEENTH, TEMPOS, Meter
from generators.music.pitch import Mode, NoteName
from generators.music.score import Sound, Swing
from generators.music.song import Mood
from generators.music.sounds import kit_of, program_of
from generators.music.typed_text import decode, printable
from generators.styles.patterns import REST, Pattern, as_typed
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
    Fill,
    Groove,
    Intensity,
    MelodyHabits,
    Register,
    Style,
    Transition,
    Vocabulary,
    Voicing,
)
from generators.styles.toml_table import TomlTable, plain

FORMAT = 1
LARGEST_STYLE = 1 << 20
_DEEP_NAME = re.compile(r"""(?m)^[ \[]*+(?:(?:[\w -]|"[^"\n]*+"|'[^'\n]*+')++\.){20}""")
"""A name such as a.b.c with thousands of parts would take the TOML reader all memory."""
MOST_INSTRUMENTS = 8
MOST_CHORDS = 24
LONGEST_FILL = 8

_FOLDER = Path(__file__).parent
_BUILT_IN = sorted(path.stem for path in _FOLDER.iterdir() if path.suffix == ".toml")
_DRUM_STROKES, _BASS_STROKES, _CHORD_STROKES = "Xxo", "135678aw", "Xxou1234"
_DRUMS = {plain(drum.name): drum for drum in Drum}
_TOP_KEYS = (
    "format", "based-on", "name", "description", "moods", "tempo", "swing", "swing-notes",
    "meter", "ending", "transitions", "fills", "answers",
    "chords", "progressions", "melody", "instruments", "grooves",
)  # fmt: skip
_SOUND_KEYS = ("program", "sound", "volume", "pan", "reverb")
_TRIADS = {
    Mode.MAJOR: "C Dm Em F G Am",
    Mode.MINOR: "Cm Eb Fm Gm Ab Bb",
    Mode.DORIAN: "Cm Dm Eb F Gm Bb",
    Mode.MIXOLYDIAN: "C Dm F Gm Am Bb",
}


def built_in_names() -> list[str]:
    """List the built-in styles, in alphabetical order."""
    return list(_BUILT_IN)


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
    return _read(path, _toml(path))


def built_in_moods(name: str) -> tuple[Mood, ...]:
    """Tell which moods a built-in style suits, without the work of reading the rest of it."""
    return TomlTable(_built_in_toml(name)).choices("moods", Mood)


def style_notices(name_or_path: str) -> list[str]:
    """Tell of each part that a style file sets up and never lets play."""
    style = load_style(name_or_path)
    grooves = style.grooves.values()
    playing = {name for groove in grooves for name in groove.comping} | {style.answers}
    silent = [each.name for each in style.instruments if each.name not in playing]
    silent += [BASS] * (not any(groove.bass for groove in grooves))
    has_drums = style.fills or any(groove.drums for groove in grooves)
    silent += [DRUMS] * (not has_drums and style.sounds[DRUMS] != Sound())
    return [
        f"In {name_or_path}, {name} never plays. Give it a pattern under [grooves.full] or "
        "another groove."
        for name in silent
    ]


@cache
def _built_in(name: str) -> Style:
    return _read(_FOLDER / f"{name}.toml", _built_in_toml(name))


@cache
def _built_in_toml(name: str) -> dict[str, Any]:
    return _toml(_FOLDER / f"{name}.toml")


def _read(path: Path, values: dict[str, Any]) -> Style:
    values = _with_whole_instruments(values)
    try:
        top = TomlTable(values)
        if top.number("format", 1, 999, FORMAT) > FORMAT:
            raise top.error("format", "this style is of a newer format. Update to open it.")
        if "based-on" in top:
            names = {name: name for name in built_in_names()}
            base = built_in_name(top.text("based-on")) or top.choice("based-on", names, "")
            values = _merged(
                _inherited(_toml(_FOLDER / f"{base}.toml"), top) | {"name": path.stem}, values
            )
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
    text = re.sub(r"[^\S\n ]", " ", decode(content))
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


def _with_whole_instruments(values: dict[str, Any]) -> dict[str, Any]:
    """Lead = "flute" is short for Lead = { program = "flute" }."""
    for key, band in values.items():
        if plain(key) == "instruments" and isinstance(band, dict):
            band |= {name: {"program": v} for name, v in band.items() if isinstance(v, str | int)}
    return values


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
    sounds, instruments = _instruments(top.table("instruments"))
    names = [instrument.name for instrument in instruments]
    grooves = _grooves(top.table("grooves"), names)
    return Style(
        name=printable(top.text("name", stem)),
        description=printable(top.text("description", "")),
        moods=top.choices("moods", Mood),
        tempos=range(round(min(tempos)), round(max(tempos)) + 1),
        swing=Swing(top.number("swing", 50, 75, 50) / 100, swung),
        meter=_meter(top),
        endings=top.choices("ending", Ending, Ending.RING),
        transitions=top.choices("transitions", Transition, Transition.STOP),
        answers=_answering(top, names, grooves[Intensity.FULL]),
        vocabulary=_vocabulary(top.table("chords"), top.table("progressions")),
        sounds=sounds,
        instruments=instruments,
        grooves=grooves,
        fills=top.texts("fills", _fill) if "fills" in top else (),
        melody=_melody_habits(top.table("melody")),
    )


def _meter(top: TomlTable) -> Meter:
    text = top.text("meter", "4/4")
    with top.blaming("meter"):
        if (meter := Meter.parse(text)) not in METERS:
            raise CompanionError(f"choose one of: {', '.join(map(str, METERS))}.")
    return meter


def _answering(top: TomlTable, instruments: list[str], full: Groove) -> str:
    """Unless the file names one, it is the chorus's second instrument: the first keeps time."""
    choices = {name: name for name in instruments} | {"none": ""}
    return top.choice("answers", choices, [*list(full.comping)[1:], "none"][0])


def _vocabulary(table: TomlTable, progressions: TomlTable) -> Vocabulary:
    table.allow((*map(str, Mode), "chromatic", "motion", "vamp", "idiom", "bars"))
    progressions.allow(map(str, Mode))
    chords = {}
    for mode in Mode:
        symbols = re.split(r"[\s,|]+", table.text(str(mode), _TRIADS[mode]).strip())
        with table.blaming(str(mode)):
            chords[mode] = tuple(dict.fromkeys(map(Chord.parse, symbols)))
            if not 3 <= len(chords[mode]) <= MOST_CHORDS:
                raise CompanionError(f"list 3 to {MOST_CHORDS} chords.")
            if not any(chord.root == NoteName(0) and not chord.slash for chord in chords[mode]):
                raise CompanionError("write the chords in C, the chord on C among them.")
    return Vocabulary(
        chords,
        chromatic=round(table.number("chromatic", 0, 8, 1)),
        motion=table.number("motion", 0, 1, 0.3),
        vamp=table.number("vamp", 0, 1, 0.2),
        progressions={
            mode: progressions.texts(str(mode), parse_chart)
            for mode in Mode
            if str(mode) in progressions
        },
        idiom=table.number("idiom", 0, 1, 0.5),
        bars=round(table.number("bars", 0, 32, 0)),
    )


def _melody_habits(table: TomlTable) -> MelodyHabits:
    table.allow(("density", "syncopation", "sixteenths", "blue", "sung", "held"))
    return MelodyHabits(
        density=table.number("density", 0.2, 5, 1),
        syncopation=table.number("syncopation", 0, 5, 1),
        sixteenths=table.number("sixteenths", 0, 5, 1),
        blue=table.number("blue", 0, 1, 0),
        sung=table.texts("sung", _melody_rhythm) if "sung" in table else (),
        held=table.texts("held", _melody_rhythm) if "held" in table else (),
    )


def _inherited(base: dict[str, Any], own: TomlTable) -> dict[str, Any]:
    """A base style without its progressions for the modes in which `own` lists other chords."""
    charts = base.get("progressions", {})
    return base | {
        "progressions": {m: c for m, c in charts.items() if m not in own.table("chords")}
    }


def _instruments(table: TomlTable) -> tuple[dict[str, Sound], tuple[ChordInstrument, ...]]:
    sounds: dict[str, Sound] = {}
    for name in (LEAD, HOOK, BASS, DRUMS):
        settings = table.table(name)
        settings.allow(_SOUND_KEYS)
        usual = {HOOK: sounds.get(LEAD), DRUMS: Sound()}.get(name)
        sounds[name] = _sound(settings, usual, kit_of if name == DRUMS else program_of)
    names = [name for name in table.names if plain(name) not in map(plain, sounds)]
    instruments = []
    for count, name in enumerate(names):
        if count == MOST_INSTRUMENTS:
            raise table.error(name, f"a style has at most {MOST_INSTRUMENTS} chord instruments.")
        if plain(name) in (*_DRUMS, "chords") or not printable(name):
            raise table.error(name, "this name is taken. Give the instrument another.")
        settings = table.table(name)
        settings.allow((*_SOUND_KEYS, "voices", "voicing", "register"))
        voicing = settings.choice("voicing", {kind.value: kind for kind in Voicing}, "close")
        voices = round(settings.number("voices", 2, 4, 3))
        registers = {register.value: register for register in Register}
        register = settings.choice("register", registers, list(registers)[count % len(registers)])
        instruments.append(ChordInstrument(name, _sound(settings), voices, voicing, register))
    return sounds, tuple(instruments)


def _sound(
    table: TomlTable, usual: Sound | None = None, read: Callable[[str], int] = program_of
) -> Sound:
    """What the table leaves out is as in `usual`. Without that, it has to name a program."""
    key = "sound" if "sound" in table else "program"
    if table.is_text(key):
        with table.blaming(key):
            program = read(table.text(key))
    else:
        program = round(table.number(key, 1, 128, usual.program + 1 if usual else None)) - 1
    usual = usual or Sound()
    return Sound(
        program=program,
        volume=round(table.number("volume", 0, 127, usual.volume)),
        pan=round(table.number("pan", 0, 127, usual.pan)),
        reverb=round(table.number("reverb", 0, 127, usual.reverb)),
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


def _fill(text: str) -> Fill:
    typed = "".join(as_typed(text).split())
    steps = typed.removeprefix("3:")
    if not 0 < len(steps) <= LONGEST_FILL or set(steps) - {*FILL_DRUMS, REST}:
        raise CompanionError(
            f'"{text}" is not a fill. Write up to {LONGEST_FILL} sixteenths, each one of: '
            f"{' '.join(FILL_DRUMS)} {REST}"
        )
    return Fill(steps, steps != typed)


def _melody_rhythm(text: str) -> Pattern:
    pattern = Pattern.parse(text, "x")
    if len(pattern.bars) != 2 or len(pattern.hits([Meter()] * 2)) < 2:
        raise CompanionError(f'"{text}" should be two bars, with | between, of two notes or more.')
    return pattern
