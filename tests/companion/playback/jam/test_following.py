"""Following a leader's MIDI clock, on a fake clock. The bass marks each beat and tells its bar."""

from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.playback.jam.inputs import Leader
from companion.playback.jam.steering import Command, JamAction
from companion.playback.jam.view import view_of
from generators.music.performance import TempoChange
from midi_out.live.follower import Follower
from midi_out.live.recorder import Recorder
from midi_out.smf.read import parse_midi
from tests.jamming import BAR, Bench, FakeInput, played, song_take, take_of, tune


class Daw:
    """Writes down what a leader sends. `beats` are the times of its beats while it plays."""

    def __init__(self, jitter=0.0):
        self.time, self.sent, self.beats = 0.5, [], []
        self._jitter, self._chance = jitter, Random(1)

    def pulses(self, beats, tempo=120, is_playing=True):
        for pulse in range(round(24 * beats)):
            if is_playing and pulse % 24 == 0:
                self.beats.append(self.time)
            self.send("f8", self._chance.uniform(-self._jitter, self._jitter))
            self.time += 60 / tempo / 24
        return self

    def send(self, message, late=0.0):
        earliest = self.sent[-1][0] + 1e-6 if self.sent else 0
        self.sent.append((max(self.time + late, earliest), message))
        return self

    def go_to(self, bar):
        return self.send("fc").send(f"f2{bar * 16 % 128:02x}{bar * 16 // 128:02x}").send("fb")

    def wait(self, seconds):
        self.time += seconds
        return self


class ClockInput(FakeInput):
    def receive(self):
        self._clock_messages = super().receive()
        return []

    def clock_messages(self):
        return self._clock_messages


def led_by(daw, latency=0.0, take=None, **plan):
    bench = Bench(take, **plan)
    follower = Follower(bench.transport, latency)
    bench.jam.leader = Leader(ClockInput(bench.clock, daw.sent), follower, bench.clock.now)
    bench.press(daw.time + 1, "q")
    return bench


def bass(bench):
    bench.session.run(bench.news.extend, lambda: None)
    assert bench.output.sounding() == set()
    return [time for time, _ in bench.struck(1)], [pitch - 36 for _, pitch in bench.struck(1)]


def test_nothing_sounds_before_start_and_then_each_beat_is_on_its_pulse():
    daw = Daw().pulses(2, 90, is_playing=False).send("fa").pulses(8, 90).send("fc")
    bench = led_by(daw)
    times, bars = bass(bench)
    assert (times, bars) == (pytest.approx(daw.beats, abs=0.0011), [0] * 4 + [1] * 4)
    assert bench.output.sent[0] == (0, "c049")  # the sounds are ready before the leader starts
    assert (view_of(bench.jam).tempo, view_of(bench.jam).leader) == (90, "the fake keyboard")


@pytest.mark.parametrize(("before", "after"), [(120, 150), (160, 70), (100, 104), (60, 240)])
@pytest.mark.parametrize("latency", [0, 0.02])
def test_jitter_is_smoothed_and_a_jump_in_tempo_is_over_in_two_beats(before, after, latency):
    daw = Daw(0.002).send("fa").pulses(9, before).pulses(23, after).send("fc")
    times, _ = bass(led_by(daw, latency))
    errors = [time + latency - due for time, due in zip(times, daw.beats, strict=False)]
    assert len(errors) == 32
    settled = [(beat, abs(error)) for beat, error in enumerate(errors) if beat not in (0, 9, 10)]
    assert max(error for _, error in settled) < 0.0031
    off_the_bar_line = [error for beat, error in settled if beat % 4]
    assert sum(off_the_bar_line) / len(off_the_bar_line) < 0.0006  # the pulses' own is 0.001


def test_a_ritardando_is_followed_and_the_songs_own_tempos_count_for_nothing():
    daw = Daw().send("fa")
    for tempo in range(140, 76, -4):
        daw.pulses(1, tempo)
    tempos = (TempoChange.from_bpm(0, 200), TempoChange.from_bpm(BAR + 480, 50))
    times, _ = bass(led_by(daw.send("fc"), take=take_of(replace(tune(), tempos=tempos))))
    assert times == pytest.approx(daw.beats, abs=0.002)


@pytest.mark.parametrize("turn", [["fc", "f21000", "fb"], ["f21000"], ["f21000", "fb"]])
def test_the_leaders_loop_is_followed_with_no_note_of_the_bar_after_it(turn):
    daw = Daw(0.002).go_to(1)
    for _ in range(3):
        daw.pulses(8)
        for message in turn:
            daw.send(message)
    bench = led_by(daw.send("fc"))
    times, bars = bass(bench)
    assert (times, bars) == (pytest.approx(daw.beats, abs=0.0031), ([1] * 4 + [2] * 4) * 3)
    assert bench.output.messages.count("c049") == 1
    assert len(bench.struck(2)) == 3  # the pad, which began in the first bar


