"""A tone for each track, so that a mix can be searched for who is in it, and where."""

import wave

import numpy as np

from midi_out.audio.decode import Recording

RATE = 44100


def write_tone(path, *pitches, start=0.5, seconds=1.0, rate=RATE, height=0.3):
    """Silence, and then sines of these many hertz."""
    times = np.arange(round(seconds * rate)) / rate
    tone = sum(height * np.sin(2 * np.pi * hertz * times) for hertz in pitches)
    samples = np.concatenate((np.zeros(round(start * rate)), tone, np.zeros(rate // 10)))
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())
    return path


def samples_of(path):
    return np.concatenate(list(Recording(path).blocks(RATE, 1)), axis=1)[0]


def envelope(samples, hertz, half=300):
    """How strongly one pitch sounds at each moment: three running means of `2 * half` frames."""
    turned = samples * np.exp(-2j * np.pi * hertz / RATE * np.arange(len(samples)))
    for _ in range(3):
        sums = np.pad(turned, half).cumsum()
        turned = (sums[2 * half :] - sums[: -2 * half]) / (2 * half)
    return 2 * np.abs(turned)


def heard(path, pitches):
    """The seconds at which each of these pitches starts, of those that are in the file."""
    samples = samples_of(path)
    levels = {hertz: envelope(samples, hertz) for hertz in pitches}
    return {
        hertz: np.argmax(level > level.max() / 2) / RATE
        for hertz, level in levels.items()
        if np.percentile(level, 95) > 0.002
    }


def decibels(path, hertz):
    return 20 * np.log10(np.percentile(envelope(samples_of(path), hertz), 95))
