from itertools import combinations

import numpy as np
import pytest

from generators.music.messages import Controller
from midi_out.synth import patches
from tests import audio
from tests.audio import during, level
from tests.midi_out.synth.sounding import PIANO, knob, note, sound_of

PITCHED = [*range(115)]
"""The programs before the wood block, the drums and the sound effects."""
SAW_LEAD, SQUARE_LEAD, CLEAN_GUITAR, OVERDRIVEN_GUITAR, FINGER_BASS = 81, 80, 27, 29, 33
KICK, SNARE, CLOSED_HAT, OPEN_HAT, CRASH = 36, 38, 42, 46, 49


def drum(key, start=0.0, velocity=100):
    return note(key, start, start + 0.01, velocity, channel=9)


def test_every_program_and_drum_of_general_midi_has_a_sound():
    assert set(patches.programs()) == set(range(128))
    assert set(patches.drums()) >= set(range(35, 82))


@pytest.mark.parametrize("kit", [16, 24, 25, 32, 40])
def test_another_kit_has_drums_of_its_own_and_the_standard_ones_for_the_rest(kit):
    def struck(program, key):
        return sound_of([(0, bytes((0xC9, program))), *drum(key)], 0.4)

    assert set(patches.drums(kit)) == set(patches.drums())
    assert level(struck(kit, KICK) - struck(0, KICK)) > level(struck(0, KICK)) - 10
    assert abs(level(struck(kit, KICK)) - level(struck(0, KICK))) < 6
    assert np.array_equal(struck(kit, CRASH), struck(0, CRASH))


@pytest.mark.parametrize("instrument", range(128))
def test_a_program_is_heard_at_a_sane_level_and_ends(instrument):
    sound = sound_of(note(60, end=0.6), 2.3, instrument)
    assert -40 < level(during(sound, 0, 0.6)) < -15
    assert level(during(sound, 2.25, 2.3)) < -120


@pytest.mark.parametrize("instrument", PITCHED)
def test_a_program_is_in_tune(instrument):
    for pitch in (45, 64, 88):
        sound = sound_of(note(pitch), 1, instrument)
        assert abs(audio.cents_off(sound, pitch)) < 5


def test_every_key_of_the_piano_is_in_tune():
    for pitch in range(21, 109):
        assert abs(audio.cents_off(sound_of(note(pitch), 1, PIANO), pitch, within=300)) < 3


@pytest.mark.parametrize("instrument", [PIANO, 9, 30, 52, 123, 125])
def test_the_ends_of_the_keyboard_are_safe(instrument):
    sound = sound_of(note(0, velocity=1) + note(127, velocity=127), 0.3, instrument)
    assert np.abs(sound).max() < 1


@pytest.mark.parametrize("pitch", [84, 96, 103])
def test_a_high_bright_note_has_nothing_between_its_harmonics(pitch):
    hertz, power = audio.spectrum(during(sound_of(note(pitch), 1, SQUARE_LEAD), 0.1, 1))
    harmonic = hertz / audio.hertz_of(pitch)
    between = np.abs(harmonic - np.round(harmonic)) > 0.15
    assert power[between].sum() < power.sum() * 1e-6


def test_the_families_sound_unlike_each_other():
    def fingerprint(instrument):
        """Decibels in octave bands early and late, whatever the overall level."""
        sound = sound_of(note(57), 1, instrument)
        bands = []
        for start, stop in ((0, 0.1), (0.1, 0.4), (0.7, 1)):
            hertz, power = audio.spectrum(during(sound, start, stop))
            bands += list(
                np.histogram(hertz, 150 * 2 ** np.arange(8), weights=power / len(power) ** 2)[0]
            )
        return 10 * np.log10(np.array(bands) / sum(bands) + 1e-5)

    chosen = [0, 4, 11, 16, 24, 25, 26, 28, 29, 32, 36, 38, 48, 52, 56, 71, 73, 80, 89, 104]
    prints = {instrument: fingerprint(instrument) for instrument in chosen}
    for one, other in combinations(chosen, 2):
        assert np.abs(prints[one] - prints[other]).max() > 5, (one, other)


def test_overdrive_is_brighter_and_holds_longer_than_a_clean_guitar():
    clean, driven = (
        during(sound_of(note(52, end=2), 2, guitar), 1.5, 2)
        for guitar in (CLEAN_GUITAR, OVERDRIVEN_GUITAR)
    )
    assert audio.brightness(driven) > 1.4 * audio.brightness(clean)
    assert level(driven) > level(clean) + 4


@pytest.mark.parametrize("instrument", [PIANO, 4, 24, FINGER_BASS, 56, SAW_LEAD])
def test_a_harder_note_is_louder_and_brighter(instrument):
    soft, hard = (sound_of(note(55, velocity=v), 0.4, instrument) for v in (40, 120))
    assert 15 < level(hard) - level(soft) < 27
    assert audio.brightness(hard) > 1.2 * audio.brightness(soft)


@pytest.mark.parametrize(
    "ending",
    [
        [],
        note(40, 0.203, 0.4),
        knob(Controller.ALL_SOUND_OFF, 0, 0.203),
        knob(Controller.VOLUME, 0, 0.203),
        knob(Controller.PAN, 0, 0.203) + knob(Controller.PAN, 127, 0.204),
        [(0.203, b"\xe0\x7f\x7f")],
        [(0.203, b"\xf0\x7e\x7f\x09\x01\xf7")],
        [event for pitch in range(25, 55) for event in note(pitch, 0.1 + pitch / 300, 0.4, 60)],
    ],
    ids=["release", "restrike", "sound off", "volume", "pan", "bend", "reset", "stolen"],
)
def test_nothing_clicks(ending):
    sound = sound_of(note(40, 0.05, 0.403) + ending, 0.8, FINGER_BASS)
    assert audio.loudest_above(sound, 8000) < -70
    sound[np.abs(sound[:, 0]).argmax() :] = 0
    assert audio.loudest_above(sound, 8000) > -40, "the measure must hear a real click"


def test_a_long_note_goes_on_smoothly_past_what_is_kept_of_it():
    sound = sound_of(note(48, end=7), 7, instrument=16)
    assert audio.loudest_above(sound, 8000) < -70
    assert level(during(sound, 6, 7)) == pytest.approx(level(during(sound, 1, 2)), abs=1.5)


def test_every_drum_sounds_and_dies_away():
    for key in range(35, 82):
        sound = sound_of(drum(key), 4.2)
        assert -32 < 20 * np.log10(np.abs(sound).max()) < -1, key
        assert level(during(sound, 4.1, 4.2)) < -120, key


def test_the_kit_spans_the_spectrum():
    kick, snare, hat = (sound_of(drum(key), 0.3) for key in (KICK, SNARE, CLOSED_HAT))
    assert audio.hertz_of(audio.strongest_pitch(kick)) < 70
    assert 150 < audio.hertz_of(audio.strongest_pitch(snare)) < 250
    assert audio.brightness(hat) > 8000


def test_the_toms_rise():
    toms = [audio.strongest_pitch(sound_of(drum(key), 0.4)) for key in (41, 43, 45, 47, 48, 50)]
    assert np.diff(toms).min() > 2


def test_closing_the_hat_chokes_it_but_not_a_cymbal():
    def ring(events):
        return level(during(sound_of(events, 0.6), 0.45, 0.6))

    assert ring(drum(OPEN_HAT) + drum(CLOSED_HAT, 0.2)) < ring(drum(OPEN_HAT)) - 40
    assert ring(drum(CRASH) + drum(CLOSED_HAT, 0.2)) == pytest.approx(ring(drum(CRASH)), abs=0.1)
