"""The process that feeds the sound card, from the time-stamped messages on its standard input."""

import gc
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Generator, Iterator
from typing import BinaryIO

import miniaudio

from generators.music.messages import letting_go
from generators.music.sounds import KITS
from midi_out import sound_card
from midi_out.synth import RATE, patches, waves
from midi_out.synth.effects import STEP, sixteen_bit
from midi_out.synth.engine import Engine
from midi_out.synth.live import NO_DEVICE, STAMP
from midi_out.synth.process import READY

PERIOD_MILLISECONDS = 6
PERIODS = 3
"""The sound card's buffer: short enough to play a keyboard through."""
TRAVEL = 0.008
"""Seconds allowed for a message to get here. A busy sender can hold one up for 5 ms."""
RING_OUT = 1.5
"""Seconds, at most, from the last message to the end of the process."""
INAUDIBLE = 0.002
STALLED = 3.0
"""Seconds after which a device that asks for nothing has gone."""
FRAME_BYTES = 4


class Timeline:
    """Turns the time at which a message was sent into a frame that is not yet rendered.

    Sound cards ask at uneven moments. Going by the furthest that rendering has lately been
    ahead of the clock makes every message equally late.
    """

    REMEMBERED = 150
    """Blocks: about a second, so that it follows a card whose clock drifts."""

    def __init__(self) -> None:
        self._leads: deque[float] = deque(maxlen=self.REMEMBERED)
        self._lead = 0.0

    def rendering(self, until_frame: int, now: float) -> None:
        self._leads.append(until_frame / RATE - now)
        self._lead = max(self._leads)

    def frame_for(self, sent: float) -> int:
        return round((sent + self._lead + TRAVEL) * RATE)


class SynthPlayer:
    BURST = 0.25
    """Seconds of sound that a device may take at once, to fill its buffer."""
    FASTEST_CLOCK = 1.001
    """No card runs faster. A device that does, such as a file, is held to real time."""

    def __init__(self) -> None:
        self.inbox: deque[tuple[float, bytes]] = deque()
        self.asked_at = self.heard_at = time.perf_counter()
        self.fade_at = float("inf")
        self._engine, self._timeline = Engine(), Timeline()
        self._paid_until = 0.0

    def stream(self) -> Generator[bytes, int, None]:
        """As miniaudio wants it: sent a number of frames, it yields them."""
        ready, wanted = b"", (yield b"")
        while True:
            self._pace(wanted)
            if (missing := wanted - len(ready) // FRAME_BYTES) > 0:
                ready += b"".join(self._block(STEP * steps) for steps in _portions(missing))
            frames, ready = ready[: wanted * FRAME_BYTES], ready[wanted * FRAME_BYTES :]
            wanted = yield frames

    def _pace(self, frames: int) -> None:
        now = time.perf_counter()
        self._paid_until = max(self._paid_until, now) + frames / RATE / self.FASTEST_CLOCK
        if (early := self._paid_until - now - self.BURST) > 0:
            time.sleep(early)
        self.asked_at = time.perf_counter()

    def _block(self, count: int) -> bytes:
        stop = self._engine.now + count
        self._timeline.rendering(stop, self.asked_at)
        due = []
        while self.inbox and (frame := self._timeline.frame_for(self.inbox[0][0])) < stop:
            due.append((frame, self.inbox.popleft()[1]))
        block = self._engine.render(count, due)
        if self.asked_at > self.fade_at:
            block = block * INAUDIBLE ** ((self.asked_at - self.fade_at) / (RING_OUT / 2))
        if due or block.max() > INAUDIBLE:
            self.heard_at = self.asked_at
        return sixteen_bit(block)


def main() -> None:
    _warm_up()
    player = SynthPlayer()
    device = start_device(player)
    if device is None:
        print(NO_DEVICE, flush=True)
        return
    player.asked_at = time.perf_counter()
    reader = threading.Thread(target=lambda: player.inbox.extend(_read(sys.stdin.buffer)))
    reader.start()
    print(READY, flush=True)
    misses = 0  # counted, since the clock also runs on while a laptop sleeps
    while reader.is_alive():
        asked_at = player.asked_at
        reader.join(STALLED / 6)
        misses = misses + 1 if player.asked_at == asked_at else 0
        if misses == 6:
            os._exit(1)  # closing a dead device can hang
    _ring_out(player)
    device.close()


def has_device() -> bool:
    """Whether this machine has anything to make sound with."""
    if device := start_device(SynthPlayer()):
        device.close()
    return device is not None


def start_device(player: SynthPlayer) -> miniaudio.PlaybackDevice | None:
    """Start this computer's audio device on the player, if there is one."""
    return sound_card.start_device(player.stream, RATE, PERIOD_MILLISECONDS, PERIODS)


def _ring_out(player: SynthPlayer) -> None:
    began = player.heard_at = time.perf_counter()
    player.inbox.extend((began, message) for message in letting_go())
    player.fade_at = began + RING_OUT / 2
    while time.perf_counter() < min(began + RING_OUT, player.heard_at + 0.1):
        time.sleep(0.02)


def _read(pipe: BinaryIO) -> Iterator[tuple[float, bytes]]:
    while len(stamp := pipe.read(STAMP.size)) == STAMP.size:
        sent, size = STAMP.unpack(stamp)
        yield sent, pipe.read(size)


def _portions(frames: int) -> list[int]:
    """Enough steps for so many frames, in blocks that the engine can take."""
    most = RATE // 2 // STEP
    full, rest = divmod(-(-frames // STEP), most)
    return [most] * full + ([rest] if rest else [])


def _warm_up() -> None:
    """Do now whatever would be too slow between two blocks."""
    kits = (patch for kit in KITS.values() for patch in patches.drums(kit).values())
    for patch in (*patches.programs().values(), *kits):
        for layer in patch.layers:
            if layer.noise:
                waves.noise(layer.noise, layer.metal)
    Engine().render(STEP, [(0, b"\xb0\x5d\x40"), (0, b"\x90\x3c\x40")])  # a note with chorus
    gc.freeze()


if __name__ == "__main__":
    main()
