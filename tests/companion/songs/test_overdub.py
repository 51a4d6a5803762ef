from dataclasses import replace
from itertools import pairwise, product
from pathlib import Path

import pytest

from companion.demos.bar_chords import with_bar_chords
from companion.demos.opening import demo_of, open_demo
from companion.overdubs.options import BarRange, lead_sheet, parse_bars
from companion.overdubs.request import part_only, with_demo
from companion.storage.midi_files import read_midi
from generators.music.chart import parse_chart
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.performance import MeterChange, PlayedNote, Track
from generators.music.pitch import Key
from generators.music.times import parse_start
from generators.overdub.directive import Do, Instrument
from midi_out.smf.chunks import split_chunks
from midi_out.smf.read import parse_midi
from midi_out.smf.write import midi_bytes
from tests import demos, reference
from tests.demos import BAR, overdub
from tests.generators.overdub import marks
from tests.midicsv import by_name, of_kind, rows

SINGLE = ["clean", "overdriven", "lagged", "otherworldly"]
EFFECTS = [*SINGLE, *(f"{a} {b}" for n, a in enumerate(SINGLE) for b in SINGLE[n + 1 :])]
DIRECTIVE = ("--do", "counterpoint", "--instrument", "strings")
CHART = ("--key", "Am", "--tempo", "96", "--chords", "Am | F | C G | E7")


@pytest.fixture
def demo_file(tmp_path):
    (tmp_path / "demo.mid").write_bytes(content := midi_bytes(demos.band()))
    return content


@pytest.mark.parametrize(("do", "instrument"), list(product(Do, Instrument)))
def test_every_directive_gives_a_part_of_its_own_on_a_file_and_on_a_chart(do, instrument):
    chart = lead_sheet(None, 96, Meter(3), parse_chart("Dm | Bb | F/A | A7"), None).demo()
    for on in (demo_of(demos.band(bars=4)), chart):
        made = [overdub(on, do, instrument, effects) for effects in EFFECTS]
        assert len({part.track.events for part in made}) == len(EFFECTS)
        assert len({part.sentence for part in made}) == len(EFFECTS)
        for part in made:
            assert part.track.name.startswith("Overdub")
            assert 0 < max(note.end for note in part.track.notes) <= on.performance.length


def test_the_demo_comes_through_byte_for_byte(run, tmp_path, demo_file):
    said = run("overdub", "demo.mid", *DIRECTIVE, "--effect", "lagged", "-o", "out.mid").stdout
    written = (tmp_path / "out.mid").read_bytes()
    assert split_chunks(written).tracks[:-1] == split_chunks(demo_file).tracks
    assert list(by_name(rows(written)))[-1] == "Overdub: counterpoint, strings, lagged"
    assert said.startswith("An electric guitar weaves a line of its own")


def test_alter_leaves_the_original_out(run, tmp_path, demo_file):
    flags = ("--do", "rhythm", "--instrument", "alter", "--track", "bass")
    run("overdub", "demo.mid", *flags, "--effect", "clean", "--effect", "lagged", "-o", "out.mid")
    *kept, altered = by_name(rows((tmp_path / "out.mid").read_bytes()))
    assert kept == ["Voice", "Piano", "Drums"]
    assert altered == "Overdub of Bass: rhythm, alter, clean + lagged"


def test_part_only_is_the_same_part_with_the_demos_tempo(run, tmp_path, demo_file):
    run("overdub", "demo.mid", *DIRECTIVE, "--take", "2", "-o", "whole.mid")
    run("overdub", "demo.mid", *DIRECTIVE, "--take", "2", "--part-only", "-o", "part.mid")
    whole, part = (read_midi(tmp_path / name).performance for name in ("whole.mid", "part.mid"))
    assert part.tracks == whole.tracks[-1:]
    assert (part.tempos, part.meters) == (whole.tempos, whole.meters)


def test_an_overdub_on_an_overdub_still_follows_the_song():
    first = overdub(demos.demo(), "counterpoint", "keyboard")
    again = demo_of(parse_midi(Path("again.mid"), with_demo(demos.file("band"), first)).performance)
    assert again.melody == demos.demo().melody
    second = overdub(again, "mimic", "throat")
    assert second.track.notes[0].channel != first.track.notes[0].channel


