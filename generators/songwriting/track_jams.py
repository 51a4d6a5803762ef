"""Where a jam's take belongs in its song, which the jam may have looped, skipped and transposed."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from generators.music.chords import chord_at
from generators.music.meter import QUARTER
from generators.music.performance import Performance
from generators.music.pitch import nearest_move
from generators.music.song import Song
from generators.music.song_track import SongTrack, TrackPiece
from generators.songwriting.pickups import lead_in
from generators.songwriting.track_places import TimedSection, spans_of


class _Pass(NamedTuple):
    """One playing of a section in the jam."""

    piece: TrackPiece
    notes: int


def laid_by_markers(song: Song, track: SongTrack, jam: Performance) -> tuple[SongTrack, list[str]]:
    """Give a take a piece for each section that it was played over, as the jam's markers tell.

    Of a section that went round, the last full pass is used. Those sections' names are given too.
    """
    spans, passes = spans_of(song), dict[int, list[_Pass]]()
    starts = [note.start for part in jam.tracks for note in part.notes]
    index = -1
    ticks = pairwise((*(marker.tick for marker in jam.markers), jam.length))
    for marker, (first, stop) in zip(jam.markers, ticks, strict=True):
        called = [n for n, span in enumerate(spans) if span.section.name == marker.name]
        if not called:
            continue
        index = index + 1 if index + 1 in called else (index if index in called else called[0])
        if notes := sum(first <= start < stop for start in starts):
            piece = _piece(song, spans[index], jam, first, stop)
            passes.setdefault(index, []).append(_Pass(piece, notes))
    pieces = []
    for own in passes.values():
        most = max(each.notes for each in own)
        pieces.append(next(each.piece for each in reversed(own) if 2 * each.notes > most))
    looped = [spans[index].section.name for index, own in passes.items() if len(own) > 1]
    return replace(track, pieces=tuple(sorted(pieces, key=lambda piece: piece.start))), looped


def _piece(song: Song, span: TimedSection, jam: Performance, first: int, stop: int) -> TrackPiece:
    section, scale = span.section, QUARTER / jam.resolution
    key = jam.key_at(first) or song.key
    lift = nearest_move(key.tonic.pitch_class - song.key.tonic.pitch_class)
    played = round((stop - first) * scale)

    def agreement(line: int) -> int:
        """Count the beats on which the jam has the section's chord, if it began at this line."""
        count = 0
        for tick in range(0, min(played, section.length - line), QUARTER):
            ours = chord_at(section.chords or (), line + tick)
            theirs = chord_at(jam.chords, first + round(tick / scale))
            if ours and theirs:
                count += (theirs.root.pitch_class - ours.root.pitch_class - lift) % 12 == 0
        return count

    # A jam may start in mid-section, or with the bar that holds the song's pickup.
    lines = [line for line in section.bar_lines if line + played <= section.length] or [0]
    if first == 0 and stop < jam.length:
        lines.reverse()
    if section is song.sections[0] and lead_in(song):
        lines.append(-lead_in(song))
    bar_line = first * scale - max(lines, key=agreement)
    seconds = 60 / song.tempo / QUARTER
    start, end, line = (round(t * seconds, 4) for t in (first * scale, stop * scale, bar_line))
    return TrackPiece(section.id, span.playing, section.bars, start, end, line, lift)
