"""Taking back a .zip that `packing` made, even if it has been unpacked and zipped again since.

It is unpacked into a hidden folder, which is then a small music folder of its own. Each thing goes
from there by way of the bin, since bringing back finds free names for all that belongs to it.
"""

import zlib
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from companion.library import filing
from companion.library.belongings import belongings, filed_under
from companion.library.items import DEMOS, Item, entries, is_inside, items_in, stems_for
from companion.storage.locks import locked
from companion.wording import listed
from generators.music.errors import CompanionError
from generators.music.typed_text import printable
from midi_out.audio import Progress

MOST_BYTES, MOST_FILES = 2 << 30, 20_000
_DEEPEST, _MOST_NAMED = 20, 8
_BY_HAND = "Unpack it by hand, and move what it holds into your music folder."


def unpack(root: Path, archive: Path, progress: Progress) -> tuple[list[Item], list[str]]:
    """Bring in what a .zip holds, over no other file. Give the new items, and what to tell."""
    with TemporaryDirectory(prefix=".", dir=root) as drafts:
        top = Path(drafts)
        _extract(archive, top / next(stems_for(archive.stem)), progress)
        home = _home(top)
        copied = _gather(top, home)
        found = sorted(items_in(home), key=lambda item: item.name)
        takes = filed_under(found)
        items: list[Item] = []
        notices: list[str] = []
        with locked(root):
            for item in found:
                if item in takes or item.path in copied:
                    continue
                entry, _ = filing.remove(home, item)
                placed = filing.restore(root, entry)
                items.append(placed.item)
                notices += placed.notices
        files = {Path(entry) for entry in entries(top, deep=True) if entry.is_file()}
    rest = sorted(printable(path.name) for path in files - copied)
    if len(rest) > _MOST_NAMED:
        rest[_MOST_NAMED:] = ["more"]
    if rest:
        notices.append(f"Not taken from {archive.name}, since nothing uses it: {listed(rest)}.")
    return items, notices


def _extract(archive: Path, folder: Path, progress: Progress) -> None:
    """`ZipFile` makes no link, writes nowhere but in `folder`, and stops at a file's given size."""
    try:
        with ZipFile(archive) as zipped:
            files = zipped.infolist()
            if len(files) > MOST_FILES or sum(file.file_size for file in files) > MOST_BYTES:
                raise CompanionError(f"It holds over 2 GB, or {MOST_FILES:,} files. {_BY_HAND}")
            is_deep = any(file.filename.count("/") > _DEEPEST for file in files)
            if is_deep or {file.compress_type for file in files} - {ZIP_STORED, ZIP_DEFLATED}:
                raise CompanionError(f"It is packed in an unusual way. {_BY_HAND}")
            for done, file in enumerate(files):
                progress(done / len(files))
                zipped.extract(file, folder)
    except (BadZipFile, zlib.error, EOFError, UnicodeError, RuntimeError):
        raise CompanionError("It is damaged, or has a password. Download it again.") from None
    except OSError as error:
        raise CompanionError(f"It cannot be unpacked: {error.strerror}. {_BY_HAND}") from None


def _home(top: Path) -> Path:
    """Find the uppermost folder with a song, game or album in it, or else with a demo."""
    folders = [top, *(Path(entry) for entry in entries(top, deep=True) if entry.is_dir())]
    found = [item for folder in folders for item in items_in(folder) if not item.is_the_folder]
    if not found:
        raise CompanionError("It holds no song, game, album or demo.")
    return min(found, key=lambda item: (item.kind in DEMOS, len(item.path.parts))).path.parent


def _gather(top: Path, home: Path) -> set[Path]:
    """Give each song and album a copy of the files in the .zip that it names, and list those."""
    copied = set()
    for item in items_in(home):
        named = belongings(home, item).shared
        shared = [path for path in named if is_inside(path, top) and not is_inside(path, item.path)]
        copied.update(shared)
        if item.kind != "album":
            filing.copy_tracks_in(home, item, [path.parent for path in shared])
            filing.copy_styles_in(top, item)
        elif shared:
            filing.copy_demos_in(top, item.path, item.path, shared)
    return copied
