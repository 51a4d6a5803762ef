"""Keeping what is written away from what must not be lost."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from companion.storage.records import LARGEST_RECORD
from generators.music.errors import CompanionError
from generators.music.typed_text import harmless
from midi_out.smf.chunks import is_midi

LONGEST_NAME_BYTES = 100
"""Two such names and a suffix still fit the 255 bytes that file systems allow."""

_GAME_HEADER = re.compile(r"(?im)^[^\S\n]*game[^\S\n]*[:：]")


def check_outputs(outputs: Sequence[Path], inputs: Iterable[Path]) -> None:
    """Refuse to write over an input, over any game's record, or twice to one file."""
    sources = list(inputs)
    for index, output in enumerate(outputs):
        if any(_is_same_file(output, source) for source in sources):
            raise CompanionError(
                f"{output} is a file that the music is made from, so it is not replaced. "
                "Choose another name."
            )
        if _is_record(output):
            raise CompanionError(
                f"{output} is a game record, so it is not replaced. Choose another name."
            )
        if _place(output) in map(_place, outputs[:index]):
            raise CompanionError(f"{output} would be written twice. Choose another name.")


def file_name(text: str) -> str:
    """A title or a part's name, in any script, as something that every system takes in a name."""
    plain = re.sub(r'[\x00-\x1f\x7f<>:"/\\|?*]+', "-", text)
    short = harmless(plain).encode()[:LONGEST_NAME_BYTES].decode(errors="ignore").strip(". ")
    try:
        os.fsencode(short)
    except UnicodeEncodeError:  # where the locale lacks a letter, the name is written in UTF-8
        return os.fsdecode(short.encode())
    return short


def _is_same_file(one: Path, other: Path) -> bool:
    """The file system knows best about links, and whether letter case matters."""
    try:
        return _resolved(one).samefile(other)
    except OSError:
        return False


def _place(path: Path) -> str:
    """The same for two names of a file that may not exist yet, even where case is ignored."""
    return unicodedata.normalize("NFC", str(_resolved(path))).casefold()


def _resolved(path: Path) -> Path:
    """The file that writing would replace, also by way of a folder that is yet to be made."""
    return Path(os.path.realpath(path))


def _is_record(path: Path) -> bool:
    """Even a damaged record, or one of a newer format, counts."""
    path = _resolved(path)
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            content = file.read(LARGEST_RECORD)
    except OSError:
        return False  # writing will say what is wrong
    is_sound = is_midi(content) or content.startswith(b"RIFF")
    letters = content.decode("utf-8-sig", "ignore").replace("\0", "")  # in whatever encoding
    return not is_sound and _GAME_HEADER.search(letters) is not None
