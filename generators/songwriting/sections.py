"""Putting what the writer gave into a song's sections, which grow to hold it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

from generators.compose.options import LENGTH_LEEWAY, LONGEST_SONG_SECONDS, SongOptions
from generators.music.chart import Chart, chord_changes, cycled, places_in_bar
from generators.music.chart.bars import MOST_CHORDS_A_BAR
from generators.music.chords import chord_at
from generators.music.errors import CompanionError
from generators.music.form import KINDS, Form, FormEntry, numbered
from generators.music.score import Note, SectionKind
from generators.music.song import (
    HOOK_VELOCITY,
    LEAD_VELOCITY,
    Melody,
    Own,
    Song,
    SongSection,
)

_T = TypeVar("_T")
_SHORTEST_WHOLE_ENDING = 4
"""Bars. A typed outro of this length is the whole ending, and is not played round again."""
_AFTER_EACH_CHORUS = {SectionKind.PRE_CHORUS: 0, SectionKind.POST_CHORUS: 1}


def name_for(given: Mapping[str, _T], section: SongSection | FormEntry) -> str | None:
    """Say which of these stands for a section: "verse-2" before "verse"."""
    return next((n for n in (section.id, section.kind.value.lower()) if n in given), None)


def kind_of(name: str) -> SectionKind:
    """Give the kind that "verse" or "verse-2" names."""
    return KINDS[name.rstrip("0123456789").rstrip("-")]


def typed_bars(options: SongOptions) -> dict[SectionKind, int]:
    """Count, for each kind of section, the most bars that the writer typed for one."""
    kept, bars = options.kept, dict[SectionKind, int]()
    sizes = [(n, len(chart)) for n, chart in options.chords.items() if kept.is_own(f"{n}-chords")]
    sizes += [(n, kept.own_bars(n, melody)) for n, melody in options.melodies.items()]
    for name, size in sizes:
        if size:
            bars[kind_of(name)] = max(size, bars.get(kind_of(name), 0))
    return bars


def with_kinds(sections: Sequence[SongSection], wanted: Sequence[SectionKind]) -> Form | None:
    """Give a form that has every wanted kind, each where it is usual. None if none was missing."""
    form: list[tuple[SectionKind, int | None]] = [(s.kind, s.bars) for s in sections]
    for kind in wanted:
        kinds = [kind for kind, _ in form]
        if kind in kinds:
            continue
        choruses = [place for place, other in enumerate(kinds) if other is SectionKind.CHORUS]
        places = {SectionKind.INTRO: [0], SectionKind.OUTRO: [len(form)]}.get(kind, choruses[-1:])
        if kind in _AFTER_EACH_CHORUS:
            places = [place + _AFTER_EACH_CHORUS[kind] for place in choruses if place]
        for place in reversed(places or [max(0, len(form) - 1)]):
            form.insert(place, (kind, None))
    return numbered(form) if len(form) > len(sections) else None


def laid_out(song: Song, options: SongOptions) -> Song:
    """Give each section its chords, melody and words from the options, where they have any."""
    form = options.form or tuple(FormEntry(s.kind, s.number) for s in song.sections)
    sections = zip(song.sections, form, strict=True)
    song = replace(song, sections=tuple(_section(song, *pair, options) for pair in sections))
    if song.seconds > LONGEST_SONG_SECONDS * (1 + LENGTH_LEEWAY):
        raise CompanionError(
            "This song would last over 60 minutes. "
            "Type fewer bars of form, chords or melody, or choose a quicker tempo."
        )
    return song


def form_of(song: Song) -> tuple[FormEntry, ...]:
    """Give the song's form, with every section's bars."""
    return tuple(FormEntry(s.kind, s.number, s.bars) for s in song.sections)


def chart_of(section: SongSection) -> Chart:
    """Write a section's chords bar by bar, with as few to a bar as put each in its place."""
    changes, chart = section.chords or (), []
    for (start, stop), meter in zip(pairwise(section.bar_lines), section.meters, strict=True):
        ticks = {change.tick - start for change in changes if start < change.tick < stop}
        for count in range(1, MOST_CHORDS_A_BAR + 1):
            if ticks.issubset(places := places_in_bar(count, meter)):
                break
        chart.append(tuple(chord_at(changes, start + place) for place in places))
    return tuple(chart)


