"""The instruments of each INSTRUMENT family: their sound, their range and how they play."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from generators.overdub.directive import Instrument
from generators.overdub.figures import FigureKind


class Idiom(Enum):
    FRETS = auto()
    """Chords are shapes on a guitar's neck."""
    POWER_CHORDS = auto()
    BOW = auto()
    BREATH = auto()
    TWO_HANDS = auto()
    MALLETS = auto()
    KIT = auto()
    """Unpitched, on the drum channel."""
    BLOCKS = auto()
    """Unpitched, with a program of its own on any channel."""


class Strikes(NamedTuple):
    """The keys of an unpitched instrument."""

    heavy: int
    plain: int
    light: int


@dataclass(frozen=True)
class Preset:
    """One real instrument: its sound, its range in MIDI notes and how it is played."""

    name: str
    program: int
    """General MIDI's, from 0."""
    idiom: Idiom
    low: int = 48
    high: int = 84
    voices: int = 3
    strikes: Strikes | None = None
    is_clipped: bool = False
    """Chords in rhythm are short stabs."""
    edged: tuple[str, int] | None = None
    """The name and program with a light dose of overdrive."""
    driven: tuple[str, int] | None = None
    """The same for a full dose. Without one, it is not chosen for overdrive."""

    def overdriven(self, is_light: bool, texture: FigureKind) -> Preset:
        name, program = (is_light and self.edged) or self.driven or (self.name, self.program)
        driven = replace(self, name=name, program=program)
        if self.idiom is Idiom.KIT:
            return replace(driven, strikes=_TRASH_LIGHT if is_light else _TRASH)
        if self.idiom is Idiom.FRETS and texture is FigureKind.STRUCK and not is_light:
            return replace(driven, idiom=Idiom.POWER_CHORDS)  # thirds turn to mud in distortion
        return driven


def _guitar(name: str, program: int, low: int, high: int, is_clipped: bool = False) -> Preset:
    edged, driven = ("an overdriven guitar", 29), ("a distorted guitar", 30)
    return Preset(name, program, Idiom.FRETS, low, high, 3, None, is_clipped, edged, driven)


def _wind(name: str, program: int, low: int, high: int, voices: int = 3) -> Preset:
    edged, driven = ("a hard-blown sax", 66), ("a snarling synth horn", 62)
    if low >= 55:
        driven = ("a growling muted trumpet", 59)
    return Preset(name, program, Idiom.BREATH, low, high, voices, None, True, edged, driven)


def _keys(name: str, program: int, high: int, is_clipped: bool = False) -> Preset:
    edged, driven = ("a gritty clavinet", 7), ("a fuzz synth", 84)
    if program in (16, 89):
        edged = ("a growling rock organ", 18)
    return Preset(name, program, Idiom.TWO_HANDS, 58, high, 3, None, is_clipped, edged, driven)


def _mallets(name: str, program: int, low: int, high: int) -> Preset:
    driven = ("a set of clanging bells", 14)  # General MIDI's effects are all duller than these
    return Preset(name, program, Idiom.MALLETS, low, high, driven=driven)


def _kit(name: str, strikes: Strikes) -> Preset:
    edged, driven = ("a cracking snare with claps", 0), ("a trashy snare with china cymbal", 0)
    return Preset(name, 0, Idiom.KIT, strikes=strikes, edged=edged, driven=driven)


def _blocks(name: str, program: int, strikes: Strikes) -> Preset:
    driven = ("a burst of scratchy noise", 120)
    return Preset(name, program, Idiom.BLOCKS, strikes=strikes, driven=driven)


_TRASH_LIGHT, _TRASH = Strikes(40, 39, 39), Strikes(52, 40, 40)

_ACOUSTIC = _guitar("an acoustic guitar", 25, 48, 74)
_NYLON = _guitar("a nylon-string guitar", 24, 48, 76)
_CHOPS = _guitar("an electric guitar", 27, 55, 81, is_clipped=True)
MUTED_GUITAR = _guitar("a muted guitar", 28, 40, 64)
_ELECTRIC_PIANO, _PIANO = _keys("an electric piano", 4, 88), _keys("a piano", 0, 93)
_ORGAN = _keys("an organ", 16, 88, is_clipped=True)
_MARIMBA = _mallets("a marimba", 12, 55, 88)
_PERCUSSION = (
    _kit("a tambourine, with a shaker,", Strikes(54, 54, 70)),
    _kit("a pair of congas", Strikes(64, 63, 62)),
    _kit("a cowbell, with claps,", Strikes(39, 56, 56)),
    _blocks("a set of wood blocks", 115, Strikes(65, 72, 77)),
    _blocks("a pair of agogo bells", 113, Strikes(67, 72, 72)),
    _blocks("a set of toms", 117, Strikes(60, 65, 70)),
)

_PRESETS: dict[Instrument, dict[FigureKind, tuple[Preset, ...]]] = {
    Instrument.STRINGS: {
        FigureKind.LINE: (
            _guitar("an electric guitar", 26, 50, 83),
            Preset("a violin", 40, Idiom.BOW, 57, 88),
            _guitar("an acoustic guitar", 25, 48, 79),
            Preset("a cello", 42, Idiom.BOW, 41, 69),
            _NYLON,
        ),
        FigureKind.HELD: (
            Preset("a string section", 49, Idiom.BOW, 50, 88),
            _guitar("an electric guitar", 26, 52, 81),
            _NYLON,
        ),
        FigureKind.STRUCK: (_ACOUSTIC, _CHOPS, _NYLON),
    },
    Instrument.THROAT: {
        FigureKind.LINE: (
            _wind("a voice", 53, 53, 77),
            _wind("a trumpet", 56, 55, 80),
            _wind("a French horn", 60, 46, 72),
            _wind("an alto sax", 65, 51, 79),
            _wind("a trombone", 57, 43, 69),
        ),
        FigureKind.HELD: (
            _wind("a choir", 52, 52, 77),
            _wind("a pair of French horns", 60, 48, 72, voices=2),
            _wind("a trio of singers", 53, 53, 76),
        ),
        FigureKind.STRUCK: (
            _wind("a horn section", 61, 55, 79),
            _wind("a trio of singers", 53, 53, 76),
        ),
    },
    Instrument.KEYBOARD: {
        FigureKind.LINE: (_ELECTRIC_PIANO, _PIANO, _ORGAN),
        FigureKind.HELD: (_keys("a warm synth pad", 89, 88), _ORGAN, _ELECTRIC_PIANO),
        FigureKind.STRUCK: (_ELECTRIC_PIANO, _ORGAN, _PIANO),
    },
    Instrument.ETC: {
        FigureKind.LINE: (
            _mallets("a steel drum", 114, 58, 86),
            _MARIMBA,
            _mallets("a vibraphone", 11, 55, 89),
        ),
        FigureKind.HELD: (
            _mallets("a set of glassy chimes", 98, 60, 91),
            _mallets("a bed of synth atmosphere", 99, 55, 86),
        ),
        FigureKind.STRUCK: _PERCUSSION,
    },
}


def presets(instrument: Instrument, texture: FigureKind) -> tuple[Preset, ...]:
    """List the instruments of a family that suit a texture, the best first."""
    return _PRESETS[instrument][texture]
