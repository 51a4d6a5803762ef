"""The mixer: which parts sound, in which key, and where each of them goes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

from generators.music import messages
from generators.music.performance import Event, Performance, Track
from midi_out.live.cues import Cue
from midi_out.live.output import Output, Receiver
from midi_out.live.routes import DelayLine, Route
from midi_out.live.sounding import Sounding
from midi_out.live.transposing import moved_message
from midi_out.parts import PerformedPart, parts_of

COUNT_IN = PerformedPart("Count-in", frozenset(), has_notes=False)
"""The clicks. They are asked about with the song's parts, and need none of their settings."""

Router = Callable[[Sequence[PerformedPart]], Mapping[str, Sequence[Route]]]
"""Given a song's parts, the routes of each by its name. One that has none is not heard."""


class _Routing:
    """Notes go where their part goes. A setting goes to all the parts of its channel."""

    def __init__(
        self, parts: Sequence[PerformedPart], routes: Mapping[str, Sequence[Route]]
    ) -> None:
        self.of_parts = routes
        self._of_channels: dict[int | None, dict[Route, None]] = {}
        for part in parts:
            for channel in (*part.channels, None):
                own = dict.fromkeys(routes.get(part.name, ()))
                self._of_channels.setdefault(channel, {}).update(own)

    def routes(self, part: str, message: bytes) -> Collection[Route]:
        if messages.is_note(message):
            return self.of_parts.get(part, ())
        return self._of_channels.get(messages.channel_of(message), ())


class Mixer:
    """Sends each cue along its part's routes, muted and transposed, and counts what sounds."""

    def __init__(
        self, outputs: Sequence[Output], routes_of: Router, now: Callable[[], float]
    ) -> None:
        self.outputs = outputs
        self.delays = DelayLine(now)
        self.muted: frozenset[str] = frozenset()
        self.sung: Sequence[Collection[Cue]] = ()
        """For each vocal that is heard, the starts of the guide melody's notes that it sings."""
        self.transposition = 0
        self.recording: Callable[[str], Receiver] | None = None
        """Gives a recorder's track for each part. It gets what is heard, on its own channel."""
        self._router = routes_of
        self._sounding = Sounding()
        self._routing = _Routing((), {})

    @classmethod
    def to(cls, output: Output, now: Callable[[], float]) -> Mixer:
        """Everything as it is, to one output."""
        return cls([output], lambda parts: {part.name: [Route(output)] for part in parts}, now)

    def load(self, parts: Sequence[PerformedPart]) -> None:
        """Work out the routes for a song's parts."""
        self._routing = _Routing(parts, self._router([*parts, COUNT_IN]))

    def is_heard(self, part: str) -> bool:
        """Say whether a part is routed anywhere."""
        return bool(self._routing.of_parts.get(part))

    def play(self, cue: Cue, *, again: bool = False) -> None:
        """Send a cue. `again` says that it is a setting which the outputs may have already."""
        _, _, part, message = cue
        routes = self._routing.routes(part, message)
        if not routes or (part in self.muted and messages.is_note(message)):
            return
        if any(cue in notes for notes in self.sung):
            return
        if self.transposition:
            message = moved_message(message, self.transposition)
        for route in routes:
            if carried := route.carried(message):
                self._send(self.delays.entrance(route), carried, part, again)
        if self.recording:
            self._send(self.recording(part), message, part, again)

    def release(self, part: str | None = None) -> None:
        """End every sounding note, or those of one part."""
        self._sounding.release(part)

    def silence(self) -> None:
        """End every note, lift the pedal and centre the bend on each channel that was used."""
        self._sounding.silence()

    def _send(self, output: Receiver, message: bytes, part: str, again: bool) -> None:
        if not (again and self._sounding.has_had(output, message)):
            self._sounding.send(output, message, part)


def as_heard(performance: Performance, routes: Mapping[str, Sequence[Route]]) -> Performance:
    """Keep only what these routes would carry, for a renderer in place of an output."""
    patch = _Routing(parts_of(performance), routes)

    def heard(track: Track) -> Track:
        events = (
            Event(tick, carried)
            for tick, message in track.events
            for route in patch.routes(track.name, message)
            if (carried := route.carried(message))
        )
        return replace(track, events=tuple(events))

    tracks = tuple(track for track in map(heard, performance.tracks) if track.events)
    recorded = tuple(part for part in performance.recorded if routes.get(part.name))
    return replace(performance, tracks=tracks, recorded=recorded)
