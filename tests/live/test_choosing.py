"""Which port gets the music, and what it gets."""

import os
import subprocess
import sys

import pytest

from midi_out.smf.write import midi_bytes
from tests.live.rig import PATIENCE, wait_for
from tests.playing import band

pytestmark = pytest.mark.live


@pytest.fixture(autouse=True)
def band_file(tmp_path):
    (tmp_path / "band.mid").write_bytes(midi_bytes(band(length=960)))


def heard(receiver):
    receiver.settle()
    messages = [message.hex() for message in receiver.messages]
    receiver.received.clear()
    return messages


def test_a_port_is_remembered_with_its_channel_and_parts_until_forgotten(rig, run):
    mono, synth = rig.receiver("Mono"), rig.receiver("Soft Synth")
    bass_alone = ["942464", "842440", "b44000", "e40040"]  # no bank, program or volume
    run("play", "band.mid", "--port", "mono", "--only", "bass", "--channel", 5)
    assert heard(mono) == bass_alone
    assert "Bass on Mono:in (the port you last named), channel 5" in run("play", "band.mid").stdout
    assert heard(mono) == bass_alone
    assert heard(synth) == []
    assert "will use Soft Synth:in" in run("ports", "--forget").stdout


def test_a_synth_port_stands_in_for_a_remembered_port_that_has_gone(rig, run):
    mono, synth = rig.receiver("Mono"), rig.receiver("Soft Synth")
    through = rig.receiver("Midi Through")
    run("play", "band.mid", "--port", "mono", "--channel", 5)
    mono.unplug()
    said = run("play", "band.mid").stdout
    assert "Mono:in, is not here" in said
    assert "on Soft Synth:in" in said
    assert {"c005", "904864", "914364", "922464", "992a64"} <= set(heard(synth))
    assert heard(through) == []


def test_ports_lists_and_sends_a_test_note(rig, run):
    one, ten = rig.receiver("A", "Port 1"), rig.receiver("B", "Port 10")
    assert "  A:Port 1\n  B:Port 10\n" in run("ports").stdout
    assert "'A:Port 1', 'B:Port 10'" in run("ports", "--test", "port", status=1).stderr
    run("ports", "--test", "port 1", "--channel", 3)
    assert heard(one)[:2] == ["923c60", "823c40"]
    assert heard(ten) == []


def test_a_virtual_port_waits_until_its_listener_is_ready(rig):
    daw = rig.receiver("daw")
    window, terminal = os.openpty()
    player = rig.companion("play", "band.mid", "--virtual", stdin=terminal, stdout=terminal)
    name = "Composition Companion:Composition Companion"
    wait_for(lambda: name in rig.port_names(), "the virtual port")
    daw.client.connect(name, daw.port)
    daw.settle()
    os.write(window, b"\n")
    assert player.wait(PATIENCE) == 0
    os.close(window)
    os.close(terminal)
    assert {"c005", "904864", "804840"} <= set(heard(daw))


LISTING = """
import os
from midi_out.ports.devices import survey
for _ in range(10):
    assert "receiver:in" in [port.name for port in survey().ports]
    print(len(os.listdir("/proc/self/fd")))
"""


def test_listing_again_and_again_leaks_no_handles(rig):
    rig.receiver()
    handles = subprocess.check_output([sys.executable, "-c", LISTING], timeout=PATIENCE).split()
    assert handles == handles[:1] * 10
