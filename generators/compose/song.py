"""From a game's hook and themes to the score of a song."""

from dataclasses import replace

from generators.arrange.advice import advice, lyric_prompt
from generators.arrange.ensemble import joined, parts
from generators.arrange.sections import Writer, theme_box
from generators.arrange.transposing import moved_chords, moved_part
from generators.compose import defaults as casting
from generators.compose.brief import SongBrief
from generators.compose.form import CHORUS
from generators.compose.options import SongOptions
from generators.compose.plan import Plan, plan
from generators.compose.progressions import Changes
from generators.music.chart import chart_text, chord_changes, cycled, readable, transposed
from generators.music.chords import ChordChange
from generators.music.errors import CompanionError
from generators.music.score import STRAIGHT, Part, Score, Section
from generators.styles.style import HOOK


def compose(brief: SongBrief, options: SongOptions) -> Score:
    song = plan(brief, options)
    writer = Writer(song)
    stretches, sections = [], []
    chords: list[ChordChange] = []
    bar = 0
    for kind, count, name in song.form.numbered():
        written, start = writer.section(kind, count), bar * song.meter.ticks()
        own_chords = moved_chords(written.chords, start, _fifths(song))
        box, seed = theme_box(kind, count), song.seed / "advice"
        words = ""
        if box is not None:
            words = lyric_prompt(casting.theme(brief, box), written.melody, box, seed)
        tips = advice(kind, song.final_key, own_chords, words, seed / name)
        bars = range(bar, bar + song.form.bars[kind])
        sections.append(Section(name, kind, bars, tips, tuple(bar + n for n in written.open_bars)))
        stretches.append((start, written.playing))
        chords += own_chords
        bar = bars.stop
    band = parts(joined(stretches), song.style)
    return replace(_score(song, bar, band, chords), sections=tuple(sections))


def hook_alone(brief: SongBrief, options: SongOptions) -> Score:
    """One statement, in whole bars, as the song has it."""
    song = plan(brief, options)
    if not song.hook.notes:
        raise CompanionError("The hook has no notes yet. Write one in the game first.")
    meters = [song.meter] * song.hook.bars
    chart = cycled(Changes(song).of(CHORUS), song.hook.bars)
    chords = moved_chords(chord_changes(chart, meters), 0, _fifths(song))
    return _score(song, song.hook.bars, parts({HOOK: list(song.hook.notes)}, song.style), chords)


def settled(brief: SongBrief, options: SongOptions) -> SongOptions:
    """The options with what the game decided filled in. They give the same song."""
    song = plan(brief, options)
    style = options.style or song.style.name
    return replace(options, style=style, key=song.final_key, tempo=song.tempo, meter=song.meter)


def section_charts(brief: SongBrief, options: SongOptions) -> dict[str, str]:
    """Each section's chords, as `SongOptions.chords` takes them."""
    song = plan(brief, options)
    changes, charts = Changes(song), {}
    for kind in dict.fromkeys(song.form.order):
        chart = song.typed.get(kind) or changes.of(kind)
        if len(chart) == 16 and chart[:8] == chart[8:]:
            chart = chart[:8]
        charts[kind.value.lower()] = chart_text(readable(transposed(chart, _fifths(song))))
    return charts


def _score(song: Plan, bars: int, band: tuple[Part, ...], chords: list[ChordChange]) -> Score:
    return Score(
        title=song.brief.title,
        key=song.final_key,
        tempo=song.tempo,
        bars=(song.meter,) * bars,
        parts=tuple(moved_part(part, _fifths(song), song.final_key, chords) for part in band),
        chords=tuple(chords),
        swing=STRAIGHT if song.options.straight else song.style.swing,
        style=song.style.name,
    )


def _fifths(song: Plan) -> int:
    return song.final_key.tonic.fifths - song.key.tonic.fifths
