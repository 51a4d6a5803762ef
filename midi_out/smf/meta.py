"""Meta events: what a MIDI file says beside its notes."""

from __future__ import annotations

import codecs
import re
import unicodedata
from contextlib import suppress
from enum import IntEnum

from generators.music.pitch import MOST_ACCIDENTALS, Key, Mode, NoteName

META = 0xFF


class Meta(IntEnum):
    SEQUENCE_NUMBER = 0x00
    TEXT = 0x01
    TRACK_NAME = 0x03
    INSTRUMENT_NAME = 0x04
    LYRIC = 0x05
    MARKER = 0x06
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

LONGEST_NAME = 1000
"""In bytes. What runs on after this is a program's data, not a name."""

# Each encoding, with what gives it away. Western text has its odd accent among plain letters;
# the others have whole words of high bytes.
_SIGNS = (
    ("cp932", re.compile(rb"(?<![A-Za-z])[\x81-\x9f][\x40-\xfc](?:[\x81-\x9f\xe0-\xea]|[ \d]|$)")),
    ("cp1251", re.compile(rb"[\xc0-\xff][\xe0-\xff]{2}")),
    ("gb2312", re.compile(rb"(?:[\xb0-\xf7][\xa1-\xfe]){2}")),
)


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


def file_text(data: bytes) -> str:
    """Decode a name, which never says its encoding, to one line that is safe to print.

    Beyond UTF-8 and UTF-16, the encoding is a best guess.
    """
    line = " ".join(_characters(data[:LONGEST_NAME], len(data) <= LONGEST_NAME).split())
    return "".join(c for c in line if unicodedata.category(c) not in ("Cc", "Cs")).strip()


def lyric_text(data: bytes) -> str:
    """Decode a syllable like a name, but keep the spaces and line ends around it."""
    text = file_text(data)
    before, after = (
        re.sub(rb"[^ \r\n]", b"", edge).decode()
        for edge in (data[: len(data) - len(data.lstrip())], data[len(data.rstrip()) :])
    )
    return before + text + after if text else before


def _characters(data: bytes, is_whole: bool) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    data = data.rstrip(b"\0").removeprefix(codecs.BOM_UTF8)
    for encoding in ("utf-8", *(name for name, sign in _SIGNS if sign.search(data))):
        with suppress(UnicodeDecodeError):
            return codecs.getincrementaldecoder(encoding)().decode(data, final=is_whole)
    return data.decode("cp1252", "replace")
