"""Where a line's syllables fall: as near to the tune's own rhythm as their stresses allow.

Every way to place them on a grid has a cost, and the cheapest is found syllable by syllable.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from generators.music.meter import EIGHTH, HALF, QUARTER, SIXTEENTH
from generators.music.score import Note
from generators.music.song import SongSection
from generators.songwriting.lyrics import BREATH
from generators.songwriting.prosody import BEAT, STRONG_BEAT, Stress, strength_at

SHORTEST_LAST_NOTE = QUARTER

_NEW_ONSET = 1.0
_LOST_ONSET = 0.6
_SIXTEENTH_NOTE = 1.2  # unless the tune had it
_LATE_SIXTEENTH = 1.5  # one that follows no note on the beat, and so is hard to place
_HELD_OVER = 1.0  # each further hook note that a syllable is sung to
_HELD_OVER_WEAK = 0.7  # more for "the", or the first syllable of "today"
_AGAINST_THE_WORD = 9.0  # burn-ING
_LEVEL_IN_THE_WORD = 6.0  # neither syllable is the stronger
_AGAINST_THE_SENSE = 1.6  # THE light
_STRESS_OFF_THE_BEAT = 0.7
_WEAK_ON_A_STRONG_BEAT = 1.5
_WEAK_BUT_LONG = 2.0  # for each quarter beyond the first
_WEAK_ENDING_BUT_LONG = 1.6  # the same, for the -ing of burning
_NEW_GAP = 0.8  # for each quarter beyond a half note
_BREATH_IN_A_WORD = 5.0
_MOVED_ENDING = 0.7  # for each quarter
_MOVED_START = 0.25
_ONE_BREATH = 9 * QUARTER  # after a longer hook, the singer breathes before running on
_ANYWHERE = range(-(10**9), 10**9)


class Onset(NamedTuple):
    """A note that the words need: a syllable, or a `_` that the writer typed."""

    stress: Stress
    in_word: bool
    """Whether it goes on with the word before."""


class _Place(NamedTuple):
    tick: int
    strength: int
    next_onset: range
    """Where the next note may start. A pushed note counts as its beat only if none is on it."""
    syllable: int
    """Which of the line's onsets starts here or is still held."""
    is_held: bool


