"""The vamp: a loop of chords to improvise over, on the best-scoring meter, and the ending."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle

from generators.compose.brief import Phrase
from generators.compose.maids.claims import WHITE_KEYS, later, meter_of, written_claim
from generators.compose.maids.plan import VAMP, PiecePlan
from generators.compose.maids.verses import grouping
from generators.harmony import motion
from generators.harmony.fit import rubs
from generators.harmony.progression import LOOP_BARS, Goal, Purpose, progression
from generators.music.chart import Chart, chord_changes, cycled, transposed
from generators.music.chords import Chord
from generators.music.meter import Meter
from generators.music.score import Note, SectionKind
from generators.music.song import Melody, SongSection
from generators.styles.style import Vocabulary

CALL_BARS = 2
TRADE_BARS, SOLO_BARS = 8, 16

_LAST_NOTES = 96


@dataclass(frozen=True)
class Vamp:
    meter: Meter
    loop: Chart
    call: Sequence[Note] = ()
    """Two bars from the best-scoring meter, for the lead to play and the player to answer."""
    owner: str = ""


def vamp_of(plan: PiecePlan) -> Vamp:
    claims = [(claim, player.name) for player in plan.brief.players for claim in player.claims]
    vamp = Vamp(Meter(), ())
    if phrases := [(claim, name) for claim, name in claims if isinstance(claim, Phrase)]:
        best, owner = max(phrases, key=lambda item: item[0].points)
        vamp = Vamp(meter_of(best), (), _call(best), owner)
    if typed := plan.options.chords.get(VAMP):
        return replace(vamp, loop=transposed(typed, -plan.fifths))
    claimed = [change.chord for own in plan.claims for s in own for change in s.chords]
    if claimed and not vamp.call:
        return replace(vamp, loop=_loop_of(claimed, plan))
    chords = tuple(chord.transposed(-plan.key.tonic.fifths) for chord in plan.chords)
    loop = progression(
        Goal(Purpose.VERSE, vamp.call, moves_on=True), plan.key,
        [vamp.meter] * LOOP_BARS, Vocabulary({plan.key.mode: chords}, motion=0, vamp=0),
        plan.seed / VAMP / plan.take(SectionKind.SOLO),
    )  # fmt: skip
    return replace(vamp, loop=loop)


def rounds(vamp: Vamp, bars: int) -> Iterator[SongSection]:
    """So many bars: calls to answer, then an open solo, and so on in turn."""
    trade, solo = (_whole_loops(vamp, size) for size in (TRADE_BARS, SOLO_BARS))
    number = 1
    while bars:
        if vamp.call and bars >= 2 * trade:
            yield _round(vamp, SectionKind.TRADE, number, trade)
            bars -= trade
        size = solo if bars >= solo + TRADE_BARS else bars
        yield _round(vamp, SectionKind.SOLO, number, size)
        bars, number = bars - size, number + 1


def usual_bars(vamp: Vamp) -> int:
    traded = _whole_loops(vamp, TRADE_BARS) if vamp.call else 0
    return traded + _whole_loops(vamp, SOLO_BARS)


def ending(plan: PiecePlan, vamp: Vamp) -> SongSection:
    """The call once more, the chord that leads home, and the tonic."""
    opening = cycled(vamp.loop, CALL_BARS)
    leading = _leading_home(opening[-1][-1], plan)
    lead = [*vamp.call, *_way_home(vamp, leading, plan)] if vamp.call else []
    chart = (*opening, (leading,), (plan.home,))
    idea = "Everyone joins in. Count the bars, and land together on the tonic in the fourth."
    return _section(vamp, SectionKind.OUTRO, 1, chart, lead, idea)


def _call(phrase: Phrase) -> list[Note]:
    """The first two measures. A single one is answered a step lower."""
    meter = meter_of(phrase)
    notes = list(written_claim(Phrase(phrase.measures[:CALL_BARS]), meter).notes)
    if len(phrase.measures) < CALL_BARS:
        steps = (WHITE_KEYS.step_of(note.pitch.midi) - 1 for note in notes)
        pitches = [WHITE_KEYS.spell(WHITE_KEYS.midi_at(step)) for step in steps]
        lower = [note._replace(pitch=pitch) for note, pitch in zip(notes, pitches, strict=True)]
        notes += later(lower, meter.ticks())
    return notes


def _loop_of(claimed: Sequence[Chord | None], plan: PiecePlan) -> Chart:
    """The claimed chords, a bar each, in a loop of four bars or eight."""
    chords = list(dict.fromkeys(claimed))
    if len(chords) == 1:
        away = chords[0] is not None and chords[0].root != plan.home.root
        partner = plan.home if away else _leading_home(chords[0], plan)
        chords = [chords[0], chords[0], partner, partner]
    size = -(-len(chords) // LOOP_BARS) * LOOP_BARS
    return tuple((chord,) for chord, _ in zip(cycle(chords), range(size)))


def _whole_loops(vamp: Vamp, bars: int) -> int:
    return -(-bars // len(vamp.loop)) * len(vamp.loop)


def _round(vamp: Vamp, kind: SectionKind, number: int, bars: int) -> SongSection:
    counted = f"{vamp.meter}{grouping(vamp.meter)}"
    calls = range(0, bars - CALL_BARS, 2 * CALL_BARS) if kind is SectionKind.TRADE else range(0)
    lead = [note for bar in calls for note in later(vamp.call, bar * vamp.meter.ticks())]
    if calls:
        idea = f"Answer the best meter, from {vamp.owner}: keep its rhythm, and come back down."
    elif vamp.call:
        idea = f"Improvise in {counted}. Start with a measure from the table, and change one note."
    else:
        idea = f"Improvise in {counted}. Start on a note of each chord, and go up by step."
    return _section(vamp, kind, number, cycled(vamp.loop, bars), lead, idea)


def _section(
    vamp: Vamp, kind: SectionKind, number: int, chart: Chart, lead: Sequence[Note], idea: str
) -> SongSection:
    meters = (vamp.meter,) * len(chart)
    melody = Melody(len(chart), tuple(lead))
    return SongSection(kind, number, meters, chord_changes(chart, meters), melody, idea=idea)


def _leading_home(before: Chord | None, plan: PiecePlan) -> Chord:
    def cost(chord: Chord) -> float:
        arrival = motion.move_cost(before, chord, plan.key) if before else 0
        return motion.cadence_cost(chord, plan.key) + motion.rarity(chord, plan.key) + arrival

    return min(plan.chords, key=cost)


def _way_home(vamp: Vamp, leading: Chord, plan: PiecePlan) -> list[Note]:
    """A note of the last chord but one, beside the tonic that is nearest to the call's end."""
    key, last, bar = plan.key, vamp.call[-1].pitch.midi, vamp.meter.ticks()
    tonic = last + (key.tonic.pitch_class - last + 6) % 12 - 6
    tones = [midi for midi in range(tonic - 7, tonic + 8) if midi % 12 in leading.pitch_classes]
    step = min(tones, key=lambda m: (m == tonic or rubs(leading, m), abs(m - tonic), abs(m - last)))
    return [
        Note(CALL_BARS * bar, bar, leading.spell(step, key), _LAST_NOTES),
        Note((CALL_BARS + 1) * bar, bar, key.spell(tonic), _LAST_NOTES),
    ]
