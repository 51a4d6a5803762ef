"""Where a song's tracks sound, as its sections come, go and move, and when they cannot."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise
from math import inf
from typing import NamedTuple

from generators.music.errors import CompanionError
from generators.music.meter import QUARTER
from generators.music.song import Song, SongSection
from generators.music.song_track import Clip, SongTrack, TrackPiece
from generators.music.times import clock_time, exact_time
from generators.songwriting.pickups import lead_in, pickup_ticks

_OVERHANG_BARS = 2
"""So much of a take, at either end, is a lead-in or a last note, and belongs to its neighbour."""
_JOINED = 0.001
"""Seconds. Pieces that meet as closely as this are played without a cut."""


class TimedSection(NamedTuple):
    """One playing of a section, in seconds."""

    section: SongSection
    playing: int
    start: float
    end: float
    pickup: float
    """How long before its first bar line its melody starts."""


def spans_of(song: Song, tempo: float | None = None) -> list[TimedSection]:
    """List when each section is played, at the song's tempo or another."""
    tick = 60 / (tempo or song.tempo) / QUARTER
    seen: Counter[str] = Counter()
    spans, opening = [], lead_in(song)
    for first, section in song.placed():
        seen[section.id] += 1
        start = (opening + first) * tick
        end = start + section.length * tick
        spans.append(
            TimedSection(section, seen[section.id], start, end, pickup_ticks(section) * tick)
        )
    return spans


def laid_over(song: Song, track: SongTrack, start: float) -> SongTrack:
    """Have a track's file begin at this second, with a piece for each section that it covers.

    One that replaces a part has an empty piece for each other section, where that part rests too.
    """
    start *= song.tempo / track.tempo
    end = start + track.seconds
    everywhere = spans_of(song, track.tempo)
    if end <= 0 or start >= everywhere[-1].end:
        raise CompanionError(
            f"From {exact_time(start * track.tempo / song.tempo)}, {track.name} would lie outside "
            f"the song, which lasts {clock_time(song.seconds)}. Choose a place inside it."
        )

    def covered(span: TimedSection) -> float:
        return min(end, span.end) - max(start, span.start)

    def is_overhang(span: TimedSection) -> bool:
        share = covered(span) / (span.end - span.start)
        return share < 0.5 and share * span.section.bars <= _OVERHANG_BARS

    spans = [span for span in everywhere if covered(span) > 0 and not is_overhang(span)]
    spans = spans or [max(everywhere, key=covered)]
    cuts = [0, *(span.start - span.pickup - start for span in spans[1:]), track.seconds]
    stretches = dict(zip((span.start for span in spans), pairwise(cuts), strict=True))
    pieces = []
    for span in everywhere if track.replaces else spans:
        first, last = stretches.get(span.start, (0, 0))
        times = round(first, 4), round(last, 4), round(span.start - start, 4)
        lift = span.section.directions.semitones_from(song.key)
        pieces.append(TrackPiece(span.section.id, span.playing, span.section.bars, *times, lift))
    return replace(track, pieces=tuple(pieces))


def nudged(track: SongTrack, seconds: float) -> tuple[TrackPiece, ...]:
    """Give a track's pieces so that each sounds so much later, and is cut at the same beat."""

    def moved(cut: float) -> float:
        if not 0 < cut < track.seconds:
            return cut
        return round(min(max(0, cut - seconds), track.seconds), 4)

    return tuple(
        piece._replace(
            start=moved(piece.start),
            end=moved(piece.end),
            bar_line=round(piece.bar_line - seconds, 4),
        )
        for piece in track.pieces
    )


def sounding_pieces(song: Song, track: SongTrack) -> list[tuple[TrackPiece, TimedSection, Clip]]:
    """Find where each piece now sounds, in order. Seconds are counted at the track's tempo."""
    if misfit(song, track):
        return []
    found = []
    for piece, span in _in_their_sections(song, track):
        if _is_out_of_key(song, track, piece, span):
            continue
        shift = span.start - piece.bar_line
        stop = span.end - shift if span.section.bars < piece.bars else inf
        first, last = max(piece.start, -shift), min(piece.end, stop)
        if first < last:
            found.append((piece, span, Clip(first + shift, first, last)))
    return found


def clips_of(song: Song, track: SongTrack) -> tuple[Clip, ...]:
    """List the stretches of a track that sound. One that no edit has cut up is a single clip."""
    clips: list[Clip] = []
    for _, _, clip in sounding_pieces(song, track):
        last = clips[-1] if clips else None
        if last and max(abs(last.end - clip.start), abs(last.until - clip.at)) < _JOINED:
            clips[-1] = last._replace(end=clip.end)
        else:
            clips.append(clip)
    return tuple(clips)


def replaced_spans(song: Song, track: SongTrack) -> list[TimedSection]:
    """List where a track stands in for a part. The band plays it in any section added since."""
    if misfit(song, track) or not track.replaces:
        return []
    placed = _in_their_sections(song, track)
    return [span for piece, span in placed if not _is_out_of_key(song, track, piece, span)]


def start_of(song: Song, track: SongTrack) -> float | None:
    """Give the second at which a track's file begins. None if its sections are all gone."""
    for piece, span in _in_their_sections(song, track):
        if piece.start < piece.end:
            return round((span.start - piece.bar_line) * track.tempo / song.tempo, 3)
    return None


def misfit(song: Song, track: SongTrack) -> str:
    """Say in what a track was recorded that the song has left and it cannot follow, if anything."""
    was = []
    is_same_key = (track.key.tonic.pitch_class, track.key.mode) == (
        song.key.tonic.pitch_class,
        song.key.mode,
    )
    if not (track.is_midi or is_same_key):
        was.append(f"in {track.key}")
    if not track.is_midi and track.tempo != song.tempo:
        was.append(f"at {track.tempo:g} bpm")
    if track.meter != song.meter:
        was.append(f"in {track.meter}")
    return f"it was recorded {' and '.join(was)}" if was else ""


def silence_of(song: Song, track: SongTrack) -> str:
    """Say in a sentence why a track is silent, or some of it. Empty if it plays."""
    if trouble := misfit(song, track):
        return f"{track.name} is silent: {trouble}. It plays again when the song goes back to that."
    placed = _in_their_sections(song, track)
    if start_of(song, track) is None:
        return f"{track.name} is silent: its sections have left the song. Give it a new place."
    moved = [span.section.name for p, span in placed if _is_out_of_key(song, track, p, span)]
    if moved:
        return (
            f"{track.name} is silent in {', '.join(moved)}, which it was recorded over in another "
            "key. It plays there again when that key is put back."
        )
    return ""


def silenced_by(before: Song, after: Song) -> list[SongTrack]:
    """List the tracks that a change would silence, wholly or in a section that stays."""
    heard = {track.file for track in before.tracks if not silence_of(before, track)}
    return [track for track in after.tracks if track.file in heard and silence_of(after, track)]


def _in_their_sections(song: Song, track: SongTrack) -> list[tuple[TrackPiece, TimedSection]]:
    pieces = {(piece.section, piece.playing): piece for piece in track.pieces}
    spans = {(span.section.id, span.playing): span for span in spans_of(song, track.tempo)}
    return [(pieces[place], span) for place, span in spans.items() if place in pieces]


def _is_out_of_key(song: Song, track: SongTrack, piece: TrackPiece, span: TimedSection) -> bool:
    lift = span.section.directions.semitones_from(song.key)
    return not track.is_midi and (lift - piece.lift) % 12 != 0
