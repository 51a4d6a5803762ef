from io import BytesIO
from random import Random

import mido
import pytest

from companion.storage.midi_files import read_midi
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from midi_out.smf import decode
from midi_out.smf.carry_over import carry_over
from tests.midi_out.smf.hex_files import (
    C_AND_D,
    C_THEN_D,
    END,
    chunk,
    header,
    named,
    notes,
    read,
    smf,
)
from tests.midicsv import of_kind, rows

CLEAN = smf(C_THEN_D)
TRACK = chunk(C_THEN_D + END)
RIFF = b"RIFF\x40\0\0\0RMIDdata" + len(CLEAN).to_bytes(4, "little") + CLEAN + b"LIST\4\0\0\0INFO"
SOUND = {
    "RIFF wrapping": RIFF,
    "an old Mac's header": bytes(128) + CLEAN,
    "a longer header": b"MThd\0\0\0\x08" + CLEAN[8:14] + b"\0\0" + TRACK,
    "an unknown meta event with a delta": smf("00 903c50 30 ff6001aa 30 3c00 00 3e50 60 3e00"),
    "an empty text": smf("00 ff0100" + C_THEN_D),
}
MENDED = {
    "an unknown chunk": (header() + chunk("4d54726b00", b"XFIH") + TRACK, "not music"),
    "bytes between chunks": (header() + b"\0\0\0" + TRACK, "not music"),
    "a byte too many": (CLEAN + b"*", "not music"),
    "two files in one": (CLEAN + CLEAN, "second file"),
    "a missing last byte": (CLEAN[:-1], "broke off"),
    "no end of track": (header() + chunk(C_THEN_D), "broke off"),
    "two ends of track": (smf(C_THEN_D + END), "after the end"),
    "a length too short": (header() + chunk(C_THEN_D + END, length=5), "wrong length"),
    "a length of zero": (header() + chunk(C_THEN_D + END, length=0), "wrong length"),
    "a length too long": (header(2) + chunk(END, length=2**32 - 1) + TRACK, "wrong length"),
    "a wrong count of tracks": (header(5) + TRACK, "header"),
    "a data byte over 127": (smf(C_THEN_D.replace("3c50", "3cc8")), "over 127"),
    "an impossible key": (smf("00 ff59020cff" + C_THEN_D), "impossible key"),
    "an empty tempo": (smf("00 ff5100" + C_THEN_D), "tempo"),
    "a tempo of zero": (smf("00 ff5103000000" + C_THEN_D), "tempo"),
    "a meter of no beats": (smf("00 ff580400021808" + C_THEN_D), "meter"),
    "half a meter": (smf("00 ff58020302" + C_THEN_D), "meter"),
    "running status across SysEx": (smf("00 903c50 60 f0027ef7 00 3c00 00 3e50 60 3e00"), "status"),
    "a clock message": (smf("00 f8 00 f20102" + C_THEN_D), "clock"),
    "a note that never ends": (smf("00 903c50 60 803c40 00 903e50 60 b00740"), "never ended"),
}


@pytest.mark.parametrize("content", SOUND.values(), ids=SOUND)
def test_unusual_but_sound_files(content):
    file = read(content)
    assert (notes(file), file.warnings) == (C_AND_D, ())


@pytest.mark.parametrize(("content", "warning"), MENDED.values(), ids=MENDED)
def test_damage_is_mended_and_named_and_written_mended(content, warning):
    file = read(content)
    assert notes(file) == C_AND_D
    assert any(warning in line for line in file.warnings)
    written = carry_over(file)
    assert (read(written).performance, read(written).warnings) == (file.performance, ())
    assert [row[:3] for row in of_kind(rows(written), "Note_on_c")][:1] == [(0, 0, 60)]
    assert mido.MidiFile(file=BytesIO(written)).length == pytest.approx(1)


def test_endless_notes_end_where_they_are_struck_again_or_silenced():
    assert notes(read(smf("00 992450 30 2450 30 2450"))) == [
        (0, 48, 36),
        (48, 96, 36),
        (96, 192, 36),
    ]
    assert notes(read(smf("00 903c50 30 b07b00 60 0740"))) == [(0, 48, 60)]


def test_split_sysex_is_sent_whole():
    (track,) = read(smf("00 f0024310  10 f7024c00  10 f70201f7")).performance.tracks
    assert track.events == ((32, bytes.fromhex("f0 4310 4c00 01 f7")),)


def test_smpte_time_keeps_its_seconds_whatever_the_tempo():
    # 25 frames of 40 parts: a tick is a millisecond. After one second the tempo goes to 60.
    song = read(smf("8768 ff51030f4240  8374 903c50  8374 803c40", division=0xE728)).performance
    (note,) = song.tracks[0].notes
    assert (song.seconds_at(note.start), song.seconds_at(note.end)) == pytest.approx((1.5, 2))
    assert note.start / song.resolution == 2.5


