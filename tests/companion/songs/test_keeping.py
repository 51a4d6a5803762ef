"""A written song stays as it was, and follows the lines that are edited in its record."""

import random
from dataclasses import replace
from functools import cache

import pytest

from companion.importing import song_record
from companion.storage.records import Record
from generators.music.errors import CompanionError
from generators.styles.reader import built_in_names
from tests.companion.songs.records import (
    FORMATS,
    HOOK,
    SHORT,
    changed,
    kept,
    opened,
    pitches,
    record,
    section,
    symbols,
    told,
    verses,
    written,
)

FORMAT_1 = (
    "format: 1", "style: pop", "key: C major", "tempo: 100", "meter: 4/4",
    *(f"{kind}-chords: C | Am | F | G"
      for kind in ("intro", "verse", "chorus", "solo", "trade", "bridge", "outro")),
)  # fmt: skip


@cache
def usual():
    return kept(record(), style="pop", key="C")


def any_song(number):
    """A record with some of everything that can be typed, and flags to keep it with."""
    chance = random.Random(number)
    hook = " ".join(f"{chance.randint(1, 5)}{chance.choice('whqqee')}" for _ in range(8))
    sheet = f"game: notebook\nhook: {hook}\nthemes: {' '.join(chance.choices('HDCS', k=5))}\n"
    lines = [
        "verse-chords: Em | C G | D7",
        "chorus-2-chords: G | N.C. | C / / D | G",
        "verse-melody: (D4e) G4 A | Bqt A G",
        "bridge-melody: E4 F# G",
        "verse-1-lyrics: Room # nine, burning",
    ]
    flags = {
        "style": built_in_names(),
        "key": ["Gb", "C#m", "D dorian", "G"],
        "meter": ["3/4", "5/4", "6/8", "12/8"],
        "tempo": [60, 91.5, 170],
        "take": ["2", "lead=2", "chorus=3, drums=2"],
        "voice": ["alto", "A2-E4", "C4-D5"],
        "pitches": ["staff"],
        "sounds": ["melody=flute"],
    }
    asked = {
        name: chance.choice(values) for name, values in flags.items() if chance.random() < 0.35
    }
    forms = ["chorus, verse (3), post-chorus, verse 1, breakdown (2)", SHORT[6:]]
    asked |= chance.choice([{"length": "1:30"}, *({"form": form} for form in forms)])
    return record(*(line for line in lines if chance.random() < 0.3), sheet=sheet), asked


@pytest.mark.parametrize("number", range(24))
def test_any_kept_song_reads_back_the_same(number):
    typed, flags = any_song(number)
    source = opened(typed, **flags)
    stored = Record.parse(typed.path, source.holding(source.written).record.text)
    again = opened(stored)
    assert written(again) == written(source)
    assert again.score() == source.score()
    assert again.holding(again.written).record.text == stored.text


def test_a_short_slow_song_is_the_same_the_next_time():
    flags = {"length": "1:15", "tempo": 60}
    assert opened(kept(record(), **flags)).score() == opened(record(), **flags).score()


def test_a_kept_song_outlives_other_weights(monkeypatch):
    before, unkept = written(opened(usual())), written(opened(record(), style="pop", key="C"))
    assert before == unkept
    monkeypatch.setattr("generators.compose.lead.pitches._WANDER", 1.0)
    monkeypatch.setattr("generators.compose.lead.phrasing._ENTERS_ALIKE", 0.9)
    monkeypatch.setattr("generators.harmony.progression._FIT", 0.01)
    monkeypatch.setattr("generators.compose.song.USUAL_SECONDS", 400)
    monkeypatch.setattr("generators.compose.defaults.FIRST_LINES", 2)
    assert written(opened(record(), style="pop", key="C")) != before
    assert written(opened(usual())) == before


def test_keeping_stamps_format_2_and_reading_does_not():
    assert usual().format == 2
    assert opened(record("format: 1", "capo: 3")).score().capo == 3


def test_the_stored_format_2():
    source = opened(Record.load(FORMATS / "song-2.txt"))
    score = source.score()
    assert (score.title, score.author, str(score.key), score.capo) == (
        ("Quarry Street", "Composition Companion", "E dorian", 0)
    )
    assert [len(section.bars) for section in score.sections] == [6, 8, 8, 8, 8, 8, 8, 8, 6]
    assert symbols(source, "chorus-3") == ["G", "A", "Em", "Bm"] * 2
    assert pitches(source, "chorus-1")[:8] == ["A3", "B3", "A3", "E4", "A3", "B3", "C#4", "D4"]
    assert [(n.start, n.length) for n in section(source, "chorus-1").notes[:3]] == (
        [(-480, 480), (0, 960), (960, 1920)]
    )
    assert [syllable.text for syllable in score.syllables[5:7]] == ["ball", "room"]
    assert source.notices == ()
    retaken = opened(source.record, take=2)
    assert told(retaken, "What is yours stays in Verse 1, Chorus, Verse 2")
    assert pitches(retaken, "verse-1") == pitches(source, "verse-1")


