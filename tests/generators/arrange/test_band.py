"""What is always true of the band, in every style and meter, and how it listens and develops."""

from functools import cache
from itertools import combinations, cycle, pairwise
from statistics import mean, median, pstdev

import pytest

from generators.music.chords import chord_at
from generators.music.meter import EIGHTH, QUARTER, WHOLE, Meter
from generators.music.score import Role
from generators.music.score import SectionKind as Kind
from generators.perform.tracks import perform
from generators.styles.reader import built_in_names, load_style
from tests.bands import (
    CRASH,
    END,
    KICK,
    arranged,
    band,
    check_for_clashes,
    check_the_bass,
    section,
    struck,
)
from tests.songs import part, sections, song, well_played, within

STYLES = built_in_names()
OTHER_METERS = cycle(map(Meter.parse, ("6/8", "3/4", "12/8", "5/4", "9/8", "2/4", "7/4")))
CASES = [(style, meter) for style in STYLES for meter in (None, next(OTHER_METERS))]


@cache
def composed(style, meter=None):
    return song(well_played(STYLES.index(style) + 20 * bool(meter)), style=style, meter=meter)


@pytest.fixture(params=CASES, ids=lambda case: f"{case[0]}-{case[1] or 'own'}")
def score(request):
    return composed(*request.param)


def comping_parts(score):
    return [p for p in score.parts if p.role is Role.COMPING]


def test_the_bass_is_one_line_on_its_instrument_that_marks_each_chord(score):
    check_the_bass(score)


def test_the_bass_plays_with_the_kick(score):
    kicks, bass = struck(score, KICK), {note.start for note in part(score, "Bass")}
    assert len(kicks & bass) >= 0.95 * len(kicks)


def test_no_comping_note_is_a_minor_second_or_ninth_from_the_melody(score):
    check_for_clashes(score)


def test_a_hand_plays_at_most_four_notes_and_lifts_at_each_change(score):
    for player in comping_parts(score):
        sounding, on_the_chord = [], 0
        for note in sorted(player.notes):
            sounding = [*(end for end in sounding if end > note.start), note.end]
            assert len(sounding) <= 4
            chords = {chord_at(score.chords, note.start + early) for early in (0, EIGHTH)} - {None}
            on_the_chord += any(note.pitch.midi % 12 in chord.pitch_classes for chord in chords)
        assert on_the_chord >= 0.6 * len(player.notes)  # the rest pass, in answers
    first = score.parts[4]
    if first.name != load_style(score.style).answers:
        changes = [change.tick for change in score.chords]
        assert not any(n.start + EIGHTH < tick < n.end for n in first.notes for tick in changes)


def test_notes_start_on_the_grid(score):
    assert all(note.start % 120 == 0 or note.start % 160 == 0 for note in band(score))
    if score.bars[0].is_compound:
        assert mean(note.start % EIGHTH == 0 for note in band(score)) > 0.75
        assert all(note.start % 120 == 0 for note in band(score))


def test_a_fill_lands_with_the_band(score):
    bass = {note.start for note in part(score, "Bass")}
    starts = {score.span(section).start for section in score.sections[1:]}
    assert starts <= struck(score, KICK) & struck(score, CRASH) & bass


def test_a_chorus_is_fuller_than_a_verse(score):
    def energy(section):
        return sum(note.velocity for note in within(score, section, notes)) / len(section.bars)

    notes = band(score)
    verses = map(energy, sections(score, Kind.VERSE))
    assert min(map(energy, sections(score, Kind.CHORUS))) > 1.1 * max(verses)


def test_the_band_thins_under_a_solo(score):
    for solo in sections(score, Kind.SOLO, Kind.TRADE):
        assert sum(bool(within(score, solo, p.notes)) for p in comping_parts(score)) == 1


def test_the_band_stops_before_the_last_chorus_and_plays_it_anew(score):
    first, *_, last = sections(score, Kind.CHORUS)
    start, stop = score.bar_lines[last.bars.start - 1], score.span(last).start
    changes = {start, *(c.tick for c in score.chords if start < c.tick < stop)}
    for note in score.notes(Role.BASS, Role.COMPING):
        if start <= note.start < stop:
            assert {note.start, note.start + EIGHTH} & changes
            assert note.length <= QUARTER

    def played(section):
        at = score.span(section).start
        return {(n.start - at, n.pitch.midi) for n in within(score, section, band(score))}

    shared = len(played(first) & played(last)) / len(played(first) | played(last))
    assert 0.15 < shared < 0.9


