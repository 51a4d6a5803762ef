"""Form, chords, melody, words, voice and sounds, typed into a record."""

import json
from statistics import fmean

import pytest

from companion.storage.records import Record
from generators.music.chart import parse_chart, read_chart
from generators.music.errors import CompanionError
from generators.music.pitch import Pitch
from midi_out.notation import chart
from midi_out.smf.write import midi_bytes
from tests.companion.songs.records import (
    FORMATS,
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
)
from tests.midicsv import by_name, of_kind, rows

SIXTEEN_BARS = "C | G | Am | F | C | G | F | F | Dm | Em | F | G | Bb | Eb | Ab | G7"
TUNE = ("verse-melody: B4q A4q G4h | E4q G4q C5h", "verse-melody: B4w | A4h rh")


def table(source):
    return rows(midi_bytes(source.performance()))


def test_the_form_is_the_writers():
    form = "intro, verse (12), pre-chorus (4), chorus, verse 2, post-chorus, breakdown (3), outro"
    score = opened(record(f"form: {form}")).score()
    assert [s.name for s in score.sections] == [
        "Intro", "Verse 1", "Pre-chorus", "Chorus", "Verse 2", "Post-chorus", "Breakdown", "Outro"
    ]  # fmt: skip
    assert [len(score.sections[n].bars) for n in (1, 2, 6)] == [12, 4, 3]


def test_a_header_is_for_every_verse_or_for_one():
    source = opened(record(SHORT, "verse-chords: G | C | G | D", "Verse 2 chords: Em C G D"))
    assert symbols(source, "verse-1") == ["G", "C", "G", "D"]
    assert symbols(source, "verse-2") == ["Em", "C", "G", "D"]
    assert str(source.song.key) == "G major"


def test_a_section_grows_past_its_count_and_no_other_changes():
    before = opened(record(SHORT, "key: C"))
    after = opened(record(SHORT, "key: C", f"verse-1-chords: {SIXTEEN_BARS}"))
    assert section(after, "verse-1").bars == 16
    assert changed(before, after) == {"verse-1"}


def test_typed_chords_change_no_other_section_of_a_composed_form():
    after = opened(record("key: C", f"verse-chords: {SIXTEEN_BARS} | C | F | G | C"))
    assert changed(opened(record("key: C")), after) == verses(after)


@pytest.mark.parametrize(("length", "gives_way"), [("2:00", False), ("0:30", True)])
def test_a_length_never_cuts_typed_chords(length, gives_way):
    source = opened(record("key: C", "tempo: 110", f"verse-chords: {SIXTEEN_BARS}"), length=length)
    assert symbols(source, "verse-1")[-4:] == ["Bb", "Eb", "Ab", "G7"]
    assert bool(told(source, f"gives way: the song is longer than {length},")) == gives_way


def test_typed_chords_bring_their_section_into_the_form():
    source = opened(record("key: C", "breakdown-chords: F | G"))
    assert symbols(source, "breakdown-1")[:2] == ["F", "G"]
    assert told(opened(record(SHORT, "solo-chords: F | G")), "solo-chords is not used")


def test_a_typed_melody_gets_chords_and_more_bars():
    source = opened(record("form: verse (8)", "key: G", *TUNE))
    verse = section(source, "verse-1")
    assert pitches(source, "verse-1")[:8] == ["B4", "A4", "G4", "E4", "G4", "C5", "B4", "A4"]
    assert verse.notes[-1].start > verse.bar_lines[6]
    under_the_whole_note = [c.chord for c in verse.chords if c.tick <= verse.bar_lines[2]][-1]
    assert 11 in under_the_whole_note.pitch_classes


def test_a_pickup_cuts_short_the_note_before_it():
    lines = ("form: verse (1), chorus (1)", "verse-melody: C4w", "chorus-melody: (G4e A4e) C5w")
    melody = opened(record(*lines)).score().melody
    assert [(note.start, note.length) for note in melody] == (
        [(0, 1440), (1440, 240), (1680, 240), (1920, 1920)]
    )


def test_a_pickup_into_the_first_section_gets_a_bar():
    score = opened(record("form: verse (1)", "verse-melody: (G4q) C5w", "verse-chords: C")).score()
    assert [note.start for note in score.melody] == [1440, 1920]
    assert [(c.tick, c.symbol) for c in score.chords] == [(0, "N.C."), (1920, "C")]
    assert score.sections[0].bars == range(2)
    assert min(n.start for part in score.parts if part.name == "Bass" for n in part.notes) == 1920


def test_a_short_first_bar_is_said_to_be_no_pickup():
    assert told(opened(record(SHORT, "verse-melody: G4q | C5w")), "line 5: bar 1 is short")


