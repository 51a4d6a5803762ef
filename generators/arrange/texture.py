"""How the band plays a section: who, how much, how high and how hard, at each level of energy."""

from dataclasses import dataclass, replace
from math import floor

from generators.music.directions import ENERGIES
from generators.music.score import SectionKind
from generators.music.song import Mood, Song, SongSection
from generators.styles.style import Intensity


@dataclass(frozen=True)
class Texture:
    energy: int
    """From 1 to 5, as in a direction."""
    intensity: Intensity
    force: float = 1.0
    """Scales every velocity."""
    register: int = 0
    """Semitones up or down for the chord instruments."""
    detached: bool = False
    """Chords and bass are played short."""
    thin: bool = False
    """Only the first chord instrument plays, and no hand percussion."""
    bare: bool = False
    """No snare, and the chords are only held."""
    rise: float = 0.0
    """What `force` gains from the first bar to the last."""
    on_the_ride: bool = False
    """The drummer keeps time on the ride cymbal, and not on the hi-hat."""
    answers: float = 0.0
    """The share of the melody's gaps that get an answer."""
    second_voice: bool = False
    """An instrument plays a second voice above the hook."""
    thick: bool = False
    """Each chord instrument plays one more note of the chord."""
    under_solo: bool = False
    """The chord instruments leave room for a soloist, and every player takes more liberties."""

    @property
    def whispers(self) -> bool:
        """The bass holds its notes, and the drummer only marks the beat."""
        return self.energy == ENERGIES[0]


_COLOURS = {
    Mood.LOVE: Texture(2, Intensity.QUIET, force=0.94, register=1),
    Mood.LOSS: Texture(2, Intensity.QUIET, force=0.86, register=-2, thin=True),
    Mood.GOOD_TIMES: Texture(3, Intensity.STEADY, force=0.88, register=1, detached=True),
    Mood.DEFIANCE: Texture(3, Intensity.STEADY, force=0.93, register=-2),
}
"""Of a verse, a bridge or an outro, by its theme."""
_CHORUS_FORCE = {Mood.LOVE: 1.02, Mood.LOSS: 1.0, Mood.GOOD_TIMES: 1.03, Mood.DEFIANCE: 1.05}
_SOLO = Texture(3, Intensity.STEADY, force=0.86, register=-1, thin=True, under_solo=True)
_TEXTURES = {
    SectionKind.INTRO: Texture(2, Intensity.INTRO, force=0.92),
    SectionKind.PRE_CHORUS: Texture(3, Intensity.STEADY, force=0.88, rise=0.12),
    SectionKind.CHORUS: Texture(4, Intensity.FULL, register=2, answers=0.7),
    SectionKind.POST_CHORUS: Texture(4, Intensity.FULL, register=2, answers=0.5),
    SectionKind.BREAKDOWN: Texture(2, Intensity.STEADY, force=0.8, thin=True, bare=True, rise=0.08),
    SectionKind.SOLO: replace(_SOLO, rise=0.08),
    SectionKind.TRADE: replace(_SOLO, force=0.9),
}
_HARDER = 0.025  # each time a section comes round, up to the third
_ANSWERS = (0.4, 0.8, 0.8)  # a first verse leaves more of its gaps to the player

_INTENSITIES = {2: Intensity.QUIET, 3: Intensity.STEADY, 4: Intensity.FULL, 5: Intensity.FULL}
_REGISTERS = {1: -2, 2: -1, 3: 0, 4: 2, 5: 5}
_SOFTEST, _HARDEST = 0.68, 1.2
"""The force at an energy of 1, and at 6, which a live player can drive the band to."""

LONG_SOLO = 24
"""Bars. From this length on, a solo has an arc."""
_ARC = (-1.0, -0.6, 0.0, 0.4, -0.3, 0.8, 1.2, 1.6)
"""Energy through a long solo: it starts low, grows, takes a breath, and peaks at the end."""


def chosen_texture(song: Song, section: SongSection, is_last_chorus: bool) -> Texture:
    """Choose how a section is played where nobody directs or leads the band."""
    kind, count = section.kind, min(section.number, len(_ANSWERS)) - 1
    mood = section.theme.mood if section.theme else Mood.LOVE
    if song.players and kind is SectionKind.VERSE:  # the table builds up from player to player
        energy = 2 if section.number - 1 < len(song.of_kind(kind)) / 2 else 3
        return Texture(energy, _INTENSITIES[energy], force=0.92)
    if song.players and kind is SectionKind.OUTRO:
        return Texture(4, Intensity.FULL)
    texture = _TEXTURES.get(kind) or replace(_COLOURS[mood], answers=_ANSWERS[count])
    if kind is SectionKind.CHORUS:
        texture = replace(texture, force=_CHORUS_FORCE[mood])
    if is_last_chorus:
        texture = replace(texture, energy=5, register=5, on_the_ride=True, second_voice=True)
    if kind is SectionKind.BRIDGE:
        texture = replace(texture, on_the_ride=True, rise=0.08)
    if kind is SectionKind.SOLO and count % 2:
        texture = replace(texture, on_the_ride=True)
    return replace(texture, force=texture.force + _HARDER * count)


def at_energy(texture: Texture, energy: float) -> Texture:
    """Bring a texture to another energy. The nearest whole number decides who plays what."""
    if energy == texture.energy:
        return texture
    energy = max(ENERGIES[0], min(ENERGIES.stop, energy))
    goal, far = (_HARDEST, ENERGIES.stop) if energy > texture.energy else (_SOFTEST, ENERGIES[0])
    share = (energy - texture.energy) / (far - texture.energy)
    force = texture.force + (goal - texture.force) * share
    level = min(ENERGIES[-1], floor(energy + 0.5))
    if level == texture.energy:
        return replace(texture, force=force)
    lowest = Intensity.INTRO if texture.intensity is Intensity.INTRO else Intensity.QUIET
    return replace(
        texture,
        energy=level,
        intensity=_INTENSITIES.get(level, lowest),
        force=force,
        register=_REGISTERS[min(level, 3) if texture.under_solo else level],
        detached=texture.detached and level == 3,
        thin=level == 1 or (texture.under_solo and level < 4),
        bare=level == 1,
        on_the_ride=level == 5 or (texture.on_the_ride and level > 2 and texture.energy < 5),
        answers=texture.answers if level > 1 else 0,
        second_voice=False,
        thick=level == 5 and not texture.under_solo,
    )


def arc(bar: int, bars: int) -> float:
    """Give the energy that is added to a bar, from 0, of a solo of so many bars."""
    if bars < LONG_SOLO:
        return 0
    step = phrase_bars(bars) if bars >= 4 * phrase_bars(bars) else 4
    steps = bars // step
    return _ARC[round(min(bar // step, steps - 1) * (len(_ARC) - 1) / (steps - 1))]


def phrase_bars(bars: int) -> int:
    """Tell how long the phrases of a section are: eight bars, or a blues's twelve."""
    return 12 if bars % 12 == 0 and bars % 8 else 8
