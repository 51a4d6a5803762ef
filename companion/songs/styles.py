"""A style's parts as plain data, for whoever wants to change their sounds or levels."""

from typing import TypedDict

from generators.music.score import Sound
from generators.music.sounds import kit_name, name_of
from generators.styles.reader import load_style
from generators.styles.style import BASS, DRUMS, HOOK, LEAD, Intensity, Style

_WHERE = {
    Intensity.INTRO: "intro",
    Intensity.QUIET: "quiet verses",
    Intensity.STEADY: "steady verses",
    Intensity.FULL: "chorus",
}


class StylePart(TypedDict):
    name: str
    sound: str
    program: int
    """General MIDI's number, from 1."""
    volume: int
    plays: str


class StyleParts(TypedDict):
    name: str
    description: str
    meter: str
    tempo: tuple[int, int]
    parts: list[StylePart]


def style_parts(name_or_path: str) -> StyleParts:
    """Describe a built-in style or a style file, with each part's sound and where it plays."""
    style = load_style(name_or_path)
    sounds = {name: style.sounds[name] for name in (HOOK, LEAD, BASS, DRUMS)}
    sounds |= {instrument.name: instrument.sound for instrument in style.instruments}
    return {
        "name": style.name,
        "description": style.description,
        "meter": str(style.meter),
        "tempo": (style.tempos[0], style.tempos[-1]),
        "parts": [_part(style, name, sound) for name, sound in sounds.items()],
    }


def _part(style: Style, name: str, sound: Sound) -> StylePart:
    return {
        "name": name,
        "sound": (kit_name if name == DRUMS else name_of)(sound.program),
        "program": sound.program + 1,
        "volume": sound.volume,
        "plays": _plays(style, name),
    }


def _plays(style: Style, name: str) -> str:
    if name in (HOOK, LEAD):
        return "the hook" if name == HOOK else "the rest of the melody"
    places = [
        _WHERE[intensity]
        for intensity, groove in style.grooves.items()
        if {BASS: groove.bass, DRUMS: groove.drums}.get(name) or name in groove.comping
    ]
    places = ["throughout"] if len(places) == len(_WHERE) else places
    if name == style.answers:
        places.append("answers to the melody")
    return ", ".join(places) or "never"
