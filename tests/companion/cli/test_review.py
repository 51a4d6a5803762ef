"""`companion review`, and the recordings that it reads."""

import json
from dataclasses import replace

import pytest

from companion.reviewing import review_file
from companion.storage.midi_files import read_midi
from generators.music.performance import Marker, PlayedNote
from generators.music.pitch import Key
from generators.music.score import KeyChange
from midi_out.smf.write import midi_bytes
from tests.jamming import Bench, take_of
from tests.takes import BEAT, HOOK, band, line, with_take


def test_the_figures_and_the_words(run, tmp_path):
    pad = PlayedNote(0, 9, 38, 80, 9)
    notes = [pad, *line("C4 C#4 E4 F4"), *line(HOOK, at=4, up=-12)]
    (tmp_path / "take.mid").write_bytes(midi_bytes(with_take(band(), notes, late_ms=25)))
    assert json.loads(run("review", "take.mid", "--json").stdout) == {
        "notes": 12,
        "in_scale": round(11 / 12, 3),
        "chord_tones": round(4 / 7, 3),  # C and E over C, E and C over F, A, D and E over G
        "late_ms": 25,
        "hook_quotes": [2],
    }
    said = " ".join(run("review", "take.mid").stdout.split())
    assert "What went well You brought in the hook once" in said
    assert "(bars 2-3, at 0:02)" in said
    assert "Timing 25 ms behind Hook in bar 2" in said


@pytest.mark.parametrize(
    ("content", "why"),
    [(midi_bytes(band()), "with --input and --record"), (b"game: notebook\n", "Cannot read")],
    ids=["no take", "no MIDI"],
)
def test_a_file_with_no_take_is_refused(run, tmp_path, content, why):
    (tmp_path / "take.mid").write_bytes(content)
    done = run("review", "take.mid", "--json", status=1)
    assert why in done.stderr
    assert not done.stdout


def recorded(path, song, notes, until, **plan):
    bench = Bench(take_of(song), record=path, **plan)
    events = [(n.start / BEAT / 2, f"90{n.pitch:02x}50") for n in notes]
    events += [(n.end / BEAT / 2, f"80{n.pitch:02x}00") for n in notes]
    bench.plug_in(events, recorder=bench.jam.recording.recorder)
    bench.run(until)
    bench.session.save()
    return path


def test_a_take_over_a_loop_without_the_hook_still_knows_it(tmp_path):
    song = replace(band(), markers=(Marker(0, "Intro"), Marker(16 * BEAT, "Solo")))
    take = recorded(tmp_path / "take.mid", song, line(HOOK, at=4), 8, start=4, loop=range(4, 8))
    assert not any(t.notes for t in read_midi(take).performance.tracks if t.name == "Hook")
    assert review_file(take).hook_quotes == [2]


def test_a_take_holds_the_songs_changes_of_key(tmp_path):
    changes = (KeyChange(4 * BEAT, Key.parse("E dorian")),)
    song = replace(band("Dm Em", key="D dorian"), key_changes=changes)
    take = recorded(tmp_path / "take.mid", song, line("F4 C5 r:2 F#4 C#5"), 4)
    assert read_midi(take).performance.key_changes == changes
    assert review_file(take).take.in_scale == 1
