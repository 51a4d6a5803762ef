"""A performance as one stream of messages, which can be entered at any tick."""

from __future__ import annotations

from bisect import bisect_left
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from heapq import merge
from typing import NamedTuple

from generators.music import messages
from generators.music.hook_track import statements_in
from generators.music.messages import BANKS, Controller
from generators.music.performance import Performance, Track
from midi_out.live.sounding import PARAMETERS
from midi_out.parts import PerformedPart, melody_parts, parts_of

ENDS, SETTINGS, STARTS = range(3)

_UNTOUCHED = {Controller.MODULATION: 0, Controller.VOLUME: 100, Controller.EXPRESSION: 127}
"""Where General MIDI has the controllers that a song may fade without having set them first."""

_NoteName = tuple[str, int, int]
"""A part, a channel and a pitch."""


class Cue(NamedTuple):
    """One message of one part, at its tick."""

    tick: int
    rank: int
    """At one tick notes end, then settings change, then notes start, across all the parts."""
    part: str
    message: bytes


class CueList:
    """A song's messages in order, as columns that another process hands over in a millisecond."""

    def __init__(self, performance: Performance, spares: Iterable[PerformedPart] = ()) -> None:
        """`spares` are parts that the performance lacks, but that may be cut in."""
        self.song = replace(performance, tracks=())
        """All but the tracks: tempos, bars, sections and chords."""
        self.parts: tuple[PerformedPart, ...] = (*parts_of(performance), *spares)
        self.hook = statements_in(performance)
        cues = list(merge(*map(_cues_of, performance.tracks), key=_order))
        self._columns = tuple([cue[field] for cue in cues] for field in range(len(Cue._fields)))
        self._note_ends = _note_ends(cues)
        self._longest = max((end - cues[at].tick for at, end in self._note_ends.items()), default=0)
        self._settings: dict[bytes | int, list[int]] = {}
        for index, cue in enumerate(cues):
            if (name := _setting_name(index, cue)) is not None:
                self._settings.setdefault(name, []).append(index)

    def __len__(self) -> int:
        return len(self._columns[0])

    def __getitem__(self, index: int) -> Cue:
        return Cue._make([column[index] for column in self._columns])

    def sounds_like(self, other: CueList) -> bool:
        """Say whether both hold the same messages at the same ticks."""
        return self._columns == other._columns

    def index_at(self, tick: float) -> int:
        """Return the index of the first cue at or after a tick."""
        return bisect_left(self._columns[0], tick)

    def settings_before(self, tick: int) -> list[Cue]:
        """List the programs and controllers in force before a tick, to send when starting there."""
        first = self.index_at(tick)
        latest = (
            indices[bisect_left(indices, first) - 1]
            for indices in self._settings.values()
            if indices[0] < first
        )
        return [self[index] for index in sorted(latest)]

    def settings_at(self, tick: int) -> list[Cue]:
        """Return the settings that go before the notes of this very tick."""
        here = (self[index] for index in range(self.index_at(tick), self.index_at(tick + 1)))
        return [cue for cue in here if cue.rank == SETTINGS]

    def settings_to_undo(self, tick: int, coming_from: int) -> list[Cue]:
        """After a jump back, what takes back a fade that has not begun at this tick."""
        known = {cue.message[:2] for cue in self.settings_before(tick + 1)}
        return [
            cue._replace(message=cue.message[:2] + bytes((_UNTOUCHED[Controller(cue.message[1])],)))
            for cue in self.settings_before(coming_from)
            if messages.kind_of(cue.message) == messages.CONTROL
            and cue.message[1] in _UNTOUCHED
            and cue.message[:2] not in known
        ]

    def melody(self) -> list[tuple[Cue, int]]:
        """List the start of each of the melody's notes, with the tick at which it ends."""
        parts = melody_parts(self.parts)
        notes = ((self[index], end) for index, end in self._note_ends.items())
        return [(cue, end) for cue, end in notes if cue.part in parts]

    def held_at(self, tick: int) -> list[Cue]:
        """List the starts of the notes that sound on from before a tick, for an eighth or more."""
        enough = tick + self.song.resolution // 2
        earlier = range(self.index_at(enough - self._longest), self.index_at(tick))
        return [self[index] for index in earlier if self._note_ends.get(index, 0) >= enough]


