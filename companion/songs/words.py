"""What a writer is shown and told about their words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from companion.songs.remedies import Remedy, SongNotice
from generators.music.song import Song, SongSection
from generators.songwriting.fitting.sections import is_writers, why_not_fitted
from generators.songwriting.lyrics import LyricLine, lyric_lines
from generators.songwriting.pickups import as_sung
from generators.songwriting.pronunciation import bare
from generators.songwriting.prosody import (
    fighting_stresses,
    is_in_english,
    last_word,
    strong_notes,
)
from generators.songwriting.sung_text import as_read, first_notes, notes_needed, words_of

_MOST_PLACES = 4
"""That one notice names."""


@dataclass(frozen=True)
class BeatView:
    """One note of a line."""

    is_strong: bool
    syllable: str
    fights: bool
    """Whether that syllable is stressed, and a weak one beside it has the stronger note."""


@dataclass(frozen=True)
class LineView:
    words: str
    """As they were typed."""
    syllables: int
    first_note: int
    """Among the section's notes, from 0."""
    beats: tuple[BeatView, ...]
    rhyme: str
    """Its last word, if rhymes can be found for it."""
    advice: str
    is_writers: bool
    """Whether the writer set any of its notes."""


def line_views(section: SongSection) -> tuple[LineView, ...]:
    """Describe each line of a section's words, and each line of its tune that has none yet."""
    is_english = is_in_english(section)
    places = {note: place for place, note in enumerate(section.notes)}
    views = []
    for line in lyric_lines(section):
        fights = fighting_stresses(section, line) if is_english else set()
        sung = {note: place for place, note in enumerate(first_notes(line.syllables))}
        beats = []
        for note, is_strong in enumerate(strong_notes(section, line.notes)):
            text = line.syllables[sung[note]].text if note in sung else ""
            beats.append(BeatView(is_strong, text, sung.get(note) in fights))
        views.append(
            LineView(
                line.text,
                notes_needed(line.syllables),
                places[line.notes[0]] if line.notes else len(places),
                tuple(beats),
                last_word(line.text) if is_english else "",
                " ".join(_advice(line, fights)),
                is_writers(section, line.notes),
            )
        )
    return tuple(views)


def misfit_notices(song: Song) -> list[str]:
    """Say in one line where words and notes differ in number, and how to fit them."""
    if not any(section.lyrics for section in song.sections):
        return []
    places: dict[object, str] = {}  # a chorus's are told once
    misfits: list[tuple[SongSection, LyricLine]] = []
    for section in as_sung(song).sections:
        lines = dict(enumerate(lyric_lines(section), 1)) if section.lyrics else {}
        numbers = [number for number, line in lines.items() if line.is_misfit]
        if numbers:
            place = f"{section.name} ({_lines(numbers)})" if section.notes else section.name
            places.setdefault((section.kind, section.lyrics, *numbers), place)
            misfits += [(section, lines[number]) for number in numbers]
    if not misfits:
        return []
    where = f"The words do not fit the notes in {_listed(list(places.values()))}"
    fittable = [(section, line) for section, line in misfits if not why_not_fitted(song, section)]
    if not fittable:
        return [f"{where}, and cannot be fitted: {why_not_fitted(song, misfits[0][0])}."]
    if all(is_writers(section, line.notes) for section, line in fittable):
        text = f"{where}. You set those notes, so they change only"
        remedy = Remedy("Change my notes to fit", "fit_words", {"my_notes": "yes"})
        return [SongNotice(f"{text} with ‹fit-my-notes›.", f"{text} if you say so.", remedy)]
    remedy = Remedy("Fit the tune", "fit_words", {})
    return [SongNotice(f"{where}. ‹fit-words› bends the tune to them.", f"{where}.", remedy)]


def fitting_notices(before: Song, after: Song) -> Iterator[str]:
    """Say what a writer would not expect of having the words fitted."""
    if not any(section.lyrics for section in after.sections):
        yield "The song has no words to fit. Type some in lines such as 'verse-lyrics: …'."
    pairs = zip(before.sections, after.sections, strict=True)
    grown = [f"{new.name} now has {new.bars} bars" for old, new in pairs if new.bars > old.bars]
    if grown:
        yield f"To make room for the words, {_listed(grown)}."
    lines = (line for s in after.sections if s.lyrics for line in lyric_lines(s))
    yield from next(filter(None, map(_number_advice, lines)), ())


def _advice(line: LyricLine, fights: set[int]) -> Iterator[str]:
    if line.text and not line.syllables and line.text.strip("_ "):
        yield "There is nothing to sing in this line."
    if fights:
        words = [word for word in words_of(line.syllables) if fights.intersection(word)]
        names = [f"“{bare(as_read(line.syllables[w.start : w.stop]))}”" for w in words]
        yield f"The tune goes against the stress of {_listed(names)}."
    yield from _number_advice(line)


def _number_advice(line: LyricLine) -> list[str]:
    numbers = [sung.text for sung in line.syllables if re.search(r"\d\d|[07]", sung.text)]
    return [f"“{text}” gets one note. Spell it out as it is sung." for text in numbers[:1]]


def _lines(numbers: Sequence[int]) -> str:
    return f"{'lines' if len(numbers) > 1 else 'line'} {_listed([str(n) for n in numbers])}"


def _listed(things: Sequence[str]) -> str:
    if len(things) > _MOST_PLACES + 1:
        things = [*things[:_MOST_PLACES], f"{len(things) - _MOST_PLACES} more"]
    return " and ".join(filter(None, (", ".join(things[:-1]), things[-1])))
