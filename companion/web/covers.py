"""The items as Home lists them. Each is read once for each change, and no song is composed."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from pathlib import Path

from companion.demos.choices import DemoChoices, choices_path
from companion.games.album.folder.store import open_album
from companion.games.loading import load_game
from companion.games.maids.game import Maids
from companion.games.notebook.game import Notebook
from companion.games.notebook.sheet import TURNS, Sheet
from companion.games.players import unaccented
from companion.library.belongings import TAKE, filed_under
from companion.library.items import DEMOS, Item, item_at
from companion.songs.headers import is_style_file
from companion.storage.records import Record
from companion.web.folder import Folder, Version
from companion.web.site import Site
from companion.wording import counted, listed
from generators.compose import defaults
from generators.music.errors import CompanionError
from generators.music.pitch import Key
from midi_out.notation.words import with_signs

_KINDS = {"notebook": "song game", "maids": "game", "midi": "demo", "recording": "demo"}
"""More words by which a kind of item is found."""
_SHORT_WORD = 2


@dataclass(frozen=True)
class Cover:
    item: Item
    title: str
    status: str
    is_finished: bool = False
    has_sound: bool = False
    sheet: Sheet | None = None
    style: str = ""
    key: str = ""
    changed: float = 0
    """When it or one of its takes was last changed."""
    takes: tuple[Cover, ...] = ()
    is_take: bool = False
    """Whether it is a MIDI recording of a jam, which has a review."""

    @property
    def signed_key(self) -> str:
        return with_signs(self.key)

    @cached_property
    def words(self) -> str:
        """All that it can be found by, with a space before and after each word."""
        own = (self.title, self.item.stem, self.status, self.style, self.key, self.signed_key)
        kind = _KINDS.get(self.item.kind, self.item.kind)
        return unaccented(f" {' '.join((*own, kind, *(take.title for take in self.takes)))} ")

    @cached_property
    def spelling(self) -> list[str]:
        """The title as it sorts, so that Demo 2 comes before Demo 10."""
        words = unaccented(self.title).split()
        return [word.zfill(20) if word.isdecimal() else word for word in words]


ORDERS: dict[str, Callable[[Cover], tuple[object, ...]]] = {
    "newest": lambda cover: (-cover.changed,),
    "oldest": lambda cover: (cover.changed,),
    "title": lambda cover: (cover.spelling,),
    "style": lambda cover: (not cover.style, cover.style, cover.spelling),
    "key": lambda cover: (not cover.key, cover.key, cover.spelling),
}


class Covers:
    """The covers of one folder, kept for as long as their files stay the same."""

    def __init__(self, site: Site) -> None:
        self._folder, self._lock = site.folder, threading.Lock()
        self._versions: dict[str, Version] = {}
        self._read: dict[str, tuple[object, Cover | None]] = {}
        self._covers: list[Cover] = []

    def all(self) -> list[Cover]:
        """List the covers, with the takes under their songs."""
        with self._lock:
            versions = self._folder.versions()
            if versions != self._versions:
                self._read = {name: self._current(name, versions) for name in versions}
                covers = [cover for _, cover in self._read.values() if cover]
                self._covers, self._versions = _with_takes(covers), versions
            return self._covers

    def _current(self, name: str, versions: dict[str, Version]) -> tuple[object, Cover | None]:
        version = versions[name], versions.get(choices_path(Path(name)).name)
        if name in self._read and self._read[name][0] == version:
            return self._read[name]
        if not (item := item_at(self._folder.root, name)):
            return version, None
        return version, replace(_cover(self._folder, item), changed=versions[name][0] / 1e9)


def found(covers: list[Cover], search: str, order: str) -> list[Cover]:
    """Sort the covers that hold every word. The G of "G major" has to be a word of its own."""
    words = unaccented(search).split()
    wanted = [f" {w} " if len(w) <= _SHORT_WORD else w for w in words[:-1]] + words[-1:]
    if wanted:
        covers = [cover for cover in covers if all(word in cover.words for word in wanted)]
    return sorted(covers, key=ORDERS[order])


def day_of(when: float) -> str:
    """Write a moment's date as one would in a notebook: "Today", "3 Mar" or "3 Mar 2019"."""
    day, today = date.fromtimestamp(max(when, 0)), date.today()
    if near := {0: "Today", 1: "Yesterday"}.get((today - day).days):
        return near
    return f"{day.day} {day:%b}" if day.year == today.year else f"{day.day} {day:%b %Y}"


