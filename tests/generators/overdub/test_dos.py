"""Each DO leaves its mark, on real demos."""

from dataclasses import replace
from itertools import pairwise
from statistics import median

import pytest

from companion.demos.opening import demo_of
from generators.analysis.corrections import Corrections
from generators.music.chart import parse_chart
from generators.music.messages import DRUM_CHANNEL
from generators.music.meter import Meter
from generators.music.performance import PlayedNote, Track
from generators.music.pitch import Key
from tests import demos
from tests.demos import ACCENTS, BAR, BREAK, REAL, SILENCE, demo, overdub
from tests.generators.overdub import marks
from tests.generators.overdub.marks import share

PITCHED = ("strings", "throat", "keyboard", "etc")
on_real_demos = pytest.mark.parametrize("name", REAL)


def notes(on, do, instrument, take=1):
    return overdub(on, do, instrument, take=take).track.notes


def starts(on, played):
    return [group[0].start for group in marks.strums(played, on.quarter)]


@on_real_demos
@pytest.mark.parametrize("instrument", ["strings", "throat"])
def test_mimic_follows_the_melody_in_thirds_and_sixths(name, instrument):
    played = notes(demo(name), "mimic", instrument)
    pairs = marks.with_the_melody(demo(name), played)
    assert len(pairs) >= 0.85 * max(len(played), len(demo(name).melody))
    assert share(abs(a.pitch - b.pitch) % 12 in (3, 4, 8, 9) for a, b in pairs) >= 0.8
    assert share(motion > 0 for motion in marks.motions(pairs)) >= 0.85


@on_real_demos
def test_a_second_take_of_mimic_doubles_the_melody(name):
    pairs = marks.with_the_melody(demo(name), notes(demo(name), "mimic", "etc", take=2))
    assert len(pairs) >= 0.95 * len(demo(name).melody)
    assert all((ours.pitch - theirs.pitch) % 12 == 0 for ours, theirs in pairs)


def test_a_third_take_of_mimic_echoes_the_melody_in_its_gaps():
    made = overdub(demo(), "mimic", "etc", take=3)
    assert "echoes" in made.sentence
    assert not marks.with_the_melody(demo(), made.track.notes)
    # Bar 2 has A and then a long C, which come back while the C is held.
    first = [(n.start, n.pitch % 12) for n in made.track.notes if n.start < 2 * BAR]
    assert first == [(BAR + 960, 9), (BAR + 1440, 0)]


def test_a_harmony_moves_when_the_chord_changes_under_a_held_note():
    tune = Track.of(
        "Tune", [PlayedNote(0, 2 * BAR, 72, 90, 0), PlayedNote(2 * BAR, 3 * BAR, 74, 90, 0)]
    )
    held = demo_of(demos.performance(tune, bars=3), Corrections(chart=parse_chart("F | Fm | G")))
    assert [note.pitch % 12 for note in notes(held, "mimic", "strings")[:2]] == [9, 8]


@on_real_demos
@pytest.mark.parametrize("instrument", ["strings", "throat", "keyboard"])
def test_ambiance_is_long_soft_chord_tones_at_most_twice_a_bar(name, instrument):
    on = demo(name)
    played = notes(on, "ambiance", instrument)
    assert marks.most_onsets_in_a_bar(on, played) <= 2
    assert median(note.end - note.start for note in played) >= 1.3 * on.quarter
    assert median(n.velocity for n in played) < median(n.velocity for n in on.notes)
    assert marks.in_chords(on, played) >= 0.75


def test_ambiance_adds_colours_from_the_key():
    played = notes(demo(), "ambiance", "strings")
    assert marks.in_chords(demo(), played) < 0.95
    assert {note.pitch % 12 for note in played} <= {0, 2, 4, 5, 7, 9, 11}


@on_real_demos
@pytest.mark.parametrize(("instrument", "take"), [("strings", 1), ("throat", 2), ("etc", 3)])
def test_counterpoint_keeps_its_rules(name, instrument, take):
    on = demo(name)
    line = notes(on, "counterpoint", instrument, take)
    assert all(first.end <= second.start for first, second in pairwise(line))
    together = marks.at_every_onset(on, line)
    assert marks.consonant_on_strong_beats(on, line) >= 0.97
    assert marks.parallels(on, together) == []
    assert share(motion <= 0 for motion in marks.motions(together, on.quarter * 4)) >= 0.75
    assert share(abs(b.pitch - a.pitch) <= 5 for a, b in pairwise(line)) >= 0.75
    assert len({note.pitch for note in line}) >= 5
    assert marks.in_chords(on, line) >= 0.7


@pytest.mark.parametrize("name", [name for name in REAL if not name.startswith("folk/")])
def test_counterpoint_moves_when_the_melody_holds(name):
    """A reel hardly ever holds."""
    line = notes(demo(name), "counterpoint", "strings")
    while_it_holds, while_it_moves = marks.moves_by_what_the_melody_does(demo(name), line)
    assert while_it_holds >= 0.7
    assert while_it_moves <= 0.45


@on_real_demos
@pytest.mark.parametrize("instrument", ["strings", "etc"])
def test_rhythm_lands_where_the_demo_strikes_hardest(name, instrument):
    on = demo(name)
    hits = starts(on, notes(on, "rhythm", instrument))
    theirs = [note.start for note in on.notes]
    assert all(marks.is_near(theirs, hit, 0) for hit in hits)
    assert len(hits) >= 1.5 * len(on.bars_with(on.notes))
    if len(on.notes) > len(on.melody):
        assert marks.force_at(on, hits) > 1.1 * marks.force_at(on, [])


