"""Words, capos and short sheets, in every kind of lead sheet."""

from dataclasses import replace
from itertools import pairwise
from xml.etree.ElementTree import fromstring

import pytest

from companion.pages.lead_sheet import lead_sheet_page, short_sheet_page
from companion.sources import Source
from generators.music.chart import chart_text as bars_text
from generators.music.chart import parse_chart
from generators.music.chords import Chord
from generators.music.fretboard import OPEN_STRINGS, fingering
from generators.music.pitch import Key, NoteName
from midi_out.notation.chart import chart_text
from midi_out.notation.chordpro import chordpro_text
from midi_out.notation.guitar import frets_text
from midi_out.notation.musicxml import musicxml_bytes
from tests.companion.pages.test_lead_sheet import Page
from tests.sheets import QUALITIES

SONG = """game: song
title: Porch [Light]
author: Zoë & Al
style: folk
key: Bb
tempo: 90
form: verse (4), chorus (2), verse (4), chorus (2), bridge (2)
verse-chords: Bb | Eb | Bb | F
verse-melody: D4q F4q F4q G4q | G4h Bb4q G4q | F4h D4h | C4h rh
verse-1-lyrics: Leave the light burn-ing low _
verse-1-lyrics: for me now
verse-2-melody: (F4q) D4q F4q F4q G4q | G4h Bb4q G4q | F4h D4h | C4h rh
verse-2-lyrics: And keep the door o-pen wide _
verse-2-lyrics: till I come
chorus-chords: Gm Eb | Bb
chorus-melody: D5h Eb5h | D5h rh
chorus-lyrics: Com-ing home
bridge-chords: Cm | F
bridge-melody: (A4e Bb4e) C5w | A4w
bridge-lyrics: It's a long way
"""


@pytest.fixture(scope="module")
def score(tmp_path_factory):
    path = tmp_path_factory.mktemp("song") / "song.txt"
    path.write_text(SONG, "utf-8")
    return Source.open(path).score()


def lyrics(root):
    return [(lyric.findtext("text"), lyric.findtext("syllabic")) for lyric in root.iter("lyric")]


def test_musicxml_has_a_syllable_to_a_note_with_hyphens_and_a_held_one(score):
    root = fromstring(musicxml_bytes(score))
    assert lyrics(root)[2:6] == [
        ("light", "single"), ("burn", "begin"), ("ing", "end"), ("low", "single"),
    ]  # fmt: skip
    held = [lyric.findtext("text") for lyric in root.iterfind(".//lyric[extend]")]
    assert held == ["low", "wide"]
    assert root.findtext(".//creator") == "Zoë & Al"
    assert root.findtext(".//work-number") == "Range C4 to E♭5"


def test_a_chart_has_each_chord_over_its_syllable(score):
    rows = chart_text(score).splitlines()
    at = rows.index("Leave the light burning low")
    assert rows[at - 1 : at + 3] == [
        "Bb                  Eb", "Leave the light burning low", "Bb     F", "for me now",
    ]  # fmt: skip
    assert ("Gm Eb  Bb", "Coming home") in pairwise(rows)


def test_chordpro_reads_back_and_gives_a_pickup_to_its_own_section(score):
    text = chordpro_text(score)
    assert text.startswith("{title: Porch (Light)}\n{artist: Zoë & Al}\n{key: Bb}\n")
    assert "{start_of_chorus: Chorus}\n[Gm]Com[Eb]ing [Bb]home\n{end_of_chorus}" in text
    assert "Verse 2}\nAnd [Bb]keep the door o[Eb]pen wide\n" in text
    assert bars_text(parse_chart(text)[:7]) == "Bb | Eb | Bb | F | Gm | Eb | Bb"


def test_a_short_sheet_writes_each_section_once_with_its_own_pickup(score):
    root = fromstring(musicxml_bytes(score, short=True))
    assert [mark.text for mark in root.iter("rehearsal")] == ["Verse 1", "Chorus", "Bridge"]
    last_of_chorus, pickup = root.findall(".//measure")[5:7]
    assert [step.text for step in last_of_chorus.iter("step")] == ["D"]
    assert [text for text, _ in lyrics(last_of_chorus)] == ["home"]
    assert [text for text, _ in lyrics(pickup)] == ["It's", "a"]
    assert (pickup.get("implicit"), len(pickup.findall("note"))) == ("yes", 2)
    assert pickup.findtext(".//rehearsal") == "Bridge"
    assert chart_text(score, short=True).count("Coming home") == 1
    assert "{comment: Chorus 2}" in chordpro_text(score, short=True)


def test_a_short_page_keeps_the_order_and_the_later_words(score):
    page = Page(short_sheet_page(score))
    assert "Verse 1 · Chorus · Verse 2 · Chorus 2 · Bridge" in page.text
    assert "And B♭ keep the door o E♭ pen wide" in page.text
    assert "Scale" not in page.words


