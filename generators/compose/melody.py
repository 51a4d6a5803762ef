"""The melody of a section: where the hook is stated, and what the lead sings around it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from math import exp

from generators.compose.hook import fitted, other_seats, sits_on, sits_well, strain_over
from generators.compose.hook_rhythm import longest_pickup
from generators.compose.lead.lines import ECHO, HOOK, REST, MelodyLine
from generators.compose.lead.phrasing import Phrasing, Worded
from generators.compose.lead.pitches import Setting
from generators.compose.lead.rhythm import VocalDelivery
from generators.compose.lead.shaping import Shaping
from generators.compose.plan import Plan
from generators.harmony.fit import can_hold, rubs
from generators.music.chords import ChordChange, chord_at
from generators.music.meter import EIGHTH, WHOLE
from generators.music.score import Note, SectionKind
from generators.music.song import Melody, SongSection
from generators.seeds import Dice, Seed

TWELFTH = 19
_REGISTERS = {
    SectionKind.VERSE: -4.0, SectionKind.PRE_CHORUS: -2.0, SectionKind.CHORUS: 0.5,
    SectionKind.BRIDGE: 0.5, SectionKind.TRADE: -1.0, SectionKind.OUTRO: -1.0,
}  # fmt: skip
"""Semitones from the middle of the hook."""
_BELOW, _ABOVE, _PEAK = 7, 6, 8  # a section's compass and its climax, from its centre
_MOST_DRIFT = 1.5
_TRIES = 5
_SIXTEENTHS_ALWAYS, _SIXTEENTHS_NEVER = 72, 116  # tempos
_SUNG_INTO = 0.65  # the share of choruses whose hook the lead walks up to

Statements = Mapping[MelodyLine, tuple[Note, ...]]


def statements(
    plan: Plan, section: SongSection, lines: Sequence[MelodyLine], free_from: int, *, refit: bool
) -> Statements:
    """The hook's notes for each line that states it, from the tick `free_from` on.

    With `refit`, the chords were not chosen for the hook, and its first statement is set to fit
    them. A later one is left out where it does not fit, and the lead echoes it there.
    """
    chords = section.chords or ()
    found: dict[MelodyLine, tuple[Note, ...]] = {}
    notes: tuple[Note, ...] = ()
    for line in (line for line in lines if line.letter == HOOK):
        start = section.bar_lines[line.bar]
        if start >= free_from and not notes:
            notes = _first_statement(plan, start, chords, free_from, refit)
            found |= {line: notes} if notes else {}
            notes = tuple(note.later(-start) for note in notes)
        elif notes:
            again = tuple(note.later(start) for note in notes)
            is_clear = all(before[-1].end <= again[0].start for before in found.values())
            if is_clear and (plan.fixed_hook or sits_on(again, chords, plan.key)):
                found[line] = again
    return {line: notes for line, notes in found.items() if notes[-1].end <= section.length}


def _first_statement(
    plan: Plan, start: int, chords: Sequence[ChordChange], free_from: int, refit: bool
) -> tuple[Note, ...]:
    """The hook as it is if it can be; else begun in another place, or on other pitches."""
    key, own = plan.key, tuple(note.later(start) for note in plan.hook.notes)
    if own[0].start >= free_from and (not refit or sits_well(own, chords, key)):
        return own
    # With no pickup, so that an intro and a chorus over the same chords have the same hook.
    seated = other_seats(plan.hook, plan.song.meter, plan.seed / "seat")
    placed = [tuple(note.later(start) for note in notes) for notes in seated if notes[0].start >= 0]
    for notes in placed:
        if sits_well(notes, chords, key):
            return notes
    moved = placed if plan.fixed_hook else [fitted(notes, chords, key) for notes in placed]
    return min(moved, key=lambda notes: round(strain_over(notes, chords, key)), default=())


def melody(
    plan: Plan,
    section: SongSection,
    lines: Sequence[MelodyLine],
    stated: Statements,
    free_from: int,
) -> Melody:
    """Sing a section's `lines` over its chords, around the hook and the writer's own bars."""
    given = section.melody or Melody(0)
    seed = plan.seed / section.kind.value / plan.song.take_of(section.kind)
    lines = [
        replace(line, letter=ECHO) if line.letter == HOOK and line not in stated else line
        for line in lines
    ]
    fixed = {**stated, **_own_lines(section, lines, given)}
    first = next(iter(stated), None)
    hook = [n.later(-section.bar_lines[first.bar]) for n in stated[first]] if first else None
    phrasing = _phrasing(plan, section, hook or plan.hook.notes, free_from, seed)
    worded = phrasing.worded(lines, fixed, seed / "rhythm")
    if section.kind is SectionKind.CHORUS and first and not first.bar and not phrasing.patterns:
        worded = _sung_into(worded, max(free_from, -longest_pickup(section.meters[0])), seed)
    again = None
    if section.kind is SectionKind.VERSE and section.number > 1:
        again = phrasing.verse_again(worded, seed / section.number)
    around = [*given.notes, *(note for notes in stated.values() for note in notes)]
    shaping = _shaping(plan, section, phrasing.hook, around, seed)

    def take(shaping: Shaping, seed: Seed) -> Melody:
        sung = _well_sung(shaping, worded, seed)
        if again:
            sung = shaping.sung_again(again, sung, seed / section.number)
        lead = (n for line, notes in zip(worded, sung, strict=True) if line.onsets for n in notes)
        return Melody(section.bars, (*given.lead, *lead), (*given.statements, *stated.values()))

    first_take = take(shaping, seed / "lead")
    if (number := plan.song.takes.get("lead", 1)) == 1:
        return first_take
    # New pitches on the same rhythm, so that the band and any words still fit.
    allows = _clear_of_band(first_take.notes, section.chords or ())
    shaping = replace(shaping, setting=replace(shaping.setting, allows=allows))
    return take(shaping, seed / "lead" / number)


def _own_lines(section: SongSection, lines: Sequence[MelodyLine], given: Melody) -> Statements:
    """The lines that lie in the writer's bars, which later ones may go like."""
    ticks = (-WHOLE * 4, *section.bar_lines[1:])
    return {
        line: tuple(n for n in given.notes if ticks[line.bar] <= n.start < ticks[line.stop])
        for line in lines
        if line.stop <= given.bars
    }


