"""The chord instruments: each plays its pattern in its own register, clear of the melody."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from generators.arrange.passage import ChordSpan, Passage, Playing, hits_in
from generators.harmony.voicing import (
    OFF_CENTRE,
    Hand,
    Voices,
    clashing_with,
    power_chords,
    smoothest,
    stacks,
)
from generators.music.chords import Chord
from generators.music.meter import SIXTEENTH
from generators.music.score import Note
from generators.styles.patterns import Hit
from generators.styles.style import (
    ChordInstrument,
    Ending,
    Intensity,
    Register,
    Transition,
    Voicing,
)

_REGISTERS = {
    Register.LOW: (48, 56, 68),
    Register.MIDDLE: (52, 62, 74),
    Register.HIGH: (64, 75, 84),
}
"""The lowest note, the centre and the highest."""
_POWER_ROOTS, _POWER_CENTRE = range(42, 54), 46
_WIDEST = {2: 9, 3: 12, 4: 14}
"""Semitones, by the number of voices."""

_LOWEST_TO_PLAY_UNDER = 60
_KEPT = 3
_CLASH = 20.0
_COVERING = 1.0  # each voice above the melody's lowest note, or a high part's in its way
_OVER_THE_TOP = 2.5  # and again if it is as high as the melody's highest
_DOUBLING = 2.0  # each voice that another instrument has

_RINGING = frozenset({*range(16), *range(24, 32), 46, *range(104, 109)})
"""Programs whose notes die away, and so may be left ringing. An organ's or a synth's would not."""

_LEVELS = {"X": 82, "x": 70, "o": 54, "u": 56}
_PICKED = 62
_ON_THE_BEAT = 6
_TOP_VOICE = 4
_UNEVENNESS = 4


class _Room(NamedTuple):
    """What the melody leaves of the keyboard during a bar of one chord."""

    clashing: frozenset[int]
    lowest: int
    highest: int


def comping(passage: Passage) -> Playing:
    """Write the part of each chord instrument that plays in a passage."""
    style, texture = passage.style, passage.texture
    names = list(passage.groove.comping)[: 1 if texture.thin else None]
    joining = []
    if passage.tutti and isinstance(passage.tutti.kind, Ending):  # everyone plays the last chord
        joining = [name for name in style.grooves[Intensity.FULL].comping if name not in names]
    instruments = {instrument.name: instrument for instrument in style.instruments}
    slots = _slots(passage)
    rooms = [_room(tuple(n.pitch.midi for n in passage.sung(s.start, s.stop))) for s in slots]
    taken: list[Voices] = [()] * len(slots)
    last_bar = passage.pushed(passage.bar_lines[-2])
    playing = {}
    for name in (*names, *joining):
        instrument = instruments[name]
        is_high = instrument.register is Register.HIGH
        if is_high and name in names and texture.intensity is not Intensity.FULL:
            instrument = replace(instrument, register=Register.MIDDLE)  # it rises for the chorus
        voiced = smoothest(
            [
                _candidates(
                    slot.chord, instrument.voicing, _hand(instrument, texture.register), room, used
                )
                for slot, room, used in zip(slots, rooms, taken, strict=True)
            ]
        )
        taken = [used + voices for used, voices in zip(taken, voiced, strict=True)]
        leads = name in names[:1]
        hits = (
            _rhythm(passage, name, leads, is_high) if name in names else passage.with_tutti([], "X")
        )
        playing[name] = _played(passage, instrument, hits, _merged(slots, voiced, last_bar), leads)
    return playing


def _slots(passage: Passage) -> list[ChordSpan]:
    """The chords cut at the bar lines, so that a long one can make way for the melody."""
    lines = [line for line in map(passage.pushed, passage.bar_lines) if line <= passage.groove_end]
    return [
        ChordSpan(first, last, chord)
        for start, stop, chord in passage.spans
        for first, last in pairwise(
            (start, *lines[bisect_right(lines, start) : bisect_left(lines, stop)], stop)
        )
    ]


@lru_cache(1024)
def _room(sung: tuple[int, ...]) -> _Room:
    """There is no room under a low voice, so the chords lie as they would under a high one."""
    lowest, highest = min(sung, default=128), max(sung, default=128)
    up = max(0, _LOWEST_TO_PLAY_UNDER - lowest + 11) // 12 * 12
    return _Room(clashing_with(sung), lowest + up, highest + up)


@lru_cache(256)
def _hand(instrument: ChordInstrument, shift: int) -> Hand:
    low, centre, high = _REGISTERS[instrument.register]
    rootless = instrument.voicing is Voicing.ROOTLESS
    return Hand(low, high, centre + shift, instrument.voices, _WIDEST[instrument.voices], rootless)


@lru_cache(4096)
def _candidates(
    chord: Chord, voicing: Voicing, hand: Hand, room: _Room, taken: Voices
) -> dict[Voices, float]:
    """The best few voicings, given the melody and the notes that other instruments have."""
    if voicing is Voicing.POWER and not chord.slash:
        shapes = [
            (OFF_CENTRE * abs(shape[0] - _POWER_CENTRE), shape[: hand.voices])
            for shape in power_chords(chord, _POWER_ROOTS)
        ]
        free = {
            tuple(voice for voice in shape if voice not in room.clashing): cost
            for cost, shape in shapes
            if room.clashing.isdisjoint(shape[:2])
        }
        if free:
            return free
    is_high = hand.low == _REGISTERS[Register.HIGH][0]
    best: list[tuple[float, Voices]] = []
    for cost, voices in stacks(chord, hand):
        if len(best) == _KEPT and cost >= best[-1][0]:
            break
        for voice in voices:
            if is_high:
                cost += _COVERING * (voice <= room.highest < 128)
            elif voice >= room.lowest:
                cost += _COVERING + _OVER_THE_TOP * (voice >= room.highest)
            cost += _CLASH * (voice in room.clashing) + _DOUBLING * (voice in taken)
        best = sorted([*best, (cost, voices)])[:_KEPT]
    return {voices: cost for cost, voices in best}


def _merged(
    slots: Sequence[ChordSpan], voiced: Sequence[Voices], last_bar: int
) -> list[tuple[ChordSpan, Voices]]:
    """Bars that keep their chord and its voicing are one, so that a note can be held through.

    The last bar stands alone, since the next section decides how it is played.
    """
    merged: list[tuple[ChordSpan, Voices]] = []
    for slot, voices in zip(slots, voiced, strict=True):
        goes_on = merged and merged[-1][0][1:] == (slot.start, slot.chord)
        if goes_on and merged[-1][1] == voices and slot.start != last_bar:
            slot = slot._replace(start=merged.pop()[0].start)
        merged.append((slot, voices))
    return merged


def _rhythm(passage: Passage, name: str, leads: bool, is_high: bool) -> list[Hit]:
    if is_high and passage.tutti and passage.tutti.kind is Transition.BUILD:
        passage = replace(passage, tutti=None)  # a pad holds on while the others drive
    if passage.texture.bare:
        hits = [Hit(start, end - start, "x") for start, end in passage.bars()]
    else:
        later = passage.texture.harmony and not leads  # the last chorus keeps its first part
        pattern = passage.pattern(passage.groove.comping[name], "comping", name, later)
        hits = pattern.hits(passage.meters, rolling=True)
    return passage.together(hits, "X", leads)


def _played(
    passage: Passage,
    instrument: ChordInstrument,
    hits: Sequence[Hit],
    voiced: Sequence[tuple[ChordSpan, Voices]],
    leads: bool,
) -> list[Note]:
    """The part that `leads` plays every chord, even one that falls in a rest of its pattern."""
    dice, notes = passage.dice("comping", instrument.name), []
    rings = instrument.sound.program in _RINGING
    changes = {span.start for span in passage.spans}
    last = (
        passage.tutti
        if passage.tutti and passage.tutti.kind in (Ending.ROLL, Ending.SLOW)
        else None
    )
    for span, voices in voiced:
        top = len(voices) - 1
        share = hits_in(span, hits, "x")
        if not share and leads and span.start in changes:
            share = [Hit(span.start, min(span.stop - span.start, 2 * passage.pulse), "x")]
        pitches = [span.chord.spell(midi, passage.key) for midi in voices]
        stop = span.stop if span.start >= passage.groove_end else min(span.stop, passage.groove_end)
        wanted = [stop] * len(voices)  # a picked note rings until its string is wanted again
        own = []
        for hit, chance in reversed([(hit, 2 * dice.random() - 1) for hit in share]):
            start, _, stroke = hit
            force = passage.force(start)
            if stroke.isdigit():
                string = min(int(stroke), len(voices)) - 1
                level = _PICKED + _ON_THE_BEAT * (start % passage.pulse == 0) + _UNEVENNESS * chance
                length = min(wanted[string] - start, 4 * passage.pulse if rings else hit.length)
                own.append(Note(start, length, pitches[string], round(level * force)))
                wanted[string] = start
                continue
            length, level = passage.touched(hit), _LEVELS[stroke] + _UNEVENNESS * chance
            roll = min(SIXTEENTH, length // 4) if last and start >= last.start else 0
            for string in range(top, -1, -1)[: 2 if stroke == "u" else None]:
                velocity = round((level + _TOP_VOICE * (string == top)) * force)
                own.append(
                    Note(start + string * roll, length - string * roll, pitches[string], velocity)
                )
                wanted[string] = start
        notes += own[::-1]
    return notes
