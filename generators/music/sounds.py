"""The 128 sounds of General MIDI and its drum kits, by name."""

import re
from functools import cache

from generators.music.errors import CompanionError
from generators.music.typed_text import near_words

_FAMILIES = (
    "acoustic grand piano, bright acoustic piano, electric grand piano, honky-tonk piano, "
    "electric piano 1, electric piano 2, harpsichord, clavinet",
    "celesta, glockenspiel, music box, vibraphone, marimba, xylophone, tubular bells, dulcimer",
    "drawbar organ, percussive organ, rock organ, church organ, reed organ, accordion, harmonica, "
    "tango accordion",
    "nylon guitar, steel guitar, jazz guitar, clean guitar, muted guitar, overdriven guitar, "
    "distortion guitar, guitar harmonics",
    "acoustic bass, finger bass, pick bass, fretless bass, slap bass 1, slap bass 2, "
    "synth bass 1, synth bass 2",
    "violin, viola, cello, contrabass, tremolo strings, pizzicato strings, orchestral harp, "
    "timpani",
    "string ensemble 1, string ensemble 2, synth strings 1, synth strings 2, choir aahs, "
    "voice oohs, synth voice, orchestra hit",
    "trumpet, trombone, tuba, muted trumpet, french horn, brass section, synth brass 1, "
    "synth brass 2",
    "soprano sax, alto sax, tenor sax, baritone sax, oboe, english horn, bassoon, clarinet",
    "piccolo, flute, recorder, pan flute, blown bottle, shakuhachi, whistle, ocarina",
    "square lead, sawtooth lead, calliope lead, chiff lead, charang lead, voice lead, "
    "fifths lead, bass and lead",
    "new age pad, warm pad, polysynth pad, choir pad, bowed pad, metallic pad, halo pad, sweep pad",
    "rain, soundtrack, crystal, atmosphere, brightness, goblins, echoes, sci-fi",
    "sitar, banjo, shamisen, koto, kalimba, bagpipe, fiddle, shanai",
    "tinkle bell, agogo, steel drums, woodblock, taiko drum, melodic tom, synth drum, "
    "reverse cymbal",
    "guitar fret noise, breath noise, seashore, bird tweet, telephone ring, helicopter, applause, "
    "gunshot",
)
NAMES = tuple(name for family in _FAMILIES for name in family.split(", "))
"""By program, from 0."""

# What musicians and the standard's own list call them, by number from 1.
_OTHER_NAMES = {
    "piano": 1, "grand piano": 1, "acoustic piano": 1, "bright piano": 2, "honky-tonk": 4,
    "rhodes": 5, "clavi": 8, "clav": 8, "vibes": 12, "bells": 15, "organ": 17, "hammond": 17,
    "acoustic guitar nylon": 25, "classical guitar": 25, "acoustic guitar steel": 26,
    "acoustic guitar": 26, "guitar": 26, "electric guitar jazz": 27, "electric guitar clean": 28,
    "electric guitar": 28, "electric guitar muted": 29, "upright bass": 33, "double bass": 33,
    "electric bass finger": 34, "electric bass": 34, "bass": 34, "bass guitar": 34,
    "fingered bass": 34, "electric bass pick": 35, "picked bass": 35, "pizzicato": 46, "harp": 47,
    "strings": 49, "slow strings": 50, "choir": 53, "voice": 54, "horn": 61, "brass": 62,
    "sax": 66, "cor anglais": 70, "square": 81, "saw": 82, "saw lead": 82, "sawtooth": 82,
    "synth lead": 82, "synth": 82, "bass lead": 88, "pad": 90, "polysynth": 91, "bagpipes": 110,
    "steel pan": 115,
}  # fmt: skip
_NUMBERED_FAMILIES = {"lead": 80, "pad": 88, "fx": 96}
"""The standard lists these as "Lead 1 (square)", from these programs on."""

KITS = {
    "standard": 0, "room": 8, "power": 16, "electronic": 24, "808": 25, "jazz": 32, "brush": 40,
    "orchestra": 48,
}  # fmt: skip
"""The programs, from 0, of the drum channel in GS and General MIDI 2."""
_OTHER_KITS = {"brushes": 40, "tr808": 25, "analog": 25, "rock": 16}
KICKS, SNARES = frozenset((35, 36)), frozenset((37, 38, 39, 40))
"""Keys of General MIDI's kit."""
KICKS_AND_SNARES = KICKS | SNARES


def program_of(sound: str | int) -> int:
    """Return the program, from 0, of a sound's name or of its number from 1 to 128.

    >>> program_of("flute"), program_of("Acoustic Guitar (nylon)"), program_of(1)
    (73, 24, 0)
    """
    typed = str(sound).strip()
    if re.fullmatch(r"-?[0-9]{1,9}", typed):
        if not 1 <= int(typed) <= len(NAMES):
            raise CompanionError(f"There is no sound {typed}. General MIDI counts from 1 to 128.")
        return int(typed) - 1
    name = _plain(typed)
    if listed := re.fullmatch(r"(lead|pad|fx)([1-8])[a-z]*", name):
        return _NUMBERED_FAMILIES[listed[1]] + int(listed[2]) - 1
    programs = _programs()
    if (program := programs.get(name, programs.get(f"{name}1"))) is not None:
        return program
    near = [known for known in programs if len(name) > 2 and name in known]
    near = near or near_words(name, programs, most=3)
    names = list(dict.fromkeys(NAMES[programs[known]] for known in near))[:4]
    advice = f"Did you mean {' or '.join(names)}?" if names else ""
    raise CompanionError(
        f"There is no sound '{typed}'. "
        + (advice or "Give a General MIDI name, such as flute, or a number from 1 to 128.")
    )


def name_of(program: int) -> str:
    """Name a program, counted from 0."""
    return NAMES[program]


def kit_of(kit: str | int) -> int:
    """Return the drum channel's program, from 0, for a kit's name or its number from 1 to 128.

    >>> kit_of("Brush kit"), kit_of("TR-808"), kit_of(33)
    (40, 25, 32)
    """
    name = _plain(str(kit)).removesuffix("kit")
    if (program := (KITS | _OTHER_KITS).get(name)) is not None:
        return program
    if str(kit).strip().isdecimal():
        return program_of(kit)
    raise CompanionError(f"There is no drum kit '{kit}'. The kits are: {', '.join(KITS)}.")


def kit_name(program: int) -> str:
    """Name the drum channel's program, counted from 0."""
    name = next((name for name, own in KITS.items() if own == program), None)
    return f"{name} kit" if name else f"kit {program + 1}"


@cache
def _programs() -> dict[str, int]:
    others = {_plain(name): number - 1 for name, number in _OTHER_NAMES.items()}
    return {_plain(name): program for program, name in enumerate(NAMES)} | others


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower()).replace("saxophone", "sax")
