"""The composer fills in what a song lacks, in any form, and leaves the rest alone."""

import random
from dataclasses import replace
from itertools import pairwise

import pytest

from generators.compose.options import SongOptions
from generators.compose.song import fill, outline
from generators.music.chart import chord_changes, cycled, parse_chart
from generators.music.chords import chord_at
from generators.music.meter import Meter
from generators.music.pitch import Key, Pitch
from generators.music.score import Note, SectionKind
from generators.music.song import Melody, SongSection
from generators.styles.reader import built_in_names
from tests.songs import CHORUS, SOLO, VERSE, brief, unsuited, well_played

GAME = well_played(7)
IN_C = SongOptions(style="pop", key=Key.parse("C"))


def written(kind=VERSE, chart=None, melody=None, game=GAME):
    """A song in which the first section of a kind has the writer's chords or melody."""
    song = outline(game, IN_C)
    old = song.of_kind(kind)[0]
    chords = chart and chord_changes(cycled(parse_chart(chart), old.bars), old.meters)
    new = replace(old, chords=chords, melody=melody)
    sections = tuple(new if section is old else section for section in song.sections)
    return fill(replace(song, sections=sections), game)


def tune(text):
    """Bars of equal notes: "C4 E4 G4 E4 | F4 A4"."""
    bars = [bar.split() for bar in text.split("|")]
    notes = (
        Note(1920 * bar + 1920 // len(names) * count, 1920 // len(names), Pitch.parse(name))
        for bar, names in enumerate(bars)
        for count, name in enumerate(names)
    )
    return Melody(len(bars), tuple(notes))


def assert_well_made(section):
    assert section.melody.bars == section.bars
    assert section.chords[0].tick == 0
    assert all(a.chord != b.chord and a.tick < b.tick for a, b in pairwise(section.chords))
    assert all(a.end <= b.start for a, b in pairwise(section.notes))
    assert all(note.length > 0 and note.end <= section.length for note in section.notes)
    assert all(note.start >= -section.meters[0].ticks() for note in section.notes)
    assert all(note.start % 120 == note.length % 120 == 0 for note in section.notes)


@pytest.mark.parametrize("seed", range(24))
def test_any_kinds_in_any_order_and_length_are_written(seed):
    chance = random.Random(seed)
    game = well_played(seed) if seed % 4 else brief(["", "3w", "1h 5e 4e"][seed % 3], "H")
    meter = Meter.parse(chance.choice(["4/4", "4/4", "2/4", "3/4", "7/4", "6/8", "9/8", "12/8"]))
    song = outline(game, SongOptions(style=chance.choice(built_in_names()), meter=meter))
    sections = (
        SongSection(kind, 1, (meter,) * chance.choice((1, 2, 3, 4, 5, 7, 8, 9, 12, 22)))
        for kind in chance.sample(list(SectionKind), len(SectionKind))
    )
    song = fill(replace(song, sections=tuple(sections)), game)
    assert all(note.start >= 0 for note in song.sections[0].notes)
    for section in song.sections:
        assert_well_made(section)
        assert not unsuited(section)
        if section.kind in (VERSE, CHORUS, SectionKind.BRIDGE, SectionKind.PRE_CHORUS):
            assert section.notes
    assert not song.of_kind(SOLO)[0].notes


def test_a_song_that_lacks_nothing_is_left_as_it_is():
    whole = fill(outline(GAME, IN_C), GAME)
    assert fill(whole, well_played(8)) == whole


@pytest.mark.parametrize("kind", [VERSE, CHORUS, SectionKind.BRIDGE, SectionKind.INTRO])
@pytest.mark.parametrize(
    "given", [{"chart": "Dm | Bb | Eb | A7"}, {"melody": tune("E4 G4 | F4 A4 C5 A4")}], ids=list
)
def test_what_is_given_in_one_section_changes_no_other(kind, given):
    pairs = zip(written().sections, written(kind, **given).sections, strict=True)
    assert [new.id for old, new in pairs if old != new] == [f"{kind.value.lower()}-1"]


@pytest.mark.parametrize("number", range(4))
@pytest.mark.parametrize(
    "chart",
    [
        "Am | F | C G | E7",
        "C | Ab | Bb | C",
        "Cmaj7 | F#m7b5 B7b9 | Em9 | N.C.",
        "Db | Gb",
        "Csus2",
    ],
)
def test_the_hook_and_melody_are_set_to_fit_the_writers_chords(number, chart):
    game = well_played(number)
    chorus = written(CHORUS, chart, game=game).of_kind(CHORUS)[0]
    assert_well_made(chorus)
    assert not unsuited(chorus)
    assert chorus.melody.statements
    for notes in chorus.melody.statements:
        placed = sorted({(w.line, n.pitch.midi) for w, n in zip(game.hook, notes, strict=True)})
        assert all(a[0] < b[0] and a[1] < b[1] for a, b in pairwise(placed))


def test_chords_are_found_for_the_writers_melody():
    melody = tune("C5 E5 G5 E5 | F5 A5 F5 C5 | G5 D5 B4 D5 | C5 G4 E4 G4")
    [verse] = fill(
        replace(
            outline(GAME, IN_C), sections=(SongSection(VERSE, 1, (Meter(),) * 4, None, melody),)
        ),
        GAME,
    ).sections
    assert verse.melody == melody
    assert [str(chord_at(verse.chords, 1920 * bar).root) for bar in range(4)] == list("CFGC")


def test_the_bars_after_the_writers_go_on_in_their_register():
    melody = tune("E3 G3 A3 G3 | C4")
    verse = written(melody=melody).of_kind(VERSE)[0]
    assert_well_made(verse)
    assert verse.notes[:5] == melody.notes
    assert verse.notes[5].start >= 2 * 1920
    assert len(verse.notes) > 15
    assert all(45 <= note.pitch.midi <= 64 for note in verse.notes)
