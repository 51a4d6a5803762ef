from itertools import pairwise

import pytest

from generators.harmony.free import harmonise
from generators.harmony.progression import Goal, Purpose, progression
from generators.harmony.under_melody import chart_under
from generators.music.chart import chart_text
from generators.music.chords import Chord
from generators.music.meter import Meter
from generators.music.pitch import Key, Pitch
from generators.music.score import Note
from generators.seeds import Seed
from generators.styles.style import Vocabulary
from tests.songs import song, well_played


def tune(text):
    """Bars of equal notes: "C4 E4 G4 E4 | F4 A4"."""
    return [
        Note(1920 * bar + 1920 // len(names) * count, 1920 // len(names), Pitch.parse(name))
        for bar, names in enumerate(map(str.split, text.split("|")))
        for count, name in enumerate(names)
    ]


def chords(text):
    return tuple(map(Chord.parse, text.split()))


@pytest.mark.parametrize(
    ("key", "melody", "choice", "expected"),
    [
        ("C", "C5 E5 G5 E5 | F5 A5 F5 C5 | D5 G5 B4 D5 | C5", "C Dm Em F G Am", "C F G C"),
        ("Am", "A4 C5 E5 C5 | D5 F5 A5 F5 | E5 G#5 B5 G#5 | A5", "Am C Dm Em E F G", "Am Dm E Am"),
        ("D dorian", "D5 F5 A5 F5 | G5 B5 D5 B4 | D5", "Dm Em F G Am C", "Dm G Dm"),
        ("G mixolydian", "G4 B4 D5 B4 | F5 A5 C5 A4 | G4", "G Am C Dm Em F", "G F G"),
    ],
)
def test_a_melody_that_spells_its_chords_gets_them(key, melody, choice, expected):
    end = 1920 * (melody.count("|") + 1) + 1
    found = harmonise(
        tune(melody), Key.parse(key), chords(choice), range(0, end, 960), range(0, end, 1920)
    )
    assert " ".join(change.symbol for change in found) == expected
    assert all(change.tick % 1920 == 0 for change in found)


def test_a_question_ends_on_the_dominant_and_its_answer_at_home():
    melody = tune("E5 G5 | F5 A5 | G5 E5 | D5 | E5 G5 | F5 A5 | D5 | C5")
    lines = range(0, 8 * 1920 + 1, 1920)
    found = harmonise(melody, Key.parse("C"), chords("C Dm Em F G Am"), lines, lines)
    assert " ".join(change.symbol for change in found) == "C F C G C F G C"


def test_a_writers_melody_gets_the_chords_that_it_spells_and_others_in_another_take():
    key = Key.parse("C")
    vocabulary = Vocabulary({key.mode: chords("C Dm Em F G Am")})
    melody = tune("C5 E5 G5 E5 | A4 C5 E5 A4 | F5 A5 C5 F5 | G4 B4 D5 G4")
    first, second = (
        chart_text(chart_under(melody, key, [Meter()] * 4, vocabulary, Seed("any"), take))
        for take in (1, 2)
    )
    assert first == "C | Am | F | G"
    assert second != first


def drawn(purpose, count=150, **habits):
    key = Key.parse("C")
    vocabulary = Vocabulary({key.mode: chords("C Dm Em F G Am")}, **habits)
    meters = [Meter()] * 8
    return [progression(Goal(purpose), key, meters, vocabulary, Seed(str(n))) for n in range(count)]


def test_verses_have_the_progressions_that_people_use():
    openings = {chart_text(chart[:4]) for chart in drawn(Purpose.VERSE)}
    assert {"C | C | F | F", "C | F | C | F", "C | C | G | G", "C | C | C | C"} <= openings
    assert len(openings) > 30


def test_a_style_sets_how_often_a_verse_vamps_and_a_bar_is_shared():
    def vamps(charts):
        return sum(len({chord for bar in chart for chord in bar}) <= 2 for chart in charts)

    assert vamps(drawn(Purpose.VERSE, 50, vamp=0.8)) > 35
    assert vamps(drawn(Purpose.VERSE, 50, vamp=0.02)) < 10
    assert {len(bar) for chart in drawn(Purpose.VERSE, 50, motion=0) for bar in chart} == {1}
    assert {len(bar) for chart in drawn(Purpose.VERSE, 50, motion=1) for bar in chart} == {1, 2}


def test_styles_use_their_whole_palette():
    scores = [
        song(well_played(n), style=s, key=Key.parse("C"))
        for n in range(8)
        for s in ("ballad", "swing")
    ]
    moves = {(str(a.chord), str(b.chord)) for score in scores for a, b in pairwise(score.chords)}
    used = {symbol for move in moves for symbol in move}
    assert {"Dm7", "G7sus4", "Fm6"} <= used
    assert {"G/B", "C/E"} & used
    assert {("A7", "Dm7"), ("E7", "Am7"), ("D7", "G7"), ("D7", "G13")} & moves
