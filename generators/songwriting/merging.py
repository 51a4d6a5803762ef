"""A song that is written down again from its demo gets the edits that the writer had made."""

from collections.abc import Collection
from dataclasses import replace

from generators.music.song import Song, SongSection
from generators.songwriting.revising import in_key, in_meter, riff_in_meter
from generators.songwriting.voice import with_voice

_IN_BARS = {"chords": "chords", "melody": "melody"}
_ANYWHERE = {"lyrics": "words", "directions": "directions"}
_THINGS = _IN_BARS | _ANYWHERE
"""The fields of a section that a writer edits, each with its name in a message."""


def merged(
    first: Song, edited: Song, again: Song, corrected: Collection[str]
) -> tuple[Song, list[str]]:
    """Make in `again` the edits that turned `first` into `edited`, and list any that do not fit.

    A "key", "meter" or "tempo" that has just been `corrected` overrules the writer's own.
    """
    edited, voice = with_voice(edited, None), edited.voice
    own = {
        name: getattr(edited, name)
        for name in ("title", "style", "sounds", "tempo", "key", "meter")
        if getattr(edited, name) != getattr(first, name) and name not in corrected
    }
    key, meter = own.pop("key", again.key), own.pop("meter", None)
    mine = in_key(edited, first.key)
    if mine.meter != first.meter:
        mine = in_meter(mine, first.meter)
    sections, left = _sections(first, mine, again)
    tracks = (replace(t, key=again.key) if t.key == first.key else t for t in mine.tracks)
    song = replace(
        mine,
        **{name: getattr(again, name) for name in ("title", "style", "sounds", "tempo")} | own,
        key=again.key,
        home_key=again.home_key,
        meter=again.meter,
        sections=sections,
        spare=mine.spare if again.meter == first.meter else (),
        tracks=tuple(tracks),
    )
    song = in_key(in_meter(song, meter) if meter else song, key)
    return with_voice(song, voice, keeps_key="key" in corrected), left


def _sections(first: Song, mine: Song, again: Song) -> tuple[tuple[SongSection, ...], list[str]]:
    """Keep the writer's form if the demo's bars are as they were, and else take the new one."""
    heard = {_shape(section): section for section in again.sections}

    def refreshed(section: SongSection) -> SongSection:
        for thing in _THINGS:
            old = _origin(first, section, thing)
            if old and _shape(old) in heard:
                section = replace(section, **{thing: getattr(heard[_shape(old)], thing)})
        return section

    if list(map(_shape, first.sections)) == list(heard):
        return tuple(map(refreshed, mine.sections)), []
    sections = {section.id: section for section in again.sections}
    unmoved = {section.id for section in first.sections if _shape(section) in heard}
    forms = ([(s.id, s.bars) for s in song.sections] for song in (first, mine))
    left = [] if next(forms) == next(forms) else ["the form"]
    for section in mine.sections:
        if section.id in unmoved:
            sections[section.id] = refreshed(section)
            continue
        directions = riff_in_meter(section.directions, first.meter, again.meter)
        fitted = replace(section, directions=directions)
        for thing, name in _THINGS.items():
            if _origin(first, section, thing) or not getattr(section, thing):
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
