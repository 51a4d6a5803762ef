"""Jamming over real JACK ports, with a sender and a receiver that share no code with it."""

import signal
import time
from itertools import pairwise
from statistics import median

import mido
import pytest

from benchmarks.jack_leader import START, JackLeader, Script
from midi_out.smf.write import midi_bytes
from tests.jamming import tune
from tests.live.rig import PATIENCE, RATE, Rig, wait_for

pytestmark = pytest.mark.live

BEAT = 0.25
BAR = 4 * BEAT
SHORT_PERIOD = 128
"""Frames: 2.7 ms, since a message waits up to a period on each way."""
CYCLE = SHORT_PERIOD / RATE


@pytest.fixture
def rig(tmp_path):
    (tmp_path / "tune.mid").write_bytes(midi_bytes(tune(bpm=60 / BEAT)))
    with Rig(tmp_path, SHORT_PERIOD) as rig:
        yield rig


def play(rig, *flags):
    return rig.companion("play", "tune.mid", "--port", "receiver", *flags)


def finish(player, receiver, interrupt=False):
    if interrupt:
        player.send_signal(signal.SIGINT)
    said, errors = player.communicate(timeout=PATIENCE)
    assert (player.returncode, errors) == (0, "")
    receiver.settle()
    assert receiver.sounding() == set()
    return said


def wait_until_it_says(player, words):
    assert any(words in line for line in iter(player.stdout.readline, ""))


def struck(receiver, channel):
    return [note for note in receiver.struck if note.message[0] & 15 == channel]


def phrase(start, beats, pitches):
    return [
        (start + beat * BEAT + held, bytes((status, pitch, 100)))
        for beat, pitch in zip(beats, pitches, strict=True)
        for held, status in ((0, 0x90), (0.1, 0x80))
    ]


def downbeat(receiver, beats):
    """When the band began, by the earliest of its first beats: a busy machine only adds time."""
    wait_for(lambda: len(struck(receiver, 1)) >= beats, "the band")
    return min(note.arrived - n * BEAT for n, note in enumerate(struck(receiver, 1)[:beats]))


def recorded(path, channel):
    """(seconds, pitch), as mido reads the file."""
    now, notes = 0, []
    for message in mido.MidiFile(path):
        now += message.time
        if message.type == "note_on" and message.channel == channel:
            notes.append((now, message.note))
    return notes


def test_a_follower_gets_start_24_pulses_a_quarter_and_stop(rig):
    receiver = rig.receiver()
    finish(play(rig, "--clock"), receiver)
    clock = [message for message in receiver.messages if message[0] >= 0xF0]
    assert 0 < clock.index(b"\xfa") <= 24  # a beat of them, less any that a stall swallowed
    assert clock == [*[b"\xf8"] * clock.index(b"\xfa"), b"\xfa", *[b"\xf8"] * (24 * 48), b"\xfc"]


def test_a_loop_on_a_virtual_port_waits_so_that_its_follower_gets_the_start_and_the_sounds(rig):
    daw = rig.receiver("daw")
    player = rig.companion("play", "tune.mid", "--virtual", "--clock", "--loop", "all")
    wait_until_it_says(player, "as the MIDI input")
    daw.client.connect("Composition Companion:Composition Companion", daw.port)
    wait_for(lambda: daw.struck, "the band")
    finish(player, daw, interrupt=True)
    assert {b"\xfa", b"\xc0\x49"} <= set(daw.messages)


def test_a_loop_has_no_seam_and_takes_its_follower_along(rig):
    receiver = rig.receiver()
    player = play(rig, "--loop", "3-3", "--clock")
    wait_for(lambda: len(struck(receiver, 1)) > 4 * 8, "eight passes")
    finish(player, receiver, interrupt=True)
    clock = b"".join(message for message in receiver.messages if message[0] >= 0xF0)
    assert clock.lstrip(b"\xf8").startswith(8 * (b"\xf2\x20\x00\xfb" + b"\xf8" * 96 + b"\xfc"))
    bass = struck(receiver, 1)
    assert {note.message[1] for note in bass} == {38}
    gaps = [later.arrived - earlier.arrived for earlier, later in pairwise(bass)]
    assert median(gaps[3::4]) == pytest.approx(BEAT, abs=0.006)
    assert len(struck(receiver, 2)) >= 9  # the pad, which began in bar 1, is there on each pass


