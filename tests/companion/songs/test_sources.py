import pytest

from companion.sources import GameSource, MidiSource, SongFlags, Source
from companion.storage.records import Record
from generators.compose.options import SECTION_NAMES
from generators.music.errors import CompanionError
from generators.music.pitch import Key
from midi_out.smf.write import midi_bytes

SHEET = "game: notebook\nhook: 3w 4h 5q 5e 4e 2e 1e 3w\nthemes: H S D D C\n"
OWN = "Am | F | C G | E7"
C, D = Key.parse("C"), Key.parse("D")


@pytest.fixture
def song(tmp_path):
    path = tmp_path / "song.txt"
    path.write_text(SHEET)
    return path


@pytest.fixture
def kept(song):
    Source.open(song, SongFlags(key=C, keep=True))
    return song


def opened(path, **flags):
    return Source.open(path, SongFlags(**flags))


def type_in(path, name, value):
    Record.load(path).with_header(name, value).save()


def chorus(source):
    score = source.score()
    span = score.span(next(s for s in score.sections if s.name.startswith("Chorus")))
    return [change.symbol for change in score.chords if change.tick in span][:5]


def test_content_tells_a_record_from_a_midi_file(song):
    performance = Source.open(song).performance()
    (as_text := song.with_name("midi.txt")).write_bytes(midi_bytes(performance))
    (as_midi := song.with_name("record.mid")).write_text(SHEET, "utf-8-sig")
    assert isinstance(Source.open(as_midi), GameSource)
    assert isinstance(Source.open(as_text), MidiSource)
    assert Source.open(as_text).performance() == performance


@pytest.mark.parametrize(("name", "cause"), [("a.mid", "not a MIDI"), ("a.txt", "not a game")])
def test_what_is_neither_is_refused_as_what_its_name_says(tmp_path, name, cause):
    (tmp_path / name).write_text("shopping list")
    with pytest.raises(CompanionError, match=cause):
        Source.open(tmp_path / name)


@pytest.mark.parametrize(
    "flags",
    [
        {},
        {"key": Key.parse("F# dorian"), "take": 3, "humanize": True},
        {"length": 60, "tempo": 91.5},
    ],
)
def test_what_is_kept_gives_the_same_song_without_flags(song, flags):
    wanted = opened(song, **flags).performance()
    assert song.read_text() == SHEET
    opened(song, keep=True, **flags)
    text = song.read_text()
    assert opened(song, keep=True).performance() == wanted
    assert song.read_text() == text


def test_every_section_keeps_its_chords(kept):
    kinds = {section.kind.value.lower() for section in opened(kept).score().sections}
    assert all(Record.load(kept).header(f"{name}-chords") for name in kinds)


@pytest.mark.parametrize(
    "flags",
    [{"take": 2}, {"takes": {"bridge": 3}}, {"takes": {"drums": 2}}, {"key": Key.parse("Cm")},
     {"key": D}, {"staff_pitches": True}],
)  # fmt: skip
def test_untouched_chords_are_no_obstacle_to_another_song(kept, flags):
    with_chords = opened(kept, **flags)
    for name in SECTION_NAMES:
        type_in(kept, f"{name}-chords", None)
    assert with_chords.performance() == opened(kept, **flags).performance()
    assert with_chords.notices == ()


def test_own_chords_are_played_and_follow_the_tonic(kept):
    type_in(kept, "chorus-chords", OWN)
    assert chorus(opened(kept)) == ["Am", "F", "C", "G", "E7"]
    assert chorus(opened(kept, key=D, keep=True)) == ["Bm", "G", "D", "A", "F#7"]
    assert Record.load(kept).header("chorus-chords") == "Bm | G | D A | F#7"


@pytest.mark.parametrize("flags", [{"take": 2}, {"takes": {"chorus": 2}}])
def test_own_chords_outlast_another_arrangement_as_they_were_typed(kept, flags):
    type_in(kept, "chorus-chords", "am|F|C G|E7")
    source = opened(kept, keep=True, **flags)
    assert chorus(source) == ["Am", "F", "C", "G", "E7"]
    assert "What is yours stays in Chorus" in source.notices[0]
    assert Record.load(kept).header("chorus-chords") == "am|F|C G|E7"
    assert "stays in Chorus" in opened(kept, take=5).notices[0]


def test_own_chords_outlast_a_song_too_short_for_their_section(kept):
    type_in(kept, "trade-chords", OWN)
    opened(kept, length=40, take=2, keep=True)
    assert Record.load(kept).header("trade-chords") == OWN


def test_chords_of_no_stated_key_are_played_as_typed(song):
    type_in(song, "chorus-chords", OWN)
    source = opened(song, key=Key.parse("Am"))
    assert chorus(source) == ["Am", "F", "C", "G", "E7"]
    assert "played as typed" in source.notices[-1]


@pytest.mark.parametrize("style", ["polka", "lost.toml"])
def test_a_style_that_the_header_gets_wrong_names_the_line(song, style):
    with pytest.raises(CompanionError, match=f"^(?!.*line).*{style}"):
        opened(song, style=style).score()
    type_in(song, "style", style)
    with pytest.raises(CompanionError, match=f"song.txt, line 4: .*{style}"):
        opened(song).score()


def test_a_flag_can_replace_a_kept_style_that_is_gone(kept):
    type_in(kept, "chorus-chords", OWN)
    type_in(kept, "style", "lost.toml")
    assert chorus(opened(kept, style="pop")) == ["Am", "F", "C", "G", "E7"]


def test_keeping_loses_nothing_that_was_written_meanwhile(song):
    source = opened(song)
    with source.keeping(True):
        song.write_text(SHEET + "# a new thought\n")
    assert "# a new thought" in song.read_text()
    assert Record.load(song).header("tempo")
