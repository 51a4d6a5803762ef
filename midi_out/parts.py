"""The parts of a performance, and what musicians call them."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from generators.music import messages
from generators.music.errors import CompanionError
from generators.music.performance import Performance
from generators.music.score import MELODY, OTHER_PART_NAMES, Role

_ROLES = {role.value: role for role in Role}
"""A file has only its tracks' names to go by..."""
_SOMEONES_VERSE = re.compile(r"Verse \d+ \((.+)\)")
"""...and its markers, which name the players whose tracks have the tune."""


class PerformedPart(NamedTuple):
    name: str
    channels: frozenset[int]
    has_notes: bool
    """A file may keep the settings of other parts in a track of their own."""
    role: Role = Role.COMPING

    @property
    def is_drums(self) -> bool:
        return self.channels == {messages.DRUM_CHANNEL}


def parts_of(performance: Performance) -> tuple[PerformedPart, ...]:
    """List a performance's parts. Tracks of one name are one part."""
    sent: dict[str, set[bytes]] = {}
    for track in performance.tracks:
        sent.setdefault(track.name, set()).update(message for _, message in track.events)
    roles = {track.name: track.role for track in performance.tracks}
    verses = (_SOMEONES_VERSE.fullmatch(marker.name) for marker in performance.markers)
    named = {verse[1].casefold(): Role.HOOK for verse in verses if verse} | _ROLES
    played = tuple(
        PerformedPart(
            name,
            frozenset(n for n in map(messages.channel_of, distinct) if n is not None),
            any(map(messages.starts_note, distinct)),
            roles[name] or named.get(name.casefold(), Role.COMPING),
        )
        for name, distinct in sent.items()
    )
    sounds = (part.name for part in performance.recorded if part.name not in sent)
    return (*played, *(PerformedPart(name, frozenset(), True) for name in sounds))


def only_parts(performance: Performance, names: Collection[str]) -> Performance:
    """Keep the parts of these names, and any track that only holds settings."""
    parts = part_names(parts_of(performance))
    return replace(
        performance,
        tracks=tuple(t for t in performance.tracks if t.name in names or t.name not in parts),
        recorded=tuple(part for part in performance.recorded if part.name in names),
    )


def part_names(parts: Iterable[PerformedPart]) -> list[str]:
    """List the names of the parts that have notes."""
    return [part.name for part in parts if part.has_notes]


def part_words(*typed: str) -> tuple[str, ...]:
    """The words of lists such as "hook, bass", in order."""
    return tuple(word.strip() for text in typed for word in text.split(",") if word.strip())


def parts_called(parts: Sequence[PerformedPart], typed: Iterable[str]) -> list[str]:
    """Name the parts that these words stand for. A word that stands for none is passed over."""
    return list(dict.fromkeys(name for word in typed for name in _called(parts, word)))


def find_parts(performance: Performance, typed: Sequence[str]) -> list[str]:
    """Name the performance's parts that these words stand for, as `find_among` does."""
    return find_among(parts_of(performance), typed)


def find_among(parts: Sequence[PerformedPart], typed: Sequence[str]) -> list[str]:
    """Name the parts that these words stand for. A word that stands for none is an error."""
    for word in typed:
        if not _called(parts, word):
            there = ", ".join(repr(name) for name in part_names(parts))
            raise CompanionError(f"There is no part called {word!r}. The parts are {there}.")
    return parts_called(parts, typed)


def melody_parts(parts: Iterable[PerformedPart]) -> list[str]:
    """Name what one voice can play: the hook and the lead, which never overlap."""
    return part_names(part for part in parts if part.role.is_melody)


def _called(parts: Sequence[PerformedPart], typed: str) -> list[str]:
    """A whole name beats a role, such as comping, which beats part of a name."""
    wanted, names = typed.strip().casefold(), part_names(parts)
    if exact := [name for name in names if name.strip().casefold() == wanted]:
        return exact
    if in_role := _in_role(parts, wanted):
        return in_role
    within = [name for name in names if wanted and wanted in name.casefold()]
    return within or _in_role(parts, OTHER_PART_NAMES.get(wanted, ""))


def _in_role(parts: Sequence[PerformedPart], word: str) -> list[str]:
    if word == MELODY:
        return melody_parts(parts)
    played = (part for part in parts if part.channels)  # a track of sound has no role
    return part_names(p for p in played if (Role.DRUMS if p.is_drums else p.role).value == word)
