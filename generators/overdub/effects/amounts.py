"""The EFFECT of a directive: how much of each kind, and what that does to a channel."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from generators.music.messages import Controller
from generators.music.performance import PlayedNote
from generators.overdub.demo import Demo
from generators.overdub.directive import Effect
from generators.overdub.effects.delay import delay_for, echoed
from generators.overdub.effects.sweeps import fluttered
from generators.overdub.figures import FigureKind

FULL, LIGHT_DOSE = 1.0, 0.5
_HARDER = 0.3  # of the velocity
_LOUDER_DECIBELS = 2.5
_TREMOLO_LOSS_DECIBELS = 4.0
_ROOM, _HALL, _VIBRATO = 40, 87, 30
_CHORUS = 64  # more would fill both speakers, and hide the sweeps of pan


@dataclass(frozen=True)
class Amounts:
    """How much of each effect a directive asks for, from 0 to 1."""

    drive: float
    lag: float
    warp: float

    @classmethod
    def of(cls, effects: Sequence[Effect]) -> Amounts:
        dose = LIGHT_DOSE if Effect.CLEAN in effects else FULL
        kinds = (Effect.OVERDRIVEN, Effect.LAGGED, Effect.OTHERWORLDLY)
        return cls(*(dose * (effect in effects) for effect in kinds))

    @property
    def attack(self) -> float:
        """What the velocities are multiplied by."""
        return 1 + _HARDER * self.drive

    @property
    def decibels(self) -> float:
        """Overdrive pushes a part forward, and a tremolo's dips have to be made up for."""
        return _LOUDER_DECIBELS * self.drive + _TREMOLO_LOSS_DECIBELS * self.warp

    @property
    def settings(self) -> dict[Controller, int]:
        """The controllers that stay put while the effects are on."""
        settings = {}
        if self.lag:
            settings[Controller.REVERB] = round(_ROOM + _HALL * self.lag)
        if self.warp:
            settings[Controller.CHORUS] = round(_CHORUS * self.warp)
            settings[Controller.MODULATION] = round(_VIBRATO * self.warp)
        return settings

    def on_notes(
        self,
        demo: Demo,
        tones: list[PlayedNote],
        texture: FigureKind,
        is_pitched: bool,
        is_shared: bool,
    ) -> list[PlayedNote]:
        if self.warp and is_shared:
            tones = fluttered(demo, tones)
        if self.lag:
            tones = echoed(demo, tones, texture, self.lag < FULL, is_pitched)
        return tones

    def words(self, demo: Demo, texture: FigureKind, is_shared: bool) -> str:
        """Describe the effects: ", with echoes a beat later and reverb". Empty if clean."""
        said = []
        if self.drive:
            said.append("hard attacks" if self.drive == FULL else "a little more attack")
        if self.lag:
            echoes = "echoes" if self.lag == FULL else "one faint echo"
            said.append(f"{echoes} {delay_for(demo, texture).words}")
            said += [] if is_shared else ["a long reverb" if self.lag == FULL else "some reverb"]
        if self.warp and is_shared:
            said.append("a tremolo played by hand")
        elif self.warp:
            gentle = "" if self.warp == FULL else "gentle "
            said += [f"{gentle}tremolo", "chorus", f"{gentle}sweeps of pan and pitch"]
        if len(said) > 1:
            said[-2:] = [" and ".join(said[-2:])]
        return f", with {', '.join(said)}" if said else ""
