"""Eight bars of chords for a section: a four-bar loop, half of it again, and a cadence.

A beam search finds the loops that best carry the melody, and then the best way to finish each.
"""

from __future__ import annotations

from bisect import insort
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from generators.harmony import motion
from generators.harmony.fit import FORBIDDEN, strain
from generators.music.chart import Chart, places_in_bar
from generators.music.chords import Chord
from generators.music.meter import Meter
from generators.music.pitch import Key
from generators.music.score import Note
from generators.music.song import Mood
from generators.seeds import Seed
from generators.styles.style import Vocabulary

BARS, LOOP_BARS, CADENCE_BARS = 8, 4, 2
FEWEST_CHORDS, MOST_CHORDS = 3, 5

_LOOPS_KEPT, _ENDINGS_KEPT = 32, 8
_TAKES_A_SEARCH = 4  # later takes search again with another taste, instead of settling for less
_BROKEN_RULE = FORBIDDEN / 4  # too many or too few chords; only a long note's needs count more
_SAME_CHORD_NEXT_BAR = 0.9
_SEESAW = 0.3  # straight back to the chord before
_SPLIT_BAR = 1.6
_LEAVING_THE_LOOP = 3.0
_ANOTHER_VOICING = 0.8  # Fadd9 where the section already has F
_OPENING_AWAY = {0: 0.0, 9: 0.5, 5: 0.5, 8: 0.6, 2: 0.8}
_ODD_OPENING = 1.5
_LOOP_WITHOUT_TONIC = 1.5
_LOOP_HEARD_BEFORE = 3.0
_NEW_CHORD = -0.35
_MOOD_LEAN = -0.2
_TASTE = 0.55
_BEST_STEP = -0.3  # no step gains much more, so a path further behind is not tried


@dataclass(frozen=True)
class Goal:
    """What a section asks of its chords."""

    mood: Mood
    melody: Sequence[Note] = ()
    ends_home: bool = True
    """A chorus closes on the tonic; a verse or bridge ends on the chord that asks for it."""
    bars: int = BARS
    """Eight, or four for a section that is just its loop with the cadence in it."""
    departs: bool = False
    """A bridge keeps away from the tonic and looks for chords not yet heard."""
    heard: Sequence[Chart] = ()
    """The song's other progressions, which this one should not copy."""


def progression(
    goal: Goal, key: Key, meter: Meter, vocabulary: Vocabulary, seed: Seed, take: int = 1
) -> Chart:
    """Find a section's chords, bar by bar. Each further take has another loop."""
    rounds, rank = divmod(take - 1, _TAKES_A_SEARCH)
    return _Search(goal, key, meter, vocabulary, seed / rounds).best_chart(rank)


_Path = tuple[float, tuple[int, ...]]
"""A cost, and for each place so far the index of its chord."""


