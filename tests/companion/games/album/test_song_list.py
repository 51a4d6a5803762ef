import pytest

from companion.games.album.folder.song_list import read_pool
from companion.games.album.rules.songs import PoolSong, find_song
from generators.music.errors import CompanionError

TITLES = ["#1 Hit", "Salt, Then Rain", "1979", "Café", "夜の歌", *(f"Song {n}" for n in range(7))]


def pool(tmp_path, text, name="songs.csv", encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return read_pool(tmp_path / name, tmp_path / "album").songs


def test_a_folder_gives_one_song_for_each_name_in_natural_order(tmp_path):
    names = [f"Demo {n}.mp3" for n in range(1, 12)] + ["Song.wav", "song.M4A", "Song.mid"]
    strays = ["._Song.wav", "notes.txt", "Song.wav.asd", "Song (Ben's conflicted copy 2026).wav"]
    for name in names + strays:
        (tmp_path / name).touch()
    songs = read_pool(tmp_path, tmp_path / "album").songs
    assert [song.title for song in songs] == [*(f"Demo {n}" for n in range(1, 12)), "Song"]
    assert songs[-1].files == ("../Song.mid", "../Song.wav", "../song.M4A")


@pytest.mark.parametrize(
    ("head", "line", "name", "encoding"),
    [
        ("", "{t}\n", "a.txt", "utf-8"),
        ("# our songs\n\n", "  {t} \r\n\r\n", "a.txt", "utf-8-sig"),
        ("Our demos\n", "{n}. {t}\n", "a.txt", "utf-8-sig"),
        ("", "- {t}\r", "a.md", "utf-8"),
        ("Title\n", '"{t}"\n', "a.csv", "utf-8-sig"),
        ("", "{t};;\n", "a.csv", "utf-8"),
    ],
)
def test_a_plain_list_as_people_save_it(tmp_path, head, line, name, encoding):
    text = head + "".join(line.format(n=n, t=t) for n, t in enumerate(TITLES, 1))
    assert [song.title for song in pool(tmp_path, text, name, encoding)] == TITLES


@pytest.mark.parametrize(
    ("head", "line"),
    [
        ("title,file,key,tempo,meter,chords\n", '"{t}",d/a.wav,F#m,92.5,6/8,F#m | D\n'),
        ("sep=;\nOur album;;\n\nSong;File;Key;BPM;Time signature;Chords\n",
         "{t};d\\a.wav;f♯ minor;92,5;'6/8;F#m D\n;;;\n"),
        ("No\tChords\tMetre\tTempo (bpm)\tKEY\tDemo\tTitle\n",
         "1\tF#m|D\t６/８\t92.50\tF#m\td/a.wav\t{t}\n"),
    ],
)  # fmt: skip
def test_a_table_as_spreadsheets_save_it(tmp_path, head, line):
    songs = pool(tmp_path, head + "".join(line.format(t=t) for t in TITLES) + "```\n")
    facts = (("../d/a.wav",), "F# minor", "92.5", "6/8", "F#m | D")
    assert songs == tuple(PoolSong(n, title, *facts) for n, title in enumerate(TITLES, 1))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title,meter\nA,4-Mar\n", "line 2: the spreadsheet has turned a meter into the date"),
        ("title,key\nA,H7\n", "line 2: 'H7' is not a key"),
        ("title,tempo\nA,900\n", "line 2: '900' is not a tempo"),
        ("title,key\nSalt, Rain,Am\n", "line 2: it has more cells"),
        ("title,key\n,Am\n", "line 2: this song has no title"),
        ("A\nB\na\n", "line 3: 'a' is on line 1 too"),
        ("A,Am\nB,C\n", "no heading"),
        ("PK\3\4", "not plain text"),
        ("".join(f"{n}\n" for n in range(11)), "has 11"),
        ("".join(f"{n}\n" for n in range(37)), "has 37"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(CompanionError, match=message):
        pool(tmp_path, text)


def test_a_song_is_found_by_number_title_or_part():
    songs = [PoolSong(n, title) for n, title in enumerate(TITLES, 1)]
    assert [
        find_song(songs, typed).id for typed in ("2", "1979", "RAIN", "cafe\u0301", "cafe")
    ] == [2, 3, 2, 4, 4]
    for typed, message in (
        ("song", "several"),
        ("Caffé", "Did you mean 'Café'"),
        ("19", "1 to 12"),
    ):
        with pytest.raises(CompanionError, match=message):
            find_song(songs, typed)


def with_first_row(tmp_path, row):
    others = "".join(f"SONG {n};;;\n" for n in range(11))
    return pool(tmp_path, f"TITLE;KEY;TEMPO;CHORDS\n{row}\n{others}")[0]


@pytest.mark.parametrize(("cell", "tempo"), [("9.00E+01", "90"), ("1,205E+02", "120.5")])
def test_a_tempo_in_a_spreadsheets_scientific_format(tmp_path, cell, tempo):
    assert with_first_row(tmp_path, f"Bus;;{cell};").tempo == tempo


@pytest.mark.parametrize("row", ["BUS;AM;;", "BUS;C;;C | AM", "BUS;C;;F#M7 | C"])
def test_an_m_in_a_row_of_capitals_is_not_guessed(tmp_path, row):
    with pytest.raises(CompanionError, match=r"line 2: .* could be major or minor"):
        with_first_row(tmp_path, row)


@pytest.mark.parametrize("row", ["Bus;C;;CM7 | G", "BUS;C;;CMAJ7 | G"])
def test_a_major_seventh_that_is_plainly_meant(tmp_path, row):
    assert with_first_row(tmp_path, row).chords == "Cmaj7 | G"


def folder_of(tmp_path, *names):
    for name in names:
        (tmp_path / "demos" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "demos" / name).touch()
    return read_pool(tmp_path / "demos", tmp_path / "album")


def test_a_video_and_a_file_in_icloud_are_taken_and_the_rest_is_named(tmp_path):
    others = ["Live.MOV", ".Memo.m4a.icloud", "stems/bass.wav", "Idea.band/data", "Beat.flp"]
    songs, left_out, _ = folder_of(tmp_path, *(f"{n}.wav" for n in range(12)), *others, ".DS_Store")
    assert [song.files for song in songs[12:]] == [("../demos/Live.MOV",), ("../demos/Memo.m4a",)]
    assert sorted(left_out) == ["Beat.flp", "Idea.band/", "stems/"]


def test_subfolders_are_taken_when_the_songs_are_in_them(tmp_path):
    names = [f"{who}/{who} {n}.mp3" for who in ("Ana", "Ben") for n in range(6)]
    songs, left_out, _ = folder_of(
        tmp_path, *names, "Ana/idea.wav", "Ben/idea.wav", "Ben/old/x.wav"
    )
    assert [song.title for song in songs if "idea" in song.title] == ["Ana: idea", "Ben: idea"]
    assert (len(songs), left_out) == (14, ("Ben/old/",))


def test_chords_are_read_in_their_rows_key_and_a_doubt_names_its_line(tmp_path):
    rows = ["Am,Am | E7#5 | Bm7b5", "G,I vi IV V7", ",C a F G", *[","] * 9]
    text = "title,key,chords\n" + "".join(f"Song {n},{row}\n" for n, row in enumerate(rows))
    (tmp_path / "songs.csv").write_text(text)
    songs, _, (notice,) = read_pool(tmp_path / "songs.csv", tmp_path)
    charts = ["Am | E7#5 | Bm7b5", "G | Em | C | D7", "C | Am | F | G"]
    assert ([song.chords for song in songs[:3]], "line 4" in notice) == (charts, True)