def test_a_part_can_be_kept_to_some_bars():
    played = overdub(demos.demo(), "rhythm", "keyboard", "lagged", bars=BarRange(3, 4)).track.notes
    assert played[0].start == 2 * BAR and max(note.end for note in played) <= 4 * BAR


def test_a_chart_gives_the_part_alone_from_where_the_recording_starts(run, tmp_path):
    flags = ("--do", "rhythm", "--instrument", "keyboard", "--start", "0:07.3")
    run("overdub", *CHART, *flags, "-o", "part.mid")
    assert of_kind(rows((tmp_path / "part.mid").read_bytes()), "Tempo") == [(0, 625_000)]
    part = read_midi(tmp_path / "part.mid").performance
    (track,) = part.tracks
    assert part.seconds_at(track.notes[0].start) == pytest.approx(7.3, abs=0.001)
    assert part.seconds == pytest.approx(17.3, abs=0.001)
    last_bar = {note.pitch % 12 for note in track.notes if part.seconds_at(note.start) > 14.7}
    assert {4, 8, 2} <= last_bar <= {4, 8, 11, 2}


@pytest.mark.parametrize("given", ["E5 D C B | A - C - | G4 C B D | Bw", "tune.txt", "tune.mid"])
def test_a_melody_is_typed_or_a_file(run, tmp_path, given):
    typed = "E5 D C B | A - C - | G4 C B D | Bw"
    (tmp_path / "tune.txt").write_text(typed.replace("|", "|\r\n"), encoding="utf-8-sig")
    tune = lead_sheet(None, 96, None, None, typed).melody
    (tmp_path / "tune.mid").write_bytes(midi_bytes(demos.performance(Track.of("T", tune), bars=4)))
    flags = ("--do", "mimic", "--instrument", "throat", "--take", "2", "--melody", given)
    assert "no melody" not in run("overdub", *CHART, *flags, "-o", "part.mid").stdout
    played = read_midi(tmp_path / "part.mid").performance.tracks[0].notes
    assert [note.pitch % 12 for note in played] == [4, 2, 0, 11, 9, 0, 7, 0, 11, 2, 11]


def test_a_melody_files_pickup_comes_before_the_chart(tmp_path):
    notes = [PlayedNote(480 * n, 480 * (n + 1), 60 + n, 90, 0) for n in range(9)]
    tune = demos.performance(Track.of("Tune", notes), bars=3)
    meters = (MeterChange(0, Meter(1)), MeterChange(480, Meter(4)))
    (tmp_path / "tune.mid").write_bytes(midi_bytes(replace(tune, meters=meters)))
    sheet = lead_sheet(None, None, None, parse_chart("C | G"), str(tmp_path / "tune.mid"))
    assert (sheet.tempo, sheet.melody[0][:3]) == (100, (0, 480, 61))


def test_with_no_chords_it_is_a_loop_in_the_key_and_says_that_it_had_no_melody(run, tmp_path):
    said = run("overdub", "--key", "F#m", "--tempo", "120", *DIRECTIVE, "-o", "loop.mid").stdout
    assert "no melody to follow" in said and "a loop of 8 bars" in said
    loop = read_midi(tmp_path / "loop.mid").performance
    assert {note.pitch % 12 for note in loop.tracks[0].notes} <= Key.parse("F#m").pitch_classes
    assert loop.seconds == pytest.approx(16)


@pytest.mark.parametrize("do", Do)
def test_a_part_follows_a_chart_and_rests_at_no_chord(do):
    on = lead_sheet(None, 90, None, parse_chart("B♭ | F#m7b5 B7 | N.C. | Cmaj9 | C/E % x2"), None)
    played = overdub(on.demo(), do, "strings").track.notes
    assert marks.in_chords(on.demo(), played) >= 0.75
    assert not [note for note in played if note.start < 3 * BAR and note.end > 2 * BAR]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("demo.mid -o ./demo.mid", "is not replaced"),
        ("--key C --melody demo.mid -o demo.mid", "is not replaced"),
        ("demo.mid -o out.pdf", "has to end in .mid"),
        ("song.mp3 -o out.mid", "There is no file"),
        ("-o out.mid", "Name a MIDI demo"),
        ("demo.mid --tempo 90 -o out.mid", "keeps to its own tempo"),
        ("demo.mid --start 0:02 -o out.mid", "describe a recording"),
        ("demo.mid --track bass -o out.mid", "needs --instrument alter"),
        ("demo.mid --effect clean,lagged --effect overdriven -o out.mid", "one effect or two"),
        ("demo.mid --effect fuzzy -o out.mid", "Choose from: clean, overdriven"),
        ("demo.mid --bars 9-10 -o out.mid", "Nothing sounds in those bars"),
    ],
)
def test_a_mistake_is_explained_and_changes_no_file(run, tmp_path, demo_file, arguments, message):
    is_usage = any(flag in arguments for flag in ("--start", "--effect"))
    done = run("overdub", *DIRECTIVE, *arguments.split(), status=1 + is_usage)
    assert message in done.stderr and len(done.stderr.splitlines()) <= 2
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"demo.mid": demo_file}


