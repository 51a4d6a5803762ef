"""From the table to the score: an intro, each player's verse, the vamp and an ending."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from generators.arrange.advice import scale_advice
from generators.arrange.ensemble import joined, parts
from generators.arrange.transposing import moved_chords, moved_part
from generators.compose.brief import TableBrief
from generators.compose.maids import vamp as vamps
from generators.compose.maids.claims import SOUNDS, moved_on, part_names
from generators.compose.maids.setting import VAMP, Setting, setting_of
from generators.compose.maids.stretch import Stretch
from generators.compose.maids.verses import intro, verses
from generators.compose.options import LONGEST_SONG_SECONDS, SongOptions
from generators.music.chart import chart_text, readable, transposed
from generators.music.chords import ChordChange
from generators.music.errors import CompanionError
from generators.music.meter import QUARTER, Meter
from generators.music.score import STRAIGHT, Advice, Part, Repeat, Role, Score, Section, SectionKind

_SHORTEST_VAMP = 2
_LEEWAY = 0.06
"""How far from its `length` a piece may be, for the sake of whole loops in the vamp."""
_OTHER_TRACKS = ("Chords", "comping")
"""Names that a stem and `--only` use."""


def compose(brief: TableBrief, options: SongOptions) -> Score:
    setting = setting_of(brief, options)
    table, vamp = list(verses(setting, _names(setting))), vamps.vamp_of(setting)
    opening = intro(setting, table[0].meters[0] if table else vamp.meter)
    ending = vamps.ending(setting, vamp)
    bars = _vamp_bars(setting, vamp, sum(stretch.length for stretch in (opening, *table, ending)))
    return _score(setting, [opening, *table, *vamps.rounds(setting, vamp, bars), ending])


def hook_alone(brief: TableBrief, options: SongOptions) -> Score:
    """The claims, with no band."""
    setting = setting_of(brief, options)
    if not any(setting.strains):
        raise CompanionError(
            "Nothing is claimed yet. Claim a measure or a chord in the game first."
        )
    score = _score(setting, list(verses(setting, _names(setting))))
    return replace(score, parts=tuple(part for part in score.parts if part.role is Role.HOOK))


def settled(brief: TableBrief, options: SongOptions) -> SongOptions:
    setting = setting_of(brief, options)
    style = options.style or setting.style.name
    return replace(options, style=style, key=setting.final_key, tempo=setting.tempo)


def section_charts(brief: TableBrief, options: SongOptions) -> dict[str, str]:
    """The vamp's. The other chords follow the cards, which may yet change."""
    setting = setting_of(brief, options)
    return {VAMP: chart_text(readable(transposed(vamps.vamp_of(setting).loop, setting.fifths)))}


def _names(setting: Setting) -> list[str]:
    band = [*setting.style.sounds, *(instrument.name for instrument in setting.style.instruments)]
    return part_names(setting.brief, (*band, *_OTHER_TRACKS))


def _vamp_bars(setting: Setting, vamp: vamps.Vamp, other_ticks: int) -> int:
    """The table is always whole, so the vamp makes up the length."""
    tick = 60 / setting.tempo / QUARTER
    others, bar, length = other_ticks * tick, vamp.meter.ticks() * tick, setting.options.length
    if length is None:
        if others + vamps.usual_bars(vamp) * bar > LONGEST_SONG_SECONDS:
            raise CompanionError("This piece would last over 60 minutes. Choose a quicker tempo.")
        return vamps.usual_bars(vamp)
    for unit in (len(vamp.loop), _SHORTEST_VAMP, 1):
        bars = max(1, round((length - others) / bar / unit)) * unit
        if bars >= _SHORTEST_VAMP and abs(others + bars * bar - length) <= _LEEWAY * length:
            return bars
    least = others + _SHORTEST_VAMP * bar
    if least * (1 - _LEEWAY) > length:
        minutes, seconds = divmod(int(least) + 1, 60)
        raise CompanionError(
            f"The claims, a short vamp and an ending take {minutes}:{seconds:02}. "
            "Choose at least that length, or a quicker tempo."
        )
    return max(bars, _SHORTEST_VAMP)


def _score(setting: Setting, stretches: Sequence[Stretch]) -> Score:
    meters: list[Meter] = []
    chords: list[ChordChange] = []
    repeats: list[Repeat] = []
    sections, rests, placed, tick = [], [], [], 0
    seen: Counter[SectionKind] = Counter()
    for stretch in stretches:
        first = len(meters)
        seen[stretch.kind] += 1
        own = moved_chords(stretch.chords, tick, setting.fifths)
        advice = Advice(scale_advice(setting.final_key, [c.chord for c in own]), stretch.idea)
        bars, name = range(first, first + len(stretch.meters)), _title(stretch, seen[stretch.kind])
        open_bars = tuple(first + bar for bar in stretch.open_bars)
        sections.append(Section(name, stretch.kind, bars, advice, open_bars))
        repeats += map(Repeat, moved_on(stretch.repeats, first))
        rests += moved_on(stretch.rests, tick)
        placed.append((tick, stretch.playing))
        meters += stretch.meters
        chords += own
        tick += stretch.length
    playing = joined(placed)
    players = (
        Part(name, Role.HOOK, SOUNDS[seat % len(SOUNDS)], tuple(playing[name]))
        for seat, name in enumerate(_names(setting))
        if name in playing
    )
    return Score(
        title=setting.brief.title,
        key=setting.final_key,
        tempo=setting.tempo,
        bars=tuple(meters),
        parts=tuple(
            moved_part(part, setting.fifths, setting.final_key, chords)
            for part in (*players, *parts(playing, setting.style))
        ),
        sections=tuple(sections),
        chords=tuple(chords),
        repeats=tuple(repeats),
        rests=tuple(rests),
        swing=STRAIGHT if setting.options.straight else setting.style.swing,
        style=setting.style.name,
    )


def _title(stretch: Stretch, count: int) -> str:
    if stretch.player:
        return f"{stretch.kind.value} {count} ({stretch.player})"
    return stretch.kind.value + f" {count}" * (count > 1)
