"""A jam on a fake clock. A beat is half a second, and a bar two."""

from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.playback.jam.steering import Practice
from generators.music.performance import Marker
from midi_out.live.output import OutputLostError
from midi_out.live.recorder import Recorder
from midi_out.smf.read import parse_midi
from tests.jamming import BAR, Bench, take_of, tune
from tests.playing import left_sounding


def bars_heard(bench):
    """(time, bar from 0) of every fourth bass note."""
    return [(time, pitch - 36) for time, pitch in bench.struck(1)[::4]]


def test_sections_change_on_the_bar_line_and_back_first_means_this_sections_start():
    bench = Bench()
    bench.press(0.3, "n")
    bench.press(4.3, "left")
    bench.press(6.3, "p")
    bench.press(8.3, "right", "N", "n")
    bench.run()
    assert bars_heard(bench) == [(0, 0), (2, 2), (4, 3), (6, 2), (8, 0), (10, 10), (12, 11)]


def test_a_loop_comes_along_to_the_next_section_and_is_let_go():
    bench = Bench()
    bench.press(0.3, "l")
    bench.press(4.3, "n", "n")
    bench.press(10.3, "l")
    bench.run()
    assert [bar for _, bar in bars_heard(bench)] == [0, 1, 0, 10, 11, 10, 11]


def test_practice_gets_faster_and_goes_round_the_fourths_without_running_away():
    bench = Bench(loop=range(1), practice=Practice(faster=30, modulate=5))
    bench.run(until=5.5)
    assert bench.struck(1)[::4] == [(0, 36), (2, 41), (3.6, 34), (4.9333, 39)]


def test_the_tempo_stays_within_what_can_be_played():
    bench = Bench()
    bench.press(0.1, *"-" * 40)
    bench.run(until=3)
    assert [time for time, _ in bench.struck(1)] == [0, 0.5, 2.5]


def test_a_take_with_another_form_goes_on_in_the_same_section():
    longer_verse = replace(tune(), markers=(Marker(0, "Verse"), Marker(4 * BAR, "Trade")))
    bench = Bench(start=2, loop=range(2, 10))
    bench.at(0.3, lambda: bench.jam.steering.bring_in(take_of(longer_verse)))
    bench.run(until=19)
    assert [bar for _, bar in bars_heard(bench)] == [2, *range(4, 12), 4]


def test_a_lost_port_pauses_the_whole_band_until_it_is_back_and_then_the_bar_starts_again():
    bench = Bench(apart=True)
    bench.at(2.6, lambda: setattr(bench.second, "present", False))
    bench.at(8, lambda: setattr(bench.second, "present", True))
    bench.run(until=10)
    (paused, _), (again, bar) = bench.struck(1)[5:7]
    assert (paused, bar - 36) == (2.53, 1)
    assert 8 < again < 8.7
    assert [news[:34] for news in bench.news] == [
        "Paused: the fake port is unplugged",
        "the fake port is back.",
    ]
    assert [pitch for _, pitch in bench.second.struck] == [55, 55]


@pytest.mark.parametrize("is_attended", [False, True])
def test_only_with_somebody_at_the_keys_is_a_port_waited_for_without_end(is_attended):
    bench = Bench()
    bench.jam.is_attended = is_attended
    bench.at(1, lambda: setattr(bench.output, "present", False))
    if is_attended:
        bench.run(until=100)
    else:
        with pytest.raises(OutputLostError):
            bench.run(until=100)
    assert bench.clock.time == pytest.approx(100 if is_attended else 11, abs=0.3)


def test_a_lost_keyboard_ends_its_notes_and_the_song_goes_on_without_it():
    bench = Bench()
    keyboard = bench.plug_in([(0.2, "904064"), (0.3, "b0407f")])
    bench.at(1, lambda: setattr(keyboard, "present", False))
    bench.at(2, lambda: bench.news.append(bench.output.sounding()))
    bench.run()
    assert bench.news[1:] == [set(), "Going on without the fake keyboard."]
    assert bench.struck(1)[-1][1] == 47


KEYS = st.sampled_from([*" npl+-ud1234\ttkx", "left", "right", "other take", "hand", "lift"])


@settings(max_examples=30)
@given(st.lists(st.tuples(st.floats(0, 12), KEYS), max_size=30), st.integers(0, 1))
def test_no_keys_ever_leave_a_note_sounding(presses, count_in):
    bench = Bench(take_of(tune(bpm=240)), apart=True, count_in=count_in, clock=True)
    recorder = Recorder(bench.transport.song, bench.transport.path)
    bench.transport.mixer.recording = recorder.track
    hands = {"hand": "903c64", "lift": "803c40"}
    bench.plug_in([(time, hands[key]) for time, key in presses if key in hands], 0.03, recorder)
    other = replace(tune(bpm=240), tracks=tune().tracks[1:3], markers=(Marker(BAR, "Trade"),))
    for time, key in presses:
        if key == "other take":
            bench.at(time, lambda: bench.jam.steering.bring_in(take_of(other)))
        else:
            bench.press(time, key)
    stand, paused_for = bench.stand, [0]

    def watch():
        stand.rows(79, 24)
        paused_for[0] = paused_for[0] + 1 if bench.transport.is_paused else 0
        if paused_for[0] == 3:
            assert {thing for thing in bench.output.sounding() if thing[0] != 15} == set()
            assert bench.second.sounding() == set()

    bench.run(until=12.5, watcher=watch)
    for output in (bench.output, bench.second):
        assert output.sounding() == set()
        # Nor does one hang until the end: the bass, at half the speed, holds none for a second.
        bass = [(time, sent) for time, sent in output.notes if sent[1] == "1"]
        for (start, on), (end, off) in zip(bass[::2], bass[1::2], strict=True):
            assert (on[0], off[0], off[2:4]) == ("9", "8", on[2:4])
            assert end - start < 1
    file = parse_midi(Path("take.mid"), recorder.content())
    assert file.warnings == ()
    assert not any(left_sounding(e.message for e in t.events) for t in file.performance.tracks)
