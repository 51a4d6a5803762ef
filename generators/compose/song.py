"""From a game's hook and themes to a song: first its outline, and then whatever is missing."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from generators.compose import defaults
from generators.compose.brief import SongBrief
from generators.compose.form import (
    SHORTEST_USUAL,
    USUAL_SECONDS,
    Form,
    Sizes,
    at_least,
    form_of_length,
    lengthened,
    plain_order,
    shortest_form,
)
from generators.compose.hook import fitted, sits_on, staff_hook, sung_hook, white_key
from generators.compose.hook_rhythm import seat
from generators.compose.lead.lines import lines_of
from generators.compose.melody import melody, statements
from generators.compose.options import LONGEST_SONG_SECONDS, SongOptions
from generators.compose.plan import Plan
from generators.compose.progressions import Changes
from generators.music.chart import chord_changes, transposed
from generators.music.chords import ChordChange
from generators.music.errors import CompanionError
from generators.music.meter import METERS, TEMPOS, WHOLE, Meter
from generators.music.pitch import Key
from generators.music.score import SectionKind
from generators.music.song import Melody, Song, SongSection, interval
from generators.styles.reader import load_style
from generators.styles.style import Style

_LEEWAYS = (0.06, 0.098)
"""How far a song may be from its `length`: close if it can be, and always within a tenth."""


def outline(brief: SongBrief, options: SongOptions) -> Song:
    """Decide the style, key, tempo, hook and form that the options leave open.

    The sections have their bars and themes, but no chords or melody yet.
    """
    _check(options)
    style = load_style(options.style or defaults.style_name(brief))
    meter = options.meter or style.meter
    mode = options.key.mode if options.key else defaults.mode(brief)
    home = (options.key or white_key(mode)) if options.staff_pitches else defaults.key(brief, mode)
    song = Song(
        brief.title,
        home,
        options.tempo or defaults.tempo(brief, style),
        meter,
        options.style or style.name,
        (),
        hook=_hook(brief, style, meter, home, options.staff_pitches),
        seed=defaults.song_seed(brief).path,
        take=options.take,
        takes=options.takes,
        straight=options.straight,
        home_key=home,
    )
    tempo, parts = _form(Plan(song, brief), options)
    seen: Counter[SectionKind] = Counter()
    sections = []
    for kind, bars in parts:
        seen[kind] += 1
        theme = defaults.section_theme(brief, kind, seen[kind])
        sections.append(SongSection(kind, seen[kind], (meter,) * bars, theme=theme))
    song = replace(song, tempo=tempo, sections=tuple(sections))
    return song.transposed(*interval(home, options.key or home))


def fill(song: Song, brief: SongBrief, *, fixed_hook: bool = False) -> Song:
    """Compose the chords and the bars of melody that the song's sections lack, and nothing else.

    Over the writer's chords the hook is set to fit, unless it is a `fixed_hook`.
    """
    semitones, fifths = interval(song.home_key or song.key, song.key)
    at_home = song.transposed(-semitones, -fifths)  # so that another tonic only moves the notes
    plan = Plan(at_home, brief, fixed_hook)
    changes = Changes(plan)
    filled: dict[object, SongSection] = {}
    sections = []
    for index, section in enumerate(at_home.sections):
        number = section.number if section.kind is SectionKind.VERSE else 0
        own_take = song.takes.get(section.id)
        given = (replace(section, number=number, theme=None), not index, own_take)
        if own_take:
            takes = {**song.takes, section.kind_name: own_take}
            own = replace(plan, song=replace(at_home, takes=takes))
            filled[given] = _filled(own, Changes(own), section, opens=not index)
        elif given not in filled:
            filled[given] = _filled(plan, changes, section, opens=not index)
        made, old = filled[given].transposed(semitones, fifths), song.sections[index]
        named = (ChordChange(c.tick, c.chord and c.chord.readable()) for c in made.chords or ())
        chords = tuple(named) if old.chords is None else old.chords
        sections.append(replace(old, chords=chords, melody=made.melody))
    return replace(song, sections=tuple(sections))


def _filled(plan: Plan, changes: Changes, section: SongSection, *, opens: bool) -> SongSection:
    given = section.melody or Melody(0)
    is_whole = given.bars >= section.bars
    if is_whole and section.chords is not None:
        return section
    free_from = section.bar_lines[min(given.bars, section.bars)] if given.bars or opens else -WHOLE
    lead_in = _lead_in(plan, section)
    if given.notes and section.chords is None:
        section = replace(
            section, chords=chord_changes(changes.under(section, given), section.meters)
        )
        if is_whole:
            return section
    usual = chord_changes(changes.of(section.kind, section.bars, lead_in), section.meters)
    if section.chords is None:
        section = replace(section, chords=usual)
    refit = section.chords != usual  # the composer's own chords were chosen for the hook
    take = plan.song.take_of(section.kind)
    lines = lines_of(plan, section.kind, section.bars, take, 0 if refit else lead_in)
    stated = statements(plan, section, lines, free_from, refit=refit)
    return replace(section, melody=melody(plan, section, lines, stated, free_from))


def _lead_in(plan: Plan, section: SongSection) -> int:
    """The bars that the band plays before an intro's hook, so that it can keep its pickup."""
    is_open = section.kind is SectionKind.INTRO and not section.melody
    return plan.lead_in if is_open and section.bars >= plan.lead_in + plan.hook.bars else 0


