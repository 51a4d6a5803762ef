"""Putting the lines that were typed or kept into a song's sections, which grow to hold them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from generators.compose.options import SongOptions
from generators.music.chart import chord_changes, cycled
from generators.music.directions import NO_DIRECTIONS
from generators.music.errors import CompanionError
from generators.music.form import Form, FormEntry, kind_of, numbered
from generators.music.score import SectionKind
from generators.music.song import Melody, Own, Song, SongSection

_SHORTEST_WHOLE_ENDING = 4
"""Bars. A typed outro of this length is the whole ending, and is not played round again."""
_AFTER_EACH_CHORUS = {SectionKind.PRE_CHORUS: 0, SectionKind.POST_CHORUS: 1}


def name_for(given: Mapping[str, object], section: SongSection | FormEntry) -> str | None:
    """Say which of these stands for a section: "verse-2" before "verse"."""
    return next((n for n in (section.id, section.kind.value.lower()) if n in given), None)


def typed_sizes(options: SongOptions) -> dict[SectionKind, int]:
    """Count, for each kind of section, the most bars that the writer typed for one."""
    charts = options.chords.items()
    sizes = [(n, len(chart)) for n, chart in charts if f"{n}-chords" not in options.composed]
    sizes += [(name, options.typed_bars(name)) for name in options.melodies]
    bars: dict[SectionKind, int] = {}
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
    """Give each section what the options have for it. The writer's other lines become spare."""
    form = options.form or tuple(FormEntry(s.kind, s.number) for s in song.sections)
    pairs = zip(song.sections, form, strict=True)
    song = replace(song, sections=tuple(_section(song, *pair, options) for pair in pairs))
    return replace(song, spare=_spare(song, options))


def options_of(song: Song) -> SongOptions:
    """Give a song's settings as options, without its form or any section's lines."""
    return SongOptions(
        style=song.style,
        key=song.key,
        tempo=song.tempo,
        meter=None if song.players else song.meter,  # a piece's meters are the cards'
        length=song.length,
        straight=song.straight,
        humanize=song.humanize,
        staff_pitches=song.staff_pitches,
        take=song.take,
        takes=song.takes,
        sounds=song.sounds,
        mix=song.mix,
        voice=song.voice,
        capo=song.capo,
    )


def form_of(song: Song) -> Form:
    """Give the song's form, with every section's bars."""
    return tuple(FormEntry(s.kind, s.number, s.bars) for s in song.sections)


def _section(song: Song, blank: SongSection, entry: FormEntry, options: SongOptions) -> SongSection:
    chords_name, melody_name = name_for(options.chords, entry), name_for(options.melodies, entry)
    chart = options.chords[chords_name] if chords_name else None
    melody = options.melodies[melody_name] if melody_name else None
    has_typed_chords = bool(chords_name) and f"{chords_name}-chords" not in options.composed
    typed_chart = len(chart) if chart and has_typed_chords else 0
    typed_bars = options.typed_bars(melody_name) if melody_name else 0
    is_silenced = melody == Melody(0) and f"{melody_name}-melody" not in options.composed

    composed_bars = max(
        len(chart) if chart and not has_typed_chords else 0,
        melody.bars if melody and not typed_bars else 0,
    )
    usual = entry.bars or composed_bars or _in_whole_rounds(song, blank, typed_chart)
    bars = max(usual, typed_chart, typed_bars)
    is_typed = has_typed_chords or typed_bars or is_silenced
    if entry.kind is SectionKind.OUTRO and not is_typed and composed_bars not in (0, bars):
        chart, melody = None, None  # an ending that is cut or goes round again no longer ends

    meters = blank.meters if bars == blank.bars else blank.meters[:1] * bars
    if own_meters := options.meters_of(entry.id):
        if not (chart and melody and (not melody.bars or melody.bars >= bars)):
            raise CompanionError(
                f"{replace(blank, number=entry.number).name} changes meter, and nothing is "
                "composed for such a section. Give it chords and a melody for every bar, "
                "or delete its meter line."
            )
        meters = (*own_meters, *meters[len(own_meters) :])[:bars]
    if melody:
        melody = melody.within(meters) if melody.bars else Melody(bars)
    for_all = options.directions.get(blank.kind_name, NO_DIRECTIONS)
    return replace(
        blank,
        number=entry.number,
        meters=meters,
        chords=chord_changes(cycled(chart, bars), meters) if chart else blank.chords,
        melody=melody or blank.melody,
        lyrics=options.lyrics.get(name_for(options.lyrics, entry) or "", ()),
        directions=options.directions.get(entry.id, NO_DIRECTIONS).over(for_all),
        original=options.originals.get(name_for(options.originals, entry) or ""),
        own=Own(
            has_typed_chords,
            bars if is_silenced else typed_bars,
            options.locks.get(f"{chords_name}-chords"),
            options.locks.get(f"{melody_name}-melody"),
        ),
    )


def _spare(song: Song, options: SongOptions) -> tuple[SongSection, ...]:
    """A section for each name that has lines worth keeping, and no place in the form."""
    names = [*options.chords, *options.melodies, *options.lyrics, *options.directions]
    spare: dict[str, SongSection] = {}
    for name in dict.fromkeys(names):
        if any(section.is_called(name) for section in song.sections):
            continue
        number = name.rpartition("-")[2]
        entry = FormEntry(kind_of(name), int(number) if number.isdigit() else 1)
        blank = SongSection(entry.kind, entry.number, (song.meter,))
        own = _without_kind(options, blank.kind_name) if song.of_kind(entry.kind) else options
        section = _section(replace(song, hook=None), blank, entry, own)
        if song.is_worth_keeping(section):
            spare[section.id] = section
    return tuple(spare[name] for name in sorted(spare))


def _without_kind(options: SongOptions, kind: str) -> SongOptions:
    """The options without the lines for every section of one kind, which the form has in use."""
    things = ("chords", "melodies", "lyrics", "directions", "originals", "meters")
    left = {t: {n: v for n, v in getattr(options, t).items() if n != kind} for t in things}
    return replace(options, **left)  # type: ignore[arg-type]


def _in_whole_rounds(song: Song, blank: SongSection, chart_bars: int) -> int:
    """Size a section so that its typed chart goes round a whole number of times.

    It stays near its usual length, and has room for the hook.
    """
    if not chart_bars or song.players:
        return blank.bars
    if blank.kind is SectionKind.OUTRO and chart_bars >= _SHORTEST_WHOLE_ENDING:
        return chart_bars
    has_hook = blank.kind in (SectionKind.INTRO, SectionKind.CHORUS)
    least = -(-song.hook.bars // chart_bars) if song.hook and has_hook else 1
    return chart_bars * max(least, (2 * blank.bars + chart_bars) // (2 * chart_bars))
