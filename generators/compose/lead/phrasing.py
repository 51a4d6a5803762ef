"""The rhythm of a whole section: where each line comes in, what it says, and where it breathes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from generators.compose.hook_rhythm import BREATH, longest_pickup
from generators.compose.lead.lines import CLOSE, ECHO, REST, MelodyLine
from generators.compose.lead.rhythm import VocalDelivery, beats_of, drawn, reworded, with_more_words
from generators.music.meter import EIGHTH, HALF, QUARTER, WHOLE, Meter
from generators.music.score import Note
from generators.seeds import Dice, Seed
from generators.styles.patterns import Pattern

# Where a line comes in, in eighths from its first bar line.
_FIRST_ENTRIES = {-3: 1.0, -2: 1.7, -1: 2.5, 0: 2.0, 1: 1.0, 2: 0.8, 3: 0.5, 4: 0.5, 5: 0.3}
_ENTRIES = {-4: 1.1, -3: 1.7, -2: 1.9, -1: 2.0, 0: 1.4, 1: 0.9, 2: 0.9, 3: 0.7, 4: 0.6, 5: 0.4}
_ENTERS_ALIKE = 0.45
# The eighths from a line's last syllable to the next line's first, at the least.
_GAPS = {3: 1.8, 4: 1.8, 5: 1.6, 6: 1.3, 7: 1.0, 8: 0.7, 10: 0.6, 12: 0.4, 14: 0.3}
# The eighths from the last bar line to a section's last syllable.
_LANDINGS = {-9: 0.6, -8: 0.4, -7: 0.4, -5: 0.8, -4: 0.5, -3: 0.9, -1: 3.0, 0: 2.2, 1: 1.0, 2: 0.8}
_LAST_LANDINGS = {-1: 1.0, 0: 1.4}
_CLOSE_ENTRIES = {-1: 1, 0: 1, 1: 1, 2: 1.5, 3: 1.5, 4: 1.5, 5: 1}
_FEWEST_SYLLABLES = 5
_ECHO_LOOSENESS = 0.45


@dataclass(frozen=True)
class Worded:
    """A line with its rhythm, in ticks from the start of its section."""

    line: MelodyLine
    start: int
    """The tick of its first bar line."""
    onsets: tuple[int, ...] = ()
    lengths: tuple[int, ...] = ()
    fixed: tuple[Note, ...] = ()
    """Its notes, if they are the hook's or the writer's. It then has no onsets of its own."""
    model: int | None = None
    """The index of the line that it goes like. An echo with none goes like the hook."""
    like_until: int = 0
    """The tick at which it leaves its model."""


@dataclass(frozen=True)
class Phrasing:
    """How a section's lines get their rhythm."""

    meters: Sequence[Meter]
    delivery: VocalDelivery
    looseness: float
    """The share of its syllables that a line changes when it comes again."""
    hook: Sequence[Note]
    patterns: Sequence[Pattern] = ()
    """A style file's own two-bar rhythms, which are then sung as they stand."""
    pushes_the_end: bool = True
    """The song's last note may come an eighth early, since it suits the chord before too."""
    free_from: int = -WHOLE
    """The first tick that the composer may use."""

    def worded(
        self, lines: Sequence[MelodyLine], fixed: Mapping[MelodyLine, Sequence[Note]], seed: Seed
    ) -> list[Worded]:
        """Give each line that is not `fixed` its onsets and lengths."""
        return _Section(self, lines, fixed, seed).worded()

    def verse_again(self, lines: Sequence[Worded], seed: Seed) -> list[Worded]:
        """With a syllable changed here and there, as new words would."""
        beats, dice = beats_of(self.meters), Dice(seed)
        sung = [index for index, line in enumerate(lines) if line.onsets]
        again = []
        for index, old in enumerate(lines):
            if old.onsets and not self.patterns and (index in sung[1:2] or dice.chance(0.6)):
                onsets = reworded(old.onsets, 1, beats, self.delivery, dice)
                old = _with_lengths(old, onsets, old.onsets[-1] + old.lengths[-1])
            again.append(old)
        return again


