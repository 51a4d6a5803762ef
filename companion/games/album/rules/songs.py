"""A song of the pool, and the facts that are known of it."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from companion.games.album.rules.quoting import tidy
from companion.games.players import unaccented
from companion.wording import listed
from generators.music.chart import chart_text, read_chart
from generators.music.errors import CompanionError
from generators.music.meter import Meter, parse_tempo
from generators.music.pitch import Key
from generators.music.times import parse_start
from generators.music.typed_melody import parse_melody
from generators.music.typed_text import near_words
from midi_out.smf import MIDI_SUFFIXES

LONGEST_TITLE = 200
MELODIES = "melodies"
"""The album's folder for melodies that were given as files."""


@dataclass(frozen=True)
class Facts:
    """None leaves a fact as it is, and an empty one is forgotten."""

    title: str | None = None
    files: tuple[str, ...] | None = None
    key: str | None = None
    tempo: str | None = None
    meter: str | None = None
    chords: str | None = None
    melody: str | None = None
    start: str | None = None

    def checked(self, song: PoolSong | None = None, notices: list[str] | None = None) -> Facts:
        """Return the facts in the spelling that is stored, or raise CompanionError.

        Chords are read in the key and meter given here, or else the song's. `notices` gains a line
        for whatever could have been read in two ways.
        """

        title = self.title and tidy(self.title)
        if title is not None and not 0 < len(title) <= LONGEST_TITLE:
            raise CompanionError(f"A title has 1 to {LONGEST_TITLE} characters.")
        known = (song or PoolSong(0, "")).knowing(self)
        key = Key.parse(known.key) if known.key else None
        meter = Meter.parse(known.meter) if known.meter else None
        reading = read_chart(self.chords, key, meter) if self.chords else None
        if reading and notices is not None:
            notices += reading.notices
        if self.melody and not self.melody.startswith(f"{MELODIES}/"):
            parse_melody(self.melody, meter or Meter())
        return replace(
            self,
            title=title,
            key=self.key and str(key),
            tempo=self.tempo and f"{parse_tempo(self.tempo):g}",
            meter=self.meter and str(meter),
            chords=chart_text(reading.chart) if reading else self.chords,
            melody=self.melody and tidy(self.melody),
            start=self.start and f"{parse_start(self.start):g}",
        )


@dataclass(frozen=True)
class PoolSong:
    id: int
    """Its place in the pool, from 1, which stays when others come and go."""
    title: str
    files: tuple[str, ...] = ()
    """The demo, in each form that there is, relative to the album's folder."""
    key: str = ""
    tempo: str = ""
    meter: str = ""
    chords: str = ""
    melody: str = ""
    """Typed notes from bar 1, or a file in `MELODIES`."""
    start: str = ""
    """Seconds into a recorded demo at which bar 1 begins."""

    def knowing(self, facts: Facts) -> PoolSong:
        return replace(self, **{k: v for k, v in vars(facts).items() if v is not None})

    @property
    def facts_line(self) -> str:
        return ", ".join(filter(None, (self.key, self.tempo and f"{self.tempo} bpm", self.meter)))

    def demos(self, folder: Path) -> list[Path]:
        """List the demo's files that are on this machine, MIDI first."""
        found = filter(None, (existing(folder, name) for name in self.files))
        return sorted(found, key=lambda path: path.suffix.lower() not in MIDI_SUFFIXES)


def existing(folder: Path, name: str) -> Path | None:
    """Find a file in the folder, even if a sync has changed how its accents are stored."""
    spellings = (name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name))
    return next((folder / s for s in spellings if os.path.exists(folder / s)), None)  # noqa: PTH110


def relative(path: Path, folder: Path) -> str:
    """Name a file as the album stores it: from the folder, and with / on every system."""
    try:
        return Path(os.path.relpath(path.parent.resolve() / path.name, folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return path.resolve().as_posix()


def split_at_commas(songs: Sequence[PoolSong], typed: str) -> list[str]:
    """Split a list in which each item starts with a song, whose title may hold a comma."""
    titles = sorted((song.title for song in songs), key=len, reverse=True)
    whole = "|".join(re.escape(title) for title in titles if re.search("[,;]", title))
    item = rf"(?i)(?=[^\s,;])(?:{whole})?[^,;]*"
    return [found.strip() for found in re.findall(item, tidy(typed))]


def find_song(songs: Sequence[PoolSong], typed: str) -> PoolSong:
    """Find a song by its number, its title, or a part of the title that no other has."""
    text = tidy(typed).casefold()
    number = int(text) if text.isdecimal() and len(text) < 3 else 0
    found = [song for song in songs if song.id == number]
    found = found or [song for song in songs if song.title.casefold() == text]
    if not found and text and not text.isdecimal():
        found = [song for song in songs if unaccented(text) in unaccented(song.title)]
    if len(found) == 1:
        return found[0]
    if found:
        names = listed([f"{song.id} {song.title}" for song in found[:4]])
        raise CompanionError(f"'{tidy(typed)}' fits several songs, such as {names}. Give a number.")
    titles = {song.title.casefold(): song.title for song in songs}
    near = [] if text.isdecimal() else near_words(text, titles, 0.6)
    advice = (
        f"Did you mean '{titles[near[0]]}'?" if near else f"Give 1 to {songs[-1].id}, or a title."
    )
    raise CompanionError(f"There is no song '{tidy(typed)}'. {advice}")
