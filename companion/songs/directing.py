"""Edits to what the band is asked to play. A section is named as in a header: "verse-2", "verse".

The bass and the drums start from what the band played, so those edits are given the song's score.
"""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise, takewhile
from math import ceil
from typing import Any

from generators.arrange.assemble import assemble
from generators.arrange.lanes import beat_played, riff_played
from generators.arrange.typed_directions import DIRECTIONS
from generators.music.decibels import OFF
from generators.music.directions import DrumPatterns, Riff
from generators.music.errors import CompanionError
from generators.music.score import MELODY, Part, Role, Score, Section, SectionKind
from generators.music.song import Melody, Own, Song, SongSection
from generators.songwriting import edits
from generators.songwriting.edits import section_called, with_sections
from generators.songwriting.performing import as_performed
from generators.songwriting.step_grid import with_bars, with_step

_CLOSING = (SectionKind.CHORUS, SectionKind.POST_CHORUS, SectionKind.SOLO, SectionKind.OUTRO)


def set_direction(song: Song, section: str, name: str, value: str) -> Song:
    """Give a section a direction, typed as after `verse-energy:`. With none, the band chooses.

    A last chorus takes the rest of the song into its key, as no arranger would drop back unasked.
    """
    if name not in DIRECTIONS:
        raise CompanionError(f"There is no direction '{name}'. Choose: {', '.join(DIRECTIONS)}.")
    read = DIRECTIONS[name].read(value, song.key, song.meter) if value.strip() else None
    followers = _following_in_key(song, section) if name == "key" else []
    for each in (section, *followers):
        song = with_sections(song, each, lambda old: _directed(old, name, read))
    return song


def _following_in_key(song: Song, name: str) -> list[str]:
    """Name the sections that stay in the key of a closing chorus. Any other section has none."""
    first = section_called(song, name)
    after = song.sections[song.sections.index(first) + 1 :]
    is_closing = all(each.kind in _CLOSING and not each.is_called(name) for each in after)
    if first.kind is not SectionKind.CHORUS or not is_closing:
        return []
    same = takewhile(lambda each: each.directions.key == first.directions.key, after)
    return [each.id for each in same]


def player_name(part: Part) -> str:
    """Give what a mix calls a part. The hook and the lead are one tune."""
    return MELODY if part.role.is_melody else part.name.lower().replace("-", " ")


def where_heard(score: Score, name: str) -> list[bool]:
    """Tell for each section whether a player is heard. A sung pickup is the next section's."""
    parts = [part for part in score.parts if player_name(part) == name]
    starts = sorted(note.start for part in parts for note in part.heard)
    is_sung = any(part.role.is_melody or part.role is Role.HARMONY for part in parts)
    edges = [score.span(each).start - (each.pickup if is_sung else 0) for each in score.sections]
    counts = (bisect_left(starts, tick) for tick in (*edges, score.length))
    return [before < after for before, after in pairwise(counts)]


def set_player(song: Song, section: str, name: str, plays: bool) -> Song:
    """Bring a player in or leave them out. Where the band would do so anyway, it is not asked."""

    def with_level(old: SongSection, level: float | None) -> SongSection:
        mix = [each for each in old.directions.mix or () if each[0] != name]
        if level is not None:
            mix.append((name, level))
        return _directed(old, "mix", tuple(mix) or None)

    def without_the_opposite(old: SongSection) -> SongSection:
        level = dict(old.directions.mix or ()).get(name, OFF)
        return old if plays and level != OFF else with_level(old, None)

    song = with_sections(song, section, without_the_opposite)
    score = assemble(as_performed(song))
    is_heard = dict(zip((s.id for s in song.sections), where_heard(score, name), strict=True))

    def as_asked(old: SongSection) -> SongSection:
        return old if is_heard[old.id] == plays else with_level(old, 0.0 if plays else OFF)

    return with_sections(song, section, as_asked)


