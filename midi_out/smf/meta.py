"""Meta events: what a MIDI file says beside its notes."""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import IntEnum

from generators.music.hook_track import Statement
from generators.music.pitch import MOST_ACCIDENTALS, Key, Mode, NoteName

META = 0xFF


class Meta(IntEnum):
    SEQUENCE_NUMBER = 0x00
    TEXT = 0x01
    TRACK_NAME = 0x03
    INSTRUMENT_NAME = 0x04
    LYRIC = 0x05
    MARKER = 0x06
    CUE = 0x07
    DEVICE_NAME = 0x09
    CHANNEL_PREFIX = 0x20
    PORT = 0x21
    END_OF_TRACK = 0x2F
    TEMPO = 0x51
    SMPTE_OFFSET = 0x54
    METER = 0x58
    KEY = 0x59
    PRIVATE = 0x7F


_MODE_NOTE = b"\x7dmode "
"""Starts our private event. 7D is the maker's number that is set aside for everyone's use."""
_HOOK_NOTE = b"\x7dhook"
_HOOK = re.compile(re.escape(_HOOK_NOTE) + rb"(?: \d{1,9}:\d{1,3})+")


def key_events(key: Key) -> list[tuple[Meta, bytes]]:
    """Give the key signature, and for a mode, which MIDI cannot name, a private event."""
    if abs(key.signature) > MOST_ACCIDENTALS:
        key = Key.of(key.tonic.pitch_class, key.mode)
    events = [(Meta.KEY, bytes((key.signature & 0xFF, key.mode.has_minor_third)))]
    if key.mode not in (Mode.MAJOR, Mode.MINOR):
        events.append((Meta.PRIVATE, _MODE_NOTE + str(key.mode).encode()))
    return events


def sharps_in(signature: bytes) -> int:
    """Count the sharps in a key signature event's data. Flats are negative."""
    return int.from_bytes(signature[:1], signed=True)


def key_from(signature: bytes, private: list[bytes]) -> Key:
    """Read a key from a signature's data and the private events' data: `key_events` inverted."""
    named = (mode for mode in Mode if _MODE_NOTE + str(mode).encode() in private)
    mode = next(named, Mode.MINOR if signature[1] else Mode.MAJOR)
    return Key(NoteName(sharps_in(signature) + mode.value), mode)


def hook_data(statement: Statement) -> bytes:
    """Give the data of a private event that holds the hook, for a take in which it is not heard."""
    return _HOOK_NOTE + b"".join(b" %d:%d" % note for note in zip(*statement, strict=True))


def hook_from(private: Iterable[bytes]) -> tuple[Statement, ...]:
    """Read the hook's statements from the private events' data: `hook_data` inverted."""
    found = []
    for data in filter(_HOOK.fullmatch, private):
        numbers = tuple(map(int, re.findall(rb"\d+", data)))
        found.append(Statement(starts=numbers[::2], pitches=numbers[1::2]))
    return tuple(found)
