"""Keys in a real terminal, which is always left as it was found."""

import os
import signal
import threading
from contextlib import suppress

import pytest

from midi_out.smf.write import midi_bytes
from tests.jamming import tune
from tests.live.rig import PATIENCE, wait_for

termios = pytest.importorskip("termios")
pytestmark = pytest.mark.live

TAKEN, GIVEN_BACK = b"\x1b[?1049h\x1b[?25l", b"\x1b[?25h\x1b[?1049l"


class Window:
    def __init__(self):
        self.outside, self.inside = os.openpty()
        self.as_found = termios.tcgetattr(self.inside)
        self.shown = bytearray()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with suppress(OSError):
            while shown := os.read(self.outside, 4096):
                self.shown += shown

    def is_as_found(self):
        is_drawn_back = self.shown.count(TAKEN) == self.shown.count(GIVEN_BACK) > 0
        return is_drawn_back and termios.tcgetattr(self.inside) == self.as_found


@pytest.fixture
def jam(rig, tmp_path, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    (tmp_path / "tune.mid").write_bytes(midi_bytes(tune(bpm=240)))
    window, receiver = Window(), rig.receiver()
    flags = ("--port", "receiver", "--loop", "verse", "--record", "takes/take.mid")
    player = rig.companion("play", "tune.mid", *flags, stdin=window.inside, stdout=window.inside)
    wait_for(lambda: b"Chord" in window.shown, "the music stand")
    assert not window.is_as_found()
    yield window, receiver, player
    os.close(window.inside)
    os.close(window.outside)


def test_keys_steer_the_band_without_enter(jam):
    window, receiver, player = jam
    os.write(window.outside, b"\x1b[C\x1b[Cuu")
    wait_for(lambda: bytes((0x91, 36 + 11 + 2, 100)) in receiver.messages, "the outro, a tone up")
    os.write(window.outside, b"q")
    assert player.wait(PATIENCE) == 0
    wait_for(window.is_as_found, "the terminal")


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGQUIT"])
def test_a_signal_gives_the_terminal_back_and_keeps_the_take(jam, name):
    window, _, player = jam
    player.send_signal(signal.Signals[name])
    player.wait(PATIENCE)
    wait_for(lambda: window.is_as_found() and b"Recorded" in window.shown, "the terminal")


def test_an_error_gives_the_terminal_back(jam, tmp_path):
    window, _, player = jam
    (tmp_path / "takes").rename(tmp_path / "moved")
    (tmp_path / "takes").touch()
    wait_for(lambda: b"Cannot" in window.shown, "the warning")
    os.write(window.outside, b"q")
    assert player.wait(PATIENCE) == 1
    wait_for(window.is_as_found, "the terminal")


def test_ctrl_z_gives_the_terminal_back_and_fg_takes_it_again(jam):
    window, _, player = jam
    player.send_signal(signal.SIGTSTP)
    assert os.WIFSTOPPED(os.waitpid(player.pid, os.WUNTRACED)[1])
    wait_for(window.is_as_found, "the terminal")
    player.send_signal(signal.SIGCONT)
    wait_for(lambda: window.shown.count(TAKEN) == 2, "the music stand again")
    os.write(window.outside, b"q")
    assert player.wait(PATIENCE) == 0
    wait_for(window.is_as_found, "the terminal")
