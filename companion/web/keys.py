"""The keys in the links, and the paths that the owner has approved.

They are kept beside the settings, where no sync of the folder reaches, and outlive a restart.
"""

from __future__ import annotations

import hashlib
import json
import os
import secrets
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from pathlib import Path

from companion.storage.files import write_file
from companion.storage.settings import settings_path
from generators.music.errors import CompanionError

FORMAT = 2
"""Format 1 lacks some roles and the last three fields of a link, and is read as it stands."""

OUT_OF_TURN = -1
"""The turn of a hand that was shown some other way than by passing a screen."""


class Access(StrEnum):
    OWNER = "owner"
    PLAYER = "player"
    TABLET = "tablet"
    """A screen that is passed round a table, among the players who have no phone."""
    TABLE = "table"
    """The projector."""
    JOIN = "join"
    """A phone that has scanned the table's code, and may claim a free seat."""
    HAND = "hand"
    """A shared screen that shows one player's cards for a turn. It lets nobody in by itself.

    With no player, it is the mark that the host has copied the game, with all its hands.
    """


@dataclass(frozen=True)
class Link:
    key: str
    role: Access
    item: str | None = None
    """The game's name in the folder. The owner's link has none."""
    player: str | None = None
    first_name: str | None = None
    """What a renamed game was called before, so that its cookies keep their names."""
    follows: str | None = None
    """In a game that is played again, the key of the same link to the game before."""
    turn: int | None = None
    """Of a hand, the turn in which it was last shown."""


class Keys:
    def __init__(self, folder: Path) -> None:
        place = os.fsencode(os.path.normcase(folder))
        self._id = hashlib.sha256(place).hexdigest()[:16]
        self.path = settings_path().parent / "web" / f"{self._id}.json"
        self._lock = threading.RLock()
        self._links: list[Link] = []
        self._withdrawn: list[Link] = []
        self._approved: list[str] = []
        self._stamp: object = None
        self.owner = self.issue(Access.OWNER)

    def find(self, key: str) -> Link | None:
        """Return the link with this key, unless it was withdrawn or its game is in the bin."""
        given = key.encode("utf-8", "replace")
        usable = (link for link in self._all() if not (link.item or "").startswith("."))
        return next((k for k in usable if secrets.compare_digest(k.key.encode(), given)), None)

    def link(self, role: Access, item: str | None = None, player: str | None = None) -> Link | None:
        wanted = (role, item, player)
        return next((k for k in self._all() if (k.role, k.item, k.player) == wanted), None)

    def issue(self, role: Access, item: str | None = None, player: str | None = None) -> Link:
        """Return the link for this role, which is made if there is none."""
        with self._lock:
            if link := self.link(role, item, player):
                return link
            with self._changing():
                self._links.append(self._new(role, item, player))
            return self._links[-1]

    def claim(self, item: str, player: str) -> Link:
        """Make the link for a seat that has none yet."""
        with self._lock:
            if self.link(Access.PLAYER, item, player):
                raise CompanionError(f"{player}'s seat is taken. The host can free it.")
            return self.issue(Access.PLAYER, item, player)

    def withdraw(self, item: str, role: Access | None = None, player: str | None = None) -> None:
        """Withdraw one link of a game or, with no role, all of them."""
        with self._changing():
            if role is None:
                self._links = [link for link in self._links if link.item != item]
                self._withdrawn = [link for link in self._withdrawn if link.item != item]
            elif link := self.link(role, item, player):
                self._links = [each for each in self._links if each != link]
                self._withdrawn.append(link)

    def reinstate(self, item: str, role: Access, player: str | None) -> None:
        """Undo the last withdrawal of a link. A seat that has been given away since stays so."""
        with self._changing():
            wanted = (role, item, player)
            old = [
                link for link in self._withdrawn if (link.role, link.item, link.player) == wanted
            ]
            new = self.link(role, item, player)
            if not old or (new and player):
                raise CompanionError("That link cannot come back now. Hand out the new one.")
            self._withdrawn = [link for link in self._withdrawn if link not in old]
            self._links = [*(link for link in self._links if link != new), old[-1]]

    def move(self, item: str, new: str) -> None:
        """Let a game's links follow it to a new name."""
        with self._changing():
            self._links = [
                replace(link, item=new, first_name=link.first_name or item)
                if link.item == item
                else link
                for link in self._links
                if link.item != new or new == item
            ]

    def carry_over(self, item: str, next_item: str) -> None:
        """Give the next game at a table a link for each link to this one, so nobody scans again."""
        with self._changing():
            self._links += [
                Link(_new_key(), link.role, next_item, link.player, follows=link.key)
                for link in self._links
                if link.item == item and link.role is not Access.HAND
            ]

    def carried_over(self, links: Iterable[Link]) -> list[Link]:
        """Return the links to the next game that follow these."""
        keys = {link.key for link in links}
        return [link for link in self._all() if link.follows in keys and self.find(link.key)]

    def links_to(self, item: str) -> list[Link]:
        return [link for link in self._all() if link.item == item]

    def show_hand(self, item: str, player: str, turn: int) -> Link:
        """Make the link by which one shared screen, and no other, shows a hand for a turn."""
        with self._changing():
            link = replace(self._new(Access.HAND, item, player), turn=turn)
            before = self.link(Access.HAND, item, player)
            self._links = [*(each for each in self._links if each != before), link]
        return link

    def cover_hands(self, item: str) -> None:
        """End the showing of a game's hands. Their links stay, as a mark, with keys nobody has."""
        with self._changing():
            self._links = [
                replace(link, key=_new_key())
                if (link.item, link.role) == (item, Access.HAND)
                else link
                for link in self._links
            ]

    def cookie_name(self, link: Link) -> str:
        """One for each folder, game and role, since a host's ports share their cookies."""
        name = link.first_name or link.item
        game = hashlib.sha256(os.fsencode(f"{self._id}/{name}")).hexdigest()[:12]
        return f"companion-{link.role}-{game}"

    def is_approved(self, path: Path) -> bool:
        """Whether the owner has approved this resolved path, or a folder that holds it."""
        self._all()
        return any(path.is_relative_to(approved) for approved in self._approved)

    def approve(self, path: Path) -> None:
        with self._changing():
            self._approved.append(str(path))

    def _new(self, role: Access, item: str | None, player: str | None) -> Link:
        first_name = next((link.first_name for link in self._links if link.item == item), None)
        return Link(_new_key(), role, item, player, first_name)

    def _all(self) -> list[Link]:
        """Read again if another server on the same folder has written."""
        with self._lock:
            stamp = None
            with suppress(OSError):
                found = self.path.stat()
                stamp = found.st_mtime_ns, found.st_ino, found.st_size
            if stamp and stamp != self._stamp:
                self._stamp = stamp
                self._read()
            return self._links

    def _read(self) -> None:
        """A damaged file counts as empty: every link can be handed out again."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            stored = json.loads(self.path.read_bytes())
            links = [Link(**{**link, "role": Access(link["role"])}) for link in stored["links"]]
            self._links, self._approved = links, list(map(str, stored["approved"]))

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            self._all()
            yield
            links = list(map(asdict, self._links))
            text = json.dumps({"format": FORMAT, "links": links, "approved": self._approved})
            with suppress(OSError):  # writing explains what is wrong
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_file(self.path, text.encode())


def _new_key() -> str:
    return secrets.token_urlsafe(18)
