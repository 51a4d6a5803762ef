"""The whole tune on one track, for a DAW."""

from generators.music.messages import channel_of
from generators.music.performance import Event, Performance, Track
from generators.music.score import Role

_NOTE_OFF, _NOTE_ON, _KIND = 0x80, 0x90, 0xF0


def melody_track(performance: Performance) -> list[Track]:
    """Join the hook and the lead, with the channel and sound of the first. None has no tune."""
    tracks = [track for track in performance.tracks if track.role in (Role.HOOK, Role.LEAD)]
    if not tracks:
        return []
    channel = channel_of(tracks[0].events[0].message) or 0
    notes = (note._replace(channel=channel) for track in tracks for note in track.notes)
    others = (
        Event(tick, bytes((message[0] & _KIND | channel,)) + message[1:])
        for track in tracks
        for tick, message in track.events
        if message[0] & _KIND not in (_NOTE_OFF, _NOTE_ON) and (tick or track is tracks[0])
    )
    return [Track.of("Melody", notes, others)]
