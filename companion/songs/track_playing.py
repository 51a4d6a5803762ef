"""The band's performance with the song's tracks in it. One that cannot play is named instead."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from companion.songs.track_files import track_path
from companion.storage.midi_files import read_midi
from companion.storage.records import Record
from generators.music.errors import CompanionError
from generators.music.messages import CHANNELS, DRUM_CHANNEL, channel_of
from generators.music.meter import QUARTER
from generators.music.performance import Performance, Track
from generators.music.song import Song
from generators.music.song_track import SongTrack, SoundPart
from generators.music.times import clock_time
from generators.songwriting.track_midi import at_level, following
from generators.songwriting.track_places import clips_of, replaced_spans, silence_of, spans_of
from midi_out.parts import melody_parts, parts_called, parts_of

_EARLY = QUARTER // 8
"""A note that the band plays so much before a section is that section's."""
_INSTRUMENTS = frozenset({
    "accordion", "banjo", "bass", "beat", "brass", "cajon", "cello", "claps", "clarinet", "drum",
    "drums", "fiddle", "flute", "gtr", "guitar", "guitars", "harmonica", "harp", "horn", "horns",
    "keys", "loop", "mandolin", "organ", "pad", "percussion", "piano", "rhodes", "sax", "saxophone",
    "shaker", "strings", "synth", "tambourine", "trombone", "trumpet", "uke", "ukulele", "viola",
    "violin",
})  # fmt: skip
_VOICES = frozenset({"singing", "vocal", "vocals", "voice", "vox"})
_BACKING = frozenset({"aahs", "backing", "bv", "bvs", "harmonies", "harmony", "oohs"})
_SHORTER = 1.0
"""Seconds by which a file must have shrunk to count as cut off."""


class WithTracks(NamedTuple):
    performance: Performance
    troubles: dict[str, str]
    """By a track's name, a sentence on why it does not play, or not whole."""


class TrackFiles(NamedTuple):
    playing: dict[SongTrack, Path | Performance]
    """For each track that is heard, a recording's path or a MIDI file's music."""
    troubles: dict[str, str]
    """As in `WithTracks`, but for the lack of a channel."""

    def may_lack_channels(self, band_parts: int) -> bool:
        midi = (file for file in self.playing.values() if isinstance(file, Performance))
        return band_parts + sum(len(file.tracks) for file in midi) >= CHANNELS


def opened_tracks(record: Record, song: Song) -> TrackFiles:
    files = TrackFiles({}, {})
    for track in song.tracks:
        try:
            file, trouble = _opened(record, track)
        except CompanionError as error:
            files.troubles[track.name] = f"{track.name} does not play: {error}. The rest does."
            continue
        if trouble := silence_of(song, track) or trouble:
            files.troubles[track.name] = trouble
        if not track.is_off and clips_of(song, track):
            files.playing[track] = file
    return files


def performed_with_tracks(song: Song, band: Performance, opened: TrackFiles) -> WithTracks:
    """Add the song's MIDI tracks and its tracks of sound to what the band plays."""
    files, troubles = opened.playing, dict(opened.troubles)
    if not files:
        return WithTracks(band, troubles)
    parts, recorded = list(band.tracks), []
    for track in files:
        parts = _without_replaced(parts, band, song, track)
    for track, file in files.items():
        if isinstance(file, Path):
            is_vocal = _is_vocal(track, band)
            clips = clips_of(song, track)
            recorded.append(SoundPart(track.name, file, track.level, clips, is_vocal))
            continue
        for part in (part for part in file.tracks if part.notes):
            if played := _midi_part(song, track, part, file.resolution, parts, band):
                parts.append(played)
            elif _channel_for(part, parts) is None:
                troubles[track.name] = (
                    f"{track.name} does not play whole: MIDI has channels for {CHANNELS - 1} parts "
                    "and drums. Remove another MIDI track, or turn a part off."
                )
    length = max([band.length, *(part.events[-1].tick for part in parts)])
    played_whole = replace(band, tracks=tuple(parts), length=length, recorded=tuple(recorded))
    return WithTracks(played_whole, troubles)


