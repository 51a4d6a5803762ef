"""The melody of each section: where the hook is stated, and what the lead sings around it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import fsum

from generators.compose.form import BRIDGE, CHORUS, INTRO, OUTRO, SOLO, TRADE, VERSE
from generators.compose.hook_rhythm import BREATH
from generators.compose.lead.motif import Motif, filled, inverted, motifs
from generators.compose.lead.period import PHRASE_BARS, Period, melody, phrase_rhythm
from generators.compose.lead.phrase import Backing, Close
from generators.compose.plan import Plan
from generators.harmony.fit import rubs
from generators.music.chords import ChordChange
from generators.music.meter import EIGHTH, HALF, QUARTER
from generators.music.score import Note, SectionKind
from generators.music.song import Melody
from generators.styles.patterns import Hit

TENTH = 16
_REGISTER = {VERSE: -2.7, CHORUS: 0.3, BRIDGE: 2.5, TRADE: -1.0, OUTRO: -1.0}
"""Semitones from the middle of the hook."""
_SAVED_FOR_CHORUS = 3  # semitones at the top of its compass that a verse leaves unsung
_MOST_DRIFT = 1.5
_ENOUGH_FOR_A_RHYTHM = 5


def tune(
    plan: Plan, kind: SectionKind, chords: Sequence[ChordChange]
) -> tuple[Melody, Melody | None]:
    """A section's melody and, with another take of the lead, the first one that it replaces."""
    bars = plan.form.bars[kind]
    starts = _hook_bars(plan, kind, bars)
    statements = tuple(tuple(plan.hook.statements([bar], plan.meter)) for bar in starts)
    hook = [note for statement in statements for note in statement]
    open_bars = _open_bars(kind, bars)
    last = bars - PHRASE_BARS if kind is OUTRO else bars
    sung = [bar for bar in range(0, last, PHRASE_BARS) if bar not in open_bars]
    if kind is SOLO or (kind is INTRO and hook):
        return Melody(bars, (), statements), None
    centre = plan.hook.centre + _REGISTER.get(kind, 0)
    compass = _compass(centre, hook)
    backing = Backing(plan.key, chords, compass[:-_SAVED_FOR_CHORUS] if kind is VERSE else compass)
    close = Close.RESTS if kind in (CHORUS, TRADE) else Close.ASKS
    if kind is CHORUS and plan.key.tonic in backing.chord(chords[-1].tick).tones:
        close = Close.HOME
    period = Period(
        last, sung, _rhythm(plan, kind), _motif(plan, kind), centre, close, hook, kind is TRADE
    )
    first = Melody(bars, tuple(_lead(plan, kind, period, backing, 1)), statements)
    if (take := plan.options.takes.get("lead", 1)) > 1:
        # New pitches on the same rhythm, so that the band and any words still fit.
        backing = replace(backing, allows=_clear_of_band(first.notes, backing))
        period = replace(period, motif=_motif(plan, kind, take))
        return replace(first, lead=tuple(_lead(plan, kind, period, backing, take))), first
    return first, None


def _lead(plan: Plan, kind: SectionKind, period: Period, backing: Backing, take: int) -> list[Note]:
    seed = plan.seed / kind.value / plan.take(kind) / "lead" / take
    notes = melody(period, backing, plan.meter, seed)
    drift = fsum(note.pitch.midi - period.centre for note in notes) / max(1, len(notes))
    if abs(drift) > _MOST_DRIFT:  # the motif has pulled the section out of its register
        notes = melody(replace(period, centre=period.centre - drift), backing, plan.meter, seed)
    if kind is OUTRO:
        around = sorted([*period.around, *notes])
        bars = period.bars + PHRASE_BARS
        tag = Period(bars, [period.bars], _tag(plan), (-1,), period.centre, Close.HOME, around)
        notes += melody(tag, backing, plan.meter, seed / "tag")
    return notes


