"""The notes of each track of a demo, and for how long each really sounds."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from generators.music.messages import BEND, CONTROL, DRUM_CHANNEL, PROGRAM, SYSEX, Controller
from generators.music.performance import Event, Performance, PlayedNote
from generators.music.tuning import as_sounded, shifts_of
from generators.music.typed_melody import PIANO

_PEDAL_DOWN = 64
_LONGEST_RING = 8
"""Quarters. By then a string has died away, even if the pedal is never lifted."""
_UNPITCHED_PROGRAMS = range(115, 128)  # General MIDI's woodblock, drums and sound effects
_BASS_PROGRAMS = range(32, 40)
_LOWEST_CELLO, _SWITCH_GAP = 36, 19
"""Keys that lie below the first, and this far below the rest of a part, may be keyswitches..."""
_TAP, _FAINT = 0.25, 10
"""...and are, if each is held for at most this many quarters, or struck no harder than this."""
_TOGETHER = 0.1
"""Notes struck within this much of a quarter are one chord."""


@dataclass(frozen=True)
class TrackNotes:
    """The notes of one track."""

    name: str
    program: int
    notes: tuple[PlayedNote, ...]
    """For as long as the fingers held them, at the pitch that bends and tuning gave them."""
    sounding: tuple[PlayedNote, ...]
    """The same notes, for as long as the sustain pedal let them ring."""
    keyswitches: int = 0
    """How many more keys were struck only to change a sampler's sound."""

    @property
    def is_pitched(self) -> bool:
        return self.notes[0].channel != DRUM_CHANNEL and self.program not in _UNPITCHED_PROGRAMS

    @property
    def is_bass(self) -> bool:
        return self.program in _BASS_PROGRAMS


def track_notes(performance: Performance) -> list[TrackNotes]:
    """Gather the notes of each track that has any.

    A channel's program, pedal, bends and tuning count for every track that plays on it.
    """
    programs: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    pedals: defaultdict[int, list[tuple[int, bool]]] = defaultdict(list)
    settings: defaultdict[int | None, list[Event]] = defaultdict(list)
    for track in performance.tracks:
        for event in track.events:
            tick, message = event
            kind, channel = message[0] & 0xF0, message[0] & 0x0F
            if kind in (CONTROL, BEND, SYSEX):
                settings[None if kind == SYSEX else channel].append(event)
            if kind == PROGRAM:
                programs[channel].append((tick, message[1]))
            elif kind == CONTROL and message[1] == Controller.SUSTAIN:
                pedals[channel].append((tick, message[2] >= _PEDAL_DOWN))
    held = {
        channel: _held(sorted(moves, key=_tick), performance.length)
        for channel, moves in pedals.items()
    }
    found, resolution = [], performance.resolution
    has_music = any(note.pitch in PIANO for track in performance.tracks for note in track.notes)
    for track in performance.tracks:
        if not track.notes:
            continue
        # Drum machines write hits of no length.
        keys = [n if n.end > n.start else n._replace(end=n.start + 1) for n in track.notes]
        start, channel = keys[0].start, keys[0].channel
        before = [number for tick, number in sorted(programs[channel], key=_tick) if tick <= start]
        program = before[-1] if before else 0
        played = notes = keys
        if channel != DRUM_CHANNEL:
            if has_music:
                played = notes = _without_keyswitches(keys, program, resolution)
            shifts = shifts_of(sorted(settings[channel] + settings[None], key=_tick))
            if len(shifts) > 1:
                notes = sorted(n for key in played for n in as_sounded(key, shifts, resolution))
        if notes:
            sounding = _ringing(tuple(notes), held.get(channel, []), resolution)
            switches = len(keys) - len(played)
            found.append(TrackNotes(track.name, program, tuple(notes), sounding, switches))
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


def _without_keyswitches(keys: list[PlayedNote], program: int, resolution: int) -> list[PlayedNote]:
    """Samplers change their way of playing on keys that lie outside the instrument's range."""
    pitches = {key.pitch for key in keys}
    lowest = PIANO[0]
    if program in _BASS_PROGRAMS and pitches.intersection(PIANO[:3]):
        lowest -= 12  # a synth bass may be written an octave below its sound
    # Bells may run on past the piano's top.
    highest = 127 if pitches.intersection(PIANO[-5:]) else PIANO[-1]
    keys = [key for key in keys if lowest <= key.pitch <= highest]
    low = [key for key in keys if key.pitch < _LOWEST_CELLO]
    rest = [key for key in keys if key.pitch >= _LOWEST_CELLO]
    if not (low and rest):
        return keys
    is_apart = min(key.pitch for key in rest) - max(key.pitch for key in low) >= _SWITCH_GAP
    are_taps = all(k.end - k.start <= _TAP * resolution or k.velocity <= _FAINT for k in low)
    return rest if is_apart and are_taps else keys


def _tick(change: tuple[int, object]) -> int:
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
