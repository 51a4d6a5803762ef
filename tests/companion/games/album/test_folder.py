"""What syncs, kills and editors do to a folder."""

import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest

from companion.games.album import actions, delivering
from companion.games.album.board import album_json, corrections, headline
from companion.games.album.cards import tell
from companion.games.album.folder.store import (
    candidates,
    create,
    editing,
    is_album,
    open_album,
    resolve,
)
from companion.games.album.record.entries import Looker
from companion.games.album.rules import moves as m
from companion.games.album.rules.songs import Facts, PoolSong
from companion.games.album.turn import undo
from generators.music.errors import CompanionError
from tests.companion.games.album.tables import card, deliver, pick, picks, setup
from tests.companion.games.album.tones import write_tone

FORMAT_1 = Path(__file__).parents[3] / "formats" / "album-1"
COPIES = [
    "album (Ben's conflicted copy 2026-03-01).txt",
    "album (Copie en conflit de Ben 2026-03-01).txt",
    "album.sync-conflict-20260301-101500-ABCDEFG.txt",
    "album 2.txt",
    "album-LAPTOP.txt",
]


@pytest.fixture
def here(tmp_path):
    create(tmp_path / "here", setup())
    with editing(tmp_path / "here") as game:
        picks(game, 1, 2)
    return tmp_path / "here"


@pytest.fixture
def there(here):
    return shutil.copytree(here, here.with_name("there"))


def go(folder, *songs):
    with editing(folder) as game:
        picks(game, *songs)
    return (folder / "album.txt").read_text(encoding="utf-8")


def songs_of(folder):
    return [c.song for c in open_album(folder).state.additions]


def kept(folder):
    return [path.read_text(encoding="utf-8") for path in folder.glob("kept/*")]


@pytest.mark.parametrize("name", COPIES)
@pytest.mark.parametrize("copy_is_ahead", [True, False])
def test_a_copy_that_continues_the_record_or_lags_it_is_merged(here, there, name, copy_is_ahead):
    go(there if copy_is_ahead else here, 3)
    shutil.copy(there / "album.txt", here / name)
    assert "Merged" in open_album(here).notices[0]
    assert (songs_of(here), open_album(here).notices, len(kept(here))) == ([1, 2, 3], [], 1)
    assert not (here / name).exists()


def test_a_stale_copy_does_not_bring_back_an_undone_move(here, there):
    with editing(here) as game:
        undo(game, "Ana")
    shutil.copy(there / "album.txt", here / COPIES[0])
    assert songs_of(here) == [1]


def test_versions_that_diverge_stop_moves_but_not_deliveries_until_one_is_chosen(here, there):
    ours, theirs = go(here, 3), go(there, 4, 5)
    shutil.copy(there / "album.txt", here / COPIES[2])
    with pytest.raises(CompanionError, match="album resolve"):
        go(here, 6)
    with editing(here) as game:
        deliver(game, "Ana-1.1")
        deliver(game, "Ben-1.1")
    assert [version.text for version in candidates(here)] == [ours, theirs]
    resolve(here, 2)
    game = open_album(here)
    assert (songs_of(here), kept(here), game.notices) == ([1, 2, 4, 5], [ours], [])
    assert [game.ledger.is_open(c) for c in game.state.additions] == [False, True, True, True]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("style", ["merge", "diff3"])
@pytest.mark.parametrize(("their_songs", "is_safe"), [((3, 4), True), ((5, 6), False)])
def test_the_marks_that_git_leaves(here, there, tmp_path, style, their_songs, is_safe):
    base = shutil.copy(here / "album.txt", tmp_path / "base")
    ours, theirs = go(here, 3), go(there, *their_songs)
    merge = ["git", "merge-file", *["--diff3"] * (style == "diff3")]
    assert subprocess.run([*merge, here / "album.txt", base, there / "album.txt"]).returncode > 0
    assert (open_album(here).conflict is None) == is_safe
    if not is_safe:
        resolve(here, 2)
    assert ((here / "album.txt").read_text(encoding="utf-8"), kept(here)) == (theirs, [ours])


