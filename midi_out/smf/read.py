"""Reading other people's MIDI files, as they really are.

mido refuses many ordinary files and silently misplaces notes in others, so it does not read them.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from generators.music.chords import Chord, ChordChange
from generators.music.errors import CompanionError
from generators.music.messages import SYSEX, starts_note
from generators.music.performance import Lyric, Marker, Performance
from generators.music.pitch import Key
from midi_out.smf.channels import on_one_synth
from midi_out.smf.chunks import split_chunks
from midi_out.smf.decode import FileTrack, decode_tracks, metas
from midi_out.smf.file_parts import Origin, name_of, split_parts
from midi_out.smf.kits import find_kits
from midi_out.smf.mend import mend_tracks
from midi_out.smf.meta import Meta, file_text, key_from, lyric_text

_FEWEST_CHORDS, _NEARLY_ALL = 4, 0.8
"""Beside other texts, such as a DAW adds, or in any track but the first."""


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
        chords=_chords(tracks),
        lyrics=_lyrics(tracks),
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


def _chords(tracks: Sequence[FileTrack]) -> tuple[ChordChange, ...]:
    """A track's texts count as chords only if nearly all of them are: "A" may be a lyric."""
    for index, track in enumerate(tracks):
        texts = [(tick, file_text(data)) for tick, data in metas([track], Meta.TEXT)]
        chords = {text: _chord(text) for _, text in texts}
        changes = [ChordChange(tick, chords[text]) for tick, text in texts]
        changes = [
            change
            for change, (_, text) in zip(changes, texts, strict=True)
            if change.symbol == text
        ]
        if len(changes) == len(texts) > 0 == index or len(changes) >= max(
            _FEWEST_CHORDS, _NEARLY_ALL * len(texts)
        ):
            return tuple(changes)
    return ()


def _chord(symbol: str) -> Chord | None:
    try:
        return Chord.parse(symbol)
    except CompanionError:
        return None


def _lyrics(tracks: Sequence[FileTrack]) -> tuple[Lyric, ...]:
    """Those of the first track that has any: a choir's file has them for each voice."""
    for track in tracks:
        if found := list(metas([track], Meta.LYRIC)):
            return tuple(Lyric(tick, lyric_text(data)) for tick, data in found)
    return ()