class Cursor:
    """Reads a cue list on from a tick, with any notes that are cut in for the written ones."""

    def __init__(self, cues: CueList, tick: int) -> None:
        self._cues = cues
        self._index = cues.index_at(tick)
        self._cut_in: deque[Cue] = deque()
        self._cut_until: dict[str, int] = {}
        """By part: the tick before which its written notes do not start."""
        self._left_out: set[_NoteName] = set()
        """The written notes that did not start, and whose ends are still to come."""
        self.next: Cue | None = None
        self._look()

    def advance(self) -> None:
        """Move on, so that `next` is the cue after. It is None at the end."""
        if self._cut_in and self.next is self._cut_in[0]:
            self._cut_in.popleft()
        else:
            self._index += 1
        self._look()

    def cut_in(self, tracks: Iterable[Track], parts: Iterable[str], until: int) -> None:
        """Play tracks in place of the notes that these parts have yet to start before a tick."""
        self._cut_until |= dict.fromkeys(parts, until)
        self._cut_in = deque(merge(self._cut_in, *map(_cues_of, tracks), key=_order))
        self._look()

    def cut_off(self, parts: Collection[str], tick: int) -> None:
        """End at a tick whatever was cut in for these parts."""
        kept, dropped = [], set()
        for cue in self._cut_in:
            if cue.tick < tick or cue.part not in parts or not messages.is_note(cue.message):
                kept.append(cue)
            elif messages.starts_note(cue.message):
                dropped.add(_note_name(cue))
            elif _note_name(cue) in dropped:
                dropped.remove(_note_name(cue))
            else:
                kept.append(cue._replace(tick=tick, rank=ENDS))
        self._cut_in = deque(sorted(kept, key=_order))
        self._look()

    def held_at(self, tick: int) -> list[Cue]:
        """List the written notes that sound on from before a tick, but for parts that are cut."""
        held = self._cues.held_at(tick)
        return [cue for cue in held if self._cut_until.get(cue.part, 0) <= tick]

    def _look(self) -> None:
        written = None
        while written is None and self._index < len(self._cues):
            written = self._cues[self._index]
            if self._leaves_out(written):
                written, self._index = None, self._index + 1
        if self._cut_in and (written is None or _order(self._cut_in[0]) <= _order(written)):
            self.next = self._cut_in[0]
        else:
            self.next = written

    def _leaves_out(self, cue: Cue) -> bool:
        if cue.part not in self._cut_until:
            return False
        if messages.ends_note(cue.message):
            was_left_out = _note_name(cue) in self._left_out
            self._left_out.discard(_note_name(cue))
            return was_left_out
        if cue.tick >= self._cut_until[cue.part]:
            return False
        if messages.starts_note(cue.message):
            self._left_out.add(_note_name(cue))
            return True
        return _colours_a_note(cue.message)


def _order(cue: Cue) -> tuple[int, int]:
    return cue.tick, cue.rank


def _note_name(cue: Cue) -> _NoteName:
    return cue.part, cue.message[0] & 0x0F, cue.message[1]


def _colours_a_note(message: bytes) -> bool:
    """Tell whether a message starts a bend or a vibrato, which belongs to a written note."""
    if messages.kind_of(message) == messages.BEND:
        return message != messages.bend(message[0] & 0x0F)
    is_control = messages.kind_of(message) == messages.CONTROL
    return is_control and message[1] == Controller.MODULATION and message[2] > 0


def _cues_of(track: Track) -> Iterator[Cue]:
    last_tick, rank = -1, ENDS
    for tick, message in track.events:
        own = SETTINGS
        if messages.starts_note(message):
            own = STARTS
        elif messages.ends_note(message):
            own = ENDS
        # A track keeps its own order, or a note of no length would end before it starts.
        rank = max(rank, own) if tick == last_tick else own
        last_tick = tick
        yield Cue(tick, rank, track.name, message)


def _note_ends(cues: Iterable[Cue]) -> dict[int, int]:
    """The tick at which each pitched note ends, by the index of its start."""
    ends = {}
    waiting: dict[tuple[str, int | None, int], list[int]] = {}
    for index, (tick, _, part, message) in enumerate(cues):
        channel = messages.channel_of(message)
        if messages.is_note(message) and channel != messages.DRUM_CHANNEL:
            starts = waiting.setdefault((part, channel, message[1]), [])
            if messages.starts_note(message):
                starts.append(index)
            elif starts:
                ends[starts.pop(0)] = tick
    return ends


def _setting_name(index: int, cue: Cue) -> bytes | int | None:
    """Messages of one name replace each other. None is for those that leave nothing in force."""
    message = cue.message
    kind = messages.kind_of(message)
    if kind == messages.CONTROL:
        # Some only mean something in their order, like a bank and the program after it.
        return index if message[1] in PARAMETERS or message[1] in BANKS else message[:2]
    if kind in (messages.PROGRAM, messages.BEND, messages.PRESSURE):
        return message[:1]
    return index if message[0] == messages.SYSEX else None
