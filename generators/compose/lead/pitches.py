"""The pitches of a sung line, drawn note by note with the rest of the line in view.

The odds of each pitch are a product: how often singers make that move from that degree and after
that move, how well the pitch suits the chord, and how near it lies to where the line is heading.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cache, cached_property
from itertools import repeat
from math import exp, fsum
from operator import mul

from generators.compose.lead.counts import shares
from generators.harmony.fit import LONG_NOTE, can_hold, rubs
from generators.music.chords import Chord, ChordChange, chord_at
from generators.music.meter import EIGHTH, QUARTER
from generators.music.pitch import Key, Pitch
from generators.music.score import Note
from generators.seeds import Dice

_NEVER = 1e-9
_UNSEEN = 0.002
_DEGREE, _CHORD, _HABIT = 0.05, 0.75, 0.75  # how far each table of counts is trusted
_WANDER = 4.0  # semitones that a note usually strays from where its line is heading
_AVOID_NOTE = {"weak": 0.8, "strong": 0.3, "last": 0.03}  # F over C
_LONGEST_RUN = 7
_FALLS_AT_THE_END, _CARRIES_ON = 1.8, 1.4
_FOLLOWS_THE_MOTIF = 2.5
_LEAP_TO_THE_PEAK = 8.0
_MOVES = range(-12, 13)
_PEAK_LEAPS = (4, 5, 7, 8, 9)
_BLUE_THIRD = 3
# Degrees that are safe over whatever chord ends the section before, in semitones.
_PICKUP_DEGREES = {False: (0, 2, 4, 7, 9), True: (0, 2, 3, 5, 7)}


class Approach(IntEnum):
    """How a note is reached."""

    FREELY = auto()
    CLOSELY = auto()
    """From a sixteenth, or to end a section."""
    BY_LEAP = auto()


@dataclass(frozen=True)
class NoteSlot:
    start: int
    length: int
    """As long as it may be. It ends early rather than be held against a new chord."""
    stress: str
    """As the counts have it: "weak", "strong", or "last" in its line."""
    aim: float
    """The MIDI pitch that the line is heading for here."""
    pinned: int | None = None
    """The pitch that it repeats from an earlier line, if the chord lets it."""
    is_peak: bool = False
    is_final: bool = False
    """It ends its section, and so rests on a note of the chord."""
    comes_home: float = 1.0
    """The odds of the tonic, beside their usual 1."""


@dataclass(frozen=True)
class Setting:
    """What a section's melody is sung over, and in what manner."""

    key: Key
    chords: Sequence[ChordChange]
    compass: range
    peak: int
    """The highest pitch of its climax, which may lie above the compass."""
    speaking: float = 1.0
    """The odds of repeating a pitch."""
    leaping: float = 1.0
    """The odds of a move wider than a step."""
    semitones: float = 1.0
    """The odds of a half step. Some tunes are pentatonic, and some run through the scale."""
    blue: float = 0.0
    """The odds of a minor third in a major key."""
    allows: Callable[[int, int, int], bool] | None = None
    """A further rule, given a note's start, end and pitch."""

    def anchor(self, start: int, end: int) -> Chord | None:
        """The chord that a note belongs to: the next one, if it is struck just before it."""
        pushed = end > start + EIGHTH
        return (
            chord_at(self.chords, start + EIGHTH * pushed) if start + EIGHTH * pushed >= 0 else None
        )

    def under(self, start: int, end: int) -> list[Chord]:
        """Every chord that sounds during these ticks."""
        inside = (change.chord for change in self.chords if start < change.tick < end)
        return [chord for chord in (chord_at(self.chords, start), *inside) if chord]

    def note(self, syllable: NoteSlot, midi: int) -> Note:
        """Cut short where it would be held over a chord that it does not suit."""
        start, end = syllable.start, syllable.start + syllable.length
        for change in self.chords:
            chord = change.chord if start + EIGHTH < change.tick < end else None
            if chord and (not can_hold(chord, midi) or _clashes(chord, self.key, midi)):
                end = change.tick
        suits = start >= 0 and all(can_hold(chord, midi) for chord in self.under(start, end))
        if end - start >= LONG_NOTE and not suits:
            end = start + LONG_NOTE - EIGHTH
        return Note(start, end - start, self.spell(midi, self.anchor(start, end)))

    def spell(self, midi: int, chord: Chord | None) -> Pitch:
        """By the key if it has the note, or else by the chord: C over A7#9 is no B#."""
        if chord and midi % 12 not in self.key.pitch_classes:
            names = (*chord.tones, *chord.scale(self.key))
            own = (name for name in names if name.pitch_class == midi % 12 and abs(name.alter) < 2)
            if name := next(own, None):
                return Pitch(midi, name)
        return self.key.spell(midi)

    def fits(self, syllable: NoteSlot) -> Sequence[float]:
        """How well each pitch class suits a syllable: about 1 for a chord tone, 0 if it may not."""
        what = syllable.start, syllable.length, syllable.stress, syllable.is_final
        if what not in self._fits:
            self._fits[what] = _fits(self, syllable)
        return self._fits[what]

    def moves(self, old: int, approach: Approach) -> Mapping[int, float]:
        """The odds of each pitch, up to an octave away, after this one."""
        if (old, approach) not in self._moves:
            degree = (old - self.key.tonic.pitch_class) % 12
            tastes = self._tastes[approach]
            self._moves[old, approach] = {
                old + move: odd * tastes[move]
                for move, odd in _moves(self.key.mode.has_minor_third, degree).items()
            }
        return self._moves[old, approach]

    def _taste(self, move: int, approach: Approach) -> float:
        if approach is Approach.BY_LEAP and move in _PEAK_LEAPS:
            return _LEAP_TO_THE_PEAK
        if approach is Approach.CLOSELY and abs(move) > 4:
            return 0.15
        return (self.speaking, self.semitones, 1, self.leaping)[min(3, abs(move))]

    @cached_property
    def _tastes(self) -> dict[Approach, dict[int, float]]:
        return {way: {move: self._taste(move, way) for move in _MOVES} for way in Approach}

    @cached_property
    def _fits(self) -> dict[object, Sequence[float]]:
        return {}

    @cached_property
    def _moves(self) -> dict[object, Mapping[int, float]]:
        return {}