@pytest.mark.parametrize("instrument", PITCHED)
def test_rhythm_takes_the_demos_own_pattern_and_its_break(instrument):
    played = notes(demo(), "rhythm", instrument)
    hits = starts(demo(), played)
    assert [hit for hit in hits if hit < BAR] == list(ACCENTS)
    assert share(hit % BAR in ACCENTS for hit in hits) >= 0.85
    assert 13 * BAR in hits
    assert not [n for n in played if n.start < BREAK.stop and n.end > BREAK.start + 60]


@on_real_demos
def test_oppose_mirrors_the_contour_and_says_so(name):
    made = overdub(demo(name), "oppose", "strings")
    pairs = marks.with_the_melody(demo(name), made.track.notes)
    assert "contour" in made.sentence
    assert share(motion < 0 for motion in marks.motions(pairs)) >= 0.8


def test_oppose_plays_threes_against_twos():
    made = overdub(demo(), "oppose", "keyboard", take=2)
    assert "cross-rhythm" in made.sentence
    assert starts(demo(), made.track.notes)[:8] == [720 * count for count in range(8)]


def test_oppose_plays_twos_against_the_threes_of_a_jig():
    tune = [PlayedNote(240 * n, 240 * n + 230, (60, 64, 67)[n % 3], 90, 0) for n in range(48)]
    jig = demo_of(demos.performance(Track.of("Jig", tune), bars=8, meter=Meter(6, 8)))
    assert starts(jig, notes(jig, "oppose", "keyboard", take=2))[:6] == list(range(0, 2880, 480))


def test_oppose_is_sparse_against_dense_and_dense_against_sparse():
    sparse = overdub(demo(), "oppose", "strings", take=3)
    assert "density" in sparse.sentence
    assert len(starts(demo(), sparse.track.notes)) <= 9
    tune = [PlayedNote(BAR * n, BAR * (n + 1), (72, 76, 79)[n % 3], 90, 0) for n in range(8)]
    slow = demo_of(demos.performance(Track.of("Tune", tune), bars=8))
    dense = overdub(slow, "oppose", "keyboard", take=3)
    assert "sparseness" in dense.sentence
    assert len(starts(slow, dense.track.notes)) == 8 * 16


@pytest.mark.parametrize("do", ["mimic", "ambiance", "counterpoint", "rhythm", "oppose"])
@pytest.mark.parametrize("take", [1, 2, 3])
def test_every_part_keeps_the_demos_rests_and_its_length(do, take):
    played = overdub(demo(), do, "keyboard", "lagged", take=take).track.notes
    assert not [note for note in played if note.start < SILENCE.stop and note.end > SILENCE.start]
    assert 16 * BAR < max(note.end for note in played) <= 18 * BAR


@pytest.mark.parametrize(("do", "take"), [("counterpoint", 1), ("rhythm", 1), ("oppose", 2)])
def test_off_beats_swing_as_the_demos_do(do, take):
    swung = demo_of(demos.band(swing=80))
    hits = starts(swung, overdub(swung, do, "keyboard", "lagged", take=take).track.notes)
    assert sorted({round(hit % 480, -1) for hit in hits}) == [0, 320]


@pytest.mark.parametrize("do", ["mimic", "ambiance", "counterpoint", "rhythm", "oppose"])
@pytest.mark.parametrize("instrument", [*PITCHED, "alter"])
def test_a_take_is_repeatable_and_the_next_is_another(do, instrument):
    takes = [overdub(demo(), do, instrument, take=take).track for take in (1, 1, 2, 3)]
    assert takes[0] == takes[1]
    assert takes[1].notes != takes[2].notes != takes[3].notes


def moved_up(performance, semitones, since):
    def moved(note):
        is_later = note.start >= since and note.channel != DRUM_CHANNEL
        return note._replace(pitch=note.pitch + semitones) if is_later else note

    tracks = (Track.of(track.name, map(moved, track.notes)) for track in performance.tracks)
    return replace(performance, tracks=tuple(tracks))


@pytest.mark.parametrize("do", ["mimic", "ambiance", "counterpoint", "oppose"])
@pytest.mark.parametrize("heard_as", ["C", "E", "F#"])
def test_a_part_follows_a_change_of_key_whatever_key_was_heard(do, heard_as):
    on = demo_of(moved_up(demos.band(), 1, SILENCE.stop))
    on = replace(on, heard=replace(on.heard, key=Key.parse(heard_as)))
    played = notes(on, do, "throat")
    white = {0, 2, 4, 5, 7, 9, 11}
    assert {n.pitch % 12 for n in played if n.start < SILENCE.start} <= white
    assert {(n.pitch - 1) % 12 for n in played if n.start >= SILENCE.stop} <= white


@pytest.mark.parametrize("do", ["mimic", "ambiance", "counterpoint", "rhythm", "oppose"])
def test_a_part_adds_no_note_to_a_pentatonic_passage(do):
    """Bars 1 to 12 have only A, C, D, E and G, and no chord in them has a third on D."""
    riff = (69, 72, 74, 76, 79, 76, 74, 72)
    pitches = [*riff * 6, *(77, 71, 74, 65) * 4]
    tune = [PlayedNote(480 * n, 480 * n + 460, pitch, 90, 0) for n, pitch in enumerate(pitches)]
    roots = [45, 50] * 6 + [43] * 4
    fifths = [
        PlayedNote(BAR * bar, BAR * (bar + 1), root + up, 80, 1)
        for bar, root in enumerate(roots)
        for up in (0, 7)
    ]
    on = demo_of(demos.performance(Track.of("Voice", tune), Track.of("Guitar", fifths), bars=16))
    early = [note for note in notes(on, do, "strings") if note.start < 8 * BAR]
    assert early and {note.pitch % 12 for note in early} <= {9, 0, 2, 4, 7}
