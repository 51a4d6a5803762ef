"""The chord instruments: each plays its pattern in its own register, clear of the melody."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from generators.arrange.bar import BandBar, Playing
from generators.arrange.comping_rhythm import comping_rhythm
from generators.arrange.hits import between
from generators.arrange.live import Soloist
from generators.arrange.passage import ChordSpan
from generators.harmony.voicing import (
    OFF_CENTRE,
    Hand,
    Voices,
    clashing_with,
    following,
    power_chords,
    stacks,
)
from generators.music.chords import Chord
from generators.music.meter import SIXTEENTH
from generators.music.score import Note
from generators.styles.patterns import Hit
from generators.styles.style import ChordInstrument, Ending, Intensity, Register, Voicing

_REGISTERS = {
    Register.LOW: (48, 56, 68),
    Register.MIDDLE: (52, 62, 74),
    Register.HIGH: (64, 75, 84),
}
"""The lowest note, the centre and the highest."""
_UNDER_A_SOLOIST = (45, 52, 62)
_WANDERING = (-2, 0, 3, 1)
"""Semitones by which a hand moves from one four bars of a solo to the next, to new inversions."""
_POWER_ROOTS, _POWER_CENTRE = range(42, 54), 46
_WIDEST = {2: 9, 3: 12, 4: 14}
"""Semitones, by the number of voices."""

_LOWEST_TO_PLAY_UNDER = 60
_KEPT = 3
_CLASH = 20.0
_COVERING = 1.0  # each voice above the melody's lowest note, or a high part's in its way
_OVER_THE_TOP = 2.5  # and again if it is as high as the melody's highest
_IN_THE_WAY = 3.5  # each voice in a live player's register
_DOUBLING = 2.0  # each voice that another instrument has

_RINGING = frozenset({*range(16), *range(24, 32), 46, *range(104, 109)})
"""Programs whose notes die away, and so may be left ringing. An organ's or a synth's would not."""

_LEVELS = {"X": 82, "x": 70, "o": 54, "u": 56}
_PICKED = 62
_ON_THE_BEAT = 6
_TOP_VOICE = 4
_UNEVENNESS = 4


class Room(NamedTuple):
    """What the melody leaves of the keyboard during a bar of one chord."""

    clashing: frozenset[int]
    lowest: int
    highest: int
    soloist: range
    """The notes that a live player is using."""


def comping(bar: BandBar) -> Playing:
    """Play a bar on each chord instrument that has a part in it."""
    passage, names = bar.passage, chord_players(bar)
    joining = []
    if passage.tutti and isinstance(passage.tutti.kind, Ending) and passage.groove_end < bar.stop:
        everyone = passage.style.grooves[Intensity.FULL].comping  # plays the last chord
        joining = [name for name in everyone if name not in names and not bar.texture.whispers]
    instruments = {instrument.name: instrument for instrument in passage.style.instruments}
    slots, dice, soloist = _slots(bar), bar.dice("comping"), _soloists_register(bar)
    rooms = [room_beside(bar.sung(slot.start, _heard_until(bar, slot)), soloist) for slot in slots]
    taken: list[Voices] = [()] * len(slots)
    playing = {}
    for name in (*names, *joining):
        instrument, leads = instruments[name], name in names[:1]
        hand = _hand(bar, instrument, name in names)
        voices = bar.last.voices.get(name, ())
        voiced: list[tuple[ChordSpan, Voices]] = []
        for index, (slot, room) in enumerate(zip(slots, rooms, strict=True)):
            candidates = voicings(slot.chord, instrument.voicing, hand, room, taken[index])
            voices = bar.memory.voices[name] = following(voices, candidates)
            taken[index] += voices
            if voiced and slot not in bar.spans and voiced[-1] == (slots[index - 1], voices):
                slot = slot._replace(start=voiced.pop()[0].start)  # a note can be held through
            voiced.append((slot, voices))
        hits = comping_rhythm(bar, instrument, leads, dice) if name in names else []
        if name in joining:
            hits = bar.with_tutti(hits, "X")
        playing[name] = _played(bar, instrument, bar.own(hits, name), voiced, leads, dice)
    return playing


def chord_players(bar: BandBar) -> list[str]:
    """List the chord instruments that play in a bar. The first keeps time."""
    texture, names = bar.texture, list(bar.groove.comping)
    most = len(names)
    if texture.thin:
        most = 1
    elif bar.live.soloist is Soloist.PLAYING:
        most = 1 if texture.energy < 4 else 2
    elif texture.under_solo and texture.energy < 5:
        most = 2
    return [*names[:most], *(name for name in names[most:] if name in bar.passage.placing.invited)]


def _slots(bar: BandBar) -> list[ChordSpan]:
    """The bar's chords. One that is pushed into the next bar can take a new voicing for it."""
    slots = [span._replace(start=max(span.start, bar.start)) for span in bar.spans]
    push = bar.pushed(bar.stop)
    if slots and slots[-1].start < push < min(bar.stop, slots[-1].stop, bar.passage.groove_end + 1):
        slots[-1:] = [slots[-1]._replace(stop=push), slots[-1]._replace(start=push)]
    return slots


def _heard_until(bar: BandBar, slot: ChordSpan) -> int:
    """Tell up to which tick a voicing has to suit the melody."""
    passage = bar.passage
    if slot.start >= passage.groove_end:
        return slot.stop
    if bar.stop in bar.pushes and slot.stop > bar.stop:
        return min(slot.stop, passage.bar_lines[bar.index + 2], passage.bar_lines[-2] + 1)
    return min(slot.stop, bar.stop)