def as_stored(song: Song) -> Song:
    """Give the song as a record holds it: plainly spelled, and without dynamics."""

    def stored(section: SongSection) -> SongSection:
        chart = tuple(tuple(c and c.readable() for c in bar) for bar in chart_of(section))
        chords = chord_changes(chart, section.meters)

        def plain(note: Note, velocity: int) -> Note:
            pitch, chord = note.pitch, chord_at(chords, max(0, note.start))
            if abs(pitch.name.alter) > 1:
                pitch = chord.spell(pitch.midi, song.key) if chord else song.key.spell(pitch.midi)
            if abs(pitch.name.alter) > 1:
                pitch = replace(pitch, name=pitch.name.simplified())
            return Note(note.start, note.length, pitch, velocity)

        def tune(melody: Melody | None) -> Melody | None:
            return melody and Melody(
                section.bars,
                tuple(plain(note, LEAD_VELOCITY) for note in sorted(melody.lead)),
                tuple(
                    tuple(plain(note, HOOK_VELOCITY) for note in statement)
                    for statement in sorted(filter(None, melody.statements))
                ),
            )

        melody, first_take = tune(section.melody), tune(section.first_take)
        return replace(section, chords=chords, melody=melody, first_take=first_take)

    return replace(song, sections=tuple(map(stored, song.sections)))


def _section(song: Song, blank: SongSection, entry: FormEntry, options: SongOptions) -> SongSection:
    kept, own = options.kept, Own.NOTHING
    chart, melody, sung_bars = None, None, 0
    if name := name_for(options.chords, entry):
        chart = options.chords[name]
        own |= Own.NOTHING if f"{name}-chords" in kept.headers else Own.CHORDS
    if name := name_for(options.melodies, entry):
        melody = options.melodies[name]
        sung_bars = kept.own_bars(name, melody)
        own |= Own.NOTHING if f"{name}-melody" in kept.headers else Own.MELODY
    words = options.lyrics.get(name_for(options.lyrics, entry) or "", ())
    own |= Own.WORDS if words else Own.NOTHING
    own |= Own.BARS if entry.bars and "form" not in kept.headers else Own.NOTHING

    typed_chart = len(chart) if chart and Own.CHORDS in own else 0
    kept_bars = max(
        len(chart or ()) - typed_chart, (melody.bars if melody else 0) * (not sung_bars)
    )
    usual = entry.bars or (kept_bars if "form" not in kept.made_way else 0)
    bars = max(usual or _in_whole_rounds(song, blank, typed_chart), typed_chart, sung_bars)
    if entry.kind is SectionKind.OUTRO and not own & (Own.CHORDS | Own.MELODY):
        # An ending that is cut or goes round again no longer ends.
        chart, melody = (chart, melody) if kept_bars in (0, bars) else (None, None)

    section = replace(
        blank, number=entry.number, lyrics=words, own=own, typed_bars=min(bars, sung_bars)
    )
    if bars != blank.bars:
        section = replace(section, meters=blank.meters[:1] * bars)
    if own_meters := options.meters_of(entry.id):
        if not (chart and melody and (not melody.bars or melody.bars >= bars)):
            raise CompanionError(
                f"{section.name} changes meter, and nothing is composed for such a section. "
                "Give it chords and a melody for every bar, or delete its meter line."
            )
        section = replace(section, meters=(*own_meters, *section.meters[len(own_meters) :])[:bars])
    if chart:
        section = replace(section, chords=chord_changes(cycled(chart, bars), section.meters))
    if melody:
        melody = melody.within(section.meters) if melody.bars else Melody(bars)
        section = replace(section, melody=melody)
    return section


def _in_whole_rounds(song: Song, blank: SongSection, chart_bars: int) -> int:
    """As near to its usual length as a typed chart goes round, with room for the hook."""
    if not chart_bars or song.players:
        return blank.bars
    if blank.kind is SectionKind.OUTRO and chart_bars >= _SHORTEST_WHOLE_ENDING:
        return chart_bars
    has_hook = blank.kind in (SectionKind.INTRO, SectionKind.CHORUS)
    least = -(-song.hook.bars // chart_bars) if song.hook and has_hook else 1
    return chart_bars * max(least, (2 * blank.bars + chart_bars) // (2 * chart_bars))
