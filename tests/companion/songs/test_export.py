import os
import wave
from itertools import pairwise

import av
import pytest

from companion.storage.outputs import file_name
from tests import audio
from tests.midi_out.smf.hex_files import C_THEN_D, smf
from tests.midicsv import by_name, of_kind, rows

SHEET = "game: notebook\ntitle: ♥ 夜\nhook: 3w 4h 5q 5e 4e 2e 1e 3w\nthemes: H S D D C\n"


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "song.txt").write_text(SHEET, "utf-8")
    (tmp_path / "tune.mid").write_bytes(smf(C_THEN_D) + b"*")


def everything(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_song_for_a_daw(run, tmp_path):
    flags = ("--key", "Bb", "--tempo", "96", "--meter", "3/4", "--take", "2", "--take", "drums=3")
    assert "Bb major, 96 bpm" in run("export", "song.txt", "-o", "song.mid", *flags).stdout
    content = (tmp_path / "song.mid").read_bytes()
    table = rows(content)
    assert of_kind(table, "Title_t")[0] == (0, "♥ 夜")
    assert of_kind(table, "Tempo") == [(0, 625000)]
    assert of_kind(table, "Time_signature") == [(0, 3, 2, 24, 8)]
    assert of_kind(table, "Key_signature") == [(0, -2, "major")]
    assert of_kind(table, "Marker_t")[0] == (0, "Intro")
    parts = by_name(table)
    assert list(parts)[:4] == ["Hook", "Lead", "Bass", "Drums"]
    channels = [{note[1] for note in of_kind(part, "Note_on_c")} for part in parts.values()]
    assert channels[:5] == [{0}, {1}, {2}, {9}, {3}]
    melody = sorted((r.tick, r.kind) for r in parts["Hook"] + parts["Lead"] if "Note" in r.kind)
    assert all(one[1] != other[1] for one, other in pairwise(melody))
    run("export", "song.txt", "-o", "again.MID", *flags, env=os.environ | {"PYTHONHASHSEED": "1"})
    assert (tmp_path / "again.MID").read_bytes() == content


def test_each_stem_stands_alone(run, tmp_path):
    run("export", "song.txt", "-o", "song.mid", "--stems", "stems")
    whole = rows((tmp_path / "song.mid").read_bytes())
    stems = {path.stem: rows(path.read_bytes()) for path in (tmp_path / "stems").iterdir()}
    assert stems.keys() == {f"song-{name}" for name in (*by_name(whole), "Chords", "Melody")}
    for stem in stems.values():
        assert [row for row in stem if row.track == 1] == [row for row in whole if row.track == 1]
    for name, part in by_name(whole).items():
        assert of_kind(stems[f"song-{name}"], "Note_on_c") == of_kind(part, "Note_on_c")
    changes = {tick for tick, symbol in of_kind(whole, "Text_t") if symbol != "N.C."}
    assert {note[0] for note in of_kind(stems["song-Chords"], "Note_on_c")} == changes


def test_keep_makes_the_flags_the_defaults(run, tmp_path):
    run("export", "song.txt", "-o", "a.mid", "--key", "Em", "--humanize", "--keep")
    run("export", "song.txt", "-o", "b.mid")
    run("export", "song.txt", "-o", "c.mid", "--no-humanize")
    a, b, c = ((tmp_path / f"{name}.mid").read_bytes() for name in "abc")
    assert a == b != c


def test_a_midi_file_as_audio(run, tmp_path):
    done = run("export", "tune.mid", "-o", "tune.wav")
    assert "not music was skipped" in done.stderr
    assert abs(audio.during(audio.read_wav(tmp_path / "tune.wav"), 0, 1)).max() > 0.02


@pytest.mark.live
def test_a_song_through_a_soundfont(run, tmp_path):
    run("export", "tune.mid", "-o", "own.wav")
    run("export", "tune.mid", "-o", "sampled.wav", "--soundfont", audio.soundfont())
    assert (tmp_path / "sampled.wav").read_bytes() != (tmp_path / "own.wav").read_bytes()
    with wave.open(str(tmp_path / "sampled.wav")) as sound:
        assert any(sound.readframes(audio.RATE))


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("song.txt", 2, "-o song.mid"),
        ("song.txt -o a.wma", 1, ".wav"),
        ("song.txt -o a.mid --tempo 500", 2, "30 to 300"),
        ("song.txt -o a.mid --style polka --keep", 1, "polka"),
        ("song.txt -o a.mid --soundfont a.sf2", 1, "for audio"),
        ("song.txt -o a.wav --soundfont lost.sf2 --stems stems --keep", 1, "lost.sf2"),
        ("song.txt -o a.mid --stems tune.mid --keep", 1, "a file stands"),
        ("song.txt -o tune.mid/a.mid --stems stems", 1, "a file stands"),
        ("lost.txt -o a.mid", 1, "no file lost.txt"),
        ("tune.mid -o a.wav --key D", 1, "played as it is"),
        ("tune.mid -o a.mid", 1, "only be exported to audio"),
    ],
)
def test_a_mistake_gets_a_short_answer_and_changes_no_file(run, tmp_path, arguments, status, cause):
    before = everything(tmp_path)
    done = run("export", *arguments.split(), status=status)
    assert cause in done.stderr
    assert len(done.stderr.splitlines()) <= 2
    assert everything(tmp_path) == before