def test_a_record_cut_anywhere_is_refused_or_is_an_earlier_album_never_another(here, there):
    with editing(there) as game:
        game.play("Ben", m.Amend(m.AmendCard(card(game, "Ana-1.1").id, 12, note="x"), "y"))
        pick(game, 12, 1, 2, 3)
    whole, states = (there / "album.txt").read_bytes(), [t.before for t in game.history.trail]
    for size in range(whole.index(b"Song 22") - 12, len(whole) - 1):
        (here / "album.txt").write_bytes(whole[:size])
        try:
            assert open_album(here).state in states
        except CompanionError as error:
            assert "still syncing" in str(error)


@pytest.mark.parametrize("damage", [None, b"", b"\0" * 900, b"game: album\nformat: 1\nti"])
def test_a_lost_record_comes_back_from_the_spare_copy(here, damage):
    whole = (here / "album.txt").read_bytes()
    (here / "album.txt").unlink() if damage is None else (here / "album.txt").write_bytes(damage)
    with pytest.raises(CompanionError, match="album resolve"):
        open_album(here)
    resolve(here, len(candidates(here)))
    assert (here / "album.txt").read_bytes() == whole


def test_a_record_that_a_sync_rolled_back_is_noticed_and_the_lost_moves_are_kept(here, there):
    lost = go(here, 3)
    shutil.copy(there / "album.txt", here)
    assert "lacks moves" in open_album(here).notices[0]
    go(here, 4)
    assert (kept(here), open_album(here).notices) == ([lost], [])


def test_a_half_synced_record_is_mended_by_its_whole_copy(here, there):
    shutil.copy(there / "album.txt", here / COPIES[0])
    (here / "album.txt").write_bytes((there / "album.txt").read_bytes()[:-9])
    assert songs_of(here) == [1, 2]


def test_other_files_are_left_alone(here):
    (here / "album notes.txt").write_text("more cowbell")
    (here / "entries").mkdir()
    (here / "entries" / ".syncthing.0001-delivery.json.tmp").write_text("{")
    assert open_album(here).notices == []
    assert is_album(here) and is_album(here / "album.txt") and not is_album(here.parent)


def test_entries_that_are_copied_changed_or_half_synced(here):
    with editing(here) as game:
        deliver(game, "Ana-1.1", note="first")
    (entry,) = here.glob("entries/*")
    text, copy = entry.read_text(), entry.with_stem(f"{entry.stem} (conflicted copy)")
    for own, other, notice in [
        (text, text, None),
        (text, text.replace("first", "other"), "differs"),
        (text[:40], text, "still syncing"),
        (text, "<<<<<<< HEAD\n" + text, "cannot be read"),
        (text, text.replace('"Ana"', '"Zed"'), "not of this album"),
    ]:
        entry.write_text(own), copy.write_text(other)
        game = open_album(here)
        assert [d.note for _, d, _ in game.ledger.deliveries(card(game, "Ana-1.1"))] == ["first"]
        assert [notice in line for line in game.notices] == [True] * bool(notice)


def test_a_track_is_heard_only_when_it_is_whole_and_open_and_its_copy_is_noticed(here, tmp_path):
    write_tone(tmp_path / "fuzz bass.wav", 440, start=0, seconds=0.01)
    game = delivering.deliver(here, "Ana", "1.1", [tmp_path / "fuzz bass.wav"]).album
    ((name, is_here),) = tell(game, card(game, "Ana-1.1"), "Ana").files
    assert "fuzz" not in name
    assert is_here and tell(game, card(game, "Ana-1.1"), "Ben").files == ()
    shutil.copy(here / name, here / name.replace(".wav", ".sync-conflict-20260301-1-A.wav"))
    assert "conflicted copy" in open_album(here).notices[0]
    (here / name).write_bytes(b"sou")
    assert tell(game, card(game, "Ana-1.1"), "Ana").files == ((name, False),)


