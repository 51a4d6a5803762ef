"""Recordings: reading them, treating them, mixing them and writing them.

Sound travels as blocks of float32 samples from -1 to 1, shaped (channels, frames), so that memory
does not grow with a recording. This module loads neither PyAV nor numpy.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from generators.music.errors import CompanionError

Progress = Callable[[float], None]
"""Is told how much of a long job is done, from 0 to 1."""

RECORDING_SUFFIXES = (
    *(".m4a", ".mp3", ".wav", ".flac", ".ogg", ".oga", ".opus", ".aiff", ".aif", ".aifc"),
    *(".aac", ".caf", ".wma", ".amr", ".3gp", ".qta", ".w64", ".mka", ".ac3", ".wv", ".au"),
    *(".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".wmv", ".flv"),
    *(".mts", ".m2ts", ".ts", ".mpg", ".mpeg"),
)
WRITTEN_SUFFIXES = (".wav", ".mp3", ".flac", ".m4a")

SOUND_NAMES = f"{', '.join(WRITTEN_SUFFIXES[:-1])} or {WRITTEN_SUFFIXES[-1]}"
LARGEST_BYTES = 1 << 30
LONGEST_MINUTES = 60

_OPENINGS = (b"ID3", b"fLaC", b"OggS", b"caff", b"RF64", b"#!AMR", b"\x1a\x45\xdf\xa3")
_KINDS = (b"WAVE", b"AVI ", b"AIFF", b"AIFC")
_MPEG_FRAMES = (b"\xff\xfb", b"\xff\xfa", b"\xff\xf3", b"\xff\xe3", b"\xff\xf1")


def is_recording(path: Path) -> bool:
    """Tell a recording from MIDI or text: by its first bytes, or failing that by its name."""
    head = b""
    with suppress(OSError):
        if path.is_file():  # reading a pipe would take its bytes from the real reader
            with path.open("rb") as file:
                head = file.read(12)
    if head.startswith(b"MThd") or head[8:] == b"RMID":
        return False
    is_sound = head.startswith(_OPENINGS + _MPEG_FRAMES) or head[8:] in _KINDS
    return is_sound or head[4:8] == b"ftyp" or path.suffix.lower() in RECORDING_SUFFIXES


def check_sound_name(path: Path) -> None:
    """Refuse a name whose ending is no format that can be written."""
    if path.suffix.lower() not in WRITTEN_SUFFIXES:
        raise CompanionError(
            f"{path} is no kind of sound file that can be written. End its name in {SOUND_NAMES}."
        )


def stage(progress: Progress | None, start: float, end: float) -> Progress | None:
    """Return the progress of one stage of a job, which takes it from `start` to `end`."""
    return progress and (lambda done: progress(start + done * (end - start)))
