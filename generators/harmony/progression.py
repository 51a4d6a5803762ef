"""Chords for a section, drawn as people write them: the harmonic rhythm first, then the chords.

Chords come in rows of four bars. A row's shape says where its chords change and come back, by the
half bar: C | F | C | G is `aabbaacc`. Shapes, openings and moves are drawn from counts of human
songs (counts.json), tilted by the style and by how well each chord carries the melody. The second
row repeats the first, gives it a new ending, or is new.
"""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache
from itertools import groupby, pairwise, repeat
from math import exp, fsum, prod
from pathlib import Path

from generators.harmony import motion
from generators.harmony.colour import families, finished, spans_of
from generators.harmony.fit import FORBIDDEN, strain
from generators.harmony.search import as_shares
from generators.music.chart import Chart
from generators.music.meter import HALF, Meter
from generators.music.pitch import Key, Mode
from generators.music.score import Note
from generators.music.song import Mood
from generators.seeds import Dice, Seed
from generators.styles.style import Vocabulary

LOOP_BARS = 4
ROW = 2 * LOOP_BARS
"""The places in a row at which a chord may start."""

_TRIES, _TRIES_UNDER_A_MELODY, _MOST_TRIES = 6, 28, 100
_FIT = 0.75  # how much a beat of strain against the melody counts, beside the counts
_UNSEEN = 0.6  # the count that a move is given where nobody made it
_USUAL_MOVE = 0.25  # a move with this share of its chord's moves is as good as any
_RARELY = 0.01
_USUAL_MOTION, _USUAL_VAMP = 0.2, 0.2
_USUAL_ENDING = 0.1
_STRAYS = 0.15
_LOOPS = 2.0  # makes up for the rows that the rules keep from coming again
_MOOD_LEAN = 1.6
_COPY_STRAIN = 2.5  # a row is not repeated under a melody that it suits this much worse
# The chord that tells a mode from plain major or minor, by semitones above the tonic.
_MODAL = {Mode.DORIAN: {5: 3.0}, Mode.MIXOLYDIAN: {10: 3.0, 7: 0.3}}
_MOOD_ROOTS = {
    Mood.LOVE: (2, 5), Mood.GOOD_TIMES: (5, 7), Mood.DEFIANCE: (3, 8, 10), Mood.LOSS: (2, 4, 8, 9),
}  # fmt: skip

Row = tuple[int, ...]
"""For each place, the index of its chord."""


class Purpose(Enum):
    VERSE = "verse"
    CHORUS = "chorus"
    BRIDGE = "bridge"
    """Starts away from the tonic, and ends on a chord that asks for it. So does a pre-chorus."""


@dataclass(frozen=True)
class Goal:
    """What a section asks of its chords."""

    purpose: Purpose
    melody: Sequence[Note] = ()
    """The notes that are already fixed, in order."""
    mood: Mood | None = None
    heard: Sequence[Chart] = ()
    """The song's other progressions, which this one should not open like."""
    moves_on: bool = False
    """No row stays on one chord."""


def progression(
    goal: Goal, key: Key, meters: Sequence[Meter], vocabulary: Vocabulary, seed: Seed
) -> Chart:
    """Draw a chord chart with a bar for each of `meters`, from the style's chords."""
    drawing = _Drawing(goal, key, meters, vocabulary)
    places = [drawing.chords[index] for row in drawing.rows(seed) for index in row]
    return finished(places[: len(drawing.spans)], meters, goal.melody, key, vocabulary, seed)


@cache
def _counts() -> Mapping[str, Mapping[str, Mapping[str, int]]]:
    tables: dict[str, dict[str, dict[str, int]]] = json.loads(
        Path(__file__).with_name("counts.json").read_text(encoding="utf-8")
    )
    return tables


