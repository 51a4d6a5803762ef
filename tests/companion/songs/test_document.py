"""The song is a document: only a take composes, and no edit loses what is the writer's."""

import random
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import pairwise

import pytest

from companion import sources
from companion.editor import SongSession, edited
from companion.games.chance import seeded
from companion.games.notebook.session import NotebookSession
from companion.sources import GameSource
from companion.storage.records import Record
from generators.music.chords import Chord, ChordChange
from generators.music.errors import CompanionError
from generators.music.performance import PlayedNote
from generators.music.pitch import Key
from generators.music.score import STRAIGHT
from generators.music.song_track import SongTrack
from generators.songwriting.composing import completed
from generators.songwriting.track_places import laid_over
from generators.styles.reader import built_in_names
from generators.transcribe.phrase import PlayedPhrase, as_new_section, into_section
from tests.companion.songs.records import (
    FORMATS,
    SHORT,
    changed,
    edit,
    kept,
    opened,
    pitches,
    record,
    section,
    symbols,
    told,
    written,
)

KEYS = ["C", "Gb", "B", "Ebm", "Am", "F# dorian", "Bb mixolydian"]
VOICES = ["alto", "bass", "C4-D5"]


@cache
def usual():
    return kept(record(), style="pop", key="G")


def option(source, name, value):
    return edited(source, "set_option", name=name, value=value)


def any_setting(chance):
    name, values = chance.choice(
        [
            ("style", built_in_names()),
            ("key", KEYS),
            ("meter", ["3/4", "4/4", "6/8", "5/4"]),
            ("voice", [*VOICES, ""]),
            ("tempo", ["70", "140"]),
            ("capo", ["auto", ""]),
            ("length", ["1:00", "4:00"]),
            ("mix", ["drums=-3"]),
            ("take", ["drums=2"]),
        ]
    )
    return "set_option", {"name": name, "value": chance.choice(values)}


def any_take(chance, song):
    one = chance.choice(song.sections)
    return "another_take", {"name": chance.choice([None, "lead", one.id, one.kind_name])}


def any_track(chance, song):
    name = chance.choice(["Vocal", "Solo"])
    facts = chance.randint(1, 90), song.key, song.tempo, song.meter
    return laid_over(song, SongTrack(name, f"{name}.m4a", *facts), chance.uniform(0, 1))


def any_writing(chance, song):
    place = chance.randrange(len(song.sections))
    one = song.sections[place]
    named = {"section": chance.choice([one.id, one.id, one.kind_name])}
    return chance.choice(
        [
            ("set_chords", named | {"chart": chance.choice(["I bVII | IV iv", "vi III7 ii V"])}),
            ("set_bar_chords", named | {"bar": 1, "chords": "Ab Bb"}),
            ("set_melody", named | {"melody": chance.choice(["(G4e) Eb5q D5q | C5q", "none"])}),
            ("set_note", named | {"index": 1, "pitch": chance.randrange(60, 72)}),
            ("remove_note", named | {"index": 0}),
            ("set_hook_note", {"index": 2, "pitch": "A4"}),
            ("set_words", named | {"words": chance.choice(["Hold on\nto the light", ""])}),
            ("set_line", named | {"line": 1, "words": chance.choice(["Under the river", ""])}),
            ("share_words", {"section": one.id}),
            ("fit_words", {"my_notes": chance.random() < 0.5}),
            ("set_lock", named | {"thing": "melody", "locked": chance.random() < 0.5}),
            ("set_lock", named | {"thing": "chords", "locked": chance.random() < 0.5}),
            ("set_typed", named | {"chart": "I | IV", "melody": "E4h G4h | A4w"}),
            ("set_direction", named | {"name": "energy", "value": chance.choice(["1", "5", ""])}),
            ("set_direction", named | {"name": "key", "value": chance.choice(["+2", ""])}),
            ("set_player", named | {"name": "drums", "plays": chance.random() < 0.5}),
            ("forget_part", {"name": "drums"}),
            ("set_bass_note", named | {"index": 0, "pitch": 40}),
            ("set_riff_bars", named | {"bars": 1}),
            ("set_drum_step", named | {"drum": "snare", "step": 3, "stroke": "o"}),
            ("resize_section", {"place": place, "bars": chance.choice([2, 7, 12])}),
            ("move_section", {"place": place, "to": 0}),
            ("remove_section", {"place": place}),
            ("add_track", {"track": any_track(chance, song)}),
            ("nudge_track", {"name": "Vocal", "seconds": chance.uniform(-1, 1)}),
            ("add_section", {"place": place, "kind": chance.choice(["verse", "breakdown"])}),
        ]
    )