def _opened(record: Record, track: SongTrack) -> tuple[Path | Performance, str]:
    """Give a MIDI file's music or a recording's path, and a sentence on any damage to it."""
    path = track_path(record, track)
    try:
        if track.is_midi:
            file = read_midi(path)
            ticks = track.seconds * track.tempo / 60 * file.performance.resolution
            is_short = file.performance.length < ticks - file.performance.resolution
            trouble = f"{track.name} is cut off: {track.file} is shorter than it was."
            return file.performance, trouble if is_short else ""
        from midi_out.audio.decode import Recording

        recording = Recording(path)
    except CompanionError:
        raise CompanionError(f"its file, {track.file}, is damaged") from None
    if recording.is_cut_off or 0 < recording.seconds < track.seconds - _SHORTER:
        lasted = clock_time(track.seconds)
        return path, f"{track.name} may be cut off: {track.file} is not whole. It lasted {lasted}."
    return path, ""


def guess_notices(track: SongTrack) -> list[str]:
    """Say that a recording is taken for the lead vocal, if nothing tells what it is."""
    if track.replaces or _words_of(track) & (_VOICES | _BACKING | _INSTRUMENTS):
        return []
    return [
        f"{track.name} is taken for the lead vocal, so the melody rests where it sounds. If it is "
        "something else, give it a name that says so, such as Guitar or Harmony."
    ]


def _words_of(track: SongTrack) -> set[str]:
    return set(re.findall(r"[a-z]+", track.name.lower()))


def _is_vocal(track: SongTrack, band: Performance) -> bool:
    """Sound is taken to sing the tune, unless what it replaces or its name says otherwise."""
    if track.replaces:
        replaced = parts_called(parts_of(band), [track.replaces])
        return bool(set(replaced) & set(melody_parts(parts_of(band))))
    words = _words_of(track)
    return not words & _BACKING and bool(words & _VOICES or not words & _INSTRUMENTS)


def _without_replaced(
    parts: list[Track], band: Performance, song: Song, track: SongTrack
) -> list[Track]:
    spans = replaced_spans(song, track)
    names = parts_called(parts_of(band), [track.replaces]) if spans else []
    ticks_a_second = song.tempo / 60 * QUARTER
    lines = [round(span.start * ticks_a_second) - _EARLY for span in spans_of(song)]
    taken = {(span.section.id, span.playing) for span in spans}
    is_taken = [(span.section.id, span.playing) in taken for span in spans_of(song)]

    def rest_of(part: Track) -> Track:
        notes = [n for n in part.notes if not is_taken[max(0, bisect_right(lines, n.start) - 1)]]
        return part.with_notes(notes)

    rests = (rest_of(part) if part.name in names else part for part in parts)
    return [part for part in rests if part.notes]


def _midi_part(
    song: Song,
    track: SongTrack,
    part: Track,
    resolution: int,
    parts: list[Track],
    band: Performance,
) -> Track | None:
    channel = _channel_for(part, parts)
    if channel is None:
        return None
    played = following(song, track, part, resolution, channel)
    played = at_level(played, track.level, shares_channel=channel in _channels(parts))
    replaced = parts_called(parts_of(band), [track.replaces]) if track.replaces else []
    role = next((own.role for own in band.tracks if own.name in replaced), None)
    return replace(played, role=role) if played.notes else None


def _channel_for(part: Track, parts: list[Track]) -> int | None:
    if part.notes[0].channel == DRUM_CHANNEL:
        return DRUM_CHANNEL
    free = set(range(CHANNELS)) - _channels(parts) - {DRUM_CHANNEL}
    return part.notes[0].channel if part.notes[0].channel in free else min(free, default=None)


def _channels(parts: list[Track]) -> set[int | None]:
    return {channel_of(part.events[0].message) for part in parts}
