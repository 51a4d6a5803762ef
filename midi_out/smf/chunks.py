"""The chunks of a Standard MIDI File, found even where their lengths are wrong."""

from __future__ import annotations

import re
import struct
from collections.abc import Sequence
from typing import NamedTuple

from generators.music.errors import CompanionError

LARGEST_FILE = 16 << 20
MOST_TRACKS = 10_000
"""Chunks of other kinds count too."""
END_OF_TRACK = b"\xff\x2f\x00"

_HEADER = b"MThd\0\0\0"
_TRACK = b"MTrk"
_XF_WORDS = b"XFKM"
"""Yamaha's chunk of words, which is laid out as a track is."""
_LONGEST_WRAPPING = 4096
"""RIFF and old Mac files put a header of their own before the MIDI file."""
_CHUNK_NAME = re.compile(rb"[A-Za-z][ -~]{3}")


class Chunks(NamedTuple):
    kind: int
    """The file's type: 0 is one track, 1 is tracks together, 2 is one after another."""
    division: int
    """Ticks in a quarter note, or with its top bit set, SMPTE frames and their parts."""
    tracks: list[bytes]
    mended: set[str]


def is_midi(content: bytes) -> bool:
    """Say whether these bytes start a MIDI file, bare or wrapped."""
    return _HEADER in content[:_LONGEST_WRAPPING]


def split_chunks(content: bytes) -> Chunks:
    """Find the header's values and each track's bytes. Raises CompanionError if there are none."""
    content = _unwrapped(content)
    size, kind, declared, division = struct.unpack_from(">LHHH", content, 4)
    tracks: list[bytes] = []
    words: list[bytes] = []
    mended = set()
    position = 8 + size if 6 < size <= content.find(_TRACK) - 8 else 14
    seen = 0
    while position < len(content):
        if (seen := seen + 1) > MOST_TRACKS:
            raise CompanionError(f"it has over {MOST_TRACKS:,} tracks. Save fewer of them")
        start, end = position + 8, _declared_end(content, position)
        if content.startswith(_TRACK, position) and start <= len(content):
            if not _ends_well(content, end):
                end = _next_track(content, start)
                mended.add("a track had the wrong length")
            tracks.append(content[start:end])
        elif content.startswith(_XF_WORDS, position) and end <= len(content):
            words.append(content[start:end])
        elif content.startswith(_HEADER, position) and tracks:
            mended.add("a second file at the end was skipped")
            break
        else:
            if not _is_chunk(content, position):
                end = _next_track(content, position + 1)
            mended.add("data that is not music was skipped")
        position = end
    if not tracks:
        raise CompanionError("it has no tracks. Save it again from the program that made it")
    if len(tracks) != declared or kind > 2 or (kind == 0 and len(tracks) > 1):
        mended.add("the header was wrong about the tracks")
    return Chunks(kind, division, tracks + words, mended)


def join_chunks(resolution: int, tracks: Sequence[bytes]) -> bytes:
    """Make a type 1 file of tracks' bytes. `resolution` is the ticks in a quarter note."""
    header = b"MThd" + struct.pack(">LHHH", 6, 1, len(tracks), resolution)
    return header + b"".join(_TRACK + len(track).to_bytes(4) + track for track in tracks)


def _unwrapped(content: bytes) -> bytes:
    """The MIDI file itself, from its header on."""
    if not is_midi(content):
        raise CompanionError("it is not a MIDI file. Save the music as a Standard MIDI File (.mid)")
    start = content.index(_HEADER)
    end = len(content)
    if content.startswith(b"RIFF") and content[start - 8 : start - 4] == b"data":
        end = start + (int.from_bytes(content[start - 4 : start], "little") or end)
    if len(inner := content[start:end]) < 14:
        raise CompanionError("it breaks off in its header. Copy or save it again")
    return inner


def _declared_end(content: bytes, position: int) -> int:
    return position + 8 + int.from_bytes(content[position + 4 : position + 8])


def _is_chunk(content: bytes, position: int) -> bool:
    has_name = _CHUNK_NAME.match(content, position) is not None
    return has_name and _declared_end(content, position) <= len(content)


def _ends_well(content: bytes, end: int) -> bool:
    """Whether a track can really end where it says that it does."""
    if end >= len(content):
        return end == len(content)
    is_closed = content.startswith(END_OF_TRACK, end - len(END_OF_TRACK))
    return is_closed or content.startswith(_TRACK, end) or _is_chunk(content, end)


def _next_track(content: bytes, start: int) -> int:
    found = content.find(_TRACK, start)
    return found if found >= 0 else len(content)