def with_any_phrase(chance, source):
    """Keep what a player's hands did, as Keep that does."""
    song, bars = source.written, chance.randint(1, 8)
    bar = song.meter.ticks()
    chords = [Chord.parse(chance.choice(["C", "F#m7", "Bb7", "Ebmaj7"])) for _ in range(bars)]
    starts = sorted(chance.sample(range(0, bars * bar - 120, 120), chance.choice([0, 2, 6])))
    notes = [PlayedNote(tick, tick + 100, chance.randint(55, 84), 80, 0) for tick in starts]
    phrase = PlayedPhrase(
        Key.parse(chance.choice(KEYS)),
        (song.meter,) * bars,
        STRAIGHT,
        tuple(ChordChange(number * bar, chord) for number, chord in enumerate(chords)),
        tuple(notes),
    )
    one = chance.choice(song.sections)
    if chance.random() < 0.5:
        song = as_new_section(song, phrase, one.id)
    else:
        song = into_section(song, phrase, one.id, chance.randrange(one.bars))
    return source.holding(completed(song, source.brief))


def shape(part, bars=None):
    """The steps of the staff from each note to the next, which no key, mode or meter changes."""
    notes = [n for n in part.notes if bars is None or n.start < part.bar_lines[bars]]
    steps = [7 * n.pitch.octave + "CDEFGAB".index(n.pitch.name.letter) for n in notes]
    return part.kind, tuple(new - old for old, new in pairwise(steps))


def check_nothing_is_lost(before, after):
    for old in filter(before.is_writers, before.sections):
        bars = before.locked_bars(old)
        assert any(
            new.lyrics == old.lyrics
            and new.bars == old.bars
            and (not bars or shape(new, bars) == shape(old, bars))
            and (not before.locks_chords(old) or before.key != after.key or new.chart == old.chart
                 or before.meter != after.meter)
            for new in after.sections
        ), old.id  # fmt: skip


@pytest.mark.parametrize("number", range(20))
def test_random_edits_damage_nothing(number):
    chance = random.Random(number)
    hook = " ".join(f"{chance.randint(1, 5)}{chance.choice('whqqee')}" for _ in range(8))
    sheet = f"game: notebook\nhook: {hook}\nthemes: {' '.join(chance.choices('HDCS', k=5))}\n"
    source = opened(
        record("form: verse, chorus, verse, chorus, outro" * (number % 3 > 0), sheet=sheet)
    )
    for _ in range(10):
        before, dice = source.written, chance.random()
        is_take, is_setting = dice < 0.15, dice > 0.55
        if is_setting:
            action, arguments = any_setting(chance)
        else:
            action, arguments = (any_take if is_take else any_writing)(chance, before)
        try:
            source = edited(source, action, **arguments)
        except CompanionError:
            assert not is_take
            continue
        after = source.written
        assert GameSource(Record.parse(source.path, source.record.text)).written == after
        if is_setting:
            old, new = (list(map(shape, song.sections)) for song in (before, after))
            assert set(new) <= set(old) if arguments["name"] == "length" else new == old
        if is_setting or (is_take and arguments["name"] in (None, "lead")):
            check_nothing_is_lost(before, after)

    words = {part.lyrics for part in source.written.sections}
    source = with_any_phrase(chance, source)
    assert GameSource(Record.parse(source.path, source.record.text)).written == source.written
    assert {part.lyrics for part in source.written.sections} >= words

    song = source.song
    there = option(source, "key", chance.choice(KEYS))
    assert written(option(opened(there.record), "key", str(song.key))) == written(source)
    plain = option(source, "voice", "")
    back = option(opened(option(plain, "voice", chance.choice(VOICES)).record), "voice", "")
    assert (back.song.key, written(back)) == (plain.song.key, written(plain))
    with suppress(CompanionError):
        there = option(source, "meter", "2/4")
        assert written(option(opened(there.record), "meter", str(song.meter))) == written(source)


def test_another_style_is_another_band_for_the_same_song():
    mine = edit(usual(), "set_words", section="verse-2", words="Leave the light on")
    for source in (opened(mine, style="blues"), option(opened(mine), "style", "blues")):
        assert (source.score().style, written(source)) == ("blues", written(opened(mine)))
        assert source.song.tempo == opened(mine).song.tempo


