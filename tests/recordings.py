"""Recordings that the tests make themselves, so that every beat and note in them is known."""

from functools import cache
from typing import NamedTuple

import numpy as np

from companion.storage.sound_files import write_audio
from generators.music.chords import Chord

RATE = 22050


class Made(NamedTuple):
    sound: np.ndarray
    beats: np.ndarray
    """In seconds, and one past the last."""
    size: int

    @property
    def bars(self):
        return self.beats[:: self.size]

    def saved(self, path):
        write_audio(path, [self.sound[None]], RATE)
        return path


def hertz(pitch, cents=0):
    return 440 * 2 ** ((pitch - 69 + cents / 100) / 12)


@cache
def _plucked(pitch, cents):
    time = np.arange(RATE) / RATE
    partials = (
        np.sin(2 * np.pi * n * hertz(pitch, cents) * time) * np.exp(-(1.5 + n) * time) / n
        for n in range(1, 7)
    )
    return sum(partials) * np.minimum(time * 400, 1)


def band(chart="Am F C G", bars=12, tempo=100, size=4, cents=0, wait=1.3, rests=(), parts=2):
    """Chords on each beat, a bass, a kick, a snare and a hi-hat, drifting 4% either way."""
    count, noise = bars * size, np.random.default_rng(7)
    lengths = 60 / tempo * (1 + 0.04 * np.sin(np.arange(count) / 11))
    beats = wait + np.append(0, lengths.cumsum())
    sound = noise.normal(0, 0.002, round((beats[-1] + 1.5) * RATE))
    time = np.arange(RATE // 6) / RATE
    kick = 2 * np.sin(2 * np.pi * 55 * time) * np.exp(-35 * time)
    snare = 0.6 * noise.normal(size=len(time)) * np.exp(-40 * time)
    hat = 0.15 * np.diff(noise.normal(size=len(time) + 1)) * np.exp(-110 * time)

    def add(at, samples, seconds=1.0):
        cut = samples[: round(seconds * RATE)]
        fade = np.minimum(np.arange(len(cut))[::-1] / 300, 1)
        sound[round(at * RATE) :][: len(cut)] += cut * fade

    chords = [Chord.parse(symbol) for symbol in chart.split()]
    for beat, (at, length) in enumerate(zip(beats, lengths, strict=False)):
        bar, place = divmod(beat, size)
        if bar + 1 in rests:
            continue
        chord, is_strong = chords[bar % len(chords)], place == 0 or (size, place) == (4, 2)
        for pitch in chord.pitch_classes:
            add(at, 0.35 * _plucked(55 + (pitch - 55) % 12, cents), length)
        add(at, kick if is_strong else snare)
        if is_strong:
            add(at, 0.7 * _plucked(36 + chord.root.pitch_class, cents), length)
        for part in range(parts):
            add(at + length * part / parts, hat * (1 + (parts == 3)))
    return Made((0.7 * sound / np.abs(sound).max()).astype(np.float32), beats, size)


def hummed(tune, tempo=96, cents=-25, wait=0.8):
    """A voice with scoops and vibrato. `tune` is pairs of a MIDI note and its beats."""
    starts = wait + 60 / tempo * np.append(0, np.cumsum([beats for _, beats in tune]))
    sound = np.random.default_rng(3).normal(0, 0.002, round((starts[-1] + 1) * RATE))
    for (pitch, _), start, end in zip(tune, starts, starts[1:], strict=False):
        time = np.arange(round((end - start - 0.05) * RATE)) / RATE
        wander = 0.25 * np.sin(2 * np.pi * 5.5 * time) - np.exp(-40 * time)
        turn = 2 * np.pi * np.cumsum(hertz(pitch + wander, cents)) / RATE
        swell = np.minimum(np.minimum(time, time[::-1]) / 0.03, 1)
        voice = swell * sum(np.sin(n * turn) / n**1.5 for n in range(1, 6))
        sound[round(start * RATE) :][: len(time)] += 0.3 * voice
    return Made(sound.astype(np.float32), np.arange(wait, starts[-1] + 0.1, 60 / tempo), 4)


def spoken(seconds=12):
    """Syllables of any length, each gliding in pitch, with hiss between them."""
    chance, pieces = np.random.default_rng(5), []
    while sum(map(len, pieces)) < seconds * RATE:
        frames = round(chance.uniform(0.08, 0.24) * RATE)
        turn = 2 * np.pi * np.cumsum(np.geomspace(*chance.uniform(95, 190, 2), frames)) / RATE
        vowel = sum(chance.uniform(0, 1) * np.sin(n * turn) / n for n in range(1, 12))
        pieces.append(0.3 * vowel * np.hanning(frames))
        pieces.append(chance.normal(0, 0.01, round(chance.exponential(0.1) * RATE)))
    return Made(np.concatenate(pieces).astype(np.float32), np.zeros(0), 4)


def away(times, others):
    """How far each time is from the nearest of the others."""
    return np.abs(np.subtract.outer(np.asarray(times), others)).min(axis=1)
