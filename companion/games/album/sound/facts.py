"""A song's key, tempo, meter and chords.

What was last said of it, in the album or beside the demo, comes first, then what the song's name
says, and last what is heard in the demo.
"""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from companion.games.album.album import Album
from companion.games.album.demo_corrections import pass_on, up_to_date
from companion.games.album.folder.machine import cache_path
from companion.games.album.rules.songs import PoolSong
from companion.games.album.sound.listening import findings, in_force
from companion.games.album.sound.names import named
from companion.storage.files import write_file
from companion.wording import listed
from generators.music.chart import parse_chart
from generators.music.errors import CompanionError

FACTS = ("key", "tempo", "meter", "chords")
_VERSION = 5
"""Of what is found and how. A new one leaves the cache behind."""


@dataclass(frozen=True)
class DemoFacts:
    """What listening to a demo gave. Bars count from 1, and notes are MIDI numbers."""

    key: str
    tempo: str
    meter: str
    chords: str
    """Of its first bars."""
    bar_seconds: tuple[float, ...]
    """When each bar starts."""
    opening: tuple[int, ...] = ()
    """The tune's first notes, where it could be told apart."""
    peak: tuple[int, ...] = ()
    """Its highest note, and that note's bar."""
    register: tuple[int, ...] = ()
    """The lowest and the highest of the notes that it mostly uses."""
    has_drums: bool = False
    is_loop: bool = False
    """Whether `chords` go round and round to the end."""
    chart_start: int = 1
    """The bar in which they start."""
    unsure: tuple[str, ...] = ()
    """Those of `FACTS`, and "first bar", that are only a guess. The first matters most."""
    given: dict[str, str] = field(default_factory=dict)
    """The corrections that it was heard with, as they are typed."""


@dataclass(frozen=True)
class KnownFacts:
    song: PoolSong
    """With every fact that was given, or heard with confidence, filled in."""
    sources: tuple[tuple[str, str], ...]
    """Each fact that nobody typed, with where it was found: "name" or "demo"."""
    found: DemoFacts | None

    @property
    def guessed(self) -> PoolSong:
        """The song with the guesses filled in too."""
        return replace(self.song, **self._guesses)

    @property
    def caveat(self) -> str:
        """Say which facts were found and where, and whether the demo has another tempo."""
        places = {"name": "read from the song's name", "demo": "heard in the demo"}
        parts = [
            f"{listed(facts)} as {words}"
            for place, words in places.items()
            if (facts := [fact for fact, source in self.sources if source == place])
        ]
        said = [f"{'; '.join(parts).capitalize()}, until someone corrects it."] if parts else []
        found, tempo = self.found, self.song.tempo
        if (
            found
            and tempo
            and "tempo" not in found.given
            and abs(float(tempo) - float(found.tempo)) > 1
        ):
            said.append(f"The demo keeps to its own {found.tempo} bpm, and so do its sketches.")
        return " ".join(said)

    @property
    def doubt(self) -> str:
        """Say what is only a guess, and ask for the correction that would help most."""
        if not (self.found and self.found.unsure):
            return ""
        guesses = replace(PoolSong(0, ""), **self._guesses).facts_line
        request = f"Please listen to the demo, and give the song its {self.found.unsure[0]}."
        return f"{guesses}: only a guess. {request}" if guesses else request

    @property
    def chart(self) -> str:
        """The chords, with a remark if they are a guess, or are not all of the song's."""
        chords, found = self.guessed.chords, self.found
        if not (found and chords) or chords != found.chords:
            return chords
        shown, whole = len(parse_chart(chords)), len(found.bar_seconds)
        last, remarks = found.chart_start + shown - 1, []
        if "chords" in self._guesses:
            remarks.append("only a guess")
        if last < whole and found.is_loop:
            remarks.append("repeated to the end")
        elif last < whole:
            chords += " …"
            remarks.append(f"bars {found.chart_start} to {last} of {whole}")
        return f"{chords} ({'; '.join(remarks)})" if remarks else chords

    @property
    def bar_seconds(self) -> tuple[float, ...]:
        """When each bar starts, if that can be relied on."""
        is_sure = self.found and not {"tempo", "meter", "first bar"} & set(self.found.unsure)
        return self.found.bar_seconds if self.found and is_sure else ()

    @property
    def bars_shown(self) -> int:
        """How many bars can be counted off in `chart`, from bar 1."""
        chords = self.guessed.chords
        return (
            len(parse_chart(chords)) if chords and self.found and self.found.chart_start == 1 else 0
        )

    @property
    def _guesses(self) -> dict[str, Any]:
        unsure = self.found.unsure if self.found else ()
        return {fact: getattr(self.found, fact) for fact in FACTS if fact in unsure}


def known(album: Album, number: int, told: PoolSong | None = None) -> KnownFacts:
    """Gather a song's facts. The first call on a machine takes a second to listen to the demo.

    `told` is the song with facts that the album has yet to keep.
    """
    is_kept = told is None
    told = told or up_to_date(album, album.song(number))
    song = named(album, told)
    found = _found(album.demos(song), song)
    if is_kept and pass_on(album, album.song(number), found.given if found else {}):
        return known(album, number, up_to_date(album, album.song(number)))
    sources = [(fact, "name") for fact in FACTS if getattr(song, fact) != getattr(told, fact)]
    if found:
        for fact in FACTS:
            if getattr(found, fact) and not getattr(song, fact) and fact not in found.unsure:
                song = replace(song, **{fact: getattr(found, fact)})
                if fact not in found.given:
                    sources.append((fact, "demo"))
    return KnownFacts(song, tuple(sources), found)


def _found(demos: list[Path], song: PoolSong) -> DemoFacts | None:
    """None for a demo that is not here, or holds no music that can be read."""
    if not demos:
        return None
    with suppress(OSError, CompanionError):
        stat = demos[0].stat()
        file_facts = demos[0].resolve(), stat.st_size, stat.st_mtime_ns
        cache = cache_path((_VERSION, file_facts, in_force(demos[0], song)), ".json")
        with suppress(OSError, ValueError, TypeError, AttributeError):
            stored: dict[str, Any] = json.loads(cache.read_bytes())
            stored |= {name: tuple(got) for name, got in stored.items() if isinstance(got, list)}
            return DemoFacts(**stored) if stored else None

        with demos[0].open("rb") as file:  # one that cannot be fetched now is tried again
            file.read(1)
        stored = {}
        with suppress(CompanionError):
            stored = findings(demos[0], song)
        with suppress(CompanionError):  # it is only a cache
            write_file(cache, json.dumps(stored).encode())
        return DemoFacts(**stored) if stored else None
    return None