def sing(
    line: Sequence[NoteSlot],
    setting: Setting,
    before: Sequence[Note],
    after: int | None,
    motif: Sequence[int],
    dice: Dice,
) -> list[Note]:
    """Draw a line's notes. `after` is the pitch that follows it, if that is known.

    `motif` holds 1 for up and -1 for down, and the line's first moves tend to go those ways.
    """
    highest = max((note.pitch.midi for note in before), default=0)
    options = [_options(syllable, setting, highest) for syllable in line]
    ahead = _outlook(line, options, setting, after)
    pitches: list[int] = []
    turns, heading = list(motif), 0
    for at, syllable in enumerate(line):
        weights = dict(ahead[at])
        if not at and before:
            for midi in weights:
                weights[midi] *= _between_lines(midi - before[-1].pitch.midi)
        moves = setting.moves(pitches[-1], _approach(line[at - 1], syllable)) if at else {}
        for midi in weights if at else ():
            move = midi - pitches[-1]
            weights[midi] *= moves.get(midi, _NEVER)
            if at > 1:
                weights[midi] *= _habit(pitches[-1] - pitches[-2], move)
            if syllable.stress == "last" and move < 0:
                weights[midi] *= _FALLS_AT_THE_END
            if move * heading > 0 and abs(move) <= 2:
                weights[midi] *= _CARRIES_ON
            if turns and move * turns[0] > 0:
                weights[midi] *= _FOLLOWS_THE_MOTIF
            if not move and pitches[-_LONGEST_RUN:] == [midi] * _LONGEST_RUN:
                weights[midi] *= _UNSEEN
        midi = dice.draw(weights)
        if at and midi != pitches[-1]:
            turns, heading = turns[1:], midi - pitches[-1]
        pitches.append(midi)
    return [setting.note(syllable, midi) for syllable, midi in zip(line, pitches, strict=True)]


def _fits(setting: Setting, syllable: NoteSlot) -> list[float]:
    key, start, end = setting.key, syllable.start, syllable.start + syllable.length
    is_short = syllable.length <= QUARTER and syllable.stress != "last"
    chord, struck = setting.anchor(start, end), chord_at(setting.chords, start)
    is_long = syllable.length >= LONG_NOTE
    held = setting.under(start, start + LONG_NOTE) if is_long else []
    rests_on = chord.pitch_classes if chord and syllable.is_final else range(12)
    unbent = _scale(struck, key) if struck and struck != chord else range(12)

    def factor(pitch_class: int) -> float:
        if start < 0:
            degree = (pitch_class - key.tonic.pitch_class) % 12
            return float(degree in _PICKUP_DEGREES[key.mode.has_minor_third])
        if is_long and chord and not can_hold(chord, pitch_class):
            return 0
        return (
            (1 if pitch_class in rests_on else _UNSEEN)
            * (1 if pitch_class in unbent else 0.05)
            * (1 if all(can_hold(other, pitch_class) for other in held) else 0.3)
        )

    usual = _over(chord, key, syllable.stress, setting.blue * is_short)
    return [odd and odd * factor(pitch_class) for pitch_class, odd in enumerate(usual)]


