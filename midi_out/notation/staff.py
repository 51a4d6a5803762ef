"""The melody as signs on one staff: notes with their ties and accidentals, and rests."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import NamedTuple

from generators.music.meter import HALF, QUARTER
from generators.music.pitch import Key, Pitch
from generators.music.score import Note, Part, Role, Score, Syllable
from midi_out.notation.bars import BARS_A_LINE, PrintedBar, PrintedPassage
from midi_out.notation.rhythm import VALUES, grid_for, triplets, written_values

_ROOM_A_BAR, _ROOM_FOR_A_CHORD = 10, 3
"""In notes: what a line holds for each of its usual bars, and what a chord symbol takes."""
_LETTERS_A_NOTE = 3.4
_TO_THE_NEXT_TICK = 70
"""On the grid of thirty-seconds and on that of triplets alike."""


class HarmonyNote(NamedTuple):
    """A second voice's note, which is printed small on the stem of the melody's."""

    pitch: Pitch
    stop: int
    """Where it ends, counted as its sign's ticks are. That may be before the melody's does."""


@dataclass(frozen=True)
class Sign:
    """A note, a chord or, without pitches, a rest."""

    ticks: range
    """From the bar line."""
    pitches: tuple[Pitch, ...] = ()
    part: Part | None = None
    tied_from: bool = False
    tied_on: bool = False
    accidentals: frozenset[Pitch] = frozenset()
    """The pitches whose sharp, flat or natural is printed."""
    triplet: range | None = None
    """The ticks of the triplet that it is part of."""
    syllable: Syllable | None = None
    harmony: tuple[HarmonyNote, ...] = ()

    @property
    def all_pitches(self) -> tuple[Pitch, ...]:
        return (*self.pitches, *(voice.pitch for voice in self.harmony))


def staff(score: Score, bars: Sequence[PrintedBar]) -> list[list[Sign]]:
    """Return the signs of each bar. A silent bar has none."""
    sounds = _sounds(score)
    signs = []
    for bar in bars:
        first = bisect_right(sounds, bar.ticks.start, key=lambda sound: sound.ticks.stop)
        last = bisect_right(sounds, bar.ticks.stop - 1, key=lambda sound: sound.ticks.start)
        signs.append(list(_signs(sounds[first:last], bar, score.rests)) if first < last else [])
    return _with_accidentals(signs, [score.key_at(bar.ticks.start) for bar in bars])


def staff_lines(
    score: Score, music: Sequence[PrintedPassage], most: int = BARS_A_LINE, widening: float = 1.0
) -> list[tuple[PrintedBar, ...]]:
    """Break lines after `most` bars, or half as many in a passage that would be crowded.

    `widening` is how much wider the bars are than on a page of the usual size.
    """
    bars = [bar for passage in music for bar in passage.bars]
    room = {
        bar.number: max(sum(map(_room, signs)), _ROOM_FOR_A_CHORD * len(bar.chords))
        for bar, signs in zip(bars, staff(score, bars), strict=True)
    }

    def fits(lines: Sequence[Sequence[PrintedBar]]) -> bool:
        return all(
            sum(room[bar.number] for bar in line) <= _ROOM_A_BAR * widening * most for line in lines
        )

    lines = []
    for passage in music:
        choices = (passage.lines(most), passage.lines(max(1, most // 2)))
        lines.extend(next((choice for choice in choices if fits(choice)), passage.lines(1)))
    return lines


def _room(sign: Sign) -> float:
    return max(1, (len(sign.syllable.text) + 1) / _LETTERS_A_NOTE) if sign.syllable else 1


def _sounds(score: Score) -> list[Sign]:
    """In the score's ticks. Notes that start together are a chord, and last until the next."""
    played = [(note, part) for part in score.parts if part.role.is_melody for note in part.notes]
    played.sort(key=lambda pair: pair[0].start)
    snap = grid_for(edge for note, _ in played for edge in (note.start, note.end))
    words = {snap(syllable.start): syllable for syllable in score.syllables}
    voices: dict[int, list[HarmonyNote]] = {}
    for note in _harmony(score):
        voices.setdefault(snap(note.start), []).append(HarmonyNote(note.pitch, snap(note.end)))
    sounds: list[Sign] = []
    for start, together in groupby(played, lambda pair: snap(pair[0].start)):
        notes, parts = zip(*together, strict=True)
        if sounds and sounds[-1].ticks.stop > start:
            sounds[-1] = replace(sounds[-1], ticks=range(sounds[-1].ticks.start, start))
        stop = max(snap(start + _TO_THE_NEXT_TICK), *(snap(note.end) for note in notes))
        pitches = tuple(sorted({note.pitch for note in notes}))
        ticks = range(start, min(stop, score.length))
        harmony = tuple(voices.get(start, ()))
        sounds.append(Sign(ticks, pitches, parts[0], syllable=words.get(start), harmony=harmony))
    return sounds


