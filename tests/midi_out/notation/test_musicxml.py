import os
import subprocess
from dataclasses import replace
from xml.etree.ElementTree import fromstring, parse

import pytest
from music21 import converter

from generators.arrange.horns import Horn, written_for
from generators.music.meter import Meter
from generators.music.pitch import Key, Mode, NoteName
from generators.music.qualities import COMMON_QUALITIES, Quality
from generators.music.score import Part, Role, Sound
from midi_out.notation.musicxml import musicxml_bytes
from tests import needs
from tests.sheets import QUALITIES, every_quality, notes, table, tune
from tests.songs import song

# The kinds of the MusicXML standard that we use, in semitones above the root.
KINDS = {
    "major": {4, 7}, "minor": {3, 7}, "diminished": {3, 6}, "augmented": {4, 8}, "power": {7},
    "suspended-second": {2, 7}, "suspended-fourth": {5, 7}, "major-sixth": {4, 7, 9},
    "minor-sixth": {3, 7, 9}, "dominant": {4, 7, 10}, "major-seventh": {4, 7, 11},
    "minor-seventh": {3, 7, 10}, "major-minor": {3, 7, 11}, "half-diminished": {3, 6, 10},
    "diminished-seventh": {3, 6, 9}, "dominant-ninth": {4, 7, 10, 2}, "major-ninth": {4, 7, 11, 2},
    "minor-ninth": {3, 7, 10, 2}, "dominant-11th": {4, 7, 10, 2, 5},
    "minor-11th": {3, 7, 10, 2, 5}, "dominant-13th": {4, 7, 10, 2, 9},
    "major-13th": {4, 7, 11, 2, 9},
    "minor-13th": {3, 7, 10, 2, 5, 9},
}  # fmt: skip
DOMINANT = {"3": 4, "5": 7, "6": 9, "7": 10, "9": 2, "11": 5, "13": 9}


def sheet(score):
    return fromstring(musicxml_bytes(score))


def texts(element, path):
    return [found.text for found in element.iterfind(f".//{path}")]


def read_back(score):
    return converter.parseData(musicxml_bytes(score).decode(), format="musicxml")


def melody_of(stream):
    notes = stream.stripTies().flatten().getElementsByClass("Note")
    return [
        (n.offset * 480, n.quarterLength * 480, n.nameWithOctave.replace("-", "b"))
        for n in notes
        if n.notehead != "slash"
    ]


@pytest.mark.parametrize(
    ("style", "key", "beats"),
    [("funk", "Ebm", 4), ("swing", "C#", 5), ("ballad", "F dorian", 6), ("folk", "Cb", 3)],
)
def test_the_melody_and_chords_read_back(style, key, beats):
    score = song(style=style, key=Key.parse(key), meter=Meter(beats), length=90)
    stream = read_back(score)
    assert melody_of(stream) == [(n.start, n.length, str(n.pitch)) for n in score.melody]
    bars = stream.parts[0].getElementsByClass("Measure")
    assert [bar.quarterLength for bar in bars] == [beats] * len(score.bars)
    symbols = stream.flatten().getElementsByClass("ChordSymbol")
    roots = {symbol.offset * 480: symbol.root().name.replace("-", "b") for symbol in symbols}
    changes = [c for n, c in enumerate(score.chords) if c.chord != score.chords[n - 1].chord]
    assert [roots[change.tick] for change in changes] == [str(c.chord.root) for c in changes]


def test_every_key_and_mode_has_its_signature_and_needs_no_accidentals():
    for mode in Mode:
        for signature in range(-7, 8):
            key = Key(NoteName(signature + mode.value), mode)
            root = sheet(tune(" ".join(f"{name}4:1" for name in key.scale), key=str(key)))
            assert texts(root, "key/*") == [str(signature), mode.name.lower()]
            assert texts(root, "pitch/step") == [name.letter for name in key.scale]
            assert texts(root, "accidental") == []


def test_accidentals_hold_for_a_bar_and_are_not_repeated_on_a_tie():
    root = sheet(tune("B4:1 B4:1 Bb4:2 F#4:6 F#4:6 F4:2 F4:2", "F | F | F", key="F"))
    shown = [note.findtext("accidental") for note in root.iterfind(".//note[pitch]")]
    assert shown == ["natural", None, "flat", "sharp", None, "sharp", "natural", None]