def test_continue_goes_on_where_stop_left_off_and_start_begins_again():
    daw = Daw().send("fa").pulses(4).send("fc").pulses(3, is_playing=False).send("fb").pulses(4)
    daw.send("fc").wait(0.113).send("fa").pulses(4).send("fc")
    times, bars = bass(led_by(daw))
    assert bars == [0] * 4 + [1] * 4 + [0] * 4
    assert times == pytest.approx(daw.beats, abs=0.0011)


def test_when_the_pulses_stop_it_falls_silent_and_waits_for_them():
    daw = Daw().send("fa").pulses(4).wait(5).pulses(4)
    bench = led_by(daw)
    bench.at(
        2.9, lambda: bench.news.append((bench.output.sounding(), view_of(bench.jam).is_paused))
    )
    times, bars = bass(bench)
    assert bench.news == [(set(), True)]
    assert (times, bars) == (pytest.approx(daw.beats, abs=0.0011), [0] * 4 + [1] * 4)


def test_past_the_songs_end_it_waits_for_the_leader_to_go_back():
    daw = Daw().go_to(11).pulses(12).go_to(40).pulses(4).go_to(3).pulses(4).send("fc")
    assert bass(led_by(daw))[1] == [11] * 4 + [3] * 4


def test_a_loop_of_its_own_goes_round_in_step_while_the_leader_goes_on():
    daw = Daw().send("fa").pulses(20, 133).go_to(7).pulses(8, 133).send("fc")
    times, bars = bass(led_by(daw, start=2, loop=range(2, 4)))
    assert (times, bars[::4]) == (pytest.approx(daw.beats, abs=0.0011), [2, 3, 2, 3, 2, 3, 2])


def test_the_tempo_and_the_pause_are_the_leaders():
    jam = led_by(Daw()).jam
    assert not {JamAction.TEMPO, JamAction.PAUSE} & {command.action for command in jam.choices()}
    assert jam.do(Command(JamAction.TEMPO, 4)) == [
        "the fake keyboard starts, stops and sets the tempo."
    ]


def test_a_leader_that_is_unplugged_is_waited_for_however_long():
    daw = Daw().wait(30).send("fa").pulses(4)
    bench = led_by(daw)
    bench.at(1, lambda: setattr(bench.jam.leader.source, "present", False))
    bench.at(25, lambda: setattr(bench.jam.leader.source, "present", True))
    assert bass(bench)[1] == [0] * 4
    assert ["unplugged" in news for news in bench.news] == [True, False]


STEPS = st.one_of(
    st.sampled_from(["fa", "fb", "fc", "f20000", "f22500", "f27f7f", "f2", "fe", *"nplu2"]),
    st.tuples(st.floats(0, 3), st.sampled_from([20, 180, 400, 5000])),
    st.floats(0, 0.4),
)


@settings(max_examples=15)
@given(st.lists(STEPS, max_size=14), st.sampled_from([0, 0.03]))
def test_whatever_a_leader_sends_no_note_hangs_and_the_recording_is_whole(steps, latency):
    daw, keys = Daw(0.002).send("fa"), []
    for step in steps:
        if isinstance(step, tuple):
            daw.pulses(min(step[0], step[1] / 60), step[1])
        elif isinstance(step, float):
            daw.wait(step)
        elif len(step) == 1:
            keys.append((daw.time, step))
        else:
            daw.send(step)
    bench = led_by(daw, latency)
    recorder = Recorder(bench.transport.song, bench.transport.path)
    bench.transport.mixer.recording = recorder.track
    for time, key in keys:
        bench.press(time, key)
    bench.at(daw.time + 0.5, lambda: bench.news.append(bench.output.sounding()))
    bench.session.run(lambda _: bench.stand.rows(79, 24), lambda: None)
    assert bench.news[-1] == set()
    assert parse_midi(Path("take.mid"), recorder.content()).warnings == ()


def test_the_band_listens_and_plays_each_of_the_leaders_loops_anew(tmp_path):
    take = song_take(tmp_path)
    daw = Daw().pulses(2, 150, is_playing=False).send("fa")
    for _ in range(3):
        daw.pulses(16, 150).go_to(0)
    bench = led_by(daw, take=take, start=take.form.find("solo").start)
    _, second, third = (daw.beats[16 * number] for number in range(3))
    bench.plug_in(played(third, third + 6.4, 0.1, 115))
    bench.session.run(bench.news.extend, lambda: None)
    alone, again, driven = (
        bench.heard(start=daw.beats[first + 8], stop=daw.beats[first + 15]) for first in (0, 16, 32)
    )
    assert [note[1:] for note in alone] != [note[1:] for note in again]
    assert len(driven) >= 1.25 * len(again)
    assert mean(note[2] for note in driven) >= mean(note[2] for note in again) + 10
    assert bench.heard("Bass", start=second)[0][0] == pytest.approx(second, abs=0.003)
    assert bench.output.sounding() == set()
