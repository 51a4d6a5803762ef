"""Edits to a song. Each takes a record and gives a new one, and reads and writes no file.

An edit first keeps the whole song, so it changes one thing. A section is named as in a header:
"verse-2" for that one, "verse" for every verse. Places in the form and notes count from 0, bars
from 1, and times are quarter notes from the section's first bar line.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from companion.songs.header_writing import stamped, with_lines, with_options
from companion.songs.headers import THINGS
from companion.songs.options import NO_FLAGS, OPTIONS, SongFlags, read_flags, takes_text
from companion.sources import GameSource
from companion.storage.records import Record
from generators.compose.options import PART_NAMES, SongOptions
from generators.music.chart import LONGEST_CHART, chart_text, read_chart
from generators.music.errors import CompanionError
from generators.music.form import MOST_SECTIONS, FormEntry, kind_named, numbered
from generators.music.meter import QUARTER
from generators.music.pitch import Pitch
from generators.music.score import Note
from generators.music.song import LEAD_VELOCITY, Melody, Song, SongSection
from generators.music.typed_melody import PIANO, melody_lines, read_melody
from generators.music.typed_text import printable
from generators.songwriting.sections import chart_of, form_of, kind_of
from generators.songwriting.suggestions import chords_that_fit
from generators.styles.reader import load_style

_T = TypeVar("_T")


def keep(record: Record, flags: SongFlags = NO_FLAGS) -> Record:
    """Write the whole song, as these flags ask for it, into the record."""
    return GameSource(record, flags).kept_in(record)


def set_option(record: Record, name: str, value: str | None) -> Record:
    """Set the title, the author or a song option, typed as its flag is. None removes it."""
    if name not in ("title", "author", *(option.name for option in OPTIONS)):
        raise CompanionError(f"There is no song option '{name}'.")
    if name in ("title", "author") or value is None or not value.strip():
        return keep(keep(record).with_header(name, printable(value or "") or None))
    option = next(option for option in OPTIONS if option.name == name)
    return keep(keep(record), SongFlags(**option.read(value)))


def another_take(record: Record, name: str | None = None, step: int = 1) -> Record:
    """Go to the next take of the song, or of a kind of section or a part. What is yours stays."""
    options = GameSource(record, NO_FLAGS).options
    if name is None:
        return keep(keep(record), SongFlags(take=max(1, options.take + step)))
    name = name.lower().rstrip("0123456789").rstrip("- ")
    usual = 1 if name in PART_NAMES else options.take
    take = max(1, options.takes.get(name, usual) + step)
    return keep(keep(record), read_flags({"take": takes_text(options.take, {name: take})}))


def add_section(record: Record, place: int, kind: str, bars: int | None = None) -> Record:
    """Put a new section before this place. It is like the others of its kind, if there are any."""

    def added(form: list[FormEntry]) -> None:
        _check_place(place, len(form) + 1)
        if len(form) >= MOST_SECTIONS:
            raise CompanionError(f"A form has at most {MOST_SECTIONS} sections.")
        new = kind_named(kind)
        like = [entry for entry in form if entry.kind is new]
        number = max((entry.number for entry in like), default=0) + 1
        size = _checked_bars(bars) if bars is not None else like[0].bars if like else None
        form.insert(place, FormEntry(new, number, size))

    return _with_form(record, added)


def remove_section(record: Record, place: int) -> Record:
    """Take a section out of the form, with the chords, melody and words that only it had."""

    def removed(form: list[FormEntry]) -> None:
        _check_place(place, len(form))
        if len(form) == 1:
            raise CompanionError("A song needs a section. Add another before you remove this one.")
        del form[place]

    return _with_form(record, removed)


def move_section(record: Record, place: int, to: int) -> Record:
    """Move a section to another place. Its chords, melody and words go with it."""

    def moved(form: list[FormEntry]) -> None:
        _check_place(place, len(form))
        _check_place(to, len(form))
        form.insert(to, form.pop(place))

    return _with_form(record, moved)


def resize_section(record: Record, place: int, bars: int) -> Record:
    """Give a section so many bars. Its chords go round again, and new bars get a melody."""

    def resized(form: list[FormEntry]) -> None:
        _check_place(place, len(form))
        own = form[place].id
        form[:] = (replace(e, bars=_checked_bars(bars)) if e.id == own else e for e in form)

    edited = _with_form(record, resized)
    if (section := _song(edited).sections[place]).bars != bars:
        raise CompanionError(
            f"{section.name} has {section.bars} bars of your own chords or melody. "
            "Shorten those first."
        )
    return edited


def set_chords(record: Record, section: str, chart: str) -> Record:
    """Give a section these chords, typed as a chart. With none, they are chosen anew."""
    lines = [printable(chart)] if chart.strip() else []
    if lines:
        song = _song(record)
        typed = read_chart(chart, song.key, song.meter).chart
        lines = [chart_text(typed)] if "\n" in chart.strip() else lines
    return _with_given(record, section, "chords", lines)


def set_bar_chords(record: Record, section: str, bar: int, chords: str) -> Record:
    """Change the chord, or the chords that share one bar: "C G"."""
    song = _song(record)
    found = _section(song, section)
    _check_bar(bar, found)
    typed = read_chart(f"| {chords} |", song.key, song.meter).chart
    if len(typed) != 1:
        raise CompanionError(f"'{chords}' is {len(typed)} bars. Type the chords of one, like C G.")
    chart = chart_of(found)
    return set_chords(record, section, chart_text((*chart[: bar - 1], *typed, *chart[bar:])))


def suggest_chords(record: Record, section: str, bar: int, most: int = 6) -> list[str]:
    """List other chords that would carry the melody of one bar, the best first."""
    song = _song(record)
    found = _section(song, section)
    _check_bar(bar, found)
    ticks = range(found.bar_lines[bar - 1], found.bar_lines[bar])
    fitting = chords_that_fit(found, ticks, song.key, load_style(song.style))
    return [str(chord) for chord in fitting if (chord,) != chart_of(found)[bar - 1]][:most]


def set_melody(record: Record, section: str, melody: str | Melody) -> Record:
    """Give a section this tune, in the song's key and meter. With none, it is composed anew."""
    source = GameSource(record, NO_FLAGS)
    meter, own = source.song.meter, source.options.meters_of(section)
    if isinstance(melody, Melody):
        return _with_given(record, section, "melody", melody_lines(melody, meter, own=own))
    lines = [line for line in map(printable, melody.splitlines()) if line]
    if lines:
        read_melody("\n".join(lines), meter, own)  # so that a mistake names no line of the record
    return _with_given(record, section, "melody", lines)


