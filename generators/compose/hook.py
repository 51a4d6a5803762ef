"""The hook as a melody: the game's five staff lines as pitches, in a key that suits them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise, product
from math import fsum

from generators.compose.brief import HookNote
from generators.compose.hook_rhythm import Seat
from generators.music.meter import Meter
from generators.music.pitch import Key, Mode, NoteName, Pitch
from generators.music.score import Note
from generators.seeds import Seed

LINES = 5
CENTRE = 73.5
"""The hook's middle, about D5: room below for the verse and the band, and on the treble staff."""
CENTRE_LEEWAY = 1.6
VELOCITY = 100

_STAFF_LINES = tuple(Pitch.parse(name) for name in ("E4", "G4", "B4", "D5", "F5"))
_EASY_SIGNATURES = range(-3, 5)
_WIDEST_SPAN = 6  # scale steps from line 1 to line 5: a seventh

# How restless each degree of the scale is when a note stays on it.
_UNREST = {
    Mode.MAJOR: (0.0, 0.55, 0.05, 1.3, 0.1, 0.45, 1.5),
    Mode.MIXOLYDIAN: (0.0, 0.55, 0.15, 0.9, 0.1, 0.6, 0.5),
    Mode.DORIAN: (0.0, 0.8, 0.05, 0.55, 0.1, 0.9, 0.45),
    Mode.MINOR: (0.0, 0.9, 0.05, 0.55, 0.1, 1.4, 0.45),
}
# How hard each leap is to sing, by semitones.
_LEAP = (0, 0, 0, 0.05, 0.08, 0.12, 1.2, 0.2, 0.45, 0.45, 1.0, 1.5)
_LONG_NOTES = 5.0
_LAST_NOTE = 1.5
_TASTE = 0.5


@dataclass(frozen=True)
class Hook:
    key: Key
    bars: int
    notes: tuple[Note, ...]

    @property
    def centre(self) -> float:
        if not self.notes:
            return CENTRE
        return sum(note.pitch.midi for note in self.notes) / len(self.notes)

    @property
    def contour(self) -> tuple[int, ...]:
        """Each move from note to note, in scale steps."""
        steps = (self.key.step_of(note.pitch.midi) for note in self.notes)
        return tuple(b - a for a, b in pairwise(steps))

    def statements(self, bars: Iterable[int], meter: Meter) -> list[Note]:
        """The whole hook from each of these bars."""
        starts = (bar * meter.ticks() for bar in bars)
        return [note.later(start) for start in starts for note in self.notes]


def sung_hook(hook: Sequence[HookNote], seat: Seat, mode: Mode, seed: Seed) -> Hook:
    """On five singable degrees, in an easy key that puts them in the middle of the staff."""
    steps = _degrees(hook, mode, seed)
    on_c = [Key(NoteName(0), mode).midi_at(steps[note.line - 1]) for note in hook]
    middle = sum(on_c) / len(on_c) if on_c else 4
    shifts = sorted(range(48, 84), key=lambda shift: abs(middle + shift - CENTRE))
    easy = [shift for shift in shifts if Key.of(shift % 12, mode).signature in _EASY_SIGNATURES]
    near = [shift for shift in easy if abs(middle + shift - CENTRE) <= CENTRE_LEEWAY]
    shift = (seed / "key").pick(near or easy[:1])
    return _hook(Key.of(shift % 12, mode), seat, [midi + shift for midi in on_c])


def staff_hook(hook: Sequence[HookNote], seat: Seat, key: Key) -> Hook:
    """On the treble lines E G B D F, read under the key's signature."""
    alters = {name.letter: name.alter for name in key.scale}
    lines = [line.midi + alters[line.name.letter] for line in _STAFF_LINES]
    return _hook(key, seat, [lines[note.line - 1] for note in hook])


def white_key(mode: Mode) -> Key:
    return Key(NoteName(mode.value), mode)


def _hook(key: Key, seat: Seat, pitches: Sequence[int]) -> Hook:
    placed = zip(seat.starts, seat.lengths, pitches, strict=True)
    notes = (Note(start, length, key.spell(midi), VELOCITY) for start, length, midi in placed)
    return Hook(key, seat.bars, tuple(notes))


def _degrees(hook: Sequence[HookNote], mode: Mode, seed: Seed) -> tuple[int, ...]:
    """The scale step of each line, so that the long notes and the last note rest well."""
    key, unrest = Key(NoteName(0), mode), _UNREST[mode]
    total = sum(note.value.value for note in hook)

    def cost(steps: tuple[int, ...]) -> float:
        sung = [steps[note.line - 1] for note in hook]
        held = fsum(unrest[s % 7] * n.value.value / total for s, n in zip(sung, hook, strict=True))
        leaps = fsum(_LEAP[abs(key.midi_at(a) - key.midi_at(b))] for a, b in pairwise(sung))
        last = unrest[sung[-1] % 7] if sung else 0
        return _LONG_NOTES * held + _LAST_NOTE * last + leaps + _TASTE * (seed / steps).fraction

    gaps = [gap for gap in product((1, 2), repeat=LINES - 1) if sum(gap) <= _WIDEST_SPAN]
    return min((tuple(accumulate(g, initial=low)) for low in range(7) for g in gaps), key=cost)
