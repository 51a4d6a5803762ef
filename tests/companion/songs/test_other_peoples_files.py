"""Importing what other programs write: karaoke, expressive keyboards, samplers and DAWs."""

from pathlib import Path

import mido
import pytest
from click.testing import CliRunner

from companion.cli.commands.import_ import import_
from companion.demos.choices import DemoChoices, choices_path
from companion.demos.opening import open_demo
from companion.importing import import_song
from companion.sources import Source
from generators.analysis.corrections import Corrections, FirstBar
from generators.arrange.assemble import assemble
from generators.music.errors import CompanionError
from generators.music.performance import PlayedNote
from generators.songwriting.lyrics import plain_line
from midi_out.parts import find_parts
from midi_out.smf.carry_over import carry_over
from midi_out.smf.read import parse_midi
from midi_out.smf.write import midi_bytes
from tests.midicsv import of_kind, rows
from tests.other_peoples import (
    CHORDS,
    CUE,
    LINES,
    LYRIC,
    MARKER,
    NAME,
    NOTES,
    PITCHES,
    TEXT,
    TUNE,
    WORDS,
    content,
    expressively,
    meta,
    piano,
    played,
    sent,
    syllables,
    track,
    under,
)
from tests.sketches import BAR, comping, line

OTHER_LINES = (
    "Win-ter com-ing on the wind, leaves are gone and woods are thinned",
    "Light-ing all the lamps at four, put the dog in, bolt the door",
)
STARTS = [note.start for note in NOTES]
LOWER_ZONE, UPPER_ZONE = "b0 65 00, b0 64 06, b0 06 0f", "bf 65 00, bf 64 06, bf 06 08"


@pytest.fixture
def imported(tmp_path):
    def imported(data, **corrections):
        (tmp_path / "in.mid").write_bytes(data)
        return import_song(tmp_path / "in.mid", tmp_path / "song.txt", Corrections(**corrections))

    return imported


def voice(*events, name="Flute", notes=NOTES):
    return track(name, *events, played(notes))


def words(done):
    return [plain_line(text) for section in done.song.sections for text in section.lyrics]


def sung_at(done):
    return [syllable.start for syllable in assemble(done.song).syllables]


def pitches(done):
    return [note.pitch.midi for note in assemble(done.song).melody]


def chart(done):
    return " | ".join(change.symbol for change in assemble(done.song).chords)


def form(done):
    return [section.bars for section in done.song.sections]


def read(data):
    return parse_midi(Path("in.mid"), data)


KAR_HEADER = [meta(0, TEXT, text) for text in ("@KMIDI KARAOKE FILE", "@TThe Mill", "@TSomeone")]
KAR = syllables(after="", before=" ", opening="/", closing="")
XF = syllables(after="^", opening="<", closing="/")
KARAOKE = {
    "RP-017": [*under(syllables(closing="")), meta(STARTS[13], LYRIC, "\r")],
    "Soft Karaoke": [*KAR_HEADER, *under(KAR, kind=TEXT)],
    "Soft Karaoke with no header": [meta(0, TEXT, "words track"), *under(KAR, kind=TEXT)],
    "Soft Karaoke in both kinds of event": [*KAR_HEADER, *under(KAR, kind=TEXT), *under(KAR)],
    "RP-026": [
        *(meta(0, LYRIC, tag) for tag in ("{@LATIN}", "{#Title=The Mill}{#Artist=Me}", "{#}")),
        *under(["Wa[wo", "h]ter ", *syllables(closing="\\r")[2:]]),
    ],
    "XF": [meta(0, CUE, "$Lyrc:1:0:L1"), *under([XF[0], "ter%", *XF[2:]])],
    "XF with no cue": under(XF),
    "chords among the words": [
        *under(syllables()),
        *(meta(n * BAR, LYRIC, f"%{c}") for n, c in enumerate(CHORDS.split(" | "))),
    ],
    "labels": [meta(0, LYRIC, "[Verse 1]"), meta(0, LYRIC, "{F}"), *under(syllables())],
    "doubled": under(syllables()) + under(syllables()),
    "a line to an event": [meta(n * 4 * BAR, LYRIC, f"{text}\n") for n, text in enumerate(WORDS)],
}