def test_type_2_tracks_follow_each_other():
    assert notes(read(smf(C_THEN_D, "00 914050 60 4000", kind=2))) == [*C_AND_D, (192, 288, 64)]


def test_what_a_file_leaves_unsaid():
    song = read(CLEAN).performance
    assert (song.title, song.key, song.tempos[0].bpm) == ("demo", None, 120)
    assert song.meters == ((0, Meter(4, 4)),)


def test_a_pickup_and_changes_in_any_track():
    song = read(smf("00 ff580401021808 60 ff580403021808", C_THEN_D + "00 ff51030f4240 60 b0407f"))
    assert [bar[:2] for bar in song.performance.bars] == [(0, 96), (96, 384)]
    assert song.performance.seconds == pytest.approx(2)


def test_one_track_for_all_channels_is_a_part_for_each():
    chord = "".join(f"00 9{n:x}3c50" for n in range(16)) + "60 ff0100"
    song = read(smf(named(b"Tune") + "00 f0027ef7" + chord, kind=0)).performance
    names = [track.name for track in song.tracks]
    assert (song.title, len(names)) == ("Tune", 17)
    assert (names[0], names[1], names[10]) == ("System", "Channel 1", "Drums")


def test_tracks_of_one_name_are_told_apart():
    song = read(smf(*[named(name) + C_THEN_D for name in (b"Gtr", b"Gtr 2", b"Gtr")])).performance
    assert [track.name for track in song.tracks] == ["Gtr", "Gtr 2", "Gtr 3"]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Flöte", "utf-8"), ("Flöte", "cp1252"), ("Rock ’n Roll", "cp1252"), ("Été", "cp1252"),
     ("ピアノ", "cp932"), ("Гитара", "cp1251"), ("钢琴", "gb2312"), ("Bäss", "utf-16")],
)  # fmt: skip
def test_names_in_any_encoding(name, encoding):
    song = read(smf("", named(name.encode(encoding)) + C_THEN_D)).performance
    assert song.tracks[0].name == name


def test_names_cannot_command_a_terminal():
    assert read(smf(named(b"a\x1b[2J\r\nb\0"))).performance.title == "a[2J b"


