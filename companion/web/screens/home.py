"""Home: the library of what the folder holds, and the ways to start.

Its search, its order and a song that is only being heard are in the page's address. An action names
its item in the field `item`.
"""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from starlette.responses import Response

from companion.demos.choices import DemoChoices, choices_path
from companion.demos.opening import open_demo
from companion.games.album.rules.setup import POOL
from companion.games.notebook.session import auto_play
from companion.library import filing
from companion.library.belongings import belongings, original_of
from companion.library.bin import BIN, Removed, entry_folders, in_the_bin
from companion.library.items import DEMOS, SONGS, Item, item_at
from companion.library.packing import parcel_of, write_zip
from companion.library.unpacking import unpack
from companion.library.writing_down import borrow_corrections, hear_again, write_down
from companion.songs.options import NO_FLAGS
from companion.sources import GameSource
from companion.storage.locks import locked
from companion.storage.records import Record
from companion.web.call import Call
from companion.web.covers import ORDERS, Cover, Covers, day_of, found, song_cover
from companion.web.folder import NotFoundError
from companion.web.jobs import Progress
from companion.web.notices import OfferError, offer
from companion.web.pages import address
from companion.web.routing import Screen, screens_for
from companion.web.screens.stand import being_played
from companion.web.secret_seats import mark_copied
from companion.web.song_notices import of_an_import
from companion.web.sound import performance_sound
from companion.wording import listed
from generators.music.errors import CompanionError
from midi_out.audio import RECORDING_SUFFIXES
from midi_out.smf import MIDI_SUFFIXES

screen = Screen("")

PAGE = 30
"""So many items are listed at first, and so many more at each "Show more"."""
_LUCKY = "Lucky Deal"
_CORRECTIONS = ("key", "tempo", "meter", "first_bar", "encoding")


@screen.state
def state(call: Call) -> dict[str, Any]:
    covers = call.site.shared(Covers).all()
    search, order = call.text("search", "").strip(), call.text("order", "")
    order = order if order in ORDERS else "newest"
    matching = found(covers, search, order)
    shown = matching[: max(call.integer("show", PAGE), PAGE)]
    seed = call.text("lucky", "")
    html = call.html(
        "home_view.html",
        covers=shown,
        opens=lambda cover: _opens(call, cover),
        day_of=day_of,
        matching=len(matching),
        more=len(shown) + PAGE,
        is_bare=not (covers or seed or entry_folders(call.site.folder.root)),
        search=search,
        seed=seed,
        lucky=seed and _lucky_cover(_seed(call)),
        folder=call.site.folder.root,
    )
    return {
        "html": html,
        "search": search,
        "order": order,
        "screens": [each.name for each in call.request.app.state.screens],
        "demo_endings": (*MIDI_SUFFIXES, *RECORDING_SUFFIXES),
        "fewest_for_an_album": POOL[0],
    }


@screen.get("lucky", item=False)
def hear_lucky(call: Call) -> Response:
    """Play the song of a game that the bot plays with the seed `lucky`. Nothing is written."""
    return performance_sound(call, GameSource(_lucky_record(_seed(call)), NO_FLAGS).performance())


@screen.post("keep", item=False)
def keep_lucky(call: Call) -> dict[str, Any]:
    """Save that game, unless it has been saved already."""
    folder, record = call.site.folder, _lucky_record(_seed(call))
    with locked(folder.root):
        earlier = (item_at(folder.root, path.name) for path in folder.root.glob(f"{_LUCKY}*.txt"))
        same = [i.path for i in earlier if i and i.path.read_bytes() == record.text.encode()]
        if not same:
            with folder.creating(_LUCKY, ".txt") as path:
                replace(record, path=path).save()
            same.append(path)
    return {"item": same[0].name, "news": [f"Kept as {same[0].stem}."]}


