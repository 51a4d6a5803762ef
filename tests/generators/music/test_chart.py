import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generators.music.chart import (
    chart_text,
    chord_changes,
    parse_chart,
    read_chart,
    readable,
    transposed,
)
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
        ("|: C | Am |\n| F | G :|", "C | Am | F | G | C | Am | F | G"),
        ("|: C :|: F :|", "C | C | F | F"),
        ("|: C | G |1. F :|2. Am |", "C | G | F | C | G | Am"),
        ("Am F C G, Am F E E", "Am | F | C | G | Am | F | E | E"),
        ("A - - - D - - -", "A | D"),
        ("A - - D - - E - -", "A | D | E"),
        ("C / / G", "| C C C G |"),
        ("A /// | E///", "A | E"),
        ("| C |   | F | G |", "C | C | F | G"),
        ("|:a) FMaj7 | C", "Fmaj7 | C"),
        ("C7(b9, #11) F", "C7b9#11 | F"),
        ("C /B Am", "C | C/B | Am"),
        ("[Verse]\nC G\nChorus: (Am F) x2", "C | G | Am | F | Am | F"),
        ("Verse 1: C | G; Pre-chorus: F | G", "C | G | F | G"),
        ("[Intro] C G [Chorus] F G", "C | G | F | G"),
        ("Chorus x2\nC G", "C | G | C | G"),
        ("[A]\n| C | G |", "C | G"),
        ("Title: A Day\nKey: G\nCapo 2\n4/4 | G | D |\ne|--3---------|", "G | D"),
        ("Key: G\n1 4 5", "G | C | D"),
    ],
)
def test_charts_are_read_as_musicians_type_them(typed, meant):
    assert chart_text(parse_chart(typed)) == meant
    assert read_chart(typed).notices == ()
    assert parse_chart(meant) == parse_chart(typed)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "no chords"),
        ("| |", "no chords"),
        ("% | C", "cannot start"),
        ("x2", "no bars before"),
        ("C | Jm", "Jm"),
        ("C G\nAm Fmja7", "Fmja7"),
        ("I IV V", "only in a key"),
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
        ("|C G|", "12/8", [0, 3]),
    ],
)
def test_chords_share_a_bar_on_its_strong_beats(bar, meter, beats):
    assert [c.tick / 480 for c in chord_changes(parse_chart(bar), [Meter.parse(meter)])] == beats


def test_transposing_keeps_the_spelling_readable():
    assert chart_text(readable(transposed(parse_chart("C | Ab | G/B"), -5))) == "Db | A | Ab/C"


@pytest.mark.parametrize(
    ("typed", "key", "meant", "said"),
    [
        ("Am / F / C", None, "Am | Am | F | F | C", "holds the chord"),
        ("D / F#", None, "D | D | F#", "like D/F#"),
        ("Am/F/C", None, "Am | F | C", "one chord after another"),
        ("Am F, C G", None, "Am F | C G", "'Am F' is read as one bar"),
        ("C | | F", None, "C | C | F", "holds the chord"),
        ("Bm7 b5 | E7", None, "Bm7b5 | E7", "one chord, Bm7b5"),
        ("a | d | E7", None, "Am | Dm | E7", "a is Am"),
        ("a | d | f", "Am", "Am | Dm | F", "chords of the key"),
        ("C g f", None, "C | G | F", "g is G"),
        ("H7 | B", None, "B7 | Bb", "B is read as Bb"),
        ("C | G\nAm | F :|", None, "C | G | Am | F | C | G | Am | F", "back to bar 1"),
        ("C G\nx2", None, "C | G | C | G", "repeats from bar 1"),
        ("(3/4) C | G", None, "C | G", "does not set the meter"),
        ("{title: X}\n[Am]Leave the [F]light\n[C]on", None, "Am | F | C", "each is read as a bar"),
        ("[Am]Leave [Fmja7]the [G]light", None, "Am | G", "[Fmja7] among the words"),
        ("C G\nLeave the light\nF\nA day goes by", None, "C | G | F", "'Leave the light' and 1"),
        ("i VI III VII", "Am", "Am | F | C | G", "VI is read as F"),
        ("6m 4 1 5/7", "Am", "Am | F | C | G/B", "6m is read as Am"),
    ],
)
def test_what_could_mean_two_things_is_told(typed, key, meant, said):
    reading = read_chart(typed, key and Key.parse(key))
    assert chart_text(reading.chart) == meant
    assert said in reading.notices[0]


@pytest.mark.parametrize(
    ("typed", "key", "meant"),
    [
        ("I vi IV V7", "C", "C | Am | F | G7"),
        ("1 6m 4 5", "G", "G | Em | C | D"),
        ("1-5-6m-4", "C", "C | G | Am | F"),
        ("1 | b7 4/6", "D", "D | C G/B"),
        ("I-V7/vi-vi-bVII", "C", "C | E7 | Am | Bb"),
        ("ii7 V7 Imaj7 viiø7", "Bb", "Cm7 | F7 | Bbmaj7 | Am7b5"),
        ("i bVI bVII V", "Am", "Am | F | G | E"),
    ],
)
def test_numerals_are_counted_in_the_key(typed, key, meant):
    assert read_chart(typed, Key.parse(key)) == (parse_chart(meant), ())


def test_beats_fill_the_bars_of_the_meter():
    assert chart_text(parse_chart("A - - - - - D - E", meter=Meter(3))) == "A | A | D D E"


PIECES = [
    "C",
    "am",
    "F#7",
    "b5",
    "H",
    "IV",
    "6m",
    "N.C.",
    "x2",
    "1.",
    "Verse",
    "la",
    *"|:/-,;()[]%\n   ",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_is_refused_in_words_or_reads_back_the_same(text):
    try:
        chart = parse_chart(text, Key.parse("Dm"))
    except CompanionError:
        return
    assert read_chart(chart_text(chart)) == (chart, ())
    assert read_chart(f"Verse: {chart_text(chart)}") == (chart, ())
