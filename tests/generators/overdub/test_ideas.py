"""An idea that is described in data is played as it is described."""

from dataclasses import replace

import pytest

from companion.demos.opening import demo_of
from companion.overdubs.options import BarRange, lead_sheet
from generators.music.chart import parse_chart
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.pitch import Key
from generators.overdub.idea import Idea
from tests import demos
from tests.demos import ACCENTS, BAR, demo, overdub


def played(on=None, instrument="keyboard", effects="clean", bars=2, **idea):
    where = BarRange(1, bars)
    made = overdub(on or demo(), "rhythm", instrument, effects, bars=where, idea=Idea(**idea))
    return made.track.notes


@pytest.mark.parametrize(
    ("meter", "rhythm", "eighths"),
    [
        ("4/4", "backbeat", [2, 6]),
        ("3/4", "backbeat", [2, 4]),
        ("2/4", "backbeat", [2]),
        ("6/8", "backbeat", [3]),
        ("12/8", "backbeat", [3, 9]),
        ("4/4", "offbeats", [1, 3, 5, 7]),
        ("4/4", "pulse", [0, 4]),
        ("3/4", "last eighths", [5]),
    ],
)
def test_a_rhythm_falls_where_its_name_says(meter, rhythm, eighths):
    chart = lead_sheet(None, 100, Meter.parse(meter), parse_chart("C | F"), None).demo()
    notes = played(chart, bars=1, rhythm=rhythm, notes=["root"], touch="short")
    assert [note.start for note in notes] == [240 * eighth for eighth in eighths]


def test_the_pulse_is_the_kick_drums_where_there_is_one():
    assert [n.start for n in played(bars=1, rhythm="pulse", notes=["root"])] == [*ACCENTS[:2]]


def test_notes_go_round_from_each_chords_root_with_no_left_hand():
    notes = played(rhythm="beats", notes=["root", "third", "root+"], register="low")
    assert [note.pitch for note in notes] == [36, 40, 48, 36, 45, 48, 57, 45]


def test_dead_sixteenths_ring_only_on_a_new_chord():
    notes = played(instrument="strings", rhythm="sixteenths", notes=["root"], touch="dead")
    assert [note.start for note in notes if note.end - note.start > 30] == [0, BAR]
    assert [note.start for note in notes if note.start < BAR] == [0, *range(240, BAR, 120)]


def test_a_distorted_guitar_plays_the_high_chords_that_are_asked_for():
    notes = played(None, "strings", "overdriven", 1, rhythm="bars", register="high", touch="short")
    assert {note.pitch % 12 for note in notes} == {0, 4, 7}
    assert min(note.pitch for note in notes) > 50


def test_the_players_own_instrument_is_preferred():
    idea = Idea(way="own line", instrument="old cello")
    assert overdub(demo(), "counterpoint", "strings", idea=idea).sentence == "A cello plays it."


def test_an_idea_that_the_demo_has_no_place_for_is_refused():
    band = demos.band()
    misheard = replace(demo(), heard=replace(demo().heard, key=Key.parse("F#")))
    for on, idea in (
        (demo_of(replace(band, tracks=band.tracks[1:])), {"rhythm": "tune"}),
        (demo_of(demos.band(swing=80)), {"rhythm": "sixteenths"}),
        (misheard, {"rhythm": "bars", "notes": ["1"]}),
    ):
        with pytest.raises(CompanionError):
            played(on, **idea)