def test_four_more_bars_of_verse_change_the_verses_alone():
    longer = usual().with_header(
        "verse-chords", usual().header("verse-chords") + " | F | G | F | G"
    )
    before, after = opened(usual()), opened(longer)
    assert changed(before, after) == verses(after)
    old, new = section(before, "verse-1"), section(after, "verse-1")
    assert new.bars == old.bars + 4
    assert new.notes[: len(old.notes)] == old.notes
    assert new.notes[-1].start > old.length


@pytest.mark.parametrize("index", [1, 7])
def test_another_hook_note_changes_that_note_in_each_statement(index):
    notes = HOOK.split()
    notes[index] = "2" + notes[index][1]
    edited = usual().with_header("hook", " ".join(notes))
    before, after = opened(usual()), opened(edited)
    statements = 0
    for old, new in zip(before.song.sections, after.song.sections, strict=True):
        assert (old.bars, old.chords, old.melody.lead) == (new.bars, new.chords, new.melody.lead)
        for was, now in zip(old.melody.statements, new.melody.statements, strict=True):
            on_line_2 = was[index]._replace(pitch=was[5].pitch)
            assert now == (*was[:index], on_line_2, *was[index + 1 :])
            statements += 1
    assert statements > 2
    assert opened(kept(edited)).score() == after.score()


@pytest.mark.parametrize(
    "flags",
    [{"take": 2}, {"style": "folk", "take": 1}, {"key": "Cm", "take": 1}, {"pitches": "staff"},
     {"meter": "3/4", "take": 1}, {"key": "A"}, {"take": "bridge=2"}, {"take": "lead=2"}],
    ids=str,
)  # fmt: skip
def test_a_take_is_the_song_that_the_game_gives(flags):
    bare = record(*(f"{name}: {usual().header(name)}" for name in ("style", "key")))
    source = opened(usual(), **flags)
    assert written(source) == written(opened(bare, **flags))
    assert source.notices == ()


@pytest.mark.parametrize("flags", [{"take": 2}, {"style": "folk"}, {"meter": "3/4"}], ids=str)
def test_what_the_writer_touched_stays(flags):
    edited = usual().with_header_lines("bridge-melody", ["C5 D E F | Gw"])
    edited = edited.with_header("form", "verse, bridge (2), outro")
    source = opened(edited, **flags)
    assert [s.id for s in source.song.sections] == ["verse-1", "bridge-1", "outro-1"]
    assert pitches(source, "bridge-1") == ["C5", "D5", "E5", "F5", "G5"]
    assert told(source, "What is yours stays in Bridge") or "take" not in flags
    assert written(opened(source.holding(source.written).record)) == written(source)


def test_bars_that_were_composed_after_the_writers_are_retaken_too():
    stored = kept(record(SHORT, "key: C", "bridge-melody: c5 d e f | Gw"))
    assert stored.header_texts("bridge-melody")[0] == "c5 d e f | Gw"
    first, second = (pitches(opened(stored, take=take), "bridge-1") for take in (1, 2))
    assert first[:5] == second[:5] == ["C5", "D5", "E5", "F5", "G5"]
    assert first[5:] != second[5:]


def test_what_nobody_touched_follows_an_edited_key_line():
    edited = usual().with_header("key", "D").with_header("bridge-chords", "Bm | A")
    assert changed(opened(edited), opened(usual(), key="D")) == {"bridge-1"}
    assert symbols(opened(edited), "bridge-1")[:2] == ["Bm", "A"]


def test_an_edited_style_line_changes_the_band_alone():
    source = opened(usual().with_header("style", "reggae"))
    assert (source.score().style, written(source)) == ("reggae", written(opened(usual())))


def test_an_edited_meter_line_has_the_notes_fitted():
    source = opened(usual().with_header("meter", "3/4"))
    assert written(source) == written(opened(usual(), meter="3/4"))


def test_a_damaged_mark_names_its_line():
    damaged = usual().with_header("kept", "hook 9z")
    with pytest.raises(CompanionError, match=rf"line {damaged.headers['kept'].number}: .*damaged"):
        opened(damaged)


def test_chords_that_format_1_kept_are_the_writers():
    old = record(*FORMAT_1)
    for stored in (old, kept(old), kept(old, take=2)):
        source = opened(stored)
        assert symbols(source, "chorus-1")[:4] == ["C", "Am", "F", "G"]
        assert (source.song.style, source.song.tempo, source.notices) == ("pop", 100, ())
        assert " ".join(s.id[0] for s in source.song.sections) == "i v c v c s b t c o"


def test_a_song_becomes_a_record_of_its_own():
    source = opened(record(SHORT, "verse-1-lyrics: la la", "author: Zoë"))
    plain = song_record(record().path, replace(source.song, title="Mine"))
    assert (plain.game, plain.format, plain.moves) == ("song", 2, [])
    again = opened(plain, take=2)
    assert written(again) == written(source)
    assert [s.lyrics for s in again.song.sections] == [s.lyrics for s in source.song.sections]
    assert (again.song.title, again.song.author) == ("Mine", "Zoë")
