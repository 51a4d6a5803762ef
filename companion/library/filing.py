"""Renaming, copying, removing and bringing back an item, each with all that belongs to it."""

from __future__ import annotations

import filecmp
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from companion.demos.choices import choices_path
from companion.games.album.album import Album
from companion.games.album.folder.machine import spare_path
from companion.games.album.folder.versions import RECORD as ALBUM_RECORD
from companion.library.albums import UnopenedError, relink
from companion.library.belongings import belongings, filed_under, styles_of, track_files
from companion.library.bin import Removed, in_the_bin
from companion.library.items import (
    DEMOS,
    SONGS,
    Item,
    is_free,
    is_inside,
    items_in,
    stems_for,
)
from companion.songs.track_files import tracks_folder
from companion.songs.track_lines import with_files_moved
from companion.storage.files import replacing
from companion.storage.locks import locked
from companion.storage.records import Record
from generators.music.errors import CompanionError
from generators.music.song_track import SongTrack
from generators.music.typed_text import printable

LONGEST_TITLE = 80
_ALBUMS_DEMOS = "demos"


class Placed(NamedTuple):
    """An item in its new place, and what its owner should know."""

    item: Item
    notices: tuple[str, ...] = ()


def title_of(root: Path, item: Item) -> str:
    """Return what an item is called: its record's title, or else its file's name."""
    if item.kind in DEMOS:
        filed = filed_under(items_in(root)).get(item)
        return filed.title if filed else item.stem
    with suppress(CompanionError):
        return Record.load(_record_of(item)).title
    return item.stem


def rename(root: Path, item: Item, typed: str) -> Placed:
    """Give an item a new title, and its files the names to match. No other file is replaced."""
    title = printable(typed)
    if not 0 < len(title) <= LONGEST_TITLE:
        raise CompanionError(f"Type a name of 1 to {LONGEST_TITLE} letters.")
    with locked(root), locked(item.path):
        if item.is_the_folder:
            _write_headers(item, {"title": title})
            return Placed(item)
        own = belongings(root, item).own
        new, places = _places(root, item, own, _wanted_stem(root, item, title), is_moving=True)
        with _moving(item, places):
            _write_headers(new, {"title": title})
            for song in items_in(root):
                _let_tracks_follow(root, song, places)
            notices = _let_albums_follow(root, new, places)
        _let_binned_takes_follow(root, item, new)
    return Placed(new, notices)


def duplicate(root: Path, item: Item) -> Placed:
    """Copy an item and its takes. The copy shares a style file, and an album's outside demos."""
    _check_can_leave(item)
    with locked(root), locked(item.path), TemporaryDirectory(prefix=".", dir=root) as drafts:
        title, own = f"{title_of(root, item)} copy", belongings(root, item).own
        wanted = _wanted_stem(root, item, title)
        new, places = _places(root, item, own, wanted)
        title += new.stem.removeprefix(next(stems_for(wanted)))  # "copy 2"
        for path in own:
            if item.kind == "album" or (path.is_dir() and is_inside(path, root)):
                shutil.copytree(path, Path(drafts, path.name), symlinks=True, ignore=_hidden)
            else:
                _copy(root, path, Path(drafts, path.name))
        draft = replace(item, path=Path(drafts, item.name))
        own_id = {"id": os.urandom(6).hex()} if item.kind == "album" else {}
        _write_headers(draft, {"title": title, **own_id})
        _let_tracks_follow(root, draft, places)
        _move(draft, {Path(drafts, path.name): places[path] for path in own})
    return Placed(new)


def remove(root: Path, item: Item) -> tuple[Removed, tuple[str, ...]]:
    """Move an item to the bin. An album that names it as a demo first gets a copy of its own."""
    _check_can_leave(item)
    with locked(root), locked(item.path):
        own = belongings(root, item).own
        notices = _give_albums_copies(root, item, own)
        for song in items_in(root):
            if song != item:
                copy_tracks_in(root, song, own)
        styles = _styles_here(root, item)
        with _new_entry(root, item) as entry:
            for header, style in styles.items():
                _copy(root, style, entry.style_copy(header))
            _move(item, {path: entry.folder / path.name for path in own})
        in_use = {style for other in items_in(root) for style in styles_of(root, other).values()}
        for style in set(styles.values()) - in_use:
            with suppress(OSError):  # the bin has its copy
                style.unlink()
    return entry, notices


def bin_a_copy(root: Path, song: Item) -> Removed:
    """Put a song's record in the bin as it stands, before it is written anew."""
    with _new_entry(root, song) as entry:
        _copy(root, song.path, entry.item.path)
    return entry


