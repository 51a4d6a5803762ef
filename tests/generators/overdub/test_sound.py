"""Each EFFECT is heard, and so is the part, on FluidSynth and on the built-in synth."""

from dataclasses import replace

import numpy as np
import pytest

from companion.demos.opening import demo_of
from tests import audio, demos
from tests.demos import overdub

SHORT = demo_of(demos.band(bars=4))
SECONDS = 9.6
PARTS = [
    ("mimic", "strings"),
    ("counterpoint", "throat"),
    ("oppose", "keyboard"),
    ("rhythm", "etc"),
    ("rhythm", "alter"),
]
on_each_family = pytest.mark.parametrize(("do", "instrument"), PARTS)


@pytest.fixture(scope="module", params=["built-in", pytest.param("fluid", marks=pytest.mark.live)])
def render(request, tmp_path_factory):
    soundfont = audio.soundfont() if request.param == "fluid" else None
    path, sounds = tmp_path_factory.mktemp("sound") / "part.wav", {}

    def render(*tracks):
        if tracks not in sounds:
            audio.write_wav(replace(SHORT.performance, tracks=tracks), path, soundfont)
            sounds[tracks] = audio.read_wav(path)
        return sounds[tracks]

    return render


def part(do, instrument, effects):
    return overdub(SHORT, do, instrument, effects).track


def envelope(sound, seconds=0.02):
    """The power of each side, moment by moment."""
    size = round(seconds * audio.RATE)
    return np.square(sound[: len(sound) // size * size]).reshape(-1, size, 2).mean(axis=1)


def treble(sound):
    hertz, power = audio.spectrum(audio.during(sound, 0, SECONDS))
    return 10 * np.log10(power[hertz > 1500].sum())


def pan_swing(sound):
    """Decibels between the furthest left and the furthest right that the sound goes."""
    power = envelope(audio.during(sound, 0, SECONDS), 0.3)
    power = power[power.sum(axis=1) > power.sum(axis=1).max() / 100]
    return np.ptp(10 * np.log10(power[:, 0] / power[:, 1]))


def tail(sound, track):
    """Decibels that still ring half a second after the last note, against the part's level."""
    end = SHORT.performance.seconds_at(track.notes[-1].end)
    return audio.level(audio.during(sound, end + 0.5, end + 1)) - audio.level(
        audio.during(sound, 0, end)
    )


@on_each_family
def test_overdriven_is_harsher_and_a_light_dose_less_so(render, do, instrument):
    clean, light, full = (
        part(do, instrument, e) for e in ("clean", "clean overdriven", "overdriven")
    )
    assert treble(render(full)) >= treble(render(clean)) + 3
    assert treble(render(light)) >= treble(render(clean)) + 1
    assert clean.notes[0].velocity < light.notes[0].velocity < full.notes[0].velocity


@pytest.mark.parametrize("do", ["mimic", "ambiance"])
def test_overdriven_chimes_and_mallets_are_harsher_and_not_only_louder(render, do):
    clean, driven = (render(part(do, "etc", effect)) for effect in ("clean", "overdriven"))
    assert treble(driven) - audio.level(driven) >= treble(clean) - audio.level(clean) + 1


def test_the_pad_makes_way_where_it_would_hide_sweeps_or_echoes(render):
    clean, warped = (render(part("ambiance", "keyboard", e)) for e in ("clean", "otherworldly"))
    assert pan_swing(warped) >= pan_swing(clean) + 6
    lagged = overdub(SHORT, "ambiance", "keyboard", "lagged")
    assert "pad" not in lagged.sentence


@on_each_family
def test_lagged_rings_on(render, do, instrument):
    clean, lagged = part(do, instrument, "clean"), part(do, instrument, "lagged")
    assert tail(render(lagged), clean) >= tail(render(clean), clean) + 3


def test_a_lagged_chord_comes_back_softer_two_beats_later(render):
    def second_half(effects):
        sound = render(part("ambiance", "etc", effects))
        return audio.level(audio.during(sound, 1.3, 1.7)) - audio.level(
            audio.during(sound, 0.1, 0.5)
        )

    assert second_half("clean") + 3 < second_half("lagged") < 0


def test_echoes_are_heard_in_tempo_and_a_light_dose_has_just_one(render):
    """The last hit of a bar, at 1.8 seconds, comes back a dotted eighth (0.45 seconds) later."""

    def rise(effects, at):
        sound = render(part("rhythm", "etc", effects))
        before, after = audio.during(sound, at - 0.04, at), audio.during(sound, at, at + 0.04)
        return audio.level(after) - audio.level(before)

    assert rise("clean", 2.25) < 1
    assert min(rise("lagged", 2.25), rise("lagged", 2.7), rise("clean lagged", 2.25)) > 4
    assert rise("clean lagged", 2.7) < 2


@on_each_family
def test_otherworldly_swings_between_the_speakers_and_a_light_dose_less(render, do, instrument):
    clean, light, full = (
        pan_swing(render(part(do, instrument, effects)))
        for effects in ("clean", "clean otherworldly", "otherworldly")
    )
    assert full >= clean + 6
    assert clean < light < full


def test_otherworldly_trembles_in_eighths_and_drifts_in_pitch(render):
    def tremble(sound):
        power = np.sqrt(envelope(audio.during(sound, 0, SECONDS)).sum(axis=1))
        return np.abs(np.fft.rfft(power))[32] / power.sum()  # 32 eighths in four bars

    clean, warped = (
        part("ambiance", "strings", "clean"),
        part("ambiance", "strings", "otherworldly"),
    )
    assert tremble(render(warped)) > max(0.15, 4 * tremble(render(clean)))
    pitch = max(note.pitch for note in warped.notes if note.start == 0)
    sharp, flat = (
        audio.cents_off(audio.during(render(warped), t, t + 0.4), pitch) for t in (0.25, 1.15)
    )
    assert sharp - flat > 30


def test_two_effects_are_both_heard(render):
    clean, both = (
        part("mimic", "strings", "clean"),
        part("mimic", "strings", "overdriven otherworldly"),
    )
    assert treble(render(both)) >= treble(render(clean)) + 3
    assert pan_swing(render(both)) >= pan_swing(render(clean)) + 6


@pytest.mark.parametrize(
    ("do", "instrument"), [*PARTS[:4], ("ambiance", "strings"), ("ambiance", "etc")]
)
def test_the_part_is_heard_and_does_not_drown_the_demo(render, do, instrument):
    ours, theirs = render(part(do, instrument, "clean")), render(*SHORT.performance.tracks)
    assert -13 <= audio.loudness(ours) - audio.loudness(theirs) <= 1