@pytest.mark.skipif(os.name != "posix", reason="needs links")
@pytest.mark.parametrize(
    "arguments",
    [
        "song.txt -o link.mid",
        "song.txt -o hard.mid",
        "song.txt -o new/../link.mid",
        "song.txt -o newer.mid",
        "song.txt --stems .",
        "tune.mid -o tune.wav",
    ],
)
def test_no_input_or_record_is_replaced(run, tmp_path, arguments):
    (tmp_path / "link.mid").symlink_to("song.txt")
    (tmp_path / "hard.mid").hardlink_to(tmp_path / "song.txt")
    (tmp_path / "tune.wav").symlink_to("tune.mid")
    (tmp_path / "newer.mid").write_text("# later\r\nGame : maids\r\nformat: 9\r\n", "utf-16")
    (tmp_path / "song-Bass.mid").write_text(SHEET, "utf-8")
    before = everything(tmp_path)
    assert "not replaced" in run("export", *arguments.split(), status=1).stderr
    assert everything(tmp_path) == before


def test_a_parts_name_stays_one_file_name():
    assert file_name('../Keys: "L/R"') == "-Keys- -L-R-"
    assert file_name("琴" * 90) == "琴" * 33


def notes_of(track):
    return [(tick, pitch) for tick, _, pitch, _ in of_kind(track, "Note_on_c")]


def test_the_melody_stem_has_hook_and_lead_on_one_channel(run, tmp_path):
    run("export", "song.txt", "-o", "song.mid", "--stems", "stems", "--form", "verse, chorus")
    parts = by_name(rows((tmp_path / "song.mid").read_bytes()))
    stem = rows((tmp_path / "stems/song-Melody.mid").read_bytes())
    assert notes_of(stem) == sorted(notes_of(parts["Hook"]) + notes_of(parts["Lead"]))
    assert len({note[1] for note in of_kind(stem, "Note_on_c")}) == 1
    assert len(of_kind(stem, "Program_c")) == 1


@pytest.mark.parametrize(
    ("flags", "there", "gone"),
    [
        (("--mute", "melody"), {"Bass", "Drums"}, {"Hook", "Lead"}),
        (("--only", "hook,bass", "--mute", "hook"), {"Bass"}, {"Hook", "Lead", "Drums"}),
        (("--mute", "vocals,chords"), {"Bass", "Drums"}, {"Hook", "Lead", "Piano", "Guitar"}),
        (("--hook",), {"Hook"}, {"Lead", "Bass", "Drums"}),
    ],
)
def test_parts_are_left_out_as_in_play(run, tmp_path, flags, there, gone):
    run("export", "song.txt", "-o", "song.mid", "--form", "verse, chorus", *flags)
    names = set(by_name(rows((tmp_path / "song.mid").read_bytes())))
    assert there <= names
    assert not gone & names


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("-o", "a.mid", "--mute", "kazoo"), "no part called 'kazoo'"),
        (("-o", "a.mid", "--only", "bass", "--mute", "bass"), "no part to play"),
        (("-o", "a.txt", "--mute", "bass"), "--mute and --only are for MIDI"),
    ],
)
def test_parts_that_cannot_be_left_out(run, tmp_path, flags, cause):
    before = everything(tmp_path)
    assert cause in run("export", "song.txt", *flags, "--keep", status=1).stderr
    assert everything(tmp_path) == before


@pytest.mark.parametrize("name", ["song.mp3", "song.flac", "song.m4a"])
def test_something_to_send_has_its_title_and_author(run, tmp_path, name):
    (tmp_path / "song.txt").write_text(f"{SHEET}author: Zoë\nform: chorus (2)\n", "utf-8")
    run("export", "song.txt", "-o", name, "--tempo", "120", "--meter", "4/4", "--synth")
    with av.open(tmp_path / name) as file:
        assert (file.metadata["title"], file.metadata["artist"]) == ("♥ 夜", "Zoë")
        frames = list(file.decode(audio=0))
    assert 4 <= sum(frame.samples for frame in frames) / frames[0].rate < 10
    assert max(abs(frame.to_ndarray()).max() for frame in frames) > 0.02


def test_a_midi_file_is_rendered_with_its_kit_and_without_its_closing_silence(run, tmp_path):
    hits = "00 9{0}2450 30 8{0}2440"
    files = {
        "ten": (smf(hits.format("9")), ()),
        "xg": (smf("00 ba007f" + hits.format("a")), ()),
        "said": (smf(hits.format("0")), ("--drums", "1")),
        "piano": (smf(hits.format("0")), ()),
        "late": (smf(hits.format("9"), "83ff7f ff0100"), ()),
    }
    sound = {}
    for name, (content, flags) in files.items():
        (tmp_path / f"{name}.mid").write_bytes(content)
        run("export", f"{name}.mid", "-o", f"{name}.wav", *flags)
        sound[name] = (tmp_path / f"{name}.wav").read_bytes()
    assert sound["ten"] == sound["xg"] == sound["said"] != sound["piano"]
    assert len(sound["late"]) < 6 * 44100 * 4


@pytest.mark.parametrize(
    ("source", "output", "way"),
    [("song.txt", "a.pdf", "export to a.html"), ("tune.mid", "a.html", "companion import")],
)
def test_a_sheet_that_cannot_be_written_says_the_way_to_it(run, source, output, way):
    assert way in run("export", source, "-o", output, status=1).stderr
