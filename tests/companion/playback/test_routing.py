from contextlib import closing
from pathlib import Path

import pytest

from companion.playback import destination, remembered
from companion.playback.destination import OutputRequest, open_outputs
from companion.playback.routing import OwnOutput, RouteSpec, Wiring, parse_route, route_text
from companion.storage import settings
from generators.music.errors import CompanionError
from midi_out.parts import parts_of
from midi_out.ports.devices import Survey
from midi_out.ports.names import Port
from tests.playing import FakeClock, FakeOutput, band

MONO, DRUMS = Port("Mono:in", "jack"), Port("Drum Box:in", "jack")

FORMAT_1 = (Path(__file__).parents[2] / "formats/settings-1.json").read_text("utf-8")


@pytest.mark.parametrize(
    ("typed", "route"),
    [
        ("hook=mini", RouteSpec("mini", Wiring(("hook",)))),
        ("Hook, Lead = Synth", RouteSpec(OwnOutput.SYNTH, Wiring(("hook", "lead")))),
        (
            "bass=a:b 24:0,channel=2,latency=-7,5ms",
            RouteSpec("a:b 24:0", Wiring(("bass",), 2), -7.5),
        ),
        (
            "“bass=Bus 1 Channel = 16; programs=yes,”",
            RouteSpec("Bus 1", Wiring(("bass",), 16, True)),
        ),
    ],
)
def test_routes_are_read_as_people_type_them(typed, route):
    assert parse_route(typed) == parse_route(route_text(route)) == route


@pytest.mark.parametrize(
    "typed",
    ["hook", "=x", "hook=", "a=x,channel=17", "a=x,channel=", "a=x,latency=nan", "a=x,ch=1"],
)
def test_a_wrong_route_is_refused(typed):
    with pytest.raises(CompanionError):
        parse_route(typed)


@pytest.fixture
def ports(monkeypatch):
    def opened(name):
        output = FakeOutput(FakeClock())
        output.name = name
        return output

    there = [MONO, DRUMS]
    monkeypatch.setattr(destination.devices, "survey", lambda: Survey(tuple(there)))
    monkeypatch.setattr(destination.devices, "open_port", lambda port: opened(port.name))
    monkeypatch.setattr("companion.playback.destination.open_synth", lambda _: opened("synth"))
    return there


def wired(*routes, **request):
    """Each part's (output, channel, programs, delay in milliseconds)."""
    with closing(
        open_outputs(OutputRequest(routes=tuple(map(parse_route, routes)), **request))
    ) as outputs:
        outputs.remember()
        print(*outputs.notices)
        return {
            part: (route.output.name, route.channel, route.programs, round(route.delay * 1000))
            for part, [route] in outputs.routes_of(parts_of(band())).items()
        }


def test_the_hook_goes_to_hardware_and_the_band_to_the_synth_and_they_sound_together(ports):
    wiring = wired("hook=mono,channel=2,latency=5", "drums=drum,latency=30")
    assert wiring["Hook"] == ("Mono:in", 1, False, 25)
    assert wiring["Drums"] == wiring["Count-in"] == ("Drum Box:in", None, True, 0)
    assert wiring["Bass"] == wiring["Lead"] == ("synth", None, True, 10)
    assert wired() == wiring


def test_no_programs_holds_for_every_route_and_is_remembered_with_them(ports):
    first = wired("hook=mono", port="drum", wiring=Wiring(programs=False))
    assert {route[2] for route in first.values()} == {False}
    assert wired() == first


def test_the_parts_of_a_route_that_has_gone_join_the_rest_until_it_is_back(ports, capsys):
    first = wired("hook=mono")
    ports.remove(MONO)
    assert wired()["Hook"][0] == "synth"
    assert "hook=Mono:in, leads nowhere" in capsys.readouterr().out
    ports.append(MONO)
    assert wired() == first


def test_naming_an_output_passes_the_routes_over_and_naming_a_port_replaces_them(ports):
    wired("hook=mono")
    assert (wired(synth=True)["Hook"][0], wired()["Hook"][0]) == ("synth", "Mono:in")
    wired(port="drum")
    assert wired()["Hook"][0] == "Drum Box:in"


def test_routes_of_format_1_are_read_and_damaged_ones_count_as_none():
    settings.settings_path().write_text(FORMAT_1)
    hook, rest = (
        RouteSpec(MONO, Wiring(("hook",), 2), 7.5),
        RouteSpec(OwnOutput.SYNTH, Wiring(("rest",))),
    )
    assert remembered.last_routes() == (hook, rest)
    for damage in ("NaN", "1e9", '"x"'):
        settings.settings_path().write_text(FORMAT_1.replace("7.5", damage))
        assert remembered.last_routes() == ()


@pytest.mark.parametrize(
    ("system", "sends", "receives", "is_same"),
    [
        ("alsa", "minilogue:minilogue KBD/KNOB 24:1", "minilogue:minilogue SOUND 24:1", True),
        ("alsa", "Keystation:Keystation MIDI 1 24:0", "minilogue:minilogue SOUND 28:1", False),
        ("core", "minilogue KBD/KNOB", "minilogue SOUND", True),
        ("core", "Arturia KeyStep", "Arturia MicroFreak", False),
        ("winmm", "MIDIIN2 (Piano) 1", "MIDIOUT2 (Piano) 2", True),
        ("jack", "system:midi_capture_1", "system:midi_playback_1", True),
        ("jack", "system:midi_capture_1", "system:midi_playback_2", False),
        ("jack", "a2j:Piano [20] (capture): Piano", "a2j:Piano [20] (playback): Piano", True),
    ],
)
def test_an_instruments_input_and_output_are_known_as_one_device(system, sends, receives, is_same):
    assert (Port(sends, system).device == Port(receives, system).device) == is_same


def test_windows_own_synth_is_passed_over_and_counts_as_late_when_it_is_named(ports):
    ports.append(Port("Microsoft GS Wavetable Synth 0", "winmm"))
    assert wired()["Bass"][0] == "synth"
    assert wired("hook=mono", port="wavetable")["Hook"][3] == 170
    assert wired("hook=mono", "rest=wavetable,latency=100")["Hook"][3] == 100


def test_the_best_sound_is_played_unasked_and_the_built_in_synth_stands_in(ports, monkeypatch):
    def open_synth(soundfont):
        if soundfont and soundfont.stem == "damaged":
            raise CompanionError("It is damaged.")
        output = FakeOutput(FakeClock())
        output.name = soundfont.name if soundfont else "synth"
        return output

    monkeypatch.setattr("companion.playback.destination.open_synth", open_synth)
    monkeypatch.setenv("COMPANION_SOUNDFONT", "good.sf2")
    assert (wired()["Bass"][0], wired(synth=True)["Bass"][0]) == ("good.sf2", "synth")
    assert wired("hook=mono")["Bass"][0] == "good.sf2"
    monkeypatch.setenv("COMPANION_SOUNDFONT", "damaged.sf2")
    assert wired()["Bass"][0] == "synth"
