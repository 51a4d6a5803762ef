"""The demo's MIDI channels: which are free, and how each is set at a given moment."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from generators.music.messages import (
    CONTROL,
    PITCHED_CHANNELS,
    PROGRAM,
    Controller,
    channel_of,
    kind_of,
)
from generators.music.performance import Event, PlayedNote, Track
from generators.music.tuning import as_sounded, shifts_of

_AT_POWER_ON: dict[int, int] = {
    Controller.VOLUME: 100,
    Controller.EXPRESSION: 127,
    Controller.PAN: 64,
    Controller.REVERB: 40,
    Controller.RPN: 127,
    Controller.RPN_FINE: 127,
}
_PROGRAM = -1  # kept among the controllers
_USUAL_BEND_RANGE = 2


class Channels:
    """Notes and settings by channel, counted from 0. Times are in ticks."""

    def __init__(self, tracks: Iterable[Track]) -> None:
        self.notes: Counter[int] = Counter()
        self._ticks: defaultdict[int | None, list[int]] = defaultdict(list)
        self._values: defaultdict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
        self._vacated: set[int | None] = set()
        for track in tracks:
            self._vacated.add(track.file_channel)
            self.notes.update(note.channel for note in track.notes)
            for tick, message in track.events:
                self._ticks[channel_of(message)].append(tick)
                if kind_of(message) == CONTROL:
                    self._values[message[0] & 0x0F, message[1]].append((tick, message[2]))
                elif kind_of(message) == PROGRAM:
                    self._values[message[0] & 0x0F, _PROGRAM].append((tick, message[1]))
        for values in self._values.values():
            values.sort(key=lambda value: value[0])

    def least_used(self) -> int:
        """Find the pitched channel with the fewest notes, and then the fewest settings.

        One that looks free only because its kit was moved to channel 10 is not free in the file.
        """
        return min(
            PITCHED_CHANNELS,
            key=lambda channel: (
                channel in self._vacated and not self.notes[channel],
                self.notes[channel],
                len(self._ticks[channel]),
            ),
        )

    def settled(self, channel: int, by: int) -> int:
        """Find the last tick up to `by` at which the demo resets the synth or sets this channel."""
        return max((t for t in self._ticks[None] + self._ticks[channel] if t <= by), default=0)

    def value(self, channel: int, controller: int, tick: int) -> int:
        """Return a controller's value at a tick, or else what a synth starts with."""
        values = self._values.get((channel, controller), [])
        index = bisect_right(values, tick, key=lambda value: value[0])
        return values[index - 1][1] if index else _AT_POWER_ON.get(controller, 0)

    def program(self, channel: int, tick: int) -> int:
        """Return the channel's program at a tick, counted from 0."""
        return self.value(channel, _PROGRAM, tick)

    def bend_range(self, channel: int) -> int:
        """Return a channel's bend range in semitones. In doubt, the widest is safest."""
        chosen = self._values.get((channel, Controller.RPN_FINE), [])
        entered = self._values.get((channel, Controller.DATA), [])
        asks = any(value == 0 for _, value in chosen)
        return max([_USUAL_BEND_RANGE, *(value for _, value in entered if asks and value <= 24)])


def shifts_under(notes: Sequence[PlayedNote], events: Iterable[Event], quarter: int) -> list[int]:
    """Tell by how many semitones these events bend and tune each of one channel's notes."""
    own = (event for event in events if channel_of(event.message) in (notes[0].channel, None))
    shifts = shifts_of(sorted(own, key=lambda event: event.tick))
    return [as_sounded(note, shifts, quarter)[0].pitch - note.pitch for note in notes]


def keys_for(
    notes: Sequence[PlayedNote], events: Iterable[Event], quarter: int
) -> list[PlayedNote]:
    """Find the keys that sound these notes on a channel that these events bend and tune."""
    return [
        note._replace(pitch=min(max(note.pitch - shift, 0), 127))
        for note, shift in zip(notes, shifts_under(notes, events, quarter), strict=True)
    ]
