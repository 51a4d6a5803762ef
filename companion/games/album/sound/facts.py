"""What a song knows of itself: what the band has said, else what its name says, else its demo."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from companion.games.album.album import Album
from companion.games.album.folder.machine import cache_path
from companion.games.album.rules.songs import PoolSong
from companion.games.album.sound.names import with_name_facts
from companion.storage.files import write_file
from companion.wording import listed
from generators.music.errors import CompanionError

FACTS = ("key", "tempo", "meter", "chords")
_VERSION = 3
"""Of what is found and how. A new one leaves the cache behind."""


@dataclass(frozen=True)
class DemoFacts:
    """What listening to a demo gave. Bars count from 1, and notes are MIDI numbers."""

    key: str
    tempo: str
    meter: str
    chords: str
    """Its first lines."""
    bar_seconds: tuple[float, ...]
    """When each bar starts."""
    opening: tuple[int, ...] = ()
    """The tune's first notes, where it could be told apart."""
    peak: tuple[int, ...] = ()
    """Its highest note, and that note's bar."""
    register: tuple[int, ...] = ()
    """The lowest and the highest of the notes that it mostly uses."""
    has_drums: bool = False


@dataclass(frozen=True)
class KnownFacts:
    song: PoolSong
    """With every fact that is known filled in."""
    sources: tuple[tuple[str, str], ...]
    """Each fact that nobody typed, with where it was found: "name" or "demo"."""
    found: DemoFacts | None

    @property
    def caveat(self) -> str:
        """Say which facts were found, and where. Empty if the band gave them all."""
        places = {"name": "read from the song's name", "demo": "heard in the demo"}
        parts = [
            f"{listed(facts)} as {words}"
            for place, words in places.items()
            if (facts := [fact for fact, source in self.sources if source == place])
        ]
        return f"{'; '.join(parts).capitalize()}, until someone corrects it." if parts else ""


def known(album: Album, number: int) -> KnownFacts:
    """Gather a song's facts. The first call on a machine takes a second to listen to the demo."""
    told = album.song(number)
    song = with_name_facts(told)
    sources = [(fact, "name") for fact in FACTS if getattr(song, fact) != getattr(told, fact)]
    if found := _found(album.demos(song), song):
        heard = {f: getattr(found, f) for f in FACTS if getattr(found, f) and not getattr(song, f)}
        song = replace(song, **heard)
        sources += [(fact, "demo") for fact in heard]
    return KnownFacts(song, tuple(sources), found)


def _found(demos: list[Path], song: PoolSong) -> DemoFacts | None:
    """None for a demo that is not here, or holds no music that can be read."""
    if not demos:
        return None
    with suppress(OSError):
        stat, told = demos[0].stat(), replace(song, id=0, title="", files=(), melody="")
        key = _VERSION, demos[0].resolve(), stat.st_size, stat.st_mtime_ns, told
        cache = cache_path(key, ".json")
        with suppress(OSError, ValueError, TypeError, AttributeError):
            stored: dict[str, Any] = json.loads(cache.read_bytes())
            stored |= {name: tuple(got) for name, got in stored.items() if isinstance(got, list)}
            return DemoFacts(**stored) if stored else None
        from companion.games.album.sound.listening import findings

        with demos[0].open("rb") as file:  # one that cannot be fetched now is tried again
            file.read(1)
        stored = {}
        with suppress(CompanionError):
            stored = findings(demos[0], song)
        with suppress(CompanionError):  # it is only a cache
            write_file(cache, json.dumps(stored).encode())
        return DemoFacts(**stored) if stored else None
    return None
