"""A length, a form, a meter or a mode leaves a song that can be sung, and can be changed back."""

import pytest

from tests.companion.songs.records import kept, opened, pitches, record, section, symbols, told

WHOLE = "form: intro, verse, chorus, verse, chorus, bridge, chorus, outro"


def music(source):
    """The chords and melody of the first section of each kind."""
    return {s.kind_name: (s.chords, s.melody) for s in reversed(source.song.sections)}


def test_a_longer_length_brings_back_what_a_short_one_left_out():
    whole = kept(kept(record(WHOLE), style="pop", key="G", tempo=120), style="blues")
    short = kept(whole, length=30)
    assert "verse" not in music(opened(short))
    assert not told(opened(short), "is not used")
    longer = opened(kept(short, key="A"), length=round(opened(whole).song.seconds))
    assert music(longer) == music(opened(whole, key="A"))
    assert [s.kind_name for s in longer.song.sections] == WHOLE[6:].split(", ")


def test_a_form_can_be_changed_back_but_a_length_does_not_undo_it():
    whole = kept(kept(record(WHOLE), style="pop", key="G"), style="blues")
    short = kept(whole, form="verse, chorus")
    assert music(opened(short, form=WHOLE[6:])) == music(opened(whole))
    assert set(music(opened(short, length=180))) == {"verse", "chorus"}


def test_a_new_verse_has_no_words_though_the_first_is_played_twice():
    twice = kept(record("form: verse 1, verse 1", "verse-1-lyrics: Hold on"))
    assert section(opened(twice, form="verse 1, verse 2"), "verse-2").lyrics == ()


@pytest.mark.parametrize(
    ("typed", "eighths"),
    [
        ("rh C4e D4e E4e F4e | G4w", [2, 3, 4, 5, 6]),
        ("C4q D4q E4q F4q | G4w", [0, 2, 4, 5, 6]),
        ("C4e D4e E4e F4e G4e A4e B4e C5e | C4h D4q. E4e", [0, 1, 2, 3, 4, 4.5, 5, 5.5, 6, 10, 11]),
    ],
)
def test_a_waltz_has_sixteenths_only_in_a_bar_that_needs_them(typed, eighths):
    march = kept(record("form: verse (2)", "key: C", "meter: 4/4", f"verse-melody: {typed}"))
    verse = section(opened(march, meter="3/4"), "verse-1")
    assert [6 * note.start / verse.bar_lines[1] for note in verse.notes] == eighths


def test_in_minor_a_borrowed_ninth_chord_does_not_keep_the_major_third_in_the_tune():
    lines = ("form: verse (2)", "key: C", "verse-chords: C | D9", "verse-melody: E4w | E4h F#4h")
    minor = opened(kept(record(*lines)), key="Cm")
    assert symbols(minor, "verse-1") == ["Cm", "D7"]
    assert pitches(minor, "verse-1") == ["Eb4", "Eb4", "F#4"]


def test_a_take_of_a_section_that_the_song_lacks_is_told_of():
    assert told(opened(kept(record(WHOLE)), take="breakdown=2"), "has no breakdown")
    assert not told(opened(kept(record(WHOLE)), take="bridge=2, drums=2"), "has no")


@pytest.mark.parametrize(
    ("typed", "sung"), [("E5 D5 C5 G4", "E3 D3 C3 G2"), ("E5 E5 E5 A0", "E5 E5 E5 A0")]
)
def test_a_tune_goes_to_the_singers_octave_but_never_off_the_piano(typed, sung):
    song = record("form: verse (1)", "key: C", "voice: bass", f"verse-melody: {typed}")
    assert pitches(opened(song), "verse-1") == sung.split()
