"""An album's folder: making it, opening it, and changing it so that nothing is lost."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from companion.games.album.album import FETCH, Album
from companion.games.album.folder.entry_files import ENTRIES, MARKS, SIMULATED_ENTRIES, read_entries
from companion.games.album.folder.machine import spare_path
from companion.games.album.folder.versions import (
    KEPT,
    RECORD,
    Version,
    copies_in,
    keep,
    lost_spare,
    rivals,
    settle_on,
    spare_of,
    versions_in,
)
from companion.games.album.record.entries import Instruments, Look, SongFacts
from companion.games.album.record.ledger import Ledger
from companion.games.album.record.notation import line_of
from companion.games.album.rules.moves import AddSong, Amend, RemoveSong
from companion.games.album.rules.refusals import FileTrouble
from companion.games.album.rules.setup import SIMULATED, Setup
from companion.games.album.rules.songs import MELODIES
from companion.games.album.tracks import SKETCHES, TRACKS, track_notices
from companion.storage.files import clear_drafts, write_file
from companion.storage.locks import locked
from companion.storage.records import LARGEST_RECORD, Record
from companion.wording import command, listed
from generators.music.errors import CompanionError
from generators.music.typed_text import printable

_IN_THE_CLOUD = f".{RECORD}.icloud"
"""What iCloud leaves in the place of a record that it has not downloaded."""


class UnreadableAlbumError(CompanionError):
    """The record is missing or damaged. One of the `candidates` may take its place."""

    def __init__(self, message: str) -> None:
        plain = "The list of the album's turns is missing or damaged, or is still syncing."
        super().__init__(FileTrouble(message, plain))


class NotSavedError(CompanionError):
    """What was done is legal, but the folder would not take it."""


def is_album(path: Path) -> bool:
    """Say whether the path names an album, by its folder or its record, even a damaged one."""
    if os.path.isdir(path):  # noqa: PTH112  (Path raises for a name that is too long)
        has_record = (path / RECORD).exists() or (path / _IN_THE_CLOUD).exists()
        return has_record or (path / ENTRIES).is_dir() or bool(versions_in(path))
    if path.name == RECORD:
        with suppress(CompanionError):
            return any(version.album_id for version in versions_in(path.parent)[:1])
    return False


def folder_of(path: Path) -> Path:
    """Return an album's folder, given either that or its record."""
    return path.parent if path.name == RECORD and not path.is_dir() else path


def create(folder: Path, setup: Setup) -> Album:
    """Write a new album into a folder that holds none, and open it."""
    with locked(folder):
        if is_album(folder):
            raise CompanionError(f"{folder} holds an album already. Name a new folder.")
        record, is_new = setup.record(folder / RECORD), not folder.exists()
        try:
            _save(record)
        except CompanionError:
            if is_new:
                with suppress(OSError):
                    folder.rmdir()
            raise
        if old := spare_of(folder):  # of an album that stood here, and perhaps its last trace
            with suppress(CompanionError):
                write_file(old.path.with_stem(f"{old.path.stem}-{old.album_id}"), old.text.encode())
        _save_spare(folder, record)
    return open_album(folder)


def open_album(path: Path) -> Album:
    """Open an album for reading. It waits for no lock unless there is something to merge."""
    folder = folder_of(path)
    versions = _versions(folder)
    if _needs_merging(versions):
        with locked(folder):
            return _opened(folder, _versions(folder))[0]
    return _opened(folder, versions)[0]


@contextmanager
def editing(path: Path, *, by_bots: bool = False) -> Iterator[Album]:
    """Lock and open an album. What is played and entered is saved, unless the block fails."""
    folder = folder_of(path)
    with locked(folder):
        album, version = _opened(folder, _versions(folder))
        _clear_litter(folder)
        old_format = max(version.format, album.ledger.format)
        yield album
        try:
            _save_changes(album, version, by_bots)
        except CompanionError as error:
            raise NotSavedError(not_written(error)) from None
        new_format = max(_record_format(album), album.ledger.format)
        if new_format > old_format:
            album.notices.append(_moved_to(new_format))


def _moved_to(new_format: int) -> FileTrouble:
    return FileTrouble(
        f"This moves the album to format {new_format}, so every player now needs this version of "
        "Composition Companion or a later one.",
        "That used a newer feature. Bandmates who open the album on their own computers now need "
        "this version of Composition Companion or a later one.",
    )


def not_written(error: CompanionError) -> FileTrouble:
    """Word a failure to write a file also without the file's name."""
    return FileTrouble(str(error), f"That could not be saved: {str(error).rpartition(': ')[2]}")


def candidates(folder: Path) -> list[Version]:
    """List the versions between which the band has to choose, with this machine's spare."""
    _check_fetched(folder)
    versions = versions_in(folder)
    found = rivals(versions)
    sound = [version for version in found if version.is_sound]
    spare = lost_spare(folder, sound[0]) if sound else spare_of(folder)
    if spare and not any(version.begins_with(spare) for version in sound):
        found.append(spare)
    if not found:
        raise _no_album(folder)
    return found


def resolve(folder: Path, number: int) -> None:
    """Make one of the `candidates`, counted from 1, the record."""
    with locked(folder):
        found = candidates(folder)
        if not 1 <= number <= len(found) or not found[number - 1].is_sound:
            raise CompanionError(
                f"Version {number} cannot be kept. See: {command('album resolve', folder)}"
            )
        settle_on(folder, found[number - 1], list(dict.fromkeys(versions_in(folder) + found)))


