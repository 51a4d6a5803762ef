import pytest

from generators.music.meter import Meter
from generators.music.score import SectionKind
from generators.music.song import SongSection
from generators.music.typed_melody import read_melody
from generators.songwriting.lyrics import lines_of, lyric_lines, plain_line, underlay
from generators.songwriting.sung_text import as_read, read_line
from generators.songwriting.syllables import syllables

TWO_LINES = "C D E F | Gh rh | G F E D | Cq Cq rh"


def verse(*lyrics, melody=TWO_LINES):
    tune = read_melody(melody, Meter()).melody
    return SongSection(SectionKind.VERSE, 1, (Meter(),) * tune.bars, melody=tune, lyrics=lyrics)


def misfits(section):
    """The numbers of the lines whose syllables and notes differ."""
    return [number for number, line in enumerate(lyric_lines(section), 1) if line.is_misfit]


def sung(section):
    """Each syllable by the beat on which it starts."""
    return {s.start / 480: s.text + "-" * s.word_goes_on for s in underlay(section).syllables}


@pytest.mark.parametrize(
    "split",
    ["light", "leave", "burn-ing", "run-ning", "lit-tle", "loved", "want-ed", "pla-ces", "homes",
     "you're", "does-n't", "eve-ry-thing", "some-times", "lone-ly", "beau-ti-ful", "go-in'",
     "qui-et", "na-tion", "ra-di-o", "yel-low", "(hel-lo),", "co-ra-zón", "лю-бовь", "夜-に", "#1"],
)  # fmt: skip
def test_a_word_has_the_syllables_that_are_sung(split):
    word = split.replace("-", "")
    assert len(syllables(word)) == split.count("-") + 1
    assert "".join(syllables(word)) == word


@pytest.mark.parametrize(
    "split", ["paint-ed", "nod-ded", "fall-ing", "ta-ble", "win-dow", "to-night", "a-way"]
)
def test_a_word_is_split_where_a_reader_expects(split):
    assert syllables(split.replace("-", "")) == split.split("-")


def test_what_is_too_long_for_a_word_stays_whole():
    assert syllables("some" * 2000) == ["some" * 2000]


def test_a_melody_breathes_at_its_rests():
    assert [len(line) for line in lines_of(verse())] == [5, 6]
    assert max(map(len, lines_of(verse(melody="C D E F " * 10)))) <= 12


def test_each_syllable_takes_a_note():
    section = verse("Leave the light burning", "I will be ho-ome soon")
    assert list(sung(section).values()) == (
        ["Leave", "the", "light", "burn-", "ing", "I", "will", "be", "ho-", "ome", "soon"]
    )
    assert list(sung(section)) == [0, 1, 2, 3, 4, 8, 9, 10, 11, 12, 13]
    assert misfits(section) == []


def test_a_syllable_is_held_and_two_share_a_note():
    section = verse("Oh _ love_ you", "the~old fire~ — is still _ here")
    assert sung(section) == {
        0: "Oh", 2: "love", 4: "you", 8: "the‿old", 9: "fire —", 10: "is", 11: "still", 13: "here"
    }  # fmt: skip
    assert underlay(section).syllables[0].end == 960
    assert [plain_line(line) for line in section.lyrics] == [
        "Oh love you",
        "the old fire — is still here",
    ]


def test_a_syllable_too_many_moves_no_other_line():
    section = verse("Leave the porch light burning", "I will be back home soon")
    assert (sung(section)[4], sung(section)[8]) == ("burning", "I")
    assert misfits(section) == [1]


def test_words_in_lines_of_their_own_run_on():
    section = verse("Leave", "the light", "on")
    assert list(sung(section)) == [0, 1, 2, 3]
    assert misfits(section) == [3]


def test_a_line_that_says_how_many_notes_it_keeps_moves_no_other():
    assert list(sung(verse("[5 notes]", "Come home"))) == [8, 9]
    section = verse("Stay [5 notes]", "I will be back home soon")
    assert (sung(section)[0], sung(section)[8], misfits(section)) == ("Stay", "I", [1])
    assert plain_line(section.lyrics[0]) == "Stay"


def test_a_line_with_no_notes_shares_the_last_one():
    assert sung(verse("One two three four five [5 notes]", "six [0 notes]"))[4] == "five six"


@pytest.mark.parametrize(
    ("typed", "printed", "notes"),
    [
        ("My sister-in-law is thirty-two to-day", "My sister-in-law is thirty-two today", 11),
        ("stone-cold, well-known ball-room", "stone-cold, well-known ballroom", 6),
        ("burn-ing beauti-ful ho-ome", "burning beautiful hoome", 6),
        ("can-ta-re co-ra-zón", "cantare corazón", 6),
        ("dis--moi twen-ty--one", "dis-moi twenty-one", 5),
        ("A 20-something in a 2nd-hand coat", "A 20-something in a 2nd-hand coat", 11),
        ("My 21-year-old is up 24-7", "My 21-year-old is up 24-7", 13),
        ("La-la-la, sha-la-la, oh-oh", "La-la-la, sha-la-la, oh-oh", 8),
        ("ba-na-na pa-ta-ta na-da", "banana patata nada", 8),
        ("Rock-n-roll T-shirt, did-n't I", "Rock-n-roll T-shirt, didn't I", 8),
    ],
)
def test_a_hyphen_between_words_is_printed_and_one_that_splits_a_word_is_not(typed, printed, notes):
    assert (plain_line(typed), len(sung(verse(typed, melody="C D E F " * 4)))) == (printed, notes)


def test_a_tune_with_one_note_for_each_typed_piece_keeps_them():
    assert sung(verse("twenty-one years", melody="C D E r")) == {
        0: "twenty--",
        1: "one",
        2: "years",
    }


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("I was 21, and 2nd best", "I was twenty-one, and second best"),
        (
            "In 1999 or 1905 or 1900",
            "In nineteen ninety-nine or nineteen oh five or nineteen hundred",
        ),
        ("From 2005 to 2024", "From two thousand five to twenty twenty-four"),
        ("The '80s, the 20th time", "The eighties, the twentieth time"),
        ("1,000,000 miles, 500 more", "one million miles, five hundred more"),
        ("24/7 from 3:00 to 3:05", "twenty-four seven from three o'clock to three oh five"),
        ("My last $20 and a £5 note", "My last twenty dollars and a five pound note"),
        (
            "From €1 to $2 million, 100%",
            "From one euro to two million dollars, one hundred percent",
        ),
        ("It cost me $1999", "It cost me one thousand nine hundred ninety-nine dollars"),
        ("The 2 millionth time, for $1.50", "The two millionth time, for $1.50"),
        ("You and 007 and U2 and 21~", "You and oh oh seven and U2 and 21"),
        ("J'ai 21 ans ce soir", "J'ai 21 ans ce soir"),
    ],
)
def test_the_numbers_of_an_english_line_are_spelled(typed, read):
    assert as_read(read_line(typed)) == read
    assert plain_line(typed) == typed.rstrip("~")


def test_a_number_gets_a_note_for_each_syllable_unless_the_tune_has_just_one_for_it():
    spelled = verse("1999", "the 20th summer")
    assert (misfits(spelled), " ".join(sung(spelled).values())) == (
        [],
        "nine- teen nine- ty-- nine the twen- ti- eth sum- mer",
    )
    whole = verse(
        "I was 21 back then", "and you were 17 too", melody="C D E F | Gh rh | G F E D | Cw"
    )
    assert (misfits(whole), sung(whole)[2]) == ([], "21")
