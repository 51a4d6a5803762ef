"""What may happen on two machines at once. Each is a small JSON file, written once.

JSON has an end, so a file that a sync has only half brought is never taken for a whole one.
"""

from __future__ import annotations

import json
from base64 import b64decode, b64encode
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from enum import StrEnum
from hashlib import sha256, shake_256
from typing import Any

from companion.games.album.rules.moves import Pay
from companion.games.album.rules.quoting import tidy
from companion.games.album.rules.songs import Facts
from companion.games.album.rules.state import CardId
from companion.games.album.rules.vote import Ballot
from generators.music.decibels import is_level
from generators.music.errors import CompanionError

FORMAT = 3
"""The newest that is read. An entry is written in the oldest format that holds it."""
LATEST_START = 3600
"""Seconds, either way."""
LONGEST_COMMENT = 2000
"""Letters."""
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
    more: tuple[tuple[str, int], ...] = ()
    """Further files, each with its size."""
    start: float = 0
    """Seconds from the start of the demo to that of the files."""
    level: float = 0
    """Decibels, on top of the levelling."""
    holds: tuple[CardId, ...] | None = None
    """For a full mix: the cards that are in it, beside the demo and its own."""
    replaces: str | None = None
    """`DEMO`, a card's id, or empty for nothing. None leaves it to the card."""
    amendments: int | None = None
    """How many the record had. Format 1 may leave it out, and its readers pass over it."""

    @property
    def files(self) -> tuple[tuple[str, int], ...]:
        """Each one's place in the folder, and its size."""
        return ((self.file, self.size), *self.more) if self.file else ()


@dataclass(frozen=True)
class Comment:
    """What someone says about a moment in a card's track."""

    card: CardId
    song: int
    file: str
    """The first file of the take that was heard."""
    at: float
    """Seconds from the start of the demo, and so of the rough mix."""
    text: str


@dataclass(frozen=True)
class Retraction:
    comment: str
    """The id of its entry."""


@dataclass(frozen=True)
class TrackLevel:
    """A bandmate's level for a card's track, in place of the one that it was delivered with."""

    card: CardId
    song: int
    level: float


@dataclass(frozen=True)
class Instruments:
    """What the player owns, in their own words."""

    names: tuple[str, ...]


@dataclass(frozen=True)
class Drop:
    card: CardId
    song: int
    is_undone: bool = False
    """It takes an earlier drop back."""


@dataclass(frozen=True)
class SongFacts:
    song: int
    facts: Facts


@dataclass(frozen=True)
class SongChoice:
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
class Tracklist:
    """The band's own track list. An empty one goes back to the vote's."""

    songs: tuple[int, ...]


class Looker(StrEnum):
    HOST = "host"
    """The host of the web app, who took the player's seat."""
    BANDMATE = "bandmate"
    """A browser that held another player's seat."""
    BOTS = "bots"
    """A rehearsal, which shows the host every player's secrets."""
    COPY = "copy"
    """The host duplicated or downloaded the whole album."""


@dataclass(frozen=True)
class Look:
    """A mark, for the band to see, that someone else may have seen the player's secrets."""

    by: Looker


Talk = Comment | Retraction | TrackLevel
Body = (
    Delivery
    | Drop
    | SongFacts
    | SongChoice
    | Withdrawal
    | Away
    | Back
    | Ballot
    | Tracklist
    | Instruments
    | Look
    | Talk
)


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

    @property
    def format(self) -> int:
        match body := self.body:
            case Drop(is_undone=True) | Comment() | Retraction() | TrackLevel():
                return 3
            case Delivery():
                # A reader of format 1 makes no mixes, so with it nothing is replaced anyway.
                is_new = _mixing(body) not in ({}, {"replaces": ""})
            case SongFacts(_, facts):
                is_new = facts.melody is not None or facts.start is not None
            case _:
                is_new = isinstance(body, Instruments)
        return 2 if is_new else 1

    def encoded(self) -> bytes:
        head = {"format": self.format, "id": self.id, "serial": self.serial, "player": self.player}
        fields = head | {"time": self.time.isoformat()} | _fields(self.body, self.id)
        return f"{json.dumps(fields, indent=2)}\n".encode()

    @classmethod
    def decode(cls, content: bytes) -> Entry:
        """Read an entry's file. Raises ValueError for what is no whole entry."""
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
            plain = {name: getattr(body, name) for name in ("song", "file", "size", "note")}
            seen = {} if body.amendments is None else {"amendments": body.amendments}
            return {"kind": "delivery", "card": str(body.card), **plain, **seen, **_mixing(body)}
        case Instruments(names):
            return {"kind": "instruments", "names": names}
        case Drop(card, song, is_undone):
            undone = {"undone": True} if is_undone else {}
            return {"kind": "drop", "card": str(card), "song": song, **undone}
        case SongFacts(song, facts):
            known = {name: value for name, value in vars(facts).items() if value is not None}
            return {"kind": "song", "song": song, **known}
        case SongChoice(target, song, pay):
            return {"kind": "choice", "for": target, "song": song, "pay": pay.value}
        case Withdrawal(choice):
            return {"kind": "withdrawal", "choice": choice}
        case Away(first, last):
            return {"kind": "away", "from": first.isoformat(), "until": last.isoformat()}
        case Back(day):
            return {"kind": "back", "day": day.isoformat()}
        case Ballot(points):
            return {"kind": "ballot", "sealed": sealed(points, entry_id)}
        case Tracklist(songs):
            return {"kind": "tracklist", "songs": songs}
        case Look(by):
            return {"kind": "look", "by": by.value}
        case _:
            return _talk_fields(body)