@screen.get("about", item=False)
def about(call: Call) -> dict[str, Any]:
    """Draw what can be done with an item."""
    item, folder = _item(call), call.site.folder
    covers = call.site.shared(Covers).all()
    every = (each for cover in covers for each in (cover, *cover.takes))
    cover = next((each for each in every if each.item == item), Cover(item, item.stem, ""))
    original = original_of(folder.root, item) if item.kind == "song" else None
    files = belongings(folder.root, item)
    html = call.html(
        "home_about.html",
        cover=cover,
        screens=screens_for(call.request, item, call.visitor),
        is_alone=item.kind != "album" and len(files.own + files.shared) == 1,
        original=original,
        corrections=_choices(call, original).corrections if original else {},
        longest=filing.LONGEST_TITLE,
    )
    return {"title": cover.title, "html": html}


@screen.post("rename", item=False)
def rename(call: Call) -> dict[str, Any]:
    item, root = _idle_item(call), call.site.folder.root
    with locked(root):
        done = filing.rename(root, item, call.text("title", filing.title_of(root, item)))
        call.site.keys.move(item.name, done.item.name)
    return {"item": done.item.name, "notices": done.notices}


@screen.post("duplicate", item=False)
def duplicate(call: Call) -> dict[str, Any]:
    root = call.site.folder.root
    with locked(root):
        item = _item(call)
        copy = filing.duplicate(root, item).item
        mark_copied(call.site, item)
        call.site.keys.withdraw(copy.name)  # of an earlier game by that name
    return {"item": copy.name, "news": [f"Made {filing.title_of(root, copy)}."]}


@screen.post("download", item=False)
def download(call: Call) -> dict[str, Any]:
    item, folder = _item(call), call.site.folder
    files, notices = parcel_of(folder.root, item, folder.allowed)
    output = call.scratch() / f"{item.path.name if item.is_the_folder else item.stem}.zip"

    def work(progress: Progress) -> Path:
        if files == [item.path]:
            return item.path
        write_zip(folder.root, files, output, progress)
        return output

    mark_copied(call.site, item)
    call.notices += notices
    return call.job(work)


@screen.post("remove", item=False)
def remove(call: Call) -> dict[str, Any]:
    item, root = _idle_item(call), call.site.folder.root
    with locked(root):
        entry, notices = filing.remove(root, item)
        call.site.keys.move(item.name, _name_in_the_bin(entry))
    undo = offer(
        f"{entry.title} is in the bin.", "Undo", act="/restore", fields={"entry": entry.id}
    )
    return {"news": [undo], "notices": notices}


@screen.get("bin", item=False)
def show_bin(call: Call) -> dict[str, Any]:
    entries = in_the_bin(call.site.folder.root)
    return {"title": "The bin", "html": call.html("home_bin.html", entries=entries, day_of=day_of)}


@screen.post("restore", item=False)
def restore(call: Call) -> dict[str, Any]:
    root = call.site.folder.root
    with locked(root):
        entry = next((each for each in in_the_bin(root) if each.id == call.text("entry")), None)
        if entry is None:
            raise NotFoundError("That is not in the bin any more.")
        done = filing.restore(root, entry)
        call.site.keys.move(_name_in_the_bin(entry), done.item.name)
    return {"item": done.item.name, "news": [f"{entry.title} is back."], "notices": done.notices}


@screen.post("empty", item=False)
def empty_bin(call: Call) -> dict[str, Any]:
    """Delete the `entries` that the page showed, and nothing that has been removed since."""
    root, seen = call.site.folder.root, call.text("entries").split()
    with locked(root):
        for entry in in_the_bin(root):
            if entry.id in seen:
                entry.delete()
                call.site.keys.withdraw(_name_in_the_bin(entry))
    return {"news": ["Deleted for good."]}


@screen.upload("bring", item=False)
def bring(call: Call) -> dict[str, Any]:
    """Take in a file. With `make` set to song, a recording or a MIDI file is written down."""
    upload = call.uploaded
    item = item_at(upload.parent, upload.name)
    if upload.suffix == ".zip":
        return _unpacked(call, upload)
    if item is None or item.kind == "album":
        raise CompanionError("It is not a recording, a MIDI file or a song from this app.")
    if item.kind in DEMOS and call.text("make", "") == "song":
        borrow_corrections(call.site.folder.root, upload)
        return _song_of(call, item)
    _check_can_be_read(item)
    kept = call.site.folder.keep(upload)
    return _opened(call, kept, "demo" if kept.kind in DEMOS else "open")


