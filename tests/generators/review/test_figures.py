"""The figures of takes whose answers are known from how they were built."""

import random
from dataclasses import replace

import pytest

from generators.music.chords import Chord, ChordChange
from generators.music.errors import CompanionError
from generators.music.hook_track import statements_in
from generators.music.messages import Controller, control
from generators.music.performance import Event, Marker, PlayedNote, TempoChange, Track
from generators.music.pitch import Key
from generators.music.score import KeyChange
from generators.perform.tracks import perform
from generators.review.review import review
from tests import songs
from tests.takes import BEAT, HOOK, band, line, with_take

EIGHTHS = "C5:.5 D5:.5 E5:.5 G5:.5 " * 16
PEDAL = [Event(0, control(15, Controller.SUSTAIN, 127))]


def figures(notes, over=None, **options):
    return review(with_take(over or band(), notes, **options)).as_json()


def fits(text, over=None):
    return [
        note.fit.value for note in review(with_take(over or band(), line(text))).take.solo.notes
    ]


def test_a_take_of_one_note():
    assert figures(line("A4:2", at=4)) == {
        "notes": 1,
        "in_scale": 1,
        "chord_tones": 1,
        "late_ms": 0,
        "hook_quotes": [],
    }


@pytest.mark.parametrize(
    ("performance", "why"),
    [
        (band(), "no notes of yours"),
        (with_take(band(), [PlayedNote(0, 9, 38, 80, 9)]), "only drum pads"),
        (replace(with_take(band(), line("C4")), chords=()), "no chords"),
    ],
)
def test_what_cannot_be_reviewed_is_refused(performance, why):
    with pytest.raises(CompanionError, match=why):
        review(performance)


def test_only_the_newest_take_counts():
    performance = with_take(band(), line("C#4 " * 9), name="Take 9")
    performance = with_take(performance, line("C4 E4"), name="Take 10")
    found = review(with_take(performance, line("F#4"))).as_json()
    assert (found["notes"], found["in_scale"]) == (2, 1)


def test_in_scale_counts_every_note():
    assert figures(line("C4 D4 C#4 G#4 F4 A4+C5 B4 F#4"))["in_scale"] == pytest.approx(6 / 9, 0.01)


def test_the_scale_bends_to_a_chord_from_outside_the_key():
    assert figures(line("G#4 B4 D5 E5 G#4"), band("E7 Am"))["in_scale"] == 0.8


def test_the_key_changes_with_the_band():
    over = replace(band("C C D D"), key_changes=(KeyChange(8 * BEAT, Key.parse("D")),))
    assert figures(line("F4 C5 r:6 F#4 C#5"), over)["in_scale"] == 1
    assert figures(line("F#4 C#5 r:6 F4 C5"), over)["in_scale"] == 0


def test_a_file_with_no_key_has_that_of_its_chords():
    assert figures(line("Ab4 Bb4 D5 E5"), band("Eb Ab Bb7 Eb", key=None))["in_scale"] == 0.75


@pytest.mark.parametrize(
    ("text", "meter", "expected"),
    [
        ("C4 D4 E4 F4", "4/4", 1),  # beats two and four may pass
        ("C4 E4 F4 G4", "4/4", 0.5),
        ("C4 D4:3", "4/4", 0.5),  # a long note counts wherever it falls
        ("C4 D4 F4 F4 G4 B4", "3/4", 1),
        ("C4:.5 D4:.5 F4:.5 A4:.5 G4:.5 F4:.5", "6/8", 0.5),
        ("C4 D4 F4 G4 A4 A4", "5/4", 1),
        ("r:3.5 A4:2.5", "4/4", 1),  # it comes an eighth before its F chord
        ("r:3.5 E4:2.5", "4/4", 0),
        ("r:.5 E4:.5 r:.5 D4:.5", "4/4", 0.5),  # with none that stands out, all count
    ],
)
def test_chord_tones_are_of_the_long_and_the_strong(text, meter, expected):
    assert figures(line(text), band(meter=meter))["chord_tones"] == expected


def test_a_note_just_before_the_bar_line_belongs_to_the_new_chord():
    assert figures(line("r:4 A4 r:3 B4"), late_ms=-40)["chord_tones"] == 1


def test_the_pedal_makes_a_tapped_note_long_but_not_the_notes_of_a_run():
    notes = line("C4 D4:.5 r:2.5 F4:.5 G4:.5 B4:.5 G4:.5 A4:.5")
    assert figures(notes)["chord_tones"] == 1
    assert figures(notes, others=PEDAL)["chord_tones"] == 0.75


@pytest.mark.parametrize("late", [-60, -25, 0, 15, 45, 70])
@pytest.mark.parametrize("bpm", [70, 120, 160])
def test_lateness_is_found_at_any_tempo(bpm, late):
    found = figures(line(EIGHTHS, at=4), band(bpm=bpm), late_ms=late)
    assert found["late_ms"] == pytest.approx(late, abs=1)


@pytest.mark.parametrize("late", [-30, 0, 40])
@pytest.mark.parametrize("offbeat", [0.58, 0.667])
def test_swinging_with_the_band_is_not_late(offbeat, late):
    notes = line(f"r:{offbeat} C5:{1 - offbeat} " * 16)
    found = figures(notes, band(offbeat=offbeat), late_ms=late)
    assert found["late_ms"] == pytest.approx(late, abs=2)


