"""Writing a file that was read, with parts added or left out and all else as it was."""

from __future__ import annotations

from collections.abc import Sequence

from generators.music.messages import KEY_PRESSURE, NOTE_OFF, NOTE_ON, channel_of, kind_of
from generators.music.performance import Track
from midi_out.smf.chunks import join_chunks
from midi_out.smf.decode import FileTrack, whole_messages
from midi_out.smf.meta import META, Meta
from midi_out.smf.read import MidiFile
from midi_out.smf.write import encode_track, named_events

_OF_THE_PART = {
    bytes((META, kind))
    for kind in (
        Meta.TRACK_NAME,
        Meta.INSTRUMENT_NAME,
        Meta.DEVICE_NAME,
        Meta.CHANNEL_PREFIX,
        Meta.PORT,
    )
}


def carry_over(file: MidiFile, add: Sequence[Track] = (), leave_out: Track | None = None) -> bytes:
    """Write a type 1 file with the tracks of `file` byte for byte, unless they were mended.

    `add` is in the ticks of `file.performance`, and `leave_out` is one of its tracks.
    """
    tracks: list[FileTrack | None] = list(file.file_tracks)
    if leave_out is not None:
        index = file.performance.tracks.index(leave_out)
        tracks[file.origins[index].track] = _without(file, index)
    for track in add:
        events = named_events(track)
        tracks.append(FileTrack(events, events[-1].tick))
    return join_chunks(file.performance.resolution, [_bytes_of(t) for t in tracks if t])


def _bytes_of(track: FileTrack) -> bytes:
    if track.original is not None:
        return track.original
    return encode_track(list(whole_messages(track.events)), track.end)


def _without(file: MidiFile, index: int) -> FileTrack | None:
    """What else the part's track holds: other parts, tempos, or the sound of a shared channel."""
    origin = file.origins[index]
    number, channel = origin.track, origin.channel
    is_shared = any(other.socket == origin.socket and other != origin for other in file.origins)

    def stays(message: bytes) -> bool:
        if channel_of(message) in origin.members:
            return False
        if message[0] == META or channel_of(message) != channel:
            return True
        is_note = kind_of(message) in (NOTE_ON, NOTE_OFF, KEY_PRESSURE)
        return is_shared and channel is not None and not is_note

    track = file.file_tracks[number]
    events = [event for event in track.events if stays(event.message)]
    if len(file.file_tracks) > 1 and all(e.message[:2] in _OF_THE_PART for e in events):
        return None
    return FileTrack(events, track.end)