def _sung_into(lines: Sequence[Worded], earliest: int, seed: Seed) -> list[Worded]:
    """With a few notes that lead up to a hook which has no pickup of its own."""
    dice, entry = Dice(seed / "pickup"), lines[0].fixed[0].start
    onsets = range(max(earliest, entry - EIGHTH * dice.pick((1, 2, 2, 3))), entry, EIGHTH)
    if not (0 <= entry <= EIGHTH and onsets and onsets[0] < 0 and dice.chance(_SUNG_INTO)):
        return list(lines)
    pickup = Worded(MelodyLine(REST, 0, 0), 0, tuple(onsets), (EIGHTH,) * len(onsets))
    moved = (replace(line, model=None if line.model is None else line.model + 1) for line in lines)
    return [pickup, *moved]


def _phrasing(
    plan: Plan, section: SongSection, hook: Sequence[Note], free_from: int, seed: Seed
) -> Phrasing:
    habits, dice = plan.style.melody, Dice(seed / "delivery")
    is_held = section.kind in (SectionKind.BRIDGE, SectionKind.OUTRO)
    answers = section.kind is SectionKind.CHORUS  # the hook is long notes, so its answer runs on
    slowness = (_SIXTEENTHS_NEVER - plan.tempo) / (_SIXTEENTHS_NEVER - _SIXTEENTHS_ALWAYS)
    swings = plan.style.swings_eighths
    # One singer sings the whole song, so the choice of sixteenths is the song's.
    quick = not swings and (plan.seed / "sixteenths").fraction < slowness * habits.sixteenths
    delivery = VocalDelivery(
        density=habits.density
        * exp(dice.between(-0.6, 0.6) - 0.25 * is_held - 0.15 * quick + 0.3 * answers),
        syncopation=habits.syncopation * exp(dice.between(-0.6, 0.9) - 0.4 * (is_held or answers)),
        sixteenths=quick,
        pausing=exp(dice.between(-3.2, -0.6) + 0.5 * is_held - answers),
        space=dice.between(0.85, 1.5),
    )
    patterns = habits.rhythms(section.kind)
    last_word = chord_at(section.chords or (), section.bar_lines[-2] - 1)
    pushes = not last_word or can_hold(last_word, plan.key.tonic.pitch_class)
    looseness = dice.between(0.02, 0.35) * (1 if section.kind is SectionKind.VERSE else 0.5)
    return Phrasing(section.meters, delivery, looseness, hook, patterns, pushes, free_from)


