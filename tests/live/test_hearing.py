"""A game played through the real command, and heard through RtMidi and JACK."""

import json
import signal
from itertools import pairwise

import mido
import numpy as np
import pytest

from tests.live.rig import FLUIDSYNTH_PORT, PATIENCE, RATE, wait_for

pytestmark = pytest.mark.live

ON_THE_STAFF = ("--pitches", "staff", "--straight")
STAFF = {1: 64, 2: 67, 3: 71, 4: 74, 5: 77}
"""The treble staff's lines: E G B D F."""


@pytest.fixture
def hook(run):
    """Play a game into song.txt. Gives its hook's pitches, from the sheet alone."""
    run("notebook", "play", "song.txt", "--auto", "--seed", 1)
    sheet = json.loads(run("show", "song.txt", "--json").stdout)
    return [STAFF[note["line"]] for note in sheet["hook"]]


def pitch_of(samples):
    """The MIDI pitch whose first harmonics are strongest."""
    size = 1 << 16
    spectrum = np.abs(np.fft.rfft(samples * np.hanning(len(samples)), size))

    def strength(pitch):
        fundamental = 440 * 2 ** ((pitch - 69) / 12) * size / RATE
        bands = (
            spectrum[int(n * fundamental * 0.99) : int(n * fundamental * 1.01) + 1]
            for n in (1, 2, 3)
        )
        return sum(band.max() / n**0.5 for n, band in enumerate(bands, 1))

    return max(range(48, 96), key=strength)


def test_fluidsynth_sounds_the_hook_of_a_game(rig, hook):
    microphone, timer = rig.fluidsynth(), rig.receiver()
    player = rig.companion("play", "song.txt", "--hook", *ON_THE_STAFF, "--tempo", 100)
    assert FLUIDSYNTH_PORT in player.stdout.readline()  # chosen with no flag
    # JACK's clock slips on a busy machine, so a receiver says when to listen. It joins late.
    timer.client.connect("Composition Companion:out", timer.port)
    wait_for(lambda: len(timer.struck) > len(hook), "one pass")
    player.send_signal(signal.SIGINT)
    assert player.wait(PATIENCE) == 0

    onsets = [note.seconds for note in timer.struck[: len(hook) + 1]]
    heard = [
        pitch_of(microphone.between(start + 0.1, min(end, start + 0.28)))
        for start, end in pairwise(onsets)
    ]
    assert heard in [hook[first:] + hook[:first] for first in range(len(hook))]


def test_the_stream_is_note_for_note_what_export_writes(rig, run, hook, tmp_path):
    options = ("--tempo", 240, "--length", "0:20", "--humanize")
    run("export", "song.txt", "-o", "song.mid", *options)
    receiver = rig.receiver()
    said = run("play", "song.txt", "--port", "receiver", *options).stdout
    receiver.settle()

    written, now = [], 0.0
    for message in mido.MidiFile(tmp_path / "song.mid"):
        now += message.time
        if not message.is_meta:
            written.append((now, bytes(message.bytes())))
    channels = {message[0] & 15 for _, message in written}
    assert len(channels) >= 4
    offsets = []
    for channel in channels:
        wanted = [event for event in written if event[1][0] & 15 == channel]
        got = [event for event in receiver.received if event.message[0] & 15 == channel]
        at_rest = [bytes((0xB0 | channel, 64, 0)), bytes((0xE0 | channel, 0, 64))]
        assert [event.message for event in got] == [message for _, message in wanted] + at_rest
        offsets += [came.arrived - due for came, (due, _) in zip(got, wanted, strict=False)]
    # Loose, for a busy machine: this catches a wrong tempo. How exact it is, a benchmark says.
    assert np.median(np.abs(offsets - np.median(offsets))) < 0.05
    assert "Chorus" in said


def test_the_hook_loops_until_it_is_stopped(rig, hook):
    receiver = rig.receiver()
    flags = ("--hook", *ON_THE_STAFF, "--tempo", 300, "--port", "receiver")
    player = rig.companion("play", "song.txt", *flags)
    wait_for(lambda: len(receiver.struck) >= 3 * len(hook), "three passes")
    player.send_signal(signal.SIGINT)
    assert player.wait(PATIENCE) == 0
    receiver.settle()
    pitches = [note.message[1] for note in receiver.struck]
    assert pitches[: 3 * len(hook)] == 3 * hook
    assert receiver.sounding() == set()
    times = np.array([note.arrived for note in receiver.struck])
    bars_a_pass = np.median(times[len(hook) :] - times[: -len(hook)]) / 0.8
    assert bars_a_pass == pytest.approx(round(bars_a_pass), abs=0.05)
