"""Which tracks of a MIDI file have its melody: ours go by their names, others by their notes."""

from dataclasses import replace

from generators.analysis.evidence.tracks import track_notes
from generators.analysis.inference.melody import (
    has_our_melody,
    is_a_singers_name,
    is_bare,
    melody_of,
)
from generators.music.performance import Performance, Track
from generators.music.score import ADDED, TAKE_TRACK, Role
from midi_out.parts import melody_parts, parts_of
from midi_out.smf.read import MidiFile


def was_written_here(file: MidiFile) -> bool:
    """Say whether we wrote a file, even if a DAW has saved it since. Its bars and names hold."""
    performance = file.performance
    if not file.has_chord_texts:
        return has_our_melody(track_notes(performance))
    has_a_singer = any(is_a_singers_name(track.name) for track in performance.tracks)
    return bool(performance.markers) or not has_a_singer or bool(take_names(performance))


def take_names(performance: Performance) -> list[str]:
    """Name the tracks that were played along with the song, oldest first."""
    names = [track.name for track in performance.tracks if track.notes]
    return [name for name in names if name.rstrip("0123456789 ") == TAKE_TRACK]


def with_its_melody(file: MidiFile, wanted: str | None) -> Performance:
    """Give a file's music, in which "melody" means the tracks that `analyze` hears as that."""
    performance = file.performance
    by_name = melody_parts(parts_of(performance))
    if wanted is None and by_name and was_written_here(file):
        return performance
    takes, resolution = take_names(performance), performance.resolution
    tracks = [
        track
        for track in track_notes(performance)
        if wanted or not (track.name in takes or track.name.startswith(ADDED))
    ]
    bare = is_bare(tracks, resolution)
    heard = melody_of(tracks, resolution, wanted, bare=bare, lyrics=performance.lyrics)

    def with_role(track: Track) -> Track:
        if heard.is_in(track.name):
            return replace(track, role=Role.LEAD)
        return replace(track, role=Role.COMPING) if track.name in by_name else track

    return replace(performance, tracks=tuple(map(with_role, performance.tracks)))