def _shaping(
    plan: Plan, section: SongSection, hook: Sequence[Note], around: Sequence[Note], seed: Seed
) -> Shaping:
    kind, dice = section.kind, Dice(seed / "shape")
    centre = plan.centre + _REGISTERS.get(kind, 0)
    if section.notes:
        centre = sum(note.pitch.midi for note in section.notes) / len(section.notes)
    low, peak = round(centre - _BELOW), round(centre + _PEAK)
    if pitches := [note.pitch.midi for note in around]:
        low = max(min(low, *pitches), max(peak, *pitches) - TWELFTH)
        peak = min(max(peak, *pitches), min(low, *pitches) + TWELFTH)
        low, peak = min(low, round(centre) - 3), max(peak, round(centre) + 3)
    setting = Setting(
        plan.key,
        section.chords or (),
        range(low, min(peak, round(centre + _ABOVE)) + 1),
        peak,
        speaking=exp(
            dice.between(-1.5, 0.3)
            + (0.15 if kind is SectionKind.VERSE else 0)
            + (0.4 if around else 0)
        ),
        leaping=exp(dice.between(-0.6, 0.5) - (0.6 if around else 0)),
        semitones=exp(1.6 * (plan.seed / "semitones").fraction),
        blue=plan.style.melody.blue,
    )
    departs = kind in (SectionKind.BRIDGE, SectionKind.PRE_CHORUS)
    return Shaping(
        setting,
        centre,
        hook,
        [-turn for turn in plan.motif] if kind is SectionKind.BRIDGE else plan.motif,
        faithfulness=min(1, dice.between(0.7, 1.15) + 0.2 * (kind is not SectionKind.VERSE)),
        climb={SectionKind.PRE_CHORUS: 4.0, SectionKind.BRIDGE: 2.0}.get(kind, 0.0),
        peaks_late=departs or kind is SectionKind.CHORUS,
        comes_home=kind in (SectionKind.CHORUS, SectionKind.POST_CHORUS, SectionKind.OUTRO),
    )


def _well_sung(shaping: Shaping, lines: Sequence[Worded], seed: Seed) -> list[tuple[Note, ...]]:
    """Drawn again, a few times at most, if it strays from its register or hardly moves."""
    tried = []
    for number in range(_TRIES):
        sung = shaping.sung(lines, seed / number)
        own = (notes for line, notes in zip(lines, sung, strict=True) if line.onsets)
        pitches = [note.pitch.midi for notes in own for note in notes]
        if len(pitches) < 8:
            return sung
        drift = max(0, abs(sum(pitches) / len(pitches) - shaping.centre) - _MOST_DRIFT)
        tried.append((drift + (len(set(pitches)) < 4), number, sung))
        if not tried[-1][0]:
            break
    return min(tried)[-1]


def _clear_of_band(
    first: Sequence[Note], chords: Sequence[ChordChange]
) -> Callable[[int, int, int], bool]:
    """Whether a note is as safe over the band as those that it was voiced under."""
    old = {note.start: note.pitch.midi for note in first}

    def allows(start: int, end: int, midi: int) -> bool:
        inside = (change.chord for change in chords if start < change.tick < end + EIGHTH)
        under = [chord for chord in (chord_at(chords, start), *inside) if chord]
        rubbing = any(rubs(chord, midi) or rubs(chord, midi + 2) for chord in under)
        return midi == old.get(start) or (start >= 0 and not rubbing)

    return allows
