import tracemalloc
from collections import deque
from itertools import islice

import numpy as np
import pytest

from generators.music.messages import Controller, note_on, program
from midi_out.synth import tones
from midi_out.synth.render import synthesise
from tests import audio
from tests.audio import RATE, during, level, performance_of, read_wav
from tests.midi_out.synth.sounding import CLARINET, knob, note


def band(bars=4):
    """A lead, piano, guitar, bass and drums, mezzo-forte at 120 beats a minute."""
    events = [(0, program(channel, number)) for channel, number in enumerate((65, 0, 27, 33))]
    for beat in range(bars * 4):
        at = beat / 2
        events += note((72, 74, 76, 79)[beat % 4], at, at + 0.45, 90)
        for pitch in (55, 60, 64):
            events += note(pitch, at, at + 0.45, 70, 1) + note(pitch, at + 0.25, at + 0.45, 70, 2)
        events += note(36, at, at + 0.45, 90, 3)
        for key, late in (((36, 38)[beat % 2], 0), (42, 0), (42, 0.25)):
            events += note(key, at + late, at + late + 0.1, 90, 9)
    return performance_of(events, bars * 2)


@pytest.fixture
def written(tmp_path):
    def written(performance, **options):
        audio.write_wav(performance, tmp_path / "song.wav", **options)
        return read_wav(tmp_path / "song.wav")

    return written


def test_a_band_is_at_a_listening_level_and_ends_in_silence(written):
    sound = written(band())
    assert -20 < level(during(sound, 0, 8)) < -16
    assert len(sound) == 10.5 * RATE
    assert np.abs(sound[-100:]).max() == 0
    assert abs(sound.mean()) < 0.001


def test_the_same_song_gives_the_same_file(written):
    assert np.array_equal(written(band(1)), written(band(1)))


def test_notes_fall_on_their_times(written):
    times = [0, 0.743, 1.486, 2.5]  # the middle two are at the ends of blocks
    events = [event for at in times for event in note(75, at, at + 0.1, channel=9)]
    sound = written(performance_of(knob(Controller.REVERB, 0, channel=9) + events, 3))
    assert audio.onsets(sound) == pytest.approx(times, abs=0.0003)


def test_far_too_much_is_turned_down_and_not_clipped(written):
    events = []
    for channel in range(9):
        events += [(0, program(channel, 16)), *knob(Controller.VOLUME, 127, channel=channel)]
        for pitch in (36, 43, 48, 52):
            events += note(pitch, 0.1, 1, 127, channel)
    sound = written(
        performance_of([*events, (0, program(10, CLARINET)), *note(69, 3, 4, 100, 10)], 4)
    )
    assert 0.9 < np.abs(sound).max() < 0.96
    assert audio.loudest_above(during(sound, 0.2, 2.9), 8000) < -55
    assert level(during(sound, 3.2, 3.9)) > -27, "the level comes back"


def test_a_note_that_never_ends_is_let_go(written):
    events = [(0, program(0, CLARINET)), *knob(Controller.SUSTAIN, 127), (0, note_on(0, 60, 100))]
    assert level(during(written(performance_of(events, 1)), 2.5, 3)) < -80


def test_an_empty_song_is_silence(written):
    assert not written(performance_of([], 0)).any()


def test_progress_rises_to_one(written):
    shares = []
    written(band(2), progress=shares.append)
    assert shares == sorted(shares)
    assert 0 < shares[0] < 0.2
    assert shares[-1] == 1


def test_an_interruption_leaves_the_old_file(tmp_path):
    def interrupt(share):
        raise KeyboardInterrupt

    path = tmp_path / "song.wav"
    path.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt):
        audio.write_wav(band(), path, progress=interrupt)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_memory_is_bounded_when_no_note_comes_twice(monkeypatch):
    monkeypatch.setattr(tones, "MOST_KEPT", 5 * RATE)
    events = [event for second in range(90) for event in note(20 + second, second, second + 1)]
    tracemalloc.start()
    try:
        deque(islice(synthesise(performance_of([(0, program(0, 16)), *events], 90), 32768), 120), 0)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 90 * RATE * 4 * 0.7
