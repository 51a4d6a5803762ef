from random import Random

import pytest

from generators.analysis.analysis import analyze
from generators.analysis.corrections import FirstBar
from generators.analysis.report import click_caveat
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from tests.sketches import BAR, comping, line, part, sketch

SONG = "C5 - C5 D5 | E5 - - C5 | F5 - E5 D5 | G5 - - G4 | C5 - C5 D5 | E5 - D5 B4 | C5 - - -"
WALTZ = "C5 - E5 | G5 - E5 | F5 - D5 | B4 - G4 | C5 - E5 | G5 - E5 | D5 - B4 | C5 - -"


def hits(pattern, pitch, bars=8, velocity=100, late=0):
    """A bar of eighths, x for a hit; those off the beat are so many ticks late."""
    ticks = [240 * n + late * (n % 2) for n, sign in enumerate(pattern * bars) if sign == "x"]
    hit = line("C2", velocity=velocity, channel=9)[0]
    return [hit._replace(start=tick, end=tick + 30, pitch=pitch) for tick in ticks]


def starts(analysis):
    return [bar.start for bar in analysis.bars]


def test_chords_follow_changes_of_meter():
    meters = [Meter(4), Meter(3), Meter(7, 8), Meter(4), Meter(4)]
    notes = comping("C | F | G | Am F | C", meters=meters)
    changes = [(0, "4/4"), (1920, "3/4"), (3360, "7/8"), (5040, "4/4")]
    heard = analyze(sketch(part("Keys", notes), meters=changes))
    assert [change.tick for change in heard.chords] == [0, 1920, 3360, 5040, 6000, 6960]
    assert (heard.meter, [bar.meter for bar in heard.bars]) == (Meter(4), meters)


def test_the_tempo_is_the_usual_one():
    tempos = [(0, 120), (480, 84), (3 * BAR, 60)]
    assert analyze(sketch(part("Keys", comping("C F G C")), tempos=tempos)).tempo == 84


@pytest.mark.parametrize("meters", [[(0, "4/4")], [(0, "1/4"), (480, "4/4")]])
def test_a_pickup_at_the_start_of_the_file_moves_the_bar_lines(meters):
    heard = analyze(sketch(part("Voice", line(f"G4 | {SONG}")), meters=meters))
    assert starts(heard)[:3] == [0, 480, 2400]
    assert (heard.first_bar, heard.bars[0].meter, heard.chords[1].tick) == (1, Meter(), 480)


def test_off_beats_and_a_backbeat_move_no_bar_line():
    skank = [n._replace(start=n.start + at, end=n.start + at + 100)
             for n in comping("C F G C x2") for at in (240, 720, 1200, 1680)]  # fmt: skip
    drums = hits("x...x...", 36) + hits("..x...x.", 38)
    assert starts(analyze(sketch(part("Guitar", skank), part("Drums", drums))))[1] == BAR
    assert starts(analyze(sketch(part("Voice", line(SONG)))))[1] == BAR


