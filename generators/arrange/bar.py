"""One bar as the players see it: its chords, its energy, and what they played in the last one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from generators.arrange.hits import before, insert
from generators.arrange.live import Live
from generators.arrange.passage import ChordSpan, Passage, spans_between, spans_of
from generators.arrange.texture import arc, at_energy, phrase_bars
from generators.harmony.voicing import Voices
from generators.music.chords import Chord, ChordChange
from generators.music.directions import Feel
from generators.music.meter import EIGHTH, QUARTER, SIXTEENTH
from generators.music.score import Note, SectionKind
from generators.styles.feels import double_time, half_time
from generators.styles.patterns import HOLD, Hit, Pattern
from generators.styles.style import Choices

Playing = dict[str, list[Note]]
"""Notes by the name of their part."""

_DIRECTED_ARC = 0.3  # of a long solo's arc is left where the writer has set its energy
_URGES = (0.2, 0.65, 0.4, 1.0)
"""How much a player feels like a change in each bar of four: most where the phrase turns round."""
_LIBERTY_UNDER_SOLO, _LIBERTY_IN_CHORUS, _LIBERTY = 2.0, 0.6, 1.0
_IMPROVISES = 0.75
"""In a style with more freedom than this, players choose their patterns afresh as they go."""


@dataclass
class Memory:
    """What the players carry from one bar into the next. Ticks are the passage's."""

    chord: Chord | None = None
    """The one that the bar ended on."""
    energy: int = 0
    held: dict[str, int] = field(default_factory=dict)
    """By part: the end of a note that is held over the bar line."""
    voices: dict[str, Voices] = field(default_factory=dict)
    rhythms: dict[str, tuple[tuple[int, ...], ...]] = field(default_factory=dict)
    """By chord instrument: where it struck in each of the last few bars."""
    bass_lines: tuple[tuple[int, ...], ...] = ()
    """The bass's pitch classes in each of the last few bars."""
    bass_note: int = 0
    """Its last MIDI note."""
    bass_goal: int | None = None
    """The note that its line was heading for."""
    crash: int = 0
    answerer: str = ""
    """The instrument that answered a live player in the bar."""


