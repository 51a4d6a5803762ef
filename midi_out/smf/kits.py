"""Which parts of a file are drum kits. General MIDI says channel 10, but many files do not."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import median

from generators.music.errors import CompanionError
from generators.music.messages import (
    CHANNELS,
    CONTROL,
    DRUM_CHANNEL,
    PROGRAM,
    SYSEX,
    Controller,
    kind_of,
)
from generators.music.performance import PlayedNote, Track
from generators.music.sounds import KICKS, SNARES
from midi_out.smf.file_parts import Origin

NO_DRUMS = "none"

_GS = re.compile(rb"\xf0\x41.\x42\x12", re.DOTALL)
_GS_RHYTHM_PART = re.compile(rb"\xf0\x41.\x42\x12\x40([\x10-\x1f])\x15([\0-\2])", re.DOTALL)
_GS_PARTS = (9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 13, 14, 15)
"""The channel of each of Roland's blocks."""
_XG_PART_MODE = re.compile(rb"\xf0\x43[\x10-\x1f]\x4c\x08([\0-\x0f])\x07([\0-\5])")
_GM2_KITS, _GM2_MELODIC, _XG_KITS = 120, 121, (126, 127)
"""Banks. In a GS file the last two hold the pitched sounds of Roland's older modules."""
_KIT_PROGRAMS = frozenset((0, 1, 8, 16, 24, 25, 32, 40, 48))

_KIT_NAME = re.compile(
    r"(?i)drum|\bdrms?\b|\bkit\b|\bperc(ussion|s)?\b|percusi|\bkick|snare|hi.?hat|\bhats?\b"
    r"|cymbal|\btoms\b|\bclaps?\b|shaker|tambourine|\bcongas?\b|\bbongos?\b|cowbell"
    r"|batt?er[ií][ae]|schlagzeug|trumm|ドラム|барабан|ударн|架子鼓"
)
_PITCHED_NAME = re.compile(r"(?i)steel|hang|tongue|tuned|pitched|melod|organ|(&|\band|\bn)\W*bass")

_CYMBALS = frozenset((22, 26, 42, 44, 46, 51, 53, 59))
"""What keeps time. Roland's pads send 22 and 26 for the hi-hat's edge."""
_KIT = frozenset((22, 26, *range(35, 60), 69, 70, 82))
_FEWEST_HITS = 16
_IN_THE_KIT, _IN_THE_BEAT, _OF_EACH = 0.9, 0.7, 0.04
"""Shares of a part's notes: on a kit at all; on kick, snare and cymbals; on each of those."""
_MUDDY = 0.08
"""This share of a kit's hits come with another that, as a pitch, no bass or left hand would add."""
_CONSONANT = frozenset((0, 5, 7))
_C_AND_F_SHARP = 0.15
"""Or kick and closed hi-hat each have this share, which as pitches are a tritone apart."""


def find_kits(
    parts: Mapping[Origin, Track], resolution: int, drums: str | None
) -> tuple[set[Origin], list[str]]:
    """Find the parts that play drums, and a phrase for each that only its notes gave away.

    `drums` names tracks or channels, with commas between, in place of any guess from names and
    notes. "none" says that no part is drums, not even on channel 10.
    """
    played = {origin: track for origin, track in parts.items() if track.notes}
    if drums is not None and drums.strip().casefold() == NO_DRUMS:
        return set(), []
    declared = _declared(parts)
    kits = {
        origin for origin in played if declared.get(origin.socket, origin.channel == DRUM_CHANNEL)
    }
    if drums is not None:
        return kits.union(*(_called(played, word) for word in _words(played, drums))), []
    notices = []
    for origin, track in played.items():
        if origin in kits or origin.socket in declared or not _has_a_kits_program(track):
            continue
        if _KIT_NAME.search(origin.name) and not _PITCHED_NAME.search(origin.name):
            kits.add(origin)
        elif _plays_a_beat(track.notes, resolution):
            kits.add(origin)
            notices.append(
                f"{track.name!r} was taken for drums by its notes; ‹drums› overrules that"
            )
    return kits, notices


