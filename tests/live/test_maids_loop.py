"""A claim, looped from the prompt of Meter Maids and heard through FluidSynth."""

import signal
import subprocess

import pytest

from tests.live.rig import FLUIDSYNTH_PORT, PATIENCE, wait_for

pytestmark = pytest.mark.live


def test_a_claim_loops_until_ctrl_c_and_the_game_goes_on(rig, tmp_path):
    record = tmp_path / "game.txt"
    record.write_text("game: maids\nplayers: Ana, Ben\ntempo: 240\nAna 3/4 qA eBC rq\n")
    rig.fluidsynth()
    listener, game = rig.receiver(), rig.companion("maids", "play", record, stdin=subprocess.PIPE)
    game.stdin.write("loop\n")
    game.stdin.flush()
    assert FLUIDSYNTH_PORT in next(line for line in game.stdout if "Looping" in line)
    listener.client.connect("Composition Companion:out", listener.port)
    wait_for(lambda: len(listener.struck) > 18, "three passes")
    game.send_signal(signal.SIGINT)
    next(line for line in game.stdout if "Stopped" in line)
    game.communicate("Ben replace qD\n", PATIENCE)

    tune = [note.message[1] for note in listener.struck if note.message[0] == 0x90]
    assert tune[tune.index(69) :][:6] == [69, 71, 72] * 2
    assert record.read_text().endswith("Ben replace #1.1 qD\n")
