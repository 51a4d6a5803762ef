"""From a Song to its record. Comments stay, and so does a line that still means the same."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from companion.songs import marks, upgrading
from companion.songs.headers import (
    QUOTES,
    THINGS,
    section_headers,
)
from companion.songs.marks import Mark, Marks, marks_text, read_marks
from companion.songs.options import OPTIONS
from companion.songs.section_lines import SectionLines, Written, style_from
from companion.songs.settings import option_texts
from companion.songs.track_lines import is_track_header, with_tracks
from companion.storage.records import LARGEST_RECORD, Record
from generators.compose.brief import Brief, SongBrief
from generators.music.chart import chart_text
from generators.music.errors import CompanionError
from generators.music.form import has_number
from generators.music.score import SectionKind
from generators.music.song import Song, SongSection
from generators.songwriting.composing import CHOICES
from generators.songwriting.sung_text import without_count
from generators.songwriting.voice import as_voiced

_OF_FORMAT_2 = ("meter", "chords", "melody", "lyrics")


def with_song(record: Record, song: Song, brief: Brief) -> Record:
    """Give the record with this song in its headers. No file is read or written."""
    record = _with_settings(record, song)
    record, composed = _with_sections(record, song)
    record = with_tracks(record, song.tracks)
    choices = (name for name in CHOICES if name not in song.chosen and record.header(name))
    is_plain = song.voice_octaves == upgrading.apparent_octaves(song)
    marked = Marks(
        key=song.key,
        meter=song.meter,
        voice=song.voice,
        key_before_voice=song.key_before_voice,
        voice_octaves=None if is_plain else song.voice_octaves,
        composed=composed | dict.fromkeys(choices, Mark()),
    )
    if isinstance(brief, SongBrief):
        marked = replace(marked, hook=brief.hook, seed=song.seed, home_key=song.home_key)
    record = record.with_header(marks.HEADER, marks_text(marked, record))
    needed = 3 if marked.need_format_3 or _needs_format_3(record, song) else 2
    record = record.with_header("format", str(needed)) if record.format < needed else record
    if len(record.text.encode("utf-8", "replace")) > LARGEST_RECORD:
        raise CompanionError("This song is too long to keep in a record. Shorten its form.")
    return record


def without_composed_song(record: Record) -> Record:
    """Take out a song that has nothing of the writer's, so that the game composes it afresh.

    Any other record is given back as it is. The options that the writer chose always stay.
    """
    marked = read_marks(record)
    if marked is None or any(map(is_track_header, record.headers)):
        return record
    headers = section_headers(record)
    lines = [header for (_, thing), header in headers.items() if thing != "original"]
    is_chosen = "=" in (record.header("take") or "")
    if is_chosen or (record.header("form") and "form" not in marked.composed):
        return record
    if any(marked.composed.get(header) not in (Mark(), Mark(locked=False)) for header in lines):
        return record
    for header in (*headers.values(), *marked.composed, marks.HEADER):
        record = record.with_header(header, None)
    return record


def _needs_format_3(record: Record, song: Song) -> bool:
    """Format 2 has no directions, tracks or takes of one section, and keeps tunes as sung."""
    has_new_lines = any(thing not in _OF_FORMAT_2 for _, thing in section_headers(record))
    has_new_take = any(has_number(name) for name in song.takes)
    lyrics = (line for section in (*song.sections, *song.spare) for line in section.lyrics)
    counts_notes = any(without_count(line)[1] is not None for line in lyrics)
    if has_new_lines or has_new_take or song.tracks or counts_notes:
        return True
    is_as_sung = as_voiced(song) == song == upgrading.as_sung_in_format_2(song)
    return not (song.players or is_as_sung)


def _with_settings(record: Record, song: Song) -> Record:
    if song.title != record.title:
        record = record.with_header("title", song.title or None)
    texts = option_texts(song)
    for option in OPTIONS:
        old, new = (record.header(option.name) or "").strip(QUOTES), texts[option.name]
        if option.name == "style":
            new = style_from(record, song.style)
        with suppress(CompanionError):
            if old and new and option.read(old) == option.read(new):
                continue
        record = record.with_header(option.name, new)
    return record.with_header("author", song.author or None)


def _with_sections(record: Record, song: Song) -> tuple[Record, dict[str, Mark]]:
    """Write every section's lines. Also give the mark of each header that was composed."""
    was_composed = (read_marks(record) or Marks()).composed
    as_typed = {h: f"{name}-{thing}" for (name, thing), h in section_headers(record).items()}
    record = record.with_headers_renamed({h: n for h, n in as_typed.items() if h != n})
    left_over = set(as_typed.values())
    composed: dict[str, Mark] = {}
    for kind in dict.fromkeys(section.kind for section in (*song.sections, *song.spare)):
        for thing in THINGS:
            writer = SectionLines(thing, song, record)
            record = _with_comments_following(record, writer, kind)
            left_over |= {f"{s.id}-{thing}" for s in song.of_kind(kind)} & record.headers.keys()
            for header, (lines, mark) in _lines_of_kind(record, writer, kind).items():
                record = record.with_header_lines(header, lines)
                left_over.discard(header)
                composed |= {header: mark} if mark else {}
    if song.vamp and song.of_kind(SectionKind.SOLO):
        writer = SectionLines("chords", song, record)
        if not writer.is_chart(record.header_texts("solo-chords"), song.vamp):
            record = record.with_header("solo-chords", chart_text(song.vamp))
        left_over.discard("solo-chords")
        if not song.of_kind(SectionKind.SOLO)[0].own.typed_chords:
            composed["solo-chords"] = Mark()
    for header in sorted(left_over):
        if header not in was_composed and _is_overruled(record, header, song):
            record = record.with_header_as_comment(header)
        record = record.with_header(header, None)
    return record, composed


