"""Changes while the song plays, and what a follower and a recorder make of them.

At 120 a minute a beat is half a second, and a bar two.
"""

import io
from dataclasses import replace
from itertools import pairwise

import mido
import pytest

from generators.music.chords import Chord, ChordChange
from generators.music.performance import Marker
from generators.music.pitch import Key
from midi_out.live.cues import CueList
from midi_out.live.midi_clock import MidiClock
from midi_out.live.mixer import Mixer
from midi_out.live.recorder import Recorder
from midi_out.live.routes import Route
from midi_out.live.transport import Loop, Transport
from tests.playing import FakeClock, FakeOutput, post_at, set_up, song, track

BAR = 1920
LEAD_IN = 0.5
"""The beat of pulses that comes first. The clock starts that much before 0."""
BEATS = [(tick, tick + 240, 60 + tick // 480) for tick in range(0, 2 * BAR, 480)]
SONG = song(
    track("Lead", 0, BEATS),
    length=2 * BAR,
    key=Key.parse("C"),
    markers=(Marker(0, "Verse"), Marker(BAR, "Chorus")),
    chords=(ChordChange(0, Chord.parse("C")), ChordChange(BAR, Chord.parse("G7"))),
)
PAD = track("Pad", 1, [(0, 2 * BAR, 48)])


def steering(**changes):
    return lambda transport: transport.steer(replace(transport.wanted, **changes))


def play(performance, *commands, loop=None, start=0, count_in=0):
    transport, clock, output = set_up(performance)
    transport.midi_clock, transport.loop, transport.count_in = MidiClock([output]), loop, count_in
    recorder = Recorder(performance, transport.path)
    transport.mixer.recording = recorder.track
    transport.go_to(start)
    clock.time = 0 if count_in else -LEAD_IN
    for seconds, command in commands:
        post_at(transport, clock, seconds, command)
    transport.run()
    return output, recorder


def pulses(output):
    return [time for time, message in output.sent if message == "f8"]


def cues_to_follower(output):
    return [(time, sent) for time, sent in output.sent if sent[0] == "f" and sent != "f8"]


def recorded(recorder, *kinds):
    """(seconds, message), as mido reads the file."""
    now, found = 0, []
    for message in mido.MidiFile(file=io.BytesIO(recorder.content())):
        now += message.time
        found += [(round(now, 3), message)] if message.type in kinds else []
    return found


def test_a_tempo_lands_on_the_next_beat():
    output, _ = play(SONG, (0.6, steering(speed=2)))
    assert [time for time, _ in output.struck] == [0, 0.5, 1, 1.25, 1.5, 1.75, 2, 2.25]


def test_a_key_lands_on_the_bar_line_moves_held_notes_and_spares_the_drums():
    drums = track("Drums", 9, [(BAR, BAR + 10, 36)])
    output, _ = play(
        replace(SONG, tracks=(*SONG.tracks, PAD, drums)), (0.6, steering(transposition=2))
    )
    assert (1.5, 63) in output.struck
    at_the_line = [message for time, message in output.notes if time == 2]
    assert at_the_line == ["813040", "913264", "904264", "992464"]
    assert output.sounding() == set()


def test_a_muted_part_stops_on_the_beat_with_its_pedal_and_comes_back_with_both():
    pad = track("Pad", 1, [(0, 2 * BAR, 48)], (0, "b1407f"))
    mute, unmute = steering(muted=frozenset({"Pad"})), steering(muted=frozenset())
    output, _ = play(replace(SONG, tracks=(*SONG.tracks, pad)), (0.6, mute), (2.1, unmute))
    assert [(time, sent) for time, sent in output.sent if sent[1] == "1" and 0 < time < 4] == [
        *[(1, "813040"), (1, "b14000")],
        *[(2.5, "b1407f"), (2.5, "913064")],
    ]


def test_another_take_lands_on_the_bar_line():
    other = CueList(song(track("Lead", 0, [(a, b, p + 12) for a, b, p in BEATS]), length=2 * BAR))
    output, _ = play(SONG, (0.6, steering(cues=other)))
    assert [pitch for _, pitch in output.struck] == [60, 61, 62, 63, 76, 77, 78, 79]


def test_a_loop_sends_no_setting_twice_but_takes_back_a_fade():
    settings = (0, "f07e7f0901f7"), (0, "b00750"), (BAR + 5, "b00b10")
    output, _ = play(
        song(track("A", 0, BEATS, *settings), length=2 * BAR),
        (4.005, Transport.stop),
        loop=Loop(0, 2 * BAR),
    )
    assert [output.messages.count(sent) for sent in ("f07e7f0901f7", "b00750")] == [1, 1]
    assert (4, "b00b7f") in output.sent


def test_the_clock_starts_pulses_24_times_a_quarter_and_stops_on_the_last_tick():
    output, _ = play(SONG)
    assert cues_to_follower(output) == [(-0.005, "fa"), (4, "fc")]
    assert pulses(output) == pytest.approx([n / 48 for n in range(-24, 192)], abs=1e-4)
    assert output.struck[0] == (0, 60)


def test_the_clock_follows_a_loop_and_a_tempo_without_missing_a_pulse():
    let_go = (2.1, lambda transport: setattr(transport, "loop", None))
    output, _ = play(SONG, (1.9, steering(speed=2)), let_go, loop=Loop(BAR, 2 * BAR), start=BAR)
    bar_2 = "f21000"  # 16 sixteenths
    assert cues_to_follower(output) == [
        *[(-0.005, bar_2), (-0.005, "fb")],
        *[(1.995, "fc"), (1.995, bar_2), (1.995, "fb")],
        (3, "fc"),
    ]
    wanted = [n / 48 for n in range(-24, 96)] + [2 + n / 96 for n in range(96)]
    assert pulses(output) == pytest.approx(wanted, abs=1e-4)


def test_a_pause_lands_on_the_beat_and_the_follower_continues_from_there():
    pause = (0.6, lambda transport: setattr(transport, "pausing", True))
    output, _ = play(SONG, pause, (9.97, Transport.resume))
    assert cues_to_follower(output) == [
        (-0.005, "fa"),
        (1, "fc"),
        (9.995, "f20800"),
        (9.995, "fb"),
        (13, "fc"),
    ]
    assert pulses(output) == pytest.approx([n / 48 for n in range(-24, 13 * 48)], abs=1e-4)


def test_a_jump_that_is_called_off_after_the_follower_was_told_leaves_it_in_step():
    let_go = (1.995, lambda transport: setattr(transport, "loop", None))
    output, _ = play(SONG, let_go, loop=Loop(0, BAR))
    assert [sent for _, sent in cues_to_follower(output)][-4:] == ["fc", "f21000", "fb", "fc"]
    assert len(pulses(output)) == 24 + 192


def test_on_a_cable_a_reset_gets_its_50_ms_and_no_note_waits_behind_the_set_up():
    reset = (0, "f07e7f0901f7")
    parts = (track(f"Part {n}", n, BEATS, (0, f"c{n}05"), (0, f"b{n}0764")) for n in range(8))
    transport, _, output = set_up(song(track("Set-up", 0, [], reset), *parts, length=2 * BAR))
    transport.is_on_cable = True
    transport.run()
    first = output.sent.index(output.notes[0])
    assert len(output.sent[:first]) == 17 == len({*output.messages[:first]})
    assert output.sent[1][0] - output.sent[0][0] >= 0.05
    for (time, sent), (following, _) in pairwise(output.sent[: first + 1]):
        assert following - time >= len(sent) / 2 * 10 / 31250 - 1e-4
    began = output.notes[0][0]
    assert [time - began for time, _ in output.struck[::8]] == pytest.approx(
        [n / 2 for n in range(8)], abs=1e-4
    )
    assert sum(sent[0] == "c" for sent in output.messages) == 8


def test_after_a_long_stall_the_follower_gets_the_place_and_no_flood():
    transport, clock, output = set_up(SONG)
    transport.midi_clock = MidiClock([output])
    clock.time = -LEAD_IN
    clock.at.append((0.2, lambda: setattr(clock, "time", 2.8)))
    transport.run()
    assert cues_to_follower(output)[1:4] == [(2.8, "fc"), (3, "f21800"), (3, "fb")]
    assert 2.8 not in pulses(output)


def test_a_count_in_clicks_a_bar_and_the_follower_starts_with_the_band():
    output, recorder = play(SONG, count_in=1)
    assert output.struck[:5] == [(0, 37), (0.5, 37), (1, 37), (1.5, 37), (2, 60)]
    assert cues_to_follower(output) == [(1.995, "fa"), (6, "fc")]
    assert pulses(output) == pytest.approx([n / 48 for n in range(6 * 48)], abs=1e-4)
    markers = [(time, marker.text) for time, marker in recorded(recorder, "marker")]
    assert markers == [(0, "Count-in"), (2, "Verse"), (4, "Chorus")]


def test_a_quicker_instrument_waits_for_a_slower_one_to_the_last_note_off():
    clock = FakeClock()
    slow, quick = FakeOutput(clock), FakeOutput(clock)
    routes = {"Lead": [Route(slow)], "Pad": [Route(quick, channel=4, delay=0.03)]}
    mixer = Mixer([slow, quick], lambda _: routes, clock.now)
    Transport(CueList(replace(SONG, tracks=(*SONG.tracks, PAD))), mixer, clock).run()
    assert slow.struck[0] == (0, 60)
    assert quick.notes == [(0.03, "943064"), (4.03, "843040")]


def test_the_recording_is_what_was_heard_through_loops_tempos_and_keys():
    output, recorder = play(
        replace(SONG, tracks=(*SONG.tracks, PAD)),
        (0.6, steering(speed=1.25)),
        (2.0, steering(transposition=3)),
        (6.1, Transport.stop),
        loop=Loop(BAR, 2 * BAR),
    )
    notes = [(time, message.note) for time, message in recorded(recorder, "note_on")]
    assert sorted(notes) == sorted(output.struck)
    texts = [(time, message.text) for time, message in recorded(recorder, "marker", "text")]
    assert texts == [
        *[(0, "Verse"), (0, "C"), (1.8, "Chorus"), (1.8, "G7")],
        *[(3.4, "Chorus"), (3.4, "Bb7"), (5, "Chorus")],
    ]
    assert [(t, m.key) for t, m in recorded(recorder, "key_signature")] == [(0, "C"), (3.4, "Eb")]


def test_a_bar_that_is_left_in_a_pause_is_filled_up_so_that_bars_stay_bars():
    _, recorder = play(
        SONG,
        (0.6, lambda transport: setattr(transport, "pausing", True)),
        (5, lambda transport: transport.go_to(BAR)),
        (9, Transport.resume),
    )
    assert [time for time, _ in recorded(recorder, "note_on")] == [0, 0.5, 2, 2.5, 3, 3.5]


def test_a_recording_taken_in_mid_note_is_a_whole_file():
    transport, clock, _ = set_up(song(PAD, length=2 * BAR))
    recorder, seen = Recorder(transport.song, transport.path), []
    transport.mixer.recording = recorder.track
    post_at(transport, clock, 1.1, lambda _: seen.extend(recorded(recorder, "note_on", "note_off")))
    transport.run()
    assert [(time, message.type) for time, message in seen] == [(0, "note_on"), (1, "note_off")]