@pytest.mark.parametrize("events", KARAOKE.values(), ids=KARAOKE)
def test_words_come_in_once_and_without_marks_with_a_syllable_to_a_note(imported, events):
    done = imported(content(voice(events), piano()))
    assert (words(done), sung_at(done), done.notices) == (WORDS, STARTS, ())
    assert chart(done) == CHORDS


@pytest.mark.parametrize("kind", ["Soft Karaoke", "RP-026"])
def test_a_karaoke_file_has_its_title_among_its_words(kind):
    conductor = [meta(0, NAME, "Soft Karaoke")]
    song = read(content(track("Words", KARAOKE[kind]), voice(), conductor=conductor)).performance
    assert song.title == "The Mill"
    assert "".join(lyric.text for lyric in song.lyrics).split() == " ".join(WORDS).split()


def test_yamahas_chunk_of_words(imported):
    chunk = content(conductor=KARAOKE["XF"])[14:].replace(b"MTrk", b"XFKM")
    done = imported(content(voice(), piano()) + chunk)
    assert (words(done), done.notices) == (WORDS, ())


def test_remarks_are_no_words():
    remarks = [meta(n * BAR, TEXT, "Reset the volume here") for n in range(8)]
    assert read(content(voice(remarks))).performance.lyrics == ()


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Ти-хо пле-щет-ся во-да, го-лу-ба-я лен-точ-ка"),
        ("koi8-r", "Ти-хо пле-щет-ся во-да, го-лу-ба-я лен-точ-ка"),
        ("gbk", "小-河-的-水-流-过-山-下-我-的-家-门-前-面"),
        ("big5", "小-河-的-水-流-過-山-下-我-的-家-門-前-面"),
        ("cp932", "か-わ-の-み-ず-が-な-が-れ-て-い-く-よ-ね"),
        ("cp932", "山-の-川-が-静-か-に-流-れ-て-行-く-朝-に"),
        ("euc-kr", "작-은 강-물 흘-러-서 우-리 집-에 오-는-데"),
        ("cp1252", "L’eau des-cend près du châ-teau, l’é-té dé-jà s’en al-lait"),
    ],
)
def test_all_of_a_files_text_has_one_encoding(imported, encoding, text):
    events = under(syllables([text]), NOTES[:14], encoding=encoding)
    done = imported(content(voice(events), piano()))
    assert (words(done), sung_at(done)) == ([text.replace("-", "")], STARTS[:14])
    assert ["‹encoding›" in notice for notice in done.notices] == [True]


def test_an_encoding_that_is_given_is_obeyed(tmp_path):
    title = [meta(0, NAME, "Żółw", "iso-8859-2")]
    (tmp_path / "in.mid").write_bytes(content(voice(), conductor=title))
    arguments = [str(tmp_path / "in.mid"), "-o", str(tmp_path / "song.txt"), "--encoding"]
    assert CliRunner().invoke(import_, [*arguments, "latin2"]).exit_code == 0
    assert Source.open(tmp_path / "song.txt").score().title == "Żółw"


@pytest.mark.parametrize("encoding", ["klingon", "base64", "utf-16", "idna", "a\0"])
def test_what_is_no_encoding_is_refused(imported, encoding):
    with pytest.raises(CompanionError, match="is no encoding"):
        imported(content(voice()), encoding=encoding)


