"""An item as one file to take away: itself if it stands alone, or else a .zip of all its files."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from companion.demos.choices import choices_path
from companion.library.belongings import belongings, track_files
from companion.library.items import Item, entries
from companion.wording import listed
from midi_out.audio import Progress


class Parcel(NamedTuple):
    files: list[Path]
    notices: list[str]


def parcel_of(root: Path, item: Item, allowed: Callable[[Path], Path]) -> Parcel:
    """List the files to pack. `allowed` raises for a path that may not be read."""
    own, shared = belongings(root, item)
    if item.kind == "album":
        own = [Path(entry) for entry in entries(item.path, deep=True) if entry.is_file()]
        choices = (choices_path(demo) for demo in shared)
        own += filter(os.path.lexists, choices)
    else:  # of a folder of tracks, those that the song still has
        own = [path for path in own if not path.is_dir()] + track_files(root, item)
    files = list(dict.fromkeys(own + shared))
    missing = [path for path in files if not allowed(path).is_file()]
    notices = []
    if missing:
        notices.append(f"The download lacks {listed(p.name for p in missing)}, which is missing.")
    return Parcel([path for path in files if path not in missing], notices)


def write_zip(root: Path, files: list[Path], output: Path, progress: Progress) -> None:
    """Pack files so that, once unpacked, they lie as they do here and still find each other."""
    top = os.path.commonpath([root, *files])
    with ZipFile(output, "w", strict_timestamps=False) as archive:
        for done, path in enumerate(files):
            progress(done / len(files))
            archive.write(path, path.relative_to(top))