def _soloists_register(bar: BandBar) -> range:
    if bar.live.soloist is not Soloist.PLAYING:
        return range(0)
    register, semitones = bar.live.register, bar.passage.placing.semitones
    return range(register.start - semitones, register.stop - semitones)


@lru_cache(1024)
def room_beside(sung: tuple[int, ...], soloist: range = range(0)) -> Room:
    """Tell what these notes of the melody leave to the chords.

    There is no room under a low voice, so the chords lie as they would under a high one.
    """
    lowest, highest = min(sung, default=128), max(sung, default=128)
    up = max(0, _LOWEST_TO_PLAY_UNDER - lowest + 11) // 12 * 12
    return Room(clashing_with(sung), lowest + up, highest + up, soloist)


def _hand(bar: BandBar, instrument: ChordInstrument, has_part: bool) -> Hand:
    """Place an instrument's hand: higher with the energy, and away from a live player."""
    texture, register = bar.texture, instrument.register
    if register is Register.HIGH and has_part and texture.intensity is not Intensity.FULL:
        register = Register.MIDDLE  # it rises for the chorus
    low, centre, high = _REGISTERS[register]
    centre += texture.register
    if texture.under_solo:
        centre += _WANDERING[(bar.index // 4 + bar.take("comping")) % len(_WANDERING)]
    if soloist := _soloists_register(bar):
        places = ((low, centre, high), *_REGISTERS.values(), _UNDER_A_SOLOIST)
        low, centre, high = min(
            places, key=lambda place: sum(place[1] + step in soloist for step in range(-6, 7))
        )
    voices = min(instrument.voices + texture.thick, max(_WIDEST))
    rootless, above = instrument.voicing is Voicing.ROOTLESS, low == _REGISTERS[Register.HIGH][0]
    return Hand(low, high, centre, voices, _WIDEST[voices], rootless, above)


@lru_cache(4096)
def voicings(
    chord: Chord, voicing: Voicing, hand: Hand, room: Room, taken: Voices = ()
) -> dict[Voices, float]:
    """List the best few voicings, given the melody and the notes that other instruments have."""
    if voicing is Voicing.POWER and not chord.slash:
        shapes = [
            (OFF_CENTRE * abs(shape[0] - _POWER_CENTRE), shape[: hand.voices])
            for shape in power_chords(chord, _POWER_ROOTS)
        ]
        avoided = room.clashing.union(room.soloist)
        free = {
            tuple(voice for voice in shape if voice not in avoided): cost
            for cost, shape in shapes
            if avoided.isdisjoint(shape[:2])
        }
        if free:
            return free
    best: list[tuple[float, Voices]] = []
    for cost, voices in stacks(chord, hand):
        if len(best) == _KEPT and cost >= best[-1][0]:
            break
        for voice in voices:
            if hand.above:
                cost += _COVERING * (voice <= room.highest < 128)
            elif voice >= room.lowest:
                cost += _COVERING + _OVER_THE_TOP * (voice >= room.highest)
            cost += _CLASH * (voice in room.clashing) + _DOUBLING * (voice in taken)
            cost += _IN_THE_WAY * (voice in room.soloist)
        best = sorted([*best, (cost, voices)])[:_KEPT]
    return {voices: cost for cost, voices in best}


def _played(
    bar: BandBar,
    instrument: ChordInstrument,
    hits: Sequence[Hit],
    voiced: Sequence[tuple[ChordSpan, Voices]],
    leads: bool,
    dice: Random,
) -> list[Note]:
    """The part that `leads` plays every chord, even one that falls in a rest of its pattern."""
    passage, notes = bar.passage, []
    rings = instrument.sound.program in _RINGING
    changes = {max(span.start, bar.start) for span in bar.spans if bar.is_change(span)}
    tutti = passage.tutti
    last = tutti if tutti and tutti.kind in (Ending.ROLL, Ending.SLOW) else None
    for span, voices in voiced:
        top = len(voices) - 1
        share = between(hits, span.start, span.stop, "x")
        if not share and leads and span.start in changes:
            stop = min(span.stop, bar.stop, span.start + 2 * passage.pulse)
            share = [Hit(span.start, stop - span.start, "x")]
        if not share:
            continue
        pitches = passage.pitches(voices, span.chord)
        stop = min(span.stop, max(bar.pushed(bar.stop), share[-1].end))
        if span.start < passage.groove_end:
            stop = min(stop, passage.groove_end)
        wanted = [stop] * len(voices)  # a picked note rings until its string is wanted again
        own = []
        for hit, chance in reversed([(hit, 2 * dice.random() - 1) for hit in share]):
            start, _, stroke = hit
            force = bar.force(start)
            if stroke.isdigit():
                string = min(int(stroke), len(voices)) - 1
                level = _PICKED + _ON_THE_BEAT * (start % passage.pulse == 0) + _UNEVENNESS * chance
                length = min(wanted[string] - start, 4 * passage.pulse if rings else hit.length)
                own.append(Note(start, length, pitches[string], round(level * force)))
                wanted[string] = start
                continue
            length, level = bar.touched(hit), _LEVELS[stroke] + _UNEVENNESS * chance
            roll = min(SIXTEENTH, length // 4) if last and start >= last.start else 0
            velocity, under_the_top = round((level + _TOP_VOICE) * force), round(level * force)
            for string in range(top, max(-1, top - 2) if stroke == "u" else -1, -1):
                late = string * roll
                own.append(Note(start + late, length - late, pitches[string], velocity))
                velocity, wanted[string] = under_the_top, start
        notes += own[::-1]
    return notes