@screen.post("write-down", item=False)
def write_demo_down(call: Call) -> dict[str, Any]:
    item = _item(call)
    _choices(call, item)
    return _song_of(call, item)


@screen.post("hear-again", item=False)
def hear_it_again(call: Call) -> dict[str, Any]:
    song, root = _item(call), call.site.folder.root
    original = original_of(root, song) if song.kind == "song" else None
    if original is None:
        raise CompanionError("The recording of this song is gone. Bring it back from the bin.")
    _choices(call, original)
    typed = {name: call.text(name) for name in _CORRECTIONS if name in call.fields}

    def work(progress: Progress) -> dict[str, Any]:
        done = hear_again(root, song, original, typed, progress)
        facts = f"{done.song.key}, {done.song.tempo:g} bpm, {done.song.meter}"
        notices = of_an_import(done.notices, song.name)
        if done.left:
            text = f"Only the old song, now in the bin, has your changes to {listed(done.left)}."
            back = {"entry": done.as_it_was.id}
            notices.append(offer(text, "Bring back", act="/restore", fields=back))
        return {"news": [f"Heard again: {facts}."], "notices": notices}

    return call.job(work)


@screen.post("approve", item=False)
def approve(call: Call) -> None:
    if not (path := Path(call.text("path"))).is_absolute():
        raise CompanionError("Name the whole path.")
    call.site.keys.approve(path)


def _item(call: Call) -> Item:
    return call.site.folder.find(call.text("item"))


def _idle_item(call: Call) -> Item:
    """Refuse an item that the band is using, since a take is saved again and again by its name."""
    item = _item(call)
    if item.name in being_played(call.site):
        text = "The band is still playing that. Stop it, and try again."
        raise OfferError(offer(text, "Stop", act="/computer/command", fields={"action": "stop"}))
    return item


def _opens(call: Call, cover: Cover) -> str:
    """Return the address that a cover leads to: a finished game's is its song."""
    if cover.is_take:
        return address("take", cover.item.name)
    if cover.is_finished and cover.item.kind == "notebook":
        return address("song", cover.item.name)
    return address(screens_for(call.request, cover.item, call.visitor)[0].name, cover.item.name)


def _opened(call: Call, item: Item, opens: str) -> dict[str, Any]:
    """Answer that an item is here, and open it unless the page has asked to `stay`."""
    if call.text("stay", ""):
        return {"item": item.name}
    return {"item": item.name, "go": address(opens, item.name)}


def _song_of(call: Call, demo: Item) -> dict[str, Any]:
    def work(progress: Progress) -> dict[str, Any]:
        done = write_down(call.site.folder.root, demo, progress)
        return _opened(call, done.item, "song") | {
            "notices": of_an_import(done.notices, done.item.name)
        }

    return call.job(work)


def _unpacked(call: Call, archive: Path) -> dict[str, Any]:
    def work(progress: Progress) -> dict[str, Any]:
        root = call.site.folder.root
        items, notices = unpack(root, archive, progress)
        for item in items:
            call.site.keys.withdraw(item.name)  # of an earlier game by that name
        titles = listed(filing.title_of(root, item) for item in items)
        return {"news": [f"Brought in {titles}."], "notices": notices}

    return call.job(work)


def _check_can_be_read(item: Item) -> None:
    if item.kind in SONGS:
        Record.load(item.path)
    elif item.kind == "midi":
        open_demo(item.path)
    else:
        from midi_out.audio.decode import Recording

        Recording(item.path)


def _choices(call: Call, demo: Item) -> DemoChoices:
    """Read a demo's corrections, and refuse a link to some outside the folder."""
    return DemoChoices.load(call.site.folder.allowed(choices_path(demo.path)))


def _name_in_the_bin(entry: Removed) -> str:
    """Name a removed game for its links, which let nobody in until it is back."""
    return f"{BIN}/{entry.id}"


def _seed(call: Call) -> int:
    return abs(call.integer("lucky"))


@lru_cache(maxsize=1)
def _lucky_record(seed: int) -> Record:
    return auto_play(Path(f"{_LUCKY}.txt"), seed)


def _lucky_cover(seed: int) -> Cover:
    record = _lucky_record(seed)
    return song_cover(Item(record.path.name, "notebook", record.path), record)