def test_times_and_bars_as_people_type_them():
    assert [parse_start(t) for t in ("0:07.3", "7,3", "7.3 s", "1:02", "90")] == [7.3] * 3 + [
        62,
        90,
    ]
    assert [parse_bars(t) for t in ("9-16", "9 – 16", "9 to 16", "3")] == [(9, 16)] * 3 + [(3, 3)]
    for parse, typed in ((parse_start, "0:75"), (parse_start, "-1"), (parse_bars, "8-4")):
        with pytest.raises(CompanionError):
            parse(typed)


ODD = {
    "one short note": [PlayedNote(0, 1, 60, 90, 0)],
    "off the grid": [PlayedNote(70 + 480 * n, 100 + 480 * n, 60 + n, 90, 0) for n in range(8)],
    "only drums": [PlayedNote(480 * n, 480 * n + 60, 36, 90, 9) for n in range(16)],
    "the highest and lowest": [PlayedNote(0, BAR, 127, 1, 0), PlayedNote(BAR, 2 * BAR, 0, 127, 0)],
}


@pytest.mark.parametrize("name", [*ODD, *reference.midi_files("smf")], ids=str)
def test_whatever_plays_gets_a_part(name):
    try:
        own = name in ODD and demos.performance(Track.of("Odd", ODD[name]), bars=4)
        file = demos.through_a_file(own) if own else read_midi(name)
        on = demo_of(file.performance)
    except CompanionError:
        assert name not in ODD
        return
    for count, (do, instrument) in enumerate(product(Do, Instrument)):
        if own or count % 6 == 0:
            made = overdub(on, do, instrument, EFFECTS[count % 10], take=1 + count % 3)
            for content in (with_demo(file, made), part_only(on, made)):
                assert parse_midi(Path("again.mid"), content).performance.tracks[-1].notes


def test_a_melody_file_played_without_a_click_is_counted_in_its_own_beats(tmp_path):
    beat, tune = 619, [60, 62, 64, 65, 67, 65, 64, 62] * 4
    notes = [PlayedNote(beat * n, beat * n + 560, pitch, 90, 0) for n, pitch in enumerate(tune)]
    played = demos.performance(Track.of("Tune", notes), bars=11, tempo=120)
    (tmp_path / "tune.mid").write_bytes(midi_bytes(played))
    sheet = lead_sheet(None, None, None, parse_chart("C | G"), str(tmp_path / "tune.mid"))
    assert sheet.tempo == pytest.approx(120 * 480 / beat, abs=1)
    gaps = [later.start - note.start for note, later in pairwise(sheet.melody)]
    assert gaps == pytest.approx([480] * len(gaps), abs=20)


def test_a_third_that_is_typed_into_a_bar_is_played_though_the_band_has_none(tmp_path):
    roots = [48, 53, 55, 48] * 2
    notes = [
        PlayedNote(BAR * bar + 480 * beat, BAR * bar + 480 * beat + 440, root + above, 90, 0)
        for bar, root in enumerate(roots)
        for beat, above in product(range(4), (0, 7, 12))
    ]
    (tmp_path / "a.mid").write_bytes(midi_bytes(demos.performance(Track.of("G", notes), bars=8)))
    opened = open_demo(tmp_path / "a.mid")
    assert str(opened.demo.spans[0].chord) == "C5"
    assert str(with_bar_chords(opened.demo, [(0.1, "Cm")]).spans[0].chord) == "Cm"