def test_our_own_words_come_back_whatever_signs_they_have(tmp_path):
    text = "Żal {no} [x] %C a^ b^ /c \\d"
    lines = (
        f"form: verse (2)\nverse-melody: C4q D4q E4q F4q | G4q F4q E4q D4q\nverse-lyrics: {text}"
    )
    (tmp_path / "ours.txt").write_text(f"game: song\nkey: C\n{lines}", "utf-8")
    data = midi_bytes(Source.open(tmp_path / "ours.txt").performance())
    assert "".join(lyric.text for lyric in read(data).performance.lyrics) == f"{text} \r"
    assert len(of_kind(rows(data), "Lyric_t")) == 9  # the line's end is an event of its own


def test_backing_singers_are_named_and_left_out(imported):
    held = line("G5 - - - " * 8, channel=2)
    choir = track("", under(["ooh "] * 8, held), played(held))
    done = imported(content(choir, voice(under(syllables())), piano()))
    assert (words(done), pitches(done)) == (WORDS, PITCHES)
    assert done.notices == ("The file has a second singer, who is left out.",)


def test_the_melody_track_that_is_named_brings_its_own_words(imported):
    lower = [note._replace(pitch=note.pitch - 12, channel=2) for note in NOTES]
    tenor = voice(under(syllables(OTHER_LINES)), name="Tenor", notes=lower)
    done = imported(content(voice(under(syllables()), name="Lead"), tenor), melody_track="Tenor")
    assert words(done)[0].startswith("Winter coming")


def test_singers_who_take_turns_make_one_melody(imported):
    texts, later = syllables(), [note._replace(channel=2) for note in NOTES[14:]]
    her = voice(under(texts[:14], NOTES[:14]), name="Ana", notes=NOTES[:14])
    him = voice(sent(0, "c2 41"), under(texts[14:], later), name="Ben", notes=later)
    done = imported(content(her, him, piano()))
    assert (words(done), pitches(done), done.notices) == (WORDS, PITCHES, ())


def test_of_verses_under_the_same_notes_the_first_is_taken(imported):
    done = imported(content(voice(under(syllables()), under(syllables(OTHER_LINES))), piano()))
    assert (words(done), sung_at(done)) == (WORDS, STARTS)
    assert "a second verse" in done.notices[0]


def test_the_line_that_carries_the_words_is_the_melody(imported):
    busy = track("Solo", played(line("C6 D6 E6 F6 G6 A6 B6 C7 " * 8, unit=240, channel=2)))
    done = imported(content(track("Words", under(syllables())), busy, voice(), piano()))
    assert pitches(done) == PITCHES


def test_words_that_start_late_stay_on_their_notes(imported):
    done = imported(content(voice(under(syllables(LINES[1:]), NOTES[14:])), piano()))
    assert (words(done), sung_at(done)) == (WORDS[1:], STARTS[14:])


def test_words_with_no_melody_are_kept(imported):
    done = imported(content(track("Words", under(syllables())), piano()))
    assert words(done) == WORDS


def test_credits_far_from_any_note_are_named(imported):
    late = line(TUNE, start=4 * BAR)
    events = [meta(0, LYRIC, "Typed by Kim\r"), *under(syllables(), late)]
    done = imported(content(voice(events, notes=late), piano(start=4 * BAR)))
    assert words(done) == WORDS and "Typed by Kim" in done.notices[0]


MPE = {
    "a lower zone": [*sent(0, LOWER_ZONE), *expressively(NOTES, range(1, 16))],
    "an upper zone": [*sent(0, UPPER_ZONE), *expressively(NOTES, range(14, 6, -1))],
    "no zone declared": expressively(NOTES, range(1, 16)),
    # 341 steps of the wheel are two of its 48 semitones.
    "bent notes": [
        *sent(0, LOWER_ZONE),
        *expressively([n._replace(pitch=n.pitch - 2) for n in NOTES], range(1, 16), "55 42"),
    ],
}


