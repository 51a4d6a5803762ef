from dataclasses import replace
from pathlib import Path

import pytest

from companion.playback.jam.form import JamForm
from generators.music.errors import CompanionError
from generators.music.performance import Marker
from generators.perform.tracks import perform
from midi_out.smf.read import parse_midi
from midi_out.smf.write import midi_bytes
from tests import songs
from tests.jamming import BAR, tune

NAMES = ("Intro", "Verse 1", "Chorus", "Verse 2", "Chorus 2", "サビ")
FORM = JamForm.of(
    replace(tune(), markers=tuple(Marker(2 * n * BAR, s) for n, s in enumerate(NAMES)))
)


@pytest.mark.parametrize(
    ("typed", "first", "last"),
    [
        *[("verse", 3, 4), ("VERSE 2", 7, 8), ("verse2", 7, 8), ("verse-2", 7, 8)],
        *[("chorus 1", 5, 6), (" cho 2", 9, 10), ("サビ", 11, 12), ("all", 1, 12)],
        *[("4-9", 4, 9), ("bars 4 – 4", 4, 4), ("3", 3, 4)],
    ],
)
def test_sections_and_bars_are_found_as_people_type_them(typed, first, last):
    assert FORM.find(typed) == range(first - 1, last)


@pytest.mark.parametrize("typed", ["solo", "verse 3", "verse 0", "", "0", "13", "5-2", "1-0"])
def test_what_is_not_there_says_what_is(typed):
    with pytest.raises(CompanionError, match=r"are: Intro, Verse 1|bars 1 to 12"):
        FORM.find(typed)


def test_a_file_with_no_markers_goes_in_eights_and_an_overhang_is_no_bar():
    form = JamForm.of(replace(tune(), markers=(), length=12 * BAR + 5))
    assert [section.name for section in form.sections] == ["Bars 1-8", "Bars 9-12"]
    assert form.open_bars == set()


def test_markers_count_from_the_nearest_bar_line():
    markers = (Marker(BAR - 100, "A"), Marker(4 * BAR + 9, "B"), Marker(12 * BAR, "End"))
    sections = JamForm.of(replace(tune(), markers=markers)).sections
    assert [(s.name, s.bars.start) for s in sections] == [("Bar 1", 0), ("A", 1), ("B", 4)]


@pytest.mark.parametrize("number", range(6))
def test_an_exported_song_has_the_sections_and_open_bars_of_its_record(number):
    score = songs.song(songs.well_played(number), humanize=number % 2 == 1)
    performance = perform(score, humanize=number % 2 == 1)
    written = JamForm.of(performance, score)
    read = JamForm.of(parse_midi(Path("song.mid"), midi_bytes(performance)).performance)
    assert [(s.name, s.bars) for s in read.sections] == [(s.name, s.bars) for s in written.sections]
    assert read.open_bars == written.open_bars != set()
