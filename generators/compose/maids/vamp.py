"""The vamp: a loop of chords to improvise over, on the best-scoring meter, and the ending."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import cycle

from generators.arrange.ensemble import play, play_out
from generators.arrange.passage import Passage, Texture
from generators.compose.brief import Phrase
from generators.compose.maids.claims import WHITE_KEYS, later, meter_of, strain
from generators.compose.maids.setting import VAMP, Setting
from generators.compose.maids.stretch import Stretch
from generators.compose.maids.verses import grouping
from generators.harmony import motion
from generators.harmony.fit import rubs
from generators.harmony.progression import LOOP_BARS, Goal, progression
from generators.music.chart import Chart, chord_changes, cycled, parse_chart, transposed
from generators.music.chords import Chord
from generators.music.meter import Meter
from generators.music.score import Note, SectionKind
from generators.music.song import Mood
from generators.styles.style import LEAD, Intensity, Vocabulary

CALL_BARS = 2
TRADE_BARS, SOLO_BARS = 8, 16

_TEXTURES = {
    SectionKind.TRADE: Texture(Intensity.STEADY, force=0.94),
    SectionKind.SOLO: Texture(Intensity.STEADY, force=0.88, register=-2, thin=True),
    SectionKind.OUTRO: Texture(Intensity.FULL, force=1.0),
}
_VARIETY = 3
"""A long vamp goes round so many ways for the band to play it."""
_LAST_NOTES = 96


@dataclass(frozen=True)
class Vamp:
    meter: Meter
    loop: Chart
    call: Sequence[Note] = ()
    """Two bars from the best-scoring meter, for the lead to play and the player to answer."""
    owner: str = ""


def vamp_of(setting: Setting) -> Vamp:
    claims = [(claim, voice.name) for voice in setting.brief.players for claim in voice.claims]
    vamp = Vamp(Meter(), ())
    if phrases := [(claim, name) for claim, name in claims if isinstance(claim, Phrase)]:
        best, owner = max(phrases, key=lambda item: item[0].points)
        vamp = Vamp(meter_of(best), (), _call(best), owner)
    if typed := setting.options.chords.get(VAMP):
        return replace(vamp, loop=transposed(parse_chart(typed), -setting.fifths))
    claimed = [change.chord for own in setting.strains for s in own for change in s.chords]
    if claimed and not vamp.call:
        return replace(vamp, loop=_loop_of(claimed, setting))
    chords = tuple(chord.transposed(-setting.key.tonic.fifths) for chord in setting.chords)
    loop = progression(
        Goal(Mood.GOOD_TIMES, vamp.call, ends_home=False, bars=LOOP_BARS), setting.key, vamp.meter,
        Vocabulary({setting.key.mode: chords}, motion=0), setting.seed / VAMP,
        setting.take(SectionKind.SOLO),
    )  # fmt: skip
    return replace(vamp, loop=loop)


def rounds(setting: Setting, vamp: Vamp, bars: int) -> Iterator[Stretch]:
    """So many bars: calls to answer, then an open solo, and so on in turn."""

    @cache
    def written(kind: SectionKind, size: int, count: int) -> Stretch:
        return _round(setting, vamp, kind, size, count)

    trade, solo = (_whole_loops(vamp, size) for size in (TRADE_BARS, SOLO_BARS))
    count = 0
    while bars:
        if vamp.call and bars >= 2 * trade:
            yield written(SectionKind.TRADE, trade, count)
            bars -= trade
        size = solo if bars >= solo + TRADE_BARS else bars
        yield written(SectionKind.SOLO, size, count)
        bars, count = bars - size, (count + 1) % _VARIETY


def usual_bars(vamp: Vamp) -> int:
    return _whole_loops(vamp, TRADE_BARS) * bool(vamp.call) + _whole_loops(vamp, SOLO_BARS)


def ending(setting: Setting, vamp: Vamp) -> Stretch:
    """The call once more, the chord that leads home, and the tonic."""
    kind = SectionKind.OUTRO
    opening = cycled(vamp.loop, CALL_BARS)
    leading = _leading_home(opening[-1][-1], setting)
    lead = [*vamp.call, *_way_home(vamp, leading, setting)] if vamp.call else []
    passage = _passage(setting, vamp, kind, (*opening, (leading,), (setting.home,)), lead, 0)
    idea = "Everyone joins in. Count the bars, and land together on the tonic in the fourth."
    return Stretch(
        kind, passage.meters, passage.chords, play_out(passage, setting.style) | {LEAD: lead}, idea
    )


def _call(phrase: Phrase) -> list[Note]:
    """The first two measures. A single one is answered a step lower."""
    meter = meter_of(phrase)
    notes = list(strain(Phrase(phrase.measures[:CALL_BARS]), meter).notes)
    if len(phrase.measures) < CALL_BARS:
        steps = (WHITE_KEYS.step_of(note.pitch.midi) - 1 for note in notes)
        pitches = [WHITE_KEYS.spell(WHITE_KEYS.midi_at(step)) for step in steps]
        lower = [note._replace(pitch=pitch) for note, pitch in zip(notes, pitches, strict=True)]
        notes += later(lower, meter.ticks())
    return notes


def _loop_of(claimed: Sequence[Chord | None], setting: Setting) -> Chart:
    """The claimed chords, a bar each, in a loop of four bars or eight."""
    chords = list(dict.fromkeys(claimed))
    if len(chords) == 1:
        away = chords[0] is not None and chords[0].root != setting.home.root
        partner = setting.home if away else _leading_home(chords[0], setting)
        chords = [chords[0], chords[0], partner, partner]
    size = -(-len(chords) // LOOP_BARS) * LOOP_BARS
    return tuple((chord,) for chord, _ in zip(cycle(chords), range(size)))


def _whole_loops(vamp: Vamp, bars: int) -> int:
    return -(-bars // len(vamp.loop)) * len(vamp.loop)


def _round(setting: Setting, vamp: Vamp, kind: SectionKind, bars: int, count: int) -> Stretch:
    counted = f"{vamp.meter}{grouping(vamp.meter)}"
    calls = range(0, bars - CALL_BARS, 2 * CALL_BARS) if kind is SectionKind.TRADE else range(0)
    lead = [note for bar in calls for note in later(vamp.call, bar * vamp.meter.ticks())]
    if calls:
        idea = f"Answer the best meter, from {vamp.owner}: keep its rhythm, and come back down."
    elif vamp.call:
        idea = f"Improvise in {counted}. Start with a measure from the table, and change one note."
    else:
        idea = f"Improvise in {counted}. Start on a note of each chord, and go up by step."
    passage = _passage(setting, vamp, kind, cycled(vamp.loop, bars), lead, count)
    open_bars = [bar for bar in range(bars) if bar - bar % CALL_BARS not in calls]
    playing = play(passage, setting.style) | {LEAD: lead}
    return Stretch(kind, passage.meters, passage.chords, playing, idea, open_bars=open_bars)


def _passage(
    setting: Setting, vamp: Vamp, kind: SectionKind, chart: Chart, lead: Sequence[Note], count: int
) -> Passage:
    meters = [vamp.meter] * len(chart)
    return Passage(
        setting.key, meters, chord_changes(chart, meters), lead, _TEXTURES[kind],
        setting.seed / kind.value, setting.band_takes(kind, count),
    )  # fmt: skip


def _leading_home(before: Chord | None, setting: Setting) -> Chord:
    def cost(chord: Chord) -> float:
        arrival = motion.move_cost(before, chord, setting.key) if before else 0
        return motion.cadence_cost(chord, setting.key) + motion.rarity(chord, setting.key) + arrival

    return min(setting.chords, key=cost)


def _way_home(vamp: Vamp, leading: Chord, setting: Setting) -> list[Note]:
    """A note of the last chord but one, beside the tonic that is nearest to the call's end."""
    key, last, bar = setting.key, vamp.call[-1].pitch.midi, vamp.meter.ticks()
    tonic = last + (key.tonic.pitch_class - last + 6) % 12 - 6
    tones = [midi for midi in range(tonic - 7, tonic + 8) if midi % 12 in leading.pitch_classes]
    step = min(tones, key=lambda m: (m == tonic or rubs(leading, m), abs(m - tonic), abs(m - last)))
    return [
        Note(CALL_BARS * bar, bar, leading.spell(step, key), _LAST_NOTES),
        Note((CALL_BARS + 1) * bar, bar, key.spell(tonic), _LAST_NOTES),
    ]