def test_lyrics_are_no_chords():
    assert read(smf("00 ff010141  60 ff0103626565")).performance.chords == ()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a MIDI file"),
        (b"ID3 and so on", "not a MIDI file"),
        (CLEAN[:10], "breaks off"),
        (header(0), "no tracks"),
        (smf(C_THEN_D, division=0), "how time is counted"),
        (smf("81a861 903c00", division=1), "over 3 hours"),  # 21,601 beats at 120
        (smf("00 ff5103000001 ffffff7f 903c00", division=1), "over 100,000 bars"),
        (header() + chunk(END) * 10_001, "over 10,000 tracks"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(content, cause):
    with pytest.raises(CompanionError, match=f"demo.mid: .*{cause}"):
        read(content)


@pytest.mark.parametrize(
    ("track", "expected"),
    [
        ("8080808060 903c50 60 3c00", [(96, 192, 60)]),
        ("8fffffff00 " + C_THEN_D[3:], C_AND_D),
        # A note from 20 ticks before the clip, after which the rest are on the beat.
        ("8fffffff6c 903c50 74 3c00 00 3e50 60 3e00 00 4050 60 4000", [*C_AND_D, (192, 288, 64)]),
    ],
)
def test_deltas_of_five_bytes(track, expected):
    file = read(smf(track))
    assert (notes(file), len(file.warnings)) == (expected, 1)
    assert notes(read(carry_over(file))) == expected


@pytest.mark.parametrize(
    "late", ["83ff7f ff0603456e64", "83ff7f b07b00", "83ff7f ff510307a120", "ffffff7f ff0100"]
)
def test_a_file_that_runs_on_in_silence_ends_with_its_last_bar(late):
    demo = smf(late, C_THEN_D)
    file = read(demo)
    assert (file.performance.length, file.performance.markers) == (4 * 96, ())
    assert all(track.events[-1].tick <= 4 * 96 for track in file.performance.tracks)
    assert carry_over(file) == demo


def test_a_late_end_neither_holds_an_endless_note_nor_cuts_the_pedal():
    assert notes(read(smf("00 903c50 83ff7f ff0100"))) == [(0, 384, 60)]
    assert read(smf("00 b0407f" + C_THEN_D + "8300 b04000 83ff7f ff0100")).performance.length == 768


def test_a_few_bars_of_rest_at_the_end_stay():
    assert read(smf(C_THEN_D + "8900 ff0100")).performance.length == 192 + 1152


def test_three_hours_are_allowed():
    assert read(smf("81a860 903c00", division=1)).performance.seconds == 3 * 3600


def test_a_long_file_is_refused_before_all_of_it_is_decoded(monkeypatch):
    monkeypatch.setattr(decode, "MOST_EVENTS", 700)
    with pytest.raises(CompanionError, match="over 3 hours"):
        read(smf("7f c001" * 1000, division=1))


def test_a_fast_tempo_in_a_later_track_makes_room():
    file = read(smf("81a861 903c00 81a85f 903c00", "00 ff510303d090", division=1))
    assert file.performance.seconds == 3 * 3600  # 43,200 beats at 240


def test_too_many_bytes_or_events(tmp_path, monkeypatch):
    (tmp_path / "big.mid").write_bytes(CLEAN + bytes(16 << 20))
    with pytest.raises(CompanionError, match="over 16 MB"):
        read_midi(tmp_path / "big.mid")
    monkeypatch.setattr(decode, "MOST_EVENTS", 8)
    assert len(notes(read(smf(C_THEN_D, C_THEN_D)))) == 4
    with pytest.raises(CompanionError, match="too many events"):
        read(smf(C_THEN_D, C_THEN_D, "00 c001"))


@pytest.mark.parametrize("event", ["00 903c50", "00 3c50", "00 90e0e0", "00 ff0100"])
def test_a_dense_file_is_refused_without_decoding_it(monkeypatch, event):
    monkeypatch.setattr(decode, "MOST_EVENTS", 100)
    monkeypatch.delattr(decode, "_Decoder")
    with pytest.raises(CompanionError, match="too many events"):
        read(smf("00 903c50" + event * 100, event * 100))


def test_long_texts_and_dumps_are_not_taken_for_events(monkeypatch):
    monkeypatch.setattr(decode, "MOST_EVENTS", 100)
    bulk = "00 ff01 8768" + "41" * 1000 + "00 f0 8768" + "01" * 999 + "f7"
    assert len(notes(read(smf(bulk + C_THEN_D * 20)))) == 40


def random_file(dice):
    """A clean file from mido, with a channel for each track."""
    file = mido.MidiFile(ticks_per_beat=dice.choice([24, 96, 480, 15360]))
    for channel in dice.sample(range(16), dice.randint(1, 4)):
        track = file.add_track(f"Part {channel}")
        for _ in range(dice.randint(1, 20)):
            value, time = dice.randrange(128), dice.choice([0, 1, 127, 128, 2000])
            other = dice.choice([
                mido.Message("control_change", channel=channel, control=64, value=value),
                mido.Message("program_change", channel=channel, program=value),
                mido.Message("aftertouch", channel=channel, value=value),
                mido.Message("pitchwheel", channel=channel, pitch=value * 128 - 8192),
                mido.Message("sysex", data=[value] * dice.choice([1, 200])),
                mido.MetaMessage("set_tempo", tempo=dice.randint(200_000, 2_000_000)),
            ])  # fmt: skip
            on = mido.Message("note_on", channel=channel, note=value, time=time)
            track += [on, other, on.copy(velocity=0)]
    content = BytesIO()
    file.save(file=content)
    return file, content.getvalue()


@pytest.mark.parametrize("seed", range(20))
def test_clean_files_read_as_mido_and_midicsv_read_them(seed):
    theirs, content = random_file(Random(seed))
    ours = read(content)
    tracks = ours.performance.tracks
    assert [[event.message for event in track.events] for track in tracks] == [
        [bytes(message.bytes()) for message in track if not message.is_meta]
        for track in theirs.tracks
    ]
    assert [
        (tick, message[0] & 15, *message[1:])
        for track in tracks
        for tick, message in track.events
        if message[0] >> 4 == 9
    ] == of_kind(rows(content), "Note_on_c")
    # A first tempo that comes a hair late holds from the start.
    assert ours.performance.seconds == pytest.approx(theirs.length, abs=1.5 / 48)
    assert (ours.warnings, carry_over(ours)) == ((), content)


def damaged(content, dice):
    content = bytearray(content)
    for _ in range(dice.randint(1, 6)):
        at = dice.randrange(len(content) + 1)
        filler = dice.choice(
            [b"", b"\xff", b"\xf7", b"\0", b"MTrk", dice.randbytes(1), dice.randbytes(3)]
        )
        content[at : at + dice.choice([0, 1, 1, 1, 7])] = filler
    return bytes(content)


def test_any_damage_gives_a_clear_refusal_or_a_sound_file():
    dice, readable = Random(1), 0
    samples = [random_file(dice)[1] for _ in range(10)] + [pair[0] for pair in MENDED.values()]
    for _ in range(1500):
        try:
            file = read(damaged(dice.choice(samples), dice))
        except CompanionError:
            continue
        readable += 1
        song, again = file.performance, read(carry_over(file))
        assert (again.performance, again.warnings) == (song, ())
        for track in song.tracks:
            ticks = [event.tick for event in track.events]
            assert ticks == sorted(ticks) and ticks[-1] <= song.length
            assert all(mido.Message.from_bytes(event.message) for event in track.events)
    assert readable > 750
