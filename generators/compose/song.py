"""From a game's hook and themes to a song."""

from functools import cache

from generators.compose import defaults
from generators.compose.brief import SongBrief
from generators.compose.melody import tune
from generators.compose.options import SongOptions
from generators.compose.plan import plan
from generators.compose.progressions import Changes
from generators.music.chart import Chart, chord_changes, readable, transposed
from generators.music.chords import ChordChange
from generators.music.score import SectionKind
from generators.music.song import Melody, Own, Song, SongSection, interval


def compose(brief: SongBrief, options: SongOptions) -> Song:
    """Decide whatever the options leave open, and write each section's chords and melody."""
    decided = plan(brief, options)
    changes = Changes(decided)

    @cache
    def written(kind: SectionKind) -> tuple[tuple[ChordChange, ...], Melody, Melody | None]:
        chart = changes.of(kind)
        chords = chord_changes(chart, [decided.meter] * len(chart))
        return chords, *tune(decided, kind, chords)

    def section(kind: SectionKind, number: int) -> SongSection:
        chords, melody, first_take = written(kind)
        return SongSection(
            kind,
            number,
            (decided.meter,) * decided.form.bars[kind],
            chords,
            melody,
            own=Own.CHORDS if kind in decided.typed else Own.NOTHING,
            theme=defaults.section_theme(brief, kind, number),
            first_take=first_take,
        )

    song = Song(
        brief.title,
        decided.key,
        decided.tempo,
        decided.meter,
        options.style or decided.style.name,
        tuple(section(kind, number) for kind, number in decided.form.numbered()),
        hook=Melody(decided.hook.bars, statements=(decided.hook.notes,)),
        seed=decided.seed.path,
        take=options.take,
        takes=options.takes,
        straight=options.straight,
        home_key=decided.key,
    )
    return song.transposed(*interval(decided.key, decided.final_key))


def section_charts(brief: SongBrief, options: SongOptions) -> dict[str, Chart]:
    """Each kind of section's chords, as `SongOptions.chords` takes them."""
    song = plan(brief, options)
    changes, charts = Changes(song), {}
    for kind in dict.fromkeys(song.form.order):
        chart = song.typed.get(kind) or changes.of(kind)
        if len(chart) == 16 and chart[:8] == chart[8:]:
            chart = chart[:8]
        _, fifths = interval(song.key, song.final_key)
        charts[kind.value.lower()] = readable(transposed(chart, fifths))
    return charts
