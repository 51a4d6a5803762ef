"""Delivered files: copying them into the folder, and finding those that a player may hear."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from companion.games.album.album import Album
from companion.games.album.record.entries import Delivery
from companion.games.album.rules.songs import existing
from companion.games.album.rules.state import Card
from companion.games.album.secrets import may_see
from generators.music.errors import CompanionError
from generators.music.typed_text import printable
from midi_out.files import replacing

TRACKS = "tracks"
_BLOCK = 1 << 20


@dataclass(frozen=True)
class Track:
    card: Card
    path: Path


def copy_in(album: Album, card: Card, source: Path) -> tuple[str, int]:
    """Its place and size. The name is new, since "fuzz bass.wav" would give a blind card away."""
    from companion.storage.outputs import file_name

    if not os.path.isfile(source):  # noqa: PTH113
        raise CompanionError(f"There is no file {source}. Check its name; zip a folder first.")
    suffix = source.suffix.lower() if re.fullmatch(r"\.\w{1,10}", source.suffix) else ""
    title = file_name(album.song(card.song).title[:40])
    name = (
        f"{TRACKS}/{card.song:02} {title} {file_name(str(card.id))} {os.urandom(3).hex()}{suffix}"
    )
    try:
        with source.open("rb") as original:
            if not (block := original.read(_BLOCK)):
                raise CompanionError(f"{source} is empty. Export it again, or let it finish.")
            with replacing(album.folder / name) as copy:
                while block:
                    copy.write(block)
                    block = original.read(_BLOCK)
                return name, copy.tell()
    except OSError as error:
        raise CompanionError(f"Cannot read {source}: {error.strerror}.") from None


def latest_file(album: Album, card: Card) -> Delivery | None:
    """A later delivery of a note alone does not take the file away."""
    return next((d for _, d in reversed(album.ledger.deliveries(card)) if d.file), None)


def arrived(album: Album, delivery: Delivery) -> Path | None:
    """The file, once the sync has brought all of it."""
    if Path(delivery.file).parent != Path(TRACKS):
        return None
    path = existing(album.folder, delivery.file)
    return path if path and path.stat().st_size >= delivery.size else None


def audible_tracks(album: Album, song: int, player: str | None) -> list[Track]:
    """The delivered files of a song that this player may hear, oldest card first."""
    return [
        Track(card, path)
        for card in album.state.cards
        if card.song == song and may_see(album, card, player)
        if (delivery := latest_file(album, card)) and (path := arrived(album, delivery))
    ]


def track_notices(album: Album) -> list[str]:
    """A delivered file is written once, so a copy of it means that someone edited it there."""
    names = []
    with suppress(OSError):
        names = sorted(os.listdir(album.folder / TRACKS))  # noqa: PTH208
    return [
        f"{printable(name)} in {album.folder / TRACKS} is a conflicted copy. Both are kept, and "
        "the original counts. To use the copy, deliver it again; then delete it."
        for name in names
        if re.search(r"(?i) [0-9a-f]{6}[ .(-].*conflict", name)
    ]
