"""With nothing to play on, the sound goes to a WAV file."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from companion.playback import remembered
from companion.playback.outputs import Outputs
from generators.music.errors import CompanionError
from generators.music.performance import Performance
from midi_out.live.mixer import as_heard
from midi_out.parts import parts_of
from midi_out.synth import RATE


def free_path(wanted: Path) -> Path:
    """Return that name, or a numbered one beside it if a file of the user's own has it."""
    numbered = (wanted.with_stem(f"{wanted.stem}-{n}") if n > 1 else wanted for n in count(1))
    return next(p for p in numbered if remembered.is_own_wav(p) or not os.path.lexists(p))


def write_instead(
    performance: Performance,
    outputs: Outputs,
    path: Path,
    soundfont: Path | None,
    progress: Callable[[float], None],
) -> None:
    """Write what the outputs would have been sent. `progress` is told 0 to 1."""
    from companion.storage.sound_files import write_audio
    from midi_out.synth.render import rendered

    heard = as_heard(performance, outputs.routes_of(parts_of(performance)))
    with closing(rendered(heard, soundfont, progress)) as blocks:
        write_audio(path, blocks, RATE)
    with suppress(CompanionError):  # then the next one just gets another name
        remembered.remember_wav(path)
