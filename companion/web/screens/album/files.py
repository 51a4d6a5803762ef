"""An album's files and sound on their way in and out: demos, deliveries, mixes and stems."""

import secrets
import shutil
import time
import zipfile
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from threading import BoundedSemaphore, Lock
from typing import TYPE_CHECKING

from starlette.responses import Response

from companion.games.album import actions
from companion.games.album.cards import find_card, own_card
from companion.games.album.delivering import MixPlacement, check_whole, deliver
from companion.games.album.folder.song_list import DEMO_SUFFIXES, read_pool
from companion.games.album.folder.store import create, not_written
from companion.games.album.rules import setup as rules
from companion.games.album.rules.quoting import tidy
from companion.games.album.rules.songs import Facts
from companion.games.album.secrets import shown_files
from companion.games.album.tracks import arrived
from companion.games.chance import new_seed
from companion.overdubs.request import OverdubRequest
from companion.storage.files import replacing, write_file
from companion.storage.outputs import file_name
from companion.web.call import Call
from companion.web.folder import NotFoundError
from companion.web.jobs import Progress
from companion.web.kept import kept_for, make_room_to_measure
from companion.web.notices import offer
from companion.web.pages import address
from companion.web.routing import Who
from companion.web.screens.album.actions import Answer, one_of
from companion.web.screens.album.opening import act, album_of, plainly, refusing_plainly, screen
from companion.web.screens.album.state import delivery_form
from companion.web.site import Site
from companion.web.transfers import audio_file, download
from companion.wording import listed, numbered
from generators.music.errors import CompanionError
from generators.overdub.directive import Do, Effect, Instrument

if TYPE_CHECKING:
    from companion.games.album.prompts.sketch import Draft
    from companion.games.album.sound.lineup import Lineup

DEMOS = "demos"
_DELIVERY_FIELDS = ("note", "kind", "start", "level", "replaces")
_MOST_WAITING = 80
"""Uploads, for one visitor: two files for each song of the largest pool, and a few more."""
_LONGEST_WAIT = 6 * 3600
"""Seconds. An upload that old was left behind by a Stop."""
MIXING = BoundedSemaphore(2)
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
            for old, path in list(own.items()):
                if len(own) > _MOST_WAITING or time.time() - path.stat().st_mtime > _LONGEST_WAIT:
                    shutil.rmtree(own.pop(old).parent, ignore_errors=True)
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
    """The pool is the uploaded demos, the folder or list at `source`, or the `titles`."""
    uploads, draft = call.site.shared(_Uploads).take(call), call.scratch()
    players, title = rules.parse_players(call.text("players")), tidy(call.text("title", ""))
    source = _pool_source(call, uploads, draft)
    with call.site.folder.creating(title or "Our Album") as place, ExitStack() as on_failure:
        pool = read_pool(source, draft if uploads else place)
        setup = rules.Setup(
            title or "Our Album",
            players,
            pool.songs,
            new_seed(),
            rules.DiceSource.TABLE if call.text("real_dice", "") else rules.DiceSource.SEEDED,
            rules.parse_round_days(call.text("days", str(rules.USUAL_ROUND_DAYS))),
        )
        on_failure.callback(shutil.rmtree, place, ignore_errors=True)
        try:
            for demo in draft.glob(f"{DEMOS}/*"):
                _copy_in(demo, place / DEMOS / demo.name)
            album = create(place, setup)
        except CompanionError as error:
            raise CompanionError(not_written(error).plain) from None
        on_failure.pop_all()
    notices = list(pool.notices)
    if pool.left_out:
        notices.append(f"Left out of the pool: {listed(pool.left_out)}.")
    if lost := [song.title for song in album.songs if album.has_lost_demo(song)]:
        notices.append(f"No demo was found for {listed(lost)}. Choose New demo on the board.")
    return {"go": address("links", place.name), "notices": notices}


def _pool_source(call: Call, uploads: list[Path], draft: Path) -> Path:
    typed, titles = call.text("source", "").strip().strip('"'), call.text("titles", "").strip()
    if sum(map(bool, (uploads, typed, titles))) != 1:
        raise CompanionError("Name the songs in one way: by their demos, a path or their titles.")
    if typed:
        return call.site.folder.allowed(Path(typed))
    if titles:
        write_file(draft / "Your list.txt", titles.encode())
        return draft / "Your list.txt"
    (draft / DEMOS).mkdir()
    for path in uploads:
        path.rename(_unused(draft / DEMOS / path.name))
    return draft / DEMOS