def restore(root: Path, entry: Removed) -> Placed:
    """Bring an item back from the bin, under a new name if its old one has been taken."""
    with locked(root):
        item = entry.item
        new, places = _places(root, item, entry.files(), entry.returns_as)
        _restore_styles(root, entry)
        with _moving(item, dict(reversed(places.items()))):  # the item last: a kill hides nothing
            _let_tracks_follow(root, new, places)
        entry.delete()
    if new.stem == entry.returns_as:
        return Placed(new)
    return Placed(new, (f"Something else has that name now, so its file is called {new.name}.",))


def _record_of(item: Item) -> Path:
    return item.path / ALBUM_RECORD if item.kind == "album" else item.path


def _write_headers(item: Item, headers: Mapping[str, str]) -> None:
    """Set headers of a song or an album. A record that cannot be read is left as it is."""
    if item.kind in DEMOS:
        return
    try:
        record = Record.load(_record_of(item))
    except CompanionError:
        return
    for name, value in headers.items():
        record = record.with_header(name, value)
    record.save()


def _let_tracks_follow(root: Path, song: Item, places: Mapping[Path, Path]) -> None:
    """Have a song's record name its tracks in their folder's new place."""
    names = {old.name: new.name for old, new in places.items() if old.name != new.name}

    def moved(track: SongTrack) -> str:
        folder, slash, rest = track.file.partition("/")
        return names.get(folder, folder) + slash + rest

    if any(path.parent.name in names for path in track_files(root, song)):
        Record.update(song.path, lambda record: with_files_moved(record, moved))


def copy_tracks_in(root: Path, song: Item, folders: list[Path]) -> None:
    """Give a song its own copy of each track that it has in one of these folders.

    A record that was copied by hand shares its tracks' files with the first.
    """

    def copied(track: SongTrack) -> str:
        old = root / track.file
        if old.parent not in folders or not old.is_file():
            return track.file
        new = _unused(tracks_folder(song.path) / old.name)
        _copy(root, old, new)
        return f"{new.parent.name}/{new.name}"

    if any(path.parent in folders for path in track_files(root, song)):
        Record.update(song.path, partial(with_files_moved, move=copied))


def copy_styles_in(root: Path, song: Item) -> None:
    """Have a song name a .toml file beside it, in place of each style file elsewhere in `root`."""
    for header, style in styles_of(song.path.parent, song).items():
        beside = song.path.with_name(f"{next(stems_for(style.stem))}.toml")
        if style != beside and is_inside(style, root) and style.is_file():
            beside = _unused(beside)
            _copy(root, style, beside)
            _write_headers(song, {header: beside.name})


def _check_can_leave(item: Item) -> None:
    if item.is_the_folder:
        raise CompanionError(
            "This album is the whole music folder. Open the app on the folder above it to do that."
        )


def _wanted_stem(root: Path, item: Item, title: str) -> str:
    filed = filed_under(items_in(root)).get(item)
    return filed.stem_for(title) if filed else title


def _places(
    root: Path, item: Item, files: list[Path], wanted: str, is_moving: bool = False
) -> tuple[Item, dict[Path, Path]]:
    """Find a name under which all of an item's files are free, and the place of each."""
    suffix = item.suffix or (".txt" if item.kind in SONGS else "")
    leaving = {path.name.casefold(): path for path in files if is_moving}
    others = [other for other in items_in(root) if not (is_moving and other.path in files)]
    owners = {filed.owner.stem for filed in filed_under(others).values()}
    if len(files) > 1 and item.kind in DEMOS:  # a song of that name would get its takes
        owners |= {other.stem for other in others if other.kind in SONGS}

    def is_open(place: Path) -> bool:
        same = leaving.get(place.name.casefold())  # some systems take no notice of capitals
        return is_free(root, place.name) or bool(same and place.exists() and place.samefile(same))

    for stem in stems_for(wanted):
        places = {path: root / path.name.replace(item.stem, stem, 1) for path in files}
        places[item.path] = root / f"{stem}{suffix}"
        is_kept = is_moving and stem == item.stem
        if (is_kept or stem not in owners) and all(map(is_open, places.values())):
            break
    return Item(places[item.path].name, item.kind, places[item.path]), places


def _move(item: Item, places: Mapping[Path, Path]) -> None:
    with _moving(item, places):
        pass


@contextmanager
def _moving(item: Item, places: Mapping[Path, Path]) -> Iterator[None]:
    """Move an item's files, and move them all back if one fails, or the block does."""
    moves = dict(places)
    if item.kind == "album":
        pairs = _this_machines_files(item.path, places[item.path]).items()
        moves |= {old: new for old, new in pairs if not new.is_dir()}  # another album's sketches
    with ExitStack() as undo:
        for old, new in moves.items():
            old.replace(new)
            undo.callback(new.replace, old)
        yield
        undo.pop_all()


