"""Edits to the band: who plays, a bass line of one's own, and a beat step by step."""

import pytest

from companion.editor import edited
from companion.songs.directing import beat_of, riff_of, where_heard
from generators.music.errors import CompanionError
from generators.music.meter import QUARTER
from generators.music.pitch import Key
from generators.music.score import Role
from generators.songwriting.step_grid import row
from generators.songwriting.suggestions import borrowed_chords, plain_chords
from generators.styles.reader import built_in_names
from generators.styles.style import Drum
from tests.companion.songs.records import opened, record


def song(*lines, style="pop"):
    form = "form: verse (4), chorus (4), verse (4), chorus (4), outro (2)"
    return opened(record(form, "key: C", f"style: {style}", *lines))


def saved(source, action, **arguments):
    """Make an edit, and read the song back from its record."""
    return opened(edited(source, action, **arguments).record)


def played(source, place, role):
    score = source.score()
    end = score.span(score.sections[place]).stop
    start = end - source.song.sections[place].length
    return [note.later(-start) for note in score.notes(role) if start <= note.start < end]


def test_a_direction_is_for_one_section_or_its_kind_and_can_be_taken_back():
    loud = saved(song(), "set_direction", section="verse", name="energy", value="5")
    one = saved(loud, "set_direction", section="verse-2", name="energy", value="")
    assert [s.directions.energy for s in loud.song.sections] == [5, None, 5, None, None]
    assert [s.directions.energy for s in one.song.sections] == [5, None, None, None, None]
    with pytest.raises(CompanionError, match="Did you mean half-time"):
        edited(one, "set_direction", section="verse", name="groove", value="half tiem")


@pytest.mark.parametrize("name", ["drums", "melody", "strings"])
def test_a_player_goes_in_or_out_of_one_section_and_back_without_a_trace(name):
    source = song()
    before = where_heard(source.score(), name)
    asked = {"section": "verse-1", "name": name}
    other = saved(source, "set_player", **asked, plays=not before[0])
    assert where_heard(other.score(), name) == [not before[0], *before[1:]]
    assert saved(other, "set_player", **asked, plays=before[0]).written == source.written


@pytest.mark.parametrize("style", built_in_names())
def test_one_note_of_the_bands_bass_is_changed_and_the_others_stay(style):
    source = song("chorus-1-key: +2", style=style)
    before = sorted({(note.start, note.pitch.midi) for note in played(source, 1, Role.BASS)})
    first = riff_of(source.song, source.score(), source.song.sections[1]).notes[0]
    assert first.pitch.midi + 2 == before[0][1]  # it is edited in the written key
    mine = saved(source, "set_bass_note", section="chorus-1", index=0, pitch=first.pitch.midi + 1)
    after = [(note.start, note.pitch.midi) for note in played(mine, 1, Role.BASS)]
    before[0] = (before[0][0], before[0][1] + 1)
    turn = 14 * QUARTER  # from where the band leads into the next key
    assert [n for n in after if n[0] < turn] == [n for n in before if n[0] < turn]
    assert played(mine, 3, Role.BASS) == played(source, 3, Role.BASS)


