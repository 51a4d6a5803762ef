"""From the table to a song: an intro, each player's verse, the vamp and an ending."""

from dataclasses import replace

from generators.compose.brief import TableBrief
from generators.compose.maids import vamp as vamps
from generators.compose.maids.claims import SOUNDS, part_names
from generators.compose.maids.plan import PiecePlan, plan_of
from generators.compose.maids.verses import intro, verses
from generators.compose.options import LONGEST_SONG_SECONDS, SongOptions
from generators.music.chart import chord_changes, cycled
from generators.music.errors import CompanionError
from generators.music.form import FormEntry
from generators.music.meter import QUARTER
from generators.music.score import SectionKind
from generators.music.song import Melody, Player, Song, SongSection, interval
from generators.music.times import clock_time

_SHORTEST_VAMP = 2
_LEEWAY = 0.06
"""How far from its `length` a piece may be, for the sake of whole loops in the vamp."""
_OTHER_TRACKS = ("Chords", "Melody", "comping")
"""Names that a stem and `--only` use."""


def compose(brief: TableBrief, options: SongOptions) -> Song:
    """Set the players' claims as verses, and write an intro, a vamp and an ending around them."""
    plan = plan_of(brief, options)
    table, vamp = list(verses(plan)), vamps.vamp_of(plan)
    opening = intro(plan, table[0].meters[0] if table else vamp.meter)
    ending = vamps.ending(plan, vamp)
    bars = _vamp_bars(plan, vamp, sum(section.length for section in (opening, *table, ending)))
    song = Song(
        brief.title,
        plan.key,
        plan.tempo,
        vamp.meter,
        options.style or plan.style.name,
        (opening, *table, *vamps.rounds(vamp, bars), ending),
        seed=plan.seed.path,
        take=options.take,
        takes=options.takes,
        straight=options.straight,
        home_key=plan.key,
        players=_players(plan),
    )
    return song.transposed(*interval(plan.key, plan.final_key))


def section_for(song: Song, entry: FormEntry) -> SongSection:
    """Find what a piece has for a place in the writer's form. The vamp goes round to any length."""
    if not (sections := song.of_kind(entry.kind)):
        kinds = ", ".join(dict.fromkeys(section.kind.value.lower() for section in song.sections))
        raise CompanionError(
            f"This Meter Maids piece has no {entry.kind.value.lower()}. Choose from: {kinds}."
        )
    if entry.kind is SectionKind.VERSE and entry.number > len(sections):
        raise CompanionError(
            f"There is no verse {entry.number}: each player with a claim has one. "
            "To hear one again, write its number, like 'verse 1'."
        )
    section = sections[min(entry.number, len(sections)) - 1]
    if entry.bars is None or entry.bars == section.bars:
        return section
    if entry.kind in (SectionKind.VERSE, SectionKind.OUTRO):
        raise CompanionError(
            f"{section.name} has {section.bars} bars, which the cards decide. Leave its bars out."
        )
    meters, melody = section.meters[:1] * entry.bars, section.melody or Melody(0)
    lead = (
        n.later(start)
        for start in range(0, entry.bars * meters[0].ticks(), section.length)
        for n in melody.lead
    )
    return replace(
        section,
        meters=meters,
        chords=chord_changes(cycled(section.chart, entry.bars), meters),
        melody=Melody(entry.bars, tuple(lead)).cut(entry.bars, meters[0]),
    )


def _players(plan: PiecePlan) -> tuple[Player, ...]:
    band = [*plan.style.sounds, *(instrument.name for instrument in plan.style.instruments)]
    named = zip(plan.brief.players, part_names(plan.brief, (*band, *_OTHER_TRACKS)), strict=True)
    return tuple(
        Player(player.name, part, SOUNDS[seat % len(SOUNDS)])
        for seat, (player, part) in enumerate(named)
    )


def _vamp_bars(plan: PiecePlan, vamp: vamps.Vamp, other_ticks: int) -> int:
    """The table is always whole, so the vamp makes up the length."""
    tick = 60 / plan.tempo / QUARTER
    others, bar, length = other_ticks * tick, vamp.meter.ticks() * tick, plan.options.length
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
        raise CompanionError(
            f"The claims, a short vamp and an ending take {clock_time(int(least) + 1)}. "
            "Choose at least that length, or a quicker tempo."
        )
    return max(bars, _SHORTEST_VAMP)
