"""An album's files and sound on their way in and out: demos, deliveries, mixes and stems."""

import secrets
import shutil
import zipfile
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from threading import BoundedSemaphore, Lock
from typing import TYPE_CHECKING

from starlette.responses import Response

from companion.games.album import actions
from companion.games.album.album import Album
from companion.games.album.cards import find_card, own_card
from companion.games.album.delivering import MixPlacement, deliver
from companion.games.album.folder.song_list import read_pool
from companion.games.album.folder.store import create
from companion.games.album.rules import setup as rules
from companion.games.album.rules.quoting import tidy
from companion.games.album.rules.songs import Facts
from companion.games.album.secrets import shown_files
from companion.games.album.tracks import arrived
from companion.games.chance import new_seed
from companion.storage.files import replacing, write_file
from companion.storage.outputs import file_name
from companion.web.call import Call
from companion.web.folder import NotFoundError
from companion.web.jobs import Progress
from companion.web.pages import address
from companion.web.routing import Who
from companion.web.screens.album.actions import Answer, one_of
from companion.web.screens.album.opening import act, album_of, screen
from companion.web.site import Site
from companion.web.transfers import audio_file, download
from generators.music.errors import CompanionError
from generators.overdub.directive import Do, Effect, Instrument

if TYPE_CHECKING:
    from companion.games.album.sound.lineup import Lineup
    from companion.games.album.sound.sketch import Draft

DEMOS = "demos"
_MOST_WAITING = 80
"""Uploads, for one visitor: two files for each song of the largest pool, and a few more."""
_MIXING = BoundedSemaphore(2)
"""More mixes at once would only slow every page down."""


class _Uploads:
    """Whole files that wait, outside the folder, for the action that takes several at once."""

    def __init__(self, site: Site) -> None:
        self._place, self._lock = site.scratch, Lock()
        self._waiting: dict[object, dict[str, Path]] = {}

    def keep(self, call: Call) -> Answer:
        if not call.upload:
            raise CompanionError("Choose a file.")
        name = secrets.token_hex(12)
        (self._place / name).mkdir()
        with self._lock:
            own = self._own(call)
            own[name] = call.upload.rename(self._place / name / call.upload.name)
            if len(own) > _MOST_WAITING:
                shutil.rmtree(own.pop(next(iter(own))).parent, ignore_errors=True)
        return {"upload": name}

    def take(self, call: Call) -> list[Path]:
        """Return the files that the call names. They are deleted when it ends."""
        names = call.text("uploads", "").split()
        with self._lock:
            own = self._own(call)
            paths = [own.pop(name) for name in names if name in own]
        for path in paths:
            call.cleanup.callback(shutil.rmtree, path.parent, ignore_errors=True)
        if len(paths) < len(names):
            raise CompanionError(
                "A file was lost on the way, so nothing was changed. Send it again."
            )
        return paths

    def _own(self, call: Call) -> dict[str, Path]:
        return self._waiting.setdefault((call.found, call.visitor), {})


@screen.upload("upload", Who.PLAYER)
def upload(call: Call) -> Answer:
    return call.site.shared(_Uploads).keep(call)


@screen.upload("upload", item=False)
def upload_for_a_new_album(call: Call) -> Answer:
    return call.site.shared(_Uploads).keep(call)


@screen.post("new", item=False)
def new(call: Call) -> Answer:
    """The pool is the uploaded demos, else the folder or list at `source`, else the `titles`."""
    uploads, folder = call.site.shared(_Uploads).take(call), call.site.folder
    players, title = rules.parse_players(call.text("players")), tidy(call.text("title", ""))
    draft = call.scratch()
    if uploads:
        (source := draft / DEMOS).mkdir()
        for path in uploads:
            path.rename(_unused(source / path.name))
    elif typed := call.text("source", "").strip().strip('"'):
        source = folder.allowed(Path(typed))
    else:
        write_file(source := draft / "Your list.txt", call.text("titles", "").encode())
    with folder.creating(title or "Our Album") as place:
        pool = read_pool(source, draft if uploads else place)
        setup = rules.Setup(
            title or "Our Album",
            players,
            pool.songs,
            new_seed(),
            rules.DiceSource.TABLE if call.text("real_dice", "") else rules.DiceSource.SEEDED,
            rules.parse_round_days(call.text("days", str(rules.USUAL_ROUND_DAYS))),
        )
        if uploads:
            place.mkdir()
            shutil.move(source, place / DEMOS)
        create(place, setup)
    left_out = [f"Left out of the pool: {', '.join(pool.left_out)}."] * bool(pool.left_out)
    return {"album": address("links", place.name), "doubts": [*left_out, *pool.notices]}


