"""Kits on any channel, and parts that would take each other's sound."""

from pathlib import Path

import pytest

from generators.music.errors import CompanionError
from midi_out.smf.carry_over import carry_over
from midi_out.smf.read import parse_midi
from tests.midi_out.smf.hex_files import C_THEN_D, named, read, smf

GS_RESET = "00 f00a 4110421240007f0041f7"
GS_PART_11_IS_DRUMS = "00 f00a 41104212401a15020ff7"
GS_PART_10_IS_PITCHED = "00 f00a 41104212401015001bf7"
XG_PART_11_IS_DRUMS = "00 f008 43104c080a0702f7"
ROCK_BEAT = [(36, 42), (42,), (38, 42), (42,)] * 4


def playing(channel, strikes=((60,), (62,))):
    """Eighths, each held for half its length."""
    text = ""
    for index, pitches in enumerate(strikes):
        for status, wait in ((0x90, 24 * bool(index)), (0x80, 24)):
            for count, pitch in enumerate(pitches):
                text += f"{0 if count else wait:02x} {status + channel:02x} {pitch:02x} 50 "
    return text


def port(number):
    return f"00 ff2101{number:02x} "


def channels(file):
    return [track.notes[0].channel + 1 for track in file.performance.tracks if track.notes]


def sounds(file):
    """The program in force for each track's first note, as one synth would have it."""
    tracks = file.performance.tracks
    events = [
        (tick, n, message) for n, track in enumerate(tracks) for tick, message in track.events
    ]
    programs, heard = {}, {}
    for _, number, message in sorted(events, key=lambda event: event[0]):
        if message[0] >> 4 == 0xC:
            programs[message[0] & 15] = message[1]
        elif message[0] >> 4 == 9:
            heard.setdefault(number, programs.get(message[0] & 15, 0))
    return [heard[number] for number in sorted(heard)]


@pytest.mark.parametrize(
    "sign",
    [
        named(b"Drums"),
        named(b"2-Hi Hat"),
        named("Batería".encode()),
        "00 ba007f 00 ca00",
        "00 ba0078 00 ca19",
        GS_PART_11_IS_DRUMS,
        XG_PART_11_IS_DRUMS,
    ],
)
def test_a_kit_is_known_by_its_name_bank_or_system_message(sign):
    demo = smf(C_THEN_D, sign + playing(10))
    file = read(demo)
    assert (channels(file), file.warnings, carry_over(file)) == ([1, 10], (), demo)


@pytest.mark.parametrize(
    "sign",
    [
        named(b"Steel Drums"),
        named(b"Drum & bass pad"),
        named(b"Tom"),
        named(b"Percussion") + "00 ca0c",
        GS_RESET + "00 ba007f",
    ],
)
def test_pitched_parts_that_only_look_like_kits(sign):
    assert channels(read(smf(C_THEN_D, sign + playing(10)))) == [1, 11]


def test_a_clip_of_one_track_is_known_by_its_title():
    assert channels(read(smf(named(b"Drum Rack") + playing(0), kind=0))) == [10]


def test_a_kit_is_known_by_its_notes_and_that_is_said():
    file = read(smf(playing(0, ROCK_BEAT)))
    assert channels(file) == [10]
    assert "'Channel 1' was taken for drums by its notes" in file.warnings[0]


@pytest.mark.parametrize(
    "strikes", [[(35,), (38,), (40,), (42,)] * 4, [(35, 42), (38,), (35, 42), (40,)] * 4]
)
def test_a_riff_in_b_minor_on_the_same_keys_is_no_kit(strikes):
    assert channels(read(smf(playing(0, strikes)))) == [1]


def test_a_kit_leaves_the_sound_of_the_channel_that_it_shared():
    file = read(
        smf(named(b"Keys") + "00 c004" + C_THEN_D, named(b"Drums") + "00 c019" + playing(0))
    )
    assert (channels(file), sounds(file)) == ([1, 10], [4, 25])


def test_a_second_kit_leaves_the_first_its_program():
    file = read(smf("00 c910" + playing(9), "00 ba007f 00 ca28" + playing(10)))
    assert (channels(file), sounds(file)) == ([10, 10], [16, 16])


def test_channel_10_can_be_pitched():
    file = read(smf(C_THEN_D, GS_PART_10_IS_PITCHED + "00 c930" + playing(9)))
    assert (channels(file), sounds(file)) == ([1, 2], [0, 48])


@pytest.mark.parametrize(
    ("drums", "expected"),
    [
        ("groove", [1, 10, 3, 10]),
        ("2", [1, 10, 3, 10]),
        ("Groove, 3", [1, 10, 10, 10]),
        ("10", [1, 2, 3, 10]),
        ("None", [1, 2, 3, 4]),
    ],
)
def test_the_user_says_which_are_drums(drums, expected):
    names = (b"Keys", b"Groove 1", b"Drums", b"Perc")
    demo = smf(*(named(name) + playing(n) for name, n in zip(names, (0, 1, 2, 9), strict=True)))
    assert channels(parse_midi(Path("demo.mid"), demo, drums)) == expected


def test_an_unknown_track_is_refused_with_those_that_there_are():
    with pytest.raises(CompanionError, match=r"'kit' is no track.*'Channel 1' \(channel 1\)"):
        parse_midi(Path("demo.mid"), smf(C_THEN_D), "kit")


@pytest.mark.parametrize(
    ("first", "second"),
    [(port(0), port(1)), ("", port(2)), ("00 ff090141", "00 ff090142"), ("", "")],
)
def test_parts_on_one_channel_of_two_ports_keep_their_sounds(first, second):
    demo = smf(
        first + "00 c049 60 903c50 60 3c00", second + "00 c01e 60 902d50 60 2d00", playing(1)
    )
    file = read(demo)
    assert (channels(file), sounds(file), carry_over(file)) == ([1, 3, 2], [73, 30, 0], demo)


def test_two_hands_stay_on_their_one_channel():
    assert channels(read(smf("00 c004" + C_THEN_D, playing(0)))) == [1, 1]


def test_a_second_port_brings_its_settings_but_not_its_reset():
    file = read(smf(C_THEN_D, port(1) + GS_RESET + "00 b00720", port(1) + playing(0)))
    assert [event.message.hex() for event in file.performance.tracks[1].events] == ["b10720"]


def test_with_no_channel_free_every_part_still_has_its_sound():
    pitched = [n for n in range(16) if n != 9]
    late = "30 9{0:x}3c50 30 3c00"
    band = [f"00 c{n:x}{n:02x}" + late.format(n) for n in pitched]
    file = read(smf(port(1) + "00 c049" + late.format(0), *band))
    assert sounds(file) == [73, *pitched]
    assert "more parts than a synth has channels" in file.warnings[0]
