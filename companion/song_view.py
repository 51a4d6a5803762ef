"""A song as plain data, with all that an editor shows of it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

from companion.songs import settings
from companion.songs.words import LineView, line_views
from companion.sources import GameSource
from generators.arrange.directed import CACHED_SECTIONS
from generators.music.chart import bar_symbols
from generators.music.meter import QUARTER
from generators.music.performance import Performance
from generators.music.pitch import Key
from generators.music.score import Role, Score, Section
from generators.music.song import Song, SongSection
from generators.music.sounds import kit_name, name_of
from generators.music.typed_melody import melody_lines
from generators.perform.tracks import perform
from generators.songwriting.lyrics import underlay


@dataclass(frozen=True)
class NoteView:
    start: float
    """In quarter notes from its section's first bar line. A pickup's is negative."""
    length: float
    pitch: str
    midi: int
    is_hook: bool
    syllable: str
    """With a hyphen if its word goes on."""


@dataclass(frozen=True)
class SectionView:
    id: str
    name: str
    kind: str
    bars: int
    first_bar: int
    """Of the whole score, from 0."""
    chords: tuple[str, ...]
    """Bar by bar."""
    melody: str
    """As it is typed."""
    notes: tuple[NoteView, ...]
    words: tuple[str, ...]
    """As they were typed, line by line."""
    lines: tuple[LineView, ...]
    prompt: str
    locked: tuple[str, ...]
    """Which of "chords" and "melody" are the writer's, so that a take leaves them alone."""
    sounds_in: str
    """Its key, where a direction moves it. Its chords and notes are here in the song's."""


@dataclass(frozen=True)
class PartView:
    name: str
    role: str
    sound: str
    is_off: bool


@dataclass(frozen=True)
class SongView:
    title: str
    author: str
    options: dict[str, str]
    """Each song option as its header has it, and empty where it is not set."""
    seconds: float
    sections: tuple[SectionView, ...]
    parts: tuple[PartView, ...]
    notices: tuple[str, ...]


def song_view(source: GameSource) -> SongView:
    """Describe a record's song, with all that an editor shows."""
    song, score = source.song, source.score()
    return SongView(
        song.title,
        song.author,
        {name: text or "" for name, text in settings.option_texts(source.written).items()},
        tempo_clock(score).seconds,
        tuple(
            section_view(song, *pair) for pair in zip(song.sections, score.sections, strict=True)
        ),
        tuple(
            PartView(
                part.name,
                part.role.value,
                (kit_name if part.role is Role.DRUMS else name_of)(part.sound.program),
                part.is_off,
            )
            for part in score.parts
        ),
        source.notices,
    )


def section_view(song: Song, section: SongSection, scored: Section) -> SectionView:
    """Describe one section of a song. `scored` is its place in the score."""
    locks = {"chords": song.locks_chords(section), "melody": song.locked_bars(section)}
    locked = tuple(thing for thing, is_locked in locks.items() if is_locked)
    prompt = scored.advice.lyric if scored.advice else ""
    return _section_view(section, song.key, section.bars_in(scored).start, prompt, locked)


def tempo_clock(score: Score) -> Performance:
    """Perform a score without its notes, which is quick, to tell when each tick comes."""
    return perform(replace(score, parts=(), chords=(), syllables=()))


@lru_cache(CACHED_SECTIONS)
def _section_view(
    section: SongSection, key: Key, first_bar: int, prompt: str, locked: tuple[str, ...]
) -> SectionView:
    hook = set(section.melody.hook if section.melody else ())
    sung = {
        s.start: f"{s.text.removesuffix('-')}-" if s.word_goes_on else s.text
        for s in underlay(section).syllables
    }
    is_typable = section.melody and not section.player
    return SectionView(
        section.id,
        section.name,
        section.kind_name,
        section.bars,
        first_bar,
        tuple(bar_symbols(bar) for bar in section.chart),
        "\n".join(melody_lines(section.melody, section.meters[0], own=section.meters))
        if section.melody and is_typable
        else "",
        tuple(
            NoteView(
                note.start / QUARTER,
                note.length / QUARTER,
                str(note.pitch),
                note.pitch.midi,
                note in hook,
                sung.get(note.start, ""),
            )
            for note in section.notes
        ),
        section.lyrics,
        line_views(section),
        prompt,
        locked,
        str(section.directions.sounding_key(key)) if section.directions.key else "",
    )
