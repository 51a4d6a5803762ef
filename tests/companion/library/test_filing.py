"""Whatever is done to a song, a demo or an album is done to all that belongs to it."""

import json
from dataclasses import replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from companion.games.album.folder.machine import acting_player, viewer
from companion.games.album.folder.store import create, open_album
from companion.games.album.rules.setup import Setup
from companion.games.album.rules.songs import PoolSong
from companion.library import filing
from companion.library.belongings import filed_under
from companion.library.bin import BIN, in_the_bin
from companion.library.items import item_at, items_in
from companion.library.packing import parcel_of, write_zip
from companion.library.unpacking import unpack
from companion.sources import Source
from companion.storage.records import Record
from generators.music.errors import CompanionError

STYLE = 'based-on = "blues"\n'
RAIN = {
    "Rain.txt": "game: song\n# mine\nstyle: styles/slow.toml\n",
    "Rain take.mid": "first",
    "Rain take 2.mid": "second",
    ".Rain take 2.mid.json": "choices",
    "styles/slow.toml": STYLE,
}


@pytest.fixture
def root(tmp_path):
    return tmp_path.resolve() / "music"


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def read(root):
    paths = (path for path in root.rglob("*") if path.is_file() and BIN not in path.parts)
    return {path.relative_to(root).as_posix(): path.read_text() for path in paths}


def album(root, name="Ours", demo="../Memo.wav"):
    songs = [PoolSong(number, f"Song {number}") for number in range(1, 13)]
    songs[2] = replace(songs[2], files=(demo,))
    return create(root / name, Setup(name, ("Ana", "Ben"), tuple(songs), seed=1))


def demo_of(folder):
    opened = open_album(folder)
    [path] = opened.demos(opened.song(3))
    return path.read_text()


def test_takes_are_told_from_files_with_like_names(root):
    names = ["Rain.txt", "Rain.mid", "Rain take.mid", "Rain take take 2.mid", "Rain takes all.mid"]
    names += ["Rain 2.txt", "Rain 2 take - Best.mid", "Snow take.mid", "Rain original.wav"]
    names += ["Rain take - Riff.txt", "Rain take - Riff original.mid"]
    write(root, dict.fromkeys(names, "game: song"))
    filed = {
        item.name: (at.owner.name, at.title) for item, at in filed_under(items_in(root)).items()
    }
    assert filed == {
        "Rain take.mid": ("Rain.txt", "Take 1"),
        "Rain take take 2.mid": ("Rain.txt", "Take take 2"),
        "Rain original.wav": ("Rain.txt", "Original"),
        "Rain take - Riff original.mid": ("Rain take - Riff.txt", "Original"),
        "Rain 2 take - Best.mid": ("Rain 2.txt", "Best"),
    }


def test_a_renamed_song_keeps_its_takes_and_replaces_nothing(root):
    write(root, RAIN | {"Sun-Moon take 2.mid": "another's"})
    song = filing.rename(root, item_at(root, "Rain.txt"), " Sun/Moon ").item
    assert Record.load(song.path).title == "Sun/Moon"
    files = read(root)
    assert "# mine" in files.pop("Sun-Moon 2.txt")
    assert files == {
        "Sun-Moon take 2.mid": "another's",
        "Sun-Moon 2 take.mid": "first",
        "Sun-Moon 2 take 2.mid": "second",
        ".Sun-Moon 2 take 2.mid.json": "choices",
        "styles/slow.toml": STYLE,
    }


@pytest.mark.parametrize(
    ("title", "name"),
    [("Rain", "Rain.txt"), ("RAIN", "RAIN.txt"), ("../up", "up.txt"), ("album", "album 2.txt")],
)
def test_any_title_gives_a_song_in_the_folder(root, title, name):
    write(root, RAIN)
    filing.rename(root, item_at(root, "Rain.txt"), title)
    assert [item.name for item in items_in(root) if item.kind == "song"] == [name]
    assert len(filed_under(items_in(root))) == 2


def test_a_renamed_take_stays_under_its_song(root):
    write(root, RAIN)
    take = filing.rename(root, item_at(root, "Rain take 2.mid"), "Best solo").item
    assert filed_under(items_in(root))[take].owner.name == "Rain.txt"
    assert filing.title_of(root, take) == "Best solo"
    assert read(root)[f".{take.name}.json"] == "choices"


@pytest.mark.parametrize("change", [filing.remove, lambda *song: filing.rename(*song, "Sun")])
def test_a_move_that_fails_half_way_is_taken_back(root, monkeypatch, change):
    write(root, RAIN)
    move = Path.replace

    def refusing(path, target):
        if path.name == "Rain take 2.mid":
            raise OSError(13, "in use")
        return move(path, target)

    monkeypatch.setattr(Path, "replace", refusing)
    with pytest.raises(OSError, match="in use"):
        change(root, item_at(root, "Rain.txt"))
    assert (read(root), in_the_bin(root)) == (RAIN, [])


