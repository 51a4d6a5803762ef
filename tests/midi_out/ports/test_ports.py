from types import SimpleNamespace

import pytest

from generators.music.errors import CompanionError
from midi_out.live.output import OutputLostError
from midi_out.ports import binding, devices
from midi_out.ports.names import Port, evident_synth, find_again, find_port

THROUGH = Port("Midi Through:Midi Through Port-0 14:0", "alsa")
FLUID = Port("FLUID Synth (812):Synth input port (812:0) 128:0", "alsa")
HYDRA = Port("Hydrasynth:Hydrasynth MIDI 1 24:0", "alsa")
ONE, TEN = Port("Port 1", "core"), Port("Port 10", "core")
WAVETABLE = Port("Microsoft GS Wavetable Synth 0", "winmm")
PORTS = [THROUGH, HYDRA, FLUID, TEN, ONE]


@pytest.mark.parametrize(
    ("typed", "port"),
    [
        ("Port 1", ONE),
        (" port  10 ", TEN),
        ("hydra", HYDRA),
        ("synth", FLUID),
        ("128:0", FLUID),
        ("through", THROUGH),
        ("Hydrasynth:Hydrasynth MIDI 1 20:0", HYDRA),  # as it was listed yesterday
    ],
)
def test_the_closest_name_wins(typed, port):
    assert find_port(typed, PORTS) == port


def test_an_ambiguous_name_lists_the_candidates():
    with pytest.raises(CompanionError, match="more than one MIDI port: 'Port 10', 'Port 1'"):
        find_port("port", [HYDRA, TEN, ONE])


@pytest.mark.parametrize("typed", ["Port 1", "", "moog", "("])
def test_a_missing_port_lists_those_that_are_there(typed):
    with pytest.raises(CompanionError, match="The ports are 'Port 10'"):
        find_port(typed, [TEN])


def test_a_port_is_found_again_under_new_numbers_but_not_among_twins():
    yesterday = Port("FLUID Synth (77):Synth input port (77:0) 129:0", "alsa")
    twin = Port("FLUID Synth (9):Synth input port (9:0) 130:0", "alsa")
    assert find_again(yesterday, PORTS) == FLUID
    assert find_again(yesterday, [FLUID, twin]) is None
    assert find_again(Port("Microsoft GS Wavetable Synth 2", "winmm"), [WAVETABLE]) == WAVETABLE
    assert find_again(ONE, [TEN]) is None


def test_only_a_software_synth_is_chosen_unasked():
    assert evident_synth(PORTS) == FLUID
    assert evident_synth([WAVETABLE]) is None  # it is a sixteenth late
    assert evident_synth([THROUGH, HYDRA, ONE]) is None


@pytest.fixture
def windows(monkeypatch):
    """A stand-in for python-rtmidi on Windows, which counts its open handles."""
    state = SimpleNamespace(names=["Keys 0", "Pad 1"], handles=0, fault=None, code_page="latin-1")

    state.system = "winmm"

    class MidiOut:
        def __init__(self, *_):
            state.handles += 1

        def get_port_count(self):
            return len(state.names)

        def get_port_name(self, index, encoding="auto"):
            name = state.names[index].encode()
            return name.decode(state.code_page) if encoding == "auto" else name

        def open_port(self, *chosen):
            state.last = chosen[:1]
            if state.fault:
                raise RuntimeError(state.fault)

        send_message = close_port = open_port

        def delete(self):
            state.handles -= 1

    module = SimpleNamespace(
        __name__="rtmidi",
        get_compiled_api=lambda: [state.system],
        get_api_name=str,
        get_compiled_api_by_name=str,
        MidiOut=MidiOut,
    )
    monkeypatch.setattr(binding, "_binding", lambda: module)
    monkeypatch.setattr(devices, "SETTLE_SECONDS", 0)
    return state


def test_windows_is_pointed_to_a_loopback_driver(windows):
    with pytest.raises(CompanionError, match="loopMIDI"):
        devices.open_virtual_port()


def test_a_port_in_use_is_a_clear_error_and_leaks_nothing(windows):
    port = devices.survey().ports[0]
    windows.fault = "error creating Windows MM MIDI output port."
    with pytest.raises(CompanionError, match="close any other program"):
        devices.open_port(port)
    assert windows.handles == 0


def test_an_unplugged_device_may_vanish_or_raise_but_renumbering_is_no_loss(windows):
    output = devices.open_port(Port("Pad 1", "winmm"))
    windows.names = ["Pad 0"]
    assert output.is_present()
    windows.names = []
    assert not output.is_present()
    windows.fault = "error sending MIDI message."
    with pytest.raises(OutputLostError):
        output.send(b"\x90\x3c\x40")
    output.close()
    assert windows.handles == 0


@pytest.fixture
def mac(windows):
    windows.system, windows.code_page = "core", "mac-roman"
    return windows


@pytest.mark.parametrize("system", ["windows", "mac"])
def test_a_name_is_read_as_utf_8_and_one_that_was_remembered_misread_is_found(request, system):
    state = request.getfixturevalue(system)
    state.names = ["Entre\u0301e ピアノ"]
    [port] = devices.survey().ports
    assert port.name == state.names[0]
    assert find_port("entrée", [port]) == port
    misread = Port(port.name.encode().decode(state.code_page), state.system)
    assert find_again(misread, [port]) == port


def test_twins_are_numbered_and_each_can_be_opened(mac):
    mac.names = ["volca", "IAC Bus 1", "volca"]
    ports = devices.survey().ports
    with pytest.raises(CompanionError, match="'volca #1', 'volca #2'"):
        find_port("volca", ports)
    second = devices.open_port(find_port("volca #2", ports))
    assert (mac.last, second.is_present()) == ((2,), True)
    mac.names.pop()
    assert not second.is_present()
    only = devices.open_port(find_port("volca", devices.survey().ports))
    mac.names.append("volca")
    assert only.is_present()


@pytest.mark.parametrize(
    ("system", "din", "own"),
    [
        ("core", "minilogue MIDI OUT", "minilogue SOUND"),
        ("core", "minilogue MIDI IN", "minilogue KBD/KNOB"),
        ("core", "minilogue xd MIDI OUT", "minilogue xd SOUND"),
        ("winmm", "minilogue 1", "MIDIOUT2 (minilogue) 2"),
        ("winmm", "minilogue 1 MIDI OUT 1", "minilogue 1 SOUND 2"),
        ("alsa", "minilogue:minilogue MIDI 1 24:0", "minilogue:minilogue MIDI 2 24:1"),
        ("alsa", "minilogue:minilogue MIDI OUT 24:0", "minilogue:minilogue SOUND 24:1"),
    ],
)
def test_an_instruments_name_means_its_own_sound_and_not_the_socket_on_its_back(system, din, own):
    ports = [Port(din, system), Port(own, system)]
    assert [find_port(typed, ports).name for typed in ("minilogue", "Minilog")] == [own, own]
    assert find_port(din, ports).name == din


def test_two_models_are_told_apart_but_not_two_sockets_of_an_interface():
    names = [
        "minilogue SOUND",
        "minilogue MIDI OUT",
        "minilogue xd SOUND",
        "UM MIDI 1",
        "UM MIDI 2",
    ]
    ports = [Port(name, "core") for name in names]
    assert [find_port(typed, ports) for typed in ("minilogue", "xd")] == [ports[0], ports[2]]
    for typed in ("um", "mini"):
        with pytest.raises(CompanionError, match="more than one"):
            find_port(typed, ports)
