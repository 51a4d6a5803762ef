"""A style file's settings, checked and made into a style. docs/styles.md describes them."""

import re
from collections.abc import Callable
from functools import partial

from generators.music.chart import parse_chart
from generators.music.chords import Chord
from generators.music.errors import CompanionError
from generators.music.meter import EIGHTH, METERS, SIXTEENTH, TEMPOS, Meter
from generators.music.pitch import Mode, NoteName
from generators.music.score import Sound, Swing
from generators.music.song import Mood
from generators.music.sounds import kit_of, program_of
from generators.music.typed_text import printable
from generators.styles.patterns import REST, Pattern, as_typed
from generators.styles.style import (
    BASS,
    DRUM_NAMES,
    DRUM_STROKES,
    DRUMS,
    FILL_DRUMS,
    HOOK,
    LEAD,
    Choices,
    ChordInstrument,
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

MOST_INSTRUMENTS = 8
MOST_CHORDS = 24
LONGEST_FILL = 8
_BASS_STROKES, _CHORD_STROKES = "135678aw", "Xxou1234"
_TOP_KEYS = (
    "format", "based-on", "name", "description", "moods", "tempo", "swing", "swing-notes",
    "meter", "ending", "transitions", "fills", "answers", "freedom",
    "chords", "progressions", "melody", "instruments", "grooves",
)  # fmt: skip
_SOUND_KEYS = ("program", "sound", "volume", "pan", "reverb")
_TRIADS = {
    Mode.MAJOR: "C Dm Em F G Am",
    Mode.MINOR: "Cm Eb Fm Gm Ab Bb",
    Mode.DORIAN: "Cm Dm Eb F Gm Bb",
    Mode.MIXOLYDIAN: "C Dm F Gm Am Bb",
}


def style_from(top: TomlTable, stem: str) -> Style:
    """Make a style of a whole file's settings. `stem` is its name if they give none."""
    top.allow(_TOP_KEYS)
    tempos = top.numbers("tempo", TEMPOS[0], TEMPOS[-1])
    swung = top.choice("swing-notes", {"eighths": EIGHTH, "sixteenths": SIXTEENTH}, "eighths")
    sounds, instruments = _instruments(top.table("instruments"))
    names = [instrument.name for instrument in instruments]
    grooves = _grooves(top.table("grooves"), names)
    return Style(
        name=printable(top.text("name", stem)) or printable(stem),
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
        freedom=top.number("freedom", 0, 1, Style.freedom),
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
        if plain(name) in (*DRUM_NAMES, "chords") or not printable(name):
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
    table.allow((*DRUM_NAMES, BASS, *instruments))

    def choices(key: str, strokes: str) -> Choices:
        return table.texts(key, partial(Pattern.parse, strokes=strokes))

    by_name = {plain(name): name for name in instruments}
    playing = [by_name[plain(name)] for name in table.names if plain(name) in by_name]
    return Groove(
        {drum: choices(name, DRUM_STROKES) for name, drum in DRUM_NAMES.items() if name in table},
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
