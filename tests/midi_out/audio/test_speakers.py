import threading

import miniaudio
import numpy as np
import pytest

from midi_out.audio import speakers
from midi_out.live.output import NoAudioDeviceError


def test_every_frame_reaches_the_device_in_order_and_in_stereo(monkeypatch):
    taken, closed = [], threading.Event()

    class Device:
        def __init__(self, *_, **__):
            self.close = closed.set

        def start(self, frames):
            def pull():
                while not closed.wait(0.002):
                    taken.append(frames.send(1000))

            threading.Thread(target=pull).start()

    monkeypatch.setattr(miniaudio, "PlaybackDevice", Device)
    ramp = np.linspace(0.1, 0.9, 20_000, dtype=np.float32)
    speakers.play_blocks([ramp[None, :7], ramp[None, 7:]], 44100)
    frames = np.frombuffer(b"".join(taken), np.float32).reshape(-1, 2)
    assert np.array_equal(frames[frames[:, 0] != 0], np.stack([ramp, ramp], axis=1))
    assert closed.is_set()


def test_with_no_device_it_says_so(monkeypatch):
    def refuse(*_, **__):
        raise miniaudio.MiniaudioError

    monkeypatch.setattr(miniaudio, "PlaybackDevice", refuse)
    with pytest.raises(NoAudioDeviceError):
        speakers.play_blocks([], 44100)
