"""The way back: our own exports, those that a DAW has edited, anyone's, and a recorded take."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

import pytest

from companion.importing import import_passage, import_song
from companion.overdubs.options import BarRange
from companion.songs.options import NO_FLAGS, SongFlags
from companion.sources import GameSource, Source
from companion.storage.records import Record
from generators.analysis.corrections import Corrections
from generators.arrange.assemble import assemble
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.performance import Lyric, Marker, Track
from generators.music.pitch import Key
from generators.perform.tracks import perform
from generators.songwriting.lyrics import plain_line
from midi_out.smf.stamps import stamped
from midi_out.smf.write import midi_bytes
from tests.companion.songs.records import edit, kept
from tests.recordings import hummed
from tests.sketches import BAR, comping, line, part, sketch
from tests.songs import song, well_played

ROOT = Path(__file__).parents[3]
FORMATS = ROOT / "tests" / "formats"
VERSE = "C5 - C5 D5 | E5 - - C5 | F5 - E5 D5 | D5 - - . | "
VERSE += "C5 - C5 D5 | E5 - C5 A4 | A4 - B4 B4 | C5 - - . "
CHORUS = "A5 A5 A5 G5 | G5 - E5 G5 | A5 A5 C6 A5 | G5 - - . | "
CHORUS += "A5 A5 A5 F5 | G5 - E5 C5 | D5 E5 D5 B4 | C5 - - . "
VERSE_CHORDS, CHORUS_CHORDS = (
    "C | Am | F | G | C | Am | F G | C | ",
    "F | C | F | G | F | C | G | C | ",
)


def facts(score):
    """What has to come back."""
    chords = [[change.tick, change.symbol] for change in score.chords]
    return {
        "key": str(score.key),
        "tempo": score.tempo,
        "style": score.style,
        "bars": list(map(str, score.bars)),
        "sections": [[section.kind.value, len(section.bars)] for section in score.sections],
        "chords": [c for n, c in enumerate(chords) if not n or chords[n - 1][1] != c[1]],
        "melody": [[note.start, note.length, note.pitch.midi] for note in score.melody],
    }


@pytest.fixture
def imported(tmp_path):
    def imported(performance, **corrections):
        (tmp_path / "in.mid").write_bytes(midi_bytes(performance))
        (tmp_path / "song.txt").unlink(missing_ok=True)
        return import_song(tmp_path / "in.mid", tmp_path / "song.txt", Corrections(**corrections))

    return imported


@cache
def pop():
    return song(well_played(3), style="pop", key=Key.parse("C"), length=60)


def form(made):
    return [(section.kind.value, section.bars) for section in made.sections]


@pytest.mark.parametrize("name", ["export-1", "export-maids-1"])
def test_an_export_of_the_first_release_comes_back_note_for_note(tmp_path, name):
    import_song(FORMATS / f"{name}.mid", tmp_path / "song.txt")
    expected = json.loads((FORMATS / f"{name}.json").read_text())
    assert not Source.open(tmp_path / "song.txt").song.tracks
    assert facts(Source.open(tmp_path / "song.txt").score()) == expected


@pytest.mark.parametrize(
    ("style", "meter", "humanize"),
    [("funk", None, True), ("swing", "3/4", False), ("soul", None, False), ("rock", "5/4", True)],
)
def test_an_export_of_today_comes_back_note_for_note(imported, style, meter, humanize):
    score = song(well_played(1), style=style, meter=meter and Meter.parse(meter), length=60)
    played = perform(score, humanize)
    done = imported(stamped(played, played.tracks))
    assert not done.song.tracks
    assert (facts(assemble(done.song)), done.notices) == (facts(score), ())
    assert {len(s) for section in done.song.sections for s in section.melody.statements} == {8}


def test_words_come_back_under_their_notes(imported):
    source = Source.open(ROOT / "examples" / "quarry-street.txt")
    back = assemble(imported(source.performance()).song)
    assert back.syllables == source.score().syllables != ()


def test_a_file_that_a_daw_saved_without_names_or_chords(imported):
    played = perform(pop())
    tracks = tuple(
        Track(f"Inst {n}", tuple(event._replace(tick=event.tick * 2) for event in track.events))
        for n, track in enumerate(played.tracks)
    )
    markers = tuple(marker._replace(tick=marker.tick * 2) for marker in played.markers)
    saved = replace(played, resolution=960, length=2 * played.length, tempos=played.tempos[:1])
    back = assemble(imported(replace(saved, tracks=tracks, markers=markers, chords=())).song)
    for fact in ("key", "sections", "melody"):
        assert facts(back)[fact] == facts(pop())[fact]


def test_what_was_edited_in_a_daw_wins_over_the_chord_symbols(imported):
    played, verse = perform(pop()), next(s for s in pop().sections if s.kind.value == "Verse")
    bar = range(pop().span(verse).start, pop().span(verse).start + BAR)
    first = next(note for note in pop().melody if note.start in bar)

    def edited(track):
        notes = [n._replace(pitch=90) if n.start == first.start else n for n in track.notes]
        if track.name not in ("Hook", "Lead"):
            notes = [
                note for note in track.notes if note.end <= bar.start or note.start >= bar.stop
            ]
        return Track.of(track.name, notes)

    new = part("Keys", comping("Ab", start=bar.start, channel=12))
    done = imported(replace(played, tracks=(*map(edited, played.tracks), new)))
    back = facts(assemble(done.song))
    assert [bar.start, "Ab"] in back["chords"] and "no longer fit" in done.notices[0]
    assert [c for c in back["chords"] if c[0] > bar.stop] == [
        c for c in facts(pop())["chords"] if c[0] > bar.stop
    ]
    assert [n for n in back["melody"] if n not in facts(pop())["melody"]] == [
        [first.start, first.length, 90]
    ]


def test_a_file_that_was_transposed_in_a_daw_gets_its_new_key(imported):
    played = perform(pop())
    tracks = tuple(
        Track.of(t.name, [n._replace(pitch=n.pitch + 3 * (n.channel != 9)) for n in t.notes])
        for t in played.tracks
    )
    back = assemble(imported(replace(played, tracks=tracks)).song)
    assert str(back.key) == "Eb major"
    assert [note.pitch.midi - 3 for note in back.melody] == [n.pitch.midi for n in pop().melody]


def anyones(**more):
    tune = line(f". . . . . . . . . . . . . . . G4 {VERSE}{CHORUS}{VERSE}{CHORUS}")
    chords = comping("C | G | C | G | " + (VERSE_CHORDS + CHORUS_CHORDS) * 2)
    return sketch(part("Voice", tune), part("Keys", chords), **more)


def test_the_form_of_anyones_file_is_found_from_what_repeats(imported):
    done = imported(anyones())
    assert form(done.song) == [("Intro", 4), *[("Verse", 8), ("Chorus", 8)] * 2]
    text = done.record.text
    assert "verse-chords: C | Am | F | G | C | Am | F G | C" in text
    assert "verse-1-melody: (G4q) C5h C5q D5q | E5h. C5q" in text and "intro-melody: none" in text


def test_markers_name_the_sections(imported):
    names = ((0, "Start"), (4, "[Couplet]"), (12, "Pre-Chorus"), (20, "3. Refrain"), (28, "Coda"))
    done = imported(anyones(markers=tuple(Marker(bar * BAR, name) for bar, name in names)))
    kinds = ["Intro", "Verse", "Pre-chorus", "Chorus", "Outro"]
    assert [kind for kind, _ in form(done.song)] == kinds


@pytest.mark.parametrize(
    "texts",
    [
        ("Hel", "lo ", "wide ", "world\r"),
        ("/Hel", "lo", " wide", " world"),
        ("Hel-", "lo", "wide", "world"),
    ],
)
def test_the_words_of_anyones_file(imported, texts):
    lyrics = tuple(map(Lyric, (0, 960, 1440, 3360), texts))
    done = imported(sketch(part("Voice", line(VERSE)), lyrics=lyrics))
    sung = [(s.start, s.text) for s in assemble(done.song).syllables]
    assert sung == [(0, "Hel"), (960, "lo"), (1440, "wide"), (3360, "world")]


@pytest.mark.parametrize(
    ("texts", "words"),
    [
        (["nine", "ty-", "nine", "teen "], ["nine", "ty-", "nine", "teen"]),
        (["cent-", "qua", "tor", "ze "], ["cent-", "qua", "tor", "ze"]),
        (["burn-", "ing ", "can-", "dle "], ["burn", "ing", "can", "dle"]),
    ],
)
def test_a_hyphen_is_printed_if_most_syllables_are_joined_without_one(imported, texts, words):
    lyrics = tuple(map(Lyric, (0, 960, 1440, 3360), texts))
    done = imported(sketch(part("Voice", line(VERSE)), lyrics=lyrics))
    assert [sung.text for sung in assemble(done.song).syllables] == words


def test_a_dash_between_two_words_does_not_join_them(imported):
    lyrics = tuple(map(Lyric, (0, 960, 1440, 3360), ["burn", "ing - ", "can", "dle "]))
    done = imported(sketch(part("Voice", line(VERSE)), lyrics=lyrics))
    lines = [plain_line(text) for section in done.song.sections for text in section.lyrics]
    assert lines == ["burning candle"]


def loosely(notes, swing=0, seed=1):
    """As a hand plays: up to 30 ticks out, and not quite legato."""
    dice = Random(seed)
    return [
        note._replace(
            start=max(0, note.start + swing * (note.start % 480 > 0) + dice.randint(-30, 30)),
            end=note.end + swing * (note.end % 480 > 0) - dice.randint(20, 70),
        )
        for note in notes
    ]


@pytest.mark.parametrize("swing", [0, 75])
def test_a_tune_that_was_played_by_hand_is_written_plainly_and_gets_chords(imported, swing):
    tune = line(VERSE + CHORUS, unit=240)
    score = assemble(imported(sketch(part("Piano", loosely(tune, swing))), meter=Meter()).song)
    assert [(note.start, note.end) for note in score.melody] == [note[:2] for note in tune]
    assert (score.swing.ratio > 0.6, score.chords[0].symbol) == (bool(swing), "C")


@pytest.mark.parametrize(
    ("meter", "unit", "written", "tempo"), [("2/2", 480, "4/4", 100), ("7/8", 240, "7/4", 200)]
)
def test_a_meter_that_the_band_lacks_is_written_in_quarters(imported, meter, unit, written, tempo):
    tune = line("C5 D5 E5 F5 G5 E5 D5 " * 4, unit=unit)
    made = imported(sketch(part("Voice", tune), meters=[(0, meter)])).song
    assert (str(made.meter), made.tempo) == (written, tempo)
    assert [note.start for note in assemble(made).melody] == list(range(0, 28 * 480, 480))


def test_chords_alone_get_a_melody_and_a_line(imported):
    done = imported(sketch(part("Keys", comping(VERSE_CHORDS))))
    assert not done.song.sections[0].own.typed_bars and "No melody was found" in done.notices[0]
    assert assemble(done.song).melody


def test_a_section_that_changes_meter_can_be_edited_and_kept(tmp_path):
    before = import_song(FORMATS / "export-maids-1.mid", tmp_path / "song.txt")
    verse = next(s for s in before.song.sections if len(set(s.meters)) > 1)
    record = edit(
        edit(before.record, "set_note", section=verse.id, index=0, pitch="C6"),
        "add_section",
        place=0,
        kind="verse",
        bars=4,
    )
    after = GameSource(kept(record, key=before.song.key), NO_FLAGS).song
    moved = after.sections[1 + before.song.sections.index(verse)]
    assert (moved.meters, moved.chords) == (verse.meters, verse.chords)
    assert (str(moved.notes[0].pitch), moved.notes[1:]) == ("C6", verse.notes[1:])


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("verse-meter: 4/4 | 7/8", "line 4: The band cannot play 7/8, in bar 2"),
        (
            "verse-meter: 4/4 | 2/4\nverse-melody: C4w | C4w",
            "Bar 2 of the melody is too long for 2/4",
        ),
        ("verse-meter: 4/4 | 2/4", "nothing is composed for such a section"),
    ],
)
def test_mistakes_with_a_sections_meters(lines, cause):
    record = Record.parse(Path("song.txt"), f"game: song\nform: verse (2)\nkey: C\n{lines}")
    with pytest.raises(CompanionError, match=cause):
        GameSource(record, NO_FLAGS).score()


def test_a_passage_of_a_take_becomes_one_sections_melody_in_the_songs_key(tmp_path):
    record = tmp_path / "song.txt"
    (tmp_path / "in.mid").write_bytes(midi_bytes(anyones()))
    before = import_song(tmp_path / "in.mid", record).song
    in_d = perform(Source.open(record, SongFlags(key=Key.parse("D"))).score())
    lick = line("A4 | D5 F#5 A5 - | B5 A5 F#5 .", start=8 * BAR - 480, channel=12)
    take = replace(in_d, tracks=(*in_d.tracks, part("Take", loosely(lick))))
    (tmp_path / "take.mid").write_bytes(midi_bytes(take))
    done = import_passage(tmp_path / "take.mid", record, "Verse 2", BarRange(9, 10))
    assert "verse-2-melody: (G4q) C5q E5q G5h | A5q G5q E5q rq" in record.read_text()
    assert "moved into the song's C major" in done.notices[0]
    for old, new in zip(before.sections, done.song.sections, strict=True):
        assert (old.chords, old.bars) == (new.chords, new.bars)
        assert (old.notes == new.notes) == (old.id != "verse-2")


def test_a_hummed_tune_becomes_a_song_or_a_sections_melody(tmp_path):
    tune = line(VERSE.replace(".", "-"))
    low = [(note.pitch - 22, (note.end - note.start) / 480) for note in tune]
    memo = hummed(low).saved(tmp_path / "memo.wav")
    alone = import_song(memo, tmp_path / "alone.txt").song
    assert (str(alone.key), alone.tempo) == ("D major", pytest.approx(96, abs=2))
    sung = [(note.start, note.pitch.midi + 22) for note in assemble(alone).melody]
    assert sung == [(note.start, note.pitch) for note in tune]
    assert alone.sections[0].chords[0].symbol == "D"

    (tmp_path / "in.mid").write_bytes(midi_bytes(anyones()))
    import_song(tmp_path / "in.mid", tmp_path / "song.txt")
    chorus = import_passage(memo, tmp_path / "song.txt", "chorus-2").song.sections[-1]
    assert [(note.start, note.pitch.midi) for note in chorus.notes] == sung


def test_a_file_that_ignores_its_click_is_written_on_its_own_beats(imported):
    band = (line(VERSE), comping(VERSE_CHORDS))
    slow = [[n._replace(start=n.start * 9 // 7, end=n.end * 9 // 7) for n in t] for t in band]
    made = imported(sketch(part("Voice", slow[0]), part("Keys", slow[1]), tempos=[(0, 120)])).song
    assert (made.tempo, form(made)) == (93, [("Verse", 8)])
    assert [note.start for note in made.sections[0].notes] == [note.start for note in band[0]]


def test_the_command(run, tmp_path):
    (tmp_path / "demo.mid").write_bytes(midi_bytes(anyones()))
    done = run("import", "demo.mid", "-o", "song.txt", "--style", "folk")
    assert done.stdout.splitlines() == [
        "Wrote song.txt: C major, 100 bpm, 36 bars, as folk.",
        "Form: Intro, Verse 1, Chorus, Verse 2, Chorus 2.",
    ]
    shown = json.loads(run("show", "song.txt", "--json").stdout)
    assert (shown["game"], shown["title"], shown["style"]) == ("song", "Sketch", "folk")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("demo.mid -o mine.txt", "is there already"),
        ("demo.mid -o demo.mid", "has to end in .txt"),
        ("mine.txt -o new.txt", "not a MIDI file"),
        ("drums.mid -o new.txt", "only drums"),
        ("demo.mid -o new.txt --bars 1-4", "needs --section"),
        ("demo.mid -o new.txt --style polka", "polka"),
        ("demo.mid -o mine.txt --section bridge", "no section 'bridge'. Choose from: verse-1"),
        ("demo.mid -o mine.txt --section verse --bars 90-99", "no bar 90"),
        ("demo.mid -o mine.txt --section verse --bars 1-2", "No melody starts in bars 1 to 2"),
        ("demo.mid -o mine.txt --section verse --meter 3/4", "the song is in 4/4"),
    ],
)
def test_mistakes_change_nothing(run, tmp_path, arguments, cause):
    (tmp_path / "demo.mid").write_bytes(midi_bytes(anyones()))
    (tmp_path / "drums.mid").write_bytes(midi_bytes(sketch(part("Kit", line("C2 D2", channel=9)))))
    (tmp_path / "mine.txt").write_text("game: song\nform: verse (4)\nverse-chords: C | G\n")
    before = {path: path.read_bytes() for path in tmp_path.glob("*.*")}
    done = run("import", *arguments.split(), status=2 if "needs" in cause else 1)
    assert cause in done.stderr
    assert {path: path.read_bytes() for path in tmp_path.glob("*.*")} == before
