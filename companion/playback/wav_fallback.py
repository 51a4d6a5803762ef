"""With nothing to play on, the sound goes to a WAV file."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

import click

from companion.playback import remembered
from companion.playback.studio import Studio
from companion.terminal import say
from companion.terminal.playback.status_line import minutes
from generators.music.errors import CompanionError
from generators.music.performance import Performance
from generators.music.typed_text import printable
from midi_out.live.mixer import as_heard
from midi_out.parts import parts_of


def write_instead(
    performance: Performance, studio: Studio, wanted: Path, soundfont: Path | None
) -> None:
    from midi_out.synth.render import write_wav

    performance = as_heard(performance, studio.patching(parts_of(performance)))
    numbered = (wanted.with_stem(f"{wanted.stem}-{n}") if n > 1 else wanted for n in count(1))
    path = next(p for p in numbered if remembered.is_own_wav(p) or not os.path.lexists(p))
    say(f"There is no audio device to play on, so the sound goes to {printable(str(path))}.")
    with click.progressbar(length=100, label="Rendering", hidden=not sys.stdout.isatty()) as bar:
        write_wav(performance, path, soundfont, lambda done: bar.update(int(done * 100) - bar.pos))
    with suppress(CompanionError):  # then the next one just gets another name
        remembered.remember_wav(path)
    say(f"Wrote {printable(str(path))} ({minutes(performance.seconds)}). Any player opens it.")
