from pathlib import Path

import pytest

from companion.songs.headers import read_settings, under_flags
from companion.songs.options import SongFlags, parse_length, parse_takes
from companion.storage.records import Record
from generators.compose.options import SongOptions
from generators.music.errors import CompanionError
from generators.music.meter import Meter, parse_tempo
from generators.music.pitch import Key
from tests.companion.songs.records import FORMATS, kept, opened

FORMAT_1 = """\
game: notebook
style: pop
key: D dorian
tempo: 92.5
meter: 3/4
length: 2:05
straight: yes
humanize: yes
pitches: staff
take: 2, bridge=3, drums=4
chorus-chords: Dm | G | C F#m7b5 | A7
"""
MEANING = SongOptions(
    "pop", Key.parse("D dorian"), 92.5, Meter(3), 125, True, True, True, 2,
    {"bridge": 3, "drums": 4},
)  # fmt: skip


def record(text="", path="song.txt"):
    return Record.parse(Path(path), "game: notebook\n" + text)


def test_the_stored_format():
    assert read_settings(Record.parse(Path("song.txt"), FORMAT_1)) == MEANING
    assert kept(Record.parse(Path("song.txt"), FORMAT_1)).text.startswith(FORMAT_1)


def test_headers_as_people_type_them():
    typed = record(
        'Style: POP\nKEY : "d Dorian"\nTempo: 92,5 BPM\nmeter: 3\nlength: 2m 5s # short\n'
        "Straight: TRUE\nhumanize: on\npitches: Staff\ntake: Drums = 4; 2 bridge=3\n"
        "Chorus chords: Dm | G | C F#m7b5 | A7\nverse-chords:\n"
    )
    assert read_settings(typed) == MEANING


def test_flags_win_and_can_switch_a_default_off():
    flags = SongFlags(tempo=60, straight=False, staff_pitches=False, takes={"drums": 1})
    options = under_flags(MEANING, flags)
    assert (options.tempo, options.straight, options.staff_pitches) == (60, False, False)
    assert (options.take, options.takes) == (2, {"bridge": 3, "drums": 1})
    assert (options.key, options.humanize) == (MEANING.key, True)


def test_keeping_leaves_comments_and_moves_and_drops_what_is_default_again():
    old = record("tempo: 80  # slow\nstraight: yes # stiff\n# turn 1\ndeal 5H KS\n")
    new = kept(old, tempo=90, straight=False).text
    assert new.startswith("game: notebook\ntempo: 90 # slow\n# stiff\n")
    assert new.endswith("\n# turn 1\ndeal 5H KS\n")
    assert "straight" not in new


def test_a_style_file_is_found_from_the_records_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "styles").mkdir()
    (tmp_path / "styles/Mine.toml").write_bytes((FORMATS / "style-1.toml").read_bytes())
    stored = kept(record(path="games/song.txt"), style="styles/Mine.toml")
    assert stored.header("style") == "../styles/Mine.toml"
    assert Path(read_settings(stored).style).resolve() == tmp_path.resolve() / "styles/Mine.toml"


@pytest.mark.parametrize(
    "line",
    ["key: H", "tempo: 301", "meter: 4/3", "length: 61:00", "straight: maybe", "pitches: bass",
     "take: kazoo=2", "verse-chords: Am | Xm"],
)  # fmt: skip
def test_a_bad_header_names_its_file_and_line(line):
    with pytest.raises(CompanionError, match=r"^song\.txt, line 3: "):
        opened(record(f"\n{line}"))


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("2:30", 150), ("150", 150), ("90s", 90), ("3 min", 180), ("2.5m", 150), ("1:00:00", 3600)],
)
def test_lengths(text, seconds):
    assert parse_length(text) == seconds


def test_a_take_names_its_section_as_a_form_does():
    typed = "3, prechorus=2, Post chorus 2=4, verse 2 = 5, chorus3=6"
    assert parse_takes(typed) == (
        3,
        {"pre-chorus": 2, "post-chorus-2": 4, "verse-2": 5, "chorus-3": 6},
    )


@pytest.mark.parametrize(
    ("parse", "text"),
    [
        *((parse_length, text) for text in ("", "3", "2.30", "2:75", "60:01", "-1:00", "inf")),
        *((parse_tempo, text) for text in ("", "29.9", "300.1", "nan", "fast", "9" * 5000)),
        *((parse_takes, text) for text in ("", "0", "-1", "bridge", "bridge=", "=2", "1.5")),
    ],
    ids=lambda value: value[:10] if isinstance(value, str) else value.__name__,
)
def test_values_that_are_refused(parse, text):
    with pytest.raises(CompanionError):
        parse(text)