def song_cover(item: Item, record: Record) -> Cover:
    game = load_game(record)
    cover = Cover(item, record.title, "Song", game.finished, True, None, *_style_and_key(record))
    if isinstance(game, Maids):
        status = f"Meter Maids with {listed(game.state.settings.players)}"
        return replace(cover, status=status, has_sound=bool(game.state.table.claims))
    if not isinstance(game, Notebook):
        return cover
    if game.finished:
        cover = _as_the_cards_have_it(cover, game)
    has_sound = game.finished or bool(game.sheet.lines)
    return replace(cover, status=_progress(game), has_sound=has_sound, sheet=game.sheet)


def _cover(folder: Folder, item: Item) -> Cover:
    if item.kind in DEMOS:
        return _demo_cover(folder, item)
    try:
        if item.kind == "album":
            return _album_cover(folder.find(item.name))
        return song_cover(item, Record.load(item.path))
    except CompanionError:
        return Cover(item, item.stem, "Needs attention: open it to see why")


def _with_takes(covers: list[Cover]) -> list[Cover]:
    filed = filed_under(cover.item for cover in covers)
    takes: dict[Item, list[Cover]] = {}
    for cover in sorted(covers, key=ORDERS["newest"]):
        if place := filed.get(cover.item):
            is_take = place.word == TAKE and cover.item.kind == "midi"
            own_cover = replace(cover, title=place.title, is_take=is_take)
            takes.setdefault(place.owner, []).append(own_cover)
    listing = []
    for cover in sorted(covers, key=lambda cover: cover.item.name):
        if own := takes.get(cover.item):
            changed = max(cover.changed, own[0].changed)
            listing.append(replace(cover, takes=tuple(own), changed=changed))
        elif cover.item not in filed:
            listing.append(cover)
    return listing


def _style_and_key(record: Record) -> tuple[str, str]:
    style, key = record.header("style") or "", record.header("key") or ""
    with suppress(CompanionError):
        key = str(Key.parse(key))
    return (Path(style).stem if is_style_file(style) else style).capitalize(), key


def _as_the_cards_have_it(cover: Cover, game: Notebook) -> Cover:
    """Fill in the style and key of a finished game whose record does not name them."""
    with suppress(CompanionError):
        brief = game.brief()
        cover = replace(cover, style=cover.style or defaults.style_name(brief).capitalize())
        movers = ("voice", "pitches", "chords", "melody")
        if not (cover.key or any(name.endswith(movers) for name in game.record.headers)):
            cover = replace(cover, key=str(defaults.key(brief, defaults.mode(brief))))
    return cover


def _progress(game: Notebook) -> str:
    if game.on_paper:
        return "From a paper sheet"
    if game.finished:
        return game.rank or "Unreleased"
    return f"Turn {game.sheet.turns_played + 1} of {TURNS}"


def _demo_cover(folder: Folder, item: Item) -> Cover:
    key = None
    with suppress(CompanionError):
        key = DemoChoices.load(folder.allowed(choices_path(item.path))).said.key
    what = "MIDI file" if item.kind == "midi" else "Recording"
    return Cover(item, item.stem, what, has_sound=True, key=str(key or ""))


def _album_cover(item: Item) -> Cover:
    album = open_album(item.path)
    waiting = f"waiting for {listed(album.waiting_for)}" if album.waiting_for else "finished"
    status = f"Album of {counted(len(album.songs), 'song')}, {waiting}"
    return Cover(item, album.setup.title, status, not album.waiting_for)
