"""The sketches in an album's folder.

A name says nothing of the directive, which may be blind. It ends in a digest of the content, so
two machines that write the same name write the same file.
"""

import os
import unicodedata
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from companion.games.album.album import Album
from companion.games.album.rules.state import PromptCard
from companion.games.album.tracks import SKETCHES
from companion.storage.files import write_file
from companion.storage.outputs import file_name

SONG, PART, MIX = "song", "part", "mix"


def save_sketch(album: Album, card: PromptCard, take: int, kind: str, content: bytes) -> Path:
    """Write one file of a sketch: its `SONG`, `PART` or `MIX`."""
    title = file_name(album.song(card.song).title[:40])
    digest = sha256(content).hexdigest()[:8]
    name = f"{card.song:02} {title} {file_name(str(card.id))} take {take} {kind} {digest}"
    name += ".mp3" if kind == MIX else ".mid"
    write_file(path := album.folder / SKETCHES / name, content)
    return path


def sketches_of(album: Album, song: int) -> list[Path]:
    """List a song's MIDI sketches, oldest first."""
    with suppress(OSError):
        return sorted((album.folder / SKETCHES).glob(f"{song:02} *.mid"), key=os.path.getmtime)
    return []


def last_part(album: Album, card: PromptCard) -> Path | None:
    """Find the part that was sketched last for a card."""
    own = unicodedata.normalize("NFC", f" {file_name(str(card.id))} take ")
    for path in reversed(sketches_of(album, card.song)):
        name = unicodedata.normalize("NFC", path.stem)
        if own in name and name.split()[-2] == PART:
            return path
    return None
