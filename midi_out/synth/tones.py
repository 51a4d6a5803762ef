"""A patch at one pitch and touch. Songs repeat their notes, so each is worked out only once."""

import math

import numpy as np

from midi_out.synth import RATE, waves
from midi_out.synth.patches import Layer, Patch
from midi_out.synth.waves import Exact, Samples

TOUCHES = 5
"""Steps of brightness from the softest velocity to the hardest. Level follows every velocity."""
DECAYS_TO_SILENCE = 6.5
"""A decaying layer is let down to nothing by the time it would be 56 dB down."""
FOR_EVER = 1 << 62
MIDDLE_C = 261.63
VIBRATO_HERTZ = 5.4
VIBRATO_ONSET = 0.6
"""Seconds until a patch's vibrato is at full depth: players start a note straight."""
KEPT_FRAMES = 5 * RATE
"""What is kept of a tone. A note held longer is worked out as it goes."""
LEAST_GROWTH = 2048
"""Little enough work for one block of live sound, even for a whole chord of new notes."""
MOST_KEPT = 7_000_000
"""Frames in all the tones kept (28 MB), so that memory does not grow with the song."""


class Tone:
    def __init__(self, patch: Patch, hertz: float, touch: int) -> None:
        self._patch = patch
        self._hertz = hertz
        self._force = (touch + 1) / (TOUCHES - 1)
        self._stretch = (MIDDLE_C / hertz) ** patch.damping
        self.length = max(self._length_of(layer) for layer in patch.layers)
        self.kept: Samples = np.zeros(0, np.float32)

    def plain(self, start: int, count: int) -> Samples:
        """Frames from `start` on, at the tone's own pitch. They must not be changed."""
        stop, have = start + count, len(self.kept)
        if stop > KEPT_FRAMES:
            return self.bent(start, count)
        if stop > have:
            more = self.bent(have, max(stop - have, LEAST_GROWTH))
            self.kept = np.concatenate((self.kept, more))
        return self.kept[start:stop]

    def bent(self, start: int, count: int, lead: Exact | float = 0, rise: int = 0) -> Samples:
        """The same, with its waves `lead` frames ahead, by a bend of up to `rise` half-octaves."""
        frames = np.arange(start, start + count, dtype=np.float64)
        age = frames.astype(np.float32) / np.float32(RATE)
        clock = (frames + lead) / RATE
        if self._patch.vibrato:
            clock += self._vibrato(age)
        samples = np.zeros(count, np.float32)
        for layer in self._patch.layers:
            if (left := min(count, self._length_of(layer) - start)) <= 0:
                continue
            if layer.noise:
                wave = waves.read_noise(waves.noise(layer.noise, layer.metal), start, left)
            else:
                wave = self._wave(layer, age[:left], clock[:left], rise)
            self._shape(wave, layer, age[:left])
            samples[:left] += wave
        return samples

    def _length_of(self, layer: Layer) -> int:
        if layer.sustain or not layer.decay:
            return FOR_EVER
        return int((layer.delay + layer.decay * self._stretch * DECAYS_TO_SILENCE) * RATE)

    def _vibrato(self, age: Samples) -> Samples:
        """How many seconds ahead the wave is."""
        speed = 2 * math.pi * VIBRATO_HERTZ
        depth = (2 ** (self._patch.vibrato / 1200) - 1) / speed
        lead: Samples = np.sin(age * speed) * np.minimum(age * (depth / VIBRATO_ONSET), depth)
        return lead

    def _wave(self, layer: Layer, age: Samples, clock: Exact, rise: int) -> Samples:
        hertz = self._hertz * layer.ratio * 2 ** (layer.cents / 1200)
        if layer.sweep:
            clock = clock - layer.sweep * layer.sweep_time * np.expm1(age / -layer.sweep_time)
        points = waves.cycle(layer, hertz * 2 ** (rise / 2), self._force**0.7)
        return waves.read_cycle(points, clock * hertz)

    def _shape(self, wave: Samples, layer: Layer, age: Samples) -> None:
        gain = layer.gain * self._force**layer.touch
        if layer.delay:
            age = np.maximum(age - layer.delay, 0)
        if layer.decay:
            envelope = np.exp(age * (-1 / (layer.decay * self._stretch)))
            envelope *= gain * (1 - layer.sustain)
            envelope += gain * (layer.sustain or -math.exp(-DECAYS_TO_SILENCE))
            wave *= envelope
        else:
            wave *= gain
        if age[0] < layer.attack:
            rising = age[: int((layer.delay + layer.attack) * RATE) + 1]
            share = np.minimum(rising / layer.attack, 1)
            wave[: len(share)] *= share * share * (3 - 2 * share)


class Tones:
    """The tones played lately."""

    def __init__(self) -> None:
        self._tones: dict[tuple[Patch, int, int], Tone] = {}

    def get(self, patch: Patch, pitch: int, velocity: int) -> Tone:
        touch = velocity * TOUCHES // 128
        tone = self._tones.pop((patch, pitch, touch), None)
        if tone is None:
            tone = Tone(patch, patch.hertz or 440 * 2 ** ((pitch - 69) / 12), touch)
        self._tones[patch, pitch, touch] = tone
        return tone

    def trim(self) -> None:
        """Forget those that were played longest ago, if there are too many."""
        kept = sum(len(tone.kept) for tone in self._tones.values())
        while kept > MOST_KEPT:
            kept -= len(self._tones.pop(next(iter(self._tones))).kept)
