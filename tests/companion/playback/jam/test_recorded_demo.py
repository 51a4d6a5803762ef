"""A recording on the music stand, with a fake clock and the sound that the device would get."""

from contextlib import closing

import numpy as np
import pytest

from companion.demos.opening import open_demo
from companion.playback.jam.plan import PlayOptions, plan_for
from companion.playback.jam.recorded_demo import RecordedDemo
from companion.playback.jam.session import JamSession
from companion.playback.jam.steering import Command, JamAction
from companion.playback.jam.view import view_of
from generators.analysis.corrections import Corrections
from generators.music.chart import parse_chart
from midi_out.audio.player import DELAY, RecordingPlayer
from tests.playing import FakeClock
from tests.recordings import band

RATE = 1000
LENGTH = 40


@pytest.fixture(scope="module")
def memo(tmp_path_factory):
    made = band(bars=8, wait=5.2)
    return made, open_demo(made.saved(tmp_path_factory.mktemp("memo") / "memo.wav"))


def played(opened, seconds, commands=(), **options):
    """The recording's second that is heard in each millisecond, the chords shown, and the news."""
    clock, heard, chords, news = FakeClock(), [], {}, []
    with closing(RecordingPlayer(RATE, clock.now)) as player:
        ramp = np.arange(LENGTH * RATE, dtype=np.float32) / (LENGTH * RATE)
        player.load([np.stack([ramp, ramp])])
        demo = RecordedDemo(opened, player)
        session = JamSession(
            demo.take, demo.outputs, plan_for(PlayOptions(**options), demo.take), clock
        )
        for at, command in (*commands, (seconds, Command(JamAction.STOP))):
            clock.at.append((at, lambda command=command: news.extend(session.jam.do(command))))
        heard.extend(player.read(1)[0])

        def poll():
            demo.follow(session.jam.transport, clock.now())
            while len(heard) < clock.now() * RATE - 10:
                heard.extend(player.read(10)[0])

        def watch(_):
            view = view_of(session.jam)
            chords[view.chart[view.chart_place].number] = view.harmonies[0].chord

        session.run(watch, poll)
    return np.array(heard[round(DELAY * RATE) :]) * LENGTH, chords, news


def test_a_loop_goes_round_the_bars_that_analyze_numbers_with_their_chords(memo):
    made, opened = memo
    heard, chords, _ = played(opened, 12, loop="2-3")
    start, end = made.bars[[1, 3]]
    turn, again = np.nonzero(np.diff(heard) < -0.005)[0][[0, -1]]
    assert turn / RATE == pytest.approx(end - start, abs=0.04) and again > 1.9 * turn
    times = np.array([0.5, 3, 6, 11.5])
    wanted = start + times % (turn / RATE)
    assert heard[(times * RATE).astype(int)] == pytest.approx(wanted, abs=0.03)
    assert chords == {2: "F", 3: "C"}


def test_a_pause_is_silent_and_goes_on_from_its_beat_and_the_tempo_stays(memo):
    made, opened = memo
    pause = Command(JamAction.PAUSE)
    heard, _, news = played(opened, 5, [(1, pause), (2, Command(JamAction.TEMPO, 4)), (3, pause)])
    assert not heard[1500:2900].any()
    assert heard[4000] == pytest.approx(made.beats[2] + 1, abs=0.05)
    assert news == ["A recording plays as it is, at its own tempo and pitch."]


def test_a_count_in_clicks_a_bar_before_the_recording_comes_in(memo):
    made, opened = memo
    heard, _, _ = played(opened, 4, start="3", count_in=1)
    bar = 4 * (made.beats[9] - made.beats[8])
    assert not heard[100:500].any()
    assert heard[3500] == pytest.approx(made.bars[2] + 3.5 - bar, abs=0.08)


def test_flags_for_a_band_are_refused(run, memo):
    assert "leave --faster out" in run("play", memo[1].path, "--faster", "4", status=2).stderr
    assert "has bars 1 to" in run("play", memo[1].path, "--loop", "90-99", status=1).stderr


def test_chords_that_were_given_are_the_users_and_not_found_by_ear(memo):
    _, opened = memo
    said = Corrections(chart=parse_chart("A | F#m"))
    charted = open_demo(opened.path, said, measured=opened.measured)
    with closing(RecordingPlayer(RATE, FakeClock().now)) as player:
        assert [RecordedDemo(o, player).take.is_by_ear for o in (opened, charted)] == [True, False]
    assert {str(span.chord) for span in charted.demo.spans} == {"A", "F#m"}
