"""Edits to a song's form. Places in it count from 0. New bars are left for the composer."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from generators.music.chart import LONGEST_CHART, chord_changes, cycled
from generators.music.errors import CompanionError
from generators.music.form import (
    MOST_SECTIONS,
    Form,
    FormEntry,
    has_number,
    kind_named,
)
from generators.music.score import SectionKind
from generators.music.song import Song, SongSection

_USUAL_BARS = {SectionKind.VERSE: 8, SectionKind.CHORUS: 8, SectionKind.BRIDGE: 8}
_USUAL_BARS |= {SectionKind.SOLO: 8, SectionKind.TRADE: 8}
_OTHER_BARS = 4


def add_section(song: Song, place: int, kind: str, bars: int | None = None) -> Song:
    """Put a new section before this place. It is like the first of its kind, if there is one."""
    _check_place(place, len(song.sections) + 1)
    if len(song.sections) >= MOST_SECTIONS:
        raise CompanionError(f"A form has at most {MOST_SECTIONS} sections.")
    new = kind_named(kind)
    number = max((section.number for section in song.of_kind(new)), default=0) + 1
    section = _section_for(song, FormEntry(new, number))
    section = section if bars is None else resized(section, bars)
    return _with_sections(song, (*song.sections[:place], section, *song.sections[place:]))


def remove_section(song: Song, place: int) -> Song:
    """Take a section out of the song, with its chords, melody and words."""
    _check_place(place, len(song.sections))
    if len(song.sections) == 1:
        raise CompanionError("A song needs a section. Add another before you remove this one.")
    return _with_sections(song, (*song.sections[:place], *song.sections[place + 1 :]))


def move_section(song: Song, place: int, to: int) -> Song:
    """Move a section to another place. Its chords, melody and words go with it."""
    _check_place(place, len(song.sections))
    _check_place(to, len(song.sections))
    sections = list(song.sections)
    sections.insert(to, sections.pop(place))
    return _with_sections(song, sections)


def resize_section(song: Song, place: int, bars: int) -> Song:
    """Give a section so many bars. Its chords go round again, and new bars get a melody."""
    _check_place(place, len(song.sections))
    old = song.sections[place]
    if song.players and old.kind in (SectionKind.VERSE, SectionKind.OUTRO):
        raise CompanionError(f"{old.name} has {old.bars} bars, which the cards decide.")
    new = resized(old, bars)
    return _with_sections(song, [new if s.id == old.id else s for s in song.sections])


def with_form(song: Song, form: Form) -> Song:
    """Put the sections in this order. Those left out are kept as spare, if they are worth it."""
    sections = []
    for entry in form:
        section = _section_for(song, entry)
        typed = max(section.own.typed_bars if section.notes else 0, _typed_chart(section))
        sections.append(resized(section, max(entry.bars, typed)) if entry.bars else section)
    used = {section.id for section in sections}
    spare = {section.id: section for section in song.spare if section.id not in used}
    for section in song.sections:
        has_twin = any(_is_twin(section, other) for other in (*sections, *spare.values()))
        if section.id not in used and song.is_writers(section) and not has_twin:
            spare[section.id] = replace(section, theme=None)
    kinds = {section.kind for section in (*sections, *spare.values())}
    for section in song.sections:
        if section.kind not in kinds and section.is_whole and not song.players:
            kinds.add(section.kind)
            spare[section.id] = replace(section, theme=None)
    return replace(
        song,
        sections=tuple(sections),
        spare=tuple(spare[name] for name in sorted(spare)),
        chosen=song.chosen | {"form"},
        length=None,
    )


def resized(section: SongSection, bars: int) -> SongSection:
    """Cut a section short, or draw it out with its chords going round again."""
    if not 1 <= bars <= LONGEST_CHART:
        raise CompanionError(f"A section has from 1 to {LONGEST_CHART} bars.")
    if bars == section.bars:
        return section
    meters = (*section.meters, *section.meters[-1:] * bars)[:bars]
    own, melody = section.own, section.melody
    is_open = not (own.typed_chords or own.typed_bars or section.lyrics)
    if section.kind is SectionKind.OUTRO and is_open:  # cut or drawn out, it would no longer end
        return replace(section, meters=meters, chords=None, melody=None, original=None)
    typed_bars = min(bars, own.typed_bars)
    if melody:
        melody = melody.within(meters)
    if melody and (not melody.notes or len(set(meters)) > 1):  # nothing is composed for these
        melody, typed_bars = replace(melody, bars=bars), bars if typed_bars else 0
    return replace(
        section,
        meters=meters,
        chords=section.chords and chord_changes(cycled(section.chart, bars), meters),
        melody=melody,
        own=replace(own, typed_bars=typed_bars),
        original=None,
    )


def renumbered(song: Song) -> Song:
    """Count each kind of section anew from 1, in order. Takes and tracks follow theirs."""
    if song.players:  # a verse's number says whose it is
        return song
    seen: Counter[SectionKind] = Counter()
    numbers: dict[str, int] = {}
    names: dict[str, str] = {}
    for section in (*song.sections, *song.spare):
        if section.id not in numbers:
            seen[section.kind] += 1
            numbers[section.id] = seen[section.kind]
            names[section.id] = f"{section.kind_name}-{seen[section.kind]}"
    takes = {
        names.get(name, name): take
        for name, take in song.takes.items()
        if name in names or not has_number(name)
    }
    tracks = tuple(track.renumbered(names) for track in song.tracks)
    song = song.changed(lambda section: replace(section, number=numbers[section.id]))
    return replace(song, takes=takes, tracks=tracks)


def _with_sections(song: Song, sections: Sequence[SongSection]) -> Song:
    """Give a song these sections as the writer's own form, and drop any length asked for."""
    used = {section.id for section in sections}
    spare = tuple(section for section in song.spare if section.id not in used)
    chosen = song.chosen | {"form"}
    return renumbered(
        replace(song, sections=tuple(sections), spare=spare, chosen=chosen, length=None)
    )


def _section_for(song: Song, entry: FormEntry) -> SongSection:
    """The section of that name, or a new one with what all of its kind share."""
    alike = song.of_kind(entry.kind)
    found = next((s for s in song.sections if s.id == entry.id), None)
    if found:
        return found
    bars = entry.bars or _USUAL_BARS.get(entry.kind, _OTHER_BARS)
    new = SongSection(entry.kind, entry.number, (song.meter,) * bars)
    if alike:
        is_shared = len({s.id for s in alike}) > 1 or entry.kind is not SectionKind.VERSE
        is_shared &= all(section.lyrics == alike[0].lyrics for section in alike)
        new = replace(alike[0], number=entry.number, lyrics=alike[0].lyrics if is_shared else ())
    spare = next((s for s in song.spare if s.id == entry.id), None)
    if not spare:
        return new
    if spare.chords or spare.melody:
        return resized(spare, max(spare.bars, new.bars)) if not spare.is_whole else spare
    return replace(new, lyrics=spare.lyrics, directions=spare.directions.over(new.directions))


def _typed_chart(section: SongSection) -> int:
    """The fewest bars that hold the writer's chords, before they go round again."""
    if not section.own.typed_chords:
        return 0
    chart = section.chart
    return next(n for n in range(1, len(chart) + 1) if cycled(chart[:n], len(chart)) == chart)


def _is_twin(one: SongSection, other: SongSection) -> bool:
    return replace(one, number=0, theme=None) == replace(other, number=0, theme=None)


def _check_place(place: int, places: int) -> None:
    if not 0 <= place < places:
        raise CompanionError(f"The form has no place {place + 1}. Choose from 1 to {places}.")
