"""One edit changes one thing."""

import json
import random
from functools import cache

import pytest

from companion.editor import SongSession
from companion.games.session import StaleMoveError, plain
from generators.music.chords import Chord
from generators.music.errors import CompanionError
from generators.songwriting.edits import suggest_chords
from tests.companion.songs.records import (
    SHORT,
    changed,
    edit,
    kept,
    opened,
    pitches,
    record,
    section,
    symbols,
    written,
)


@cache
def song():
    words = ("verse-1-lyrics: one", "verse-2-lyrics: two", "verse-2-chords: am f  # sad")
    return kept(record(SHORT, "key: C", "style: pop", *words))


def any_edit(chance, name, place):
    return chance.choice(
        [
            lambda r: edit(
                r, "set_chords", section=name, chart="F | G | Em | Am | Dm | G7 | C | C | F G"
            ),
            lambda r: edit(r, "set_bar_chords", section=name, bar=2, chords="Ab Bb"),
            lambda r: edit(r, "set_melody", section=name, melody="(G4e) E5 D C D | E E Eh"),
            lambda r: edit(r, "set_note", section=name, index=1, pitch="F#4"),
            lambda r: edit(r, "remove_note", section=name, index=0),
            lambda r: edit(r, "resize_section", place=place, bars=11),
        ]
    )


@pytest.mark.parametrize("number", range(18))
def test_one_edit_leaves_the_other_sections_alone(number):
    chance = random.Random(number)
    hook = " ".join(f"{chance.randint(1, 5)}{chance.choice('whqqee')}" for _ in range(8))
    sheet = f"game: notebook\nhook: {hook}\nthemes: {' '.join(chance.choices('HDCS', k=5))}\n"
    typed = record("form: verse, chorus, verse, bridge, chorus", "meter: 4/4", sheet=sheet)
    before, place = opened(typed), chance.randrange(5)
    name = before.song.sections[place].id
    after = opened(any_edit(chance, name, place)(typed))
    assert list(written(after)) == list(written(before))
    assert changed(before, after) == {name}
    assert (after.song.key, after.song.tempo) == (before.song.key, before.song.tempo)


def test_a_tune_typed_in_the_treble_drops_to_a_kept_voice_alone():
    low = kept(record(SHORT, "key: C", "voice: bass", "verse-melody: C3 D E F | Gw"))
    after = opened(edit(low, "set_melody", section="bridge", melody="C5 D E F | Gw | r | r"))
    assert pitches(after, "bridge-1") == ["C3", "D3", "E3", "F3", "G3"]
    assert changed(opened(low), after) == {"bridge-1"}


def test_chords_leave_the_melody_and_a_note_leaves_the_chords():
    old = section(opened(song()), "verse-1")
    new = section(
        opened(edit(song(), "set_bar_chords", section="verse-1", bar=1, chords="Eb")), "verse-1"
    )
    assert (new.chords[0].symbol, new.melody) == ("Eb", old.melody)
    new = section(opened(edit(song(), "set_note", section="verse-1", index=2, pitch=61)), "verse-1")
    assert new.chords == old.chords
    assert [n for n in range(len(old.notes)) if old.notes[n] != new.notes[n]] == [2]


def test_a_kinds_name_edits_every_section_of_it():
    source = opened(edit(song(), "set_chords", section="verse", chart="F | G7 | F | C"))
    assert symbols(source, "verse-1") == symbols(source, "verse-2") == ["F", "G7", "F", "C"]


def test_a_moved_section_takes_its_headers_with_it():
    moved = edit(song(), "move_section", place=2, to=0)
    before, after = written(opened(song())), written(opened(moved))
    assert list(after)[:3] == ["verse-1", "verse-2", "chorus-1"]
    assert after == before | {"verse-1": before["verse-2"], "verse-2": before["verse-1"]}
    assert (moved.header("verse-1-lyrics"), moved.header("verse-2-lyrics")) == ("two", "one")
    assert "verse-1-chords: am f # sad" in " ".join(moved.text.split())


def test_a_removed_section_takes_its_headers_away():
    shorter = edit(edit(song(), "remove_section", place=3), "remove_section", place=0)
    assert written(opened(shorter))["verse-1"] == written(opened(song()))["verse-2"]
    assert section(opened(shorter), "verse-1").lyrics == ("two",)
    assert not [name for name in shorter.headers if name.startswith(("bridge", "verse-2"))]


