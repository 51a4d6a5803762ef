import pytest


@pytest.fixture(autouse=True)
def album(run, tmp_path):
    (tmp_path / "songs.txt").write_text("".join(f"Song {number}\n" for number in range(1, 21)))
    run("album", "new", "ours", "--players", "Ana,Ben", "--songs", "songs.txt", "--seed", "1")


def test_an_album_becomes_a_page_for_all_or_for_one(run, tmp_path):
    run("export", "ours", "-o", "all.html")
    run("export", "ours", "-o", "ana.html", "--as", "Ana")
    assert "what Ana may see" not in (tmp_path / "all.html").read_text("utf-8")
    assert "what Ana may see" in (tmp_path / "ana.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("ours -o out.mid", "album.html"),
        ("ours -o out.html --key Bb", "is an album"),
        ("song.txt -o out.html --as Ana", "--as is for an album"),
    ],
)
def test_albums_and_songs_keep_their_own_options(run, tmp_path, arguments, words):
    (tmp_path / "song.txt").write_text("game: notebook\n")
    assert words in run("export", *arguments.split(), status=1).stderr
    assert not list(tmp_path.glob("out.*"))
