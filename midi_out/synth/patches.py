"""What each General MIDI program and drum sounds like, read from the TOML files beside this one."""

import tomllib
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Any


@dataclass(frozen=True, eq=False)
class Layer:
    """One wave or band of noise, with its own envelope. Times are in seconds."""

    gain: float = 1.0
    touch: float = 0.0
    """How much more than the rest of the sound this layer grows with velocity."""

    attack: float = 0.002
    decay: float = 0.0
    """The time to fall to 37% of the way from `sustain` to full. With 0 it holds."""
    sustain: float = 0.0
    delay: float = 0.0

    ratio: float = 1.0
    """Its frequency as a multiple of the note's."""
    cents: float = 0.0
    sweep: float = 0.0
    """How far above its frequency it starts, as a drum skin does: 1 is an octave."""
    sweep_time: float = 0.03

    harmonics: tuple[float, ...] = (1.0,)
    """The strength of each, unless there is a `slope`."""
    slope: float | None = None
    """Every harmonic, the nth at 1 / n ** slope: 1 is a sawtooth."""
    even: float = 1.0
    """The share of the even harmonics that is left: 0 is hollow, like a clarinet."""
    pluck: float = 0.0
    """Where along the string it is plucked. Harmonics that stand still there are weak."""
    below: float = 0.0
    """A low-pass filter in hertz, which opens with velocity."""
    above: float = 0.0
    """A high-pass filter in hertz."""
    formants: tuple[tuple[float, float, float], ...] = ()
    """Resonances of a body or a mouth: hertz, width and boost."""

    noise: tuple[float, float] | None = None
    """Noise between two frequencies, instead of a wave."""
    metal: float = 0.0
    """How far the noise gathers into ringing partials: 0 is a hiss, 2 a cymbal."""


@dataclass(frozen=True, eq=False)
class Patch:
    layers: tuple[Layer, ...]
    level: float = 0.0
    """In decibels."""
    release: float = 0.15
    """From the key's release to silence. For a drum, from the next stroke."""
    vibrato: float = 0.0
    """In cents. It sets in as the note is held."""
    damping: float = 0.0
    """How much sooner high notes die: with 1, twice as soon an octave up."""
    hertz: float = 0.0
    """A drum's own frequency."""
    pan: float = 0.0
    """A drum's place in the kit, from -1 (left) to 1."""
    choke: str = ""
    """Drums that share this name silence each other, as the hi-hat's strokes do."""


@cache
def programs() -> dict[int, Patch]:
    """By program number, from 0."""
    return {
        number - 1: replace(_patch(sound), level=level)
        for sound in _read("programs.toml")
        for number, level in sound.pop("programs")
    }


@cache
def drums(kit: int = 0) -> dict[int, Patch]:
    """By key, for a program of the drum channel, from 0. A kit has what it lacks from the first."""
    own = [sound for sound in _read("kits.toml") if kit + 1 in sound.pop("kits")] if kit else []
    return (drums() if kit else {}) | {
        key: replace(_patch(sound), level=level, hertz=hertz, pan=pan)
        for sound in (own if kit else _read("drums.toml"))
        for key, hertz, pan, level in sound.pop("keys")
    }


def _read(name: str) -> list[dict[str, Any]]:
    return list(tomllib.loads((files(__package__) / name).read_text("utf-8")).values())


def _patch(sound: dict[str, Any]) -> Patch:
    layers = tuple(
        Layer(**{name: _frozen(value) for name, value in layer.items()})
        for layer in sound["layers"]
    )
    return Patch(**{**sound, "layers": layers})


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
