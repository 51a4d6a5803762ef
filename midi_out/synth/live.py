"""The synth as a live output.

Sound is made in a process of its own (`player`). In this one, a terminal display could hold the
interpreter's lock for longer than the sound card can wait.
"""

import struct
import time
from pathlib import Path

from generators.music.errors import CompanionError
from midi_out.child_process import own_import_path, own_python
from midi_out.live.output import NoAudioDeviceError, Output
from midi_out.synth import fluid
from midi_out.synth.process import SynthProcess
from midi_out.synth.soundfonts import synth_name

STAMP = struct.Struct("<dI")
"""Before each message: when it was sent, by the clock that all processes share, and its size."""
NO_DEVICE = "no-audio-device"


def open_synth(soundfont: Path | None = None) -> Output:
    """The built-in synth, or FluidSynth with a SoundFont. Raises `NoAudioDeviceError`."""
    synth = fluid.open_live(soundfont) if soundfont else _open_built_in()
    if synth is None:
        raise NoAudioDeviceError(
            "There is no audio device to play through. Connect one, or export a .wav file."
        )
    return synth


def _open_built_in() -> Output | None:
    variables = own_import_path() | {"OPENBLAS_NUM_THREADS": "1"}
    command = own_python("-m", "midi_out.synth.player")
    synth = SynthProcess(synth_name(None), command, variables, _stamped)
    if synth.started():
        return synth
    if NO_DEVICE in synth.said or not synth.said.strip():
        return None
    reason = synth.said.strip().splitlines()[-1]
    raise CompanionError(f"The built-in synth did not start ({reason}). Install companion again.")


def _stamped(message: bytes) -> bytes:
    return STAMP.pack(time.perf_counter(), len(message)) + message
