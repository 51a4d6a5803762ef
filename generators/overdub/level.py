"""How loud notes will be on a General MIDI synth, so that a part can be set against the demo."""

from collections.abc import Iterable, Sequence
from math import exp
from statistics import fmean, median

from generators.music.messages import DRUM_CHANNEL, Controller
from generators.music.performance import PlayedNote
from generators.overdub.channels import Channels
from generators.overdub.demo import Demo

_DECIBELS_DOWN = (
    31, 31, 28, 30, 24, 27, 30, 27,  30, 30, 27, 23, 32, 33, 24, 32,
    26, 26, 25, 27, 25, 25, 25, 28,  27, 29, 26, 26, 29, 26, 23, 25,
    29, 26, 28, 26, 27, 32, 28, 28,  23, 24, 22, 24, 25, 30, 23, 29,
    21, 28, 25, 28, 27, 26, 26, 26,  26, 27, 27, 31, 21, 30, 25, 20,
    24, 25, 25, 28, 24, 24, 26, 25,  24, 23, 24, 26, 27, 25, 22, 22,
    23, 21, 23, 25, 24, 22, 26, 24,  23, 28, 29, 25, 26, 28, 29, 31,
    26, 26, 26, 26, 24, 31, 24, 24,  30, 27, 31, 27, 28, 24, 25, 23,
    29, 33, 29, 34, 28, 33, 27, 36,  34, 38, 28, 28, 27, 36, 34, 30,
)  # fmt: skip
"""The first half second of each program, as the built-in synth and FluidSynth play it."""
_DRUMS_DOWN = 32
_QUIET_DRUMS = dict.fromkeys((42, 44, 46, 51, 53, 59, 70, 80), 42) | dict.fromkeys((37, 56, 62), 36)
_DYING = frozenset(
    (*range(16), *range(24, 29), *range(31, 40), 45, 46, 47, 98, 99, *range(104, 109))
)
_HITS = frozenset((12, 13, 45, 55, 108, *range(112, 119), 127))
"""Programs that are over at once, however long the key is held."""
_MEASURED_SECONDS = 0.5
_DYING_SECONDS = 0.45
"""A plucked or struck note loses two thirds of its power in this time."""
_FOLLOWED = 0.15
"""A phrase with twice the power is played a tenth harder: the part swells, but less."""


def gain(value: float) -> float:
    """The power at a velocity, volume or expression: 40 dB for each tenfold."""
    return (value / 127) ** 4


def energy(demo: Demo, note: PlayedNote, program: int) -> float:
    """Power times seconds, at full volume."""
    seconds = (note.end - note.start) / demo.ticks_in(100, note.start) * 100
    down = _DECIBELS_DOWN[program]
    if note.channel == DRUM_CHANNEL:
        down, seconds = _QUIET_DRUMS.get(note.pitch, _DRUMS_DOWN), _MEASURED_SECONDS
    elif program in _HITS:
        seconds = _MEASURED_SECONDS
    elif program in _DYING:
        whole = _MEASURED_SECONDS / (1 - exp(-_MEASURED_SECONDS / _DYING_SECONDS))
        seconds = whole * (1 - exp(-seconds / _DYING_SECONDS))
    return float(10 ** (-down / 10) * gain(note.velocity) * seconds)


def by_bar(demo: Demo, energies: Iterable[tuple[PlayedNote, float]]) -> list[float]:
    """Each note's energy, shared among the bars in which it sounds."""
    bars = [0.0] * len(demo.bars)
    for note, amount in energies:
        first = demo.bar_at(note.start)
        last = max(first, demo.bar_at(note.end - 1))
        for bar in range(first, last + 1):
            bars[bar] += amount / (last + 1 - first)
    return bars


def demo_energy(demo: Demo, channels: Channels) -> list[float]:
    """For each bar."""
    drums = (note for note in demo.notes if note.channel == DRUM_CHANNEL)
    fingered = {(note.start, note.pitch, note.channel): note for note in demo.pitched}
    ringing = {(note.start, note.pitch, note.channel): note for note in demo.heard.notes}
    return by_bar(
        demo,
        (
            (n, energy(demo, n, channels.program(n.channel, n.start)) * faders(channels, n))
            for n in (*drums, *(ringing.get(key, note) for key, note in fingered.items()))
        ),
    )


def faders(channels: Channels, note: PlayedNote) -> float:
    volume = channels.value(note.channel, Controller.VOLUME, note.start)
    middle = (note.start + note.end) // 2
    return gain(volume) * gain(channels.value(note.channel, Controller.EXPRESSION, middle))


def dynamics(demo: Demo, energies: Sequence[float]) -> list[float]:
    """For each bar, how much harder than usual to play: the part rises and falls with the demo."""
    phrases = [fmean(energies[bar] for bar in phrase) for phrase in demo.phrases]
    usual = median([power for power in phrases if power] or [1.0])
    return [
        min(max((power / usual) ** _FOLLOWED, 0.7), 1.15)
        for power, phrase in zip(phrases, demo.phrases, strict=True)
        for _ in phrase
    ]