def _harmony(score: Score) -> list[Note]:
    """A horn's sheet has only the melody, which alone is written in its key."""
    if score.transposition:
        return []
    return [note for part in score.parts if part.role is Role.HARMONY for note in part.heard]


def _signs(
    sounds: Sequence[Sign], bar: PrintedBar, chosen_rests: Sequence[range]
) -> Iterator[Sign]:
    origin, length, now = bar.ticks.start, len(bar.ticks), 0
    chosen = {range(rest.start - origin, rest.stop - origin) for rest in chosen_rests}
    edges = (tick - origin for sound in sounds for tick in (sound.ticks.start, sound.ticks.stop))
    threes = triplets({edge for edge in edges if 0 <= edge < length}, bar.meter)
    signs: list[Sign] = []
    for sound in sounds:
        start, stop = sound.ticks.start - origin, sound.ticks.stop - origin
        signs += _rests(range(now, start), bar, chosen, threes)
        now = min(stop, length)
        held = range(max(0, start), now)
        voices = [voice._replace(stop=voice.stop - origin) for voice in sound.harmony]
        for ticks in _values(sound, held, voices, bar, threes):
            harmony = tuple(voice for voice in voices if voice.stop > ticks.start)
            sign = replace(sound, ticks=ticks, tied_on=ticks.stop < stop, harmony=harmony)
            signs.append(
                replace(sign, tied_from=True, syllable=None) if ticks.start > start else sign
            )
    for sign in [*signs, *_rests(range(now, length), bar, chosen, threes)]:
        triplet = next((span for span in threes if sign.ticks.start in span), None)
        yield replace(sign, triplet=triplet) if triplet else sign


def _values(
    sound: Sign, held: range, voices: Sequence[HarmonyNote], bar: PrintedBar, threes: list[range]
) -> Iterator[range]:
    """Part a sound's ticks in a bar into written notes, with a new one where a harmony lets go."""
    stops = (voice.stop for voice in voices if voice.stop in held)
    for start, stop in pairwise(sorted({held.start, held.stop, *stops})):
        ticks = range(start, stop)
        is_one = _is_game_half(sound, ticks)
        yield from [ticks] if is_one else written_values(ticks, bar.meter, threes)


def _is_game_half(sound: Sign, in_bar: range) -> bool:
    """A half note that a player laid on a beat stays one, even across the 3+2 of 5/4."""
    is_half = len(sound.ticks) == len(in_bar) == HALF and in_bar.start % QUARTER == 0
    return is_half and sound.part is not None and sound.part.role is Role.HOOK


def _rests(
    silence: range, bar: PrintedBar, chosen: set[range], threes: list[range]
) -> Iterator[Sign]:
    if not silence:
        return
    edges = {edge for rest in chosen for edge in (rest.start, rest.stop) if edge in silence}
    for start, stop in pairwise(sorted({silence.start, silence.stop, *edges})):
        ticks = range(start, stop)
        as_played = ticks in chosen and len(ticks) in VALUES
        yield from map(
            Sign, [ticks] if as_played else written_values(ticks, bar.meter, threes, is_rest=True)
        )


def _with_accidentals(bars: list[list[Sign]], keys: Sequence[Key]) -> list[list[Sign]]:
    """An accidental holds to the bar line. Its letter's next change gets a reminder, also in
    another octave or in the next bar."""
    before: dict[str, int] = {}
    for signs, key in zip(bars, keys, strict=True):
        signature = {name.letter: name.alter for name in key.scale}
        before = signature | before
        by_line: dict[tuple[str, int], int] = {}
        by_letter: dict[str, int] = {}
        for index, sign in enumerate(signs):
            shown = set()
            for pitch in () if sign.tied_from else sign.all_pitches:
                letter, alter = pitch.name.letter, pitch.name.alter
                in_force = by_line.get((letter, pitch.octave), signature[letter])
                if alter != in_force or alter != by_letter.get(letter, before[letter]):
                    shown.add(pitch)
                by_line[letter, pitch.octave] = by_letter[letter] = alter
            signs[index] = replace(sign, accidentals=frozenset(shown))
        before = {p.name.letter: p.name.alter for sign in signs for p in sign.all_pitches}
    return bars