class BandBar:
    """Ticks are the passage's. The players read `last`, and write `memory` for the next bar."""

    def __init__(self, passage: Passage, index: int, live: Live, last: Memory | None) -> None:
        self.passage, self.index, self.live = passage, index, live
        self.start, self.stop = passage.bar_lines[index : index + 2]
        self.is_last = index == len(passage.meters) - 1
        self.is_fresh = last is None
        """Nothing of the bar before is still sounding or remembered."""
        self.last = last or Memory()
        self.feel = passage.directions.groove
        self.texture = at_energy(passage.placing.texture, self._energy())
        self._rise = self.texture.rise / passage.length
        self.groove = passage.style.grooves[self.texture.intensity]
        self.led_from = self.start + live.chords[0].tick if live.chords else passage.length
        """The tick from which the chords are the live player's, and cannot be foreseen."""
        ahead = passage.bar_lines[min(index + 2, len(passage.meters))]
        self.pushes = [t for t in passage.pushes if self.start < t <= min(ahead, self.led_from)]
        """Those of this bar and the next, in order, like `accents`."""
        self.pushes.sort()
        self.accents = sorted(tick for tick in passage.accents if self.start <= tick < ahead)
        self.spans = self.chords_of(passage.spans)
        """The chords that sound in the bar. The first may be older, and the last may go on."""
        opening = self.spans[0].chord if self.spans and self.spans[0].start <= self.start else None
        self._held = self.last.held if last and opening == last.chord else {}
        self.memory = Memory(
            chord=self.spans[-1].chord if self.spans else None,
            energy=self.texture.energy,
            voices=dict(self.last.voices),
            crash=self.last.crash,
        )

    def _energy(self) -> float:
        placing = self.passage.placing
        growth = arc(self.index - placing.solo.start, len(placing.solo))
        if self.passage.directions.energy:
            growth *= _DIRECTED_ARC
        return placing.energy + growth + self.live.lift

    def chords_of(self, written: Sequence[ChordSpan]) -> Sequence[ChordSpan]:
        """Give the bar's share of the passage's chords, with the live player's in their place."""
        if not self.live.chords:
            return spans_between(written, self.start, self.stop)
        passage = self.passage
        changes = [change for change in passage.chords if change.tick < self.led_from]
        for change in self.live.chords:
            tick = self.start + change.tick
            chord = change.chord and change.chord.transposed(-passage.fifths)
            if tick == self.start and chord and chord == self.last.chord:
                changes = [ChordChange(tick - 1, chord)]  # it is held over
            elif tick < self.stop:
                changes.append(ChordChange(tick, chord))
        pushes = frozenset(self.pushes) if written is passage.spans else frozenset()
        return spans_between(spans_of(changes, pushes, self.stop), self.start, self.stop)

    def sung(self, start: int, stop: int) -> tuple[int, ...]:
        """Give the pitches of the voices that are heard between two ticks."""
        return self.passage.sung(start, stop) if self.live.is_sung else ()

    def is_change(self, span: ChordSpan) -> bool:
        """Tell whether a chord has yet to be sounded."""
        if span.start >= self.start:
            return True
        if self.feel is Feel.STOPS and self.is_fresh:
            return False
        return self.last.chord != span.chord

    def chord_after(self, spans: Sequence[ChordSpan]) -> Chord | None:
        """Find the chord that follows the bar, among these of the passage."""
        if self.live.chords:
            return self.memory.chord
        if self.is_last:
            return self.passage.next_chord
        found = spans_between(spans, self.stop, self.stop + 1)
        return found[0].chord if found else None

    @property
    def is_plain(self) -> bool:
        """The players leave their patterns for stops or long notes."""
        return self.feel in (Feel.STOPS, Feel.HELD)

    @property
    def improvises(self) -> bool:
        return self.passage.style.freedom > _IMPROVISES

    @property
    def urge(self) -> float:
        """The odds that a player leaves its pattern in this bar."""
        liberty = _LIBERTY
        if self.texture.under_solo:
            liberty = _LIBERTY_UNDER_SOLO
        elif self.passage.section.kind is SectionKind.CHORUS and self.texture.energy < 5:
            liberty = _LIBERTY_IN_CHORUS
        return self.passage.style.freedom * liberty * _URGES[self.index % len(_URGES)]

    def take(self, part: str) -> int:
        """Count which of its patterns a part is on. A solo moves on with each phrase and pass."""
        take = self.passage.takes[part]
        if self.passage.section.kind is not SectionKind.CHORUS:
            take += self.live.pass_number - 1
        if self.texture.under_solo:
            take += self.index // phrase_bars(len(self.passage.meters))
        return take

    def pattern(self, choices: Choices, part: str, lane: str = "", later: int = 0) -> Pattern:
        """Pick the pattern for a part, or the one so many `later` in the list."""
        if len(choices) == 1:
            return choices[0]
        first = int(self.passage.pick(part, lane) * len(choices))
        return choices[(first + self.take(part) - 1 + later) % len(choices)]

    def dice(self, part: str) -> Random:
        """Give a part its own run of chance for this bar, which another take or pass changes."""
        passage = self.passage
        return Random(
            f"{passage.visit.path}/{part}/{passage.takes[part]}/{self.live.pass_number}/{self.index}"
        )

    def felt(self, pattern: Pattern, is_backbone: bool = False) -> Pattern:
        """Put a pattern in half time or double time, if the section is in either."""
        if self.feel is Feel.HALF_TIME:
            return half_time(pattern, self.passage.meters[self.index])
        if self.feel is Feel.DOUBLE_TIME:
            return double_time(pattern, is_backbone)
        return pattern

    def hits(self, pattern: Pattern, opening: str = "x", rolling: bool = False) -> list[Hit]:
        """Play a pattern's share of the bar. A note tied in from before is struck as `opening`."""
        return self._hits(pattern, self.index, opening, rolling)

    def _hits(self, pattern: Pattern, index: int, opening: str, rolling: bool) -> list[Hit]:
        line = self.passage.bar_lines[index]
        return [
            Hit(line + tick, length, opening if stroke == HOLD else stroke)
            for tick, length, stroke in pattern.bar(index, self.passage.meters[index], rolling)
        ]

    def looking_ahead(self, hits: list[Hit], pattern: Pattern, rolling: bool = False) -> list[Hit]:
        """Add the pattern's next bar, where a push or a tie reaches into it."""
        if self.is_last:
            return hits
        passage, following = self.passage, self.index + 1
        if self.stop in self.pushes:
            return hits + self._hits(pattern, following, "x", rolling)
        # The last bar is the next section's to shape, and a repeat sign may lie anywhere.
        may_tie = following < len(passage.meters) - 1 and not passage.section.repeats
        if may_tie and hits and hits[-1].end == self.stop:
            ahead = pattern.bar(following, passage.meters[following], rolling)
            if ahead and ahead[0].stroke == HOLD:
                return [*hits[:-1], hits[-1]._replace(length=hits[-1].length + ahead[0].length)]
        return hits

    def stops(self, stroke: str) -> list[Hit]:
        """Give a short hit on each new chord, and every two bars on one that goes on."""
        two_bars_ago = self.passage.bar_lines[max(0, self.index - 2)]
        hits = []
        for start, stop, _ in self.spans:
            if start >= self.start or (self.index % 2 == 0 and start <= two_bars_ago):
                tick = max(start, self.start)
                hits.append(Hit(tick, min(QUARTER, stop - tick, self.stop - tick), stroke))
        return hits

    def plain_hits(self, stroke: str) -> list[Hit]:
        """Strike each chord once: short in a section of stops, and else to the end of the bar."""
        if self.feel is Feel.STOPS:
            return self.stops(stroke)
        hits = [Hit(self.start, self.stop - self.start, stroke)]
        if self.stop in self.pushes:
            hits.append(Hit(self.stop, self.passage.meters[self.index + 1].ticks(), stroke))
        return hits

    def pushed(self, tick: int) -> int:
        """Tell when the band plays a beat: an eighth early if it is one of `pushes`."""
        return tick - EIGHTH if tick in self.pushes else tick

    def together(self, hits: Sequence[Hit], stroke: str, leads: bool = True) -> list[Hit]:
        """Fit a rhythm to the band's pushes and accents.

        New hits get `stroke`. A part that `leads` plays every push and accent; another only moves
        the notes that it has on a pushed beat.
        """
        shaped = list(hits)
        for tick in self.pushes:
            hit = next((hit for hit in shaped if hit.start == tick), None)
            if hit:
                shaped.remove(hit)
                insert(shaped, Hit(tick - EIGHTH, hit.length + EIGHTH, hit.stroke))
            elif leads:
                insert(shaped, Hit(tick - EIGHTH, EIGHTH, stroke))
        for tick in self.accents if leads else ():
            insert(shaped, Hit(tick, EIGHTH, stroke))
        return shaped

    def with_tutti(self, hits: list[Hit], stroke: str) -> list[Hit]:
        """Cut a rhythm off where the tutti starts, and add the tutti's hits as `stroke`."""
        if not (tutti := self.passage.tutti):
            return hits
        return before(hits, tutti.start) + [hit._replace(stroke=stroke) for hit in tutti.hits]

    def own(self, hits: Sequence[Hit], part: str) -> list[Hit]:
        """Keep the hits that a part strikes in this bar, and remember one that outlasts it."""
        first = max(self.start, self._held.get(part, 0))
        kept = [hit for hit in hits if first <= hit.start < self.stop]
        end = kept[-1].end if kept else first
        if kept and self.spans:  # it is let go with its chord
            end = min(end, self.spans[-1].stop)
        if end > self.stop:
            self.memory.held[part] = end
        return kept

    def force(self, tick: int) -> float:
        """Tell what a velocity is multiplied by at a tick."""
        force = self.texture.force + self._rise * tick
        return force * self.passage.swell(tick) if self.passage.tutti else force

    def velocity(self, level: float, tick: int) -> int:
        """Turn a level into the velocity that it has at a tick."""
        velocity = round(level * self.force(tick))
        return velocity if 0 < velocity < 128 else max(1, min(127, velocity))

    def touched(self, hit: Hit) -> int:
        """Give a hit's length in ticks. A detached note gives up its last sixteenth."""
        is_detached = self.texture.detached and not self.is_plain and hit.length >= EIGHTH
        if is_detached and hit.start < self.passage.groove_end:
            return hit.length - SIXTEENTH
        return hit.length
