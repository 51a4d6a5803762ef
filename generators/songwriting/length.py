"""Bringing a written song to a length, by adding repeats of its sections or leaving some out."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count, cycle

from generators.music.meter import QUARTER
from generators.music.score import SectionKind
from generators.music.song import Song, SongSection
from generators.songwriting.forms import renumbered, resized

Sections = tuple[SongSection, ...]
Ways = list[tuple[float, Sections]]
"""What may stand in one place of the form, each with how unwelcome it is."""

_MISSED = {
    SectionKind.BREAKDOWN: 0.5, SectionKind.POST_CHORUS: 0.5, SectionKind.PRE_CHORUS: 0.8,
    SectionKind.TRADE: 1.0, SectionKind.BRIDGE: 3.0, SectionKind.SOLO: 3.5, SectionKind.INTRO: 5.0,
    SectionKind.VERSE: 6.0, SectionKind.OUTRO: 60.0, SectionKind.CHORUS: 200.0,
}  # fmt: skip
"""How much the first section of each kind is missed."""
_REPEAT_MISSED = {SectionKind.VERSE: 2.0, SectionKind.CHORUS: 2.5}
_LAST_CHORUS_MISSED, _SECOND_PLAYING_MISSED, _HALVED, _ADDED = 4.0, 0.2, 0.4, 0.1
_AGAIN = (SectionKind.CHORUS, SectionKind.SOLO, SectionKind.VERSE)
"""What a longer song goes round, before its last chorus."""
_USUAL_CHORUSES = 3
_BROUGHT_BACK = (
    SectionKind.CHORUS, SectionKind.VERSE, SectionKind.PRE_CHORUS, SectionKind.POST_CHORUS,
    SectionKind.SOLO, SectionKind.BRIDGE, SectionKind.TRADE, SectionKind.BREAKDOWN,
    SectionKind.INTRO, SectionKind.OUTRO,
)  # fmt: skip
"""The order in which sections that were put aside are given their places."""
_CLOSE, _OFF_LENGTH, _TOO_FAR = 0.09, 10.0, 400.0
"""The share of the length that is near enough, the cost of a miss, and that of one beyond it."""


def to_length(song: Song, seconds: float) -> Song:
    """Come as near to so many seconds as whole sections allow. The writer's own sections stay.

    A kind of section that has to go altogether is put aside, for a longer length to bring back.
    """
    if song.players:  # the vamp makes up the length
        return replace(song, length=seconds)
    if song.length or "form" not in song.chosen:  # otherwise it is the writer who left them out
        song = _with_spare_sections(song)
    ticks = seconds * song.tempo / 60 * QUARTER
    places = _places(song)
    choruses = [n for n, ways in enumerate(places) if _has_chorus(ways[0][1])]
    at = choruses[-1] if choruses else len(places) - 1
    repeats = _repeats(song, ticks)
    places.insert(at, [(_ADDED * n, repeats[:n]) for n in range(len(repeats) + 1)])

    cheapest: dict[int, tuple[float, Sections]] = {0: (0.0, ())}  # by their ticks
    for ways in places:
        longer: dict[int, tuple[float, Sections]] = {}
        for cost, sections in ways:
            length = sum(section.length for section in sections)
            for before, (spent, earlier) in cheapest.items():
                known = longer.get(before + length)
                if known is None or spent + cost < known[0]:
                    longer[before + length] = spent + cost, earlier + sections
        cheapest = longer

    def total(length: int) -> float:
        miss = abs(length / ticks - 1)
        return cheapest[length][0] + _OFF_LENGTH * miss + _TOO_FAR * max(0, miss - _CLOSE)

    best = min(filter(None, cheapest), key=total)
    sections = cheapest[best][1]
    gone = {s.kind for s in song.sections} - {s.kind for s in sections}
    aside = (replace(song.of_kind(kind)[0], theme=None) for kind in gone)
    spare = tuple(sorted((*song.spare, *aside), key=lambda section: section.id))
    return renumbered(replace(song, sections=sections, spare=spare, length=seconds))


def _with_spare_sections(song: Song) -> Song:
    """Put the composed sections that were put aside where a whole song usually has them."""
    aside = {section.kind: section for section in song.spare if not song.is_writers(section)}
    if not aside:
        return song
    numbers = count(max(section.number for section in (*song.sections, *song.spare)) + 1)
    sections = list(song.sections)
    for chorus in song.of_kind(SectionKind.CHORUS)[-1:]:
        for _ in range(_USUAL_CHORUSES - len(song.of_kind(SectionKind.CHORUS))):
            again = chorus if song.is_writers(chorus) else replace(chorus, number=next(numbers))
            sections.insert(sections.index(chorus) + 1, again)
    for kind in sorted(aside, key=_BROUGHT_BACK.index):
        for place in reversed(_usual_places(kind, [section.kind for section in sections])):
            sections.insert(place, replace(aside[kind], number=next(numbers)))
    spare = tuple(filter(song.is_writers, song.spare))
    return replace(song, sections=tuple(sections), spare=spare)


def _usual_places(kind: SectionKind, form: Sequence[SectionKind]) -> list[int]:
    """The places of a form before which a kind of section that it lacks would stand."""
    choruses = [place for place, other in enumerate(form) if other is SectionKind.CHORUS]
    run_ups = [n - 1 if n and form[n - 1] is SectionKind.PRE_CHORUS else n for n in choruses]
    places = {
        SectionKind.INTRO: [0],
        SectionKind.VERSE: run_ups[:2],
        SectionKind.PRE_CHORUS: choruses[:2],
        SectionKind.POST_CHORUS: [place + 1 for place in choruses],
        SectionKind.OUTRO: [len(form)],
    }
    return places.get(kind, run_ups[-1:]) or [len(form) - form[-1:].count(SectionKind.OUTRO)]


def _places(song: Song) -> list[Ways]:
    """A chorus has one place with the sections that lead into and out of it, which go with it."""
    places: list[Ways] = []
    for index, section in enumerate(song.sections):
        ways = _ways(song, index)
        before = song.sections[index - 1].kind if index else None
        if (before, section.kind) == (SectionKind.PRE_CHORUS, SectionKind.CHORUS):
            places[-1] = [(a + b, x + y) for a, x in places[-1] for b, y in ways if y or not x]
        elif (before, section.kind) == (SectionKind.CHORUS, SectionKind.POST_CHORUS):
            places[-1] = [(a + b, x + y) for a, x in places[-1] for b, y in ways if x or not y]
        else:
            places.append(ways)
    return places


def _ways(song: Song, index: int) -> Ways:
    """A section whole, left out, or for a solo half as long."""
    section, earlier, later = (
        song.sections[index],
        song.sections[:index],
        song.sections[index + 1 :],
    )
    ways: Ways = [(0.0, (section,))]
    if any(other.id == section.id for other in earlier):
        return [*ways, (_SECOND_PLAYING_MISSED, ())]
    if song.is_writers(section):
        return ways
    missed = _MISSED[section.kind]
    if section.kind is SectionKind.CHORUS and _has_chorus(earlier) and not _has_chorus(later):
        missed = _LAST_CHORUS_MISSED
    elif any(other.kind is section.kind for other in earlier):
        missed = _REPEAT_MISSED.get(section.kind, _SECOND_PLAYING_MISSED)
    is_repeated = any(other.id == section.id for other in later)
    if section.kind is SectionKind.SOLO and section.bars % 8 == 0 and not is_repeated:
        ways.append((_HALVED, (resized(section, section.bars // 2),)))
    return [*ways, (missed, ())]


def _repeats(song: Song, ticks: float) -> Sections:
    """Enough repeats to pass the length. A section of the writer's is named again, not copied."""
    models = [song.of_kind(kind)[-1] for kind in _AGAIN if song.of_kind(kind)]
    repeats: list[SongSection] = []
    length = sum(section.length for section in song.sections)
    number = max(section.number for section in (*song.sections, *song.spare))
    for model in cycle(models or song.sections[:1]):
        if length >= ticks:
            break
        number += 1
        repeats.append(model if song.is_writers(model) else replace(model, number=number))
        length += model.length
    return tuple(repeats)


def _has_chorus(sections: Sequence[SongSection]) -> bool:
    return any(section.kind is SectionKind.CHORUS for section in sections)