def _talk_fields(body: Talk) -> dict[str, Any]:
    match body:
        case Comment():
            return {"kind": "comment", **vars(body), "card": str(body.card)}
        case Retraction(comment):
            return {"kind": "retraction", "comment": comment}
        case TrackLevel(card, song, level):
            return {"kind": "level", "card": str(card), "song": song, "level": level}


def _body(fields: dict[str, Any], entry_id: str) -> Body:
    match fields.get("kind"), fields:
        case "delivery", {
            "card": str(card),
            "song": int(song),
            "file": str(file),
            "size": int(size),
            "note": str(note),
        }:
            return _mixed(Delivery(CardId.parse(card), song, file, size, tidy(note)), fields)
        case "instruments", {"names": list(names)}:
            return Instruments(tuple(tidy(str(name)) for name in names))
        case "drop", {"card": str(card), "song": int(song)}:
            return Drop(CardId.parse(card), song, fields.get("undone") is True)
        case "song", {"song": int(song)}:
            return SongFacts(song, _facts(fields))
        case "choice", {"for": str(target), "song": int(song), "pay": str(pay)}:
            return SongChoice(target, song, Pay(pay))
        case "withdrawal", {"choice": str(choice)}:
            return Withdrawal(choice)
        case "away", {"from": str(first), "until": str(last)}:
            return Away(date.fromisoformat(first), date.fromisoformat(last))
        case "back", {"day": str(day)}:
            return Back(date.fromisoformat(day))
        case "ballot", {"sealed": str(text)}:
            return Ballot(unsealed(text, entry_id))
        case "tracklist", {"songs": list(songs)} if all(isinstance(s, int) for s in songs):
            return Tracklist(tuple(songs))
        case "look", {"by": str(by)}:
            return Look(Looker(by))
    return _talk(fields)


def _talk(fields: dict[str, Any]) -> Talk:
    match fields.get("kind"), fields:
        case "comment", {
            "card": str(card),
            "song": int(song),
            "file": str(file),
            "at": int(at) | float(at),
            "text": str(text),
        } if 0 <= at <= LATEST_START and len(tidy(text)) <= LONGEST_COMMENT:
            return Comment(CardId.parse(card), song, file, at, tidy(text))
        case "retraction", {"comment": str(comment)}:
            return Retraction(comment)
        case "level", {"card": str(card), "song": int(song), "level": int(level) | float(level)}:
            if is_level(level):
                return TrackLevel(CardId.parse(card), song, level)
    raise ValueError


def _mixing(delivery: Delivery) -> dict[str, Any]:
    """The fields that format 1 lacks, where they are set."""
    fields = {
        "more": delivery.more or None,
        "start": delivery.start or None,
        "level": delivery.level or None,
        "holds": delivery.holds and [str(card) for card in delivery.holds],
        "replaces": delivery.replaces,
    }
    return {name: value for name, value in fields.items() if value is not None}


def _mixed(delivery: Delivery, fields: dict[str, Any]) -> Delivery:
    holds, replaces, amendments = map(fields.get, ("holds", "replaces", "amendments"))
    try:
        delivery = replace(
            delivery,
            more=tuple((str(file), int(size)) for file, size in fields.get("more", ())),
            start=float(fields.get("start", 0)),
            level=float(fields.get("level", 0)),
            holds=None if holds is None else tuple(map(CardId.parse, holds)),
            replaces=None if replaces is None else tidy(replaces),
            amendments=None if amendments is None else int(amendments),
        )
    except (TypeError, AttributeError, OverflowError):
        raise ValueError from None
    if not (abs(delivery.start) <= LATEST_START and is_level(delivery.level)):
        raise ValueError
    return delivery


def _facts(fields: dict[str, Any]) -> Facts:
    texts = {k: tidy(str(fields[k])) for k in vars(Facts()) if k in fields and k != "files"}
    files = fields.get("files")
    return Facts(files=tuple(map(str, files)) if isinstance(files, list) else None, **texts)


def sealed(points: tuple[int, ...], entry_id: str) -> str:
    """Scramble a ballot. It stops a glance, and makes no claim to stop anyone who looks."""
    plain = bytes(points)
    return b64encode(_masked(plain + _check(plain), entry_id)).decode()


def unsealed(text: str, entry_id: str) -> tuple[int, ...]:
    """Read a scrambled ballot. Raises ValueError if it is damaged."""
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
