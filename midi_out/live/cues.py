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
from generators.music.messages import Controller
from generators.music.performance import Performance, Track
from midi_out.live.sounding import BANKS, PARAMETERS
from midi_out.parts import PerformedPart, parts_of

ENDS, SETTINGS, STARTS = range(3)

_UNTOUCHED = {Controller.MODULATION: 0, Controller.VOLUME: 100, Controller.EXPRESSION: 127}
"""Where General MIDI has the controllers that a song may fade without having set them first."""


class Cue(NamedTuple):
    """One message of one part, at its tick."""

    tick: int
    rank: int
    """At one tick notes end, then settings change, then notes start, across all the parts."""
    part: str
    message: bytes


class CueList:
    """A song's messages in order, as columns that another process hands over in a millisecond."""

    def __init__(self, performance: Performance) -> None:
        self.song = replace(performance, tracks=())
        """All but the tracks: tempos, bars, sections and chords."""
        self.parts: tuple[PerformedPart, ...] = parts_of(performance)
        self.hook = statements_in(performance)
        cues = list(merge(*map(_cues_of, performance.tracks), key=lambda cue: cue[:2]))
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

    def held_at(self, tick: int) -> list[Cue]:
        """List the starts of the notes that sound on from before a tick, for an eighth or more."""
        enough = tick + self.song.resolution // 2
        earlier = range(self.index_at(enough - self._longest), self.index_at(tick))
        return [self[index] for index in earlier if self._note_ends.get(index, 0) >= enough]


class Cursor:
    """Reads a cue list on from a tick."""

    def __init__(self, cues: CueList, tick: int) -> None:
        self._cues = cues
        self._index = cues.index_at(tick)
        self._cut_in: deque[Cue] = deque()
        self._cut_out: Collection[str] = ()
        self._until = 0
        self.next: Cue | None = None
        self.advance()

    def advance(self) -> None:
        """Move on, so that `next` is the cue after. It is None at the end."""
        written = None
        while written is None and self._index < len(self._cues):
            if self._is_cut_out(cue := self._cues[self._index]):
                self._index += 1
            else:
                written = cue
        if self._cut_in and (written is None or self._cut_in[0][:2] <= written[:2]):
            self.next = self._cut_in.popleft()
        else:
            self.next = written
            self._index += 1

    def cut_in(self, track: Track, parts: Collection[str], ticks: range) -> None:
        """Play a track instead of these parts' notes, from here at the start of `ticks`."""
        self._cut_in, self._cut_out, self._until = deque(_cues_of(track)), parts, ticks.stop
        self._index = self._cues.index_at(ticks.start)
        self.advance()

    def held_at(self, tick: int) -> list[Cue]:
        return [cue for cue in self._cues.held_at(tick) if not self._is_cut_out(cue)]

    def _is_cut_out(self, cue: Cue) -> bool:
        is_there = cue.tick < self._until and cue.part in self._cut_out
        return is_there and messages.is_note(cue.message)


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