def test_every_quality_is_a_standard_kind_with_the_right_notes():
    root = sheet(every_quality("Bb"))
    *symbols, inverted, foreign_bass = root.iter("harmony")
    for quality, symbol in zip(QUALITIES, symbols, strict=True):
        assert texts(symbol, "root/*") == ["B", "-1"]
        assert symbol.find("bass") is None
        assert symbol.find("kind").get("text", "") == quality.symbol
        notes = {0} | KINDS[symbol.findtext("kind")]
        for degree in symbol.iter("degree"):
            plain = DOMINANT[degree.findtext("degree-value")]
            notes -= set() if degree.findtext("degree-type") == "add" else {plain}
            if degree.findtext("degree-type") != "subtract":
                notes.add(plain + int(degree.findtext("degree-alter")))
        assert notes == set(quality.semitones), quality
    assert (texts(inverted, "bass/*"), texts(foreign_bass, "bass/*")) == (["G"], ["F", "1"])
    assert "N.C." in texts(root, "words")


@pytest.mark.parametrize("melody", ["C5:8", ""])
def test_a_chord_that_changes_under_a_long_note_keeps_its_beat(melody):
    stream = read_back(tune(melody, "C / F G |")).flatten()
    assert [symbol.offset for symbol in stream.getElementsByClass("ChordSymbol")] == [0, 2, 3]
    assert stream.highestTime == 4


def test_a_length_just_off_the_grid_is_written_as_meant():
    assert texts(sheet(tune(f"C5:{479 / 240}")), "note[pitch]/type") == ["quarter"]


def test_second_beams_and_their_stubs():
    root = sheet(tune("C5:1.5 C5:0.5 C5:1 C5:0.5 C5:0.5"))
    assert [texts(note, "beam") for note in root.iterfind(".//note[pitch]")] == [
        ["begin"], ["end", "backward hook"], ["begin"], ["continue", "begin"], ["end", "end"],
    ]  # fmt: skip


def test_marks_of_a_song():
    score = song(style="swing", tempo=132.5)
    root = sheet(score)
    assert texts(root, "rehearsal") == [section.name for section in score.sections]
    assert {d.get("placement") for d in root.iterfind(".//rehearsal/../..")} == {"above"}
    assert texts(root, "per-minute") == ["132.5"]
    assert "Swing 8ths" in [words.strip() for words in texts(root, "words")]
    slashed = [n for n, bar in enumerate(root.iter("measure")) if texts(bar, "notehead")]
    assert slashed == [bar for section in score.sections for bar in section.open_bars]
    brackets = len(root.findall(".//bracket[@type='start']"))
    assert texts(root, "words").count("Hook") == brackets >= len(score.notes(Role.HOOK)) // 8 > 3
    assert musicxml_bytes(score) == musicxml_bytes(score)


@pytest.mark.parametrize(("horn", "key"), [(Horn.B_FLAT, "B"), (Horn.E_FLAT, "Gm")])
def test_a_horns_sheet_plays_back_in_the_bands_key(horn, key):
    score = song(key=Key.parse(key), length=60)
    heard = melody_of(read_back(written_for(score, horn)).toSoundingPitch())
    assert [name[:-1] for *_, name in heard] == [str(note.pitch.name) for note in score.melody]


def test_a_table_of_measures_is_printed_as_it_was_played():
    bars = list(sheet(table()).iter("measure"))
    assert [bar.findtext(".//beats") for bar in bars] == ["3", "5", "6", "4", "5", None]
    repeats = [[r.get("direction") for r in bar.iter("repeat")] for bar in bars]
    assert repeats == [["forward", "backward"], [], [], [], [], []]
    assert texts(bars[1], "note[pitch]/type") == ["quarter", "quarter", "half"]
    assert texts(bars[2], "note[rest]/type") == ["half", "quarter"]
    assert len(bars[3].findall("note/chord")) == 4
    assert texts(bars[2], "rehearsal") == ["Bo <b>"]


def test_players_who_share_a_section_are_named_at_their_turns():
    score = table()
    together = replace(score.sections[0], name="Everyone", bars=range(5))
    assert texts(sheet(replace(score, sections=(together,))), "words") == ["Ana", "Bo <b>"]


