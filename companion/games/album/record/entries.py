"""What may happen on two machines at once. Each is a small JSON file, written once.

JSON has an end, so a file that a sync has only half brought is never taken for a whole one.
"""

from __future__ import annotations

import json
from base64 import b64decode, b64encode
from dataclasses import dataclass
from datetime import UTC, date, datetime
from hashlib import sha256, shake_256
from typing import Any

from companion.games.album.rules.moves import Pay
from companion.games.album.rules.quoting import tidy
from companion.games.album.rules.songs import Facts
from companion.games.album.rules.state import CardId
from companion.games.album.rules.vote import Ballot
from generators.music.errors import CompanionError

FORMAT = 1
_CHECK_BYTES = 4


class NewerFormatError(CompanionError):
    pass


@dataclass(frozen=True)
class Delivery:
    card: CardId
    song: int
    file: str = ""
    size: int = 0
    note: str = ""


@dataclass(frozen=True)
class Drop:
    card: CardId
    song: int


@dataclass(frozen=True)
class SongFacts:
    song: int
    facts: Facts


@dataclass(frozen=True)
class Choice:
    """A move that chooses the target's next song. It counts once it is in the record."""

    target: str
    song: int
    pay: Pay


@dataclass(frozen=True)
class Withdrawal:
    choice: str


@dataclass(frozen=True)
class Away:
    first: date
    last: date


@dataclass(frozen=True)
class Back:
    day: date


@dataclass(frozen=True)
class Order:
    """The band's own track list. An empty one goes back to the vote's."""

    songs: tuple[int, ...]


Body = Delivery | Drop | SongFacts | Choice | Withdrawal | Away | Back | Ballot | Order


@dataclass(frozen=True, order=True)
class Entry:
    serial: int
    """One more than any that its writer had seen, so that no wrong clock upsets the order."""
    time: datetime
    id: str
    player: str
    body: Body

    @property
    def file_name(self) -> str:
        return f"{self.serial:04}-{_fields(self.body, self.id)['kind']}-{self.id}.json"

    @property
    def day(self) -> date:
        return self.time.date()

    def encoded(self) -> bytes:
        head = {"format": FORMAT, "id": self.id, "serial": self.serial, "player": self.player}
        fields = head | {"time": self.time.isoformat()} | _fields(self.body, self.id)
        return f"{json.dumps(fields, indent=2)}\n".encode()

    @classmethod
    def decode(cls, content: bytes) -> Entry:
        """Raises ValueError for what is no whole entry."""
        match json.loads(content):
            case {"format": int(version)} if version > FORMAT:
                raise NewerFormatError(
                    f"has format {version}, and this version reads up to {FORMAT}. "
                    "Update Composition Companion to open the album."
                )
            case {"id": str(id), "serial": int(n), "player": str(who), "time": str(time)} as fields:
                when = datetime.fromisoformat(time)
                when = when if when.tzinfo else when.replace(tzinfo=UTC)
                return cls(n, when, id, who, _body(fields, id))
        raise ValueError


def _fields(body: Body, entry_id: str) -> dict[str, Any]:
    match body:
        case Delivery():
            return {"kind": "delivery", **vars(body), "card": str(body.card)}
        case Drop(card, song):
            return {"kind": "drop", "card": str(card), "song": song}
        case SongFacts(song, facts):
            known = {name: value for name, value in vars(facts).items() if value is not None}
            return {"kind": "song", "song": song, **known}
        case Choice(target, song, pay):
            return {"kind": "choice", "for": target, "song": song, "pay": pay.value}
        case Withdrawal(choice):
            return {"kind": "withdrawal", "choice": choice}
        case Away(first, last):
            return {"kind": "away", "from": first.isoformat(), "until": last.isoformat()}
        case Back(day):
            return {"kind": "back", "day": day.isoformat()}
        case Ballot(points):
            return {"kind": "ballot", "sealed": sealed(points, entry_id)}
        case Order(songs):
            return {"kind": "tracklist", "songs": songs}


def _body(fields: dict[str, Any], entry_id: str) -> Body:
    match fields.get("kind"), fields:
        case "delivery", {
            "card": str(card),
            "song": int(song),
            "file": str(file),
            "size": int(size),
            "note": str(note),
        }:
            return Delivery(CardId.parse(card), song, file, size, tidy(note))
        case "drop", {"card": str(card), "song": int(song)}:
            return Drop(CardId.parse(card), song)
        case "song", {"song": int(song)}:
            return SongFacts(song, _facts(fields))
        case "choice", {"for": str(target), "song": int(song), "pay": str(pay)}:
            return Choice(target, song, Pay(pay))
        case "withdrawal", {"choice": str(choice)}:
            return Withdrawal(choice)
        case "away", {"from": str(first), "until": str(last)}:
            return Away(date.fromisoformat(first), date.fromisoformat(last))
        case "back", {"day": str(day)}:
            return Back(date.fromisoformat(day))
        case "ballot", {"sealed": str(text)}:
            return Ballot(unsealed(text, entry_id))
        case "tracklist", {"songs": list(songs)} if all(isinstance(s, int) for s in songs):
            return Order(tuple(songs))
    raise ValueError


def _facts(fields: dict[str, Any]) -> Facts:
    texts = {k: tidy(str(fields[k])) for k in vars(Facts()) if k in fields and k != "files"}
    files = fields.get("files")
    return Facts(files=tuple(map(str, files)) if isinstance(files, list) else None, **texts)


def sealed(points: tuple[int, ...], entry_id: str) -> str:
    """Scramble a ballot. It stops a glance, and makes no claim to stop anyone who looks."""
    plain = bytes(points)
    return b64encode(_masked(plain + _check(plain), entry_id)).decode()


def unsealed(text: str, entry_id: str) -> tuple[int, ...]:
    """Raises ValueError if it is damaged."""
    content = _masked(b64decode(text, validate=True), entry_id)
    plain, check = content[:-_CHECK_BYTES], content[-_CHECK_BYTES:]
    if check != _check(plain):
        raise ValueError
    return tuple(plain)


def _check(plain: bytes) -> bytes:
    return sha256(plain).digest()[:_CHECK_BYTES]


def _masked(content: bytes, entry_id: str) -> bytes:
    mask = shake_256(entry_id.encode()).digest(len(content))
    return bytes(a ^ b for a, b in zip(content, mask, strict=True))
