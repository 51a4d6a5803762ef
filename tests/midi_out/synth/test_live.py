import subprocess
import sys
import time
from contextlib import closing
from random import Random

import miniaudio
import numpy as np
import pytest

from generators.music.messages import Controller, control, note_on, program
from midi_out.live.output import NoAudioDeviceError, OutputLostError
from midi_out.synth.live import open_synth
from midi_out.synth.player import TRAVEL, SynthPlayer, Timeline, start_device
from tests import audio
from tests.audio import RATE, during, level
from tests.live.rig import Microphone, Rig, wait_for
from tests.midi_out.synth.sounding import CLARINET

CLAVES = 75


def test_without_a_device_there_is_an_error_and_no_noise(no_device, capfd):
    with pytest.raises(NoAudioDeviceError, match="no audio device"):
        open_synth()
    assert capfd.readouterr() == ("", "")


@pytest.mark.live
def test_a_note_is_heard_in_real_time_and_rings_out_on_closing(heard, capfd):
    synth = open_synth()
    synth.send(program(0, CLARINET))
    synth.send(note_on(0, 69, 100))
    time.sleep(1)
    assert synth.is_present()
    synth.close()
    sound = heard()
    start = audio.onsets(sound)[0]
    assert audio.strongest_pitch(during(sound, start, start + 0.5)) == pytest.approx(69, abs=0.03)
    assert 0.7 < np.sum(np.abs(sound[:, 0]) > 0.02) / RATE < 2
    assert level(sound[-2000:]) < -55
    assert audio.loudest_above(sound, 14000) < -65
    assert capfd.readouterr() == ("", "")
    assert not synth.is_present()
    with pytest.raises(OutputLostError, match="has stopped"):
        synth.send(note_on(0, 69, 100))


@pytest.mark.live
def test_no_note_outlives_a_program_that_dies(heard):
    script = (
        "import os, time; from midi_out.synth.live import open_synth; synth = open_synth();"
        "synth.send(b'\\xc0\\x10'); synth.send(b'\\x90\\x3c\\x64'); time.sleep(0.5); os._exit(1)"
    )
    subprocess.run([sys.executable, "-c", script], timeout=60)
    length, deadline = 0, time.monotonic() + 20
    while length != (length := len(heard())):
        assert time.monotonic() < deadline
        time.sleep(0.7)
    assert level(heard()) > -40
    assert level(heard()[-2000:]) < -55


@pytest.mark.live
@pytest.mark.xdist_group("jack")
def test_it_finds_jack_plays_on_beside_busy_python_and_notices_the_loss(
    no_device, tmp_path, monkeypatch
):
    with Rig(tmp_path) as rig:
        for name, value in rig.variables.items():
            monkeypatch.setenv(name, value)
        with closing(open_synth()) as synth:
            synth.send(program(0, CLARINET))
            synth.send(note_on(0, 69, 100))
            port = next(name for name in rig.port_names() if "Companion" in name)
            microphone = Microphone(rig.client("microphone"), port)
            busy_until = time.monotonic() + 1.5
            while time.monotonic() < busy_until:
                sum(range(100_000))
            samples = microphone.between(0, np.inf)[-24_000:, None]
            rig.stop_server()
            wait_for(lambda: not synth.is_present(), "the synth to miss its device")
    assert level(samples) > -35
    assert audio.loudest_above(samples, 14000) < -55


def test_every_message_is_equally_late_however_unevenly_the_card_asks():
    chance, timeline, block = Random(1), Timeline(), 256
    delays = []
    for number in range(600):
        asked = (number // 2 * 2) * block / RATE * 1.0001 + chance.choice([0, 0, 0.001, 0.004])
        timeline.rendering((number + 1) * block, asked)
        if number > 50:
            frame = timeline.frame_for(asked - TRAVEL / 2)
            assert frame >= (number + 1) * block
            delays.append(frame / RATE - asked)
    assert np.ptp(delays) < 0.0005


def test_messages_keep_their_spacing_within_and_across_blocks(monkeypatch):
    clock = [100.0]
    monkeypatch.setattr(time, "perf_counter", lambda: clock[0])
    player = SynthPlayer()
    stream = player.stream()
    next(stream)
    times = [0.1, 0.3017, 0.5042, 0.7003]
    player.inbox.append((100, control(9, Controller.REVERB, 0)))
    player.inbox.extend((100 + at, note_on(9, CLAVES, 100)) for at in times)
    sound = b""
    for _ in range(100):
        sound += stream.send(448)
        clock[0] += 448 / RATE
    delays = audio.onsets(audio.from_bytes(sound)) - times
    assert np.ptp(delays) < 0.0002
    assert delays.max() < 0.022


@pytest.mark.parametrize("frames", [1, 264, 441, 4800])
def test_the_card_gets_as_many_frames_as_it_asks_for(frames):
    stream = SynthPlayer().stream()
    next(stream)
    assert [len(stream.send(frames)) for _ in range(3)] == [frames * 4] * 3


@pytest.mark.parametrize(("backend", "periods_held"), [("COREAUDIO", 1), ("ALSA", None)])
def test_the_card_holds_three_of_the_slowest_blocks(monkeypatch, backend, periods_held):
    """With Core Audio, miniaudio sets the device's one buffer to the size of a period."""

    class Device:
        def __init__(self, backends, buffersize_msec, callback_periods, **_):
            if backends != [miniaudio.Backend[backend]]:
                raise miniaudio.MiniaudioError
            self.milliseconds = buffersize_msec * (periods_held or callback_periods)

        def start(self, stream):
            pass

    monkeypatch.setattr(miniaudio, "PlaybackDevice", Device)
    assert 3 * 4 <= start_device(SynthPlayer()).milliseconds <= 18