def test_each_section_has_its_own_swing():
    straight, swung = band(hook=None), band(hook=None, offbeat=0.6)
    turn = 48 * BEAT
    hats = [n for n in straight.tracks[0].notes if n.start < turn]
    hats += [n for n in swung.tracks[0].notes if n.start >= turn]
    over = replace(straight, tracks=(Track.of("Drums", hats),), markers=(Marker(turn, "Solo"),))
    assert figures(line("r:.6 C5:.4 " * 12, at=48), over)["late_ms"] == 0


@pytest.mark.parametrize("style", ["swing", "funk", "lo-fi", "ballad", "blues"])
def test_playing_what_a_real_band_plays_is_on_time(style):
    song = perform(songs.song(style=style))
    lead = next(track for track in song.tracks if track.name == "Lead")
    off_the_beat = [note for note in lead.notes if note.start % BEAT]
    assert figures(off_the_beat, song, late_ms=20)["late_ms"] == pytest.approx(20, abs=2)


def test_triplets_and_six_eight_are_on_the_grid():
    assert figures(line("C5:.3333 D5:.3333 E5:.3334 " * 8), late_ms=12)["late_ms"] == 12
    assert figures(line(EIGHTHS), band(meter="6/8"), late_ms=25)["late_ms"] == 25


def test_lateness_follows_a_change_of_tempo():
    tempos = (TempoChange.from_bpm(0, 160), TempoChange.from_bpm(4 * BEAT, 60))
    found = figures(line(EIGHTHS), replace(band(), tempos=tempos), late_ms=50)
    assert found["late_ms"] == pytest.approx(50, abs=1)


@pytest.mark.parametrize("speed", [0.5, 1, 2, 3])
@pytest.mark.parametrize("up", [-24, 0, 1, 7])
def test_the_hook_is_found_at_any_pitch_and_speed(up, speed):
    notes = line("C4 D4 E4 F4") + line(HOOK, at=8, up=up, speed=speed)
    notes += line("E5:1 G5:.5 D5:.5 C5:2", at=41, up=up, speed=speed)
    assert figures(notes, late_ms=-30)["hook_quotes"] == [3, 11]


@pytest.mark.parametrize(
    ("text", "is_quote"),
    [
        ("F5:1 A5:.5 E5:.5 D5:2", True),  # a step up the scale, where its third is major
        ("E5 G5 D5 C5", True),
        ("C5+E5:1 E5+G5:.5 B4+D5:.5 A4+C5:2", True),
        ("E5:1 G5:.5 D5:.5", False),
        ("E5:1 G5:.5 D5:.5 F5:2", False),
        ("F5:.25 A5:3 E5:.25 D5:2", False),  # neither its intervals nor its rhythm
        ("E5 G5 r:24 D5 C5", False),
    ],
)
def test_what_counts_as_a_quote(text, is_quote):
    assert figures(line(text, at=4))["hook_quotes"] == ([2] if is_quote else [])


def test_the_left_hand_does_not_hide_a_quote():
    notes = line("C3+E3+G3 " * 16, at=0.25) + line(HOOK, at=4)
    assert figures(notes)["hook_quotes"] == [2]


def test_a_scale_is_no_quote_of_a_hook_that_starts_by_step():
    over = band(hook="C5:2 D5:.5 E5:.5 F5:3 A4 G4 E5 C5")
    scale = "G4:.5 A4:.5 B4:.5 C5:.5 D5:.5 E5:.5 F5:.5 G5:.5"
    notes = line("F4:.5 " + scale) + line("G4:2 A4:.5 B4:.5 C5:3", at=8)
    assert figures(notes, over)["hook_quotes"] == [3]


@pytest.mark.parametrize("number", range(6))
def test_the_hook_is_read_from_a_real_songs_track(number):
    game = songs.well_played(number)
    written = songs.unarranged(game).stating_section.melody.statements[0]
    found = statements_in(perform(songs.song(game)))
    assert tuple(note.pitch.midi for note in written) in [each.pitches for each in found]


def test_a_take_of_noise():
    dice = random.Random(1)
    starts = sorted(dice.sample(range(62 * BEAT), 600))
    notes = [PlayedNote(t, t + 20, dice.randrange(48, 96), 80, 15) for t in starts]
    performance = with_take(band(), notes)
    found = review(performance).as_json()
    assert found["notes"] == len(performance.tracks[-1].notes) > 590
    assert found["in_scale"] == pytest.approx(7 / 12, abs=0.06)
    assert found["chord_tones"] == pytest.approx(3 / 12, abs=0.12)
    assert found["hook_quotes"] == []


def test_passing_and_blue_notes_are_told_from_strays():
    assert fits("C4:.5 C#4:.5 D4 Eb4") == ["chord", "passing", "scale", "blue"]
    assert fits("C4:.5 C#4:.5 G4:.5 G#4:2 G4:.5") == ["chord", "outside"] * 2 + ["chord"]


def test_notes_over_no_chord_are_held_only_against_the_key():
    chords = (ChordChange(0, None), ChordChange(4 * BEAT, Chord.parse("F")))
    assert figures(line("D4:4 A4:4"), replace(band(), chords=chords))["chord_tones"] == 1
