"""Edits to a song's chords, notes, words and locks. Each gives a new song.

A section is named as in a header: "verse-2" for that one, "verse" for every verse. Notes count from
0, bars from 1, and times are quarter notes from the section's first bar line. Notes are edited as
the singer has them. What an edit takes out is left for the composer.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from generators.music.chart import Chart, chord_changes, cycled, read_chart
from generators.music.errors import CompanionError
from generators.music.meter import QUARTER
from generators.music.pitch import Pitch
from generators.music.score import Note
from generators.music.song import LEAD_VELOCITY, Melody, Own, Song, SongSection
from generators.music.typed_melody import PIANO, melody_lines, read_melody
from generators.music.typed_text import printable
from generators.songwriting.forms import resized
from generators.songwriting.performing import as_performed
from generators.songwriting.suggestions import chords_that_fit
from generators.styles.reader import load_style

_MOST_LETTERS = 10_000
_MOST_SUGGESTED = 6


def section_called(song: Song, name: str) -> SongSection:
    """Find the first section of that name."""
    for section in song.sections:
        if section.is_called(name):
            return section
    there = ", ".join(dict.fromkeys(section.id for section in song.sections))
    raise CompanionError(f"The song has no section '{name}'. Choose from: {there}.")


def with_sections(song: Song, name: str, change: Callable[[SongSection], SongSection]) -> Song:
    """Put each section of that name through `change`."""
    section_called(song, name)
    sections = (change(s) if s.is_called(name) else s for s in song.sections)
    return replace(song, sections=tuple(sections))


def set_chords(song: Song, section: str, chart: str) -> Song:
    """Give a section these chords, typed as a chart. With none, they are chosen anew."""
    if chart.strip():
        return set_chart(song, section, read_chart(chart, song.key, song.meter).chart)

    def cleared(old: SongSection) -> SongSection:
        _check_can_be_composed(old, song)
        own = replace(old.own, typed_chords=False, chords_locked=None)
        return replace(old, chords=None, own=own, original=None)

    return with_sections(song, section, cleared)


def set_chart(song: Song, section: str, chart: Chart) -> Song:
    """Give a section these chords, which go round if it is longer."""
    return with_sections(song, section, lambda old: _with_chart(old, chart))


def set_bar_chords(song: Song, section: str, bar: int, chords: str) -> Song:
    """Change the chord, or the chords that share one bar: "C G"."""
    found = section_called(song, section)
    _check_bar(bar, found)
    typed = read_chart(f"| {chords} |", song.key, song.meter).chart
    if len(typed) != 1:
        raise CompanionError(f"'{chords}' is {len(typed)} bars. Type the chords of one, like C G.")

    def changed(old: SongSection) -> SongSection:
        chart = (*old.chart[: bar - 1], *typed, *old.chart[bar:])
        return _with_chart(old, chart) if bar <= old.bars else old

    return with_sections(song, section, changed)


def suggest_chords(song: Song, section: str, bar: int) -> list[str]:
    """List other chords that would carry the melody of one bar, the best first."""
    found = section_called(as_performed(song), section)
    _check_bar(bar, found)
    ticks = range(found.bar_lines[bar - 1], found.bar_lines[bar])
    fitting = chords_that_fit(found, ticks, song.key, load_style(song.style))
    return [str(chord) for chord in fitting if (chord,) != found.chart[bar - 1]][:_MOST_SUGGESTED]


def set_melody(song: Song, section: str, melody: str | Melody) -> Song:
    """Give a section this tune, in the song's key and meter. With none, it is composed anew."""

    def changed(old: SongSection) -> SongSection:
        text = melody if isinstance(melody, str) else _melody_text(melody, old)
        text = "\n".join(filter(None, map(printable, text.splitlines())))
        if not text:
            _check_can_be_composed(old, song)
            own = replace(old.own, typed_bars=0, melody_locked=None)
            return replace(old, melody=None, own=own, original=None)
        tune = read_melody(text, old.meters[-1], old.meters).melody
        new = resized(old, max(old.bars, tune.bars))
        if not tune.notes or set(new.meters) != {song.meter}:  # the rest is silence
            tune = replace(tune, bars=new.bars)
        own = replace(new.own, typed_bars=tune.bars, melody_locked=None)
        return replace(new, melody=tune, own=own, original=None)

    return with_sections(song, section, changed)


def set_typed(
    song: Song, section: str, chart: str | None = None, melody: str | None = None
) -> Song:
    """Give a section typed chords, a typed melody, or both in one edit."""
    if chart is not None:
        song = set_chords(song, section, chart)
    return song if melody is None else set_melody(song, section, melody)


def set_note(
    song: Song,
    section: str,
    index: int,
    pitch: str | int | None = None,
    length: float | None = None,
    start: float | None = None,
) -> Song:
    """Change a melody note's pitch (a name or a MIDI number), length or start, and no other's."""
    found, melody = _as_sung(song, section)
    old = _note(found, index)
    new = Note(
        old.start if start is None else round(start * QUARTER),
        old.length if length is None else round(length * QUARTER),
        old.pitch if pitch is None else _pitch(pitch, song),
    )
    _check_room(new, [note for note in found.notes if note != old], found)
    return set_melody(song, section, melody.changed(lambda note: new if note == old else note))


