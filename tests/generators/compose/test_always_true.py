"""What holds of every song's melody, chords and form: in each style and meter, for any hook."""

from collections import Counter
from functools import cache
from itertools import cycle, pairwise
from statistics import mean

import pytest

from generators.compose.options import SongOptions
from generators.compose.song import fill, outline
from generators.music.meter import EIGHTH, HALF, QUARTER, Meter
from generators.styles.reader import built_in_names, load_style
from tests import songs
from tests.songs import (
    BRIDGE,
    CHORUS,
    EXTREME,
    INTRO,
    OUTRO,
    SOLO,
    TRADE,
    VERSE,
    brief,
    unsuited,
    well_played,
)

STYLES = built_in_names()
METERS = cycle(["3/4", "6/8", "5/4", "12/8", "2/4", "9/8", "6/4", "7/4"])
CASES = [
    *((well_played(number), style, "4/4") for number, style in enumerate(STYLES)),
    *((well_played(50 + number), style, next(METERS)) for number, style in enumerate(STYLES)),
    *(
        (brief(hook, themes), style, meter)
        for hook, style, themes, meter in zip(
            EXTREME * 2,
            cycle(STYLES),
            cycle(["HSDDC", "CDSHH", "SCHCD"]),
            ["4/4"] * 6 + ["6/8"] * 6,
        )
    ),
]


@cache
def composed(game, style, meter):
    return fill(outline(game, SongOptions(style=style, meter=Meter.parse(meter))), game)


@pytest.fixture(params=CASES, ids=lambda case: f"{case[1]}-{case[2]}")
def case(request):
    return request.param


@pytest.fixture
def song(case):
    return composed(*case)


def melody(song):
    return [note.later(start) for start, section in song.placed() for note in section.notes]


def test_every_statement_is_the_games_hook(case, song):
    written = case[0].hook
    stated = [notes for section in song.sections for notes in section.melody.statements]
    assert len(stated) >= 4
    for notes in stated:
        assert [note.pitch for note in notes] == [note.pitch for note in song.hook.notes]
        pitch_of = {w.line: note.pitch.midi for w, note in zip(written, notes, strict=True)}
        assert [note.pitch.midi for note in notes] == [pitch_of[note.line] for note in written]
        assert all(pitch_of[a] < pitch_of[b] for a, b in pairwise(sorted(pitch_of)))
        eighths = {n.length / w.value.value for n, w in zip(notes, written, strict=True)}
        assert eighths in ({EIGHTH}, {EIGHTH / 2})


def test_one_note_is_sung_at_a_time_and_no_pickup_cuts_another_section_short(song):
    notes = melody(song)
    assert notes[0].start >= 0
    assert all(note.length > 0 for note in notes)
    assert all(a.end <= b.start for a, b in pairwise(notes))


def test_the_form_is_all_there_in_two_and_a_half_to_four_minutes(song):
    count = Counter(section.kind for section in song.sections)
    assert count[CHORUS] >= 3
    assert count[VERSE] >= 2
    assert all(count[kind] for kind in (INTRO, SOLO, TRADE, BRIDGE, OUTRO))
    assert min(section.bars for section in song.sections) >= 4
    assert song.of_kind(VERSE)[0].bars >= 8 or song.meter.quarters > 4
    assert 150 <= song.seconds <= 240
    assert song.sections[0].melody.hook[0].start / QUARTER * 60 / song.tempo < 10


def test_the_song_ends_on_the_tonic(song):
    outro = song.sections[-1]
    assert outro.chords[-1].chord.bass == song.key.tonic
    assert outro.chords[-1].tick <= outro.bar_lines[-2]
    assert outro.notes[-1].pitch.name == song.key.tonic
    assert outro.notes[-1].end > outro.bar_lines[-2]


def test_solos_are_open_and_trades_alternate(song):
    assert not any(section.notes for section in song.of_kind(SOLO))
    for trade in song.of_kind(TRADE):
        turns = {max(0, note.start) // (2 * song.meter.ticks()) for note in trade.notes}
        assert turns == set(range(0, trade.bars // 2, 2))


def test_a_chorus_opens_with_the_hook_and_returns_the_same(song):
    first, *others = song.of_kind(CHORUS)
    assert first.melody.statements[0] == song.hook.notes
    assert all((other.melody, other.chords) == (first.melody, first.chords) for other in others)


def test_the_chorus_sits_above_the_verse(song):
    def height(section):
        return mean(note.pitch.midi for note in section.notes)

    assert all(height(song.of_kind(CHORUS)[0]) > height(verse) for verse in song.of_kind(VERSE))


def test_words_that_fit_verse_1_nearly_fit_verse_2(song):
    first, second, *_ = song.of_kind(VERSE)
    assert first.chords == second.chords
    assert abs(len(first.notes) - len(second.notes)) <= first.bars / 2
    shared = {note.start for note in first.notes} & {note.start for note in second.notes}
    assert len(shared) >= 0.75 * len(first.notes)


def test_the_bridge_goes_somewhere_else_and_asks_to_come_back(song):
    [bridge] = song.of_kind(BRIDGE)
    assert bridge.chords[-1].chord.root != song.key.tonic
    assert bridge.chords[:4] != song.of_kind(VERSE)[0].chords[:4]


def test_the_melody_has_breaths_and_stays_within_a_twelfth(song):
    longest = max(4, song.hook.bars) * max(song.meter.ticks(), 4 * QUARTER) + HALF
    for section in (section for section in song.sections if section.notes):
        pitches = [note.pitch.midi for note in section.notes]
        assert max(pitches) - min(pitches) <= 19
        since = section.notes[0].start
        for a, b in pairwise(section.notes):
            since = b.start if b.start - a.end >= EIGHTH else since
            assert b.end - since <= longest


def test_a_long_note_is_a_chord_tone_sixth_or_ninth(song):
    assert [(section.name, note) for section in song.sections for note in unsuited(section)] == []


def test_chords_change_on_beats_and_are_the_styles_own(song):
    vocabulary = load_style(song.style).vocabulary
    charts = vocabulary.progressions.get(song.key.mode, ())
    own = {
        *vocabulary.chords[song.key.mode],
        *(c for chart in charts for bar in chart for c in bar),
    }
    for change in (change for section in song.sections for change in section.chords):
        assert change.tick % song.meter.pulse_ticks() == 0
        assert change.chord.transposed(-song.key.tonic.fifths).readable() in own


def test_secondary_dominants_resolve(song):
    key = song.key
    for before, after in pairwise(c.chord for section in song.sections for c in section.chords):
        root, third = (name.pitch_class for name in before.tones[:2])
        points_down = (third - root) % 12 == 4 and third not in key.pitch_classes
        primary = (root - key.tonic.pitch_class) % 12 in (5, 7)
        primary |= song.style == "blues" and before.root == key.tonic
        if points_down and root in key.pitch_classes and not primary and after != before:
            assert (after.root.pitch_class - root) % 12 == 5


@pytest.mark.parametrize("style", ["pop", "swing"])
def test_the_player_gets_advice_and_a_count_of_syllables(style):
    game = well_played(3)
    score = songs.song(game, style=style, meter=Meter())
    written = composed(game, style, "4/4")
    for section, own in zip(score.sections, written.sections, strict=True):
        assert section.advice.scale.startswith(str(score.key))
        assert "hook" in section.advice.idea
        if section.kind in (VERSE, CHORUS, BRIDGE, OUTRO):
            assert f" {len(own.notes)} syllables" in section.advice.lyric
