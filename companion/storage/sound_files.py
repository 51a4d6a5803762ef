"""Writing sound to a file, which appears only once it is whole."""

import wave
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from itertools import chain
from pathlib import Path

import numpy as np

from companion.storage.files import replacing
from generators.music.performance import Performance
from midi_out.audio import check_sound_name
from midi_out.audio.blocks import Block
from midi_out.synth import RATE
from midi_out.synth.effects import sixteen_bit
from midi_out.synth.render import rendered


def write_audio(
    path: Path, blocks: Iterable[Block], rate: int, tags: Mapping[str, str] | None = None
) -> None:
    """Write mono or stereo blocks, at `rate` frames a second, in the format of the name's ending.

    The file appears only once it is whole. Samples past full scale are clipped. `tags` may hold
    title, artist, album, track, date and comment.
    """
    from midi_out.audio.encode import encode  # PyAV

    check_sound_name(path)
    coming = iter(blocks)
    first = next(coming, np.zeros((2, 1), np.float32))  # a source that fails makes no folder
    with replacing(path) as file:
        encode(file, path.suffix.lower(), chain([first], coming), rate, tags)


def write_wav(
    performance: Performance,
    path: Path,
    soundfont: Path | None = None,
    progress: Callable[[float], None] | None = None,
) -> None:
    """Write 16-bit stereo, by FluidSynth if there is a SoundFont. `progress` is told 0 to 1."""
    with closing(rendered(performance, soundfont, progress)) as blocks:
        first = next(blocks)  # a SoundFont that fails makes no folder
        with replacing(path) as file, wave.open(file, "wb") as wav:
            wav.setparams((2, 2, RATE, 0, "NONE", ""))
            for block in chain([first], blocks):
                wav.writeframesraw(sixteen_bit(block))