def test_a_low_passage_takes_the_bass_clef():
    assert texts(sheet(tune("C3:4 G3:4")), "clef/sign") == ["F"]


def test_any_title_stays_text():
    title = "<夜> & שיר\x07\uffff"
    assert texts(sheet(replace(tune(), title=title)), "work-title") == ["<夜> & שיר"]


@pytest.mark.live
@pytest.mark.parametrize("name", ["qualities", "table", "horn"])
def test_musescore_opens_it(tmp_path, name):
    score = {
        "qualities": every_quality,
        "table": table,
        "horn": lambda: written_for(song(style="funk", meter=Meter(5)), Horn.E_FLAT),
    }[name]()
    (tmp_path / "in.musicxml").write_bytes(musicxml_bytes(score))
    done = subprocess.run(
        [needs.program("musescore3", "mscore3"), "-o", "out.mscx", "in.musicxml"],
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen", "HOME": str(tmp_path)},
        cwd=tmp_path, capture_output=True, text=True, timeout=120, check=True,
    )  # fmt: skip
    assert "not a valid" not in done.stderr + done.stdout
    opened = parse(tmp_path / "out.mscx").getroot()
    assert len(opened.findall(".//Measure")) == len(sheet(score).findall(".//measure"))
    assert not opened.findall(".//Measure[@len]")  # no bar is too long or too short
    if name == "qualities":
        shown = [symbol.findtext("name", "") for symbol in opened.iter("Harmony")]
        common = [q.symbol.replace("6/9", "69") for q in COMMON_QUALITIES]
        assert shown[: len(common)] == common
        # It has its own names for some others, such as 7b9add13.
        meant = [Quality.parse(name).degrees for name in shown[: len(QUALITIES)]]
        assert meant == [quality.degrees for quality in QUALITIES]
    if name == "horn":
        assert texts(opened, "Note/velocity").count("1") == texts(sheet(score), "notehead").count(
            "slash"
        )


@pytest.mark.parametrize(
    ("lengths", "types", "triplets"),
    [
        ([160, 160, 160, 1440], "eighth eighth eighth half", 1),
        ([320, 320, 320, 960], "quarter quarter quarter half", 1),
        ([320, 160, 80, 80, 80, 240, 960], "quarter eighth 16th 16th 16th eighth half", 2),
        ([640, 160, 160, 960], "quarter eighth eighth eighth half", 1),
    ],
)
def test_triplets_are_written_as_triplets(lengths, types, triplets):
    score = tune(" ".join(f"C5:{length / 240}" for length in lengths))
    root = sheet(score)
    assert texts(root, "note[pitch]/type") == types.split()
    marks = [mark.get("type") for mark in root.iter("tuplet")]
    assert marks == ["start", "stop"] * triplets
    assert [length for _, length, _ in melody_of(read_back(score))] == lengths


def test_a_compound_meter_is_written_in_dotted_quarters():
    score = replace(tune("C5:3 -:3 D5:2 E5:4"), bars=(Meter(12, 8),), tempo=90, slows_from=1440)
    root = sheet(score)
    values = [note.findtext("type") + "." * len(note.findall("dot")) for note in root.iter("note")]
    assert values == ["quarter.", "quarter.", "quarter", "eighth", "quarter."]
    assert (texts(root, "per-minute"), len(root.findall(".//beat-unit-dot"))) == (["60"], 1)
    assert "rit." in texts(root, "words")


def test_a_harmony_is_printed_small_for_as_long_as_it_is_sung():
    score = tune("E4:8 G4:8", "C F | G")
    voice = Part("Harmony", Role.HARMONY, Sound(), notes("G#4:4 -:4 D4:8"))
    score = replace(score, parts=(*score.parts, voice))
    heads = [
        (
            *texts(head, "step"),
            head.findtext("type"),
            head.find("type").get("size"),
            [tied.get("type") for tied in head.iter("tie")],
            head.findtext("accidental"),
        )
        for head in sheet(score).iter("note")
    ]
    assert heads == [
        ("E", "half", None, ["start"], None),
        ("G", "half", "cue", [], "sharp"),
        ("E", "half", None, ["stop"], None),
        ("G", "whole", None, [], "natural"),
        ("D", "whole", "cue", [], None),
    ]
    assert texts(sheet(written_for(score, Horn.B_FLAT)), "step") == ["F", "A"]
