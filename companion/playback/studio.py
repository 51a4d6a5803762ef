"""The open outputs, and what of a song goes to each."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from companion.playback.cables import CLOCK, INPUT, OTHER_SOURCES, REST
from companion.playback.wiring import Inside, Wiring
from generators.music.messages import DRUM_CHANNEL
from midi_out.live.mixer import COUNT_IN
from midi_out.live.plug import Plug
from midi_out.live.routes import Route
from midi_out.parts import Part, melody_parts, part_names, parts_called
from midi_out.ports.names import Port


@dataclass(frozen=True)
class Line:
    """An output, with the parts and the channel that one route gives it."""

    plug: Plug | None
    """None for the built-in synth on a machine with no audio device."""
    target: Port | Inside
    wiring: Wiring
    latency: float = 0.0
    """In seconds."""
    why: str = ""
    only: tuple[str, ...] = ()
    """Remembered with a port. A part that this song lacks is passed over."""

    @property
    def is_port(self) -> bool:
        return self.target is not Inside.SYNTH

    def carries(self, word: str) -> bool:
        return word in self.wiring.parts

    def route(self, delay: float = 0.0) -> Route:
        channel, programs = self.wiring.channel, self.wiring.programs
        if programs is None:
            programs = not (self.is_port and channel)  # such a synth has a patch of its own
        return Route(self.plug or _NOWHERE, channel and channel - 1, programs, delay)


class _Nowhere:
    def send(self, message: bytes) -> None:
        pass


_NOWHERE = _Nowhere()


@dataclass(frozen=True)
class Studio:
    lines: tuple[Line, ...]
    """One of them carries the rest."""
    only: tuple[str, ...] = ()
    remember: Callable[[], None] = lambda: None
    """Makes this the usual wiring, if it was asked for by name."""

    @property
    def plugs(self) -> list[Plug]:
        return list(dict.fromkeys(line.plug for line in self.lines if line.plug))

    @property
    def latency(self) -> float:
        """Seconds from when a note is due to when it is heard, on every output alike."""
        return max((line.latency for line in self.lines if line.plug), default=0.0)

    @property
    def input_line(self) -> Line:
        return self._line_for(INPUT) or self._rest

    def clock_routes(self, asked: bool) -> list[Route]:
        """The routes that name the clock; else, if it is asked for, one to each port."""
        named = [line for line in self.lines if line.carries(CLOCK)]
        lines = [line for line in named or (self.lines if asked else ()) if line.is_port]
        return [self._route(line) for line in {line.plug: line for line in lines}.values()]

    def patching(self, parts: Sequence[Part]) -> dict[str, list[Route]]:
        routes: dict[str, list[Route]] = {}
        shares = self.shares(parts)
        for line, names in shares:
            for name in names:
                routes.setdefault(name, []).append(self._route(line))
        drums = {part.name for part in parts if part.is_drums}
        heard = [(line, names) for line, names in shares if line.plug and names]
        if counter := max(
            heard, key=lambda s: (bool(drums & {*s[1]}), not s[0].wiring.channel), default=None
        ):
            routes[COUNT_IN.name] = [self._route(counter[0])]
        return routes

    def shares(self, parts: Sequence[Part]) -> list[tuple[Line, list[str]]]:
        """Each line with the names of its parts."""
        if chosen := parts_called(parts, self.only):
            parts = [part for part in parts if part.name in chosen]
        own = [
            parts_called(parts, (word for word in line.wiring.parts if word not in OTHER_SOURCES))
            for line in self.lines
        ]
        left = [part for part in parts if not any(part.name in names for names in own)]
        rest = part_names(left) if chosen else _for_one_line(left, self._rest)
        return [
            (line, [*names, *rest] if line is self._rest else names)
            for line, names in zip(self.lines, own, strict=True)
        ]

    def close(self) -> None:
        for plug in self.plugs:
            plug.close()

    @property
    def _rest(self) -> Line:
        return self._line_for(REST) or self.lines[-1]

    def _line_for(self, word: str) -> Line | None:
        return next((line for line in self.lines if line.carries(word)), None)

    def _route(self, line: Line) -> Route:
        return line.route(max(0.0, self.latency - line.latency))


def _for_one_line(parts: Sequence[Part], line: Line) -> list[str]:
    """All the parts, unless a choice was remembered or they have to share one channel."""
    if chosen := parts_called(parts, line.only):
        return chosen
    if (channel := line.wiring.channel) is None:
        return part_names(parts)
    # As pitches, drums are only wrong notes.
    pitched = [part for part in parts if not part.is_drums or channel - 1 == DRUM_CHANNEL]
    return melody_parts(parts) or part_names(pitched) or part_names(parts)