@pytest.mark.parametrize("name", ["album.txt", COPIES[0], "entries/1.json"])
def test_a_newer_format_is_refused_untouched(here, name):
    newer = (here / "album.txt").read_text().replace("format: 1", "format: 4")
    (here / "entries").mkdir()
    (here / name).write_text('{"format": 4}' if "json" in name else newer)
    before = {path: path.read_bytes() for path in here.rglob("*.*")}
    with pytest.raises(CompanionError, match="Update"):
        go(here, 3)
    assert {path: path.read_bytes() for path in here.rglob("*.*")} == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_record_saved_by_an_editor_goes_on_with_its_comments(here, encoding):
    text = (here / "album.txt").read_text().replace("Ana song", "ana  SONG") + "# hello"
    (here / "album.txt").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert "# hello\n" in go(here, 3)
    assert songs_of(here) == [1, 2, 3]


def test_any_name_title_or_file_name_reads_back(tmp_path):
    odd = PoolSong(1, 'a # "b": \\# ночь', ("two  spaces # cafe\u0301.wav",), chords="F#m | D")
    wanted = setup()
    wanted = replace(wanted, players=("Mary Jo", '# "李"'), songs=(odd, *wanted.songs[1:]))
    create(tmp_path / "a", wanted)
    go(tmp_path / "a", 1, 2, 3)
    with editing(tmp_path / "a") as game:
        game.play("Mary Jo", m.Amend(m.StrikeCard(game.state.cards[-1].id)))
    assert (open_album(tmp_path / "a").setup, songs_of(tmp_path / "a")) == (wanted, [1, 2])


def test_an_album_of_format_1_always_opens():
    game = open_album(FORMAT_1)
    shown = album_json(game, "Ana")
    assert (game.notices, shown["phase"], shown["tracklist"][:2]) == (
        [],
        "done",
        ["Renamed", "Song 2"],
    )
    stored = json.loads(FORMAT_1.with_suffix(".json").read_text(encoding="utf-8"))
    assert {key: json.loads(json.dumps(shown[key])) for key in stored} == stored
    assert str(game.due(1)) == "2026-01-22"


def into_the_cloud(path):
    path.rename(path.with_name(f".{path.name}.icloud"))


def unreadable(path):
    """As a file of macOS 14 that cannot be fetched: it has its name, and opening it fails."""
    path.unlink()
    path.mkdir()


@pytest.mark.parametrize("spoil", [into_the_cloud, unreadable, lambda path: path.write_text("{")])
def test_a_ballot_that_cannot_be_read_does_not_reopen_the_vote(tmp_path, spoil):
    folder = shutil.copytree(FORMAT_1, tmp_path / "done")
    spoil(next(folder.glob("entries/0011-ballot*")))
    game = open_album(folder)
    (notice,) = game.notices
    assert "delete" not in notice and "has been cast" in headline(game)
    assert (game.waiting_for, game.result) == ([], None)
    for player in game.setup.players:
        with pytest.raises(CompanionError, match="Download Now"):
            actions.vote(folder, player, {1: 2})


def test_a_mark_is_read_and_leaves_the_record_and_the_entries_as_they_were(here):
    before = (here / "album.txt").read_bytes()
    actions.mark_look(here, ["Ben"], Looker.HOST)
    shutil.copytree(FORMAT_1.with_name("album-marks-1"), here / "marks", dirs_exist_ok=True)
    game = open_album(here)
    assert ((here / "album.txt").read_bytes(), list(here.glob("entries*"))) == (before, [])
    assert (game.notices, game.ledger.format) == ([], 1)
    assert {"day": "2026-03-02", "player": "Ana", "by": "host"} in album_json(game, None)["looks"]
    assert [line.partition(" the host ")[2][:10] for line in corrections(game, "Ana")] == [
        "took Ana's",
        "took Ben's",
    ]


