"""The tune bends to the words, and stays the same tune."""

from pathlib import Path

import pytest

import companion
from benchmarks import words as measured
from companion.editor import edited
from generators.music.errors import CompanionError
from generators.songwriting.lyrics import lyric_lines, plain_line, underlay
from generators.songwriting.pronunciation import rhymes_for
from generators.songwriting.prosody import as_pronounced
from generators.songwriting.sung_text import with_holds
from tests.companion.songs.records import changed, kept, opened, record, section, told

LINES = Path(__file__).with_name("lines.txt").read_text("utf-8").splitlines()
TUNE = "C4q D4q E4q G4q | A4h rh | G4q F4q E4q D4q | C4h rh"
VERSE = ("style: pop", "key: C", "tempo: 120", "form: verse (4)", "verse-chords: C | F | G | C")


def typed(*lyrics, melody=TUNE):
    return record(*VERSE, f"verse-melody: {melody}", *(f"verse-lyrics: {line}" for line in lyrics))


def fitted(*lyrics, melody=TUNE):
    return section(opened(typed(*lyrics, melody=melody), fit_my_notes=True), "verse-1")


def beats(part):
    return {sung.text: sung.start / 480 for sung in underlay(part).syllables}


def outline(notes):
    names = [str(note.pitch) for note in notes]
    return [name for name, before in zip(names, [None, *names], strict=False) if name != before]


def composed(*lines):
    return opened(kept(record("style: pop", "form: verse, chorus, verse, chorus", *lines)))


def test_songs_in_every_meter_are_singable_and_stressed_as_spoken():
    stressed = []
    for number in range(18):
        laid, song = measured.songs(number, LINES)
        assert list(measured.faults(laid, song)) == []
        stressed += measured.stresses(song)
    assert sum(stressed) >= 0.85 * len(stressed) > 200


def test_a_longer_line_splits_notes_and_keeps_every_pitch_in_order():
    first, second = lyric_lines(fitted("Standing in the laundromat", "Watching it go round"))
    assert (len(first.notes), outline(first.notes)) == (7, ["C4", "D4", "E4", "G4", "A4"])
    assert first.notes[-1].length >= 480
    assert second.notes[0].start - first.notes[-1].end >= 240


def test_a_shorter_line_joins_notes_and_keeps_its_last():
    first, _ = lyric_lines(fitted("Hold me now", "Watching it go round"))
    assert (len(first.notes), str(first.notes[-1].pitch), first.notes[-1].start) == (3, "A4", 1920)


def test_a_stress_moves_to_the_stronger_beat():
    at = beats(fitted("Tonight we go home", "Watching it go round"))
    assert at["night"] % 1 == 0 or at["we"] > at["night"] + 0.5
    assert at["To"] % 2 != 0


def test_words_that_fit_leave_the_tune_alone():
    words = ("Walking by the sea", "Watching it go round")
    assert fitted(*words) == section(opened(typed(*words)), "verse-1")


def test_the_writers_notes_change_only_with_a_yes():
    mine = typed("Standing in the laundromat", "Watching it go round")
    asked = opened(mine, fit_words=True)
    assert asked.song == opened(mine).song
    assert told(asked, "fit") == [
        "The words do not fit the notes in Verse 1 (line 1). "
        "You set those notes, so they change only with ‹fit-my-notes›."
    ]
    assert opened(mine, fit_my_notes=True).notices == ()


def test_fitting_one_line_moves_no_other_line_or_section():
    source = composed()
    for line, words in enumerate(["Stay", "I never wanted anything but a little time", "Go"]):
        source = edited(source, "set_line", section="verse-1", line=line, words=words)
    after = edited(source, "fit_words", section="verse-1", line=1)
    old, new = (lyric_lines(section(each, "verse-1")) for each in (source, after))
    assert [line.is_misfit for line in new[:3]] == [True, False, True]
    for place in (0, 2):
        assert [n.pitch for n in new[place].notes] == [n.pitch for n in old[place].notes]
    assert changed(source, after) == {"verse-1"}
    assert opened(after.record).written == after.written


def test_a_short_line_is_held_over_the_hook():
    source = edited(composed(), "set_line", section="chorus", line=0, words="Burning")
    before = section(source, "chorus-1")
    after = section(edited(source, "fit_words", section="chorus"), "chorus-2")
    assert after.melody.statements == before.melody.statements
    assert (plain_line(after.lyrics[0]), lyric_lines(after)[0].is_misfit) == ("Burning", False)


def test_a_section_grows_for_a_double_verse_and_only_that_section_changes():
    words = [f"verse-1-lyrics: {line}" for line in LINES[8:16]]
    bare, sung = composed(), composed(*words)
    verse = section(sung, "verse-1")
    assert verse.bars >= 16
    assert (changed(bare, sung), sung.notices) == ({"verse-1"}, ())
    assert [plain_line(line) for line in verse.lyrics] == LINES[8:16]


