"""However playback ends, an independent receiver is left with nothing sounding."""

import os
import signal

import pytest

from generators.music.performance import Marker
from midi_out.smf.write import midi_bytes
from tests.live.rig import PATIENCE, wait_for
from tests.playing import song, track

pytestmark = pytest.mark.live

LENGTH = 960 * 600
MID_CHORD = {(0, "note", 60), (0, "note", 64), (0, "note", 67), (0, "pedal")}
MID_CHORD |= {(1, "note", 36), (1, "bend")}


@pytest.fixture
def receiver(rig):
    return rig.receiver()


@pytest.fixture
def start(rig, receiver, tmp_path):
    """Start a ten-minute chord, with the pedal down and the bass bent, and wait until it sounds."""
    held = song(
        track("Keys", 0, [(0, LENGTH, pitch) for pitch in (60, 64, 67)], (0, "b0407f")),
        track("Bass", 1, [(0, LENGTH, 36)], (0, "e10060")),
        length=LENGTH,
        markers=tuple(Marker(tick, "Verse") for tick in range(0, LENGTH, 480)),
    )
    (tmp_path / "held.mid").write_bytes(midi_bytes(held))

    def start(**options):
        player = rig.companion("play", "held.mid", "--port", receiver.name, **options)
        wait_for(lambda: receiver.sounding() == MID_CHORD, "the chord")
        return player

    return start


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_in_mid_chord_leaves_nothing_sounding(start, receiver, name):
    player = start()
    player.send_signal(number := signal.Signals[name])
    _, errors = player.communicate(timeout=PATIENCE)
    receiver.settle()
    assert receiver.sounding() == set()
    assert (player.returncode, errors) == (0 if name == "SIGINT" else -number, "")


def test_a_second_ctrl_c_does_not_cut_the_first_short(start, receiver):
    player = start()
    player.send_signal(signal.SIGINT)
    player.send_signal(signal.SIGINT)
    player.wait(PATIENCE)
    receiver.settle()
    assert receiver.sounding() == set()


def test_ctrl_z_falls_silent_and_fg_carries_on(start, receiver):
    player = start()
    player.send_signal(signal.SIGTSTP)
    assert os.WIFSTOPPED(os.waitpid(player.pid, os.WUNTRACED)[1])
    player.send_signal(signal.SIGCONT)
    wait_for(lambda: len(receiver.struck) == 8, "the chord again")
    assert receiver.sounding() == MID_CHORD


def test_a_closed_pipe_leaves_nothing_sounding(start, receiver):
    player = start()
    player.stdout.close()
    player.wait(PATIENCE)
    receiver.settle()
    assert receiver.sounding() == set()
    [error] = player.stderr.read().splitlines()
    assert "output was closed" in error


def test_a_closed_terminal_leaves_nothing_sounding(start, receiver):
    window, terminal = os.openpty()
    player = start(stdout=terminal)
    os.close(terminal)
    os.close(window)
    player.wait(PATIENCE)
    receiver.settle()
    assert receiver.sounding() == set()
    assert "Traceback" not in player.stderr.read()


@pytest.mark.parametrize("lost", ["port", "server"])
def test_with_no_terminal_a_port_that_stays_away_ends_the_music(rig, start, receiver, lost):
    player = start()
    (receiver.unplug if lost == "port" else rig.stop_server)()
    said, errors = player.communicate(timeout=PATIENCE)
    assert player.returncode == 1
    assert "Paused: receiver:in is unplugged" in said
    assert "receiver:in was lost" in errors
    assert len(errors.splitlines()) == 2
