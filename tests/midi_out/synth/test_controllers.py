import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from generators.music.messages import Controller, bend, control, program
from tests import audio
from tests.audio import during, level
from tests.midi_out.synth.sounding import PIANO, STRINGS, knob, note, sound_of

SILENT = -120


def parameter(number, value):
    return (
        knob(Controller.RPN, 0) + knob(Controller.RPN_FINE, number) + knob(Controller.DATA, value)
    )


def pitch_of(events):
    return audio.strongest_pitch(during(sound_of(note() + events), 0.5, 1))


def late_level(events):
    return level(during(sound_of(events), 0.8, 1))


@pytest.mark.parametrize(
    ("controller", "default"), [(Controller.VOLUME, 100), (Controller.EXPRESSION, 127)]
)
def test_level_follows_the_general_midi_curve_in_mid_note(controller, default):
    change = late_level(note() + knob(controller, 50, 0.5)) - late_level(note())
    assert change == pytest.approx(40 * np.log10(50 / default), abs=0.05)


def test_pan_moves_the_sound_at_constant_power():
    left, middle, right = (
        during(sound_of(note() + knob(Controller.PAN, pan)), 0.1, 1) for pan in (0, 64, 127)
    )
    assert max(level(left[:, 1]), level(right[:, 0])) < -90
    assert level(middle[:, 0]) == pytest.approx(level(middle[:, 1]), abs=0.01)
    assert level(left) == pytest.approx(level(middle), abs=0.05)


@pytest.mark.parametrize(
    ("events", "semitones"),
    [
        ([(0.2, bend(0, 16383))], 2),
        ([(0.2, bend(0, 4096))], -1),
        ([(0.2, bend(1, 0))], 0),
        ([(0.2, bend(0, 0)), (0.3, bend(0))], 0),
        ([*parameter(0, 12), (0.2, bend(0, 0))], -12),
        ([*parameter(0, 1), *knob(Controller.DATA_FINE, 50), (0.2, bend(0, 0))], -1.5),
        ([*parameter(0, 3), *knob(Controller.NRPN, 1), *knob(6, 9), (0.2, bend(0, 0))], -3),
        ([*knob(Controller.DATA, 12), (0.2, bend(0, 0))], -2),
        ([(0.2, bend(0, 0)), *knob(Controller.RESET_CONTROLLERS, 0, 0.3)], 0),
        (parameter(1, 96), 0.5),
        (parameter(2, 59), -5),
    ],
)
def test_bend_and_tuning(events, semitones):
    assert pitch_of(events) == pytest.approx(69 + semitones, abs=0.02)


def test_the_modulation_wheel_adds_half_a_semitone_of_vibrato():
    sound = sound_of(note(81) + knob(Controller.MODULATION, 127))
    pitches = [audio.strongest_pitch(during(sound, t, t + 0.03)) for t in np.arange(0.3, 0.9, 0.01)]
    assert (min(pitches), max(pitches)) == pytest.approx((80.5, 81.5), abs=0.06)


def test_the_pedal_holds_notes_until_it_lifts():
    held = knob(Controller.SUSTAIN, 127) + note(end=0.1)
    assert late_level(held) == pytest.approx(late_level(note()), abs=0.01)
    assert late_level(held + knob(Controller.ALL_NOTES_OFF, 0, 0.5)) > -40
    assert late_level(held + knob(Controller.SUSTAIN, 0, 0.5)) < SILENT
    assert late_level(held + knob(Controller.RESET_CONTROLLERS, 0, 0.5)) < SILENT


def test_lifting_the_pedal_leaves_a_held_key_sounding():
    pedal = knob(Controller.SUSTAIN, 127) + knob(Controller.SUSTAIN, 0, 0.3)
    assert late_level(pedal + note()) > -40


def test_all_notes_off_releases_and_all_sound_off_cuts():
    released, cut = (
        sound_of(note() + knob(controller, 0, 0.4), 1, STRINGS)
        for controller in (Controller.ALL_NOTES_OFF, Controller.ALL_SOUND_OFF)
    )
    assert level(during(released, 0.45, 0.5)) > -40
    assert max(level(during(released, 0.9, 1)), level(during(cut, 0.45, 0.5))) < SILENT


@pytest.mark.parametrize(
    "reset",
    ["ff", "f0 7e 7f 09 01 f7", "f0 41 10 42 12 40 00 7f 00 41 f7", "f0 43 10 4c 00 00 7e 00 f7"],
)
def test_a_reset_brings_back_the_state_at_power_on(reset):
    mess = [*note(50), *knob(Controller.VOLUME, 20), (0, bend(0, 0)), (0.1, bytes.fromhex(reset))]
    after = knob(Controller.REVERB, 0, 0.1) + note(start=0.5)
    difference = sound_of(mess + after) - sound_of(after, instrument=PIANO)
    assert level(during(difference, 0.5, 1)) < -80


def test_a_program_change_leaves_sounding_notes_alone():
    assert np.array_equal(sound_of([*note(), (0.3, program(0, PIANO))]), sound_of(note()))


def test_a_note_of_no_length_is_heard():
    assert level(during(sound_of(note(start=0.1, end=0.1), 0.3, PIANO), 0.1, 0.15)) > -40


def test_reverb_follows_its_send_is_wide_and_dies_away():
    def tail(send):
        chord = note(60, end=0.3) + note(64, end=0.3) + note(67, end=0.3)
        return sound_of(knob(Controller.REVERB, send) + chord, 3, PIANO)

    some, much = during(tail(40), 0.7, 1), during(tail(127), 0.7, 1)
    assert level(much) - level(some) == pytest.approx(20 * np.log10(127 / 40), abs=0.2)
    assert level(much) > -55
    assert abs(np.corrcoef(much.T)[0, 1]) < 0.7
    assert level(during(tail(127), 2.7, 3)) < level(much) - 60


def test_chorus_widens_a_note_and_keeps_it_in_tune():
    sound = sound_of(knob(Controller.CHORUS, 127) + note(end=3), 3)
    assert level(sound[:, 0] - sound[:, 1]) > level(sound) - 8
    assert abs(audio.cents_off(sound, 69)) < 5


@pytest.mark.parametrize("junk", ["", "90", "90 3c", "90 ff 40", "c0 80", "3c 40", "f8", "f0 f7"])
def test_a_message_that_means_nothing_changes_nothing(junk):
    assert np.array_equal(sound_of([*note(), (0.1, bytes.fromhex(junk))]), sound_of(note()))


values = st.integers(0, 127)
channels = st.sampled_from([0, 9])
any_message = st.one_of(
    st.builds(lambda c, k, v: bytes((0x90 | c, k, v)), channels, values, values),
    st.builds(control, channels, st.sampled_from(list(Controller)), values),
    st.builds(program, channels, values),
    st.builds(bend, channels, st.integers(0, 16383)),
)


@given(st.lists(st.tuples(st.floats(0, 0.3), any_message), min_size=10, max_size=40))
def test_live_blocks_and_file_blocks_give_the_same_unclipped_sound(events):
    live, file = (sound_of(events, 0.4, block=block) for block in (320, 32768))
    assert np.abs(file).max() < 1
    assert level(live - file) < max(level(file) - 40, -90)