def test_an_added_chorus_is_the_chorus_and_a_new_kind_is_composed():
    longer = edit(
        edit(song(), "add_section", place=4, kind="chorus"),
        "add_section",
        place=1,
        kind="Pre chorus",
        bars=2,
    )
    after = written(opened(longer))
    assert after["chorus-2"] == after["chorus-1"]
    assert after["pre-chorus-1"][0] == 2
    assert longer.header("pre-chorus-melody")
    assert not changed(opened(song()), opened(longer))


def test_a_hook_note_changes_in_each_statement():
    edited = edit(
        edit(song(), "add_section", place=0, kind="intro"), "set_hook_note", index=3, pitch="F#5"
    )
    statements = [notes for s in opened(edited).song.sections for notes in s.melody.statements]
    assert len(statements) > 1
    assert {str(notes[3].pitch.name) for notes in statements} == {"F#"}


def test_a_note_is_added_only_where_there_is_room():
    simple = edit(song(), "set_melody", section="bridge", melody="C5w | r | r | r")
    added = edit(simple, "add_note", section="bridge", start=3, length=2, pitch="D5")
    notes = section(opened(added), "bridge-1").notes
    assert [(note.start, note.length) for note in notes] == [(0, 1440), (1440, 960)]
    with pytest.raises(CompanionError, match="run into the D5 in bar 1"):
        edit(added, "set_note", section="bridge", index=0, length=4)


def test_suggested_chords_carry_the_melody():
    simple = edit(song(), "set_melody", section="bridge", melody="F5h A5h | r | r | r")
    found = suggest_chords(
        opened(edit(simple, "set_chords", section="bridge", chart="F")).written, "bridge", 1
    )
    assert "F" not in found
    assert {5, 9} <= Chord.parse(found[0]).pitch_classes
    assert "Em" not in found
    assert len(found) >= 4


def test_another_take_of_a_section_and_back():
    other = edit(song(), "another_take", name="bridge")
    assert changed(opened(song()), opened(other)) == {"bridge-1"}
    assert written(opened(edit(other, "another_take", name="bridge", step=-1))) == written(
        opened(song())
    )


def test_an_option_is_set_and_removed():
    higher = edit(
        edit(song(), "set_option", name="key", value="D"), "set_option", name="capo", value="2"
    )
    assert (symbols(opened(higher), "verse-2")[0], higher.header("capo")) == ("Bm", "2")
    assert edit(higher, "set_option", name="capo", value=None).header("capo") is None


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda r: edit(r, "set_words", section="solo", words="la"), "no section 'solo'"),
        (lambda r: edit(r, "set_melody", section="bridge", melody="C | X"), "^In bar 2"),
        (lambda r: edit(r, "set_bar_chords", section="bridge", bar=9, chords="C"), "bars 1 to 4"),
        (lambda r: edit(r, "resize_section", place=2, bars=0), "from 1 to 2000 bars"),
        (lambda r: edit(r, "move_section", place=0, to=5), "no place 6"),
        (lambda r: edit(r, "set_option", name="game", value="maids"), "no song option"),
    ],
)
def test_an_edit_that_cannot_be_made_says_why(change, message):
    with pytest.raises(CompanionError, match=message):
        change(song())


def test_a_session_saves_undoes_and_redoes(tmp_path, capsys):
    (path := tmp_path / "song.txt").write_text(song().text)
    session = SongSession(path)
    first = session.revision
    session.edit("set_melody", first, section="bridge", melody="C5 D E F | Gw | r | r")
    session.edit("set_words", session.revision, section="bridge", words="Leave the light burning")
    bridge = json.loads(json.dumps(plain(session.view())))["sections"][3]
    assert [note["syllable"] for note in bridge["notes"]] == [
        "Leave",
        "the",
        "light",
        "burn-",
        "ing",
    ]
    assert bridge["locked"] == ["melody"]
    with pytest.raises(StaleMoveError):
        session.edit("remove_section", first, place=0)
    session.undo(session.revision)
    session.undo(session.revision)
    assert (path.read_text(), session.can_undo) == (song().text, False)
    session.redo(session.revision)
    assert pitches(session.source, "bridge-1")[:2] == ["C5", "D5"]
    path.write_text(path.read_text() + "# a thought\n")
    with pytest.raises(CompanionError, match="nothing to undo"):
        session.undo(session.revision)
    assert capsys.readouterr() == ("", "")
