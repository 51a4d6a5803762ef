"""Delivered files: copying them into the folder, and knowing when the sync has brought them."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from hashlib import file_digest
from io import BufferedReader
from pathlib import Path

from companion.games.album.album import Album
from companion.games.album.rules.refusals import FileTrouble
from companion.games.album.rules.songs import MELODIES, Facts, PoolSong, existing
from companion.games.album.rules.state import PromptCard
from companion.overdubs.options import melody_file
from companion.storage.files import replacing
from companion.storage.outputs import file_name
from generators.music.errors import CompanionError
from generators.music.typed_text import printable

TRACKS = "tracks"
SKETCHES = "sketches"
MOST_FILES = 32
"""In one delivery."""


@contextmanager
def copying_in(
    album: Album, card: PromptCard, sources: Sequence[Path]
) -> Iterator[list[tuple[str, int]]]:
    """Copy files for a card, and give each one's place and size. If the block fails, none stays.

    The names are new, since "fuzz bass.wav" would give a blind card away. All the copies are
    hidden drafts until the last is whole, and the next command clears those that a kill leaves.
    """
    if len(sources) > MOST_FILES:
        raise CompanionError(f"A card takes at most {MOST_FILES} files. Bounce some together.")
    title = file_name(album.song(card.song).title[:40])
    stem = f"{TRACKS}/{card.song:02} {title} {file_name(str(card.id))}"
    copies = []
    try:
        with ExitStack() as drafts:
            for source in sources:
                suffix = source.suffix.lower() if re.fullmatch(r"\.\w{1,10}", source.suffix) else ""
                name = f"{stem} {os.urandom(3).hex()}{suffix}"
                with _reading(source) as original:
                    copy = drafts.enter_context(replacing(album.folder / name))
                    shutil.copyfileobj(original, copy, 1 << 20)
                copy.flush()
                os.fsync(copy.fileno())
                copies.append((name, copy.tell()))
        yield copies
    except BaseException:
        for name, _ in copies:
            with suppress(OSError):
                (album.folder / name).unlink()
        raise


def with_melody_kept(album: Album, song: int, facts: Facts) -> Facts:
    """Copy the file that the facts name as the melody, if any, and name the copy in its place."""

    if not (source := melody_file(facts.melody or "")):
        return facts
    replace(facts, melody=None).checked(album.song(song))  # a refusal must leave no copy behind
    with _reading(source) as original:
        digest = file_digest(original, "sha256").hexdigest()[:8]
        name = f"{MELODIES}/{song:02} {digest}{source.suffix.lower()}"
        original.seek(0)
        with replacing(album.folder / name) as copy:
            shutil.copyfileobj(original, copy)
    return replace(facts, melody=name)


def melody_source(album: Album, song: PoolSong) -> str | None:
    """Return a song's typed notes, or the path of its melody's file in the album's folder."""

    if not (path := melody_file(song.melody)):
        return song.melody or None
    return str(album.folder / path) if path.parent == Path(MELODIES) else None


def arrived(folder: Path, file: str, size: int) -> Path | None:
    """Return a delivered file, once the sync has brought all of it."""
    if Path(file).parent != Path(TRACKS):
        return None
    path = existing(folder, file)
    return path if path and path.is_file() and path.stat().st_size >= size else None


def track_notices(album: Album) -> list[str]:
    """Warn of each conflicted copy of a delivered file: someone edited it in place."""
    names = []
    with suppress(OSError):
        names = sorted(os.listdir(album.folder / TRACKS))  # noqa: PTH208
    return [
        FileTrouble(
            f"{printable(name)} in {album.folder / TRACKS} is a conflicted copy. Both are kept, "
            "and the original counts. To use the copy, deliver it again; then delete it.",
            "A delivered track was edited on two computers. The original counts, so deliver the "
            "track again if the edit should.",
        )
        for name in names
        if re.search(r"(?i) [0-9a-f]{6}[ .(-].*conflict", name)
    ]


def _reading(source: Path) -> BufferedReader:
    if not os.path.isfile(source):  # noqa: PTH113
        raise CompanionError(f"There is no file {source}. Check its name; zip a folder first.")
    try:
        if not source.stat().st_size:
            raise CompanionError(f"{source} is empty. Export it again, or let it finish.")
        return source.open("rb")
    except OSError as error:
        raise CompanionError(f"Cannot read {source}: {error.strerror}.") from None
