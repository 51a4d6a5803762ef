"""A performance as one stream of messages, which can be entered at any tick."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from heapq import merge
from typing import NamedTuple

from generators import messages
from generators.messages import Controller
from generators.performance import Performance, Track
from midi_out.sounding import BANKS

_ENDS, _SETTINGS, _STARTS = range(3)

_DATA_STEPS = (96, 97)
_SPELLED_OUT = (
    *(Controller.RPN, Controller.RPN_FINE, Controller.NRPN, Controller.NRPN_FINE),
    *(Controller.DATA, Controller.DATA_FINE, *_DATA_STEPS, *BANKS),
)
"""Controllers that only mean something in their order, like a bank and the program after it."""


class Cue(NamedTuple):
    tick: int
    rank: int
    """At one tick notes end, then settings change, then notes start, across all the parts."""
    part: int
    """The index of its track."""
    message: bytes


class CueList:
    def __init__(self, performance: Performance) -> None:
        tracks = (_cues(part, track) for part, track in enumerate(performance.tracks))
        self.cues = tuple(merge(*tracks, key=lambda cue: cue[:3]))

    def index_at(self, tick: float) -> int:
        """The first cue at or after a tick."""
        return bisect_left(self.cues, tick, key=lambda cue: cue.tick)

    def settings_before(self, index: int) -> list[Cue]:
        """What to send first when starting at a cue: the programs and controllers in force."""
        in_force: dict[bytes | int, Cue] = {}
        for place, cue in enumerate(self.cues[:index]):
            if (name := _setting_name(place, cue.message)) is not None:
                in_force.pop(name, None)  # so that it moves to the end
                in_force[name] = cue
        return list(in_force.values())


def _cues(part: int, track: Track) -> Iterator[Cue]:
    last_tick, rank = -1, _ENDS
    for tick, message in track.events:
        own = _SETTINGS
        if messages.starts_note(message):
            own = _STARTS
        elif messages.ends_note(message):
            own = _ENDS
        # A track keeps its own order, or a note of no length would end before it starts.
        rank = max(rank, own) if tick == last_tick else own
        last_tick = tick
        yield Cue(tick, rank, part, message)


def _setting_name(place: int, message: bytes) -> bytes | int | None:
    """Messages of one name replace each other. None is for those that leave nothing in force."""
    kind = messages.kind_of(message)
    if kind == messages.CONTROL:
        return place if message[1] in _SPELLED_OUT else message[:2]
    if kind in (messages.PROGRAM, messages.BEND, messages.PRESSURE):
        return message[:1]
    return place if message[0] == messages.SYSEX else None