def test_words_are_lyric_events_on_their_notes():
    words = ("verse-lyrics: Leave the light burn-ing # 1", "verse-lyrics: for me")
    source = opened(record("form: verse (4)", "straight: yes", *TUNE, *words))
    lyrics = source.performance().lyrics
    assert [text for _, text in lyrics] == (
        ["Leave ", "the ", "light ", "burn", "ing # ", "1 \r", "for ", "me \r"]
    )
    assert [tick for tick, _ in lyrics] == [note.start for note in source.score().melody]
    assert of_kind(table(source), "Lyric_t")[3] == (1920, "burn")
    assert source.score().sections[0].words == ("Leave the light burning # 1", "for me")
    assert source.notices == ()


def test_the_prompt_counts_syllables_line_by_line():
    lines = ("form: verse (4)", "verse-melody: C D E F | Gh rh | G F E | Cw")
    assert opened(record(*lines)).score().sections[0].advice.lyric.endswith("9 syllables: 5 + 4.")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("verse-melody: G A | B X", "line 7: In bar 6, 'X'"),
        ("verse-melody: Cw Dw |", "line 7: Bar 5 of the melody is too long"),
        ("chorus-chords: C | G | Xm", "line 7: .*[Bb]ar 3"),
        ("voice: E4-A2", "line 7: .*lowest note first"),
        pytest.param("verse-lyrics: " + "la " * 4000, "line 7: .*10,000 letters", id="words"),
        ("capo: 13", "line 7: .*0 to 12"),
        ("sounds: melody=flutte", "line 7: .*mean flute"),
        ("sounds: kazoo=flute", "line 7: There is no part called 'kazoo'"),
        ("mix: drums=loud", "line 7: 'loud' is not a level"),
        ("tempo: 30\nverse-2-chords: C x600", "line 8: .*over 60 minutes"),
    ],
)
def test_a_mistake_names_its_line_and_bar(line, message):
    with pytest.raises(CompanionError, match=message):
        opened(record(SHORT, *TUNE, line)).score()


@pytest.mark.parametrize(
    ("header", "advice"),
    [("verse-2-words", "'verse-2-lyrics'"), ("corus-melody", "'chorus-melody'"),
     ("capoo", "'capo'"),
     ("lyrics", "'verse-lyrics'"), ("mood", "Start a comment"), ("notes", "Start a comment"),
     ("verse-mood", "Start a comment")],
)  # fmt: skip
def test_an_unknown_header_suggests_only_what_is_near(header, advice):
    assert advice in opened(record("form: verse (1)", f"{header}: x")).notices[0]


@pytest.mark.parametrize(
    ("voice", "low", "high"),
    [("A2-E4", "A2", "E4"), ("Alto", "F3", "D5"), ("C4 to C5", "C4", "C5")],
)
@pytest.mark.parametrize("is_kept", [False, True])
def test_the_melody_lies_within_the_voice(voice, low, high, is_kept):
    source = opened(kept(record(SHORT)) if is_kept else record(SHORT), voice=voice)
    sung = {note.pitch.midi for note in source.score().melody}
    assert Pitch.parse(low).midi <= min(sung) < max(sung) <= Pitch.parse(high).midi
    assert source.notices == ()


def test_a_composed_melody_lies_near_the_middle_of_the_voice():
    sung = [note.pitch.midi for note in opened(record(SHORT), voice="C2-C5").score().melody]
    assert fmean(sung) == pytest.approx(54, abs=2.5)


def test_in_a_named_key_the_chorus_stays_above_the_verse():
    source = opened(Record.load(FORMATS / "song-2.txt"), key="C# dorian")
    verse, chorus = (
        fmean(note.pitch.midi for note in section(source, name).notes)
        for name in ("verse-1", "chorus-1")
    )
    assert verse < chorus
    assert told(source, "notes had to change. It lies better in")


def test_a_voice_moves_a_typed_melody_whole_and_a_named_key_stays():
    lines = ("form: verse (2)", "verse-melody: C5 E G | C6w", "verse-chords: C")
    moved = opened(record(*lines, "voice: D3-D4"))
    assert pitches(moved, "verse-1") == ["D3", "F#3", "A3", "D4"]
    assert symbols(moved, "verse-1") == ["D"]
    assert told(moved, "moves from C major to D major to fit the voice")
    held = opened(record(*lines, "voice: D3-D4", "key: C"))
    assert pitches(held, "verse-1") == ["C3", "E3", "G3", "C4"]
    assert not told(held, "moves from")
    assert told(held, "outside it is C3, in bar 1 of Verse 1")


@pytest.mark.parametrize(
    ("chords", "fret"), [("Bb Eb F Gm", 3), ("G C D Em", 0), ("Ab Db Eb Fm", 1)]
)
def test_a_capo_finds_the_open_shapes_and_moves_no_note(chords, fret):
    lines = ("form: verse (4)", f"verse-chords: {chords}")
    source = opened(record(*lines), capo="auto")
    assert source.score().capo == fret
    assert source.performance() == opened(record(*lines)).performance()


def sounds(source):
    return {part.name: part.sound for part in source.score().parts}


