import pytest

from generators.analysis.analysis import analyze
from generators.music.chart import parse_chart
from generators.music.chords import Chord, ChordChange, chord_at
from generators.music.messages import Controller, control
from generators.music.performance import Event
from generators.music.pitch import Key
from generators.transcribe.chords import checked
from tests.sketches import BAR, comping, line, part, sketch, symbols

JIG = "G4 B4 D5 G5 - D5 | C5 E5 G5 E5 - C5 | D5 F#5 A5 F#5 - D5 | G5 D5 B4 G4 - -"


def keys(chart, **more):
    return sketch(part("Keys", comping(chart)), **more)


@pytest.mark.parametrize("broken", [False, True])
@pytest.mark.parametrize(
    ("chart", "key"),
    [
        ("C | Am | F G | C", "C major"),
        ("F#m | D | Bm C# | F#m", "F# minor"),
        ("Eb | Bb/D | Cm | Ab | Db | Bb | Eb", "Eb major"),
        ("Dm | G | Dm | C | G | Dm", "D dorian"),
        ("A | G | D | A | G | A", "A mixolydian"),
    ],
)
def test_a_chart_that_is_played_is_heard(chart, key, broken):
    heard = analyze(sketch(part("Keys", comping(chart, broken=broken))))
    assert symbols(heard) == chart.replace("| ", "")
    assert str(heard.key) == key
    assert not heard.is_proposed


def test_sevenths_sixths_and_suspensions_are_named():
    chart = "Cmaj7 | Am7 | Bm7b5 | E7 | Am | F6 | Gsus4 | G7 | C"
    assert symbols(analyze(keys(chart))) == chart.replace("| ", "")


def test_chords_change_where_they_are_played_and_rest_where_nothing_is():
    heard = analyze(keys("N.C. | C / / G | N.C. | F C"))
    assert [(change.tick / 480, change.symbol) for change in heard.chords] == [
        (0, "N.C."), (4, "C"), (7, "G"), (8, "N.C."), (12, "F"), (14, "C"),
    ]  # fmt: skip


def test_passing_notes_of_the_melody_change_no_chord():
    tune = line("C5 D5 E5 F5 G5 F5 E5 D5 | D5 C5 B4 A4 G4 A4 B4 D5 | C5", unit=240)
    assert symbols(analyze(sketch(part("A", tune), part("B", comping("C | G | C"))))) == "C G C"


def test_the_pedal_holds_a_chord_for_every_track_on_its_channel():
    struck = [note._replace(end=note.start + 100) for note in comping("Am | Am | F")]
    moves = [(0, 127), (2 * BAR - 10, 0), (2 * BAR, 127), (3 * BAR, 0)]
    pedal = [Event(tick, control(1, Controller.SUSTAIN, value)) for tick, value in moves]
    assert symbols(analyze(sketch(part("Keys", struck)))) == "Am N.C. F"
    held = analyze(sketch(part("Keys", struck[1:]), part("Foot", struck[:1], others=pedal)))
    assert symbols(held) == "Am F"
    assert {note.end for note in held.notes} == {2 * BAR - 10, 3 * BAR}


def test_a_song_that_goes_up_a_step_keeps_its_first_key_and_spells_the_new_one():
    heard = analyze(keys("F | Bb | C | F x2\nF# | B | C# | F# x2"))
    assert str(heard.key) == "F major"
    assert symbols(heard).endswith("F F# B C# F# B C# F#")


@pytest.mark.parametrize(
    ("chart", "signed", "key"),
    [
        ("E | A | B | E", "C", "E major"),
        ("E | A | B | E", "Bb", "E major"),
        ("Em | Am | B | Em", "G", "E minor"),
        ("F# | B | C# | F#", "Gb", "Gb major"),
        ("Am | F | C | G x2", "Am", "A minor"),
    ],
)
def test_a_key_signature_is_a_hint_at_most(chart, signed, key):
    assert str(analyze(keys(chart, key=Key.parse(signed))).key) == key


def test_a_vamp_is_home_whatever_note_the_riff_leans_on():
    riff = line("A4 A4 G4 A4 A4 C5 A4 D5 " * 8, unit=240)
    chords = comping("Em | Em | Em | Am | Em | Em | Em | Am")
    assert str(analyze(sketch(part("Guitar", riff), part("Keys", chords))).key) == "E minor"