def test_drums_and_bass_vary_as_players_do(score):
    size, bars, strokes = score.bars[0].ticks(), {}, {}
    for note in part(score, "Drums"):
        bars.setdefault(note.start // size, set()).add((note.start % size, note.pitch.midi))
        place = note.start // (8 * size), note.start % size, note.pitch.midi
        strokes.setdefault(place, []).append(note.velocity)
    assert mean(a == b for a, b in pairwise(bars.values())) < 0.45
    assert 3 < median(pstdev(v) for v in strokes.values() if len(v) >= 4) < 12
    rhythms = {}
    for note in part(score, "Bass"):
        rhythms.setdefault(note.start // size, []).append(note.start % size)
    assert mean(a == b for a, b in pairwise(rhythms.values())) < 0.8


def test_comping_parts_keep_out_of_each_others_way():
    def doubled(score):
        chorus, size = sections(score, Kind.CHORUS)[0], score.bars[0].ticks()
        parts = [
            {(n.start // size, n.pitch.midi) for n in within(score, chorus, p.notes)}
            for p in comping_parts(score)
        ]
        return mean(sum(note in p for p in parts) > 1 for own in parts for note in own)

    assert median(doubled(composed(style)) for style in STYLES) < 0.3


def test_no_two_styles_open_a_chorus_with_the_same_groove():
    def groove(style):
        score = arranged(section(Kind.CHORUS, 1, "C C C C"), style=style)
        rhythm = (t.notes for t in perform(score).tracks if t.name in ("Bass", "Drums"))
        return {(n.start, n.pitch) for notes in rhythm for n in notes if n.start < 2 * WHOLE}

    for one, other in combinations(map(groove, STYLES), 2):
        assert len(one & other) < 0.8 * min(len(one), len(other))


@pytest.mark.parametrize("style", ["pop", "rock", "funk", "country", "synth-pop"])
def test_the_whole_band_pushes_a_chord_with_the_hook(style):
    hook = [(0, 4, 72), (7, 5, 69), (16, 8, 74)]
    score = arranged(section(Kind.CHORUS, 1, "C F G C", hook=hook), END, style=style)
    early = WHOLE - EIGHTH
    assert early in struck(score, KICK)
    assert [n.pitch.midi % 12 for n in part(score, "Bass") if n.start == early] == [5]
    chord = {n.pitch.midi % 12 for n in score.notes(Role.COMPING) if n.start == early}
    assert len(chord) > 1
    assert chord <= {5, 9, 0}


def test_the_band_strikes_a_long_note_of_the_hook_but_not_of_the_lead():
    tune = [(0, 1, 72), (1, 6, 76)]
    with_hook = arranged(section(Kind.CHORUS, 1, "C C F G", hook=tune), END)
    with_lead = arranged(section(Kind.CHORUS, 1, "C C F G", lead=tune), END)
    assert EIGHTH in struck(with_hook, KICK) - struck(with_lead, KICK)


def test_an_instrument_answers_in_the_gaps_of_the_melody_and_only_there():
    line = [(at + count, 1, 64 + 3 * (count % 2)) for at in range(0, 128, 16) for count in range(8)]
    score = arranged(section(Kind.VERSE, 2, "C " * 16, lead=line), END, style="soul")
    answers = [note for note in part(score, "Horns") if note.start < 16 * WHOLE]
    assert len({note.start // WHOLE for note in answers}) >= 4
    assert all(n.start // WHOLE % 2 == (n.end - 1) // WHOLE % 2 == 1 for n in answers)


def test_the_last_chorus_has_a_second_voice_above_the_hook():
    hook = [(0, 2, 64), (2, 2, 67), (4, 4, 72)]
    choruses = [section(Kind.CHORUS, number, "C C F G", hook=hook) for number in (1, 2)]
    strings = part(arranged(*choruses, END), "Strings")
    last = [(n.start - 4 * WHOLE, n.pitch.midi) for n in strings if n.start // WHOLE == 4]
    assert last == [(0, 72), (QUARTER, 72), (2 * QUARTER, 76)]


@pytest.mark.parametrize("style", STYLES)
def test_a_style_has_several_endings_that_close_on_the_last_chord(style):
    endings = set()
    for take in (1, 2, 3):
        score = arranged(END, style=style, take=take)
        assert part(score, "Bass")[-1].pitch.midi % 12 == 0
        assert max(note.end for note in band(score)) <= score.length
        last = [n for n in score.notes(Role.COMPING) if n.start >= 2 * WHOLE]
        assert {0, 4} <= {n.pitch.midi % 12 for n in last} <= {0, 4, 7}
        shape = frozenset((n.start, n.length) for n in last)
        bass = tuple(n.start for n in part(score, "Bass") if n.start >= WHOLE)
        endings.add((shape, bass, score.slows_from))
    assert len(endings) == 3


def test_a_ballad_may_slow_down_into_its_last_chord():
    scores = [arranged(END, style="ballad", take=take) for take in (1, 2, 3)]
    [slow] = [perform(score) for score in scores if score.slows_from is not None]
    assert [(tempo.tick, round(tempo.bpm)) for tempo in slow.tempos] == [
        (0, 100), (1920, 95), (2400, 89), (2880, 82), (3360, 75),
    ]  # fmt: skip


@pytest.mark.parametrize("style", STYLES)
def test_a_take_of_a_section_changes_it_and_the_bar_before_it(style):
    form = [
        section(kind, 1, "C F Am G C F G G", lead=[(0, 3, 64), (3, 9, 69), (32, 4, 67)])
        for kind in (Kind.VERSE, Kind.CHORUS, Kind.BRIDGE)
    ]
    first, second = (band(arranged(*form, style=style, takes={"chorus": n})) for n in (1, 2))
    changed = {note.start // WHOLE for note in set(first) ^ set(second)}
    assert set(range(8, 15)) <= changed <= set(range(7, 16))


def test_under_a_low_voice_the_chords_are_whole_and_clear_of_it():
    line = [(0, 4, 48), (4, 4, 53), (8, 4, 59), (12, 4, 55)]
    score = arranged(section(Kind.VERSE, 1, "C C", lead=line), END)
    check_for_clashes(score)
    assert len([note for note in part(score, "Piano") if note.start == 0]) == 3


def test_the_melody_grows_to_its_peak_and_tapers_before_a_breath():
    line = [(0, 2, 60), (2, 2, 64), (4, 2, 72), (6, 2, 67), (8, 2, 60)]
    velocities = [n.velocity for n in arranged(section(Kind.VERSE, 1, "C C", lead=line)).melody]
    assert velocities[-1] < velocities[0] < velocities[2] > velocities[3]
