import pytest

from generators.music.performance import PlayedNote, Track
from midi_out.smf.carry_over import carry_over
from tests.midi_out.smf.hex_files import C_AND_D, C_THEN_D, named, notes, read, smf
from tests.midicsv import by_name, of_kind, rows

OVERDUB = Track.of("Overdub ♥", [PlayedNote(48, 300, 72, 80, 5)])
SLOW = "00 ff51030f4240"


def test_odd_tracks_stay_byte_for_byte_beside_a_new_one():
    odd = "8000 903c50  10 ff6001aa  00 f00143  10 f70200f7  40 903c00" + named(b"Fl\xf6te")
    demo = smf(odd, kind=0)
    written = carry_over(read(demo), [OVERDUB])
    assert written[8:14] == bytes.fromhex("0001 0002 0060")
    assert written[14:].startswith(demo[14:])
    assert notes(read(written)) == [(0, 96, 60), (48, 300, 72)]


def test_only_the_damaged_track_is_written_anew():
    sound = "00 903c50 60 3c00"
    written = carry_over(read(smf("00 ff5100" + sound, sound)))
    assert written == smf(sound, sound)
    longhand = "00 903c50 60 903c00"
    assert carry_over(read(smf("00 ff5100" + longhand, longhand))) == smf(sound, longhand)


def test_a_mended_track_keeps_its_system_exclusive_data_in_one_piece():
    packets = "00 f00143  10 f70200f7  00 903c50  40 803c40"
    whole = "10 f0034300f7  00 903c50  40 803c40"
    assert carry_over(read(smf("00 ff5100" + packets))) == smf(whole)


def test_leaving_out_a_track():
    file = read(smf(SLOW, named(b"Tune") + C_THEN_D, "00 914050 60 4000"))
    assert carry_over(file, leave_out=file.performance.tracks[0]) == smf(SLOW, "00 914050 60 4000")


def test_leaving_out_one_channel_of_a_track_keeps_the_rest_and_the_tempo():
    file = read(smf(SLOW + "00 c121 00 912850 00 812840" + C_THEN_D, kind=0))
    table = rows(carry_over(file, [OVERDUB], leave_out=file.performance.tracks[1]))
    assert of_kind(table, "Note_on_c") == [(0, 0, 60, 80), (96, 0, 62, 80), (48, 5, 72, 80)]
    assert (of_kind(table, "Tempo"), of_kind(table, "Program_c")) == ([(0, 1_000_000)], [])
    assert list(by_name(table)) == ["Overdub ♥"]


def test_a_track_on_the_same_channel_keeps_its_sound():
    file = read(smf("00 c018 00 904050 60 4000", C_THEN_D))
    written = carry_over(file, leave_out=file.performance.tracks[0])
    assert notes(read(written)) == C_AND_D
    assert of_kind(rows(written), "Program_c") == [(0, 0, 24)]


def test_smpte_time_becomes_ticks():
    written = carry_over(read(smf("8768 903c50 8374 803c40", division=0xE728)))
    assert rows(written)[0].values == (1, 1, 960)
    assert notes(read(written)) == [(1920, 2880, 60)]
    assert read(written).performance.seconds == pytest.approx(1.5)
