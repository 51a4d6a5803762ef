from pathlib import Path

import pytest

from companion.playback import remembered
from companion.playback.destination import usual_ports
from companion.playback.outputs import OpenRoute, Outputs
from companion.playback.routing import LastPort, OwnOutput, Wiring
from companion.storage import settings
from generators.music.errors import CompanionError
from generators.music.performance import Marker
from midi_out.live.mixer import as_heard
from midi_out.parts import find_parts, parts_of
from midi_out.ports.names import Port
from tests.playing import band, song, track

MONO = LastPort(Port("Mono Synth:in", "jack"), Wiring(("bass",), 5))

FORMAT_1 = (Path(__file__).parents[2] / "formats/settings-1.json").read_text("utf-8")


def sent(performance, is_port=True, parts=(), **wiring):
    target = MONO.port if is_port else OwnOutput.SYNTH
    outputs = Outputs((OpenRoute(None, target, Wiring(("rest",), **wiring), only=parts),))
    fitted = as_heard(performance, outputs.routes_of(parts_of(performance)))
    return [event.message.hex() for part in fitted.tracks for event in part.events]


def test_a_chosen_channel_gets_the_melody_and_nothing_that_would_change_its_patch():
    assert sent(band(), channel=4) == ["934864", "834840", "934364", "834340"]


def test_programs_go_to_a_chosen_channel_when_asked_and_to_the_built_in_synth():
    bass = ["b30000", "c305", "b30764", "932464", "832440"]
    assert sent(band(), parts=("BASS",), channel=4, programs=True) == bass
    assert sent(band(), is_port=False, parts=("bass",), channel=4) == bass


def test_a_file_with_no_melody_track_keeps_its_pedal_and_loses_its_drums_and_resets():
    piano = track("Piano", 0, [(0, 9, 60)], (0, "f07e7f0901f7"), (0, "b0407f"))
    demo = song(piano, track("Kit", 9, [(0, 9, 36)]))
    assert sent(demo, channel=2) == ["b1407f", "913c64", "813c40"]


def test_a_part_keeps_the_settings_that_another_track_holds_for_it():
    setup = track("Setup", 0, [], (0, "c005"), (0, "c106"))
    demo = song(setup, track("Left", 0, [(0, 9, 48)]), track("Right", 0, [(0, 9, 72)]))
    assert sent(demo, parts=("left",)) == ["c005", "903064", "803040"]


def test_a_remembered_part_that_this_song_lacks_is_passed_over():
    assert sent(song(track("Hook", 0, [(0, 9, 60)])), parts=("bass",)) == ["903c64", "803c40"]


def test_parts_are_found_by_name_part_of_a_name_or_as_the_comping():
    demo = song(*(track(name, 0, [(0, 9, 60)]) for name in ("Bass", "Bassoon", "Steel Guitar")))
    assert find_parts(demo, ["bass", "guitar"]) == ["Bass", "Steel Guitar"]
    assert find_parts(demo, ["comping"]) == ["Bassoon", "Steel Guitar"]
    with pytest.raises(CompanionError, match=r"'tuba'\. The parts are 'Bass', 'Bassoon'"):
        find_parts(demo, ["tuba"])


def test_the_players_have_the_melody_in_a_file_exported_from_meter_maids():
    tracks = (track(name, 0, [(0, 9, 60)]) for name in ("Ana", "Lead", "Banjo"))
    exported = song(*tracks, markers=(Marker(0, "Verse 1 (Ana)"), Marker(5, "Solo (Banjo)")))
    assert find_parts(exported, ["melody"]) == ["Ana", "Lead"]
    assert find_parts(exported, ["comping"]) == ["Banjo"]


def test_a_flag_changes_only_its_own_part_of_the_remembered_wiring():
    remembered.remember_port(MONO)
    [(port, wiring, _)] = usual_ports([MONO.port], Wiring(parts=("hook",)))
    assert (port, wiring) == (MONO.port, Wiring(("hook",), 5))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_settings_of_format_1_are_read(encoding):
    settings.settings_path().write_text(FORMAT_1, encoding)
    assert remembered.last_port() == MONO


@pytest.mark.parametrize(
    "text",
    ["", "{", "[]", '{"port": 3, "wavs": 3}', FORMAT_1.replace("5", "17"), "[" * 100_000],
    ids=range(6),
)
def test_damaged_settings_count_as_none(text):
    settings.settings_path().write_text(text)
    assert remembered.last_port() is None
    assert not remembered.is_own_wav(Path(__file__))
    remembered.remember_port(MONO)
    assert remembered.last_port() == MONO


def test_settings_of_a_newer_format_are_left_alone():
    newer = FORMAT_1.replace('"format": 1', '"format": 2')
    settings.settings_path().write_text(newer)
    with pytest.raises(CompanionError, match="newer version"):
        remembered.remember_port(MONO)
    assert settings.settings_path().read_text() == newer
