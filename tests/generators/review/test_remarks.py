"""What the teacher says of scripted solos, each with one thing wrong or right."""

import random
from dataclasses import replace

import pytest

from generators.music.performance import PlayedNote
from generators.music.pitch import Key
from generators.music.score import KeyChange
from generators.review.review import review
from tests.takes import BEAT, HOOK, band, line, with_take

TUNE = "r:.5 G4:.5 A4:.5 B4:.5 C5:2 r:.5 A4:.5 B4:.5 C5:.5 F5:2 D5:1.5 C5:.5 B4 G4 C5:2 r:2 "
BLUES = "r:.5 C5:.5 Eb5:.5 C5:.5 Bb4:.5 G4:.5 Gb4:.5 F4:.5 Eb4 C4 r:2 "
BEBOP = "r:.5 D#4:.5 E4:.5 G4:.5 G#4:.5 A4:.5 C#5:.5 D5:.5 C5:2 r:2 "


def shaken(notes, ticks):
    dice = random.Random(1)
    return [n._replace(start=n.start + dice.randint(-ticks, ticks)) for n in notes]


def noise():
    dice = random.Random(2)
    starts = sorted(dice.sample(range(62 * BEAT), 200))
    return [PlayedNote(t, t + 200, dice.randrange(40, 96), 80, 15) for t in starts]


@pytest.mark.parametrize(
    ("notes", "late", "advice"),
    [
        (line("E4:2"), 0, "Play a little more"),
        (noise(), 0, "Find the key"),
        (line(TUNE * 4, up=1), 0, "Find the key"),
        (shaken(line(TUNE * 4), 80), 0, "Settle into the beat"),
        (line(TUNE * 4), 60, "Lean into the beat"),
        (line(TUNE * 4), -50, "Wait for the beat"),
        (line("C4+E4+G4:4 C4+F4+A4:4 B3+D4+G4:4 C4+E4+G4:4 " * 3), 0, "Step out in front"),
        (line("G4:.5 G4 G4:.5 r:2 " * 8), 0, "Go exploring"),
        (line("C4:.5 E4:.5 G4:.5 A4:.5 " * 30), 0, "Leave some space"),
        (line("C4 D4 F4:2 r G4 A4:2 r G4 C5:2 r A4 F4:2 " * 2), 0, "Aim for the chord"),
        (line("C4 E4 G4 A4 C5 A4 r:2 " * 6), 0, "Vary the rhythm"),
        (line(TUNE * 4), 0, "Bring in the hook"),
        (line(f"{HOOK} r:8 " * 3), 0, "Play with the hook"),
    ],
)
def test_the_one_thing_to_work_on(notes, late, advice):
    found = review(with_take(band(), notes, late))
    assert found.work_on.text.startswith(advice)
    assert 1 <= len(found.went_well) <= 3
    played = {note.bar for note in found.take.solo.notes}
    for remark in (*found.went_well, found.work_on):
        assert {remark.bars[0], remark.bars[-1]} <= played


@pytest.mark.parametrize(("text", "praise"), [(BLUES, "Blue notes"), (BEBOP, "came home")])
def test_blue_and_passing_notes_are_praised_and_no_mistake(text, praise):
    found = review(with_take(band(), line(text * 8)))
    assert found.take.in_scale < 0.75
    assert any(praise in remark.text for remark in found.went_well)
    assert not found.work_on.text.startswith(("Find the key", "Aim for the chord"))


def test_noise_is_praised_for_nothing_that_it_did_not_do():
    [remark] = review(with_take(band(), noise())).went_well
    assert remark.text.startswith("You kept going")


def test_a_remark_names_the_place_where_it_happened():
    notes = line(TUNE * 2) + line(HOOK, at=32, up=5, speed=2) + line(TUNE, at=48, up=1)
    found = review(with_take(band(), notes))
    assert found.went_well[0].where == "bar 9"
    assert "from a new note and faster" in found.went_well[0].text
    assert (found.work_on.text[:12], found.work_on.where) == ("Find the key", "bars 13-16")


def test_a_missed_change_of_key_is_named():
    over = band("C F G C " * 2 + "E A B E " * 2)
    over = replace(over, key_changes=(KeyChange(32 * BEAT, Key.parse("E")),))
    remark = review(with_take(over, line(TUNE * 4))).work_on
    assert "the band is in E major, so use E F# G# B C#" in remark.text
    assert remark.bars.start >= 8


def test_a_file_with_no_hook_asks_for_none():
    assert "hook" not in review(with_take(band(hook=None), line(TUNE * 4))).work_on.text


@pytest.mark.parametrize(
    ("notes", "praise", "where"),
    [
        (line("C5 G4:.5 F4:.5 E4 r:5 D5 B4:.5 A4:.5 G4"), "in the same rhythm", "bars 1-3"),
        (line(TUNE, velocity=50) + line(TUNE, at=16, velocity=100), "a real peak", "bars 5-8"),
        (line(TUNE, velocity=100) + line(TUNE, at=16, velocity=50), "come right down", "bars 5-8"),
    ],
)
def test_what_went_well(notes, praise, where):
    said = review(with_take(band(), notes)).went_well
    assert [remark.where for remark in said if praise in remark.text] == [where]


def test_one_volume_is_named_only_on_keys_that_feel_the_touch():
    over, even = band(hook=None), line(TUNE * 4)
    touched = [note._replace(velocity=78 + index % 5) for index, note in enumerate(even)]
    assert "one volume" in review(with_take(over, touched)).work_on.text
    assert "one volume" not in review(with_take(over, even)).work_on.text