def set_note(
    record: Record,
    section: str,
    index: int,
    pitch: str | int | None = None,
    length: float | None = None,
    start: float | None = None,
) -> Record:
    """Change a melody note's pitch (a name or a MIDI number), length or start, and no other's."""
    song = _song(record)
    found = _section(song, section)
    old = _note(found, index)
    new = Note(
        old.start if start is None else round(start * QUARTER),
        old.length if length is None else round(length * QUARTER),
        old.pitch if pitch is None else _pitch(pitch, song),
    )
    _check_room(new, [note for note in found.notes if note != old], found)
    melody = (found.melody or Melody(0)).changed(lambda note: new if note == old else note)
    return set_melody(record, section, melody)


def add_note(record: Record, section: str, start: float, length: float, pitch: str | int) -> Record:
    """Put a note into a melody. One that is still sounding there is cut short."""
    song = _song(record)
    found = _section(song, section)
    new = Note(round(start * QUARTER), round(length * QUARTER), _pitch(pitch, song), LEAD_VELOCITY)
    melody = (found.melody or Melody(found.bars)).changed(
        lambda n: n._replace(length=new.start - n.start) if n.start < new.start < n.end else n
    )
    _check_room(new, melody.notes, found)
    return set_melody(record, section, replace(melody, lead=(*melody.lead, new)))


def remove_note(record: Record, section: str, index: int) -> Record:
    """Leave a rest in place of a melody note."""
    found = _section(_song(record), section)
    old = _note(found, index)
    melody = (found.melody or Melody(0)).changed(lambda note: None if note == old else note)
    return set_melody(record, section, melody)


def set_hook_note(record: Record, index: int, pitch: str | int) -> Record:
    """Change one note of the hook in each of its statements. The pitch is the chorus's."""
    source = GameSource(record, NO_FLAGS)
    options, section = source.kept_options(), source.song.stating_section
    stated = section.melody.statements[0] if section and section.melody else ()
    if not 0 <= index < len(stated):
        raise CompanionError(f"The hook has {len(stated)} notes, so there is no note {index + 1}.")
    new = _pitch(pitch, source.song)

    def changed(notes: tuple[Note, ...]) -> tuple[Note, ...]:
        if len(notes) != len(stated):
            return notes
        octaves = round((notes[index].pitch.midi - stated[index].pitch.midi) / 12)
        note = notes[index]._replace(pitch=new.transposed(12 * octaves, 0))
        return (*notes[:index], note, *notes[index + 1 :])

    melodies = {
        name: replace(melody, statements=tuple(map(changed, melody.statements)))
        for name, melody in options.melodies.items()
    }
    touched = [name for name, melody in melodies.items() if melody != options.melodies[name]]
    return keep(
        with_options(record, _as_own(replace(options, melodies=melodies), touched, "melody"))
    )


