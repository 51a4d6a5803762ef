from dataclasses import replace

import pytest

from companion.demos.opening import demo_of
from companion.overdubs.request import with_demo
from generators.analysis.corrections import Corrections
from generators.music.chart import parse_chart
from generators.music.messages import DRUM_CHANNEL
from generators.music.performance import Track
from generators.music.pitch import Key
from tests import demos
from tests.midicsv import of_kind, rows
from tests.sketches import comping, line, part, sketch


@pytest.mark.parametrize("do", ["mimic", "counterpoint", "oppose", "ambiance"])
@pytest.mark.parametrize("take", [1, 2])
def test_a_part_leaves_out_the_degree_that_the_demo_bends(do, take):
    """F# minor with a flat second: every G is natural."""
    tune = line("F#5 E5 F#5 A5 | B4 E5 D5 B4 | C#5 E5 E5 C#5 | B4 G4 D5 G4 | F#5 E5 E5 F#5 " * 3)
    demo = demo_of(sketch(part("Voice", tune), part("Keys", comping("F#m Bm F#m G F#m x3"))))
    demo = replace(demo, heard=replace(demo.heard, key=Key.parse("F#m")))
    played = {note.pitch % 12 for note in demos.overdub(demo, do, "throat", take=take).track.notes}
    assert len(played) > 2 and 8 not in played


def test_a_kit_on_another_channel_is_no_harmony_and_keeps_its_channel():
    *band, drums = demos.band(bars=4).tracks
    moved = Track.of("Drums", [note._replace(channel=3) for note in drums.notes])
    file = demos.through_a_file(demos.performance(*band, moved, bars=4))
    demo = demo_of(file.performance)
    assert {note.channel for note in demo.notes} == {0, 1, 2, DRUM_CHANNEL}
    made = demos.overdub(demo, "ambiance", "strings")
    assert 6 not in {note.pitch % 12 for note in made.track.notes}
    assert {row[1] for row in of_kind(rows(with_demo(file, made)), "Note_on_c")} == {0, 1, 2, 3, 4}


def test_a_part_adds_no_third_that_the_band_never_plays_unless_it_is_asked_to():
    riff = sketch(part("Guitar", comping("E5 G5 A5 E5 x2")))
    for chart, expected in ((None, set()), (parse_chart("Em G Am Em"), {0})):
        made = demos.overdub(demo_of(riff, Corrections(chart=chart)), "rhythm", "keyboard")
        assert {note.pitch % 12 for note in made.track.notes} - {2, 4, 7, 9, 11} == expected
