"""A record's `track-1:` headers, one for each of the song's tracks.

    track-1: name Vocal; file Rain tracks/Vocal.m4a; level -3; seconds 41.2; key G major;
             tempo 96; meter 4/4; over verse-1 (8) 0 21.7 2.3, chorus-1 (8) 21.7 41.2 22.3 +2

Each piece after `over` has its section and that section's bars, and then the seconds of the file
at which the piece starts, ends and has the section's first bar line. "chorus-1/2" is the second
playing of that chorus, and "+2" says that it sounded two semitones above the song's key. A muted
track has "level off", or "level -3 off".
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from urllib.parse import unquote

from companion.storage.records import Record
from generators.music.decibels import is_level
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.pitch import Key
from generators.music.song_track import MOST_TRACKS, SongTrack, TrackPiece

_HEADER = re.compile(r"track-[0-9]{1,4}")
_FIELDS = ("name", "file", "level", "replaces", "seconds", "key", "tempo", "meter", "over")
_SECONDS = r"(-?[0-9]{1,5}(?:\.[0-9]{1,9})?)"
_PIECE = re.compile(
    rf"([a-z-]+[0-9]{{1,4}})(?:/([0-9]{{1,4}}))? \(([0-9]{{1,4}})\) "
    rf"{_SECONDS} {_SECONDS} {_SECONDS}(?: ([-+][0-9]{{1,2}}))?"
)
_MOST_SECONDS, _MOST_TEMPO = 100_000, 1000
_NOT_KEPT = re.compile(r"[;%]|[^\S ]|(?<= ) |[\u0300-\u036f]")
"""What would end a file's field, or be tidied away when the record is read."""


def is_track_header(header: str) -> bool:
    return _HEADER.fullmatch(header) is not None


def read_tracks(record: Record) -> tuple[SongTrack, ...]:
    """Read the tracks of a record. No file is opened."""
    tracks: list[SongTrack] = []
    for header, track in _tracks_by_header(record):
        with record.reading_header(header):
            if len(tracks) == MOST_TRACKS:
                raise CompanionError(f"a song has at most {MOST_TRACKS} tracks. Delete this line.")
            if any(other.name.casefold() == track.name.casefold() for other in tracks):
                raise CompanionError(f"two tracks are called {track.name}. Rename one.")
        tracks.append(track)
    return tuple(tracks)


def with_tracks(record: Record, tracks: Sequence[SongTrack]) -> Record:
    """Write these tracks in place of the record's. Each keeps its line, and so its comment."""
    old = {header: track.file for header, track in _tracks_by_header(record)}
    number = max((int(header.removeprefix("track-")) for header in old), default=0)
    for track in tracks:
        header = next((header for header, file in old.items() if file == track.file), None)
        if header is None:
            number += 1
            header = f"track-{number}"
        old.pop(header, None)
        record = record.with_header(header, _text(track))
    for header in old:
        record = record.with_header(header, None)
    return record


def with_files_moved(record: Record, move: Callable[[SongTrack], str]) -> Record:
    """Name for each track the file that `move` gives."""
    for header, track in _tracks_by_header(record):
        if (file := move(track)) != track.file:
            record = record.with_header(header, _text(replace(track, file=file)))
    return record


def _tracks_by_header(record: Record) -> Iterator[tuple[str, SongTrack]]:
    for header, line in record.headers.items():
        if is_track_header(header) and line.text:
            with record.reading(line):
                try:
                    track = _parsed(line.text)
                except (CompanionError, KeyError, ValueError):
                    raise CompanionError(
                        "this track's line is damaged. Delete the line, and add the track's file "
                        "again with 'companion track'."
                    ) from None
            yield header, track


def _parsed(text: str) -> SongTrack:
    fields = dict(part.strip().partition(" ")[::2] for part in text.split(";") if part.strip())
    level = fields.get("level", "0")
    track = SongTrack(
        fields["name"],
        unquote(fields["file"]),
        float(fields["seconds"]),
        Key.parse(fields["key"]),
        float(fields["tempo"]),
        Meter.parse(fields["meter"]),
        tuple(_piece(piece.strip()) for piece in fields.get("over", "").split(",") if piece),
        float(level.removesuffix("off") or 0),
        fields.get("replaces", ""),
        is_off=level.endswith("off"),
    )
    has_level = is_level(track.level)
    is_timed = 0 < track.seconds < _MOST_SECONDS and 1 <= track.tempo < _MOST_TEMPO
    if fields.keys() - set(_FIELDS) or not (track.name and track.file and has_level and is_timed):
        raise ValueError(text)
    return track


def _piece(text: str) -> TrackPiece:
    match = _PIECE.fullmatch(text)
    if not match:
        raise ValueError(text)
    section, playing, bars, start, end, bar_line, lift = match.groups()
    times = max(0, float(start)), float(end), float(bar_line)
    return TrackPiece(section, int(playing or 1), int(bars), *times, int(lift or 0))


def _text(track: SongTrack) -> str:
    level = f"{track.level:+g}" if track.level else ""
    values = (
        track.name,
        _NOT_KEPT.sub(lambda found: "".join(f"%{b:02X}" for b in found[0].encode()), track.file),
        f"{level} off".strip() if track.is_off else level,
        track.replaces,
        _number(track.seconds),
        track.key,
        repr(float(track.tempo)).removesuffix(".0"),
        track.meter,
        ", ".join(map(_piece_text, track.pieces)),
    )
    pairs = zip(_FIELDS, values, strict=True)
    return "; ".join(f"{name} {value}" for name, value in pairs if value)


def _piece_text(piece: TrackPiece) -> str:
    section = f"{piece.section}/{piece.playing}" if piece.playing > 1 else piece.section
    times = " ".join(map(_number, (piece.start, piece.end, piece.bar_line)))
    lift = f" {piece.lift:+}" if piece.lift else ""
    return f"{section} ({piece.bars}) {times}{lift}"


def _number(seconds: float) -> str:
    return f"{seconds + 0.0:.4f}".rstrip("0").rstrip(".")
