"""MIDI messages in, blocks of sound out. Live playing and files differ only in the block's size."""

from collections.abc import Iterable

import numpy as np

from generators.music.messages import CHANNELS, DRUM_CHANNEL, is_for_a_channel, is_reset
from midi_out.synth import RATE
from midi_out.synth.channel import Channel, Mix
from midi_out.synth.effects import Chorus, Limiter, Reverb
from midi_out.synth.tones import Tones
from midi_out.synth.waves import Samples


class Engine:
    def __init__(self) -> None:
        self.now = 0
        """The frames rendered so far."""
        self._tones = Tones()
        self._channels = [
            Channel(self._tones, number == DRUM_CHANNEL) for number in range(CHANNELS)
        ]
        self._reverb, self._chorus, self._limiter = Reverb(), Chorus(), Limiter()

    def render(self, count: int, events: Iterable[tuple[int, bytes]] = ()) -> Samples:
        """The next block, left and right: a multiple of `effects.STEP` frames, under a second.

        `events` are messages with their frames, in order. One that is late sounds at once.
        """
        frame = self.now
        for wanted, message in events:
            frame = max(frame, wanted)
            self._receive(frame, message)
        mix = Mix(np.zeros((2, count), np.float32), np.zeros(count, np.float32))
        for channel in self._channels:
            channel.add_to(mix, self.now)
        self._chorus.add_to(mix.stereo, mix.chorus, self.now)
        self._reverb.add_to(mix.stereo, mix.reverb)
        self.now += count
        if self.now % RATE < count:  # once a second
            self._tones.trim()
        return self._limiter(mix.stereo)

    def _receive(self, frame: int, message: bytes) -> None:
        if is_for_a_channel(message):
            self._channels[message[0] & 0x0F].receive(frame, message)
        elif is_reset(message):
            for channel in self._channels:
                channel.power_on(frame)