def test_a_phrase_is_heard_and_recorded_within_10_ms_and_ctrl_c_keeps_it(rig, tmp_path):
    receiver, keys = rig.receiver(), rig.sender()
    player = play(rig, "--loop", "verse", "--input", "keys", "--record", "take.mid")
    downbeat(receiver, 1)
    # A port times each message from the one before it, so the very first is only as good as a poll.
    keys.play((time.monotonic() + n * 0.02, bytes((0xB0, 1, n))) for n in range(10))
    pitches = range(60, 80)
    keys.play(phrase(time.monotonic() + 0.3, [n * 0.77 for n in range(20)], pitches))
    wait_for(lambda: len(struck(receiver, 15)) == 20, "the phrase")
    assert "20 notes of yours" in finish(player, receiver, interrupt=True)
    began, take = downbeat(receiver, 8), recorded(tmp_path / "take.mid", 15)
    assert [pitch for _, pitch in take] == [*pitches]
    sent = [note for note in keys.sent if note.message[0] == 0x90]
    for (when, _), note in zip(take, sent, strict=True):
        assert note.arrived - 0.010 < began + when < keys.delivered_by(note) + 0.010 - CYCLE


def test_a_kill_loses_only_the_last_seconds(rig, tmp_path):
    receiver, keys = rig.receiver(), rig.sender()
    player = play(rig, "--loop", "all", "--input", "keys", "--record", "take.mid")
    downbeat(receiver, 1)
    keys.play(phrase(time.monotonic(), [0, 1], [60, 62]))
    wait_for(lambda: len(struck(receiver, 1)) > 20, "five seconds")
    player.kill()
    assert [pitch for _, pitch in recorded(tmp_path / "take.mid", 15)] == [60, 62]
    assert recorded(tmp_path / "take.mid", 1)[-1][0] > 2


def test_an_instrument_is_never_sent_its_own_notes(rig):
    receiver = rig.receiver("receiver")
    own_keys = receiver.client.midi_outports.register("out")
    watcher = rig.sender()
    player = play(rig, "--loop", "all", "--input", own_keys.name, "--record", "take.mid")
    downbeat(receiver, 1)
    watcher.client.connect(watcher.port, "Composition Companion input:in")
    own_keys.disconnect()
    downbeat(receiver, len(struck(receiver, 1)) + 2)
    watcher.play(phrase(time.monotonic(), [0], [99]))
    wait_for(lambda: len(watcher.sent) == 2, "the note")
    downbeat(receiver, len(struck(receiver, 1)) + 2)
    said = finish(player, receiver, interrupt=True)
    assert "not sent back to itself" in said
    assert "1 note of yours" in said
    assert 99 not in [note.message[1] for note in receiver.struck]


def test_a_lost_port_pauses_every_route_and_the_song_goes_on_when_it_is_back(rig):
    receiver, mono = rig.receiver(), rig.receiver("mono")
    player = play(rig, "--loop", "all", "--route", "pad=mono,channel=7", "--clock")
    wait_for(lambda: mono.struck, "the pad")
    mono.unplug()
    wait_until_it_says(player, "Paused: mono:in is unplugged")
    receiver.settle()
    assert receiver.sounding() == set()
    assert [message for message in receiver.messages if message[0] > 0xF8][-1] == b"\xfc"
    before, mono = len(receiver.struck), rig.receiver("mono")
    wait_for(lambda: mono.struck and len(receiver.struck) > before, "the band again")
    assert mono.struck[0].message == bytes((0x96, 55, 100))
    assert "mono:in is back" in finish(player, receiver, interrupt=True)


def test_a_route_waits_for_a_slower_one_and_is_remembered(rig):
    receiver, box = rig.receiver(), rig.receiver("box")
    finish(play(rig, "--from", "12", "--route", "drums=box,latency=80"), receiver)
    receiver.received.clear()
    box.received.clear()
    player = rig.companion("play", "tune.mid", "--from", "outro")
    assert "the routes you last gave" in finish(player, receiver)
    assert {note.message[0] for note in box.struck} == {0x99}
    waits = [a.arrived - b.arrived for a, b in zip(struck(receiver, 1), box.struck, strict=False)]
    assert median(waits) == pytest.approx(0.08, abs=0.01)


def test_it_follows_a_leaders_start_loop_and_silence(rig):
    receiver, leader = rig.receiver(), JackLeader(rig.client("leader"))
    player = play(rig, "--follow", "leader")
    wait_for(lambda: b"\xc0\x49" in receiver.messages, "the set-up")
    assert not receiver.struck
    script = Script(RATE, jitter=0.002).pulses(2, 200, is_playing=False).send(START).pulses(8, 200)
    leader.play(script.go_to(16).pulses(4, 200).go_to(80).pulses(4, 200))
    wait_for(lambda: leader.is_done and not receiver.sounding(), "silence once the pulses stop")
    bass = struck(receiver, 1)
    assert [note.message[1] - 36 for note in bass] == [0] * 4 + [1] * 8 + [5] * 4
    beats = [(leader.began + frame) / RATE for frame in script.pulse_frames[::24]]
    # Loose, for a busy machine. How exact it is, a benchmark says.
    assert median(abs(note.seconds - due) for note, due in zip(bass, beats, strict=True)) < 0.02
    assert "It follows leader:out" in finish(player, receiver, interrupt=True)