@pytest.mark.parametrize(("meter", "long"), [("6/4", 3), ("4/4", 1), ("4/4", 2), ("5/4", 2)])
def test_a_long_bass_note_in_mid_bar_is_no_pickup_where_the_chords_say_so(meter, long):
    size = Meter.parse(meter).ticks()
    keys = [
        note._replace(start=tick, end=tick + 200)
        for note in comping("C | Am | F | G | C | Am | F | G", meters=[Meter.parse(meter)] * 8)
        for tick in range(note.start, note.end, 480)
        if note.pitch >= 48
    ]
    roots = ["C2", "A1", "F1", "G1"] * 2
    bar = " ".join(["{0}"] * (long + 1) + ["-"] * (size // 480 - long - 1))
    bass = line(" ".join(bar.format(root) for root in roots), channel=2)
    heard = analyze(sketch(part("Keys", keys), part("Bass", bass, 33), meters=[(0, meter)]))
    assert starts(heard) == list(range(0, 8 * size, size))


def test_a_band_that_really_starts_on_a_pickup():
    tune = part("Voice", line(f"G4 | {SONG}"))
    heard = analyze(sketch(tune, part("Keys", comping("C | Am | F | G | C | G | C", start=480))))
    assert starts(heard)[:3] == [0, 480, 2400]


def test_drums_alone_keep_the_bar_lines_of_their_file():
    assert (
        starts(analyze(sketch(part("Drums", hits("...x...x", 36) + hits("x" * 8, 42)))))[1] == BAR
    )


@pytest.mark.parametrize(
    ("meter", "first_bar", "expected"),
    [
        ("3/4", "1", [0, 1440, 2880]),
        (None, "1", [0, 1920, 3840]),
        (None, "3", [0, 960, 2880]),
        (None, "2&", [0, 720, 2640]),
        ("6/8", "2", [0, 240, 1680]),
        (None, "0:01.21", [0, 960, 2880]),
        (None, "1,2 s", [0, 960, 2880]),
    ],
)
def test_the_meter_and_the_first_bar_can_be_given(meter, first_bar, expected):
    demo = sketch(part("Voice", line(f"G4 | {SONG}")))
    heard = analyze(demo, meter=meter and Meter.parse(meter), first_bar=FirstBar.parse(first_bar))
    assert (starts(heard)[:3], str(heard.meter)) == (expected, meter or "4/4")
    assert heard.first_bar == (first_bar != "1")


def test_the_first_bar_has_to_be_in_the_music():
    for typed in ("0", "-1", "soon", "1:75"):
        with pytest.raises(CompanionError, match="not a place"):
            FirstBar.parse(typed)
    with pytest.raises(CompanionError, match="past the last note"):
        analyze(sketch(part("Voice", line(SONG))), first_bar=FirstBar(99))


@pytest.mark.parametrize(("unit", "is_free"), [(480, False), (619, True), (640, True), (431, True)])
def test_notes_that_ignore_the_click_are_noticed(unit, is_free):
    dice = Random(unit)
    tune = [
        note._replace(start=max(0, note.start + dice.randint(-30, 30)))
        for note in line(f"{SONG} {SONG}", unit=unit)
    ]
    heard = analyze(sketch(part("Voice", tune)))
    assert (heard.ignores_click, bool(click_caveat(heard))) == (is_free, is_free)
    assert heard.meter == Meter()


@pytest.mark.parametrize(("unit", "meter"), [(480, "3/4"), (240, "6/8")])
def test_music_in_three_is_heard_in_a_file_that_was_left_in_four(unit, meter):
    tune = line(f"{WALTZ} {WALTZ}".replace("G5 - E5", "G5 G5 E5"), unit=unit)
    assert str(analyze(sketch(part("Voice", tune))).meter) == meter


def test_accents_are_where_the_kick_and_snare_fall():
    drums = hits("x..x....", 36) + hits("......x.", 38) + hits("xxxxxxxx", 42, velocity=70)
    groove = analyze(sketch(part("Drums", drums))).groove
    assert (groove.accents, groove.swing, groove.breaks) == ((0, 720, 1440), 0.5, ())


def test_swing_is_measured_and_accents_swing_with_it():
    drums = hits("x..x....", 36, late=80) + hits("xxxxxxxx", 51, velocity=70, late=80)
    groove = analyze(sketch(part("Drums", drums))).groove
    assert (groove.swing, groove.swing_unit, groove.accents) == (0.667, 8, (0, 800))


def test_triplets_are_not_swing():
    assert analyze(sketch(part("Voice", line("C5 E5 G5 " * 16, unit=160)))).groove.swing == 0.5


def test_a_break_is_where_the_band_stops_under_the_melody():
    band = comping("C | C | F | G N.C. | C | G | C")
    groove = analyze(sketch(part("Voice", line(SONG)), part("Keys", band))).groove
    assert groove.breaks == (range(3 * BAR + 960, 4 * BAR),)


def test_one_short_chord_a_bar_is_no_break():
    stabs = [note._replace(end=note.start + 240) for note in comping("C F G C F G")]
    assert analyze(sketch(part("Keys", stabs))).groove.breaks == ()