def check_meter(meter: Meter) -> None:
    """Refuse a meter that the band cannot play."""
    if meter not in METERS:
        raise CompanionError(
            f"The band cannot play {meter}. Choose from 2/4 to 7/4, 6/8, 9/8 or 12/8."
        )


def _check(options: SongOptions) -> None:
    if options.meter:
        check_meter(options.meter)
    if options.tempo is not None and not TEMPOS[0] <= options.tempo <= TEMPOS[-1]:
        raise CompanionError(f"Choose a tempo from {TEMPOS[0]} to {TEMPOS[-1]}.")
    if options.length is not None and not 0 < options.length <= LONGEST_SONG_SECONDS:
        raise CompanionError("Choose a length of up to 60 minutes.")


def _hook(brief: SongBrief, style: Style, meter: Meter, key: Key, on_the_staff: bool) -> Melody:
    seed, values = defaults.song_seed(brief), [note.value for note in brief.hook]
    swung = style.swings_eighths and not meter.counts_short_notes
    rhythm = seat(values, meter, defaults.tempo(brief, style), seed / "seat", swung=swung)
    if on_the_staff:
        return staff_hook(brief.hook, rhythm, key)
    hook = sung_hook(brief.hook, rhythm, key, seed / "degrees")
    vocabulary = style.vocabulary
    for chart in vocabulary.progressions.get(key.mode, ())[:1] if vocabulary.bars else ():
        # In a blues the chords come first.
        chords = chord_changes(transposed(chart, key.tonic.fifths), [meter] * len(chart))
        if not sits_on(hook.notes, chords, key):
            return replace(hook, statements=(fitted(hook.notes, chords, key),))
    return hook


def _form(plan: Plan, options: SongOptions) -> tuple[float, list[tuple[SectionKind, int]]]:
    """The tempo, and each section's kind and bars."""
    tempo, quarters = plan.song.tempo, float(plan.song.meter.quarters)
    sizes, form = plan.sizes, plan.usual_form
    if options.form:
        usual = {kind: min(own, key=own.__getitem__) for kind, own in sizes.items()}
        usual |= form.bars
        return tempo, [(entry.kind, entry.bars or usual[entry.kind]) for entry in options.form]
    least = dict(options.least_bars)
    if options.plain_order:
        form = replace(form, order=plain_order())
    if options.length:
        tempo, form = _of_length(plan, options, form, at_least(sizes, least), list(least))
    elif form.length * quarters * 60 / tempo < SHORTEST_USUAL:
        form = lengthened(form, USUAL_SECONDS * tempo / 60 / quarters)
    return tempo, [(kind, form.bars[kind]) for kind in form.order]


def _of_length(
    plan: Plan, options: SongOptions, usual: Form, sizes: Sizes, needed: list[SectionKind]
) -> tuple[float, Form]:
    assert options.length
    for tempo in [options.tempo] if options.tempo else _tempos_from(plan.tempo):
        bars = options.length * tempo / 60 / float(plan.song.meter.quarters)
        for leeway in _LEEWAYS:
            if form := form_of_length(bars, usual.order, sizes, leeway, needed):
                return tempo, form
    if needed:
        return plan.song.tempo, shortest_form(usual.order, sizes, needed)
    way_out = "a longer one, or a quicker tempo" if options.tempo else "a longer one"
    raise CompanionError(f"The hook and an ending do not fit that length. Choose {way_out}.")


def _tempos_from(tempo: int) -> Iterator[int]:
    return iter(range(tempo, min(TEMPOS.stop, 2 * tempo), max(1, tempo // 12)))