def test_other_takes_of_a_section_set_its_words_and_a_take_of_the_song_leaves_it():
    source = composed(*(f"verse-1-lyrics: {line}" for line in LINES[6:10]))
    takes = [edited(source, "another_take", name="verse-1", step=step) for step in (1, 2)]
    assert len({section(each, "verse-1").melody for each in (source, *takes)}) == 3
    assert [each.notices for each in takes] == [(), ()]
    again = section(edited(source, "another_take"), "verse-1")
    assert again.melody == section(source, "verse-1").melody


def test_misfits_are_told_in_one_line_with_the_way_to_fit_them():
    source = edited(composed(), "set_words", section="chorus", words="No")
    source = edited(source, "set_line", section="verse-2", line=1, words="la " * 20)
    assert source.notices == (
        "The words do not fit the notes in Chorus (line 1) and Verse 2 (line 2). "
        "‹fit-words› bends the tune to them.",
    )


@pytest.mark.parametrize(
    "words",
    ["la " * 200, "a" + "ba" * 29, "Chambre 101 en 1999", "Love 💔 you 🎸",
     "夜に駆ける tonight любовь", "Oh _ _ my love", "_ _ Here I am"],
    ids=["200 syllables", "one long word", "digits", "emoji", "scripts", "holds", "late start"],
)  # fmt: skip
def test_unusual_lines_get_a_note_for_each_syllable(words):
    source = edited(composed(), "set_line", section="verse-1", line=0, words=words)
    after = edited(source, "fit_words", section="verse-1", line=0)
    verse = section(after, "verse-1")
    assert not any(line.is_misfit for line in lyric_lines(verse))
    sung = "".join(syllable.text for syllable in underlay(verse).syllables)
    assert sung.replace(" ", "") == words.replace(" ", "").replace("_", "")
    assert after.score()


@pytest.mark.parametrize("words", ["", "💔"])
def test_a_line_with_nothing_to_sing_is_refused(words):
    source = edited(composed(), "set_line", section="verse-1", line=0, words=words)
    with pytest.raises(CompanionError, match="Line 1 has no words to sing"):
        edited(source, "fit_words", section="verse-1", line=0)


def test_the_flag_and_the_api_fit_alike_and_keep_writes_it(run, tmp_path):
    path = tmp_path / "song.txt"
    words = "\n".join(LINES[8:12])
    path.write_text(edited(composed(), "set_words", section="verse-1", words=words).record.text)
    assert "--fit-words bends the tune" in run("export", path, "-o", tmp_path / "a.mid").stderr
    assert run("export", path, "-o", tmp_path / "b.mid", "--fit-words").stderr == ""
    companion.export(path, tmp_path / "c.mid", fit_words=True)
    run("export", path, "-o", tmp_path / "d.mid", "--fit-words", "--keep")
    assert run("export", path, "-o", tmp_path / "e.mid").stderr == ""
    plain, *others = ((tmp_path / f"{name}.mid").read_bytes() for name in "abcde")
    assert len(set(others)) == 1
    assert plain not in others


def test_a_number_is_fitted_in_english_and_told_of_in_another_language():
    source = opened(composed("verse-lyrics: Back in 1999").record, fit_words=True)
    line = lyric_lines(section(source, "verse-1"))[0]
    assert (len(line.syllables), line.is_misfit, told(source, "1999")) == (7, False, [])
    source = opened(composed("verse-lyrics: C'était en 1999").record, fit_words=True)
    assert told(source, "“1999” gets one note. Spell it out")


def test_a_line_is_typed_and_cleared_where_it_stands():
    def starts(source):
        return beats(section(source, "verse-1"))

    source = edited(opened(typed()), "set_line", section="verse-1", line=1, words="Come home")
    assert (starts(source), source.record.format) == ({"Come": 8, "home": 9}, 3)
    both = edited(source, "set_line", section="verse-1", line=0, words="Stay")
    assert starts(opened(both.record)) == {"Stay": 0, "Come": 8, "home": 9}
    assert starts(edited(both, "set_line", section="verse-1", line=0, words="")) == starts(source)
    cleared = edited(source, "set_line", section="verse-1", line=1, words="")
    assert section(cleared, "verse-1").lyrics == ()


@pytest.mark.parametrize(
    ("typed", "holds", "marked"),
    [
        ("Burning low,", [0, 0, 2], "Burning low, _ _"),
        ("Laundromat _", [1, 0, 0], "Laun_-dro-mat _"),
        ("twenty-one", [1, 0, 0], "twen_-ty--one"),
    ],
)
def test_holds_are_typed_into_a_line_that_still_reads_the_same(typed, holds, marked):
    assert with_holds(typed, holds) == marked
    assert plain_line(marked) == plain_line(typed)


def test_a_word_whose_spelling_misleads_is_split_as_it_is_said():
    assert as_pronounced("Open sesame, my fire") == "Open se-sa-me, my fire"


def test_rhymes_come_common_first_and_near_ones_share_the_vowel():
    found = rhymes_for("light")
    assert found.perfect[:2] == ("night", "right")
    assert {"ride", "like"} <= set(found.near)
    assert "light" not in found.perfect + found.near
    assert rhymes_for("любовь") == ((), ())
    assert "eye" in rhymes_for("sky").perfect
