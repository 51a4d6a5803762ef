"""An arranger's working rules, each over every style, four meters and the most awkward hooks."""

from collections import Counter
from itertools import cycle, pairwise
from statistics import mean

import pytest

from generators.music.meter import EIGHTH, HALF, QUARTER
from generators.styles.reader import built_in_names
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
    cached_song,
    changes,
    chords_under,
    part,
    seconds,
    sections,
    shape,
    well_played,
    within,
)

STYLES = built_in_names()
JAZZ = ("swing", "bossa-nova")
CASES = [
    *(
        (well_played(10 * number + beats), style, beats)
        for number, style in enumerate(STYLES)
        for beats in (3, 4, 5, 6)
    ),
    *(
        (brief(hook, themes), style, 4)
        for hook, style, themes in zip(
            EXTREME * 2, cycle(STYLES), cycle(["HSDDC", "CDSHH", "SCHCD"])
        )
    ),
]


@pytest.fixture(params=CASES, ids=lambda case: f"{case[1]}-{case[2]}")
def case(request):
    return request.param


@pytest.fixture
def score(case):
    return cached_song(*case)


def statements(score):
    notes = part(score, "Hook")
    assert len(notes) % 8 == 0
    return [notes[start : start + 8] for start in range(0, len(notes), 8)]


def test_every_statement_is_the_games_hook(case, score):
    written = case[0].hook
    assert len(statements(score)) >= 4
    for notes in statements(score):
        pitch_of = {
            note.line: played.pitch.midi for note, played in zip(written, notes, strict=True)
        }
        assert [note.pitch.midi for note in notes] == [pitch_of[note.line] for note in written]
        assert all(pitch_of[a] < pitch_of[b] for a, b in pairwise(sorted(pitch_of)))
        eighths = {n.length / w.value.value for n, w in zip(notes, written, strict=True)}
        assert eighths in ({EIGHTH}, {EIGHTH / 2})


def test_the_hook_is_seated_with_a_breath_after_it(case, score):
    meter = score.bars[0]
    for notes in statements(score):
        following = [note.start for note in score.melody if note.start >= notes[-1].end]
        assert min(following, default=score.length) - notes[-1].end >= QUARTER
        for note in notes:
            if note.length >= HALF:
                places = {note.start % meter.ticks(), (note.start + EIGHTH) % meter.ticks()}
                assert places & set(meter.strong_beats())
        eighths = [n for n, w in zip(notes, case[0].hook, strict=True) if w.value.value == 1]
        for first, second in zip(eighths[::2], eighths[1::2], strict=True):
            assert first.start % (2 * first.length) == 0
            assert second.start == first.end


def test_the_form_is_all_there_in_about_three_minutes(score):
    count = Counter(section.kind for section in score.sections)
    assert count[CHORUS] >= 3
    assert count[VERSE] >= 2
    assert all(count[kind] for kind in (INTRO, SOLO, TRADE, BRIDGE, OUTRO))
    assert min(len(section.bars) for section in score.sections) >= 4
    assert 150 <= seconds(score) <= 210
    assert part(score, "Hook")[0].start / QUARTER * 60 / score.tempo < 10


def test_the_song_ends_on_the_tonic(score):
    tonic = score.key.tonic
    assert score.chords[-1].chord.bass == tonic
    assert score.melody[-1].pitch.name == tonic
    assert part(score, "Bass")[-1].pitch.name == tonic


