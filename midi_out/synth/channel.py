"""One MIDI channel: its program, its keys and pedal, and its strip on the mixing desk."""

from dataclasses import dataclass

import numpy as np

from generators.music import messages
from generators.music.messages import Controller
from midi_out.synth import RATE, patches
from midi_out.synth.controls import Controls, sides
from midi_out.synth.glide import is_zero
from midi_out.synth.tones import Tones
from midi_out.synth.voice import CUT, Voice
from midi_out.synth.waves import Samples

MOST_VOICES = 24
"""On one channel: two hands and a pedal. Beyond it the oldest note gives way."""
RESTRIKE = 0.08
"""Seconds in which a note gives way to a new one of its pitch."""


@dataclass
class Mix:
    """One block of all the channels."""

    stereo: Samples
    reverb: Samples
    chorus: Samples | None = None


class Channel:
    def __init__(self, tones: Tones, drums: bool) -> None:
        self._drums = drums
        self._tones = tones
        self._program = 0
        self._controls = Controls()
        self._voices: list[Voice] = []
        self._keys_down: set[int] = set()
        self._changed = False

    def power_on(self, frame: int) -> None:
        self._control(frame, Controller.ALL_SOUND_OFF, 0)
        self._controls.power_on(frame)
        self._program = 0

    def receive(self, frame: int, message: bytes) -> None:
        kind = messages.kind_of(message)
        if kind == messages.PROGRAM:
            self._program = message[1]
        elif messages.starts_note(message):
            self._strike(frame, message[1], message[2])
        elif messages.ends_note(message):
            self._keys_down.discard(message[1])
            self._damp(frame)
        elif kind == messages.CONTROL:
            self._control(frame, message[1], message[2])
        elif kind == messages.BEND:
            self._controls.set_wheel(frame, message[2] << 7 | message[1])
        self._changed = True

    def add_to(self, mix: Mix, now: int) -> None:
        count, controls = len(mix.reverb), self._controls
        if not self._voices:
            if self._changed:
                controls.skip(now, count)
                self._changed = False
            return
        level = controls.level.over(now, count)
        pans = controls.left.over(now, count), controls.right.over(now, count)
        reverb, chorus = controls.reverb.over(now, count), controls.chorus.over(now, count)
        for place, bus in self._buses(now, count).items():
            for side, pan, share in zip(mix.stereo, pans, sides(place), strict=True):
                side += bus * (level * pan * share)
            if not is_zero(reverb):
                mix.reverb += bus * (level * reverb)
            if not is_zero(chorus):
                send = bus * (level * chorus)
                mix.chorus = send if mix.chorus is None else mix.chorus + send
        self._voices = [voice for voice in self._voices if voice.end > now + count]

    def _buses(self, now: int, count: int) -> dict[float, Samples]:
        """The voices, summed by their place from left to right."""
        bend = self._controls.bend(now, count)
        buses = {
            place: np.zeros(count, np.float32) for place in {v.patch.pan for v in self._voices}
        }
        for voice in self._voices:
            voice.add_to(buses[voice.patch.pan], now, bend)
        return buses

    def _strike(self, frame: int, pitch: int, velocity: int) -> None:
        program = self._program
        patch = patches.drums(program).get(pitch) if self._drums else patches.programs()[program]
        if patch is None:
            return
        if not any(voice.end > frame for voice in self._voices):
            self._controls.arrive(frame)
        ringing = [voice for voice in self._voices if voice.end > frame + CUT * RATE]
        for voice in ringing:
            if voice.pitch == pitch:
                voice.fade(frame, patch.release if self._drums else RESTRIKE)
            elif patch.choke and voice.patch.choke == patch.choke:
                voice.fade(frame)
        if len(ringing) >= MOST_VOICES:
            min(ringing, key=self._claim).fade(frame)
        gain = (velocity / 127) ** 2 * 10 ** (patch.level / 20)
        tone = self._tones.get(patch, pitch, velocity)
        self._voices.append(Voice(patch, tone, pitch, gain, frame))
        self._keys_down.add(pitch)

    def _claim(self, voice: Voice) -> tuple[bool, bool, int]:
        """Fading notes give way first, then those that only the pedal holds."""
        return not voice.released, voice.pitch in self._keys_down, voice.start

    def _damp(self, frame: int) -> None:
        """Release the notes that neither a key nor the pedal holds. Drums ring on."""
        if not self._controls.pedal:
            for voice in self._voices:
                if voice.pitch not in self._keys_down and not self._drums:
                    voice.release(frame)

    def _control(self, frame: int, controller: int, value: int) -> None:
        if controller == Controller.ALL_SOUND_OFF:
            self._keys_down.clear()
            for voice in self._voices:
                voice.fade(frame)
        elif controller >= Controller.ALL_NOTES_OFF:  # a change of mode ends notes too
            self._keys_down.clear()
        else:
            self._controls.set(frame, controller, value)
        self._damp(frame)
