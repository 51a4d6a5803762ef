from dataclasses import replace
from pathlib import Path

import pytest

from generators.music.chords import Chord, ChordChange
from generators.music.messages import bend, program
from generators.music.meter import Meter
from generators.music.performance import (
    Event,
    Marker,
    MeterChange,
    Performance,
    PlayedNote,
    TempoChange,
    Track,
)
from generators.music.pitch import Key, Mode, NoteName
from generators.music.score import KeyChange
from midi_out.smf.read import parse_midi
from midi_out.smf.write import midi_bytes
from tests.midicsv import of_kind, rows

NOTES = [PlayedNote(0, 480, 38, 90, 2), PlayedNote(480, 900, 38, 70, 2)]
SONG = Performance(
    "Song", 480, 3360,
    tempos=(TempoChange.from_bpm(0, 96), TempoChange.from_bpm(1920, 120)),
    meters=(MeterChange(0, Meter(4, 4)), MeterChange(1920, Meter(6, 8))),
    tracks=(Track.of("Bass", NOTES, [Event(0, program(2, 33)), Event(600, bend(2, 9000))]),),
    key=Key.parse("Bm"),
    markers=(Marker(0, "Intro"), Marker(1920, "Verse 1")),
    chords=(ChordChange(0, None), ChordChange(960, Chord.parse("F#7/A#"))),
)  # fmt: skip


def read_back(song):
    return parse_midi(Path("other.mid"), midi_bytes(song))


def test_the_whole_file_as_midicsv_reads_it():
    assert rows(midi_bytes(SONG)) == [
        (0, 0, "Header", (1, 2, 480)),
        (1, 0, "Start_track", ()),
        (1, 0, "Title_t", ("Song",)),
        (1, 0, "Tempo", (625000,)),
        (1, 0, "Time_signature", (4, 2, 24, 8)),
        (1, 0, "Key_signature", (2, "minor")),
        (1, 0, "Marker_t", ("Intro",)),
        (1, 0, "Text_t", ("N.C.",)),
        (1, 960, "Text_t", ("F#7/A#",)),
        (1, 1920, "Tempo", (500000,)),
        (1, 1920, "Time_signature", (6, 3, 36, 8)),
        (1, 1920, "Marker_t", ("Verse 1",)),
        (1, 3360, "End_track", ()),
        (2, 0, "Start_track", ()),
        (2, 0, "Title_t", ("Bass",)),
        (2, 0, "Program_c", (2, 33)),
        (2, 0, "Note_on_c", (2, 38, 90)),
        (2, 480, "Note_off_c", (2, 38, 64)),
        (2, 480, "Note_on_c", (2, 38, 70)),
        (2, 600, "Pitch_bend_c", (2, 9000)),
        (2, 900, "Note_off_c", (2, 38, 64)),
        (2, 3360, "End_track", ()),
        (0, 0, "End_of_file", ()),
    ]


@pytest.mark.parametrize(
    "title", ["♥ in B♭ – part 2…", "Café", "夜の歌", "שיר 🎸", 'a "b", \\c', "é" * 200]
)
def test_titles_in_any_script(title):
    song = replace(SONG, title=title)
    assert of_kind(rows(midi_bytes(song)), "Title_t")[0] == (0, title)
    assert read_back(song).performance.title == title


@pytest.mark.parametrize(
    ("key", "signature"),
    [
        (Key.parse("D dorian"), (0, "minor")),
        (Key.parse("Bb mixolydian"), (-3, "major")),
        (Key.parse("Cb"), (-7, "major")),
        (Key.parse("A#m"), (7, "minor")),
        (Key(NoteName.parse("G#")), (-4, "major")),
        (Key(NoteName.parse("Gb"), Mode.MINOR), (3, "minor")),
    ],
)
def test_modes_and_odd_keys_get_the_signature_of_their_notes(key, signature):
    assert of_kind(rows(midi_bytes(replace(SONG, key=key))), "Key_signature") == [(0, *signature)]


@pytest.mark.parametrize("mode", Mode)
def test_a_file_of_ours_reads_back_whole(mode):
    for pitch_class in range(12):
        song = replace(SONG, key=Key.of(pitch_class, mode))
        file = read_back(song)
        assert (file.performance, file.warnings) == (song, ())


def test_a_change_of_key_reads_back():
    song = replace(SONG, key_changes=(KeyChange(1920, Key.parse("D dorian")),))
    assert of_kind(rows(midi_bytes(song)), "Key_signature")[1] == (1920, 0, "minor")
    assert read_back(song).performance == song
