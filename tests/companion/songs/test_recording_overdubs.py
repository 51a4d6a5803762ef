"""A part on a recording: as MIDI with a tempo map, mixed with it, or as an effect on its sound."""

import mido
import numpy as np
import pytest

import companion
from companion.storage.midi_files import read_midi
from midi_out.audio.decode import Recording
from tests.recordings import away, band, hummed

RATE = 44100
RHYTHM = ("--do", "rhythm", "--instrument", "keyboard")


@pytest.fixture(scope="module")
def memo(tmp_path_factory):
    made = band(bars=8, cents=30, rests=(6,), wait=3.1)
    return made, made.saved(tmp_path_factory.mktemp("memo") / "memo.wav")


def timed(path):
    """Each message at its second, as another program reads the file."""
    messages = list(mido.MidiFile(path))
    return list(zip(np.cumsum([message.time for message in messages]), messages, strict=True))


def onsets(path):
    return np.array([at for at, m in timed(path) if m.type == "note_on" and m.velocity])


def sound_of(path):
    return np.concatenate(list(Recording(path).blocks(RATE)), axis=1)


def between(sound, start, end):
    return sound[:, round(start * RATE) : round(end * RATE)]


def decibels(one, other):
    return 20 * np.log10(one.std() / other.std())


@pytest.mark.parametrize(("suffix", "bars"), [(".wav", 12), (".m4a", 12), (".mp3", 80)])
def test_the_part_keeps_to_a_drifting_beat_also_after_three_minutes(run, tmp_path, suffix, bars):
    take = band(bars=bars, tempo=104)
    run("overdub", take.saved(tmp_path / f"take{suffix}"), *RHYTHM, "-o", "part.mid")
    played = onsets(tmp_path / "part.mid")
    assert away(played, take.beats).max() < 0.03
    assert away(take.bars[:-1], played).max() < 0.03
    assert played.max() > 2.28 * bars


def test_it_follows_the_chords_the_break_and_the_tuning_and_a_daw_gets_the_bars(
    run, tmp_path, memo
):
    made, path = memo
    run("overdub", path, *RHYTHM, "-o", "part.mid")
    part = read_midi(tmp_path / "part.mid").performance
    assert away(made.bars[:-1], [part.seconds_at(bar.start) for bar in part.bars]).max() < 0.03
    bars = {}
    for note in part.tracks[0].notes:
        bar = np.searchsorted(made.bars, part.seconds_at(note.start) + 0.05)
        bars.setdefault(bar, set()).add(note.pitch % 12)
    am, f, c, g = {9, 0, 4}, {5, 9, 0}, {0, 4, 7}, {7, 11, 2}
    assert bars == {1: am, 2: f, 3: c, 4: g, 5: am, 7: c, 8: g}
    [bend] = [m.pitch for _, m in timed(tmp_path / "part.mid") if m.type == "pitchwheel"]
    assert bend / 8192 * 200 == pytest.approx(30, abs=5)


def test_the_mix_is_the_recording_with_the_part_a_little_under_it(run, tmp_path, memo):
    made, path = memo
    run("overdub", path, *RHYTHM, "-o", "mix.wav")
    run("overdub", path, *RHYTHM, "--part-only", "-o", "part.wav")
    demo = sound_of(path)
    mix, part = (sound_of(tmp_path / name)[:, : demo.shape[1]] for name in ("mix.wav", "part.wav"))
    gain = np.vdot(mix, part + demo) / np.vdot(part + demo, part + demo)  # to keep from clipping
    assert 0.7 < gain < 1.001 and decibels(mix / gain - part - demo, demo) < -25
    assert -10 < decibels(part, demo) < 0
    assert np.argmax(np.abs(part[0]) > 0.005) / RATE == pytest.approx(made.beats[0], abs=0.03)
    assert np.abs(mix).max() < 0.99


@pytest.mark.parametrize("effect", ["overdriven", "lagged", "otherworldly"])
def test_alter_changes_the_sound_in_the_bars_named_and_nowhere_else(tmp_path, memo, effect):
    made, path = memo
    said = companion.overdub(
        path, tmp_path / "out.wav", do="mimic", instrument="alter", effects=[effect], bars="3-4"
    )
    assert said.startswith("In bars 3 to 4, the recording itself gets")
    old, new = sound_of(path), sound_of(tmp_path / "out.wav")
    start, end = made.bars[[2, 4]]
    for span in ((0, start - 0.03), (end + 0.03, 99)):
        assert np.abs(between(new - old, *span)).max() < 1e-4
    assert decibels(between(new - old, start, end), between(old, start, end)) > -8
    assert abs(decibels(between(new, start, end), between(old, start, end))) < 3


def test_an_echo_comes_in_tempo(tmp_path, memo):
    made, path = memo
    companion.overdub(path, tmp_path / "out.wav", do="mimic", instrument="alter", effects="lagged")
    old, new = (np.diff(sound_of(file)[0]) for file in (path, tmp_path / "out.wav"))
    lags = np.fft.irfft(np.fft.rfft(new, 1 << 21) * np.fft.rfft(old, 1 << 21).conj())
    delay = 0.1 + lags[RATE // 10 : RATE].argmax() / RATE
    assert delay == pytest.approx(0.75 * np.median(np.diff(made.beats)), abs=0.01)


@pytest.mark.parametrize("demo", ["recording", "chart"])
def test_a_hummed_tune_is_the_melody_that_a_part_follows(run, tmp_path, memo, demo):
    tune = [
        (69, 1),
        (72, 1),
        (76, 2),
        (77, 1),
        (72, 1),
        (69, 2),
        (67, 2),
        (72, 1),
        (76, 1),
        (74, 4),
    ]
    hummed(tune, tempo=100, cents=0).saved(tmp_path / "hum.flac")
    song = [memo[1]] if demo == "recording" else ["--tempo", "100", "--chords", "Am | F | C | G"]
    flags = ("--do", "mimic", "--instrument", "throat", "--take", "2", "--melody", "hum.flac")
    assert "doubles the melody" in run("overdub", *song, *flags, "-o", "part.mid").stdout
    notes = read_midi(tmp_path / "part.mid").performance.tracks[0].notes
    assert [note.pitch % 12 for note in notes] == [pitch % 12 for pitch, _ in tune]
    first = memo[0].beats[0] if demo == "recording" else 0
    assert onsets(tmp_path / "part.mid")[0] == pytest.approx(first, abs=0.03)


def test_a_band_is_no_melody_and_a_recording_is_never_replaced(run, memo):
    path = memo[1]
    done = run("overdub", "--key", "Am", "--melody", path, *RHYTHM, "-o", "part.mid", status=1)
    assert "no tune alone" in done.stderr
    assert "is not replaced" in run("overdub", path, *RHYTHM, "-o", path, status=1).stderr