def test_a_riff_is_written_out_changed_in_one_bar_and_cut_back():
    source = song("verse-bass: C2h G2h")
    for action, arguments in [
        ("set_riff_bars", {"bars": 2}),
        ("remove_bass_note", {"index": 3}),
        ("add_bass_note", {"start": 7, "length": 1, "pitch": "B1"}),
    ]:
        source = saved(source, action, section="verse-1", **arguments)
    line = [(note.start // QUARTER, str(note.pitch)) for note in played(source, 0, Role.BASS)]
    assert line[:5] == [(0, "C2"), (2, "G2"), (4, "C2"), (7, "B1"), (8, "C2")]
    back = saved(source, "set_riff_bars", section="verse-1", bars=1).song.sections
    assert back[0].directions == back[2].directions


@pytest.mark.parametrize(
    ("meter", "step", "quarters"),
    [("4/4", 15, 3.75), ("3/4", 9, 2.25), ("5/4", 14, 3.5), ("6/8", 10, 5), ("12/8", 4, 2)],
)
def test_a_step_is_struck_where_the_grid_shows_it(meter, step, quarters):
    source = song(f"meter: {meter}", "verse-drums: kick=x. x.")
    mine = saved(source, "set_drum_step", section="verse-1", drum="rim", step=step, stroke="X")
    strokes = played(mine, 0, Role.DRUMS)
    assert next(n.start for n in strokes if n.pitch.midi == Drum.RIM) == quarters * QUARTER
    others = [n.start for n in strokes if n.pitch.midi != Drum.RIM]
    assert others == [n.start for n in played(source, 0, Role.DRUMS)]
    steps = row(beat_of(mine.song, mine.score(), mine.song.sections[0]), mine.song.meter, "rim")
    assert [each.start for each in steps if each.stroke == "X"] == [quarters * QUARTER]


def test_eighths_keep_their_places_among_sixteenths_and_a_second_bar_differs():
    source = saved(song("verse-drums: hat=xxxx xxxX"), "set_beat_bars", section="verse", bars=2)
    mine = edited(source, "set_drum_step", section="verse", drum="hat", step=17, stroke="o")
    assert mine.record.header("verse-drums") == "hat=x.x.x.x. x.x.x.X. | xox.x.x. x.x.x.X."


@pytest.mark.parametrize(
    ("key", "plain", "outside"),
    [
        ("G", "G Am Bm C D Em F#dim", "Cm F Eb A B Bb"),
        ("Am", "Am Bdim C Dm E Em F G", "D A Bb B"),
        ("D dorian", "Dm Em F G Am Bdim C", "D Eb E Bb A"),
    ],
)
def test_the_keys_own_chords_and_borrowed_ones_are_offered(key, plain, outside):
    assert " ".join(map(str, plain_chords(Key.parse(key)))) == plain
    borrowed = borrowed_chords(song().song.sections[0], range(4 * QUARTER), Key.parse(key))
    assert len(borrowed) == 4
    assert set(map(str, borrowed)) <= set(outside.split())


LONG_ENDING = "form: verse (4), chorus (4), verse (4), chorus (4), chorus (4), solo (4), outro (2)"


def keys(source):
    return [str((section.key or source.song.key).tonic) for section in source.score().sections]


@pytest.mark.parametrize(
    ("asked", "heard"),
    [
        ([("chorus-1", "+2")], "C D C C C C C"),
        ([("chorus", "+2")], "C D C D D C C"),
        ([("chorus-2", "+2")], "C C C D D D D"),
        ([("chorus-3", "Eb")], "C C C C Eb Eb Eb"),
        ([("chorus-2", "+2"), ("chorus-3", "+4"), ("outro", "")], "C C C D E E C"),
        ([("outro", "+5"), ("chorus-3", "+2")], "C C C C D D F"),
        ([("chorus-2", "+2"), ("chorus-2", "")], "C C C C C C C"),
    ],
)
def test_a_key_that_is_chosen_for_a_closing_chorus_lasts_to_the_end(asked, heard):
    source = opened(record(LONG_ENDING, "key: C", "style: pop"))
    for section, key in asked:
        source = saved(source, "set_direction", section=section, name="key", value=key)
    assert keys(source) == heard.split()


def test_a_typed_key_is_for_its_section_alone():
    source = opened(record(LONG_ENDING, "key: C", "style: pop", "chorus-3-key: +2"))
    assert "".join(keys(source)) == "CCCCDCC"


@pytest.mark.parametrize("side", ["above", "below", "both"])
def test_the_harmony_stays_within_the_singers_voice(side):
    tune = "chorus-melody: C4h E4h | G4h A4h | C5w | C5w"
    source = song("voice: C4-C5", "chorus-chords: C | C | Am | C", tune, f"chorus-harmony: {side}")
    melody = {note.start: note.pitch.midi for note in source.song.sections[1].notes}
    harmony = [(note.start, note.pitch.midi) for note in played(source, 1, Role.HARMONY)]
    assert all(60 <= pitch <= 72 for _, pitch in harmony)
    assert {start for start, _ in harmony} == set(melody)
    assert len(set(harmony)) == len(harmony)
    if side != "both":  # round E4 there is room on either side
        assert (dict(harmony)[2 * QUARTER] > 64) == (side == "above")


def test_a_named_key_follows_a_change_of_mode_whether_or_not_the_song_is_written():
    unwritten = song("chorus-1-key: D")
    for each in (unwritten.record, unwritten.kept_record()):
        assert opened(each, key="Cm").score().sections[1].key == Key.parse("Dm")


@pytest.mark.parametrize("keys", ["F# C", "F G C", "D E F# Ab Bb C"])
def test_a_riff_comes_home_with_the_key(keys):
    source = first = song("verse-bass: C2h G2h")
    for key in keys.split():
        source = saved(source, "set_option", name="key", value=key)
    assert source.song.sections[0].directions.bass == first.song.sections[0].directions.bass


def test_a_singers_octave_leaves_a_riff_where_it_is():
    high = song("verse-bass: C2h G2h", "verse-melody: C5w | E5w | G5w | C6w")
    low = saved(high, "set_option", name="voice", value="C3-C4")
    assert low.song.sections[0].notes[0].pitch.midi == 48
    assert [note.pitch.midi for note in low.song.sections[0].directions.bass.notes] == [36, 43]
