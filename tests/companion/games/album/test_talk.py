"""Comments on an album's tracks, and their levels in the rough mix."""

import json
import shutil
from pathlib import Path

import pytest

from companion.games.album import talk
from companion.games.album.cards import comments_on
from companion.games.album.delivering import MixPlacement, deliver
from companion.games.album.folder.store import create, editing, open_album
from companion.games.album.sound.lineup import lineup
from companion.games.album.sound.mix import write_mix
from generators.music.errors import CompanionError
from tests.companion.games.album.tables import card, picks, setup
from tests.companion.games.album.tones import decibels, write_tone

FORMAT_3 = Path(__file__).parents[3] / "formats" / "album-3"


@pytest.fixture
def folder(tmp_path):
    """Ana has delivered on songs 1 and 2. Ben is blind with her on song 1, and has not."""
    folder = create(tmp_path / "a", setup(3, 12)).folder
    with editing(folder) as album:
        picks(album, 1, 2, 1, 3, 4, 5)
    for name in ("1.1", "1.2"):
        deliver(folder, "Ana", name, [write_tone(tmp_path / "take.wav", 440)])
    return folder


def said(folder, name, viewer):
    album = open_album(folder)
    return [(c.heading, c.text) for c in comments_on(album, card(album, name), viewer)]


def test_a_comment_shows_on_the_board_and_the_page_until_it_is_taken_back(folder, cli):
    assert open_album(folder).ledger.format == 1
    assert "format 3" in cli("album comment a Ana-1.2 --at 1:02 --as Ben", "Too <b>loud</b>")
    assert "format" not in cli("album comment a Ana-1.2 Lovely --at 7 --as Ben")
    board = cli("show a")
    assert board.index('Ben at 0:07: "Lovely"') < board.index('Ben at 1:02: "Too <b>loud</b>"')
    shown = json.loads(cli("show a --json"))["songs"][1]["additions"][0]
    assert shown["comments"][0] == {"player": "Ben", "at": 7, "text": "Lovely"}
    cli("export a -o page.html")
    assert "Too &lt;b&gt;loud" in Path("page.html").read_text(encoding="utf-8")

    assert "no comment" in cli("album comment a Ana-1.2 --take-back --as Ana", status=1)
    cli("album comment a Ana-1.2 --take-back --as Ben")
    assert said(folder, "Ana-1.2", None) == [("Ben at 1:02", "Too <b>loud</b>")]


@pytest.mark.parametrize(
    ("name", "text", "at", "why"),
    [
        ("Ana-1.2", "x" * 2001, "", "at most 2,000 letters"),
        ("Ana-1.2", " \n", "", "Write the comment"),
        ("Ana-1.2", "Hm", "soon", "no moment"),
        ("Ana-1.1", "Hm", "", "no track that you can hear"),
        ("Cy-1.1", "Hm", "", "no track that you can hear"),
    ],
    ids=["long", "empty", "time", "blind", "undelivered"],
)
def test_a_refused_comment_writes_nothing(folder, name, text, at, why):
    with pytest.raises(CompanionError, match=why):
        talk.comment(folder, "Ben", name, text, at)
    assert open_album(folder).ledger.format == 1


def test_a_comment_is_as_secret_as_its_track(folder, tmp_path):
    talk.comment(folder, "Cy", "Ana-1.1", "é" * 2000)
    readers = [who for who in ("Ana", "Ben", "Cy", None) if said(folder, "Ana-1.1", who)]
    assert readers == ["Ana", "Cy"]
    with pytest.raises(CompanionError, match="no track that you can hear"):
        talk.set_level(folder, "Ben", "Ana-1.1", "-3")
    deliver(folder, "Ben", "1.1", [write_tone(tmp_path / "take.wav", 550)])
    assert said(folder, "Ana-1.1", "Ben") == [("Cy at 0:00", "é" * 2000)]


def test_a_comment_on_a_secret_mix_stays_secret_when_an_open_take_follows(folder, tmp_path):
    with editing(folder) as album:
        picks(album, 6, 7, 8, 9, 1, 10)
    take = [write_tone(tmp_path / "take.wav", 550)]
    deliver(folder, "Cy", "2.1", take, placing=MixPlacement(full_mix=True))
    talk.comment(folder, "Cy", "2.1", "Ana's fuzz carries it")
    deliver(folder, "Cy", "2.1", take)
    talk.comment(folder, "Ben", "Cy-2.1", "Nice")
    assert said(folder, "Cy-2.1", "Ben") == [("Ben at 0:00", "Nice")]
    assert said(folder, "Cy-2.1", "Ana")[0][0] == "Cy at 0:00 of an earlier take"


def test_what_was_said_on_two_machines_at_once_all_survives(folder, tmp_path):
    talk.comment(folder, "Ben", "Ana-1.2", "Slip")
    there = shutil.copytree(folder, tmp_path / "there")
    talk.retract_last(folder, "Ben", "Ana-1.2")
    talk.comment(folder, "Ben", "Ana-1.2", "Here", "1")
    talk.comment(there, "Cy", "Ana-1.2", "There", "2")
    shutil.copytree(there / "entries", folder / "entries (conflicted copy)")
    assert [text for _, text in said(folder, "Ana-1.2", None)] == ["Here", "There"]


def test_anyone_sets_a_level_and_the_later_one_counts(folder, cli, tmp_path):
    def heard():
        album = open_album(folder)
        write_mix(album, lineup(album, 2, None), tmp_path / "mix.wav")
        return decibels(tmp_path / "mix.wav", 440)

    usual = heard()
    assert "format 2" in cli("album level a 1.2 -3 --as Ana")
    assert "format 3" in cli("album level a Ana-1.2 -9 --as Ben")
    assert heard() - usual == pytest.approx(-9, abs=0.1)
    deliver(folder, "Ana", "1.2", [write_tone(tmp_path / "again.wav", 440)])
    assert heard() - usual == pytest.approx(-9, abs=0.1)
    cli("album deliver a 1.2 --level -1 --as Ana")
    assert heard() - usual == pytest.approx(-1, abs=0.1)
    assert "from -60 to +24" in cli("album level a Ana-1.2 25 --as Ben", status=1)


def test_an_album_of_format_3_always_opens():
    album = open_album(FORMAT_3)
    assert (album.notices, album.ledger.format) == ([], 3)
    assert said(FORMAT_3, "Ana-1.1", None) == [("Ben at 0:42", "Lovely slide")]
    assert album.ledger.take(card(album, "Ana-1.1")).delivery.level == -4.5
    assert album.ledger.written_by["Ben"] == 6  # the last two drop a card, and take that back
    assert album.ledger.is_open(card(album, "Ben-1.1"))
