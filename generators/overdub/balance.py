"""A part's place in the mix: how loud notes are on a General MIDI synth, and so its level."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import exp
from statistics import fmean, median

from generators.music.messages import (
    BANKS,
    DRUM_CHANNEL,
    Controller,
    bend_range,
    control,
    program,
)
from generators.music.performance import Event, PlayedNote
from generators.overdub.channels import Channels
from generators.overdub.demo import Demo
from generators.overdub.effects.amounts import Amounts
from generators.overdub.effects.sweeps import Neutral, sweeps
from generators.overdub.figures import ACCENT, FigureKind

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


_UNDER_THE_DEMO = {FigureKind.LINE: 3, FigureKind.STRUCK: 3, FigureKind.HELD: 7}
"""Decibels. A sketch has to be heard, so it is a little louder than it would be in the end."""
_VELOCITY, _SOFT_VELOCITY = 88, 52
_SOFTER = 0.7  # than the demo, for ambiance
_LOWEST_VOLUME = 28
_LOUDEST_ACCENT = 108  # for a clean part, so that overdrive can still be harder
_ASIDE = 20
"""How far from the middle the part is panned."""
_ROOM = 40


def gain(value: float) -> float:
    """Return the power, 0 to 1, at a velocity, volume or expression: 40 dB for each tenfold."""
    return (value / 127) ** 4


def energy(demo: Demo, note: PlayedNote, program: int) -> float:
    """Estimate a note's power times seconds, at full volume."""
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
    """Sum energies for each bar. A note's is shared among the bars in which it sounds."""
    bars = [0.0] * len(demo.bars)
    for note, amount in energies:
        first = demo.bar_at(note.start)
        last = max(first, demo.bar_at(note.end - 1))
        for bar in range(first, last + 1):
            bars[bar] += amount / (last + 1 - first)
    return bars


def _demo_energy(demo: Demo, channels: Channels) -> list[float]:
    """Estimate the demo's energy in each bar."""
    drums = (note for note in demo.notes if note.channel == DRUM_CHANNEL)
    fingered = {(note.start, note.pitch, note.channel): note for note in demo.pitched}
    ringing = {(note.start, note.pitch, note.channel): note for note in demo.heard.notes}
    return by_bar(
        demo,
        (
            (n, energy(demo, n, channels.program(n.channel, n.start)) * _faders(channels, n))
            for n in (*drums, *(ringing.get(key, note) for key, note in fingered.items()))
        ),
    )


def _faders(channels: Channels, note: PlayedNote) -> float:
    """Return the share of a note's power that its channel's volume and expression let through."""
    volume = channels.value(note.channel, Controller.VOLUME, note.start)
    middle = (note.start + note.end) // 2
    return gain(volume) * gain(channels.value(note.channel, Controller.EXPRESSION, middle))


def dynamics(demo: Demo, energies: Sequence[float]) -> list[float]:
    """Return a factor of velocity for each bar, so that the part rises and falls with the demo."""
    phrases = [fmean(energies[bar] for bar in phrase) for phrase in demo.phrases]
    usual = median([power for power in phrases if power] or [1.0])
    return [
        min(max((power / usual) ** _FOLLOWED, 0.7), 1.15)
        for power, phrase in zip(phrases, demo.phrases, strict=True)
        for _ in phrase
    ]


def struck(
    tones: Sequence[PlayedNote], channel: int, velocity: Sequence[float]
) -> list[PlayedNote]:
    """Put notes on a channel. `velocity` is that of an accent at each of them."""
    levels = (round(tone.velocity * v / ACCENT) for tone, v in zip(tones, velocity, strict=True))
    return [
        tone._replace(velocity=min(max(level, 1), 127), channel=channel)
        for tone, level in zip(tones, levels, strict=True)
    ]


def decibels_under(texture: FigureKind, amounts: Amounts) -> float:
    """Return how far under the demo a part's level is set, before a tremolo takes its share."""
    return _UNDER_THE_DEMO[texture] - amounts.decibels


def balanced(
    demo: Demo,
    tones: Sequence[PlayedNote],
    texture: FigureKind,
    amounts: Amounts,
    channel: int,
    sound: int,
    channels: Channels,
) -> tuple[list[PlayedNote], int]:
    """Return the notes, and the volume (0 to 127) at which they sit just under the demo.

    Where the volume cannot do that, or is someone else's, the velocities make up the rest.
    """
    energies = _demo_energy(demo, channels)
    swell = dynamics(demo, energies)
    usual: float = _VELOCITY
    hardest: float = _LOUDEST_ACCENT
    if texture is FigureKind.HELD:
        hardest = min(hardest, median(note.velocity for note in demo.notes))
        usual = min(_SOFT_VELOCITY, _SOFTER * hardest)
    velocities = [usual * amounts.attack * swell[demo.bar_at(tone.start)] for tone in tones]
    notes = struck(tones, channel, velocities)
    own = by_bar(demo, ((note, energy(demo, note, sound)) for note in notes))
    ratios = [theirs / ours for theirs, ours in zip(energies, own, strict=True) if ours and theirs]
    under = decibels_under(texture, amounts)
    wanted = sorted(ratios or [gain(100)])[len(ratios) * 2 // 5] * 10 ** (-under / 10)
    volume = min(max(round(127 * wanted**0.25), _LOWEST_VOLUME), 127)
    fader = fmean(_faders(channels, n) for n in notes) if channels.notes[channel] else gain(volume)
    harder = min((wanted / (fader or 1)) ** 0.25, hardest / usual)
    return struck(tones, channel, [velocity * harder for velocity in velocities]), volume


def set_up(
    demo: Demo,
    tones: Sequence[PlayedNote],
    amounts: Amounts,
    channel: int,
    sound: int,
    volume: int,
    channels: Channels,
) -> list[Event]:
    """Return the channel's bank, program and controllers, after any reset, and its sweeps."""
    pans = [channels.value(note.channel, Controller.PAN, note.start) for note in demo.notes]
    pan = 64 + (_ASIDE if fmean(pans) <= 64 else -_ASIDE)
    banks = () if channel == DRUM_CHANNEL else BANKS
    settings = {Controller.VOLUME: volume, Controller.EXPRESSION: 127, Controller.PAN: pan}
    settings |= {Controller.REVERB: _ROOM} | amounts.settings
    messages = [
        *(control(channel, bank, 0) for bank in banks),
        program(channel, sound),
        *(control(channel, *setting) for setting in settings.items()),
        *(bend_range(channel, Neutral().bend_range) if amounts.warp else ()),
    ]
    tick = channels.settled(channel, by=min(tone.start for tone in tones))
    moving = sweeps(demo, tones, channel, amounts.warp, Neutral(pan=pan)) if amounts.warp else []
    return [*(Event(tick, message) for message in messages), *moving]


def clear_of(notes: Sequence[PlayedNote], others: Sequence[PlayedNote]) -> list[PlayedNote]:
    """Shorten notes that would cut off another player's note of the same pitch and channel."""
    ahead: defaultdict[tuple[int, int], list[PlayedNote]] = defaultdict(list)
    for other in sorted(others, reverse=True):
        ahead[other.channel, other.pitch].append(other)
    kept = []
    for note in sorted(notes):
        same = ahead[note.channel, note.pitch]
        while same and same[-1].end < note.start:
            same.pop()
        end = min(note.end, same[-1].start - 1) if same else note.end
        if end > note.start:
            kept.append(note._replace(end=end))
    return kept
