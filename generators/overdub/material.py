"""A track's own notes, as the stuff of which its reworked chords are made."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

from generators.music.performance import PlayedNote
from generators.overdub.demo import Demo, span_at
from generators.overdub.figures import Stroke
from generators.overdub.instruments.fretboard import Voices
from generators.overdub.instruments.register import Register

_MOST_VOICES = 4
_LOWEST_SECOND = 60
"""Under middle C, notes a tone apart are mud."""


class Material:
    def __init__(self, demo: Demo, notes: Sequence[PlayedNote]) -> None:
        self.demo, self.notes = demo, notes
        self._starts = [note.start for note in notes]
        self._early = demo.quarter // 8

    @property
    def voices(self) -> int:
        """How many notes the track usually strikes at once."""
        return min(_MOST_VOICES, round(len(self.notes) / len(set(self._starts)) + 0.25))

    def note_at(self, stroke: Stroke) -> Voices:
        """What a single line is playing at a stroke, so that a tune or a riff is still known."""
        index = bisect_left(self._starts, stroke.start + self._early + 1)
        last = self.notes[max(0, index - 1) : index]
        return tuple(note.pitch for note in last if note.end > stroke.start)

    def voicing(self, stroke: Stroke, register: Register, size: int, under: int) -> Voices:
        """The notes of the chord that the track dwelt on in this bar, and others if too few."""
        chord, voices = stroke.chord, list[int]()
        near = sorted(
            (p for p in range(register.low, register.high + 1) if p % 12 in chord.pitch_classes),
            key=lambda pitch: abs(pitch - register.centre),
        )
        own = self._dwelt_on(stroke)
        roots = [pitch for pitch in near if pitch % 12 == chord.bass.pitch_class]
        for pitch in (*(own or roots[:1]), *near):
            is_muddy = any(abs(pitch - v) <= (2 if v < _LOWEST_SECOND else 1) for v in voices)
            is_doubled = pitch not in own and any((pitch - v) % 12 == 0 for v in voices)
            if len(voices) < size and pitch < under and not is_muddy and not is_doubled:
                voices.append(pitch)
        return tuple(sorted(voices or roots[:1]))

    def _dwelt_on(self, stroke: Stroke) -> list[int]:
        """The longest first."""
        bar = self.demo.bars[self.demo.bar_at(stroke.start)]
        span = span_at(self.demo.spans, stroke.start + self._early) or stroke
        first = bisect_left(self._starts, max(bar.start, span.start) - self._early)
        stop = bisect_left(self._starts, min(bar.end, span.end) - self._early)
        dwelt: Counter[int] = Counter()
        for note in self.notes[first:stop]:
            if note.pitch % 12 in stroke.chord.pitch_classes:
                dwelt[note.pitch] += note.end - note.start
        return [pitch for pitch, _ in dwelt.most_common()]


def inverted(voices: Voices, turn: int) -> Voices:
    """Each further take moves another note from the top of a chord to the bottom, or back."""
    count = turn % len(voices) if len(voices) > 2 else 0
    if count and voices[0] >= _LOWEST_SECOND:
        return tuple(sorted({*voices[:-count], *(pitch - 12 for pitch in voices[-count:])}))
    return tuple(sorted({*voices[count:], *(pitch + 12 for pitch in voices[:count])}))