class _Section:
    def __init__(
        self,
        phrasing: Phrasing,
        lines: Sequence[MelodyLine],
        fixed: Mapping[MelodyLine, Sequence[Note]],
        seed: Seed,
    ) -> None:
        self.phrasing, self.fixed, self.seed = phrasing, fixed, seed
        meters = phrasing.meters
        self.beats = beats_of(meters)
        self.bar_lines = (0, *accumulate(meter.ticks() for meter in meters))
        self.pickup = longest_pickup(meters[-1])
        self.lines: list[Worded] = []
        self.entries: list[int] = []
        heard: dict[str, int] = {}
        for index, line in enumerate(lines):
            notes = tuple(fixed.get(line, ()))
            start = self.bar_lines[line.bar]
            self.lines.append(Worded(line, start, fixed=notes, model=heard.get(line.letter)))
            self.entries.append(self.entry(index))
            if line.letter not in (REST, ECHO) and (notes or line not in fixed):
                heard.setdefault(line.letter, index)

    def is_free(self, line: MelodyLine) -> bool:
        return line not in self.fixed and line.letter != REST

    def entry(self, index: int) -> int:
        """The tick at which a line comes in."""
        this, dice = self.lines[index], Dice(self.seed / index / "entry")
        if not self.is_free(this.line):
            return this.fixed[0].start if this.fixed else this.start
        earliest = max(self.phrasing.free_from, -self.pickup)
        if index and (before := self.lines[index - 1]).fixed:
            earliest = max(earliest, before.fixed[-1].end + EIGHTH)
            earliest += -earliest % EIGHTH
        elif index and before.line.letter == REST:
            earliest = max(earliest, this.start - self.pickup * (before.line.bars == 1))
        elif index:
            earliest = max(earliest, min(this.start, self.entries[index - 1] + HALF + EIGHTH))
        if this.model is not None:
            usual = self.entries[this.model] - self.lines[this.model].start
        elif this.line.letter == ECHO and self.phrasing.hook:
            usual = self.phrasing.hook[0].start
        elif index and self.is_free(self.lines[0].line) and dice.chance(_ENTERS_ALIKE):
            usual = self.entries[0]
        else:
            length = self.bar_lines[this.line.stop] - this.start
            is_answer = bool(self.fixed) and this.line.letter != CLOSE  # the hook has left a gap
            entries = _FIRST_ENTRIES if not index else _ENTRIES
            entries = _CLOSE_ENTRIES if this.line.letter == CLOSE else entries
            odds = {
                eighths * EIGHTH: odd * (this.start + eighths * EIGHTH >= earliest)
                for eighths, odd in entries.items()
                if abs(eighths) * EIGHTH <= length / 3 and (eighths <= 2 or not is_answer)
            }
            usual = dice.draw(odds) if any(odds.values()) else 0
        # A line keeps half of its room, and a section's last bar is partly the next one's.
        middle = (this.start + self.bar_lines[this.line.stop]) // 2 // EIGHTH * EIGHTH
        return max(min(this.start + usual, middle, self.bar_lines[-2]), earliest)

    def worded(self) -> list[Worded]:
        for index, this in enumerate(self.lines):
            if self.is_free(this.line):
                self.lines[index] = self.line(index, Dice(self.seed / index))
        return self.lines

    def line(self, index: int, dice: Dice) -> Worded:
        this, first = self.lines[index], self.entries[index]
        if self.phrasing.patterns and this.line.letter != CLOSE:
            return self.patterned(index)
        latest, stop = self.room(index, dice)
        if first > latest:
            return this
        delivery = self.phrasing.delivery
        onsets = [tick for tick in self.like_model(this, dice) if first <= tick <= stop - QUARTER]
        is_last = index == len(self.lines) - 1
        like_until = stop
        if onsets and (this.line.new_ending or onsets[-1] < latest - WHOLE):
            keeps = (first + latest) // 2
            onsets = [tick for tick in onsets if tick <= keeps] or [first]
            like_until = onsets.pop()
            onsets += drawn(self.beats, like_until, latest, delivery, dice)
        elif not onsets:
            onsets, like_until = drawn(self.beats, first, latest, delivery, dice), first
        if is_last and (like_until < stop or this.line.letter == CLOSE):
            onsets = [*(tick for tick in onsets if tick <= latest - EIGHTH), latest]
        if missing := max(0, min(_FEWEST_SYLLABLES, 2 + this.line.bars) - len(onsets)):
            onsets = with_more_words(onsets, missing)
        held = dice.pick((HALF, HALF, HALF + QUARTER, WHOLE)) if not is_last else 2 * WHOLE
        end = min(stop, onsets[-1] + held + EIGHTH)
        on_a_beat = max((beat.start for beat in self.beats if beat.start <= end), default=end)
        if on_a_beat - onsets[-1] >= QUARTER + EIGHTH:
            end = on_a_beat  # a held note is let go on a beat
        return _with_lengths(replace(this, like_until=like_until), onsets, end)

    def room(self, index: int, dice: Dice) -> tuple[int, int]:
        """The latest tick for a line's last syllable, and the tick by which it has to end."""
        this, first = self.lines[index], self.entries[index]
        end, last_bar = self.bar_lines[-1], self.bar_lines[-2]
        if this.line.letter == CLOSE:
            landing = max(
                0, last_bar + EIGHTH * dice.draw(_LAST_LANDINGS) * self.phrasing.pushes_the_end
            )
            return max(first, landing), end - min(BREATH, (end - last_bar) // 4)
        if index + 1 == len(self.lines):
            stop = end - self.pickup - EIGHTH * (end - last_bar >= WHOLE)
            landing = max(last_bar + EIGHTH * dice.draw(_LANDINGS), first + HALF)
            latest = min(landing, stop - QUARTER) // EIGHTH * EIGHTH
            return max(latest, min(first, stop - EIGHTH)), stop
        following = self.entries[index + 1] + EIGHTH * (self.lines[index + 1].line.letter == REST)
        following = min(following, end - self.pickup)
        span, space = (following - first) // EIGHTH, self.phrasing.delivery.space
        most = max(3, min(span * 0.7, span - 5) * 2 / (2 + self.phrasing.meters[0].is_compound))
        gaps = {eighths: odd * space**eighths for eighths, odd in _GAPS.items() if eighths <= most}
        gap = Dice(self.seed / this.line.letter / "gap").draw(gaps)
        if self.phrasing.meters[0].is_compound:  # a beat is three eighths, and a breath two
            return following - gap * 3 // 2 * EIGHTH, following - QUARTER
        latest = following - gap * EIGHTH
        return latest + EIGHTH * (gap > 3 and latest % QUARTER == 0), following - EIGHTH

    def like_model(self, this: Worded, dice: Dice) -> list[int]:
        """The onsets of the line that this one goes like, a little changed; none for a new line."""
        looseness = self.phrasing.looseness
        if this.model is not None:
            model = self.lines[this.model]
            ticks = model.onsets or [note.start for note in model.fixed]
            onsets = [tick - model.start + this.start for tick in ticks]
        elif this.line.letter == ECHO:
            stop = self.bar_lines[this.line.stop] - this.start
            onsets = [this.start + note.start for note in self.phrasing.hook if note.start < stop]
            looseness = _ECHO_LOOSENESS
        else:
            return []
        changes = sum(dice.chance(looseness) for _ in onsets)
        return reworded(onsets, changes, self.beats, self.phrasing.delivery, dice)

    def patterned(self, index: int) -> Worded:
        """A line in one of the style's own rhythms, stopped a beat early to breathe."""
        this, patterns = self.lines[index], self.phrasing.patterns
        pattern = (self.seed / "pattern").pick(patterns, ord(this.line.letter))
        stop = self.bar_lines[this.line.stop] - BREATH
        if index + 1 == len(self.lines):
            stop = min(stop, self.bar_lines[-1] - self.pickup)
        elif self.lines[index + 1].fixed or self.lines[index + 1].line.letter == CLOSE:
            stop = min(stop, self.entries[index + 1] - EIGHTH)
        before = self.lines[index - 1].fixed if index else ()
        earliest = max(self.phrasing.free_from, before[-1].end if before else 0)
        hits = pattern.hits(self.phrasing.meters[this.line.bar : this.line.stop])
        hits = [hit for hit in hits if earliest <= this.start + hit.start < stop]
        onsets = tuple(this.start + hit.start for hit in hits)
        lengths = tuple(min(hit.length, stop - this.start - hit.start) for hit in hits)
        like_until = this.start + (stop - this.start) // (1 + this.line.new_ending)
        return replace(this, onsets=onsets, lengths=lengths, like_until=like_until)


def _with_lengths(line: Worded, onsets: Sequence[int], end: int) -> Worded:
    """Each syllable lasts until the next. After a long one the singer snatches a breath."""
    lengths = [
        min(after - EIGHTH, tick + WHOLE) // EIGHTH * EIGHTH - tick
        if after - tick > HALF
        else after - tick
        for tick, after in pairwise(onsets)
    ]
    return replace(line, onsets=tuple(onsets), lengths=(*lengths, end - onsets[-1]))
