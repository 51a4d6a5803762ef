"""Reading other people's MIDI files, as they really are.

mido refuses many ordinary files and silently misplaces notes in others, so it does not read them.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from generators.music.chords import NO_CHORD, Chord, ChordChange
from generators.music.errors import CompanionError
from generators.music.messages import SYSEX, starts_note
from generators.music.performance import Marker, Performance
from generators.music.pitch import Key
from midi_out.files import read_file
from midi_out.smf.channels import on_one_synth
from midi_out.smf.chunks import LARGEST_FILE, split_chunks
from midi_out.smf.decode import FileTrack, decode_tracks, metas
from midi_out.smf.file_parts import Origin, name_of, split_parts
from midi_out.smf.kits import find_kits
from midi_out.smf.mend import mend_tracks
from midi_out.smf.meta import Meta, file_text, key_from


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


def read_midi(path: Path, drums: str | None = None) -> MidiFile:
    """Read a MIDI file, mending what can be mended. Raises CompanionError if nothing can.

    `drums` says which tracks or channels are kits, as `kits.find_kits` takes it.
    """
    return parse_midi(path, read_file(path, LARGEST_FILE, "a MIDI file"), drums)


def parse_midi(path: Path, content: bytes, drums: str | None = None) -> MidiFile:
    """Read a MIDI file from its bytes. `path` names it in errors, and is the fallback title."""
    try:
        return _parse(content, file_text(path.stem.encode("utf-8", "replace")), drums)
    except CompanionError as error:
        raise CompanionError(f"Cannot read {path}: {error}.") from None


def require_notes(path: Path, file: MidiFile) -> None:
    """Raise CompanionError if the file starts no note."""
    events = (event for track in file.performance.tracks for event in track.events)
    if not any(starts_note(message) for _, message in events):
        raise CompanionError(f"{path} is a MIDI file, but it has no notes. Is it the right one?")


def _parse(content: bytes, file_name: str, drums: str | None) -> MidiFile:
    chunks = split_chunks(content)
    tracks = decode_tracks(chunks)
    timing = mend_tracks(tracks, chunks)
    parts = split_parts(tracks)
    kits, guessed = find_kits(parts, timing.resolution, drums)
    placed, crowded = on_one_synth(parts, kits)
    is_conductor = all(message[0] >= SYSEX for _, message in tracks[0].events)
    performance = replace(
        timing,
        title=(name_of(tracks[0]) if is_conductor or len(tracks) == 1 else "") or file_name,
        tracks=tuple(placed),
        key=_key(tracks),
        markers=tuple(Marker(tick, file_text(name)) for tick, name in metas(tracks, Meta.MARKER)),
        chords=_chords(tracks[0]) if is_conductor else (),
    )
    warnings = sorted(chunks.mended.union(*(track.mended for track in tracks)))
    return MidiFile(
        performance, (*warnings, *guessed, *crowded), tuple(tracks), tuple(parts), drums
    )


def _key(tracks: Sequence[FileTrack]) -> Key | None:
    """The first key that the file claims, which need not be the key of its music."""
    for _, signature in metas(tracks, Meta.KEY):
        return key_from(signature, [data for _, data in metas(tracks[:1], Meta.PRIVATE)])
    return None


def _chords(conductor: FileTrack) -> tuple[ChordChange, ...]:
    """Texts count as chords only if all of them are, as we write them: "A" may be a lyric."""
    changes = []
    for tick, data in metas([conductor], Meta.TEXT):
        symbol = file_text(data)
        try:
            changes.append(ChordChange(tick, None if symbol == NO_CHORD else Chord.parse(symbol)))
        except CompanionError:
            return ()
        if changes[-1].symbol != symbol:
            return ()
    return tuple(changes)
