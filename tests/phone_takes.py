"""Takes as a phone makes them: a voice on the tune, a faint backing, a room, hiss and a codec."""

from dataclasses import replace

import av
import numpy as np

from midi_out.synth import RATE
from midi_out.synth.render import rendered

BACKING_DOWN = 25
"""Decibels under the voice."""
_HALF = RATE // 2
"""The rate that a take is made at, to spare time."""


def backing_of(song, soundfont=None, with_melody=True):
    """The song in mono, at half the rate."""
    band = tuple(t for t in song.tracks if with_melody or not (t.role and t.role.is_melody))
    sound = np.concatenate(
        [b.mean(axis=0) for b in rendered(replace(song, tracks=band), soundfont)]
    )
    return np.fft.irfft(np.fft.rfft(sound, _size(sound))[: _size(sound) // 4 + 1])[
        : len(sound) // 2
    ]


def phone_take(path, song, backing, start, seconds, chance):
    """Write an .m4a that begins at this second of the song. `backing` may be None."""
    drift = 1 + chance.uniform(-40e-6, 40e-6)
    times = start + np.arange(round((seconds - min(start, 0)) * _HALF)) / _HALF * drift
    voice = _in_a_room(_sung(song, times, chance), chance, (80, 9000), 0.3)
    level = np.sqrt(np.mean(voice[np.abs(voice) > 0.02 * voice.max()] ** 2)) if voice.any() else 1
    sound = voice / level + chance.normal(0, 10 ** (-45 / 20), len(times))
    if backing is not None:
        heard = np.interp(times * _HALF, np.arange(len(backing)), backing, 0, 0)
        speaker = chance.uniform(150, 600), chance.uniform(5000, 9000)
        heard = _in_a_room(heard, chance, speaker, chance.uniform(0.5, 1.5))
        sound += heard / heard.std() * 10 ** (-BACKING_DOWN / 20)
    with av.open(str(path), "w", format="ipod") as file:
        stream = file.add_stream("aac", rate=_HALF, layout="mono", options={"aac_coder": "fast"})
        stream.bit_rate = 48_000
        samples = (0.8 * sound / np.abs(sound).max()).astype(np.float32)[None]
        frame = av.AudioFrame.from_ndarray(samples, "fltp", "mono")
        frame.sample_rate, frame.pts = _HALF, 0
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def _sung(song, times, chance):
    """A breathy buzz with vibrato and a consonant to each note, nearly in time and in tune."""
    hertz, loud, hiss = np.full(len(times), 200.0), np.zeros(len(times)), np.zeros(len(times))
    notes = [note for t in song.tracks if t.role and t.role.is_melody for note in t.notes]
    octave = chance.choice([0, -12])
    for note in notes:
        late = chance.normal(0, 0.015)
        first, stop = np.searchsorted(times, [song.seconds_at(t) + late for t in note[:2]])
        since = np.arange(stop - first) / _HALF
        pitch = note.pitch + octave + chance.normal(0, 0.08) + 0.2 * np.sin(35 * since)
        hertz[first:stop] = 440 * 2 ** ((pitch - 69) / 12)
        loud[first:stop] = np.minimum(1, np.minimum(since, since[::-1]) / 0.03)
        hiss[first:stop] = 0.3 * np.exp(-since / 0.03)
    buzz = np.cumsum(hertz / _HALF) % 1 - 0.5
    return loud * buzz + (0.02 * loud + hiss) * chance.normal(size=len(times))


def _in_a_room(sound, chance, band, wet):
    """`wet` is how strong the echoes are against the direct sound, which is 2 ms on its way."""
    length = round(chance.uniform(0.3, 0.7) * _HALF)
    room = chance.normal(size=length) * np.geomspace(1, 0.001, length)
    room[:150] = 0
    room *= wet / np.linalg.norm(room)
    room[44] = 1
    room[chance.integers(150, 900, 4)] += chance.uniform(-0.5, 0.5, 4) * min(wet, 1)
    size = _size(sound) + _HALF * 2
    hertz = 1j * np.fft.rfftfreq(size, 1 / _HALF)
    passed = (hertz / (hertz + band[0])) ** 2 * band[1] / (hertz + band[1])
    return np.fft.irfft(np.fft.rfft(sound, size) * np.fft.rfft(room, size) * passed)[: len(sound)]


def _size(sound):
    """A length of whole seconds that the transform is quick at."""
    return -(-len(sound) // (4 * RATE)) * 4 * RATE