class _Drawing:
    def __init__(
        self, goal: Goal, key: Key, meters: Sequence[Meter], vocabulary: Vocabulary
    ) -> None:
        self.goal, self.key, self.vocabulary = goal, key, vocabulary
        self.spans = spans_of(meters)
        self.splits_bars = all(self.spans)
        self.fewest_in_a_chorus = 2 if vocabulary.vamp > _USUAL_VAMP else 3
        self.short_bars = meters[0].ticks() < 2 * HALF
        self.chords = chords = [family[0] for family in families(vocabulary, key)]
        self.mode = "minor" if key.mode.has_minor_third else "major"
        self.degrees = [motion.degree(chord, key) for chord in chords]
        self.home = self.degrees.index(motion.TONIC)
        self.foreign = {index for index, chord in enumerate(chords) if chord.is_chromatic(key)} - {
            self.home
        }
        self.names = [self.name(index) for index in range(len(chords))]
        self.moves = [self.moves_from(index) for index in range(len(chords))]
        self.strains = [self.strains_in(span) for span in self.spans]

    def strains_in(self, span: range) -> list[float]:
        notes = [n for n in self.goal.melody if n.start < span.stop and n.end > span.start]
        return [strain(chord, self.key, notes, span) if notes else 0.0 for chord in self.chords]

    def name(self, index: int) -> str:
        """A chord as the counts name it."""
        if index == self.home:
            return "0m" if self.mode == "minor" else "0"
        third = "m" if "b3" in self.chords[index].quality.degrees else ""
        return f"{self.degrees[index]}{third}"

    def shares(self, table: str, given: str) -> list[float]:
        """How often each of our chords stands in a row of the counts; they add up to 1."""
        counts = _counts()[table].get(f"{self.mode} {given}", {})
        liked = _MOOD_ROOTS[self.goal.mood] if self.goal.mood else ()
        modal = _MODAL.get(self.key.mode, {})
        weights = [
            (counts.get(name, 0) + _UNSEEN)
            * modal.get(degree, 1)
            * (_MOOD_LEAN if degree in liked else 1)
            for name, degree in zip(self.names, self.degrees, strict=True)
        ]
        return as_shares(weights)

    def moves_from(self, old: int) -> list[float]:
        def may_follow(new: int) -> bool:
            cost = motion.move_cost(self.chords[old], self.chords[new], self.key)
            return new != old and (old == self.home or cost < FORBIDDEN)

        shares = self.shares("moves", self.name(old))
        weights = [share * (may_follow(new) or 1e-6) for new, share in enumerate(shares)]
        return as_shares(weights, _RARELY)

    def rows(self, seed: Seed) -> list[Row]:
        rows: list[Row] = []
        for number in range(-(-len(self.spans) // ROW)):
            dice = Dice(seed / number)
            model = rows[-1 if number % 2 else -2] if rows else ()
            if number % 2 and number > 1 and rows[-1] == rows[-3]:
                model = rows[-2]  # the second eight bars go on as the first did
            head = model[: self.kept(model, rows, dice)]
            rows.append(head if len(head) == ROW else self.row(head, rows, dice))
        return rows

    def kept(self, model: Row, rows: Sequence[Row], dice: Dice) -> int:
        """How many of an earlier row's places the next row keeps."""
        if not model:
            return 0
        counts = _counts()["answers"][self.goal.purpose.value]
        odds = {ROW: counts["same"], ROW // 2: counts["new ending"], 0: counts["new"]}
        start, used = len(rows) * ROW, len({index for row in rows for index in row})
        vamps = self.goal.purpose is Purpose.VERSE or self.vocabulary.vamp > 2 * _USUAL_VAMP
        tilt = self.vocabulary.vamp / _USUAL_VAMP
        weights = {size: float(count) for size, count in odds.items()}
        weights[ROW] *= _LOOPS
        if used <= 2:
            weights[ROW] *= tilt ** (3 - used) * (1 if vamps else 0.6) / (3 - used)
        if len(rows) > 1:
            weights[ROW] *= 2.5
        if self.goal.purpose is Purpose.CHORUS and used < self.fewest_in_a_chorus:
            weights[ROW] *= 0.15
        if used == 1 and (tilt <= 1 or len(rows) > 1):  # only a vamping band stays eight bars
            weights[ROW] = 0
        if start + ROW >= len(self.spans):
            closing = self.closing(model[: len(self.spans) - start])
            weights[ROW] *= closing**0.5 * (closing > _RARELY)
        if self.home not in model and self.goal.purpose is not Purpose.BRIDGE:
            weights[ROW] = 0
        for size in (ROW, ROW // 2):
            if self.strain(model[:size], start) > self.strain(model[:size], 0) + _COPY_STRAIN:
                weights[size] = 0
            if self.strain(model[:size], start) >= FORBIDDEN:
                weights[size] = 0
        return dice.draw(weights)

    def strain(self, row: Row, start: int) -> float:
        places = zip(self.strains[start : start + ROW], row, strict=False)
        return fsum(strains[index] for strains, index in places)

    def row(self, head: Row, rows: Sequence[Row], dice: Dice) -> Row:
        """Draw a few rows that begin with `head`, and choose among them by how well each serves."""
        start = len(rows) * ROW
        shapes = self.shapes(head, bool(rows))
        is_free = not any(map(any, self.strains[start : start + ROW]))
        tries = _TRIES if is_free else _TRIES_UNDER_A_MELODY
        drawn: dict[Row, float] = {}
        merits = [0.0]
        opening = [] if head else self.opening(rows)
        for count in range(_MOST_TRIES):
            if count >= tries and max(merits) >= _RARELY * 10:
                break
            row, weight = self.filled(dice.draw(shapes), head, opening, rows, dice)
            merits.append(self.merit(row, rows))
            drawn[row] = drawn.get(row, 0) + weight * merits[-1]
        best = dice.draw(drawn)
        return best if self.strain(best, start) < FORBIDDEN else self.mended(best, start)

    def shapes(self, head: Row, answers: bool) -> dict[str, float]:
        begun = "".join("abcd"[list(dict.fromkeys(head)).index(index)] for index in head)
        counts = _counts()["shapes"]["answer" if answers else self.goal.purpose.value]
        splitting = (self.vocabulary.motion / _USUAL_MOTION) * (0.3 if self.short_bars else 1)
        vamping = (self.vocabulary.vamp + _RARELY) / _USUAL_VAMP
        may_stay = self.goal.purpose is Purpose.VERSE or (answers and not head)
        weights = {begun + begun if begun else "aabbaabb": _RARELY}
        for shape, count in counts.items():
            splits, size = shape[::2] != shape[1::2], len(set(shape))
            if shape.startswith(begun) and size <= len(self.chords):
                weight = count * (splitting * self.splits_bars if splits else 1.0)
                if size == 1:
                    weight *= vamping * (not self.goal.moves_on) * (1 if may_stay else 0.1)
                elif size == 2:
                    weight *= vamping ** (0.7 if vamping < 1 else 1.2)
                weights[shape] = weight
        return weights

    def filled(
        self, shape: str, head: Row, opening: Sequence[float], rows: Sequence[Row], dice: Dice
    ) -> tuple[Row, float]:
        """A chord for each letter of a shape, and how likely the whole row is beside others."""
        start = len(rows) * ROW
        chosen = dict(zip(shape, head, strict=False))
        likelihood = 1.0
        for at, letter in enumerate(shape):
            if letter in chosen:
                continue
            odds = self.moves[chosen[shape[at - 1]]] if at else opening
            odds = [0.0 if index in chosen.values() else odd for index, odd in enumerate(odds)]
            places = [
                s for s, own in zip(self.strains[start:], shape, strict=False) if own == letter
            ]
            strains = map(fsum, zip(*places, strict=True)) if places else repeat(0.0)
            weights = {
                index: odd * exp(-_FIT * min(FORBIDDEN, strain))
                for index, (odd, strain) in enumerate(zip(odds, strains, strict=False))
            }
            chosen[letter] = dice.draw(weights)
            likelihood *= fsum(weights.values()) / max(fsum(odds), 2 * _USUAL_MOVE)
        row = tuple(chosen[letter] for letter in shape)
        changes = [index for index, _ in groupby(row)]
        returns = [(a, b) for n, (a, b) in enumerate(pairwise(changes)) if b in changes[:n]]
        if not rows and changes[-1] != changes[0]:
            returns.append((changes[-1], changes[0]))  # a first row often goes round again
        usual = (min(1.0, self.moves[a][b] / _USUAL_MOVE) for a, b in dict.fromkeys(returns))
        return row, likelihood * prod(usual) ** 0.7

    def opening(self, rows: Sequence[Row]) -> list[float]:
        if not rows:
            odds = self.shares("openings", self.goal.purpose.value)
            if self.goal.purpose is Purpose.BRIDGE:
                odds[self.home] *= _RARELY
            return [odd * (0.1 if index in self.foreign else 1) for index, odd in enumerate(odds)]
        moves, last = self.moves[rows[-1][-1]], rows[-1][-1]
        odds = self.shares("openings", "answer")
        odds = [odd * min(1, moves[index] / _USUAL_MOVE) for index, odd in enumerate(odds)]
        odds[last] = max(odds[last], 0.1 * (last == self.home))
        return as_shares(odds)

    def merit(self, row: Row, rows: Sequence[Row]) -> float:
        """1 for a row that breaks no rule of the section, and far less for one that does."""
        left = len(self.spans) - len(rows) * ROW
        row = row[:left]
        so_far = {index for each in (*rows, row) for index in each}
        is_last = left <= ROW
        roots = [
            self.degrees[index] for index in so_far if self.degrees[index] != motion.SUBDOMINANT
        ]
        departs = self.goal.purpose is Purpose.BRIDGE
        faults = [
            len(so_far & self.foreign) > self.vocabulary.chromatic,
            not rows
            and (row[0] == self.home if departs else len(set(row)) == 1 and row[0] != self.home),
            len(so_far) == 1 and bool(rows),
            self.goal.purpose is Purpose.CHORUS
            and is_last
            and len(so_far) < self.fewest_in_a_chorus,
            len(roots) > len(set(roots)),  # G and Gm in one section; F to Fm is another matter
            len(set(row)) == 1 and bool(rows) and self.degrees[row[0]] not in (0, 7),
            not departs and self.home not in so_far and (is_last or bool(rows)),
            not rows and self.is_heard(row),
            departs and is_last and row[-1] == self.home,
            row[-1] != self.home and motion.is_secondary_dominant(self.chords[row[-1]], self.key),
        ]
        strays = not departs and not rows and self.home not in row  # an intro has only this row
        return _RARELY ** sum(faults) * _STRAYS**strays * (self.closing(row) if is_last else 1)

    def closing(self, row: Row) -> float:
        """How well a section ends on this row: 1, or less."""
        last = row[-1]
        if self.goal.purpose is Purpose.BRIDGE:
            asks = motion.cadence_cost(self.chords[last], self.key)
            return 1 if asks < 0.5 else 0.25 if asks < 1 else _RARELY**2
        share = self.shares("endings", self.goal.purpose.value)[last]
        least = 0.3 if self.goal.purpose is Purpose.VERSE else 2 * _RARELY
        return max(least, min(1, share / _USUAL_ENDING) ** 2)

    def is_heard(self, row: Row) -> bool:
        roots: list[object] = [self.chords[index].root for index in row[::2]]
        opened = ([bar[0] and bar[0].root for bar in chart[:4]] for chart in self.goal.heard)
        return any(roots == other for other in opened)

    def mended(self, row: Row, start: int) -> Row:
        """With another chord wherever a long note cannot be held over the one drawn."""
        mended = list(row)
        for at, strains in enumerate(self.strains[start : start + ROW]):
            if strains[row[at]] >= FORBIDDEN:
                before = mended[at - 1] if at else self.home
                costs = [
                    cost + 3 * (index in self.foreign) - (index == before)
                    for index, cost in enumerate(strains)
                ]
                mended[at] = costs.index(min(costs))
        return tuple(mended)