def test_behind_a_capo_every_sheet_names_the_shapes(score):
    capo = replace(score, capo=3)
    assert "Capo 3" in chart_text(capo)
    said = [chart_text(s, short) for s, short in ((capo, False), (capo, True), (score, False))]
    assert ["as they sound" in text for text in said] == [True, False, False]
    assert "G=320003 C=x32010 D=xx0232 Em=022000 Am=x02210" in chart_text(capo)
    assert "{key: G}\n{time: 4/4}\n{tempo: 90}\n{capo: 3}\n" in chordpro_text(capo)
    assert "[Em]Com[C]ing [G]home" in chordpro_text(capo)
    root = fromstring(musicxml_bytes(capo))
    assert root.findtext(".//fifths") == "-2"
    assert [fret.text for fret in root.find(".//frame").iter("fret")] == list("320003")
    assert len(root.findall(".//frame")) == 5
    assert {"320003", "x32010"} <= set(Page(lead_sheet_page(capo)).values("aria-label"))


@pytest.mark.parametrize(
    "shape",
    [
        "C=x32010",
        "A=x02220",
        "Dm=xx0231",
        "F=133211",
        "Bm=x24432",
        "B7=x21202",
        "C7=x32310",
        "Dm7=xx0211",
        "Gm=355333",
        "Cm=x35543",
        "F#m=244222",
        "D/F#=200232",
        "Dsus4=xx0233",
        "G5=355xxx",
        "Cdim7=x34242",
    ],
)
def test_common_chords_get_the_shapes_that_guitarists_know(shape):
    symbol, frets = shape.split("=")
    assert frets_text(fingering(Chord.parse(symbol))) == frets


@pytest.mark.parametrize("quality", QUALITIES, ids=lambda quality: quality.symbol)
def test_any_chord_gets_a_shape_within_one_hand(quality):
    chord = Chord(NoteName(len(quality.symbol) - sum(quality.fifths) % 5), quality)
    frets = fingering(chord)
    notes = [
        open + fret for open, fret in zip(OPEN_STRINGS, frets, strict=True) if fret is not None
    ]
    pressed = [fret for fret in frets if fret]
    assert max(pressed) - min(pressed) <= 3
    assert min(notes) % 12 == chord.root.pitch_class
    assert {tone.pitch_class for tone in chord.guide_tones} <= {n % 12 for n in notes}
    assert {note % 12 for note in notes} <= chord.pitch_classes


@pytest.mark.parametrize(("voice", "clef"), [("alto", "G2"), ("tenor", "G2-1"), ("E2-E3", "F4")])
def test_a_voice_reads_one_clef_throughout(tmp_path, voice, clef):
    (tmp_path / "song.txt").write_text(f"{SONG}voice: {voice}\n", "utf-8")
    root = fromstring(musicxml_bytes(Source.open(tmp_path / "song.txt").score()))
    assert ["".join(part.text for part in each) for each in root.iter("clef")] == [clef]


def written(tmp_path, lines):
    (tmp_path / "song.txt").write_text(f"game: song\nform: verse (2)\n{lines}", "utf-8")
    return chordpro_text(Source.open(tmp_path / "song.txt").score())


@pytest.mark.parametrize(
    ("key", "capo", "numerals", "shapes"),
    [
        ("Gb", 2, "bVI | bIII", "[C] | [G]"),
        ("Db", 1, "bII | bVI", "[Db] | [Ab]"),
        ("Ab", 1, "bII | #iv°", "[Ab] | [C#dim]"),
    ],
)
def test_shapes_are_spelled_in_their_own_key(tmp_path, key, capo, numerals, shapes):
    assert shapes in written(tmp_path, f"key: {key}\ncapo: {capo}\nverse-chords: {numerals}")


def test_words_hold_none_of_chordpros_own_signs(tmp_path):
    lines = "key: C\nverse-chords: C\nverse-melody: C4h D4h | E4w\nverse-lyrics: Gate #4 now\\"
    assert "[C]Gate ＃4 now＼\n" in written(tmp_path, lines)


@pytest.mark.parametrize("comment", ["#was [Em] once", "#1 hit", "# old verse: D A", "#[E]"])
def test_a_chordpro_comment_has_no_chords(comment):
    assert bars_text(parse_chart(f"{comment}\n[C]Gate [G]four")) == "C | G"


def test_a_section_is_printed_in_its_own_key_and_with_its_directions(score):
    bridge = replace(score.sections[-1], key=Key.parse("C"), directions=("Half-time", "No drums"))
    score = replace(score, sections=(*score.sections[:-1], bridge))
    root = fromstring(musicxml_bytes(score))
    assert [fifths.text for fifths in root.iter("fifths")] == ["-2", "0"]
    assert "Half-time. No drums" in [words.text for words in root.iter("words")]
    assert "In C major. Half-time. No drums" in chart_text(score)
    assert "{key: C}\n\n{start_of_bridge: Bridge}\n{comment: Half-time}" in chordpro_text(score)


def test_the_chords_of_bars_without_words_have_a_line_of_their_own(tmp_path):
    lines = ["game: song", "key: G", "form: verse (12)", "verse-chords: G | C | Em | D"]
    lines += ["verse-melody: rw | rw | rw | B4h A4h | G4w | rw | rw | rw | rw | E4w | rw | rw"]
    lines += ["verse-lyrics: Come back home [3 notes]", "verse-lyrics: soon"]
    (tmp_path / "song.txt").write_text("\n".join(lines))
    rows = chart_text(Source.open(tmp_path / "song.txt").score(), short=True).splitlines()
    assert [" ".join(row.split()) for row in rows[-6:]] == [
        *("G C Em", "D G", "Come back home"),
        *("C Em D G", "C Em D", "soon"),
    ]
