"""The album as a request finds it, and changing it only from a page that is up to date."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any, Concatenate, ParamSpec

from companion.games.album.actions import Done
from companion.games.album.album import Album
from companion.games.album.folder.store import open_album
from companion.games.album.rules.refusals import FileTrouble
from companion.games.album.rules.setup import GAME
from companion.games.album.session import AlbumSession
from companion.games.session import StaleMoveError
from companion.library.items import Item
from companion.storage.locks import locked
from companion.web.call import Call
from companion.web.folder import Folder, OutsideError
from companion.web.routing import Screen, Who
from companion.web.site import Site
from companion.web.wording import worded
from generators.music.errors import CompanionError

P = ParamSpec("P")

screen = Screen(GAME, (GAME,), "Album", Who.TABLE)


class _Shelf:
    """Keeps each album as it was last read, so that eight pages do not replay it eight times."""

    def __init__(self, site: Site) -> None:
        self._folder, self._lock = site.folder, Lock()
        self._albums: dict[Item, tuple[int, Album]] = {}

    def album(self, item: Item) -> Album:
        with self._lock:
            stamp = self._folder.stamp(item)
            known, album = self._albums.get(item, (None, None))
            if (
                album is None or known != stamp or album.ledger.unread
            ):  # a download changes no stamp
                album = open_album(item.path)
                album.may_read = partial(_is_allowed, self._folder)
                self._albums[item] = stamp, album
            return album


def album_of(call: Call) -> Album:
    """Return the album as it is on disk. It is shared between requests, so it is only read."""
    with refusing_plainly(call):
        return call.site.shared(_Shelf).album(call.item)


def plainly(call: Call, messages: Iterable[str]) -> list[str]:
    """Word messages for the page, with no command in them, and any file by its name alone."""
    folders = rf"{re.escape(call.path.name)}[/\\](?:[\w.]+[/\\])*"
    texts = (each.plain if isinstance(each, FileTrouble) else each for each in messages)
    return [re.sub(folders, "", worded(call, text)) for text in texts]


@contextmanager
def refusing_plainly(call: Call) -> Iterator[None]:
    """Word any refusal in the block as `plainly` does."""
    try:
        yield
    except CompanionError as error:
        error.args = tuple(plainly(call, error.args))
        raise


def revision_of(album: Album, player: str | None) -> str:
    """Name the turns as they stand, and then what this player has done outside them.

    So a delivery is refused after a double tap, but not because a bandmate has just moved.
    """
    amended = sum(fix.player == player for fix in album.state.corrections)
    return f"{AlbumSession(album).revision}.{album.ledger.written_by[player or ''] + amended}"


def turn_revision(call: Call) -> str:
    return call.revision.partition(".")[0]


def act(
    call: Call,
    action: Callable[Concatenate[Path, str, P], Done],
    *args: P.args,
    **kwargs: P.kwargs,
) -> dict[str, Any]:
    """Carry out one of the album's actions as the visitor, unless the page was out of date."""
    with locked(call.path), refusing_plainly(call):
        before = album_of(call)
        if revision_of(before, call.player).partition(".")[2] != call.revision.partition(".")[2]:
            raise StaleMoveError
        done = action(call.path, call.player, *args, **kwargs)
    notices = (notice for notice in done.album.notices if notice not in before.notices)
    return {
        "news": plainly(call, (line for line in done.news if str(call.path) not in line)),
        "notices": plainly(call, notices),
    }


def _is_allowed(folder: Folder, path: Path) -> bool:
    with suppress(OutsideError):
        return bool(folder.allowed(path))
    return False
