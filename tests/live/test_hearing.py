"""A game played through the real command, and heard through RtMidi and JACK."""

import json
import signal

import mido
import numpy as np
import pytest

from tests.live.rig import FLUIDSYNTH_PORT, PATIENCE, RATE, wait_for

pytestmark = pytest.mark.live

ON_THE_STAFF = ("--pitches", "staff", "--straight")
BEATS = {"whole": 4, "half": 2, "quarter": 1, "eighth": 0.5}
STAFF = {1: 64, 2: 67, 3: 71, 4: 74, 5: 77}
"""The treble staff's lines: E G B D F."""


@pytest.fixture
def hook(run):
    """Play a game into song.txt. Gives its hook as (pitch, beats), from the sheet alone."""
    run("notebook", "play", "song.txt", "--auto", "--seed", 1)
    sheet = json.loads(run("show", "song.txt", "--json").stdout)
    return [(STAFF[note["line"]], BEATS[note["value"]]) for note in sheet["hook"]]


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
    microphone = rig.fluidsynth()
    player = rig.companion("play", "song.txt", "--hook", *ON_THE_STAFF, "--tempo", 100)
    assert FLUIDSYNTH_PORT in player.stdout.readline()  # chosen with no flag
    assert any("pass 2" in line for line in player.stdout)
    player.send_signal(signal.SIGINT)
    assert player.wait(PATIENCE) == 0

    samples = microphone.samples
    start = np.argmax(np.abs(samples) > 0.02 * np.abs(samples).max())
    heard = []
    for _, beats in hook:
        length = int(beats * 0.6 * RATE)
        heard.append(pitch_of(samples[start + length * 4 // 10 : start + length * 8 // 10]))
        start += length
    assert heard == [pitch for pitch, _ in hook]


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
        assert [message for _, message in got] == [message for _, message in wanted] + at_rest
        offsets += [came - due for (came, _), (due, _) in zip(got, wanted, strict=False)]
    # Loose, for a busy machine: this catches a wrong tempo. How exact it is, a benchmark says.
    assert np.median(np.abs(offsets - np.median(offsets))) < 0.5
    assert "Chorus" in said


def test_the_hook_loops_until_it_is_stopped(rig, hook):
    receiver = rig.receiver()
    flags = ("--hook", *ON_THE_STAFF, "--tempo", 300, "--port", "receiver")
    player = rig.companion("play", "song.txt", *flags)
    wait_for(lambda: len(receiver.struck) >= 3 * len(hook), "three passes")
    player.send_signal(signal.SIGINT)
    assert player.wait(PATIENCE) == 0
    receiver.settle()
    pitches = [message[1] for _, message in receiver.struck]
    assert pitches[: 3 * len(hook)] == 3 * [pitch for pitch, _ in hook]
    assert receiver.sounding() == set()