def riff_of(song: Song, score: Score, section: SongSection) -> Riff:
    """Give the writer's bass line, or else the band's as one that could have been typed."""
    if section.directions.bass:
        return section.directions.bass
    played = sorted(riff_played(score, _scored(song, score, section), section).notes)
    ends = [*(note.start for note in played[1:]), section.length]
    notes = tuple(
        note._replace(length=min(note.end, end) - note.start)
        for note, end in zip(played, ends, strict=False)
        if end > note.start
    )
    return Riff(ceil(section.length / song.meter.ticks()), notes)


def set_bass_note(
    song: Song,
    score: Score,
    section: str,
    index: int,
    pitch: str | int | None = None,
    length: float | None = None,
    start: float | None = None,
) -> Song:
    """Change one note of the bass, as `set_note` does one of the melody."""
    return _on_the_riff(
        song, score, section, lambda it: edits.set_note(it, section, index, pitch, length, start)
    )


def add_bass_note(
    song: Song, score: Score, section: str, start: float, length: float, pitch: str | int
) -> Song:
    """Put a note into the bass. One that is still sounding there is cut short."""
    return _on_the_riff(
        song, score, section, lambda it: edits.add_note(it, section, start, length, pitch)
    )


def remove_bass_note(song: Song, score: Score, section: str, index: int) -> Song:
    """Leave a rest in place of a note of the bass."""
    return _on_the_riff(song, score, section, lambda it: edits.remove_note(it, section, index))


def set_riff_bars(song: Song, score: Score, section: str, bars: int) -> Song:
    """Make the bass repeat its first so many bars, or write its repeats out to that many."""
    found = section_called(song, section)
    if not 1 <= bars <= found.bars:
        raise CompanionError(f"A riff in {found.name} has from 1 to {found.bars} bars.")
    riff = riff_of(song, score, found)
    bar = song.meter.ticks()
    passes = range(0, bars * bar, riff.bars * bar)
    line = Melody(bars, tuple(note.later(start) for start in passes for note in riff.notes))
    return _with_riff(song, section, Riff(bars, line.until(bars * bar).notes))


def beat_of(song: Song, score: Score, section: SongSection) -> DrumPatterns:
    """Give the writer's drum patterns, or else the drummer's beat without its fills."""
    return beat_played(score, _scored(song, score, section), section)


def set_drum_step(
    song: Song, score: Score, section: str, drum: str, step: int, stroke: str
) -> Song:
    """Put a stroke (X, x or o) or a rest (.) on one step of a drum's row, counted from 0."""
    beat = beat_of(song, score, section_called(song, section))
    return _with_beat(song, section, with_step(beat, song.meter, drum, step, stroke))


def set_beat_bars(song: Song, score: Score, section: str, bars: int) -> Song:
    """Make every drum's pattern one bar long, or two."""
    beat = beat_of(song, score, section_called(song, section))
    return _with_beat(song, section, with_bars(beat, bars))


def _directed(section: SongSection, name: str, value: Any) -> SongSection:
    return replace(section, directions=replace(section.directions, **{name: value}))


def _scored(song: Song, score: Score, section: SongSection) -> Section:
    return score.sections[[each.id for each in song.sections].index(section.id)]


def _on_the_riff(song: Song, score: Score, name: str, edit: Callable[[Song], Song]) -> Song:
    """Make an edit that is meant for a melody, on a song that has the riff as its only melody."""
    found = section_called(song, name)
    riff = riff_of(song, score, found)
    meters, line = (song.meter,) * riff.bars, Melody(riff.bars, riff.notes)
    alone = SongSection(found.kind, found.number, meters, (), line, own=Own(typed_bars=riff.bars))
    [changed] = edit(replace(song, sections=(alone,), voice=None, capo=None)).sections
    return _with_riff(song, name, Riff(riff.bars, changed.notes))


def _with_riff(song: Song, section: str, riff: Riff) -> Song:
    """Give a section a riff by way of its text, so that it is what the record reads back."""
    text = DIRECTIONS["bass"].write(riff, song.key, song.meter)
    return set_direction(song, section, "bass", text)


def _with_beat(song: Song, section: str, beat: DrumPatterns) -> Song:
    text = DIRECTIONS["drums"].write(beat, song.key, song.meter)
    return set_direction(song, section, "drums", text)
