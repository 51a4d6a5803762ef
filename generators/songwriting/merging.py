"""A song that is written down again from its demo gets the edits that the writer had made."""

from collections.abc import Collection
from dataclasses import replace

from generators.music.directions import NO_DIRECTIONS
from generators.music.song import Song, SongSection
from generators.songwriting.revising import in_key, in_meter, riff_in_meter
from generators.songwriting.voice import with_voice

_THINGS = {"chords": "chords", "melody": "melody", "lyrics": "words", "directions": "directions"}
"""The fields of a section that a writer edits, each with its name in a message."""
_ANYWHERE = ("lyrics", "directions")
"""These suit a section whatever its bars are."""


def merged(
    first: Song, edited: Song, again: Song, corrected: Collection[str]
) -> tuple[Song, list[str]]:
    """Make in `again` the edits that turned `first` into `edited`, and list any that do not fit.

    `corrected` names the demo's new corrections. A key, meter or tempo overrules the writer's own.
    """
    mine = edited
    if "key" in corrected:
        mine = in_key(with_voice(mine, None), first.key)
    if "meter" in corrected and mine.meter != first.meter:
        mine = in_meter(mine, first.meter)
    first, again = _moved_like(first, first, mine), _moved_like(again, first, mine)
    sections, left = _sections(first, mine, again, corrected)
    settings = {
        name: getattr(again, name)
        for name in ("title", "style", "sounds", "tempo", "key", "meter")
        if name in corrected or getattr(mine, name) == getattr(first, name)
    }
    # A key that is heard anew is another name for the same notes, so the tracks still fit.
    tracks = (replace(t, key=again.key) if t.key == mine.key else t for t in mine.tracks)
    song = replace(
        mine,
        **settings,
        home_key=mine.home_key if again.key == mine.key else again.home_key,
        sections=sections,
        spare=mine.spare if again.meter == mine.meter else (),
        tracks=tuple(tracks),
    )
    if song.voice != edited.voice:
        song = with_voice(song, edited.voice, keeps_key=True)
    return song, left


def _moved_like(song: Song, first: Song, mine: Song) -> Song:
    """Change a song's key, meter and octave as the writer changed those of `first`."""
    if mine.key != first.key:
        song = in_key(replace(song, key=first.key, home_key=first.home_key), mine.key)
    if mine.meter != first.meter:
        song = in_meter(song, mine.meter)
    return song.transposed(12 * mine.voice_octaves, 0)


def _sections(
    first: Song, mine: Song, again: Song, corrected: Collection[str]
) -> tuple[tuple[SongSection, ...], list[str]]:
    """Keep the writer's form if the demo's bars are as they were, and else take the new one."""
    # Where no tune was heard, nothing but the correction shows that the bars have moved.
    is_recounted = "tempo" in corrected or "first_bar" in corrected
    heard = {_shape(s): s for s in again.sections if s.own.typed_bars or not is_recounted}

    def refreshed(section: SongSection) -> SongSection:
        for thing in _THINGS:
            old = _origin(first, section, thing)
            if old and _shape(old) in heard:
                section = replace(section, **{thing: getattr(heard[_shape(old)], thing)})
        return section

    if len(heard) == len(again.sections) and list(map(_shape, first.sections)) == list(heard):
        return tuple(map(refreshed, mine.sections)), []
    sections = {section.id: section for section in again.sections}
    unmoved = {section.id for section in first.sections if _shape(section) in heard}
    old_form, form = ([(s.id, s.bars) for s in song.sections] for song in (first, mine))
    left = [] if form == old_form else ["the form"]
    for section in mine.sections:
        if section.id in unmoved:
            sections[section.id] = refreshed(section)
            continue
        directions = riff_in_meter(section.directions, first.meter, again.meter)
        fitted = replace(section, directions=directions)
        is_own = {
            "chords": mine.locks_chords(section),
            "melody": section.own.typed_bars or mine.has_own_take(section),
            "lyrics": section.lyrics,
            "directions": section.directions != NO_DIRECTIONS,
        }
        for thing, name in _THINGS.items():
            if not is_own[thing] or _origin(first, section, thing):
                continue
            if thing in _ANYWHERE and section.id in sections:
                changed = {thing: getattr(fitted, thing)}
                sections[section.id] = replace(sections[section.id], **changed)
            else:
                left.append(f"the {name} of {section.name}")
    return tuple(sections.values()), left


def _origin(first: Song, section: SongSection, thing: str) -> SongSection | None:
    """Find the section that one of `_THINGS` came from unedited, even if it has been moved."""
    same = [
        old
        for old in first.of_kind(section.kind)
        if getattr(old, thing) == getattr(section, thing)
        and (thing in _ANYWHERE or old.meters == section.meters)
    ]
    return min(same, key=lambda old: old.id != section.id, default=None)


def _shape(section: SongSection) -> tuple[object, ...]:
    """Sum up which stretch of the demo a section is: its name, its bars and the rhythm heard."""
    notes = section.notes if section.own.typed_bars else ()
    return section.id, section.meters, *(note.start for note in notes)