def test_a_copy_is_marked_only_while_the_album_has_secrets(here, tmp_path):
    for folder, marks in ((here, 1), (shutil.copytree(FORMAT_1, tmp_path / "done"), 0)):
        actions.mark_copy(folder)
        assert sum("made a copy" in line for line in corrections(open_album(folder), None)) == marks


def test_a_record_that_is_only_in_icloud_is_not_replaced(here):
    into_the_cloud(here / "album.txt")
    for attempt in (open_album, candidates, lambda folder: resolve(folder, 1)):
        with pytest.raises(CompanionError, match="in iCloud"):
            attempt(here)
    with pytest.raises(CompanionError, match="already"):
        create(here, setup())


def test_a_delivery_that_fails_leaves_no_file(here, tmp_path):
    write_tone(tmp_path / "take.wav", 440, start=0, seconds=0.01)
    with pytest.raises(CompanionError, match="no file"):
        delivering.deliver(here, "Ana", "1.1", [tmp_path / "take.wav", tmp_path / "lost.wav"])
    (here / "entries").write_text("in the way")
    with pytest.raises(CompanionError, match="Cannot write"):
        delivering.deliver(here, "Ana", "1.1", [tmp_path / "take.wav"])
    assert list((here / "tracks").iterdir()) == []


def test_only_a_new_feature_moves_the_format_and_it_says_so_once(here, there, tmp_path):
    write_tone(tmp_path / "take.wav", 440, start=0, seconds=0.01)
    done = delivering.deliver(here, "Ana", "1.1", [tmp_path / "take.wav"], "a note")
    assert (done.album.notices, done.album.ledger.format) == ([], 1)
    assert "format: 1" in go(here, 3)
    assert "format 2" in actions.add_song(here, "Ben", Facts("Late Idea")).album.notices[0]
    assert actions.remove_song(here, "Ben", "7").album.notices == []
    shutil.copy(there / "album.txt", here / COPIES[0])  # still of format 1
    game = open_album(here)
    assert (game.conflict, game.songs[-1].title, len(game.songs)) == (None, "Late Idea", 22)
    assert "format: 2" in (here / "album.txt").read_text()


def test_a_removed_song_makes_room_in_a_full_pool(tmp_path):
    folder = create(tmp_path / "full", setup(songs=36)).folder
    with pytest.raises(CompanionError, match="First remove one"):
        actions.add_song(folder, "Ana", Facts("Late Idea"))
    actions.describe_song(folder, "Ana", "7", Facts(key="Am", tempo="90"), [tmp_path / "old.wav"])
    actions.remove_song(folder, "Ana", "7")
    actions.add_song(folder, "Ana", Facts("Late Idea", key="G"))
    songs = open_album(folder).songs
    assert (len(songs), songs[6]) == (36, PoolSong(7, "Late Idea", key="G major"))


def test_the_next_change_clears_what_a_killed_delivery_left(here):
    killed = (
        "import os, pathlib, sys; from companion.storage.files import replacing\n"
        "with replacing(pathlib.Path(sys.argv[1])): os._exit(1)"
    )
    subprocess.run([sys.executable, "-c", killed, here / "tracks" / "take.wav"], check=False)
    (draft,) = (here / "tracks").iterdir()
    os.utime(draft, (time.time() - 5,) * 2)
    actions.back(here, "Ben")
    assert not draft.exists()


def test_an_album_of_format_2_always_opens():
    game = open_album(FORMAT_1.with_name("album-2"))
    assert (game.notices, [song.id for song in game.songs]) == ([], [*range(1, 12), 13])
    assert (game.song(13).title, game.song(13).tempo) == ("Late Idea", "96")
    assert (game.song(1).melody, game.song(1).start) == ("E4 D C D", "7.3")
    assert game.ledger.owned_by("Ana") == ("banjo", "voice")
    stem, mix = (game.ledger.take(card(game, f"Ana-1.{n}")).delivery for n in (1, 2))
    assert (len(stem.files), stem.start, stem.level, stem.replaces) == (2, 42.5, -3, "the demo")
    assert mix.holds == (card(game, "Ana-1.1").id,)