def test_written_anew_it_is_the_song_that_the_game_gives_in_that_style():
    anew = edited(option(opened(usual()), "style", "blues"), "another_take", step=0)
    assert anew.score() == opened(record(), style="blues", key="G").score()


def test_a_finished_games_hook_goes_on_the_staffs_own_lines_unless_a_key_was_chosen():
    finished = kept(record())
    assert opened(finished).song.key.signature
    staff = opened(finished, pitches="staff")
    assert pitches(staff, "chorus-1")[:3] == ["B4", "D5", "F5"]
    assert written(opened(kept(finished, pitches="staff"), pitches="key")) == written(
        opened(finished)
    )
    assert pitches(opened(usual(), pitches="staff"), "chorus-1")[:3] == ["B4", "D5", "F#5"]


def test_another_mode_moves_degree_for_degree_and_back():
    lines = ("key: G", "form: verse (4)", "verse-chords: G | C Cm | B7 | Em D")
    mine = kept(record(*lines, "verse-melody: B4w | E5h Eb5h | D#5w | G5h F#5h"))
    minor = kept(mine, key="Gm")
    assert symbols(opened(minor), "verse-1") == ["Gm", "Cm", "Bb7", "Eb", "Dm"]
    assert pitches(opened(minor), "verse-1") == ["Bb4", "Eb5", "Eb5", "D5", "G5", "F5"]
    assert (mine.format, minor.format) == (2, 3)
    assert written(opened(minor, key="G")) == written(opened(mine))


@pytest.mark.parametrize("meter", ["3/4", "6/8"])
def test_another_meter_has_the_same_bars_and_notes(meter):
    before, after = opened(usual()), opened(usual(), meter=meter)
    for old, new in zip(before.song.sections, after.song.sections, strict=True):
        assert (new.bars, new.chart, str(new.meters[0])) == (old.bars, old.chart, meter)
        assert [note.pitch for note in new.notes] == [note.pitch for note in old.notes]


def test_a_singer_and_two_keys_leave_the_tune_and_the_hook():
    sung = kept(kept(kept(usual(), voice="C4-E5"), key="C#"), key="G")
    free = opened(edit(sung, "set_option", name="voice", value=""))
    assert written(free) == written(opened(usual()))
    hook = [note.pitch.midi for note in free.song.stating_section.melody.statements[0]]
    for key in KEYS[:3]:
        song = opened(sung, key=key).song
        notes = [note.pitch.midi for note in song.stating_section.melody.statements[0]]
        assert [n - notes[0] for n in notes] == [n - hook[0] for n in hook]
        assert all(60 <= n.pitch.midi <= 76 for s in song.sections for n in s.melody.lead)


def test_a_chosen_take_stays_until_its_lock_is_opened():
    chosen = edit(usual(), "another_take", name="chorus", step=2)
    again = edit(chosen, "another_take")
    assert "verse-1" in changed(opened(chosen), opened(again))
    assert "chorus-1" not in changed(opened(chosen), opened(again))
    for thing in ("chords", "melody"):
        chosen = edit(chosen, "set_lock", section="chorus", thing=thing, locked=False)
    assert "chorus-1" in changed(opened(chosen), opened(edit(chosen, "another_take")))


def test_a_take_of_one_section_leaves_the_others_of_its_kind():
    assert changed(opened(usual()), opened(usual(), take="verse-2=3")) == {"verse-2"}
    assert kept(usual(), take="verse2=3").header("take") == "1, verse-2=3"


def test_words_keep_their_melody_and_their_place_through_a_take():
    mine = edit(usual(), "set_words", section="bridge", words="Leave the light on")
    before, after = opened(mine), opened(mine, style="blues", take=2)
    assert list(written(after)) == list(written(before))
    assert section(after, "bridge-1").melody == section(before, "bridge-1").melody
    assert told(after, "What is yours stays in Bridge.")


@pytest.mark.parametrize("length", [60, 75, 100, 150, 270, 900])
def test_a_length_is_met_with_the_songs_own_sections(length):
    mine = edit(usual(), "set_words", section="bridge", words="Leave the light on")
    source = opened(mine, length=length)
    assert source.song.seconds == pytest.approx(length, rel=0.1)
    assert section(source, "bridge-1").lyrics == ("Leave the light on",)
    tunes = {part.melody for part in opened(mine).song.sections}
    assert all(part.melody in tunes for part in source.song.sections if part.notes)