class _Search:
    def __init__(
        self, goal: Goal, key: Key, meter: Meter, vocabulary: Vocabulary, seed: Seed
    ) -> None:
        self.goal, self.key, self.vocabulary = goal, key, vocabulary
        self.chords = chords = vocabulary.in_key(key)
        offsets = places_in_bar(min(2, len(meter.groups)), meter)
        self.a_bar = len(offsets)
        ticks = [bar * meter.ticks() + offset for bar in range(goal.bars + 1) for offset in offsets]
        self.fits = [
            [strain(chord, key, goal.melody, range(*ticks[at : at + 2])) for chord in chords]
            for at in range(goal.bars * self.a_bar)
        ]
        self.degrees = [motion.degree(chord, key) for chord in chords]
        self.home = {i for i, chord in enumerate(chords) if motion.is_home(chord, key)}
        self.chromatic = [chord.is_chromatic(key) for chord in chords]
        self.plain = [not (chord.slash or motion.is_suspended(chord)) for chord in chords]
        self.twins = [
            {
                i
                for i, other in enumerate(chords)
                if self.plain[i] and other.tones[:2] == chord.tones[:2]
            }
            for chord in chords
        ]
        self.likings = [self.liking(chord, seed) for chord in chords]
        tastes = {(a, b): (seed / a / b).fraction for a, b in product({*self.degrees}, repeat=2)}
        self.moves = [
            [
                motion.move_cost(first, second, key) + _TASTE * (tastes[a, b] - 0.5)
                for second, b in zip(chords, self.degrees, strict=True)
            ]
            for first, a in zip(chords, self.degrees, strict=True)
        ]
        self.places = [
            [fit + self.form_cost(at, index) for index, fit in enumerate(row)]
            for at, row in enumerate(self.fits)
        ]

    def best_chart(self, rank: int) -> Chart:
        """The best loop that can be finished within the rules, or the next best, and so on."""
        loops = self.extended([(0.0, ())], LOOP_BARS, _LOOPS_KEPT)
        different: dict[tuple[int, ...], _Path] = {}
        for cost, path in sorted((cost + self.loop_cost(path), path) for cost, path in loops):
            different.setdefault(tuple(self.degrees[i] for i in path), (cost, path))
        finished: list[_Path] = []
        sound: list[_Path] = []
        for loop in different.values():
            cost, path = min(
                (cost + _BROKEN_RULE * (len(set(path)) < FEWEST_CHORDS), path)
                for cost, path in self.extended([loop], self.goal.bars, _ENDINGS_KEPT)
            )
            finished.append((cost, path))
            if cost - min(loops)[0] < _BROKEN_RULE:
                sound.append((cost, path))
            if len(sound) > rank:
                break
        return self.chart((sound[rank % len(sound)] if sound else min(finished))[1])

    def extended(self, paths: list[_Path], bars: int, kept: int) -> list[_Path]:
        for at in range(len(paths[0][1]), bars * self.a_bar):
            options = sorted((cost, index) for index, cost in enumerate(self.places[at]))
            best: list[_Path] = []
            for cost, path in paths:
                for place, index in options:
                    if len(best) == kept and cost + place + _BEST_STEP > best[-1][0]:
                        break
                    insort(best, (cost + place + self.step_cost(path, index), (*path, index)))
                    del best[kept:]
            paths = best
        return paths

    def liking(self, chord: Chord, seed: Seed) -> float:
        """What it costs to bring a chord in, anywhere in the section."""
        suits_mood = {
            Mood.LOVE: len(chord.tones) > 3 or bool(chord.slash),
            Mood.GOOD_TIMES: "3" in chord.quality.degrees,
            Mood.DEFIANCE: motion.degree(chord, self.key) in (3, 8, 10),
            Mood.LOSS: "b3" in chord.quality.degrees,
        }[self.goal.mood]
        cost = motion.rarity(chord, self.key) + _MOOD_LEAN * suits_mood
        if self.goal.departs:
            heard = (old for chart in self.goal.heard for bar in chart for old in bar if old)
            is_new = all(old.tones[:2] != chord.tones[:2] for old in heard)
            cost += _NEW_CHORD * is_new - 2 * _NEW_CHORD * motion.is_home(chord, self.key)
        return cost + _TASTE * ((seed / chord.transposed(-self.key.tonic.fifths)).fraction - 0.5)

    def form_cost(self, at: int, index: int) -> float:
        """What the opening and the cadence ask of a chord at this place."""
        chord, last_bar = self.chords[index], (self.goal.bars - 1) * self.a_bar
        ends_four_bars = (at + 1) % (LOOP_BARS * self.a_bar) == 0
        if ends_four_bars and motion.is_secondary_dominant(chord, self.key):
            return FORBIDDEN  # a section may stop here, and what follows it is not known
        if at == 0 and self.goal.departs:
            openings = {chart[0][0].root for chart in self.goal.heard if chart[0][0]}
            stays = self.degrees[index] == motion.TONIC
            return _BROKEN_RULE * stays + _ODD_OPENING * (
                chord.root in openings or bool(chord.slash)
            )
        if at == 0:
            opening = _OPENING_AWAY.get(self.degrees[index], _ODD_OPENING)
            return opening + _ODD_OPENING * (not self.plain[index] or self.chromatic[index])
        if self.goal.ends_home and at >= last_bar:
            return _BROKEN_RULE * (index not in self.home)
        if at >= last_bar and self.degrees[index] == motion.TONIC:
            return _BROKEN_RULE / 2
        if at == last_bar - 1 if self.goal.ends_home else at == len(self.fits) - 1:
            return motion.cadence_cost(chord, self.key)
        return 0.0

    def step_cost(self, path: tuple[int, ...], index: int) -> float:
        at = len(path)
        if not path:
            return self.likings[index]
        bar, in_bar = divmod(at, self.a_bar)
        in_cadence = bar >= self.goal.bars - CADENCE_BARS
        cost = 0.0
        if bar >= LOOP_BARS and not in_cadence and index != path[at - LOOP_BARS * self.a_bar]:
            cost = _LEAVING_THE_LOOP
        if index == path[-1]:
            return cost if in_bar else cost + _SAME_CHORD_NEXT_BAR * (1 + in_cadence)
        cost += self.moves[path[-1]][index] + self.likings[index]
        if in_bar:
            after_a_split = bar and path[-2] != path[-3]
            turns_round = bar == self.goal.bars - 1 - self.goal.ends_home and not after_a_split
            cost += _SPLIT_BAR * (1 - self.vocabulary.motion) * (0.3 if turns_round else 1)
        if index in path[-self.a_bar - 1 : -1]:
            cost += _SEESAW * (1 + 2 * in_cadence)
        if self.chromatic[index]:
            cost += FORBIDDEN / 2 * (self.chromatic_count(path, at) > self.vocabulary.chromatic)
        return cost if index in path else cost + self.newcomer_cost(set(path), index, bar)

    def chromatic_count(self, path: tuple[int, ...], at: int) -> int:
        """With one more at this place. The first half of the loop comes twice."""
        half = (LOOP_BARS - CADENCE_BARS) * self.a_bar
        entries = [n for n, i in enumerate(path) if self.chromatic[i] and path[n - 1 : n] != (i,)]
        again = LOOP_BARS * self.a_bar
        still_to_repeat = sum(n < half and at < n + again < len(self.fits) for n in (*entries, at))
        return len(entries) + 1 + still_to_repeat

    def newcomer_cost(self, used: set[int], index: int, bar: int) -> float:
        count = len(used) + 1
        if self.goal.ends_home and index not in self.home and self.home.isdisjoint(used):
            count += 1  # the tonic is still to come
        twin = self.plain[index] and not self.twins[index].isdisjoint(used)
        room = MOST_CHORDS - (bar < self.goal.bars - LOOP_BARS)  # the cadence may need its own
        return _BROKEN_RULE * (count > room) + _ANOTHER_VOICING * twin

    def loop_cost(self, path: tuple[int, ...]) -> float:
        degrees = [self.degrees[index] for index in path]
        cost = _SAME_CHORD_NEXT_BAR * (len(set(degrees)) < FEWEST_CHORDS)
        cost += _LOOP_WITHOUT_TONIC * (motion.TONIC not in degrees and not self.goal.departs)
        cost += _SAME_CHORD_NEXT_BAR if path[-1] == path[0] else self.moves[path[-1]][path[0]]
        roots = [self.chords[index].root for index in path[:: self.a_bar]]
        for chart in self.goal.heard:
            heard = [bar[0] and bar[0].root for bar in chart[:LOOP_BARS]]
            cost += _LOOP_HEARD_BEFORE * ((heard == roots) + (heard[:2] == roots[:2])) / 2
        return cost

    def chart(self, path: tuple[int, ...]) -> Chart:
        bars = (path[at : at + self.a_bar] for at in range(0, len(path), self.a_bar))
        return tuple(tuple(self.chords[index] for index in dict.fromkeys(bar)) for bar in bars)
