"""The notes of each track of a demo, and for how long each really sounds."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from generators.music.messages import CONTROL, DRUM_CHANNEL, PROGRAM, Controller
from generators.music.performance import Performance, PlayedNote

_PEDAL_DOWN = 64
_LONGEST_RING = 8
"""Quarters. By then a string has died away, even if the pedal is never lifted."""
_UNPITCHED_PROGRAMS = range(115, 128)  # General MIDI's woodblock, drums and sound effects
_BASS_PROGRAMS = range(32, 40)
_TOGETHER = 0.1
"""Notes struck within this much of a quarter are one chord."""


@dataclass(frozen=True)
class TrackNotes:
    """The notes of one track."""

    name: str
    program: int
    notes: tuple[PlayedNote, ...]
    """As the fingers held them."""
    sounding: tuple[PlayedNote, ...]
    """The same notes, for as long as the sustain pedal let them ring."""

    @property
    def is_pitched(self) -> bool:
        return self.notes[0].channel != DRUM_CHANNEL and self.program not in _UNPITCHED_PROGRAMS

    @property
    def is_bass(self) -> bool:
        return self.program in _BASS_PROGRAMS


def track_notes(performance: Performance) -> list[TrackNotes]:
    """Gather the notes of each track that has any.

    A channel's program and pedal count for every track that plays on it.
    """
    programs: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    pedals: defaultdict[int, list[tuple[int, bool]]] = defaultdict(list)
    for track in performance.tracks:
        for tick, message in track.events:
            kind, channel = message[0] & 0xF0, message[0] & 0x0F
            if kind == PROGRAM:
                programs[channel].append((tick, message[1]))
            elif kind == CONTROL and message[1] == Controller.SUSTAIN:
                pedals[channel].append((tick, message[2] >= _PEDAL_DOWN))
    held = {
        channel: _held(sorted(moves, key=_tick), performance.length)
        for channel, moves in pedals.items()
    }
    found = []
    for track in performance.tracks:
        # Drum machines write hits of no length.
        notes = tuple(n if n.end > n.start else n._replace(end=n.start + 1) for n in track.notes)
        if notes:
            first = notes[0]
            before = [
                number
                for tick, number in sorted(programs[first.channel], key=_tick)
                if tick <= first.start
            ]
            sounding = _ringing(notes, held.get(first.channel, []), performance.resolution)
            found.append(TrackNotes(track.name, before[-1] if before else 0, notes, sounding))
    return found


def strikes(notes: Sequence[PlayedNote], resolution: int) -> list[list[PlayedNote]]:
    """Group notes, given in order, into those struck together, each group from the top down."""
    groups: list[list[PlayedNote]] = []
    for note in notes:
        if groups and note.start - groups[-1][0].start <= _TOGETHER * resolution:
            groups[-1].append(note)
        else:
            groups.append([note])
    return [sorted(group, key=lambda note: -note.pitch) for group in groups]


def _tick(change: tuple[int, int]) -> int:
    return change[0]


def _held(moves: list[tuple[int, bool]], end: int) -> list[range]:
    """The stretches for which a pedal is down."""
    stretches = []
    since = None
    for tick, is_down in (*moves, (end, False)):
        if is_down and since is None:
            since = tick
        elif not is_down and since is not None:
            stretches.append(range(since, tick))
            since = None
    return stretches


def _ringing(notes: tuple[PlayedNote, ...], held: list[range], beat: int) -> tuple[PlayedNote, ...]:
    if not held:
        return notes
    starts = [stretch.start for stretch in held]
    struck_next: dict[int, int] = {}
    rung = []
    for note in reversed(notes):
        index = bisect_right(starts, note.end - 1) - 1
        end = min(held[index].stop, note.start + _LONGEST_RING * beat) if index >= 0 else 0
        end = min(end, struck_next.get(note.pitch, end))
        rung.append(note._replace(end=end) if end > note.end else note)
        struck_next[note.pitch] = note.start
    return tuple(reversed(rung))