@dataclass(frozen=True)
class RhythmSearch:
    section: SongSection
    old: Sequence[Note]
    hook: Sequence[Note]
    """Those of the old notes that stay as they are."""
    room: range
    """The ticks in which the line may sound."""
    grid: int

    def placed(self, onsets: Sequence[Onset]) -> list[list[int]] | None:
        """Give the ticks of the notes of each onset, or None if there is no room for them all."""
        # By syllable, tick and strength: the least cost, and the way there.
        best: dict[_Place, tuple[float, _Place | None]] = {}
        by_tick: dict[int, list[_Place]] = {tick: [] for tick in self._ticks}
        spare = len(self._ticks) - len(onsets)
        for index, tick in enumerate(self._ticks):
            ways = self._ways_to(index, onsets, by_tick, best)
            for (syllable, is_held, strength, next_onset), way in ways.items():
                if index - syllable <= spare:
                    place = _Place(tick, strength, next_onset, syllable, is_held)
                    best[place] = way
                    by_tick[tick].append(place)
        endings = [p for p in best if p.syllable == len(onsets) - 1 and self._can_end(p)]
        if not endings:
            return None
        last: _Place | None = min(endings, key=lambda p: best[p][0] + self._ending_cost(p.tick))
        ticks: list[list[int]] = [[] for _ in onsets]
        while last:
            ticks[last.syllable].insert(0, last.tick)
            last = best[last][1]
        return ticks

    def _ways_to(
        self,
        index: int,
        onsets: Sequence[Onset],
        by_tick: dict[int, list[_Place]],
        best: dict[_Place, tuple[float, _Place | None]],
    ) -> dict[tuple[int, bool, int, range], tuple[float, _Place | None]]:
        """The cheapest way to have each syllable start at one tick, or be held over it."""
        tick = self._ticks[index]
        own = self._onset_cost(tick)
        readings = list(self._readings(tick))
        steps: list[tuple[int, bool, int, range, float, _Place | None]] = []
        if not self.hook or tick <= self.hook[0].start:
            cost = own + _MOVED_START * abs(tick - self.old[0].start) / QUARTER
            steps += [(0, False, s, n, cost + _alone(onsets[0], s), None) for s, n in readings]
        for earlier in self._before(index):
            gap, is_breath = self._gap_cost(earlier, tick), self._is_breath(earlier, tick)
            for place in by_tick[earlier]:
                if tick not in place.next_onset:
                    continue
                cost, sung = best[place][0] + own + gap, onsets[place.syllable]
                is_weak = sung.stress is Stress.WEAK
                if tick in self._fixed:
                    held = cost + _HELD_OVER + (_HELD_OVER_WEAK if is_weak else 0)
                    steps.append((place.syllable, True, place.strength, _ANYWHERE, held, place))
                if place.syllable + 1 == len(onsets):
                    continue
                following = onsets[place.syllable + 1]
                cost += _lingering(sung, following, tick - earlier, is_breath)
                for strength, next_onset in readings:
                    total = cost + _alone(following, strength)
                    total += _beside(sung, place.strength, following, strength)
                    steps.append((place.syllable + 1, False, strength, next_onset, total, place))
        ways: dict[tuple[int, bool, int, range], tuple[float, _Place | None]] = {}
        for step in steps:
            if step[:4] not in ways or step[4] < ways[step[:4]][0]:
                ways[step[:4]] = step[4:]
        return ways

    @cached_property
    def _fixed(self) -> dict[int, Note]:
        return {note.start: note for note in self.hook}

    @cached_property
    def _following(self) -> dict[int, int | None]:
        """For each old note's start, the next one's."""
        starts = [note.start for note in self.old]
        return dict(zip(starts, [*starts[1:], None], strict=True))

    @cached_property
    def _ends(self) -> dict[int, int]:
        return {note.start: note.end for note in self.old}

    @cached_property
    def _ticks(self) -> list[int]:
        """Where a note may start: on the grid or where one did, and nowhere inside the hook."""
        first = -(-self.room.start // self.grid) * self.grid
        ticks = {*range(first, self.room.stop, self.grid), *self._following}
        ticks = {tick for tick in ticks if tick in self.room}
        melody = self.section.melody
        for statement in melody.statements if melody else ():
            start, end = statement[0].start, statement[-1].end
            if end - start > _ONE_BREATH:
                ticks -= set(range(end, end + BREATH)) - self._following.keys()
            ticks -= set(range(start, end))
        return sorted(ticks | self._fixed.keys())

    def _before(self, index: int) -> Iterator[int]:
        """The ticks from which one may step to this one, passing over no note of the hook."""
        tick = self._ticks[index]
        for earlier in reversed(self._ticks[:index]):
            is_old_step = self._following.get(earlier) == tick
            is_in_reach = (
                self.grid <= tick - earlier <= 2 * HALF and not (tick - earlier) % self.grid
            )
            if is_in_reach or is_old_step or earlier in self._fixed:
                yield earlier
            if earlier in self._fixed:
                return

    def _readings(self, tick: int) -> Iterator[tuple[int, range]]:
        """The strengths that a note may have here, each with where the next must then start."""
        strength, beat = strength_at(self.section, tick)
        if beat is None:
            yield strength, _ANYWHERE
        elif tick in self._fixed:
            is_pushed = self._fixed[tick].end > beat
            yield (strength_at(self.section, beat)[0] if is_pushed else strength), _ANYWHERE
        else:
            yield strength, range(tick, beat + 1)
            yield strength_at(self.section, beat)[0], range(beat + 1, _ANYWHERE.stop)

    def _is_breath(self, earlier: int, tick: int) -> bool:
        """Whether the tune, or the hook, has a rest between two notes in a row."""
        is_known = earlier in self._fixed or self._following.get(earlier) == tick
        return is_known and tick - self._ends[earlier] >= BREATH

    def _onset_cost(self, tick: int) -> float:
        return -_LOST_ONSET if tick in self._following else _NEW_ONSET

    def _gap_cost(self, earlier: int, tick: int) -> float:
        if self._following.get(earlier) == tick:
            return 0
        gap = tick - earlier
        if earlier in self._fixed:
            return _NEW_GAP * (tick - self._fixed[earlier].end) / QUARTER
        cost = _NEW_GAP * max(0, gap - HALF) / QUARTER
        if gap <= SIXTEENTH:
            return cost + _SIXTEENTH_NOTE
        is_new_and_late = tick % EIGHTH and tick not in self._following
        return cost + _LATE_SIXTEENTH if is_new_and_late else cost

    def _can_end(self, place: _Place) -> bool:
        if self.hook and place.tick <= self.hook[-1].start:
            return place.tick == self.hook[-1].start
        end = place.tick + SHORTEST_LAST_NOTE
        return end <= self.room.stop and end in place.next_onset

    def _ending_cost(self, tick: int) -> float:
        return _MOVED_ENDING * abs(tick - self.old[-1].start) / QUARTER


def _alone(onset: Onset, strength: int) -> float:
    if onset.stress is Stress.STRONG and strength < BEAT:
        return _STRESS_OFF_THE_BEAT
    if onset.stress is Stress.WEAK and strength >= STRONG_BEAT:
        return _WEAK_ON_A_STRONG_BEAT
    return 0


def _lingering(sung: Onset, following: Onset, ticks: int, is_breath: bool) -> float:
    """The cost of a long time on a weak syllable, or in the middle of a word."""
    cost = 0.0
    if sung.stress is Stress.WEAK and ticks > QUARTER:
        ends_a_word = sung.in_word and not following.in_word
        weight = _WEAK_ENDING_BUT_LONG if ends_a_word else _WEAK_BUT_LONG
        cost += weight * min(3, ticks / QUARTER - 1)
    if following.in_word and (is_breath or ticks > HALF):
        cost += _BREATH_IN_A_WORD
    return cost


def _beside(one: Onset, its_strength: int, other: Onset, strength: int) -> float:
    """The cost of two syllables in a row, if the stressed one is not on the stronger place."""
    if abs(one.stress - other.stress) < 2:
        return 0
    lead = its_strength - strength if one.stress is Stress.STRONG else strength - its_strength
    if lead > 0:
        return 0
    if other.in_word:
        return _AGAINST_THE_WORD if lead else _LEVEL_IN_THE_WORD
    return _AGAINST_THE_SENSE if lead else 0