def _lines_of_kind(record: Record, writer: SectionLines, kind: SectionKind) -> dict[str, Written]:
    """Give the headers for one thing of one kind: `verse-chords`, and any verse's that differ."""
    song = writer.song
    in_form = list({section.id: section for section in song.of_kind(kind)}.values())
    spare = [section for section in song.spare if section.kind is kind]
    shared = f"{kind.value.lower()}-{writer.thing}"
    old = record.header_texts(shared)
    is_lone_spare = not in_form and [section.number for section in spare] == [1]
    sharing = _sharing(record, writer, spare if is_lone_spare else in_form)
    found = {shared: writer.written(old, sharing[0])} if sharing else {}
    served = {section.id for section in sharing}
    for section in (*in_form, *spare):
        if writer.has(section) and section.id not in served:
            header = f"{section.id}-{writer.thing}"
            found[header] = writer.written(record.header_texts(header) or old, section)
    return found


def _sharing(record: Record, writer: SectionLines, alike: list[SongSection]) -> list[SongSection]:
    """Choose which sections of a kind the kind's header is for. The first is its model.

    It stays with those that it suits already, or else goes to the most that are the same.
    """
    if not alike or not all(map(writer.has, alike)):
        return []  # the others would get it too
    old = record.header_texts(f"{alike[0].kind_name}-{writer.thing}")
    free = [s for s in alike if not writer.means(record.header_texts(f"{s.id}-{writer.thing}"), s)]
    suited = [section for section in free if writer.means(old, section)]
    counts = Counter(map(writer.value, free))
    model = max(suited or free, key=lambda section: counts[writer.value(section)], default=None)
    if model is None:
        return []
    lines, mark = writer.written(old, model)
    others = [s for s in free if s is not model and writer.written(lines, s) == (lines, mark)]
    is_for_one = len(alike) > 1 and not (others or suited)
    if is_for_one and (mark != Mark() or len(free) < len(alike)):
        return []  # what was written for one verse is named for it
    return [model, *others]


def _with_comments_following(record: Record, writer: SectionLines, kind: SectionKind) -> Record:
    """Where sections were counted anew, rename each line that has a comment with its section."""
    family = f"{kind.value.lower()}-"
    commented = [
        header
        for (name, thing), header in section_headers(record).items()
        if thing == writer.thing and name.startswith(family) and record.has_comment(header)
    ]
    if not commented:
        return record
    sections = {f"{s.id}-{writer.thing}": s for s in writer.song.of_kind(kind) if writer.has(s)}
    astray = [h for h, s in sections.items() if not writer.means(record.header_texts(h), s)]
    names: dict[str, str] = {}
    for header in commented:
        if header in astray or header not in sections:
            lines = record.header_texts(header)
            places = [h for h in astray if writer.means(lines, sections[h])]
            if places := [place for place in places if place not in names.values()]:
                names[header] = places[0]
    for place in set(names.values()) - names.keys():
        record = record.with_header(place, None)
    return record.with_headers_renamed(names) if names else record


def _is_overruled(record: Record, header: str, song: Song) -> bool:
    """Whether a line for every verse is heard in none, since each verse has a line of its own."""
    name, _, thing = header.rpartition("-")
    sections = [section for section in song.sections if section.kind_name == name]
    has_lines = all(record.header(f"{section.id}-{thing}") for section in sections)
    return bool(sections) and has_lines
