"""The files of a song's tracks. Those of "Rain.txt" are copied into the folder "Rain tracks"."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from companion.songs.headers import folder_of
from companion.storage.files import replacing
from companion.storage.locks import locked
from companion.storage.outputs import file_name
from companion.storage.records import Record
from companion.wording import numbered, unused_name
from generators.music.errors import CompanionError
from generators.music.song_track import SongTrack
from generators.music.typed_text import printable
from generators.songwriting.track_edits import LONGEST_NAME, NOT_IN_NAMES


def tracks_folder(record: Path) -> Path:
    """Name the folder into which a record's tracks are copied."""
    return record.with_name(f"{record.stem} tracks")


def track_path(record: Record, track: SongTrack) -> Path:
    """Find a track's file. A record may come from anyone, so one outside its folder is refused."""
    folder = folder_of(record)
    path = Path(os.path.realpath(folder / track.file.replace("\0", "")))
    if not path.is_relative_to(folder):
        raise CompanionError(f"its file, {printable(track.file)}, is outside the song's folder")
    if not os.path.isfile(path):  # noqa: PTH113 (it never raises)
        raise CompanionError(f"its file, {printable(track.file)}, is missing")
    return path


def name_from(text: str, taken: Iterable[str]) -> str:
    """Make a track's name from any text, unlike those taken: "Vocal", or else "Vocal 2"."""
    stem = printable(re.sub(f"[{NOT_IN_NAMES}]", " ", text))[: LONGEST_NAME - 3].strip() or "Track"
    return unused_name(stem, taken)


@contextmanager
def copying_in(record: Record, content: Path | bytes, name: str, ending: str) -> Iterator[str]:
    """Copy a file over no other, and give its place for the record. If the block fails, it goes."""
    home = folder_of(record)
    folder = tracks_folder(home / record.path.name)
    if not Path(os.path.realpath(folder)).is_relative_to(home):
        raise CompanionError(f"{folder} leads out of the song's folder. Delete that link.")
    path = None
    try:
        with locked(record.path):
            places = (folder / (stem + ending) for stem in numbered(file_name(name) or "Track"))
            free = next(place for place in places if not os.path.lexists(place))
            with replacing(free) as copy:
                if isinstance(content, bytes):
                    copy.write(content)
                else:
                    with content.open("rb") as original:
                        shutil.copyfileobj(original, copy)
            path = free
        yield path.relative_to(home).as_posix()
    except Exception:  # after Ctrl-C, the record may already name the copy
        with suppress(OSError):
            if path:
                path.unlink()
            folder.rmdir()
        raise
