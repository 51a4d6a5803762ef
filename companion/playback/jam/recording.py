"""The recording's file, which is saved again and again while the music plays."""

from __future__ import annotations

import os
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import count
from pathlib import Path

from companion.storage.files import read_file, write_file
from companion.storage.outputs import check_outputs
from generators.music.errors import CompanionError
from midi_out.live.recorder import Recorder
from midi_out.smf import WRITTEN_MIDI_SUFFIXES
from midi_out.smf.chunks import LARGEST_FILE

SAVE_INTERVAL = 1.5
"""Seconds: the most that a kill or a power cut can lose."""


def check_recording_path(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse a name that is no MIDI file's, or is that of a file which the music is made from."""
    check_outputs([path], inputs)
    if path.suffix.lower() not in WRITTEN_MIDI_SUFFIXES:
        raise CompanionError(f"{path} is no name for a MIDI file. Choose one like take.mid.")


class RecordingFile:
    """The file of a recorder, kept up to date by another thread."""

    def __init__(self, path: Path, recorder: Recorder) -> None:
        """Saves at once, so that a place that cannot be written is found before the take."""
        self.path = path
        self.recorder = recorder
        self.earlier = _copied_aside(path)
        """Where the file that had this name is now. A take cannot be made again."""
        self._saved = recorder.content()
        write_file(path, self._saved)
        self._saver = ThreadPoolExecutor(1)  # a disk may take longer than a note can wait
        self._saving: Future[None] | None = None
        self._due = 0.0

    def tend(self, now: float) -> None:
        """Save if it is time. Raises if the last save failed, and tries again later."""
        if now < self._due or (self._saving and not self._saving.done()):
            return
        self._due = now + SAVE_INTERVAL
        last, self._saving = self._saving, None
        has_failed = last is not None and last.exception() is not None
        if (content := self.recorder.content()) != self._saved or has_failed:
            self._saved = content
            self._saving = self._saver.submit(write_file, self.path, content)
        if last:
            last.result()

    def close(self) -> None:
        """Save for the last time."""
        self._saver.shutdown()
        write_file(self.path, self.recorder.content())


def _copied_aside(path: Path) -> Path | None:
    if not (os.path.isfile(path) and os.access(path, os.W_OK)):  # noqa: PTH113 (it never raises)
        return None  # writing will say what is wrong
    names = (path.with_stem(f"{path.stem}-{number}") for number in count(1))
    aside = next(name for name in names if not os.path.lexists(name))
    write_file(aside, read_file(path, LARGEST_FILE, "a MIDI file"))
    return aside