@pytest.mark.parametrize("events", MPE.values(), ids=MPE)
def test_an_mpe_keyboard_is_one_pitched_part(imported, events):
    data = content(track("Keys", events), piano(), track("Kit", sent(0, "99 24 50, 89 24 00")))
    file = read(data)
    keys, _, _ = file.performance.tracks
    assert [note.pitch for note in keys.notes] == PITCHES
    assert len({note.channel for note in keys.notes} - {9}) == 1
    rest = read(carry_over(file, leave_out=keys)).performance.tracks
    assert [own.name for own in rest] == ["Piano", "Kit"]
    done = imported(data)
    assert (pitches(done), chart(done)) == (PITCHES, CHORDS)


def test_an_mpe_keyboard_that_a_daw_split_into_a_track_for_each_channel(imported):
    tracks = [track("", expressively(NOTES[n::15], [n + 1])) for n in range(15)]
    assert pitches(imported(content(*tracks, conductor=sent(0, LOWER_ZONE)))) == PITCHES


def test_a_band_in_one_track_is_no_mpe_keyboard():
    sounds = [event for n in range(8, 12) for event in sent(0, f"c{n:x} {n:02x}")]
    band = read(content(track("", sounds, expressively(NOTES, range(8, 12))))).performance
    assert [own.notes[0].channel for own in band.tracks] == [8, 9, 10, 11]


@pytest.mark.parametrize("step", [80, 160, 320, 640])
@pytest.mark.parametrize("bars", [1, 4])
def test_triplets_are_no_swing(imported, step, bars):
    figure = [PlayedNote(n * step, n * step + step, 64 + n, 90, 0) for n in range(3)]
    notes = [
        n._replace(start=n.start + bar * BAR, end=n.end + bar * BAR)
        for bar in range(bars)
        for n in figure
    ]
    notes += [note for note in NOTES if note.start >= bars * BAR]
    score = assemble(imported(content(voice(notes=notes), piano())).song)
    assert [note.start for note in score.melody] == [note.start for note in notes]
    assert (score.swing.ratio, score.style) == (0.5, "pop")


@pytest.mark.parametrize("names", [["Hook"], ["Hook", "Lead"]])
def test_a_track_named_hook_does_not_take_the_singers_place(imported, names):
    riff = line(". . . E6 " * 8, channel=2)
    riffs = [track(name, sent(0, "c2 51"), played(riff)) for name in names]
    assert pitches(imported(content(voice(name="Vocals"), *riffs, piano()))) == PITCHES


def twice(*markers):
    conductor = [meta(round(bar * BAR), MARKER, name) for bar, name in markers]
    tune = voice(notes=line(f"{TUNE} {TUNE}"))
    return content(tune, piano(f"{CHORDS} | {CHORDS}"), conductor=conductor)


def test_markers_that_are_chords_name_chords(imported):
    symbols = ["C", "Fmaj7", "G", "C", "Am", "F", "G7", "C"] * 2
    done = imported(twice(*enumerate(symbols)))
    assert form(done) == [8, 8] and chart(done).startswith("C | Fmaj7 | G | C | Am | F | G7")


@pytest.mark.parametrize(
    "markers",
    [
        [(0, "loopStart"), (2.3, "bad note"), (5, "punch in"), (12, "fix the chorus")],
        [(1, "Marker 1"), (2, "Marker 2"), (14, "loud")],
        [(0, "Verse"), (4, "solo too loud?"), (8, "Verse 2"), (10, "breath")],
    ],
)
def test_memos_are_named_and_start_no_section(imported, markers):
    done = imported(twice(*markers))
    assert form(done) == [8, 8] and repr(markers[1][1]) in done.notices[0]


@pytest.mark.parametrize("names", ["ABA", ["Anfang", "Mitte", "Schluss"]])
def test_rehearsal_marks_and_other_names_start_sections(imported, names):
    assert form(imported(twice(*zip((0, 4, 12), names, strict=True)))) == [4, 8, 4]