@pytest.mark.parametrize(
    ("typed", "programs"),
    [("melody=flute, bass=tuba", (73, 73, 58)), ("Lead: 74; bass tuba", (73, 73, 58)),
     ("hook=trumpet,lead=oboe,bass=1", (56, 68, 0))],
)  # fmt: skip
def test_hook_and_lead_change_together_unless_told_apart(typed, programs):
    tracks = by_name(table(opened(record(SHORT), sounds=typed)))
    found = (of_kind(tracks[name], "Program_c")[0][2] for name in ("Hook", "Lead", "Bass"))
    assert tuple(found) == programs


def test_levels_are_decibels_on_the_general_midi_curve():
    usual = sounds(opened(record(SHORT, "style: pop")))
    source = opened(record(SHORT, "style: pop", "mix: drums=-6 dB, guitar=off"), mix="bass=+12")
    mixed = sounds(source)

    def gain(name):
        return (
            mixed[name].volume / usual[name].volume / (mixed["Hook"].volume / usual["Hook"].volume)
        )

    assert (gain("Drums"), gain("Bass")) == pytest.approx((10**-0.15, 10**0.3), rel=0.03)
    assert max(sound.volume for sound in mixed.values()) == 127
    assert "Guitar" in usual
    assert "Guitar" not in [track.name for track in source.performance().tracks]


def test_a_part_that_only_another_style_has_is_told_of():
    pop = opened(record(SHORT, "style: pop", "mix: organ=-3"), sounds="organ=flute")
    assert told(pop, "The mix line names organ, which does not play")
    assert told(pop, "‹sounds› names organ, which does not play")


@pytest.mark.parametrize("typed", ["♩.=60", "60 dotted", "q. = 60", "dotted quarter = 60", "90"])
def test_a_compound_tempo_has_a_second_spelling(typed):
    assert opened(record("form: verse (2)", "meter: 6/8", f"tempo: {typed}")).song.tempo == 90


def test_a_meter_maids_piece_takes_a_form_a_tune_and_words():
    maids = Record.load(FORMATS / "maids-1.txt")
    for name, value in {"solo-melody": "E5 D C", "solo-lyrics": "la la la"}.items():
        maids = maids.with_header(name, value)
    source = opened(maids, form="verse 2, solo (6), verse 1, outro", sounds="melody=harp")
    score = source.score()
    assert [s.name[:7] for s in score.sections] == ["Verse 2", "Solo", "Verse 1", "Outro"]
    assert pitches(source, "solo-1") == ["E5", "D5", "C5"]
    assert len(score.syllables) == 3
    assert opened(source.holding(source.written).record).score() == score
    with pytest.raises(CompanionError, match="has no chorus"):
        opened(maids, form="chorus").score()


def test_a_song_needs_no_game(run, tmp_path):
    (tmp_path / "mine.txt").write_text("\n".join(("game: song", "style: Folk", SHORT, *TUNE)))
    shown = json.loads(run("show", "mine.txt", "--json").stdout)
    assert shown == {"game": "song", "title": "Mine", "style": "folk"}
    assert "Verse 2, 4 bars" in run("show", "mine.txt").stdout
    assert "folk" in run("export", "mine.txt", "-o", "mine.mid").stdout


@pytest.mark.parametrize(("line", "meant"), [("time: 3/4", "meter"), ("tune: C4", "verse-melody")])
def test_another_word_for_a_header_is_pointed_to_the_right_one(line, meant):
    assert told(opened(record(SHORT, line)), f"Did you mean '{meant}'?")


def test_keeping_leaves_a_tune_in_the_octave_that_the_voice_gave_it():
    typed = record(
        "key: C",
        "form: verse (2), chorus (2), chorus (2)",
        "voice: alto",
        "verse-melody: E4q D4q C4q G4q | C4w",
        "chorus-1-melody: C4q D4q E4q G4q | C4w",
        "chorus-2-melody: C5q G5q E5q G5q | A5w",
    )
    for source in (opened(typed), opened(kept(typed))):
        assert pitches(source, "chorus-2") == ["C4", "G4", "E4", "G4", "A4"]
        assert pitches(source, "verse-1") == ["E4", "D4", "C4", "G4", "C4"]


def test_an_exported_chart_with_words_reads_back_as_its_bars():
    lines = ("form: verse (4)", "verse-chords: C | F | G | Am", "verse-lyrics: Leave a light on")
    exported = chart.chart_text(opened(record(*lines)).score())
    assert "Leave a light" in exported
    assert read_chart(exported) == (parse_chart("C | F | G | Am"), ())


def test_keeping_bends_no_typed_note_of_a_tune_that_two_sections_share():
    tune = "verse-melody: C4q D4q E4q A5q"
    typed = record("key: C", "voice: alto", "form: verse (2), verse (5), verse (3)", tune)
    for name in ("verse-1", "verse-2", "verse-3"):
        assert pitches(opened(kept(typed)), name)[:4] == ["C4", "D4", "E4", "A5"]