def test_copies_have_their_own_takes_and_titles(root):
    write(root, RAIN)
    copies = [filing.duplicate(root, item_at(root, "Rain.txt")).item for _ in range(2)]
    assert [Record.load(copy.path).title for copy in copies] == ["Rain copy", "Rain copy 2"]
    files = read(root)
    assert RAIN.items() <= files.items()
    assert files["Rain copy 2 take 2.mid"] == "second"
    assert files[".Rain copy take 2.mid.json"] == "choices"
    assert len(files) == len(RAIN) + 8


def test_a_song_comes_back_from_the_bin_as_it_was(root):
    write(root, RAIN)
    entry, _ = filing.remove(root, item_at(root, "Rain.txt"))
    assert (read(root), in_the_bin(root)) == ({}, [entry])
    filing.restore(root, entry)
    assert (read(root), in_the_bin(root)) == (RAIN, [])


def test_a_shared_style_serves_both_songs_whichever_is_deleted(root):
    write(root, RAIN | {"Snow.txt": "game: song\nchorus-style: styles/slow.toml\n"})
    rain, _ = filing.remove(root, item_at(root, "Rain.txt"))
    assert read(root)["styles/slow.toml"] == STYLE
    filing.remove(root, item_at(root, "Snow.txt"))[0].delete()
    filing.restore(root, rain)
    assert read(root) == RAIN


def test_what_comes_back_makes_way_for_what_took_its_names(root):
    write(root, RAIN)
    entry, _ = filing.remove(root, item_at(root, "Rain.txt"))
    newer = {"Rain.txt": "game: song\n", "styles/slow.toml": 'based-on = "rock"\n'}
    write(root, newer)
    done = filing.restore(root, entry)
    assert newer.items() <= read(root).items()
    assert read(root)["Rain 2 take.mid"] == "first"
    assert "Rain 2.txt" in done.notices[0]
    assert Source.open(done.item.path).inputs[1].read_text() == STYLE


def test_a_take_comes_back_to_its_renamed_song(root):
    write(root, RAIN)
    filing.remove(root, item_at(root, "Rain take 2.mid"))
    filing.rename(root, item_at(root, "Rain.txt"), "Sun")
    filing.restore(root, in_the_bin(root)[0])
    assert read(root)["Sun take 2.mid"] == "second"


def test_albums_follow_a_renamed_demo_even_from_the_bin(root):
    write(root, {"Memo.wav": "sound", ".Memo.wav.json": "choices"})
    album(root), album(root, "Old")
    entry, _ = filing.remove(root, item_at(root, "Old"))
    filing.rename(root, item_at(root, "Memo.wav"), "Night bus")
    filing.restore(root, entry)
    assert demo_of(root / "Ours") == demo_of(root / "Old") == "sound"
    assert read(root)[".Night bus.wav.json"] == "choices"


@pytest.mark.parametrize("name", ["Memo.wav", "Other"])
def test_an_album_does_not_lose_a_demo_to_the_bin(root, name):
    demo = {"Memo.wav": "Memo.wav", "Other": "Other/demos/Memo.wav"}[name]
    write(root, {demo: "sound"})
    album(root, demo=f"../{demo}"), album(root, "Other", "demos/Memo.wav")
    entry, notices = filing.remove(root, item_at(root, name))
    entry.delete()
    assert demo_of(root / "Ours") == "sound"
    assert notices == ("The album Ours uses it, and now has its own copy.",)


def test_an_album_is_renamed_and_copied_whole(root):
    write(root, {"Memo.wav": "sound"})
    before = album(root)
    acting_player(root / "Ours", before.setup, "Ben")
    renamed = filing.rename(root, item_at(root, "Ours"), "Vol. 2").item
    copy = filing.duplicate(root, renamed).item
    first, second = open_album(renamed.path), open_album(copy.path)
    assert (first.setup.title, first.id, first.notices) == ("Vol. 2", before.id, [])
    assert viewer(renamed.path, first.setup) == "Ben"
    assert (second.setup.title, copy.name) == ("Vol. 2 copy", "Vol. 2 copy")
    assert second.id != first.id
    assert demo_of(renamed.path) == demo_of(copy.path) == "sound"


def test_an_album_that_is_the_whole_folder_can_only_change_its_title(root):
    album(root.parent, root.name)
    item = filing.rename(root, item_at(root, "album.txt"), "Ours").item
    assert open_album(root).setup.title == "Ours"
    with pytest.raises(CompanionError, match="whole music folder"):
        filing.remove(root, item)


def test_downloads_work_where_they_are_unpacked(root, tmp_path):
    write(root, RAIN | {"Memo.wav": "sound", "Other.wav": ""})
    album(root)
    for name in ("Rain.txt", "Ours"):
        files, notices = parcel_of(root, item_at(root, name), Path)
        write_zip(root, files, tmp_path / "all.zip", lambda done: None)
        with ZipFile(tmp_path / "all.zip") as archive:
            archive.extractall(tmp_path / name)
        assert notices == []
    assert read(tmp_path / "Rain.txt") == RAIN
    assert demo_of(tmp_path / "Ours" / "Ours") == "sound"
    (root / "Memo.wav").unlink()
    assert "Memo.wav" in parcel_of(root, item_at(root, "Ours"), Path).notices[0]