@screen.post("deliver", Who.PLAYER)
def deliver_card(call: Call) -> Answer:
    files, kind = call.site.shared(_Uploads).take(call), call.text("kind", "")
    placing = MixPlacement.typed(
        call.text("start", ""),
        call.text("level", ""),
        full_mix={"mix": True, "stem": False, "beside": False}.get(kind),
        replaces="nothing" if kind == "beside" else call.text("replaces", "") or None,
        without=tuple(filter(None, map(str.strip, call.text("without", "").split(",")))),
    )
    return act(call, deliver, call.text("card"), files, call.text("note", ""), placing)


@screen.post("relink")
def relink(call: Call) -> Answer:
    """The owner gives a song a new demo. The old one stays in the folder."""
    song, paths = album_of(call).find_song(call.text("song")), []
    for path in call.site.shared(_Uploads).take(call):
        paths.append(_unused(call.path / DEMOS / path.name))
        with path.open("rb") as file, replacing(call.site.folder.allowed(paths[-1])) as copy:
            shutil.copyfileobj(file, copy)
    if not paths:
        raise CompanionError("Choose the demo's file.")
    return act(call, actions.describe_song, str(song.id), Facts(), paths) | {"news": []}


@screen.get("mix", Who.TABLE)
def mix(call: Call) -> Response:
    return _sound(album_of(call), _lineup(call))


@screen.get("sketch", Who.PLAYER)
def sketch(call: Call) -> Response:
    from companion.games.album.sound.sketch import sketch_lineup

    return _sound(album_of(call), sketch_lineup(album_of(call), _draft(call)))


@screen.get("part", Who.PLAYER)
def part(call: Call) -> Response:
    draft = _draft(call)
    write_file(path := call.scratch() / f"{file_name(str(draft.card.id))} sketch.mid", draft.part)
    return download(path)


@screen.get("file", Who.PLAYER)
def delivered_file(call: Call) -> Response:
    album = album_of(call)
    files = shown_files(album, find_card(album, call.player, call.text("card")), call.player)
    for file, size in files[call.integer("index", 0) :][:1]:
        if path := arrived(album.folder, file, size):
            return download(call.site.folder.allowed(path))
    raise NotFoundError("That file is not here for you yet.")


@screen.get("stems", Who.PLAYER)
def stems(call: Call) -> Answer:
    from companion.games.album.sound.mix import write_mix

    album, tracks, place = album_of(call), _lineup(call), call.scratch()

    def work(progress: Progress) -> Path:
        with _MIXING:
            files = write_mix(album, tracks, None, place / "stems").files
        return _zipped(files, place / f"{file_name(tracks.song.title)} stems.zip")

    return call.job(work)


@screen.get("finished", Who.PLAYER_OR_OWNER)
def finished(call: Call) -> Answer:
    from companion.games.album.sound.mix import write_tracklist

    album, viewer, place = album_of(call), call.visitor.player, call.scratch()

    def work(progress: Progress) -> Path:
        files: list[Path] = []
        for done, mixed in enumerate(write_tracklist(album, viewer, place / "songs", ".mp3"), 1):
            files += mixed.files
            progress(done / len(album.tracklist))
        if not files:
            raise CompanionError("No song of the list has a demo or a track to hear.")
        return _zipped(files, place / f"{file_name(album.setup.title) or 'Album'}.zip")

    return call.job(work)


def _lineup(call: Call) -> "Lineup":
    from companion.games.album.sound.lineup import lineup

    album = album_of(call)
    return lineup(album, album.find_song(call.text("song")).id, call.visitor.player)


def _draft(call: Call) -> "Draft":
    """A polish has no directive, so its player names one."""
    from companion.games.album.sound.sketch import directive_for, draft_sketch
    from companion.overdubs.request import OverdubRequest

    album = album_of(call)
    card = own_card(album, call.player, call.text("card"))
    directive = card.directive or directive_for(
        card,
        one_of(call, "do", Do),
        one_of(call, "instrument", Instrument),
        (one_of(call, "effect", Effect),),
    )
    with _MIXING:
        return draft_sketch(album, card, OverdubRequest(directive, call.integer("take", 1)))


def _sound(album: Album, tracks: "Lineup") -> Response:
    from companion.games.album.sound.mix import cached_mix

    with _MIXING:
        return audio_file(cached_mix(album, tracks)[0])


def _unused(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem} {n}") if n > 1 else path for n in count(1))
    return next(name for name in names if not name.exists())


def _zipped(files: Iterable[Path], archive: Path) -> Path:
    with zipfile.ZipFile(archive, "w") as zipped:
        for file in files:
            zipped.write(file, file.name)
            file.unlink()
    return archive
