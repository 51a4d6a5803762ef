"""The whole tune on one track, for a DAW."""

from generators.music.messages import channel_of, is_note, on_channel
from generators.music.performance import Event, Performance, Track
from generators.music.score import Role


def melody_track(performance: Performance) -> list[Track]:
    """Join the hook and the lead, with the channel and sound of the first. None has no tune."""
    tracks = [track for track in performance.tracks if track.role in (Role.HOOK, Role.LEAD)]
    if not tracks:
        return []
    channel = channel_of(tracks[0].events[0].message) or 0
    notes = (note._replace(channel=channel) for track in tracks for note in track.notes)
    others = (
        Event(tick, on_channel(message, channel))
        for track in tracks
        for tick, message in track.events
        if not is_note(message) and (tick or track is tracks[0])
    )
    return [Track.of("Melody", notes, others)]
