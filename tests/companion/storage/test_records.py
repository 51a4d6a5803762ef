import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.storage.records import Record
from generators.music.errors import CompanionError
from generators.music.typed_text import printable

TEXT = "game: notebook\ntitle: Café “Noir”\n\ndeal 5H KS  # first\n5H note\n"


def parsed(text):
    return Record.parse(Path("song.txt"), text)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_how_a_record_was_saved_does_not_matter(tmp_path, encoding, line_end):
    path = tmp_path / "song.txt"
    path.write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    record = Record.load(path)
    assert record.title == "Café “Noir”"
    assert record.moves == [(4, "deal 5H KS"), (5, "5H note")]


def test_case_and_kinds_of_space_do_not_matter():
    record = parsed("  GAME :\tNotebook\nPreview Column:5\ndeal\u00a05H\u3000 KS ")
    assert (record.game, record.header("preview-column")) == ("notebook", "5")
    assert record.moves == [(3, "deal 5H KS")]


def test_a_sharp_is_no_comment():
    record = parsed("#note\ngame: notebook\nkey: F#m # dark\ntitle: #1 Hit")
    assert (record.header("key"), record.title, record.moves) == ("F#m", "#1 Hit", [])


@given(st.text(min_size=1) | st.text("# \\a"))
def test_any_title_survives_saving(title):
    record = parsed("game: notebook").with_header("title", title)
    assert (parsed(record.text).header("title") or "") == " ".join(printable(title).split())


def test_comments_survive_changes():
    record = parsed("game: notebook\nkey: C # bright\n# go\na\nb").with_header("key", "D")
    assert record.with_header("seed", "1").cut_to(1).with_moves("c").text == (
        "game: notebook\nkey: D # bright\nseed: 1\n# go\na\nc\n"
    )


def test_a_title_comes_from_the_files_name():
    assert Record.new(Path("out/blue_monday-II.txt"), "notebook").title == "Blue Monday II"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a game record"),
        (b"MThd\0\0\0\6\ngame: notebook", "not a game record"),
        (b"game: notebook\nformat: 4", "line 2: this record has format 4"),
        (b"game: notebook\nformat: 4\nnew: 1\nnew: 2", "this record has format 4"),
        (b"[Verse]\nIdea: hum\n[Chorus]\nIdea: shout", "not a game record"),
        (b"game: song\nverse-chords: C\nverse-chords: G", "2. Keep one of the two, or join"),
        (b"game: notebook\nformat: one", "line 2: 'one' is not a format"),
        (b"game: notebook\nkey: C\nkey: D", "line 3: 'key' is already set on line 2"),
        pytest.param(b"game: notebook" + b"\n" * (1 << 20), "over 1 MB", id="too big"),
    ],
)
def test_refusals(tmp_path, content, message):
    (tmp_path / "song.txt").write_bytes(content)
    with pytest.raises(CompanionError, match=message):
        Record.load(tmp_path / "song.txt")


def test_a_game_may_start_in_an_empty_file(tmp_path):
    (tmp_path / "song.txt").write_bytes(b"\xef\xbb\xbf\r\n")
    assert Record.load_or_new(tmp_path / "song.txt", "notebook").game == "notebook"


def test_a_save_that_fails_half_way_leaves_the_old_record(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "")

    record = Record.new(tmp_path / "song.txt", "notebook")
    record.save()
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(CompanionError, match="disk is full"):
        record.with_moves("deal 5H KS").save()
    assert Record.load(record.path) == record
    assert list(tmp_path.iterdir()) == [record.path]


@pytest.mark.parametrize(
    ("words", "encoding", "line"),
    [("Żółć", "cp1250", 3), ("Утро", "cp1251", 3), ("朝の光", "cp932", 3), ("Hi", "utf-16", 1)],
)
def test_a_record_in_another_encoding_is_refused_untouched(run, tmp_path, words, encoding, line):
    content = f"game: song\r\ntitle: A\r\nverse-lyrics: {words}\r\n".encode(encoding)
    (tmp_path / "song.txt").write_bytes(content)
    told = run("export", "song.txt", "-o", "song.mid", "--keep", status=1).stderr
    assert f"song.txt, line {line}: this is not UTF-8" in told
    assert (tmp_path / "song.txt").read_bytes() == content
