import pytest

from generators.analysis.analysis import analyze
from generators.music.errors import CompanionError
from tests.sketches import comping, line, part, sketch

TUNE = line("E5 D5 C5 D5 | E5 - - C5 | A4 B4 C5 F5 | D5 - . . | E5 F5 G5 E5 | C5 - - -")
CHART = "C | Am | F | G | C | C"
BELLS = line("C6 G6 C6 G6 " * 6, channel=2)


def band(tune="One", bells="Two"):
    return sketch(part(bells, BELLS), part(tune, TUNE), part("Three", comping(CHART)))


@pytest.mark.parametrize("broken", [False, True])
def test_the_tune_is_found_inside_one_piano_track(broken):
    heard = analyze(sketch(part("Piano", TUNE + comping(CHART, channel=0, broken=broken))))
    assert (heard.melody_name, list(heard.melody)) == ("Piano", TUNE)


def test_the_tune_is_not_simply_the_highest_track():
    assert analyze(band()).melody_name == "One"


def test_names_tell_two_tunes_apart():
    above = [note._replace(pitch=note.pitch + 7, channel=2) for note in TUNE]
    for first, second in (("Backing vocals", "Flute"), ("Flute", "Vocals")):
        assert analyze(sketch(part(first, above), part(second, TUNE))).melody_name == second


def test_strummed_chords_have_no_melody():
    high = [note._replace(pitch=note.pitch + 12) for note in comping(CHART)]
    heard = analyze(sketch(part("Guitar", high)))
    assert (heard.melody_name, heard.melody) == (None, ())


def test_a_named_track_is_the_melody():
    assert list(analyze(band(), melody_track=" tw").melody) == BELLS
    assert analyze(band(), melody_track="One + Two").melody_name == "One + Two"
    assert analyze(band(), melody_track="three").melody


@pytest.mark.parametrize(
    ("typed", "message"),
    [("Tuba", "Choose from 'Two', 'One', 'Three'"), ("t", "fits several tracks: 'Two', 'Three'")],
)
def test_a_wrong_track_name_lists_the_tracks(typed, message):
    with pytest.raises(CompanionError, match=message):
        analyze(band(), melody_track=typed)
