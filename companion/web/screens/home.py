"""Home: what the folder holds, and the ways to start."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from companion.games.album.folder.store import open_album
from companion.games.chance import new_seed
from companion.games.loading import load_game
from companion.games.maids.game import Maids
from companion.games.notebook.game import Notebook
from companion.games.notebook.session import auto_play
from companion.games.notebook.sheet import TURNS, Sheet
from companion.storage.records import Record
from companion.web.call import Call
from companion.web.folder import DEMOS, Folder, Item
from companion.web.pages import address
from companion.web.routing import Screen, screens_for
from companion.wording import counted, listed
from generators.music.errors import CompanionError

screen = Screen("")


@dataclass(frozen=True)
class Cover:
    """An item as Home shows it."""

    item: Item
    title: str
    status: str
    is_finished: bool = False
    has_sound: bool = False
    sheet: Sheet | None = None


@screen.state
def state(call: Call) -> dict[str, Any]:
    folder = call.site.folder
    covers = [_cover(folder, item) for item in folder.items()]
    screens = {c.item.name: screens_for(call.request, c.item, call.visitor) for c in covers}
    names = [each.name for each in call.request.app.state.screens]
    html = call.html("home_view.html", covers=covers, screens=screens, folder=folder.root)
    return {"html": html, "screens": names}


@screen.post("surprise", item=False)
def surprise(call: Call) -> dict[str, Any]:
    """The bot plays a game, whose song is kept like any other."""
    record = auto_play(Path(), new_seed())
    with call.site.folder.creating("Lucky Deal", ".txt") as path:
        replace(record, path=path).save()
    return {"item": path.name, "sound": address("hear", path.name)}


@screen.post("approve", item=False)
def approve(call: Call) -> None:
    if not (path := Path(call.text("path"))).is_absolute():
        raise CompanionError("Name the whole path.")
    call.site.keys.approve(path)


def _cover(folder: Folder, item: Item) -> Cover:
    if item.kind in DEMOS:
        what = "MIDI file" if item.kind == "midi" else "Recording"
        return Cover(item, item.path.stem, what, has_sound=True)
    try:
        if item.kind == "album":
            return _album_cover(folder.find(item.name))
        game = load_game(record := Record.load(item.path))
    except CompanionError:
        return Cover(item, item.path.stem, "Needs attention: open it to see why")
    if isinstance(game, Notebook):
        has_sound = game.finished or bool(game.sheet.lines)
        return Cover(item, record.title, _progress(game), game.finished, has_sound, game.sheet)
    if isinstance(game, Maids):
        status = f"Meter Maids with {listed(game.state.settings.players)}"
        return Cover(item, record.title, status, game.finished, bool(game.state.table.claims))
    return Cover(item, record.title, "Song", is_finished=True, has_sound=True)


def _progress(game: Notebook) -> str:
    if game.on_paper:
        return "From a paper sheet"
    if game.finished:
        return game.rank or "Unreleased"
    return f"Turn {game.sheet.turns_played + 1} of {TURNS}"


def _album_cover(item: Item) -> Cover:
    album = open_album(item.path)
    waiting = f"waiting for {listed(album.waiting_for)}" if album.waiting_for else "finished"
    return Cover(
        item, album.setup.title, f"Album of {counted(len(album.songs), 'song')}, {waiting}"
    )