def test_a_section_with_an_edited_note_can_be_shortened():
    raised = edit(kept(record(SHORT)), "set_note", section="verse-1", index=0, pitch="A5")
    short = opened(edit(raised, "resize_section", place=0, bars=2))
    assert (section(short, "verse-1").bars, pitches(short, "verse-1")[0]) == (2, "A5")


def test_words_are_set_for_every_chorus_and_cleared_for_one():
    sung = edit(usual(), "set_words", section="chorus", words="Hold on")
    assert [name for name in sung.headers if name.endswith("lyrics")] == ["chorus-lyrics"]
    cleared = opened(edit(sung, "set_words", section="chorus-2", words=""))
    words = [section(cleared, f"chorus-{n}").lyrics for n in (1, 2, 3)]
    assert words == [("Hold on",), (), ("Hold on",)]


def test_a_composed_note_held_against_new_chords_is_told_of():
    plain = kept(
        record("form: verse (2)", "key: F", "verse-chords: Bb | F", "verse-melody: Bb4w | A4w")
    )
    composed = edit(plain, "set_lock", section="verse", thing="melody", locked=False)
    assert not told(opened(composed), "holds")
    clashing = opened(edit(composed, "set_chords", section="verse", chart="Am | F"))
    assert told(clashing, "In Verse 1, bar 1, the melody holds Bb over Am.")


def test_what_a_form_leaves_out_is_kept_and_follows_the_key():
    mine = kept(record(SHORT, "key: C", "bridge-chords: F | G", "bridge-lyrics: Over the water"))
    without = kept(kept(mine, form="verse, chorus"), key="D")
    assert told(opened(without), "bridge-lyrics is not used")
    back = opened(without, form="verse, bridge, chorus")
    assert symbols(back, "bridge-1")[:2] == ["G", "A"]
    assert section(back, "bridge-1").lyrics == ("Over the water",)


def test_directions_are_read_saved_and_carried_along():
    lines = ("verse-energy: 2", "verse-2-energy: 4", "verse-bass: E2h G2h", "chorus-key: +2")
    stored = kept(record(SHORT, "key: G", *lines), key="A")
    source = opened(stored)
    assert [section(source, f"verse-{n}").directions.energy for n in (1, 2)] == [2, 4]
    assert (stored.format, stored.header("chorus-key")) == (3, "+2")
    assert [str(n.pitch) for n in section(source, "verse-2").directions.bass.notes] == ["F#2", "A2"]
    with pytest.raises(CompanionError, match=r"line 5: .*Did you mean half-time"):
        opened(record(SHORT, "bridge-groove: halftim"))


def test_finishing_a_game_writes_its_song_and_undo_takes_it_out(tmp_path):
    session = NotebookSession(seeded(Record.new(tmp_path / "song.txt", "notebook"), 7), auto=True)
    finished = Record.load(session.path)
    assert all(map(finished.header, ("form", "style", "chorus-chords", "chorus-melody")))
    session.auto = False
    session.undo()
    assert set(Record.load(session.path).headers) == {"game", "format", "seed"}

    edit(finished, "set_words", section="chorus", words="Hold on").save()
    session.refresh()
    session.undo()
    assert Record.load(session.path).header("chorus-melody") == finished.header("chorus-melody")


def test_one_edit_loads_nothing_and_builds_once(tmp_path, monkeypatch):
    replace(usual(), path=tmp_path / "song.txt").save()
    session, calls = SongSession(tmp_path / "song.txt"), []
    for name in ("load_song", "assemble"):
        real = getattr(sources, name)
        counted = lambda *given, name=name, real=real: calls.append(name) or real(*given)  # noqa: E731
        monkeypatch.setattr(sources, name, counted)
    session.edit("set_note", session.revision, section="verse-1", index=0, pitch="A4")
    assert session.view().sections[0].bars
    assert calls == ["assemble"]


def test_the_stored_format_3():
    source = opened(Record.load(FORMATS / "song-3.txt"))
    song = source.written
    assert (str(song.key), str(song.key_before_voice), song.takes) == (
        ("C# minor", "A minor", {"verse-2": 3})
    )
    verse, chorus = section(source, "verse-1"), section(source, "chorus-1")
    assert (verse.directions.energy, song.locked_bars(verse), song.locks_chords(verse)) == (
        2,
        0,
        True,
    )
    assert (verse.lyrics, song.locked_bars(chorus)) == (("Leave the light on",), chorus.bars)
    free = opened(edit(source.record, "set_option", name="voice", value=""), key="A")
    assert symbols(free, "verse-1") == ["A", "G", "D", "Dm"]
    assert source.path.read_text("utf-8") == kept(source.record).text
