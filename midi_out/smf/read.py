"""Reading other people's MIDI files, as they really are.

mido refuses many ordinary files and silently misplaces notes in others, so it does not read them.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from generators.music.errors import CompanionError
from generators.music.hook_track import Statement
from generators.music.messages import SYSEX, starts_note
from generators.music.performance import Marker, Performance
from generators.music.score import KeyChange
from generators.music.typed_text import printable
from midi_out.smf.channels import on_one_synth
from midi_out.smf.chunks import split_chunks
from midi_out.smf.decode import FileTrack, decode_tracks, metas
from midi_out.smf.file_parts import Origin, split_parts
from midi_out.smf.karaoke import TrackWords, read_karaoke
from midi_out.smf.kits import find_kits
from midi_out.smf.mend import mend_tracks
from midi_out.smf.meta import Meta, hook_from, key_from
from midi_out.smf.singers import leading_words
from midi_out.smf.symbols import chord_markers, chord_texts, chords_named
from midi_out.smf.text import FileText

_NO_TITLES = ("soft karaoke", "untitled")
_MPE = "an MPE instrument plays its notes without their own slides and pressure"


@dataclass(frozen=True)
class MidiFile:
    performance: Performance
    """As one General MIDI synth should get it: every kit is on channel 10."""
    warnings: tuple[str, ...]
    """What was mended or guessed: each kind of fault once, as a phrase."""
    file_tracks: tuple[FileTrack, ...]
    """The file's own tracks, for `midi_out.smf.carry_over`."""
    origins: tuple[Origin, ...]
    """Where each of the performance's tracks is among them."""
    drums: str | None = None
    """What the reader was told about its kits."""
    encoding: str = "utf-8"
    """The one in which its text was read."""
    words: tuple[TrackWords, ...] = ()
    """Those of every track. The performance has one line of them."""
    has_chord_texts: bool = False
    """Whether its chords are text events, as we write them."""
    hook: tuple[Statement, ...] = ()
    """That of the song over which it was recorded, if it is a take."""


def parse_midi(
    path: Path, content: bytes, drums: str | None = None, encoding: str | None = None
) -> MidiFile:
    """Read a MIDI file from its bytes. `path` names it in errors, and is the fallback title."""
    try:
        return _parse(content, printable(path.stem), drums, encoding)
    except CompanionError as error:
        raise CompanionError(f"Cannot read {path}: {error}.") from None


def require_notes(path: Path, file: MidiFile) -> None:
    """Raise CompanionError if the file starts no note."""
    events = (event for track in file.performance.tracks for event in track.events)
    if not any(starts_note(message) for _, message in events):
        raise CompanionError(f"{path} is a MIDI file, but it has no notes. Is it the right one?")


def _parse(content: bytes, file_name: str, drums: str | None, encoding: str | None) -> MidiFile:
    chunks = split_chunks(content)
    tracks = decode_tracks(chunks)
    timing = mend_tracks(tracks, chunks)
    text = FileText.of(tracks, encoding)
    parts = split_parts(tracks, text, timing.resolution)
    kits, guessed = find_kits(parts, timing.resolution, drums)
    placed, crowded = on_one_synth(parts, kits)
    all_markers = [Marker(tick, text.line(name)) for tick, name in metas(tracks, Meta.MARKER)]
    marked_chords, markers = chord_markers(all_markers, timing.resolution)
    keys = _keys(tracks)
    chords = chord_texts(tracks, text)
    is_ours = bool(chords) and _is_conductor(tracks[0]) and not any(metas(tracks[1:], Meta.LYRIC))
    karaoke = read_karaoke(tracks, text, is_literal=is_ours and bool(markers))
    performance = replace(
        timing,
        title=karaoke.title or _title(tracks, text) or file_name,
        tracks=tuple(placed),
        key=keys[0].key if keys else None,
        key_changes=tuple(keys[1:]),
        markers=markers,
        chords=chords or marked_chords or chords_named(karaoke.chords),
        lyrics=leading_words(karaoke.words, timing.resolution).lyrics,
    )
    warnings = sorted(chunks.mended.union(*(track.mended for track in tracks)))
    warnings += guessed + crowded
    if any(origin.members for origin in parts):
        warnings.append(_MPE)
    return MidiFile(
        performance,
        tuple(warnings),
        tuple(tracks),
        tuple(parts),
        drums,
        text.encoding,
        tuple(karaoke.words),
        has_chord_texts=bool(chords),
        hook=hook_from(data for _, data in metas(tracks[:1], Meta.PRIVATE)),
    )


def _is_conductor(track: FileTrack) -> bool:
    return all(message[0] >= SYSEX for _, message in track.events)


def _title(tracks: Sequence[FileTrack], text: FileText) -> str:
    """The first track's name, unless that is the name of a part, or one that a program gave."""
    has_others = any(text.name_of(track) or not _is_conductor(track) for track in tracks[1:])
    name = text.name_of(tracks[0]) if _is_conductor(tracks[0]) or not has_others else ""
    return "" if name.casefold() in _NO_TITLES else name


def _keys(tracks: Sequence[FileTrack]) -> list[KeyChange]:
    """The keys that the file claims, which need not be those of its music.

    The part of a horn may claim another, so they are those of the first track that has any.
    """
    track = next((track for track in tracks if any(metas([track], Meta.KEY))), tracks[0])
    private = defaultdict(list)
    for tick, data in metas([track], Meta.PRIVATE):
        private[tick].append(data)
    keys: list[KeyChange] = []
    for tick, signature in metas([track], Meta.KEY):
        key = key_from(signature, private[tick])
        if not keys or (key != keys[-1].key and tick > keys[-1].tick):
            keys.append(KeyChange(tick, key))
    return keys