def round_trip(root, name, target):
    archive = root.parent / "all.zip"
    write_zip(root, parcel_of(root, item_at(root, name), Path).files, archive, lambda done: None)
    target.mkdir(exist_ok=True)
    return unpack(target, archive, lambda done: None)


def test_a_song_comes_back_from_its_download_over_no_other_file(root, tmp_path):
    write(root, RAIN)
    write(tmp_path / "new", {"Rain.txt": "game: song\n", "slow.toml": "mine"})
    (item,), (renamed,) = round_trip(root, "Rain.txt", tmp_path / "new")
    assert item.name == "Rain 2.txt" and item.name in renamed
    assert read(tmp_path / "new") == {
        "Rain.txt": "game: song\n",
        "slow.toml": "mine",
        "Rain 2.txt": "game: song\n# mine\nstyle: ./slow 2.toml\n",
        "slow 2.toml": STYLE,
        "Rain 2 take.mid": "first",
        "Rain 2 take 2.mid": "second",
        ".Rain 2 take 2.mid.json": "choices",
    }


@pytest.mark.parametrize("demo", ["demos/Memo.wav", "../Memo.wav", "../../memos/Memo.wav"])
@pytest.mark.parametrize("is_the_folder", [False, True])
def test_an_album_comes_back_with_its_demos_and_their_corrections(
    root, tmp_path, demo, is_the_folder
):
    folder = album(root / "band", demo=demo).folder
    write(folder, {demo: "sound", demo.replace("Memo.wav", ".Memo.wav.json"): "choices"})
    home, name = (folder, "album.txt") if is_the_folder else (folder.parent, "Ours")
    (item,), notices = round_trip(home, name, tmp_path / "new")
    assert (notices, demo_of(item.path)) == ([], "sound")
    assert (item.path / "demos/.Memo.wav.json").read_text() == "choices"
    assert [path.name for path in (tmp_path / "new").iterdir()] == [item.name]


def zipped(path, files):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def test_a_zip_puts_nothing_outside_the_folder_or_into_an_album(root, tmp_path):
    album(root)
    before = read(root)
    files = {"../../Rain.txt": "game: song\nstyle: Ours/marks/x.json\n"}
    files |= {"Ours/marks/x.json": STYLE, f"{tmp_path}/notes.pdf": ""}
    _, (left,) = unpack(root, zipped(tmp_path / "a.zip", files), lambda done: None)
    assert read(root).keys() - before.keys() == {"Rain.txt", "x.toml"}
    assert "notes.pdf" in left and not (tmp_path / "notes.pdf").exists()


def test_a_zip_that_cannot_be_taken_leaves_nothing(root, tmp_path, monkeypatch):
    monkeypatch.setattr("companion.library.unpacking.MOST_BYTES", 1000)
    root.mkdir()
    cut = zipped(tmp_path / "cut.zip", RAIN)
    cut.write_bytes(cut.read_bytes()[:-40])
    big = zipped(tmp_path / "big.zip", {"Rain.txt": "game: song" + " " * 1000})
    other = zipped(tmp_path / "other.zip", {"notes.txt": "hello"})
    for archive, why in ((cut, "damaged"), (big, "holds over"), (other, "no song")):
        with pytest.raises(CompanionError, match=why):
            unpack(root, archive, lambda done: None)
    assert list(root.iterdir()) == []


def test_a_note_in_the_bin_cannot_name_a_place_outside(root):
    write(root, RAIN)
    entry, _ = filing.remove(root, item_at(root, "Rain.txt"))
    note = entry.folder / ".removed"
    note.write_text(json.dumps(json.loads(note.read_text()) | {"returns_as": "../evil"}))
    entry.item.path.write_text("game: song\nstyle: ../evil.toml\n")
    with pytest.raises(CompanionError, match="leads out"):
        filing.restore(root, in_the_bin(root)[0])
    entry.item.path.write_text("game: song\n")
    filing.restore(root, in_the_bin(root)[0])
    assert list(root.parent.glob("evil*")) == []


def test_an_album_that_cannot_follow_its_demo_is_named(root):
    write(root, {"Memo.wav": "sound", "Rain.txt": "game: song\n"})
    record = album(root).folder / "album.txt"
    record.write_text(record.read_text().replace("format: 1", "format: 99"))
    [notice] = filing.rename(root, item_at(root, "Memo.wav"), "Night bus").notices
    assert notice.startswith("The album Ours cannot be opened.")
    assert filing.remove(root, item_at(root, "Night bus.wav"))[1] == (notice,)
    assert filing.rename(root, item_at(root, "Rain.txt"), "Snow").notices == ()