def set_words(record: Record, section: str, words: str) -> Record:
    """Give a section these words, a line of text for each line that is sung."""
    lines = [line for line in map(printable, words.splitlines()) if line]
    return _with_given(record, section, "lyrics", lines)


def _song(record: Record) -> Song:
    return GameSource(record, NO_FLAGS).song


def _section(song: Song, name: str) -> SongSection:
    """The first one of that name."""
    for section in song.sections:
        if name in (section.id, section.kind.value.lower()):
            return section
    there = ", ".join(dict.fromkeys(section.id for section in song.sections))
    raise CompanionError(f"The song has no section '{name}'. Choose from: {there}.")


def _with_given(record: Record, name: str, thing: str, lines: Sequence[str]) -> Record:
    source = GameSource(record, NO_FLAGS)
    section, options = _section(source.song, name), source.kept_options()
    alike = {other.id for other in source.song.of_kind(section.kind)}
    name = section.kind.value.lower() if len(alike) == 1 and name not in options.meters else name
    names = {name} if name in alike else {name, *alike}
    pinned = with_options(record, _as_own(options, list(names), thing))
    edited = pinned
    for other in sorted(names):
        edited = with_lines(edited, f"{other}-{thing}", lines if other == name else [])
    return keep(stamped(pinned, edited))


def _as_own(options: SongOptions, names: Sequence[str], thing: str) -> SongOptions:
    headers = [f"{name}-{thing}" for name in names]
    kept = options.kept.unmarking(*headers)
    tails = {name: bars for name, bars in kept.tails.items() if f"{name}-melody" not in headers}
    return replace(options, kept=replace(kept, tails=tails, old=kept.old.difference(headers)))


def _with_form(record: Record, change: Callable[[list[FormEntry]], None]) -> Record:
    """Change the form, count its sections anew, and rename their headers with them."""
    source = GameSource(record, NO_FLAGS)
    options, before = source.kept_options(), form_of(source.song)
    record, form = with_options(record, options), list(before)
    change(form)
    distinct = list({entry.id: entry for entry in form}.values())
    counted = distinct if source.song.players else numbered((e.kind, e.bars) for e in distinct)
    entries = {old.id: new for old, new in zip(distinct, counted, strict=True)}
    names: dict[str, str | None] = {entry.id: None for entry in before}
    names |= {kind: None for e in before if (kind := e.kind.value.lower()) and not _has(form, kind)}
    names |= {old: new.id for old, new in entries.items()}

    def renamed(given: Mapping[str, _T]) -> dict[str, _T]:
        stay = {name: value for name, value in given.items() if name not in names}
        return stay | {new: given[old] for old, new in names.items() if new and old in given}

    headers = {f"{o}-{t}": n and f"{n}-{t}" for o, n in names.items() if o != n for t in THINGS}
    marked, old = (
        frozenset(filter(None, (headers.get(header, header) for header in marks)))
        for marks in (options.kept.headers - {"form"}, options.kept.old)
    )
    options = replace(
        options,
        form=tuple(entries[entry.id] for entry in form),
        length=None,  # the form now decides it
        chords=renamed(options.chords),
        melodies=renamed(options.melodies),
        meters=renamed(options.meters),
        lyrics=renamed(options.lyrics),
        kept=replace(options.kept, headers=marked, old=old, tails=renamed(options.kept.tails)),
    )
    return keep(with_options(record.with_headers_renamed(headers), options))


def _has(form: Sequence[FormEntry], kind: str) -> bool:
    return any(entry.kind is kind_of(kind) for entry in form)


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


def _check_place(place: int, places: int) -> None:
    if not 0 <= place < places:
        raise CompanionError(f"The form has no place {place + 1}. Choose from 1 to {places}.")


def _check_bar(bar: int, section: SongSection) -> None:
    if not 1 <= bar <= section.bars:
        raise CompanionError(f"{section.name} has bars 1 to {section.bars}, and no bar {bar}.")


def _checked_bars(bars: int) -> int:
    if not 1 <= bars <= LONGEST_CHART:
        raise CompanionError(f"A section has from 1 to {LONGEST_CHART} bars.")
    return bars
