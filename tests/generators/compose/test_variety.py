"""What should vary does, from song to song; and what a late move should keep, it keeps."""

from functools import cache
from itertools import groupby, pairwise
from statistics import mean

import pytest

from generators.compose.options import SongOptions
from generators.compose.song import fill, outline
from generators.music.meter import EIGHTH, HALF, WHOLE
from generators.music.score import SectionKind
from generators.styles.reader import built_in_names
from tests.songs import CHORUS, VERSE, brief, well_played


def composed(game, **options):
    return fill(outline(game, SongOptions(**options)), game)


@cache
def songs():
    return [composed(well_played(number), style="pop") for number in range(40)]


def firsts(kind):
    return [song.of_kind(kind)[0] for song in songs()]


def test_forms_vary():
    orders = {tuple(section.kind for section in song.sections) for song in songs()}
    assert len(orders) >= 8
    assert {kind for order in orders for kind in order} == set(SectionKind)
    assert {order[1] for order in orders} == {VERSE, CHORUS}


def test_verses_open_and_songs_end_in_many_ways():
    openings = {tuple(n.start for n in v.notes if n.start < 2 * WHOLE) for v in firsts(VERSE)}
    outros = firsts(SectionKind.OUTRO)
    endings = {tuple(outro.length - note.start for note in outro.notes[-4:]) for outro in outros}
    assert len(openings) >= 35
    assert len(endings) >= 12


def test_about_half_of_the_sections_are_sung_into():
    assert 0.3 < mean(s.notes[0].start < 0 for s in firsts(VERSE) + firsts(CHORUS)) < 0.75


def test_a_verse_has_many_rhythms_and_speaks_on_repeated_notes():
    def rhythms(verse):
        bars = groupby(verse.notes, key=lambda note: note.start // WHOLE)
        return len({tuple(n.start % WHOLE for n in notes) for bar, notes in bars if 0 <= bar < 8})

    def longest_run(verse):
        return max(len(list(run)) for _, run in groupby(note.pitch for note in verse.notes))

    assert 5 <= mean(map(rhythms, firsts(VERSE))) <= 7
    assert 3 <= mean(map(longest_run, firsts(VERSE))) <= 5.5


def test_most_long_notes_of_a_chorus_are_off_the_strong_beats_and_many_are_pushed():
    long = [note for chorus in firsts(CHORUS) for note in chorus.notes if note.length >= HALF]
    assert mean(note.start % HALF == 0 for note in long) < 0.5
    assert mean((note.start + EIGHTH) % HALF == 0 for note in long) > 0.25


def test_chords_are_often_held_over_a_bar_line():
    def held(section):
        return mean(all(c.tick != tick for c in section.chords) for tick in section.bar_lines[1:-1])

    assert 0.2 < mean(map(held, firsts(VERSE) + firsts(CHORUS))) < 0.5


def test_verse_2_is_sung_a_little_differently():
    assert all(a.notes != b.notes for song in songs() for a, b in pairwise(song.of_kind(VERSE)[:2]))


def test_funk_vamps():
    verses = [composed(well_played(n), style="funk").of_kind(VERSE)[0] for n in range(12)]
    assert sum(len({change.chord.root for change in v.chords}) <= 2 for v in verses) >= 8


@pytest.mark.parametrize(
    "later",
    [
        ("3w 4h 5q 5e 4e 2e 1e 3h", "HSDD"),
        ("3h 4h 5q 5e 4e 2e 1e 3w", "HSDD"),
        ("3w 4h 5q 5e 4e 2e 1e 3w", "HSDDS"),
        ("3w 4h 5q 5e 4e 2e", "HSD"),
    ],
)
def test_a_late_move_keeps_the_style_key_tempo_and_verse(later):
    def gist(song):
        verse = song.of_kind(VERSE)[0]
        return song.style, song.key, song.tempo, verse.chords[:2], verse.notes[:8]

    assert gist(composed(brief(*later))) == gist(composed(brief(themes="HSDD")))


def test_games_reach_every_style():
    games = (well_played(number) for number in range(150))
    assert {outline(game, SongOptions()).style for game in games} == set(built_in_names())
