"""A channel's controllers, with General MIDI's defaults and curves."""

import math

import numpy as np

from generators.music.messages import BEND_CENTRE, Controller
from midi_out.synth import RATE
from midi_out.synth.glide import Glide, is_zero
from midi_out.synth.tones import VIBRATO_HERTZ
from midi_out.synth.voice import Bend

NO_PARAMETER = 127
BEND_RANGE, FINE_TUNING, COARSE_TUNING = (0, 0), (0, 1), (0, 2)
"""Registered parameters."""
WHEEL_VIBRATO = 0.5
"""Semitones either way with the modulation wheel at the top."""
WIDEST_BEND = 48
"""Semitones: as wide as any controller asks for."""

_AFTER_RESET: dict[int, int] = {
    Controller.MODULATION: 0,
    Controller.EXPRESSION: 127,
    Controller.SUSTAIN: 0,
    Controller.RPN: NO_PARAMETER,
    Controller.RPN_FINE: NO_PARAMETER,
}
_AT_POWER_ON: dict[int, int] = {
    **_AFTER_RESET,
    Controller.VOLUME: 100,
    Controller.PAN: 64,
    Controller.REVERB: 40,
    Controller.CHORUS: 0,
}


class Controls:
    def __init__(self) -> None:
        self.level, self.left, self.right = Glide(0), Glide(0), Glide(0)
        self.reverb, self.chorus = Glide(0), Glide(0)
        self._semitones, self._vibrato = Glide(0), Glide(0)
        self.power_on(-RATE)

    @property
    def pedal(self) -> bool:
        return self._values[Controller.SUSTAIN] >= 64

    def power_on(self, frame: int) -> None:
        self._values = dict(_AT_POWER_ON)
        self._parameters = {BEND_RANGE: [2, 0], FINE_TUNING: [64, 0], COARSE_TUNING: [64, 0]}
        self.set_wheel(frame, BEND_CENTRE)

    def set_wheel(self, frame: int, value: int) -> None:
        self._wheel = (value - BEND_CENTRE) / BEND_CENTRE
        self._follow(frame)

    def set(self, frame: int, controller: int, value: int) -> None:
        values = self._values
        if controller == Controller.RESET_CONTROLLERS:
            values.update(_AFTER_RESET)
            self._wheel = 0
        elif controller in (Controller.NRPN, Controller.NRPN_FINE):
            values[Controller.RPN] = values[Controller.RPN_FINE] = NO_PARAMETER
        elif controller in (Controller.DATA, Controller.DATA_FINE):
            if data := self._parameters.get((values[Controller.RPN], values[Controller.RPN_FINE])):
                data[:] = (value, 0) if controller == Controller.DATA else (data[0], value)
        else:
            values[controller] = value
        self._follow(frame)

    def bend(self, now: int, count: int) -> Bend | None:
        semitones, depth = self._semitones.over(now, count), self._vibrato.over(now, count)
        if is_zero(semitones) and is_zero(depth):
            return None
        shift = np.zeros(count, np.float32) + semitones
        rise = max(0, round(float(shift.max()) / 6))
        if not is_zero(depth):
            turns = np.arange(count, dtype=np.float32) / RATE + now / RATE % (1 / VIBRATO_HERTZ)
            shift += depth * np.sin(turns * (2 * math.pi * VIBRATO_HERTZ))
        lead = np.zeros(count + 1)
        np.cumsum(np.exp(shift * (math.log(2) / 12)) - 1, dtype=np.float64, out=lead[1:])
        return Bend(lead, rise)

    def skip(self, now: int, count: int) -> None:
        """Let a silent block go by."""
        for glide in self._glides():
            glide.over(now, count)

    def arrive(self, frame: int) -> None:
        for glide in self._glides():
            glide.arrive(frame)

    def _glides(self) -> tuple[Glide, ...]:
        pitch = self._semitones, self._vibrato
        return self.level, self.left, self.right, self.reverb, self.chorus, *pitch

    def _follow(self, frame: int) -> None:
        values = self._values
        level = values[Controller.VOLUME] * values[Controller.EXPRESSION] / 127**2
        self.level.set(frame, level**2)
        left, right = sides(max(-1, (values[Controller.PAN] - 64) / 63))
        self.left.set(frame, left)
        self.right.set(frame, right)
        self.reverb.set(frame, values[Controller.REVERB] / 127)
        self.chorus.set(frame, values[Controller.CHORUS] / 127)
        self._vibrato.set(frame, values[Controller.MODULATION] / 127 * WHEEL_VIBRATO)
        semitones, cents = self._parameters[BEND_RANGE]
        fine, finer = self._parameters[FINE_TUNING]
        tuning = self._parameters[COARSE_TUNING][0] - 64 + (fine - 64 + finer / 128) / 64
        self._semitones.set(frame, tuning + self._wheel * min(WIDEST_BEND, semitones + cents / 100))


def sides(pan: float) -> tuple[float, float]:
    """The left and right gains, of constant power and 1 in the middle, for a pan from -1 to 1."""
    angle = (pan + 1) * math.pi / 4
    return math.sqrt(2) * math.cos(angle), math.sqrt(2) * math.sin(angle)