@screen.post("deliver", Who.PLAYER)
def deliver_card(call: Call) -> Answer:
    """A field that is left out stays as the card's last delivery had it."""
    files, album = call.site.shared(_Uploads).take(call), album_of(call)
    shown = delivery_form(album, own_card(album, call.player, call.text("card")))
    changed = {name: call.text(name) for name in _DELIVERY_FIELDS if name in call.fields}
    held = tuple(
        card
        for card, is_held in shown.holdable.items()
        if call.text(f"holds-{card}", "on" if is_held else "")
    )
    is_mix = changed.get("kind", shown.kind) == "mix"
    is_mix_changed = bool(files) or any(name.startswith(("kind", "holds-")) for name in call.fields)
    replaces = changed.get("replaces")
    if files and replaces is None and shown.has_files:
        replaces = shown.replaces
    placing = MixPlacement.typed(
        (changed["start"].strip() or "0") if "start" in changed else None,
        (changed["level"].strip() or "0") if "level" in changed else None,
        full_mix=is_mix if is_mix_changed else None,
        holding=held if is_mix and is_mix_changed else None,
        replaces=replaces,
    )
    if shown.is_delivered and not (files or changed or is_mix_changed):
        raise CompanionError("Choose a new file, or change something first.")
    return act(call, deliver, shown.card, files, changed.get("note", ""), placing)


@screen.post("relink")
def relink(call: Call) -> Answer:
    """The owner gives a song a new demo. The old one stays in the folder."""
    uploads = call.site.shared(_Uploads).take(call)
    song = album_of(call).find_song(call.text("song"))
    if not uploads:
        raise CompanionError("Choose the demo's file.")
    for upload in uploads:
        if upload.suffix not in DEMO_SUFFIXES:
            raise CompanionError(f"{upload.name} is no recording or MIDI file. Choose another.")
        call.notices += check_whole(upload)
    with ExitStack() as on_failure, refusing_plainly(call):
        paths = []
        for upload in uploads:
            paths.append(call.site.folder.allowed(_unused(call.path / DEMOS / upload.name)))
            on_failure.callback(paths[-1].unlink, missing_ok=True)
            _copy_in(upload, paths[-1])
        answer = act(call, actions.describe_song, str(song.id), Facts(), paths)
        on_failure.pop_all()
    news = f"{song.title} has its new demo."
    if not song.files:
        return answer | {"news": [news]}
    before = {"song": song.id, "files": "\n".join(song.files)}
    return answer | {"news": [offer(news, "Undo", act="link-back", fields=before)]}


@screen.post("link-back")
def link_back(call: Call) -> Answer:
    """Undo a new demo. `files` has a line for each of the old one's, as the album named them."""
    paths = [call.path / name for name in call.text("files").splitlines()]
    answer = act(call, actions.describe_song, call.text("song"), Facts(), paths)
    return answer | {"news": ["The old demo is back."]}


@screen.get("mix", Who.TABLE)
def mix(call: Call) -> Response:
    return _sound(call, _lineup(call))


@screen.get("sketch", Who.PLAYER)
def sketch(call: Call) -> Response:
    from companion.games.album.prompts.sketch import sketch_lineup

    return _sound(call, sketch_lineup(album_of(call), _draft(call)))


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
        with MIXING, refusing_plainly(call):
            mixed = write_mix(album, tracks, None, place / "stems")
        progress(1)  # if it was stopped meanwhile, nothing is downloaded
        call.notices += plainly(call, mixed.notices)
        return _zipped(mixed.files, place / f"{file_name(tracks.song.title)} stems.zip")

    return call.job(work)


@screen.get("finished", Who.PLAYER_OR_OWNER)
def finished(call: Call) -> Answer:
    from companion.games.album.sound.mix import write_tracklist

    album, viewer, place = album_of(call), call.visitor.player, call.scratch()

    def work(progress: Progress) -> Path:
        files: list[Path] = []
        with refusing_plainly(call):
            for done, mixed in enumerate(write_tracklist(album, viewer, place, ".mp3"), 1):
                files += mixed.files
                call.notices += plainly(call, mixed.notices)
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
    from companion.games.album.prompts.sketch import directive_for, draft_sketch

    album = album_of(call)
    card = own_card(album, call.player, call.text("card"))
    directive = card.directive or directive_for(
        card,
        one_of(call, "do", Do),
        one_of(call, "instrument", Instrument),
        (one_of(call, "effect", Effect),),
    )
    for demo in album.demos(album.song(card.song))[:1]:
        make_room_to_measure(call, demo)
    with MIXING, refusing_plainly(call):
        draft = draft_sketch(album, card, OverdubRequest(directive, call.integer("take", 1)))
    if draft.song.opened and (measured := draft.song.opened.measured):
        # While it is held, another take need not measure the recording again.
        kept_for(call).result("measured", id(measured), lambda: measured)
    call.notices += plainly(call, [draft.made.sentence, *draft.song.notices, *draft.made.notices])
    return draft


def _sound(call: Call, tracks: "Lineup") -> Response:
    from companion.games.album.sound.mix import cached_mix

    with MIXING, refusing_plainly(call):
        path, troubles = cached_mix(album_of(call), tracks)
    call.notices += plainly(call, troubles)
    return audio_file(path)


def _copy_in(source: Path, target: Path) -> None:
    with source.open("rb") as file, replacing(target) as copy:
        shutil.copyfileobj(file, copy)


def _unused(path: Path) -> Path:
    names = map(path.with_stem, numbered(path.stem))
    return next(name for name in names if not name.exists())


def _zipped(files: Iterable[Path], archive: Path) -> Path:
    with zipfile.ZipFile(archive, "w") as zipped:
        for file in files:
            zipped.write(file, file.name)
            file.unlink()
    return archive