def _hook_bars(plan: Plan, kind: SectionKind, bars: int) -> Sequence[int]:
    size = plan.hook.bars
    if not plan.hook.notes:
        return ()
    if kind is CHORUS:
        return range(0, bars - size + 1, 2 * size)
    has_room = kind is INTRO or (kind is OUTRO and bars >= size + PHRASE_BARS)
    return (0,) if has_room else ()


def _open_bars(kind: SectionKind, bars: int) -> list[int]:
    if kind is TRADE:
        return [bar for bar in range(bars) if bar // PHRASE_BARS % 2]
    return list(range(bars)) if kind is SOLO else []


def _compass(centre: float, hook: Sequence[Note]) -> range:
    """A tenth around the centre, which takes in all of the hook."""
    low = round(centre - TENTH / 2) + 1
    if hook:
        pitches = [note.pitch.midi for note in hook]
        low = min(max(low, max(pitches) - TENTH + 1), min(pitches))
    return range(low, low + TENTH)


def _motif(plan: Plan, kind: SectionKind, lead_take: int = 1) -> Motif:
    """The chorus answers with the hook's own shape, and the bridge turns it upside down."""
    take = plan.take(kind) + lead_take - 1
    if kind is CHORUS and _answers_in_kind(plan):
        return inverted(plan.hook.contour) if take % 2 == 0 else plan.hook.contour
    fragment = filled((plan.seed / kind.value / "motif").pick(motifs(plan.hook.contour), take))
    return inverted(fragment) if kind is BRIDGE else fragment


def _answers_in_kind(plan: Plan) -> bool:
    """A short hook is answered in its own rhythm, if that ends on a note to rest on."""
    notes = plan.hook.notes
    is_short = plan.hook.bars == PHRASE_BARS and len(notes) >= _ENOUGH_FOR_A_RHYTHM
    return is_short and notes[-1].length >= QUARTER


def _rhythm(plan: Plan, kind: SectionKind) -> list[Hit]:
    if kind in (CHORUS, TRADE) and _answers_in_kind(plan):
        return [Hit(note.start, note.length, "x") for note in plan.hook.notes]
    if kind in (BRIDGE, OUTRO):
        pattern = (plan.seed / kind.value).pick(plan.style.held_rhythms, plan.take(kind))
    else:  # one place apart in the list, so that no two of these sections share a rhythm
        apart = {VERSE: 0, CHORUS: 1}.get(kind, 2)
        pattern = (plan.seed / "rhythm").pick(plan.style.sung_rhythms, plan.take(kind) + apart)
    return phrase_rhythm(pattern, plan.meter)


def _tag(plan: Plan) -> list[Hit]:
    """A few notes that come to rest on the last chord."""
    bar = plan.meter.ticks()
    lead_in = [Hit(tick, QUARTER, "x") for tick in range(bar - HALF - QUARTER, bar, QUARTER)]
    return [*(hit for hit in lead_in if hit.start >= 0), Hit(bar, bar - BREATH, "x")]


def _clear_of_band(first: Sequence[Note], backing: Backing) -> Callable[[Note], bool]:
    """Whether a note is as safe over the band as those that it was voiced under."""
    ticks = [change.tick for change in backing.chords]
    spans = list(zip(ticks, [*ticks[1:], 1 << 60], strict=True))
    # A note in a chord's last eighth may be one that the band takes with the next chord.
    sung = [{n.pitch.midi for n in first if n.start < b - EIGHTH and n.end > a} for a, b in spans]
    unchanged = {(note.start, note.pitch.midi) for note in first}

    def allows(note: Note) -> bool:
        midi = note.pitch.midi
        return (note.start, midi) in unchanged or all(
            midi in pitches
            or (midi > min(pitches, default=midi) and not rubs(backing.chord(a), midi))
            for (a, b), pitches in zip(spans, sung, strict=True)
            if note.start < b and note.end > a
        )

    return allows
