"""Short pieces through the built-in synth, and SoundFonts with no sound."""

import struct
from itertools import islice

import numpy as np

from generators.music.messages import Controller, control, note_off, note_on, program
from midi_out.synth.effects import STEP
from midi_out.synth.render import synthesise
from tests.audio import RATE, performance_of

PIANO, STRINGS, CLARINET = 0, 48, 71
"""The clarinet holds one pitch at one level, so any change in it is the test's doing."""
GENERAL_MIDI = [(number, 0) for number in range(128)] + [(0, 128)]


def note(pitch=69, start=0.0, end=1.0, velocity=100, channel=0):
    return [(start, note_on(channel, pitch, velocity)), (end, note_off(channel, pitch))]


def knob(controller, value, at=0.0, channel=0):
    return [(at, control(channel, controller, value))]


def sound_of(events, seconds=1.0, instrument=CLARINET, block=8192):
    """With no reverb, unless the events ask for it."""
    dry = knob(Controller.REVERB, 0) + knob(Controller.REVERB, 0, channel=9)
    performance = performance_of([(0, program(0, instrument)), *dry, *events], seconds)
    frames = round(seconds * RATE)
    blocks = islice(synthesise(performance, block), (frames + STEP) // block + 1)
    return np.concatenate(list(blocks), axis=1).T[STEP : STEP + frames]


def chunk(name, *parts):
    return name + struct.pack("<I", sum(map(len, parts))) + b"".join(parts)


def install(path, presets=GENERAL_MIDI, samples=0):
    """Write a SoundFont that has only the names of its presets, so FluidSynth cannot load it."""
    headers = (struct.pack("<20xHH14x", *preset) for preset in [*presets, (0, 0)])
    tables = chunk(b"phdr", *headers) + chunk(b"shdr", bytes(92))
    lists = (b"INFO", b"sdta" + bytes(samples), b"pdta" + tables)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(chunk(b"RIFF", b"sfbk", *(chunk(b"LIST", body) for body in lists)))
    return path
