"""The parts of an exported song that were edited or added in a DAW, which come back as tracks."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from companion.daw_directions import directions_text
from companion.songs.track_files import copying_in, name_from
from companion.sources import GameSource
from companion.storage.records import Record
from companion.wording import listed
from generators.music.errors import CompanionError
from generators.music.meter import QUARTER
from generators.music.performance import Performance, Track
from generators.music.song_track import MIDI_ENDING, MOST_TRACKS, SongTrack
from generators.songwriting.pickups import lead_in
from generators.songwriting.track_edits import add_track
from generators.songwriting.track_midi import is_untouched, midi_seconds
from generators.songwriting.track_places import laid_over
from generators.styles.reader import built_in_names, load_style
from generators.styles.style import Style
from midi_out.parts import part_names, parts_of
from midi_out.smf.read import MidiFile
from midi_out.smf.stamps import stamped_directions, unedited_parts
from midi_out.smf.write import midi_bytes

_FROM_THE_SONG = ("Chords", "Melody")
"""Stems that we make from the chords and the tune, and no player of a style."""


class DawPart(NamedTuple):
    name: str
    music: Performance
    first_bar: int
    """The score's tick, in the file, at which the song's first section starts."""


class AsExported(NamedTuple):
    """What is known of a file of ours as it was before a DAW had it."""

    unedited: list[Track] | None
    """None if that cannot be told."""
    directions: str = ""


def as_exported(path: Path, file: MidiFile, output: Path) -> AsExported:
    """Read a file's stamps or, if a DAW has dropped them, compare it with its song.

    That is looked for beside the file, and beside the `output` that it is to become.
    """
    unedited = unedited_parts(file)
    if unedited is None:
        return _as_in_the_song_beside(path, file.performance, output)
    return AsExported(unedited, stamped_directions(file))


def daw_parts(
    file: MidiFile, unedited: list[Track] | None, melody: Collection[str], first_bar: int
) -> tuple[list[DawPart], list[str]]:
    """Find what is new in a file of ours, but for its `melody`. Also say what cannot be told."""
    song, notices = file.performance, []
    others = [track for track in song.tracks if track.notes and track.name not in melody]
    if unedited is None:
        notices.append(
            "Any directions that you gave the band, such as a section's groove or harmony, are "
            "left out, since the file does not hold them. To get them back, import it again "
            "into the folder of its song, under a name that starts with the song's."
        )
        players = {name for style in map(load_style, built_in_names()) for name in _players(style)}
        unedited = [track for track in others if track.name in (*players, *_FROM_THE_SONG)]
        if names := list(dict.fromkeys(track.name for track in unedited)):
            notices.append(
                f"The file does not show whether {listed(names)} were edited, so the band plays "
                "them anew. To keep one, give the file to 'companion track' with ‹replaces›."
            )
    edited: dict[str, list[Track]] = {}
    for track in others:
        if track not in unedited:
            edited.setdefault(track.name, []).append(track)
    if len(edited) > MOST_TRACKS:
        raise CompanionError(f"It has over {MOST_TRACKS} parts of its own. Save fewer of them.")
    parts = [
        DawPart(name, replace(song, tracks=tuple(tracks), lyrics=()), first_bar)
        for name, tracks in edited.items()
    ]
    return parts, notices


def save_with_parts(record: Record, parts: Sequence[DawPart]) -> GameSource:
    """Save an imported song with each part as a track, in place of the band's of that name."""
    source = GameSource(record)
    song = source.written
    band = part_names(parts_of(source.band_performance())) if parts else []
    with ExitStack() as copies:
        for part in parts:
            name = name_from(part.name, (track.name for track in song.tracks))
            replaced = next((own for own in band if own.casefold() == name.casefold()), "")
            file = copies.enter_context(
                copying_in(record, midi_bytes(part.music), name, MIDI_ENDING)
            )
            seconds = round(midi_seconds(part.music, song.tempo), 4)
            track = SongTrack(name, file, seconds, song.key, song.tempo, song.meter)
            start = (lead_in(song) - part.first_bar) / QUARTER * 60 / song.tempo
            song = add_track(song, laid_over(song, replace(track, replaces=replaced), start))
        source = source.holding(song) if parts else source
        source.record.save()
    return source


def _players(style: Style) -> list[str]:
    return [*style.sounds, *(instrument.name for instrument in style.instruments)]


def _as_in_the_song_beside(path: Path, file: Performance, output: Path) -> AsExported:
    records = (*sorted(path.parent.glob("*.txt")), *sorted(output.parent.glob("*.txt")))
    for other in dict.fromkeys(records):
        with suppress(CompanionError):
            record = Record.load(other)
            if record.title == file.title or path.stem.startswith(other.stem):
                source = GameSource(record)
                band = source.band_performance()
                same = [track for track in file.tracks if is_untouched(track, file, band)]
                if any(
                    not part.role.is_melody for part in parts_of(replace(file, tracks=(*same,)))
                ):
                    return AsExported(same, directions_text(source.song))
    return AsExported(None)
