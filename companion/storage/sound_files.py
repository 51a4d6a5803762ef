"""Writing sound to a file, which appears only once it is whole."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path

import numpy as np

from companion.storage.files import replacing
from midi_out.audio import check_sound_name
from midi_out.audio.blocks import Block, made_ahead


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