def test_solos_are_open_and_trades_alternate(score):
    bar = score.bars[0].ticks()
    sung = {note.start // bar for note in score.melody}
    for section in sections(score, SOLO):
        assert not sung & set(section.bars)
    for section in sections(score, TRADE):
        assert set(section.bars) - sung >= set(section.open_bars)
        assert len(section.open_bars) * 2 == len(section.bars)
        assert section.bars[0] in sung


@pytest.mark.parametrize("kind", [CHORUS, VERSE])
def test_a_section_returns_with_the_same_melody_and_chords(score, kind):
    first, *others = sections(score, kind)
    for other in others:
        assert shape(score, other, score.melody) == shape(score, first, score.melody)
        assert changes(score, other) == changes(score, first)


def test_a_chorus_comes_home(score):
    chorus = sections(score, CHORUS)[0]
    last = within(score, chorus, score.melody)[-1]
    if last not in part(score, "Hook"):  # a chorus with room for no more ends as the hook does
        home = changes(score, chorus)[-1][1]
        assert home.bass == score.key.tonic
        # A long note that comes early has to suit the chord before too, which the tonic may not.
        comes_early = last.length >= HALF and chords_under(score, last) != [home]
        assert last.pitch.name in (home.tones if comes_early else [home.root])


def test_the_chorus_lifts(score):
    def height(section):
        return mean(note.pitch.midi for note in within(score, section, score.melody))

    chorus = sections(score, CHORUS)[0]
    for verse in sections(score, VERSE):
        assert 0.5 <= height(chorus) - height(verse) <= 6.5


def test_the_bridge_goes_somewhere_else(score):
    [bridge] = sections(score, BRIDGE)
    assert changes(score, bridge)[0][1].root != score.key.tonic
    for other in sections(score, VERSE, CHORUS):
        assert changes(score, bridge)[:3] != changes(score, other)[:3]


def test_the_lead_can_be_sung(score):
    bar = score.bars[0].ticks()
    assert all(a.end <= b.start for a, b in pairwise(score.melody))
    for section in sections(score, VERSE, CHORUS, BRIDGE, TRADE):
        notes = within(score, section, part(score, "Lead"))
        pitches = [note.pitch.midi for note in within(score, section, score.melody)]
        assert max(pitches) - min(pitches) <= 16
        cells = {
            tuple(note.start % bar for note in notes if note.start // bar == number)
            for number in section.bars
        }
        # Where the hook runs into a phrase, the lead sings just the end of its cell.
        ends = {cell[count:] for cell in cells for count in range(1, len(cell) + 1)}
        assert len(cells - ends) <= 2
        for number in section.bars[1::2]:
            breath = (number + 1) * bar - QUARTER
            assert not any(note.start < breath + QUARTER and note.end > breath for note in notes)
        for a, b, c in zip(notes, notes[1:], notes[2:], strict=False):
            leap, after = b.pitch.midi - a.pitch.midi, c.pitch.midi - b.pitch.midi
            if abs(leap) > 5 and b.start - a.end < 2 * bar:
                assert 0 < abs(after) <= 2
                assert leap * after < 0


def test_a_section_has_a_few_chords_that_change_on_strong_beats(score):
    meter = score.bars[0]
    assert all(change.tick % meter.ticks() in meter.strong_beats() for change in score.chords)
    for section in sections(score, VERSE, CHORUS, BRIDGE):
        chords = [chord for _, chord in changes(score, section)]
        assert 3 <= len(set(chords)) <= 5
        if score.style not in JAZZ:
            foreign = sum(not chord.pitch_classes <= score.key.pitch_classes for chord in chords)
            assert foreign <= max(1, len(section.bars) // 8)


def test_secondary_dominants_resolve(score):
    for before, after in pairwise(change.chord for change in score.chords):
        root, third = (name.pitch_class for name in before.tones[:2])
        points_down = (third - root) % 12 == 4 and third not in score.key.pitch_classes
        primary = (root - score.key.tonic.pitch_class) % 12 in (5, 7)
        if points_down and root in score.key.pitch_classes and not primary and after != before:
            assert (after.root.pitch_class - root) % 12 == 5


def test_a_long_melody_note_is_a_chord_tone_sixth_or_ninth(score):
    for note in score.melody:
        for chord in chords_under(score, note) if note.length >= HALF else ():
            above_root = (note.pitch.midi - chord.root.pitch_class) % 12
            assert note.pitch.midi % 12 in chord.pitch_classes or above_root in (2, 9)


def test_the_player_gets_advice_and_a_count_of_syllables(score):
    for section in score.sections:
        assert section.advice.scale.startswith(str(score.key))
        assert "hook" in section.advice.idea
    for section in sections(score, VERSE, CHORUS, BRIDGE, OUTRO):
        assert f" {len(within(score, section, score.melody))} syllables" in section.advice.lyric