def _this_machines_files(folder: Path, new_folder: Path) -> dict[Path, Path]:
    """Pair what this machine keeps about an album with its names for a new folder."""
    old, new = spare_path(folder), spare_path(new_folder)
    found = old.parent.glob(f"{old.stem}*")
    return {path: path.with_name(path.name.replace(old.stem, new.stem)) for path in found}


@contextmanager
def _new_entry(root: Path, item: Item) -> Iterator[Removed]:
    """Make an entry in the bin. It goes if it stays empty."""
    title = title_of(root, item)
    if filed := filed_under(items_in(root)).get(item):
        title = f"{title_of(root, filed.owner)}: {title}"
    entry = Removed.new(root, item, title)
    try:
        yield entry
    finally:
        if not any(map(os.path.lexists, entry.files())):
            entry.delete()


def _styles_here(root: Path, song: Item) -> dict[str, Path]:
    """Return those of a song's style files that lie in the music folder."""
    styles = styles_of(root, song).items()
    return {header: path for header, path in styles if is_inside(path, root) and path.is_file()}


def _restore_styles(root: Path, entry: Removed) -> None:
    """Put a song's style files back, each beside any other that has taken its name."""
    for header, place in styles_of(root, entry.item).items():
        copy = entry.style_copy(header)
        if not copy.is_file() or (place.is_file() and filecmp.cmp(copy, place, shallow=False)):
            continue
        free = _unused(place)
        _copy(root, copy, free)
        if free != place:
            _write_headers(
                entry.item, {header: f"./{Path(os.path.relpath(free, root)).as_posix()}"}
            )


def _let_binned_takes_follow(root: Path, old: Item, new: Item) -> None:
    for entry in in_the_bin(root):
        take = replace(entry.item, name=entry.returns_as + entry.item.suffix)
        if take in filed_under([old, take]):
            replace(entry, returns_as=entry.returns_as.replace(old.stem, new.stem, 1)).save()


def _albums(root: Path, but: Path) -> list[tuple[Path, Path]]:
    """List the albums, those in the bin too, each with the place that it names its demos from."""
    here = [(item.path, item.path) for item in items_in(root) if item.kind == "album"]
    binned = [(e.item.path, root / e.name) for e in in_the_bin(root) if e.kind == "album"]
    return [(folder, home) for folder, home in here + binned if folder != but]


def _let_albums_follow(root: Path, item: Item, places: Mapping[Path, Path]) -> tuple[str, ...]:
    notices = []
    for folder, home in _albums(root, but=item.path):
        try:
            relink(folder, home, places, lambda old, rest: places[old] / rest)
        except UnopenedError as error:
            if item.kind in DEMOS:
                notices.append(str(error))
    return tuple(notices)


def copy_demos_in(root: Path, folder: Path, home: Path, gone: list[Path]) -> Album | None:
    """Give an album its own copy of each demo in `gone`, with its corrections. See `relink`."""

    def copied(old: Path, rest: Path) -> Path:
        demo = old / rest
        if not demo.is_file():
            return demo
        copy = _unused(folder / _ALBUMS_DEMOS / demo.name)
        _copy(root, demo, copy)
        if choices_path(demo).is_file():
            _copy(root, choices_path(demo), choices_path(copy))
        return home / copy.relative_to(folder)

    return relink(folder, home, gone, copied)


def _give_albums_copies(root: Path, item: Item, gone: list[Path]) -> tuple[str, ...]:
    notices = []
    for folder, home in _albums(root, but=item.path):
        try:
            if album := copy_demos_in(root, folder, home, gone):
                notices.append(f"The album {album.setup.title} uses it, and now has its own copy.")
        except UnopenedError as error:
            if item.kind in DEMOS:
                notices.append(str(error))
    return tuple(notices)


def _unused(path: Path) -> Path:
    if not os.path.lexists(path):
        return path
    places = (path.with_stem(stem) for stem in stems_for(path.stem))
    return next(place for place in places if not os.path.lexists(place))


def _copy(root: Path, source: Path, target: Path) -> None:
    for path in (source, target):
        if not is_inside(path, root):
            raise CompanionError(f"{path} leads out of your music folder. Delete that link.")
    with source.open("rb") as file, replacing(target) as copy:
        shutil.copyfileobj(file, copy)


def _hidden(_folder: str, names: list[str]) -> list[str]:
    """Name what an album's copy does without: drafts and git's folder, but not a demo's choices."""
    return [name for name in names if name.startswith(".") and not name.endswith(".json")]
