"""The hook as a melody: the game's five staff lines as pitches, and how it is fitted to chords."""

from collections.abc import Sequence
from itertools import accumulate, pairwise, product
from math import fsum

from generators.compose.brief import HookNote
from generators.compose.hook_rhythm import Seat, seats
from generators.harmony.fit import FORBIDDEN, strain
from generators.harmony.search import cheapest
from generators.music.chords import ChordChange, chord_at
from generators.music.meter import QUARTER, Meter
from generators.music.pitch import Key, Mode, NoteName, Pitch
from generators.music.score import Note
from generators.music.song import HOOK_VELOCITY, Melody
from generators.seeds import Seed

LINES = 5
CENTRE = 73.5
"""The hook's middle, about D5: room below for the verse and the band, and on the treble staff."""
CENTRE_LEEWAY = 2.5

_STAFF_LINES = tuple(Pitch.parse(name) for name in ("E4", "G4", "B4", "D5", "F5"))
_WIDEST_SPAN = 6  # scale steps from line 1 to line 5: a seventh

# How restless each degree of the scale is when a note stays on it.
_UNREST = {
    Mode.MAJOR: (0.0, 0.45, 0.05, 1.3, 0.1, 0.4, 1.5),
    Mode.MIXOLYDIAN: (0.0, 0.45, 0.15, 0.9, 0.1, 0.5, 0.5),
    Mode.DORIAN: (0.0, 0.8, 0.05, 0.5, 0.1, 0.9, 0.4),
    Mode.MINOR: (0.0, 0.9, 0.05, 0.5, 0.1, 1.4, 0.4),
}
# How hard each leap is to sing, by semitones.
_LEAP = (0, 0, 0, 0.05, 0.1, 0.3, 1.3, 0.4, 0.7, 0.7, 1.2, 1.6)
_LONG_NOTES = 5.0
_LAST_NOTE = 1.5
_TASTE = 0.5
_OFF_CENTRE = 20.0  # for each semitone beyond the leeway

_MOST_STRAIN_A_BEAT = 0.6  # beyond this a hook does not sit on its chords
_EASY_STRAIN_A_BEAT = 0.25
_FURTHEST_MOVE = 5
_MOVED_A_SEMITONE = 0.1
_OUTSIDE_THE_KEY = 1.5
_BENT_INTERVAL = 0.25


def sung_hook(hook: Sequence[HookNote], seat: Seat, key: Key, seed: Seed) -> Melody:
    """On five singable degrees around `CENTRE`, so that the long notes and the last rest well."""
    unrest = _UNREST[key.mode]
    total = sum(note.value.value for note in hook)
    middle = key.step_of(round(CENTRE))
    midi = {step: key.midi_at(step) for step in range(middle - 7, middle + 8)}

    def cost(steps: tuple[int, ...]) -> float:
        sung = [steps[note.line - 1] for note in hook]
        held = fsum(unrest[s % 7] * n.value.value / total for s, n in zip(sung, hook, strict=True))
        leaps = fsum(_LEAP[abs(midi[a] - midi[b])] for a, b in pairwise(sung))
        off_centre = abs(sum(midi[step] for step in sung) / len(sung) - CENTRE) - CENTRE_LEEWAY
        return (
            _LONG_NOTES * held
            + _LAST_NOTE * unrest[sung[-1] % 7]
            + leaps
            + _OFF_CENTRE * max(0, off_centre)
            + _TASTE * (seed / steps).fraction
        )

    if not hook:
        return _statement(seat, [])
    gaps = [gap for gap in product((1, 2), repeat=LINES - 1) if sum(gap) <= _WIDEST_SPAN]
    lows = range(middle - _WIDEST_SPAN, middle + 2)
    steps = min((tuple(accumulate(gap, initial=low)) for low in lows for gap in gaps), key=cost)
    return _statement(seat, [key.spell(midi[steps[note.line - 1]]) for note in hook])


def staff_hook(hook: Sequence[HookNote], seat: Seat, key: Key) -> Melody:
    """On the treble lines E G B D F, read under the key's signature."""
    alters = {name.letter: name.alter for name in key.scale}
    lines = [line.midi + alters[line.name.letter] for line in _STAFF_LINES]
    return _statement(seat, [key.spell(lines[note.line - 1]) for note in hook])


def white_key(mode: Mode) -> Key:
    return Key(NoteName(mode.value), mode)


def _statement(seat: Seat, pitches: Sequence[Pitch]) -> Melody:
    placed = zip(seat.starts, seat.lengths, pitches, strict=True)
    return Melody(seat.bars, statements=(tuple(Note(*note, HOOK_VELOCITY) for note in placed),))


def other_seats(hook: Melody, meter: Meter, seed: Seed) -> list[tuple[Note, ...]]:
    """The hook's notes as they are, and then begun in each other place in the bar."""
    notes = hook.notes
    found = seats([note.length for note in notes], meter, hook.bars, seed)
    others = (_statement(each, [note.pitch for note in notes]).notes for each in found)
    return list(dict.fromkeys((notes, *others)))


def strain_over(notes: Sequence[Note], chords: Sequence[ChordChange], key: Key) -> float:
    """What it costs to sing notes over chords; `FORBIDDEN` or more if a long one cannot be held."""
    end = max((note.end for note in notes), default=0)
    stops = [*(change.tick for change in chords[1:]), end]
    start = min((note.start for note in notes), default=0)
    return fsum(
        strain(change.chord, key, notes, range(change.tick, stop))
        for change, stop in zip(chords, stops, strict=True)
        if change.chord and change.tick < end and stop > start
    )


def sits_on(notes: Sequence[Note], chords: Sequence[ChordChange], key: Key) -> bool:
    """Whether a statement of the hook can be sung over these chords as it is."""
    beats = sum(note.length for note in notes) / QUARTER
    return strain_over(notes, chords, key) <= min(FORBIDDEN - 1, _MOST_STRAIN_A_BEAT * beats + 1)


def sits_well(notes: Sequence[Note], chords: Sequence[ChordChange], key: Key) -> bool:
    """Whether it sounds as if these chords had been chosen for it."""
    beats = sum(note.length for note in notes) / QUARTER
    return strain_over(notes, chords, key) <= _EASY_STRAIN_A_BEAT * beats


def fitted(notes: Sequence[Note], chords: Sequence[ChordChange], key: Key) -> tuple[Note, ...]:
    """Move a statement's pitches as little as suits the chords. Higher lines stay higher."""
    pitches = sorted({note.pitch.midi for note in notes})

    def cost(old: int, new: int) -> float:
        own = [note._replace(pitch=key.spell(new)) for note in notes if note.pitch.midi == old]
        foreign = _OUTSIDE_THE_KEY * (new % 12 not in key.pitch_classes)
        return strain_over(own, chords, key) + _MOVED_A_SEMITONE * abs(new - old) + foreign

    def step(line: int, _before: int | None, below: int, new: int) -> float:
        bent = abs(new - below - pitches[line] + pitches[line - 1])
        return _BENT_INTERVAL * bent if new > below else 100 * FORBIDDEN

    reach = range(-_FURTHEST_MOVE, _FURTHEST_MOVE + 1)
    choices = [{old + by: cost(old, old + by) for by in reach} for old in pitches]
    moved = dict(zip(pitches, cheapest(choices, step), strict=True))

    def spelled(note: Note) -> Pitch:
        chord, midi = chord_at(chords, note.start), moved[note.pitch.midi]
        return chord.spell(midi, key) if chord else key.spell(midi)

    return tuple(note._replace(pitch=spelled(note)) for note in notes)