def _declared(parts: Mapping[Origin, Track]) -> dict[tuple[int, int | None], bool]:
    """Whether the file sets a port's channel to drums, for each that it says anything about."""
    said: dict[tuple[int, int | None], bool] = {}
    system = [
        (origin.port, message)
        for origin, track in parts.items()
        for _, message in track.events
        if message[0] == SYSEX
    ]
    kit_banks = (_GM2_KITS, *(() if any(_GS.match(m) for _, m in system) else _XG_KITS))
    for origin, track in parts.items():
        first_note = track.notes[0].start if track.notes else track.events[-1].tick
        for tick, message in track.events:
            if tick > first_note:
                break
            if kind_of(message) == CONTROL and message[1] == Controller.BANK:
                if message[2] in kit_banks:
                    said[origin.socket] = True
                elif message[2] == _GM2_MELODIC and origin.channel == DRUM_CHANNEL:
                    said[origin.socket] = False
    for port, message in system:
        if match := _GS_RHYTHM_PART.match(message):
            said[port, _GS_PARTS[match[1][0] & 0x0F]] = any(match[2])
        elif match := _XG_PART_MODE.match(message):
            said[port, match[1][0]] = any(match[2])
    return {at: is_kit for at, is_kit in said.items() if is_kit or at[1] == DRUM_CHANNEL}


def _has_a_kits_program(track: Track) -> bool:
    """A part called Percussion that asks for a marimba is a marimba."""
    return all(m[1] in _KIT_PROGRAMS for _, m in track.events if kind_of(m) == PROGRAM)


def _plays_a_beat(notes: Sequence[PlayedNote], resolution: int) -> bool:
    """Whether short notes keep to General MIDI's kick, snare and cymbals, as no bass line does."""
    counts = Counter(note.pitch for note in notes)

    def share(pitches: frozenset[int]) -> float:
        return sum(counts[pitch] for pitch in pitches) / len(notes)

    shares = [share(group) for group in (KICKS, SNARES, _CYMBALS)]
    if len(notes) < _FEWEST_HITS or share(_KIT) < _IN_THE_KIT:
        return False
    if sum(shares) < _IN_THE_BEAT or min(shares) < _OF_EACH:
        return False
    if median(note.end - note.start for note in notes) > resolution / 2:
        return False
    muddy = sum(
        after.start - note.start <= resolution / 16
        and abs(after.pitch - note.pitch) % 12 not in _CONSONANT
        for note, after in pairwise(notes)
    )
    is_tritone = min(counts[36], counts[42]) >= _C_AND_F_SHARP * len(notes)
    return is_tritone or muddy >= _MUDDY * len(notes)


def _words(parts: Mapping[Origin, Track], typed: str) -> list[str]:
    """A name may itself hold a comma."""
    is_one = any(track.name.casefold() == typed.strip().casefold() for track in parts.values())
    return [word.strip() for word in ([typed] if is_one else typed.split(","))]


def _called(parts: Mapping[Origin, Track], word: str) -> list[Origin]:
    """A whole name beats a channel's number, which beats part of a name."""
    wanted = word.casefold()
    found = [origin for origin, track in parts.items() if track.name.casefold() == wanted]
    if not found and wanted in map(str, range(1, CHANNELS + 1)):
        found = [origin for origin in parts if origin.channel == int(wanted) - 1]
        if found or int(wanted) - 1 == DRUM_CHANNEL:
            return found
    elif not found and wanted:
        found = [origin for origin, track in parts.items() if wanted in track.name.casefold()]
    if not found:
        there = ", ".join(f"{t.name!r} (channel {(o.channel or 0) + 1})" for o, t in parts.items())
        raise CompanionError(
            f"‹drums› {word!r} is no track or channel that plays. Choose from "
            f"{there or 'nothing'}, or say {NO_DRUMS}"
        )
    return found