@pytest.mark.parametrize(("key", "length"), [(1, BAR), (18, 200), (25, 60), (120, 200)])
def test_keyswitches_are_not_heard(imported, key, length):
    switches = [PlayedNote(n * BAR, n * BAR + length, key, 100, 0) for n in range(8)]
    done = imported(content(voice(played(switches)), piano()))
    assert (pitches(done), chart(done)) == (PITCHES, CHORDS)
    assert "keyswitches" in done.notices[0]


@pytest.mark.parametrize(
    ("messages", "semitones"),
    [
        ("e0 7f 7f", 2),
        ("b0 65 00, b0 64 00, b0 06 0c, e0 00 20", -6),
        ("b0 65 00, b0 64 02, b0 06 43", 3),
        ("b0 65 00, b0 64 02, b0 63 01, b0 06 43", 0),  # the data is for another parameter
        ("e0 7f 7f, b0 79 00", 0),
        ("f0 7f 7f 04 04 00 3b f7", -5),
    ],
)
def test_a_note_has_the_pitch_that_sounds(imported, messages, semitones):
    done = imported(content(voice(sent(0, messages))))
    assert pitches(done) == [pitch + semitones for pitch in PITCHES]


def test_a_scoop_is_no_note_but_a_bend_that_is_held_is_one(imported):
    scoop = [*sent(0, "e0 00 00"), *sent(60, "e0 00 40")]
    bend = [*sent(BAR + 1440, "e0 7f 7f"), *sent(2 * BAR - 1, "e0 00 40")]
    done = imported(content(voice(scoop, bend), piano()))
    assert pitches(done) == [*PITCHES[:7], PITCHES[6] + 2, *PITCHES[7:]]


@pytest.mark.parametrize("has_band", [True, False])
@pytest.mark.parametrize("upbeat", [240, 480, 960])
def test_a_pickup_in_a_file_whose_events_are_all_a_tick_late(imported, upbeat, has_band):
    first = upbeat + 1
    tune = [PlayedNote(1, first, 67, 105, 0)] + [
        note._replace(velocity=80 if (note.start - first) % BAR else 105)
        for note in line(TUNE, start=first)
    ]
    oom_pah = [
        note._replace(start=note.start + beat * 480, end=note.start + beat * 480 + 240)
        for note in comping(CHORDS, first)
        for beat in range(4)
        if (note.pitch < 48) == (beat % 2 == 0)
    ]
    settings = [mido.MetaMessage("set_tempo", tempo=750_000), mido.MetaMessage("time_signature")]
    band = [track("", played(oom_pah))] if has_band else []
    data = content(voice(notes=tune), *band, conductor=[(1, message) for message in settings])
    assert [tempo.bpm for tempo in read(data).performance.tempos] == [80]
    (verse,) = imported(data).song.sections
    assert [note.start for note in verse.notes] == [-upbeat, *STARTS]


@pytest.mark.parametrize(("kept", "melody"), [({}, "Vocal"), ({"melody_track": "Lead"}, "Lead")])
def test_the_melody_to_mute_is_the_one_that_analyze_hears(tmp_path, kept, melody):
    riff = [note._replace(channel=3) for note in line("G5 - E5 - | A5 - F5 -")]
    path = tmp_path / "in.mid"
    path.write_bytes(content(track("Vocal", played(NOTES)), track("Lead", played(riff)), piano()))
    DemoChoices(kept).save(choices_path(path))
    assert find_parts(Source.open(path).performance(), ["melody"]) == [melody]


@pytest.mark.parametrize(("typed", "is_told"), [("0:00.5", False), ("0:00.54", True)])
def test_a_first_bar_that_is_moved_onto_the_click_is_told_of(tmp_path, typed, is_told):
    (tmp_path / "in.mid").write_bytes(content(track("Vocal", played(NOTES)), piano()))
    opened = open_demo(tmp_path / "in.mid", Corrections(first_bar=FirstBar.parse(typed)))
    assert opened.bar_one_seconds == 0.5
    assert any("sixteenth note, at 0:00.5." in text for text in opened.warnings) == is_told
