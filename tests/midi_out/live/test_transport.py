import pytest
from hypothesis import given
from hypothesis import strategies as st

from generators.music.performance import Event, Track
from midi_out.live.cues import CueList
from midi_out.live.mixer import Mixer
from midi_out.live.output import OutputLostError
from midi_out.live.routes import Route
from midi_out.live.transport import Loop, Transport
from tests.playing import FakeClock, FakeOutput, post_at, set_up, song, track

QUARTERS = [(tick, tick + 480, 60 + tick // 480) for tick in range(0, 1920, 480)]


def test_notes_follow_the_tempo_map_and_the_last_rest_is_kept():
    performance = song(track("A", 0, QUARTERS), length=2400, tempos=((0, 120), (960, 60)))
    transport, clock, output = set_up(performance)
    transport.run()
    assert output.struck == [(0, 60), (0.5, 61), (1, 62), (2, 63)]
    assert clock.time == pytest.approx(4)


def test_sleeps_that_run_over_do_not_add_up():
    notes = [(tick, tick + 120, 60) for tick in range(0, 57_600, 240)]
    transport, _, output = set_up(song(track("A", 0, notes), length=57_600), lag=0.002)
    transport.run()
    assert output.struck[-1][0] == pytest.approx(59.75, abs=0.0021)


def test_at_one_tick_notes_end_before_settings_and_those_come_before_new_notes():
    transport, _, output = set_up(
        song(track("A", 0, [(480, 960, 60)]), track("B", 0, [(0, 480, 60)], (480, "c005")))
    )
    transport.run()
    assert output.messages[:5] == ["903c64", "803c40", "c005", "903c64", "803c40"]


def test_a_note_of_no_length_still_ends():
    hit = Track("Drums", (Event(0, bytes.fromhex("992464")), Event(0, bytes.fromhex("992400"))))
    transport, _, output = set_up(song(hit))
    transport.run()
    assert output.notes == [(0, "992464"), (0, "992400")]


def test_a_pitch_that_two_parts_share_is_struck_again_and_ends_with_the_last():
    transport, _, output = set_up(
        song(track("A", 0, [(0, 960, 60)]), track("B", 0, [(480, 1440, 60)]))
    )
    transport.run()
    assert output.notes == [(0, "903c64"), (0.5, "803c40"), (0.5, "903c64"), (1.5, "803c40")]


def test_after_a_stall_late_notes_are_dropped_but_ends_and_settings_are_not():
    transport, clock, output = set_up(song(track("A", 0, QUARTERS, (720, "b00750"))))
    clock.at.append((0.2, lambda: setattr(clock, "time", 1.3)))
    transport.run()
    assert output.sent[:4] == [(0, "903c64"), (1.3, "803c40"), (1.3, "b00750"), (1.5, "903f64")]


def test_a_start_in_mid_song_sends_what_is_in_force_there():
    bend_range = [(0, "b06500"), (0, "b06400"), (0, "b0060c"), (0, "b0657f"), (0, "b0647f")]
    changes = [(0, "c001"), (0, "b00710"), (5, "b00008"), (5, "c002"), (9, "b00750"), (9, "e00060")]
    transport, _, output = set_up(song(track("A", 0, QUARTERS, *bend_range, *changes)))
    transport.go_to(1000)
    transport.run()
    in_force = [message for _, message in bend_range] + ["b00008", "c002", "b00750", "e00060"]
    assert output.messages[:10] == [*in_force, "903e64"]
    assert output.struck == [(0, 62), (round(440 / 960, 4), 63)]


def test_a_loop_has_no_seam_and_does_not_choose_its_sound_again():
    transport, clock, output = set_up(song(track("A", 0, QUARTERS, (0, "c005"))), lag=0.001)
    transport.loop = Loop(0, 1920)
    post_at(transport, clock, 199.9, Transport.stop)
    transport.run()
    assert [time for time, _ in output.struck] == pytest.approx(
        [beat / 2 for beat in range(400)], abs=0.0011
    )
    assert output.messages.count("c005") == 1
    assert output.messages[8:10] == ["803f40", "903c64"]


def test_a_pause_is_silent_and_the_song_goes_on_from_there():
    transport, clock, output = set_up(song(track("A", 0, QUARTERS)))
    post_at(transport, clock, 0.69, Transport.pause)
    post_at(transport, clock, 10.69, Transport.resume)
    transport.run()
    assert (0.7, "803d40") in output.sent
    assert output.struck == [(0, 60), (0.5, 61), (10.7, 61), (11, 62), (11.5, 63)]


def test_an_error_ends_the_notes_lifts_the_pedal_and_centres_the_bend():
    transport, _, output = set_up(song(track("A", 2, QUARTERS, (0, "b2407f"), (0, "e20060"))))
    with pytest.raises(ZeroDivisionError):
        transport.run(lambda _: 1 / 0)
    assert output.messages[-3:] == ["823c40", "b24000", "e20040"]


@pytest.mark.parametrize(("how", "value"), [("present", False), ("broken", True)])
def test_losing_one_output_silences_the_other(how, value):
    clock = FakeClock()
    outputs = {"A": FakeOutput(clock), "B": FakeOutput(clock)}
    performance = song(track("A", 0, QUARTERS), track("B", 0, [(0, 1920, 60)]))
    clock.at.append((0.3, lambda: setattr(outputs["A"], how, value)))
    routes = {name: [Route(output)] for name, output in outputs.items()}
    mixer = Mixer(list(outputs.values()), lambda _: routes, clock.now)
    with pytest.raises(OutputLostError, match="the fake port was lost"):
        Transport(CueList(performance), mixer, clock).run()
    assert [message for _, message in outputs["B"].notes] == ["903c64", "803c40"]
    assert clock.time < 0.6


def test_a_slow_watcher_is_called_only_where_it_makes_no_note_late():
    bursts = [(tick, tick + 3, 60) for tick in range(0, 1920, 3) if tick % 480 < 400]
    transport, clock, output = set_up(song(track("A", 0, bursts)))
    calls = []

    def draw(_):
        calls.append(clock.time)
        clock.time += 0.0035

    transport.run(draw)
    assert len(calls) >= 4
    assert [time for time, _ in output.struck] == pytest.approx(
        [n[0] / 960 for n in bursts], abs=1e-4
    )


def looping(start, size):
    def command(transport):
        transport.loop = Loop(start, start + size)
        transport.go_to(start)

    return command


TICKS = st.integers(0, 1400)
NOTES = st.lists(
    st.builds(
        lambda a, n, p: (a, a + n, p), TICKS, st.integers(1, 500), TICKS.map(lambda n: 60 + n % 3)
    )
)
COMMANDS = st.one_of(
    st.sampled_from([Transport.pause, Transport.resume]),
    TICKS.map(lambda tick: lambda transport: transport.go_to(tick)),
    st.builds(looping, TICKS, st.integers(100, 500)),
)


@given(NOTES, NOTES, st.lists(COMMANDS, max_size=8))
def test_whatever_is_asked_every_note_that_starts_ends_once(one, other, commands):
    transport, clock, output = set_up(song(track("A", 0, one), track("B", 0, other)))
    for index, command in enumerate([*commands, Transport.stop], 1):
        post_at(transport, clock, index * 0.23, command)
    transport.run()
    for pitch in ("3c", "3d", "3e"):
        kinds = "".join(message[0] for _, message in output.notes if message[2:4] == pitch)
        assert kinds == "98" * (len(kinds) // 2)
