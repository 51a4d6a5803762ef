"""Writing sound to a file, which appears only once it is whole."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path

import numpy as np

from companion.storage.files import replacing
from generators.music.performance import Performance
from midi_out.audio import Progress, check_sound_name
from midi_out.audio.blocks import Block, made_ahead
from midi_out.synth import RATE
from midi_out.synth.render import rendered


def write_audio(
    path: Path, blocks: Iterable[Block], rate: int, tags: Mapping[str, str] | None = None
) -> None:
    """Write mono or stereo blocks, at `rate` frames a second, in the format of the name's ending.

    The file appears only once it is whole. Samples past full scale are clipped. `tags` may hold
    title, artist, album, track, date and comment.
    """
    with audio_draft(path, blocks, rate, tags):
        pass


@contextmanager
def audio_draft(
    path: Path, blocks: Iterable[Block], rate: int, tags: Mapping[str, str] | None = None
) -> Iterator[None]:
    """Write as `write_audio` does, but put the file in place only if the block succeeds too."""
    from midi_out.audio.encode import encode  # PyAV

    check_sound_name(path)
    coming = iter(blocks)
    first = next(coming, np.zeros((2, 1), np.float32))  # a source that fails makes no folder
    with replacing(path) as file:
        with closing(made_ahead(coming)) as rest:
            encode(file, path.suffix.lower(), chain([first], rest), rate, tags)
        file.flush()
        yield


def write_wav(
    performance: Performance,
    path: Path,
    soundfont: Path | None = None,
    progress: Progress | None = None,
) -> None:
    """Render a performance for `write_audio`, by FluidSynth if there is a SoundFont."""
    with closing(rendered(performance, soundfont, progress)) as blocks:
        write_audio(path, blocks, RATE)
