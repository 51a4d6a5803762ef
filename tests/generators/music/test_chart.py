import pytest

from generators.music.chart import chart_text, chord_changes, parse_chart, transpose_chart
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.pitch import Key


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Am | F | C G | E7", "Am | F | C G | E7"),
        ("|Am|F|C G|E7||", "Am | F | C G | E7"),
        ("am f c g", "Am | F | C | G"),
        ("Am, F, C G", "Am | F | C G"),
        ("Am - F - C - G", "Am | F | C | G"),
        ("Am-F-C-G", "Am | F | C | G"),
        ("“B♭ | F♯m7♭5”", "Bb | F#m7b5"),
        ("CΔ7 | D-7 | Bø | G7(b9) | C6/9 | C/E", "Cmaj7 | Dm7 | Bm7b5 | G7b9 | C6/9 | C/E"),
        ("C G | % | F", "C G | C G | F"),
        ("C / / G | / |", "C C C G | G"),
        ("C | G x2", "C | G | C | G"),
        ("C | G | (x2) F | Am", "C | G | C | G | F | Am"),
        ("C | G\nF | Am 2x", "C | G | F | Am | F | Am"),
        ("D |: C | G :| F", "D | C | G | C | G | F"),
        ("|: C | G :| x3", "C | G | C | G | C | G"),
        ("N.C. | nc | C", "N.C. | N.C. | C"),
        ("| C G |", "| C G |"),
    ],
)
def test_charts_are_read_as_musicians_type_them(typed, meant):
    assert chart_text(parse_chart(typed)) == meant
    assert parse_chart(meant) == parse_chart(typed)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "no chords"),
        ("| |", "no chords"),
        ("% | C", "cannot start"),
        ("x2", "no bars before"),
        ("C | Hm", "Hm"),
        ("C | Cwhat", "Cwhat"),
        ("C x9999", "over 2000 bars"),
        ("|" + "C " * 17, "17 chords"),
    ],
)
def test_a_bad_chart_says_what_is_wrong(typed, cause):
    with pytest.raises(CompanionError, match=cause):
        parse_chart(typed)


@pytest.mark.parametrize(
    ("bar", "meter", "beats"),
    [
        ("|C G|", "4/4", [0, 2]),
        ("|C F G|", "4/4", [0, 2, 3]),
        ("|C / / G|", "4/4", [0, 3]),
        ("|C G|", "3/4", [0, 2]),
        ("|C G|", "5/4", [0, 3]),
        ("|C F G|", "6/4", [0, 2, 4]),
        ("|C G|", "6/8", [0, 1.5]),
    ],
)
def test_chords_share_a_bar_on_its_strong_beats(bar, meter, beats):
    assert [c.tick / 480 for c in chord_changes(parse_chart(bar), [Meter.parse(meter)])] == beats


def test_transposing_keeps_the_spelling_readable():
    assert transpose_chart("C | Ab | G/B", Key.parse("C"), Key.parse("Db")) == "Db | A | Ab/C"
