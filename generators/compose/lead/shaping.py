"""The pitches of a whole section: where each line heads, what it repeats, and the one climax."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace

from generators.compose.lead.lines import CLOSE, ECHO
from generators.compose.lead.phrasing import Worded
from generators.compose.lead.pitches import NoteSlot, Setting, sing
from generators.music.meter import EIGHTH, HALF, QUARTER
from generators.music.score import Note
from generators.seeds import Dice, Seed

# A line's heights at its start, middle and end, in semitones from its own middle.
_CONTOURS = {
    (2.5, 1.0, -4.0): 3.0,  # falling
    (-2.5, 3.0, -2.5): 3.0,  # an arch
    (0.0, 0.0, 0.0): 2.0,
    (-3.5, 0.0, 3.0): 1.3,  # rising
    (2.0, -2.5, 1.0): 0.7,
}
# The scale steps by which a line may move when it comes again, and how welcome each is.
_SEQUENCES = {0: 1.0, 1: 0.25, -1: 0.25, 2: 0.15, -2: 0.15}
_SUITS_STILL = 0.3  # a stressed note that suits its new chord less than this is sung anew
_PEAK_ABOVE_CENTRE = 6
_CHORUS_COMES_HOME, _SONG_COMES_HOME = 5.0, 1e6


@dataclass(frozen=True)
class Shaping:
    """How a section's lines get their pitches."""

    setting: Setting
    centre: float
    """The MIDI pitch that it lies around."""
    hook: Sequence[Note]
    motif: Sequence[int]
    faithfulness: float
    """The share of its pitches that a line keeps when it comes again."""
    climb: float = 0.0
    """The semitones by which it rises from its first line to its last."""
    peaks_late: bool = False
    comes_home: bool = False

    def sung(self, lines: Sequence[Worded], seed: Seed) -> list[tuple[Note, ...]]:
        """The notes of each line, the fixed ones among them."""
        new = [i for i, line in enumerate(lines) if len(line.onsets) > 2 and _is_new(line)]
        choices = new[-2:] if self.peaks_late else [*new[:1], *new]
        climax = (seed / "climax").pick(choices) if new else None
        sung: list[tuple[Note, ...]] = []
        for index, line in enumerate(lines):
            if not line.onsets:
                sung.append(line.fixed)
                continue
            dice = Dice(seed / index)
            syllables = self._syllables(line, index / max(1, len(lines) - 1), seed)
            syllables[-1] = replace(syllables[-1], is_final=index == len(lines) - 1)
            if line.model is not None:
                model = lines[line.model]
                notes = [note.later(line.start - model.start) for note in sung[line.model]]
                syllables = self._like(syllables, notes, line.like_until, dice)
            elif line.line.letter == ECHO:
                notes = [note.later(line.start) for note in self.hook]
                syllables = self._like(syllables, notes, line.like_until, dice)
            if index == climax:
                syllables = self._with_peak(syllables)
            if index == len(lines) - 1 and self.comes_home:
                odds = _SONG_COMES_HOME if line.line.letter == CLOSE else _CHORUS_COMES_HOME
                syllables[-1] = replace(syllables[-1], pinned=None, comes_home=odds)
            before = [note for notes in sung[-4:] for note in notes]
            motif = self.motif if line.model is None and line.line.letter in "ae" else ()
            after = self._first_pitch(lines, index + 1, sung)
            sung.append(tuple(sing(syllables, self.setting, before, after, motif, dice)))
        return sung

    def sung_again(
        self, lines: Sequence[Worded], first: Sequence[tuple[Note, ...]], seed: Seed
    ) -> list[tuple[Note, ...]]:
        """The same tune on reworded lines, with a note or two sung differently."""
        sung: list[tuple[Note, ...]] = []
        for index, (line, old) in enumerate(zip(lines, first, strict=True)):
            if not line.onsets:
                sung.append(old)
                continue
            dice = Dice(seed / index)
            pitches = {note.start: note.pitch.midi for note in old}
            changed = dice.pick(line.onsets[1:-1] or (None,)) if index else None
            syllables = [
                replace(
                    syllable,
                    aim=_pitch_at(old, syllable.start),
                    pinned=None if syllable.start == changed else pitches.get(syllable.start),
                )
                for syllable in self._syllables(line, 0, seed)
            ]
            sung.append(
                tuple(sing(syllables, self.setting, sung[-1] if sung else (), None, (), dice))
            )
        return sung

    def _syllables(self, line: Worded, progress: float, seed: Seed) -> list[NoteSlot]:
        dice = Dice(seed / line.line.letter)
        contour = dice.draw(_CONTOURS)
        middle = self.centre + dice.between(-3, 3) + self.climb * (progress - 0.5)
        first, span = line.onsets[0], max(1, line.onsets[-1] - line.onsets[0])
        syllables = []
        for tick, length in zip(line.onsets, line.lengths, strict=True):
            part = 2 * (tick - first) / span
            half = min(1, int(part))
            height = contour[half] + (contour[half + 1] - contour[half]) * (part - half)
            is_strong = length > QUARTER or (length > EIGHTH and (tick - line.start) % HALF == 0)
            stress = "last" if tick == line.onsets[-1] else "strong" if is_strong else "weak"
            syllables.append(NoteSlot(tick, length, stress, middle + height))
        return syllables

    def _like(
        self, syllables: list[NoteSlot], model: Sequence[Note], until: int, dice: Dice
    ) -> list[NoteSlot]:
        """Pinned to a model's pitches, or to the same shape higher or lower if that suits more."""
        if not model:
            return syllables
        key, setting = self.setting.key, self.setting
        kept = [syllable for syllable in syllables if syllable.start < until]
        pitches = [_pitch_at(model, syllable.start) for syllable in kept]

        def moved(steps: int) -> list[int]:
            return [key.midi_at(key.step_of(midi) + steps) if steps else midi for midi in pitches]

        def odds(steps: int) -> float:
            odd = _SEQUENCES[steps] * (2 if steps * self.climb > 0 else 1)
            for syllable, midi in zip(kept, moved(steps), strict=True):
                fit = setting.fits(syllable)[midi % 12] * (
                    setting.compass.start <= midi <= setting.peak
                )
                odd *= min(1, 2 * fit + 0.05) ** (0.3 if syllable.stress == "weak" else 0.8)
            return odd**2

        pinned = moved(dice.draw({steps: odds(steps) for steps in _SEQUENCES}))
        for at, (syllable, midi) in enumerate(zip(kept, pinned, strict=True)):
            holds = syllable.stress == "weak" or setting.fits(syllable)[midi % 12] > _SUITS_STILL
            holds = holds and setting.compass.start <= midi <= setting.peak
            stays = holds and dice.chance(self.faithfulness)
            is_added = all(abs(note.start - syllable.start) >= EIGHTH for note in model)
            if is_added and at + 1 < len(pinned) and abs(pinned[at + 1] - midi) > 2:
                # A syllable more, in front of a leap, is free to bridge it.
                syllables[at] = replace(syllable, aim=(midi + pinned[at + 1]) / 2)
                continue
            syllables[at] = replace(syllable, aim=midi, pinned=midi if stays else None)
        return syllables

    def _with_peak(self, syllables: list[NoteSlot]) -> list[NoteSlot]:
        """The longest of the line's inner notes becomes the section's highest."""
        inner = [at for at in range(1, len(syllables) - 1) if syllables[at].pinned is None]
        if inner:
            at = max(inner, key=lambda at: syllables[at].length)
            aim = self.centre + _PEAK_ABOVE_CENTRE
            syllables[at] = replace(syllables[at], aim=aim, is_peak=True)
        return syllables

    def _first_pitch(
        self, lines: Sequence[Worded], index: int, sung: Sequence[tuple[Note, ...]]
    ) -> int | None:
        """How a line will begin, if that is known already."""
        if index == len(lines):
            return None
        line = lines[index]
        known = line.fixed or (self.hook if line.line.letter == ECHO else ())
        if not known and line.model is not None and line.model < len(sung):
            known = sung[line.model]
        return known[0].pitch.midi if known else None


def _is_new(line: Worded) -> bool:
    return line.like_until <= line.onsets[-1] or (line.model is None and line.line.letter != ECHO)


def _pitch_at(notes: Sequence[Note], tick: int) -> int:
    """The pitch of the note that sounds at a tick, or that the tick is an early start of."""
    index = bisect_right(notes, tick, key=lambda note: note.start)
    early = index < len(notes) and notes[index].start - tick <= EIGHTH
    is_own = index and notes[index - 1].start == tick
    return notes[index if early and not is_own else max(0, index - 1)].pitch.midi