def _check_fetched(folder: Path) -> None:
    """A spare or a conflicted copy must not take the place of a record that is only not here."""
    if os.path.exists(folder / _IN_THE_CLOUD) and not (folder / RECORD).exists():  # noqa: PTH110
        plain = "The album is in iCloud, and the host's computer has yet to download it."
        message = f"{folder / RECORD} is in iCloud, but not on this machine. {FETCH}"
        raise CompanionError(FileTrouble(message, plain))


def _clear_litter(folder: Path) -> None:
    """A command that was killed may have left a draft in any of the album's folders."""
    clear_drafts(folder)
    for name in (ENTRIES, SIMULATED_ENTRIES, MARKS, TRACKS, SKETCHES, MELODIES, KEPT):
        clear_drafts(folder / name)


def _versions(folder: Path) -> list[Version]:
    _check_fetched(folder)
    if os.path.isdir(folder) and (versions := versions_in(folder)):  # noqa: PTH112
        return versions
    raise _no_album(folder)


def _no_album(folder: Path) -> CompanionError:
    if spare_of(folder) or is_album(folder):
        return UnreadableAlbumError(f"{folder / RECORD} is missing.\n{_way_back(folder)}")
    return CompanionError(
        f"There is no album in {folder}. Check the name, or start one with 'companion album new'."
    )


def _way_back(folder: Path) -> str:
    if spare_of(folder) or copies_in(folder):
        return f"If it is still syncing, wait. If not: {command('album resolve', folder)}"
    return "If it is still syncing, wait. If not, mend it, or copy it from another player."


def _needs_merging(versions: list[Version]) -> bool:
    return len(versions) > 1 or versions[0].path.name != RECORD


def _opened(folder: Path, versions: list[Version]) -> tuple[Album, Version]:
    found = rivals(versions)
    version = next((version for version in found if version.is_sound), found[0])
    try:
        history = version.history
    except CompanionError as error:
        raise UnreadableAlbumError(f"{error}\n{_way_back(folder)}") from None
    album = Album(folder, history, Ledger(history.state.setup), version.album_id or "")
    album.notices += read_entries(folder, album.ledger, album.setup.is_simulated)
    album.notices += track_notices(album)
    way_out = command("album resolve", folder)
    if len(found) > 1:
        album.conflict = FileTrouble(
            f"The sync left versions of the record that conflict: "
            f"{printable(listed([v.name for v in found]))}. Nothing is lost.\n"
            f"No move can be made until you choose one: {way_out}",
            "Two copies of the album disagree. Turns wait until the host has chosen one.",
        )
        album.notices.append(album.conflict)
    elif _needs_merging(versions):
        album.notices.append(_merged(folder, version, versions))
    if lost_spare(folder, version) and not album.conflict:
        lacks = f"{folder / RECORD} lacks moves that were made on this machine."
        plain = "The album lacks moves that were made here. The host can bring them back."
        album.notices.append(FileTrouble(f"{lacks} {_way_back(folder)}", plain))
        album.lacks_moves = True
    known = album.setup.headers
    for name, line in version.record.headers.items():
        if name not in known:
            unknown = f"{version.path}, line {line.number}: '{name}' is not a setting."
            plain = f"Someone has typed '{name}' among the album's settings. It does nothing."
            album.notices.append(FileTrouble(unknown, plain))
    return album, version


def _merged(folder: Path, version: Version, versions: list[Version]) -> str:
    plain = "The sync left two copies of the album. They are merged, and no move is lost."
    try:
        settle_on(folder, version, versions)
    except CompanionError as error:
        return FileTrouble(
            f"A conflicted copy of the record is merged for now, but not on disk. {error}",
            f"{plain} {not_written(error).plain}",
        )
    advice = " Now add and commit it in git." if any(v.side for v in versions) else ""
    return FileTrouble(
        f"Merged a conflicted copy of {RECORD}: one version only continued the other. "
        f"No move is lost, and any older version is in {folder / KEPT}.{advice}",
        plain,
    )


def _save_changes(album: Album, version: Version, by_bots: bool) -> None:
    folder, is_simulated = album.folder, by_bots or album.setup.is_simulated
    if album.new_moves or (by_bots and album.new_entries):
        record = Record(folder / RECORD, tuple(version.text.removesuffix("\n").split("\n")))
        if by_bots and not album.setup.is_simulated:
            record = record.with_moves(f"{SIMULATED}: yes")
        record = record.with_moves(*map(line_of, album.new_moves))
        if _record_format(album) > version.format:
            record = record.with_header("format", str(_record_format(album)))
        if spare := lost_spare(folder, version):
            keep(folder, spare.text)
        _save(record)
        if not is_simulated:
            _save_spare(folder, record)
    for entry in album.new_entries:
        if isinstance(entry.body, Look):
            place = MARKS
        elif is_simulated and not isinstance(entry.body, SongFacts | Instruments):
            place = SIMULATED_ENTRIES
        else:
            place = ENTRIES
        write_file(folder / place / entry.file_name, entry.encoded())


def _record_format(album: Album) -> int:
    """The oldest format that holds the new moves."""
    changes = (new.move.change for new in album.new_moves if isinstance(new.move, Amend))
    return 2 if any(isinstance(change, AddSong | RemoveSong) for change in changes) else 1


def _save(record: Record) -> None:
    if len(record.text.encode()) > LARGEST_RECORD:
        raise CompanionError(f"{record.path} would be too big to open. Write less in its notes.")
    record.save()


def _save_spare(folder: Path, record: Record) -> None:
    with suppress(CompanionError):  # the album itself is safe
        write_file(spare_path(folder), record.text.encode())