def _options(syllable: NoteSlot, setting: Setting, highest: int) -> dict[int, float]:
    tonic, fits = setting.key.tonic.pitch_class, setting.fits(syllable)

    def odds(midi: int) -> float:
        odd = fits[midi % 12]
        if setting.allows and not setting.allows(
            syllable.start, syllable.start + syllable.length, midi
        ):
            return odd * _NEVER
        return odd

    if syllable.pinned is not None and odds(syllable.pinned) > _UNSEEN:
        return {syllable.pinned: 1.0}
    top = setting.peak + 1 if syllable.is_peak else setting.compass.stop
    options = {}
    for midi in range(setting.compass.start, max(top, setting.compass.stop)):
        if odd := odds(midi):
            odd *= exp(-(((midi - syllable.aim) / _WANDER) ** 2) / 2)
            odd *= syllable.comes_home if midi % 12 == tonic else 1
            options[midi] = odd * (0.05 if syllable.is_peak and midi <= highest else 1)
    return options or {round(syllable.aim): 1.0}


def _outlook(
    line: Sequence[NoteSlot],
    options: Sequence[dict[int, float]],
    setting: Setting,
    after: int | None,
) -> list[dict[int, float]]:
    """Each syllable's options, weighed by how well the line can go on from each."""
    ahead = [
        {
            midi: odd * (1 if after is None else _between_lines(after - midi) ** 0.7)
            for midi, odd in options[-1].items()
        }
    ]
    for at in reversed(range(len(line) - 1)):
        following, approach = ahead[-1], _approach(line[at], line[at + 1])
        weights = {}
        for midi, odd in options[at].items():
            moves = map(setting.moves(midi, approach).get, following, repeat(_NEVER))
            weights[midi] = odd * fsum(map(mul, moves, following.values()))
        most = max(weights.values()) or 1.0
        ahead.append({midi: weight / most for midi, weight in weights.items()})
    return ahead[::-1]


def _approach(before: NoteSlot, syllable: NoteSlot) -> Approach:
    if before.length < EIGHTH or syllable.is_final:
        return Approach.CLOSELY
    return Approach.BY_LEAP if syllable.is_peak else Approach.FREELY


@cache
def _moves(is_minor: bool, degree: int) -> dict[int, float]:
    """The odds of each move from a degree. What few sang is filled in from all the degrees."""
    own = shares("from a degree", f"{'minor' if is_minor else 'major'} {degree}")
    usual = shares("after a move", "first")
    ease = {-8: 0.3, -9: 0.3, -12: 0.1}
    ease |= dict.fromkeys((6, -6, 10, -10, 11, -11), 0.01)
    odds = {move: 0.7 * own.get(str(move), 0) + 0.3 * usual.get(str(move), 1e-4) for move in _MOVES}
    return {move: odd * ease.get(move, 1) for move, odd in odds.items()}


@cache
def _habit(before: int, move: int) -> float:
    """How much likelier a move is for following this one: a leap is answered by a step back."""
    own = shares("after a move", str(before)).get(str(move), 0)
    usual = shares("after a move", "first").get(str(move), 0)
    return float(((own + 0.03) / (usual + 0.03)) ** _HABIT)


@cache
def _between_lines(move: int) -> float:
    return float(shares("between phrases", "all").get(str(move), 1e-5) ** 0.6)


def _clashes(chord: Chord, key: Key, midi: int) -> bool:
    """G over E7 in C major: the chord has bent that note of the scale."""
    return midi % 12 not in _scale(chord, key)


@cache
def _scale(chord: Chord, key: Key) -> frozenset[int]:
    return chord.pitch_classes | {name.pitch_class for name in chord.scale(key)}


@cache
def _over(chord: Chord | None, key: Key, stress: str, blue: float) -> tuple[float, ...]:
    """The odds of each pitch class over a chord."""
    mode = "minor" if key.mode.has_minor_third else "major"
    degrees = shares("degrees", f"{mode} {stress}")

    def odds(pitch_class: int) -> float:
        degree = (pitch_class - key.tonic.pitch_class) % 12
        odd = (5 * max(degrees.get(str(degree), 0), 0.02)) ** _DEGREE
        if not chord:
            return float(odd) * (pitch_class in key.pitch_classes)
        triad = "m" if chord.quality.has_minor_third else "M"
        above_root = (pitch_class - chord.root.pitch_class) % 12
        share = shares("chord tones", f"{triad} {stress}").get(str(above_root), _UNSEEN)
        if pitch_class in chord.pitch_classes:
            is_colour = rubs(chord, pitch_class)  # C over Cmaj7 is better passed than held
            share = max(share, 0.1) * (0.4 if is_colour and stress != "weak" else 1)
        elif _clashes(chord, key, pitch_class):
            is_blue = degree == _BLUE_THIRD and above_root in (3, 10)
            return float(odd) * blue * is_blue
        elif rubs(chord, pitch_class):
            share *= _AVOID_NOTE[stress]
        elif pitch_class not in key.pitch_classes:
            share *= 0.2
        return float(odd * (4 * share) ** _CHORD)

    return tuple(map(odds, range(12)))
