"""A part on a channel of its own: its sound, its place between the speakers, and its level."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean, median

from generators.music.messages import DRUM_CHANNEL, Controller, control, program
from generators.music.performance import Event, PlayedNote
from generators.overdub.channels import Channels
from generators.overdub.demo import Demo
from generators.overdub.effects.amounts import Doses
from generators.overdub.effects.sweeps import Rest, sweeps
from generators.overdub.figures import Texture, Tone
from generators.overdub.level import by_bar, demo_energy, dynamics, energy, faders, gain

_UNDER_THE_DEMO = {Texture.LINE: 3, Texture.STRUCK: 3, Texture.BROKEN: 5, Texture.HELD: 7}
"""Decibels. A sketch has to be heard, so it is a little louder than it would be in the end."""
_VELOCITY, _SOFT_VELOCITY = 88, 52
_SOFTER = 0.7  # than the demo, for ambiance
_LOWEST_VOLUME = 28
_LOUDEST_ACCENT = 108  # for a clean part, so that overdrive can still be harder
_ASIDE = 20
"""How far from the middle the part is panned."""
_ROOM = 40
_BEND_RANGE = (
    (Controller.RPN, 0), (Controller.RPN_FINE, 0), (Controller.DATA, Rest().bend_range),
    (Controller.DATA_FINE, 0), (Controller.RPN, 127), (Controller.RPN_FINE, 127),
)  # fmt: skip


def struck(tones: Sequence[Tone], channel: int, velocity: Sequence[float]) -> list[PlayedNote]:
    """`velocity` is that of an accent at each of the tones."""
    return [
        PlayedNote(
            tone.start, tone.end, tone.pitch, min(max(round(tone.weight * v), 1), 127), channel
        )
        for tone, v in zip(tones, velocity, strict=True)
    ]


def balanced(
    demo: Demo,
    tones: Sequence[Tone],
    texture: Texture,
    doses: Doses,
    channel: int,
    sound: int,
    channels: Channels,
) -> tuple[list[PlayedNote], int]:
    """The notes, and the volume at which they sit just under the demo.

    Where the volume cannot do that, or is someone else's, the velocities make up the rest.
    """
    energies = demo_energy(demo, channels)
    swell = dynamics(demo, energies)
    usual: float = _VELOCITY
    hardest: float = _LOUDEST_ACCENT
    if texture is Texture.HELD:
        hardest = min(hardest, median(note.velocity for note in demo.notes))
        usual = min(_SOFT_VELOCITY, _SOFTER * hardest)
    velocities = [usual * doses.attack * swell[demo.bar_at(tone.start)] for tone in tones]
    notes = struck(tones, channel, velocities)
    own = by_bar(demo, ((note, energy(demo, note, sound)) for note in notes))
    ratios = [theirs / ours for theirs, ours in zip(energies, own, strict=True) if ours and theirs]
    under = _UNDER_THE_DEMO[texture] - doses.decibels
    wanted = sorted(ratios or [gain(100)])[len(ratios) * 2 // 5] * 10 ** (-under / 10)
    volume = min(max(round(127 * wanted**0.25), _LOWEST_VOLUME), 127)
    fader = fmean(faders(channels, n) for n in notes) if channels.notes[channel] else gain(volume)
    harder = min((wanted / (fader or 1)) ** 0.25, hardest / usual)
    return struck(tones, channel, [velocity * harder for velocity in velocities]), volume


def set_up(
    demo: Demo,
    tones: Sequence[Tone],
    doses: Doses,
    channel: int,
    sound: int,
    volume: int,
    channels: Channels,
) -> list[Event]:
    """Bank, program and controllers, after any reset at the demo's start, and then the sweeps."""
    pans = [channels.value(note.channel, Controller.PAN, note.start) for note in demo.notes]
    pan = 64 + (_ASIDE if fmean(pans) <= 64 else -_ASIDE)
    banks = () if channel == DRUM_CHANNEL else (Controller.BANK, Controller.BANK_FINE)
    settings = {Controller.VOLUME: volume, Controller.EXPRESSION: 127, Controller.PAN: pan}
    settings |= {Controller.REVERB: _ROOM} | doses.settings
    messages = [
        *(control(channel, bank, 0) for bank in banks),
        program(channel, sound),
        *(control(channel, *setting) for setting in settings.items()),
        *(control(channel, *setting) for setting in (_BEND_RANGE if doses.warp else ())),
    ]
    tick = channels.settled(channel, by=min(tone.start for tone in tones))
    moving = sweeps(demo, tones, channel, doses.warp, Rest(pan=pan)) if doses.warp else []
    return [*(Event(tick, message) for message in messages), *moving]


def clear_of(notes: Sequence[PlayedNote], others: Sequence[PlayedNote]) -> list[PlayedNote]:
    """On a shared channel, a note of the same pitch would cut the other player's note short."""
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
