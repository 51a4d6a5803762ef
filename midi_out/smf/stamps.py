"""What an exported file holds for `import`: a checksum of each band part's notes, by which it
knows those that nobody has edited, and the song's directions to the band."""

from collections.abc import Collection
from dataclasses import replace
from hashlib import blake2b

from generators.music.meter import QUARTER
from generators.music.performance import Performance, Track
from midi_out.smf.decode import metas
from midi_out.smf.meta import Meta
from midi_out.smf.read import MidiFile
from midi_out.smf.write import meta_event

_STAMP = b"\x7dpart "
_DIRECTIONS = b"\x7ddirections "


def stamped(
    performance: Performance, parts: Collection[Track], directions: str = ""
) -> Performance:
    """Give each of these tracks a private event with its checksums, to be written to a file."""

    def with_stamp(track: Track) -> Track:
        stamp = meta_event(0, Meta.PRIVATE, _STAMP + b" ".join(_sums(track, performance)))
        return replace(track, events=(stamp, *track.events))

    tracks = [with_stamp(track) if track in parts else track for track in performance.tracks]
    if directions:  # on every track, since any may be deleted in a DAW
        event = meta_event(0, Meta.PRIVATE, _DIRECTIONS + directions.encode())
        tracks = [replace(track, events=(event, *track.events)) for track in tracks]
    return replace(performance, tracks=tuple(tracks))


def stamped_directions(file: MidiFile) -> str:
    """Give the directions that a file was stamped with. Empty if it has none."""
    private = (data for _, data in metas(file.file_tracks, Meta.PRIVATE))
    found = next((data for data in private if data.startswith(_DIRECTIONS)), b"")
    return found.removeprefix(_DIRECTIONS).decode(errors="replace")


def unedited_parts(file: MidiFile) -> list[Track] | None:
    """List the tracks that are as they were stamped. None if a DAW has dropped the stamps."""
    private = (data for _, data in metas(file.file_tracks, Meta.PRIVATE))
    stamps = [data.removeprefix(_STAMP).split() for data in private if data.startswith(_STAMP)]
    if not stamps:
        return None
    song = file.performance
    # On another grid of ticks every note has moved a little, so only pitch and touch can tell.
    compared = 1 if song.resolution % QUARTER else 2
    known = [stamp[:compared] for stamp in stamps]
    return [track for track in song.tracks if _sums(track, song)[:compared] in known]


def _sums(track: Track, song: Performance) -> list[bytes]:
    """Sum up the notes' pitch and touch, and their times."""
    notes = sorted(track.notes, key=lambda note: (note.pitch, note.start))
    touch = [(note.pitch, note.velocity) for note in notes]
    times = [tick * QUARTER // song.resolution for note in notes for tick in note[:2]]
    return [blake2b(repr(of).encode(), digest_size=4).hexdigest().encode() for of in (touch, times)]
