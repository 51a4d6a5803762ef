"""A song's MIDI tracks: which parts of a file are a player's own, and how they follow the song."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from generators.music.decibels import midi_factor
from generators.music.errors import CompanionError
from generators.music.messages import (
    CONTROL,
    DRUM_CHANNEL,
    Controller,
    control,
    is_for_a_channel,
    is_note,
    kind_of,
    on_channel,
)
from generators.music.meter import QUARTER
from generators.music.performance import Event, Performance, PlayedNote, Track
from generators.music.score import TAKE_TRACK, Note
from generators.music.song import Song, interval
from generators.music.song_track import SongTrack
from generators.songwriting.modes import note_in_mode
from generators.songwriting.track_places import sounding_pieces

_SAME_BEAT = 1 / 48
"""Of a quarter note. A DAW with 96 ticks to the quarter moves a note by less."""
_SAME_END = 1 / 16
_SAME_TOUCH = 1
_AHEAD = QUARTER // 8
_USUAL_VOLUME, _MOST = 100, 127


def own_parts(
    path: Path, file: Performance, band: Performance, wanted: Collection[str] = ()
) -> Performance:
    """Give a jam's newest take, or the parts with `wanted` names, or all but the band's own."""
    played = [track for track in file.tracks if track.notes]
    if not played:
        raise CompanionError(f"{path} is a MIDI file, but it has no notes. Is it the right one?")
    takes = [track for track in played if is_take(track)]
    named = [track for track in played if track.name in wanted]
    new = [track for track in played if not is_untouched(track, file, band)]
    own = takes[-1:] or named or new or played
    return file if len(own) == len(played) else replace(file, tracks=tuple(own))


def is_take(track: Track) -> bool:
    """Tell whether a file's track is what a player played in a jam."""
    return track.name.rstrip(" 0123456789") == TAKE_TRACK


def is_untouched(track: Track, file: Performance, band: Performance) -> bool:
    """Tell whether a file's track has the notes of one of the band's parts, under any name."""
    return any(_has_same_notes(track, file.resolution, own, band.resolution) for own in band.tracks)


def midi_seconds(file: Performance, tempo: float) -> float:
    """Count a file's beats as seconds at a song's tempo."""
    return file.length / file.resolution * 60 / tempo


def following(song: Song, track: SongTrack, part: Track, resolution: int, channel: int) -> Track:
    """Play one part of a track's file on a channel, in the song's ticks, key and form."""
    ticks_a_second = track.tempo / 60 * QUARTER

    def ticks(of_the_file: int) -> int:
        return round(of_the_file * QUARTER / resolution)

    controls = [
        Event(ticks(tick), on_channel(message, channel))
        for tick, message in part.events
        if is_for_a_channel(message) and not is_note(message)
    ]
    notes: list[PlayedNote] = []
    others = [Event(0, control(channel, Controller.VOLUME, _USUAL_VOLUME))]
    reached = 0
    for piece, span, clip in sounding_pieces(song, track):
        # A note that was played a little ahead of a cut belongs to what follows it.
        first, stop = (round(s * ticks_a_second) - _AHEAD for s in (clip.start, clip.end))
        stop += _AHEAD + 1 if clip.end >= track.seconds else 0
        shift = round((span.start - piece.bar_line) * ticks_a_second)
        lift = span.section.directions.semitones_from(song.key) - piece.lift
        for note in part.notes:
            if first <= ticks(note.start) < stop:
                is_drum = channel == DRUM_CHANNEL
                pitch = note.pitch if is_drum else _moved(note.pitch, song, track, piece.lift, lift)
                start, end = max(0, ticks(note.start) + shift), ticks(note.end) + shift
                notes.append(PlayedNote(start, max(end, start + 1), pitch, note.velocity, channel))
        if first != reached:  # after a jump, the pedal and the like are set as they were there
            others += (Event(max(0, first + shift), m) for m in _settings(controls, first))
        others += (Event(max(0, t + shift), m) for t, m in controls if first <= t < stop)
        reached = stop
    return Track.of(track.name, notes, others)


def at_level(part: Track, decibels: float, shares_channel: bool) -> Track:
    """Turn a part up or down. On another's channel it leaves the settings, and uses its touch."""
    factor = midi_factor(decibels)
    others = [event for event in part.events if not (is_note(event.message) or shares_channel)]
    loudest = max((m[2] for _, m in others if _is_volume(m)), default=0)
    by_volume = min(factor, _MOST / loudest) if loudest else 1

    def scaled(value: int, by: float) -> int:
        return min(_MOST, max(1, round(value * by))) if value else 0

    notes = (n._replace(velocity=scaled(n.velocity, factor / by_volume)) for n in part.notes)
    settings = (
        Event(tick, message[:2] + bytes([scaled(message[2], by_volume)]))
        if _is_volume(message)
        else Event(tick, message)
        for tick, message in others
    )
    return Track.of(part.name, notes, settings)


def _is_volume(message: bytes) -> bool:
    return kind_of(message) == CONTROL and message[1] == Controller.VOLUME


def _settings(controls: list[Event], tick: int) -> Iterator[bytes]:
    """Yield the last message of each kind before a tick. The pedal is up unless one says not."""
    pedals = (control(m[0] & 0x0F, Controller.SUSTAIN, 0) for _, m in controls[:1])
    last = {}
    for message in (*pedals, *(message for at, message in controls if at < tick)):
        last[message[:2] if kind_of(message) == CONTROL else message[:1]] = message
    yield from last.values()


def _moved(pitch: int, song: Song, track: SongTrack, old_lift: int, more_lift: int) -> int:
    """Carry a pitch from the track's key to the song's, as the song's own notes went."""
    if song.key.mode is not track.key.mode:
        key = track.key.moved(old_lift)
        pitch = note_in_mode(Note(0, 1, key.spell(pitch)), key, song.key.mode).pitch.midi
    home = song.home_key or track.key
    pitch += interval(home, song.key)[0] - interval(home, track.key)[0] + more_lift
    return pitch % 12 if pitch < 0 else pitch - 12 * max(0, (pitch - _MOST + 11) // 12)


def _has_same_notes(one: Track, ticks: int, other: Track, other_ticks: int) -> bool:
    if len(one.notes) != len(other.notes):
        return False
    ones, others = (
        sorted(t.notes, key=lambda note: (note.pitch, note.start)) for t in (one, other)
    )
    return all(
        a.pitch == b.pitch
        and abs(a.start / ticks - b.start / other_ticks) <= _SAME_BEAT
        and abs(a.end / ticks - b.end / other_ticks) <= _SAME_END
        and abs(a.velocity - b.velocity) <= _SAME_TOUCH
        for a, b in zip(ones, others, strict=True)
    )