def add_note(song: Song, section: str, start: float, length: float, pitch: str | int) -> Song:
    """Put a note into a melody. One that is still sounding there is cut short."""
    found, melody = _as_sung(song, section)
    new = Note(round(start * QUARTER), round(length * QUARTER), _pitch(pitch, song), LEAD_VELOCITY)
    melody = melody.changed(
        lambda n: n._replace(length=new.start - n.start) if n.start < new.start < n.end else n
    )
    _check_room(new, melody.notes, found)
    return set_melody(song, section, replace(melody, lead=(*melody.lead, new)))


def remove_note(song: Song, section: str, index: int) -> Song:
    """Leave a rest in place of a melody note."""
    found, melody = _as_sung(song, section)
    old = _note(found, index)
    return set_melody(song, section, melody.changed(lambda note: None if note == old else note))


def set_hook_note(song: Song, index: int, pitch: str | int) -> Song:
    """Change one note of the hook in each of its statements. The pitch is the chorus's."""
    sung = as_performed(song)
    stated = sung.stated_hook
    if not 0 <= index < len(stated):
        raise CompanionError(f"The hook has {len(stated)} notes, so there is no note {index + 1}.")
    new = _pitch(pitch, song)

    def changed(notes: tuple[Note, ...]) -> tuple[Note, ...]:
        if len(notes) != len(stated):
            return notes
        octaves = round((notes[index].pitch.midi - stated[index].pitch.midi) / 12)
        note = notes[index]._replace(pitch=new.transposed(12 * octaves, 0))
        return (*notes[:index], note, *notes[index + 1 :])

    for section in sung.sections:
        melody = section.melody or Melody(0)
        statements = tuple(map(changed, melody.statements))
        if statements != melody.statements:
            song = set_melody(song, section.id, replace(melody, statements=statements))
    return song


def set_words(song: Song, section: str, words: str) -> Song:
    """Give a section these words, a line of text for each line that is sung."""
    lines = tuple(filter(None, map(printable, words.splitlines())))
    check_words(lines)

    def changed(old: SongSection) -> SongSection:
        own = replace(old.own, melody_locked=old.own.melody_locked or None)
        return replace(old, lyrics=lines, own=own)

    return with_sections(song, section, changed)


def check_words(lines: Sequence[str]) -> None:
    """Refuse more words than a section can hold."""
    if sum(map(len, lines)) > _MOST_LETTERS:
        raise CompanionError(
            f"These words have over {_MOST_LETTERS:,} letters, too many for one section. "
            "Share them among several."
        )


def set_lock(song: Song, section: str, thing: str, locked: bool) -> Song:
    """Close or open the lock on a section's "chords" or "melody". A take changes what is open."""
    if thing not in ("chords", "melody"):
        raise CompanionError(f"There is no lock on '{thing}'. Choose chords or melody.")
    sung = as_performed(song)

    def changed(old: SongSection) -> SongSection:
        if not locked:
            _check_can_be_composed(old, song)
        untouched = replace(old, own=Own())
        if thing == "chords":
            typed = old.own.typed_chords and locked
            is_usual = typed or song.locks_chords(untouched) == locked
            own = replace(old.own, typed_chords=typed, chords_locked=None if is_usual else locked)
            return replace(old, own=own)
        bars = old.own.typed_bars if locked else 0
        is_usual = bars == old.bars or bool(song.locked_bars(untouched)) == locked
        own = replace(old.own, typed_bars=bars, melody_locked=None if is_usual else locked)
        melody = section_called(sung, old.id).melody if old.own.typed_bars > bars else old.melody
        return replace(old, own=own, melody=melody)

    return with_sections(song, section, changed)


def _with_chart(section: SongSection, chart: Chart) -> SongSection:
    new = resized(section, max(section.bars, len(chart)))
    chords = chord_changes(cycled(chart, new.bars), new.meters)
    own = replace(new.own, typed_chords=True, chords_locked=None)
    return replace(new, chords=chords, own=own, original=None)


def _as_sung(song: Song, name: str) -> tuple[SongSection, Melody]:
    section = section_called(as_performed(song), name)
    return section, section.melody or Melody(section.bars)


def _melody_text(melody: Melody, section: SongSection) -> str:
    """Write a tune as text, so that the song gets just what its record will read back."""
    return "\n".join(melody_lines(melody, section.meters[-1], own=section.meters))


def _note(section: SongSection, index: int) -> Note:
    if not 0 <= index < len(section.notes):
        raise CompanionError(
            f"{section.name} has {len(section.notes)} notes, so there is no note {index + 1}."
        )
    return section.notes[index]


def _pitch(typed: str | int, song: Song) -> Pitch:
    pitch = song.key.spell(typed) if isinstance(typed, int) else Pitch.parse(typed)
    if pitch.midi not in PIANO:
        raise CompanionError(f"{pitch} is off the piano. Middle C is C4.")
    return pitch


def _check_room(note: Note, others: Sequence[Note], section: SongSection) -> None:
    if note.length < 1:
        raise CompanionError("A note needs a length.")
    if note.start < -section.meters[0].ticks() or note.end > section.length:
        raise CompanionError(f"That note would not lie within {section.name} or its pickup.")
    for other in others:
        if other.start < note.end and note.start < other.end:
            raise CompanionError(
                f"That note would run into the {other.pitch} in {section.place_of(other.start)}. "
                "Shorten one of the two, or remove it."
            )


def _check_bar(bar: int, section: SongSection) -> None:
    if not 1 <= bar <= section.bars:
        raise CompanionError(f"{section.name} has bars 1 to {section.bars}, and no bar {bar}.")


def _check_can_be_composed(section: SongSection, song: Song) -> None:
    if not song.can_compose(section):
        raise CompanionError(
            f"{section.name} changes meter, and nothing is composed for such a section."
        )
