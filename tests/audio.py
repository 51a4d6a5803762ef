"""Measuring sound. Sound is an array of frames, left and right, from -1 to 1, at `RATE`."""

import wave
from pathlib import Path

import numpy as np

from companion.storage.sound_files import write_audio
from generators.music.meter import Meter
from generators.music.performance import Event, MeterChange, Performance, TempoChange, Track
from midi_out.synth.render import rendered
from tests import needs

RATE = 44100


def soundfont(name="sf2/TimGM6mb.sf2"):
    path = Path("/usr/share/sounds", name)
    needs.program("fluidsynth")
    return path if path.exists() else needs.cannot_run(f"{path.name} is not installed")


def performance_of(events, seconds):
    """From pairs of a time in seconds and a message."""
    timed = sorted((Event(round(at * 1000), m) for at, m in events), key=lambda event: event.tick)
    tempos, meters = (TempoChange(0, 500_000),), (MeterChange(0, Meter(4, 4)),)
    length = round(seconds * 1000)
    return Performance("Test", 500, length, tempos, meters, (Track("Test", tuple(timed)),))


def write_wav(performance, path, soundfont=None, progress=None):
    write_audio(path, rendered(performance, soundfont, progress), RATE)


def read_wav(path):
    with wave.open(str(path)) as wav:
        assert (wav.getnchannels(), wav.getsampwidth(), wav.getframerate()) == (2, 2, RATE)
        return from_bytes(wav.readframes(wav.getnframes()))


def from_bytes(frames):
    return np.frombuffer(frames[: len(frames) // 4 * 4], "<i2").reshape(-1, 2) / 32768


def during(sound, start, stop):
    return sound[round(start * RATE) : round(stop * RATE)]


def level(sound):
    """RMS in dBFS."""
    return 10 * np.log10(np.mean(np.square(sound, dtype=float)) + 1e-20)


def hertz_of(pitch):
    return 440 * 2 ** ((pitch - 69) / 12)


def spectrum(sound, padding=1):
    """Frequencies, and the power at each."""
    mono = sound.mean(axis=1)
    size = padding << len(mono).bit_length()
    power = np.abs(np.fft.rfft(mono * np.blackman(len(mono)), size)) ** 2
    return np.fft.rfftfreq(size, 1 / RATE), power


def cents_off(sound, pitch, within=100):
    """How far from a pitch the centre of the sound near it lies."""
    hertz, power = spectrum(sound, padding=4)
    cents = 1200 * np.log2(hertz[1:] / hertz_of(pitch))
    near = np.abs(cents) < within
    return np.average(cents[near], weights=power[1:][near])


def strongest_pitch(sound):
    """As a MIDI number with a fraction."""
    hertz, power = spectrum(sound, padding=8)
    return 69 + 12 * np.log2(hertz[1 + power[1:].argmax()] / 440)


def brightness(sound):
    """The spectral centroid in hertz."""
    hertz, power = spectrum(sound)
    return np.average(hertz, weights=np.sqrt(power))


def loudness(sound):
    """Level as the ear weighs it, roughly: less for deep bass, and 4 dB more for treble."""
    hertz = np.fft.rfftfreq(len(sound), 1 / RATE)
    weights = hertz**2 / (hertz**2 + 80**2) * (1 + 1.5 * hertz**2 / (hertz**2 + 1700**2))
    power = (np.abs(np.fft.rfft(sound, axis=0)) ** 2).mean(axis=1)
    return 10 * np.log10(2 * np.sum(power * weights) / len(sound) ** 2 + 1e-20)


def loudest_above(sound, hertz):
    """The highest peak, in dBFS, of what lies above a frequency. A click has some everywhere."""
    taps = np.arange(-128, 129)
    high_pass = (taps == 0) - np.sinc(2 * hertz / RATE * taps) * 2 * hertz / RATE
    high_pass *= np.kaiser(len(taps), 12)
    peak = max(np.abs(np.convolve(side, high_pass, "valid")).max() for side in sound.T)
    return 20 * np.log10(peak + 1e-10)


def onsets(sound, threshold=0.01, gap=0.03):
    """The seconds at which sound starts after a gap of silence."""
    loud = np.flatnonzero(np.abs(sound).max(axis=1) > threshold)
    return loud[np.diff(loud, prepend=-RATE) > gap * RATE] / RATE