@pytest.mark.parametrize(
    ("chart", "key"),
    [
        ("C | G | Am | F x2", "C major"),
        ("Am | F | C | G x2", "A minor"),
        ("Dm | G | C | C x2", "C major"),
        ("F | G | Am | Am x2", "A minor"),
        ("Am | G | F | E x2", "A minor"),
        ("Em | C | G | D | C | D | G | G", "G major"),
    ],
)
def test_the_first_chord_and_the_cadences_tell_a_key_from_its_relative(chart, key):
    assert str(analyze(keys(chart)).key) == key


@pytest.mark.parametrize(("last", "key"), [("C5", "C major"), ("A4", "A minor")])
def test_a_tune_is_in_the_key_of_its_last_note_where_all_else_is_even(last, key):
    tune = line(f"E5 C5 E5 C5 | A4 B4 C5 D5 | E5 G5 E5 D5 | A4 C5 B4 G4 | {last} - - -")
    assert str(analyze(sketch(part("Voice", tune))).key) == key


def test_a_given_key_spells_the_chords():
    assert symbols(analyze(keys("F# | B | C#"), key=Key.parse("Gb"))) == "Gb Cb Db"


def test_a_bare_melody_gets_chords_from_its_first_full_bar():
    tune = line(f". . . . . D4 | {JIG}", unit=240)
    heard = analyze(sketch(part("Fiddle", tune), meters=[(0, "6/8")]))
    assert (str(heard.key), symbols(heard), heard.is_proposed) == ("G major", "N.C. G C D G", True)
    assert [change.tick for change in heard.chords] == [0, 1440, 2880, 4320, 5760]


def test_a_bare_melody_that_changes_key_gets_chords_in_both():
    tune = line(f"{JIG} {JIG}", unit=240)
    higher = [n._replace(start=n.start + 11520, end=n.end + 11520, pitch=n.pitch + 1) for n in tune]
    heard = analyze(sketch(part("Fiddle", tune + higher), meters=[(0, "6/8")]))
    assert str(heard.key) == "G major"
    assert symbols(heard) == "G C D G C D G Ab Db Eb Ab Db Eb Ab"


def test_a_melody_in_octaves_or_with_overlapping_notes_is_still_bare():
    tune = [note._replace(end=note.end + 20) for note in line(JIG, unit=240)]
    below = [note._replace(pitch=note.pitch - 12, channel=1) for note in tune]
    heard = analyze(sketch(part("Flute", tune), part("Horn", below), meters=[(0, "6/8")]))
    assert (symbols(heard), heard.is_proposed) == ("G C D G", True)
    assert [note.pitch for note in heard.melody] == [note.pitch for note in tune]


def test_a_bass_line_alone_gives_its_roots():
    bass = line("A1 A1 E2 A1 | D2 D2 A1 D2 | E2 E2 B1 E2 | A1 C2 A1 -")
    heard = analyze(sketch(part("Low", bass, 33)))
    assert [str(chord_at(heard.chords, bar * BAR).root) for bar in range(4)] == list("ADEA")
    assert heard.melody == ()


def test_a_given_chart_goes_round_after_the_pickup_and_tells_the_key():
    tune = line(". . . E5 | E5 - - - | E5 - - - | . . . . | E5 - - - | E5 - - -")
    heard = analyze(sketch(part("Voice", tune)), chart=parse_chart("A | D E7"))
    assert [(change.tick / BAR, change.symbol) for change in heard.chords] == [
        (0, "N.C."), (1, "A"), (2, "D"), (2.5, "E7"), (3, "N.C."), (4, "D"), (4.5, "E7"), (5, "A"),
    ]  # fmt: skip
    assert (str(heard.key), heard.is_proposed) == ("A major", False)


@pytest.mark.parametrize("symbol", ["Ab", "Bb"])
def test_a_stale_symbol_gives_way_although_the_band_comes_in_after_the_first_beat(symbol):
    struck = (n for bar in range(4) for n in comping("D", start=bar * BAR))
    late = [n._replace(start=n.start + 480) if n.start == BAR else n for n in struck]
    heard = analyze(sketch(part("Keys", late)))
    written = [ChordChange(BAR * n, Chord.parse(c)) for n, c in enumerate(["D", symbol, "D", "D"])]
    assert {change.symbol for change in checked(written, heard)[0]} == {"D"}
