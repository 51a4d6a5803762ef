"""Typing a section's words a line at a time, so that the other lines stay on their notes."""

from dataclasses import replace

from generators.music.errors import CompanionError
from generators.music.song import Song, SongSection
from generators.music.typed_text import printable
from generators.songwriting.edits import section_called, set_words, with_sections
from generators.songwriting.lyrics import lyric_lines, with_lines
from generators.songwriting.sung_text import without_count, wordless_notes


def set_line(song: Song, section: str, line: int, words: str) -> Song:
    """Type one line of words, counted from 0. Several lines of text take that line and the next."""
    typed = [text for text in map(printable, words.splitlines()) if text] or [""]
    most = max(len(lyric_lines(s)) for s in (section_called(song, section), *song.sections))
    if not 0 <= line <= most + 1:
        raise CompanionError(f"There is no line {line + 1} to type in.")
    for one in dict.fromkeys(s.id for s in song.sections if s.is_called(section)):
        lyrics = _with_texts(section_called(song, one), line, typed).lyrics
        song = set_words(song, one, "\n".join(lyrics))
    return song


def share_words(song: Song, section: str) -> Song:
    """Give every section of its kind the words of this one."""
    model = section_called(song, section)
    texts = [without_count(typed)[0] for typed in model.lyrics]

    def changed(old: SongSection) -> SongSection:
        if old.melody == model.melody:
            return replace(old, lyrics=model.lyrics)
        return _with_texts(replace(old, lyrics=()), 0, texts or [""])

    return with_sections(song, model.kind_name, changed)


def _with_texts(section: SongSection, first: int, typed: list[str]) -> SongSection:
    lines = [(line.text, len(line.notes)) for line in lyric_lines(section)]
    lines += [("", 0)] * (first + len(typed) - len(lines))
    for number, text in enumerate(typed, first):
        old, notes = lines[number]
        text = without_count(text)[0]
        if not number:  # the notes before the first word belong to no line
            notes = max(0, notes + wordless_notes(old) - wordless_notes(text))
        lines[number] = (text, notes)
    return with_lines(section, lines)
