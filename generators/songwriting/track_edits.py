"""Edits to a song's tracks. Times are seconds from the start of the song as it is played."""

from dataclasses import replace

from generators.music.decibels import LOUDEST, OFF, QUIETEST, is_level, read_decibels
from generators.music.errors import CompanionError
from generators.music.song import Song
from generators.music.song_track import MOST_TRACKS, SongTrack
from generators.music.times import clock_time, read_seconds
from generators.music.typed_text import printable
from generators.songwriting.edits import section_called
from generators.songwriting.track_places import laid_over, misfit, nudged, spans_of

LONGEST_NAME = 40
NOT_IN_NAMES = ",;="
"""These part the items of `--mute`, and of a track's line in the record."""


def add_track(song: Song, track: SongTrack) -> Song:
    """Add a track that has its place. The tempo is now the writer's, so no take changes it."""
    check_room(song)
    track = replace(track, name=free_name(song, track.name), level=_checked(track.level))
    track = replace(track, replaces=track.replaces and _plain(track.replaces))
    return replace(song, tracks=(*song.tracks, track), chosen=song.chosen | {"tempo"})


def remove_track(song: Song, name: str) -> Song:
    """Take a track out of the song. Its file stays where it is."""
    gone = track_called(song, name)
    return replace(song, tracks=tuple(track for track in song.tracks if track is not gone))


def rename_track(song: Song, name: str, to: str) -> Song:
    """Give a track another name."""
    return _changed(song, name, name=free_name(remove_track(song, name), to))


def set_track_level(song: Song, name: str, level: float | None) -> Song:
    """Set a track so many decibels above or below its usual level, and turn it on.

    None or `OFF` turns it off, and leaves its level for when it is turned on again.
    """
    if level is None or level == OFF:
        return _changed(song, name, is_off=True)
    return _changed(song, name, level=_checked(level), is_off=False)


def move_track(song: Song, name: str, at: str) -> Song:
    """Have a track's whole file begin at a section, such as "verse 2", or a time."""
    track = track_called(song, name)
    if trouble := misfit(song, replace(track, pieces=())):
        raise CompanionError(f"{track.name} cannot be moved while it is silent: {trouble}.")
    return _changed(song, name, pieces=laid_over(song, track, seconds_at(song, at)).pieces)


def nudge_track(song: Song, name: str, seconds: float) -> Song:
    """Have a track sound so much later, or with a negative number earlier."""
    if not abs(seconds) <= 1:
        raise CompanionError("A nudge is at most a second. To go further, move the track.")
    return _changed(song, name, pieces=nudged(track_called(song, name), seconds))


def parse_level(text: str) -> float:
    """Read decibels, such as "-3 dB", or "off"."""
    if "".join(text.lower().split()).removesuffix("db") == "off":
        return OFF
    level = read_decibels(text)
    if level is None:
        raise CompanionError(f"'{printable(text)}' is not a level. Write decibels, like -3 or +2.")
    return _checked(level)


def track_called(song: Song, name: str) -> SongTrack:
    """Find the track of that name, in capitals or not."""
    for track in song.tracks:
        if track.name.casefold() == printable(name).casefold():
            return track
    there = ", ".join(track.name for track in song.tracks)
    way_out = f"Choose from: {there}." if there else "It has no tracks yet."
    raise CompanionError(f"The song has no track '{printable(name)}'. {way_out}")


def check_room(song: Song) -> None:
    """Refuse one track more than a song can have."""
    if len(song.tracks) >= MOST_TRACKS:
        raise CompanionError(f"A song has at most {MOST_TRACKS} tracks. Remove one first.")


def free_name(song: Song, typed: str) -> str:
    """Tidy a name for a new track, and refuse one that is taken."""
    name = _plain(typed)
    if any(track.name.casefold() == name.casefold() for track in song.tracks):
        raise CompanionError(f"The song has a track called {name}. Choose another ‹name›.")
    return name


def seconds_at(song: Song, typed: str) -> float:
    """Read a place in the song: a section's first bar line, or a time such as 0:42.5 or -1.5."""
    if (seconds := read_seconds(typed)) is not None:
        return seconds
    name = "-".join(printable(typed).lower().replace("-", " ").split())
    if not name[:1].isalpha():
        raise CompanionError(
            f"'{printable(typed)}' is no place in the song. Name a section, such as chorus, or a "
            f"time up to {clock_time(song.seconds)}, such as 0:12.5."
        )
    section = section_called(song, name)
    return next(span.start for span in spans_of(song) if span.section is section)


def _plain(typed: str) -> str:
    name = printable(typed)
    if not 0 < len(name) <= LONGEST_NAME or set(name) & set(NOT_IN_NAMES):
        raise CompanionError(
            f"A track's name has 1 to {LONGEST_NAME} letters, and none of {NOT_IN_NAMES}"
        )
    return name


def _checked(level: float) -> float:
    if not is_level(level):
        raise CompanionError(f"A ‹level› is from {QUIETEST} to +{LOUDEST} decibels.")
    return round(level, 3)


def _changed(song: Song, called: str, /, **changes: object) -> Song:
    old = track_called(song, called)
    new = replace(old, **changes)  # type: ignore[arg-type]
    return replace(song, tracks=tuple(new if track is old else track for track in song.tracks))
