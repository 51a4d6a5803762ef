"""The open outputs, and what of a song goes to each."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from companion.playback.routing import CLOCK, INPUT, OTHER_SOURCES, REST, OwnOutput, Wiring
from generators.music.messages import DRUM_CHANNEL
from midi_out.live.mixer import COUNT_IN
from midi_out.live.output import ReconnectingOutput
from midi_out.live.routes import Route
from midi_out.parts import PerformedPart, melody_parts, part_names, parts_called
from midi_out.ports.names import Port


@dataclass(frozen=True)
class OpenRoute:
    """An output, with the parts and the channel that one route gives it."""

    output: ReconnectingOutput | None
    """None for the built-in synth on a machine with no audio device."""
    target: Port | OwnOutput
    wiring: Wiring
    latency: float = 0.0
    """In seconds."""
    why: str = ""
    only: tuple[str, ...] = ()
    """Remembered with a port. A part that this song lacks is passed over."""

    @property
    def is_port(self) -> bool:
        return self.target is not OwnOutput.SYNTH

    def carries(self, word: str) -> bool:
        return word in self.wiring.parts

    def route(self, delay: float = 0.0) -> Route:
        """Return the mixer's route, held back by so many seconds."""
        channel, programs = self.wiring.channel, self.wiring.programs
        if programs is None:
            programs = not (self.is_port and channel)  # such a synth has a patch of its own
        return Route(self.output or _NOWHERE, channel and channel - 1, programs, delay)


class _Nowhere:
    def send(self, message: bytes) -> None:
        pass


_NOWHERE = _Nowhere()


@dataclass(frozen=True)
class Outputs:
    """All that is open to play on."""

    routes: tuple[OpenRoute, ...]
    """One of them carries the rest."""
    only: tuple[str, ...] = ()
    remember: Callable[[], None] = lambda: None
    """Makes this the usual wiring, if it was asked for by name."""
    notices: tuple[str, ...] = ()
    """What the user should know of the choice, such as a remembered port that is not here."""

    @property
    def devices(self) -> list[ReconnectingOutput]:
        """Each open output once. Empty if this machine cannot make a sound."""
        return list(dict.fromkeys(opened.output for opened in self.routes if opened.output))

    @property
    def latency(self) -> float:
        """Seconds from when a note is due to when it is heard, on every output alike."""
        return max((opened.latency for opened in self.routes if opened.output), default=0.0)

    @property
    def virtual_port(self) -> str | None:
        """The name of our own port, if one is open. A DAW has to be connected to it."""
        own = (o.output for o in self.routes if o.target is OwnOutput.VIRTUAL)
        return next((output.name for output in own if output), None)

    @property
    def input_route(self) -> OpenRoute:
        """Where the player's own notes sound."""
        return self._route_for(INPUT) or self._rest

    def clock_routes(self, asked: bool) -> list[Route]:
        """Return the routes that name the clock; else, if it is asked for, one to each port."""
        named = [opened for opened in self.routes if opened.carries(CLOCK)]
        routes = [opened for opened in named or (self.routes if asked else ()) if opened.is_port]
        return [
            self._route(opened) for opened in {opened.output: opened for opened in routes}.values()
        ]

    def routes_of(self, parts: Sequence[PerformedPart]) -> dict[str, list[Route]]:
        """Return the mixer's routes for each part by its name, and for the count-in."""
        routes: dict[str, list[Route]] = {}
        shares = self.shares(parts)
        for opened, names in shares:
            for name in names:
                routes.setdefault(name, []).append(self._route(opened))
        drums = {part.name for part in parts if part.is_drums}
        heard = [(opened, names) for opened, names in shares if opened.output and names]
        if counter := max(
            heard, key=lambda s: (bool(drums & {*s[1]}), not s[0].wiring.channel), default=None
        ):
            routes[COUNT_IN.name] = [self._route(counter[0])]
        return routes

    def shares(self, parts: Sequence[PerformedPart]) -> list[tuple[OpenRoute, list[str]]]:
        """Return each route with the names of its parts."""
        if chosen := parts_called(parts, self.only):
            parts = [part for part in parts if part.name in chosen]
        own = [
            parts_called(parts, (word for word in opened.wiring.parts if word not in OTHER_SOURCES))
            for opened in self.routes
        ]
        left = [part for part in parts if not any(part.name in names for names in own)]
        rest = part_names(left) if chosen else _for_one_route(left, self._rest)
        return [
            (opened, [*names, *rest] if opened is self._rest else names)
            for opened, names in zip(self.routes, own, strict=True)
        ]

    def describe(self, parts: Sequence[PerformedPart], title: str) -> str:
        """Say what goes where: '"Song" on the built-in synth', or each part with its output."""
        shares = [(opened, names) for opened, names in self.shares(parts) if names]
        whole = f'"{title}"' if title else "the song"
        has_port = any(opened.is_port for opened in self.routes)  # which carries no recording
        recordings = {part.name for part in parts if has_port and not part.channels}
        places, said = [], {""}
        for opened, names in shares or [(self.input_route, [])]:
            sent = ", ".join(name for name in names if name not in recordings)
            if what := whole if len(names) == len(part_names(parts)) else sent:
                places.append(f"{what} {_where(opened, opened.why not in said)}")
                said.add(opened.why)
        if heard := [name for _, names in shares for name in names if name in recordings]:
            places.append(f"{', '.join(heard)} on the audio device")
        return "; ".join(places)

    def close(self) -> None:
        for output in self.devices:
            output.close()

    @property
    def _rest(self) -> OpenRoute:
        return self._route_for(REST) or self.routes[-1]

    def _route_for(self, word: str) -> OpenRoute | None:
        return next((opened for opened in self.routes if opened.carries(word)), None)

    def _route(self, opened: OpenRoute) -> Route:
        return opened.route(max(0.0, self.latency - opened.latency))


def _for_one_route(parts: Sequence[PerformedPart], opened: OpenRoute) -> list[str]:
    """All the parts, unless a choice was remembered or they have to share one channel."""
    if chosen := parts_called(parts, opened.only):
        return chosen
    if (channel := opened.wiring.channel) is None:
        return part_names(parts)
    # As pitches, drums are only wrong notes.
    pitched = [part for part in parts if not part.is_drums or channel - 1 == DRUM_CHANNEL]
    return melody_parts(parts) or part_names(pitched) or part_names(parts)


def _where(opened: OpenRoute, with_reason: bool) -> str:
    if opened.output is None:
        return "unheard, since there is no audio device"
    reason = f" ({opened.why})" if with_reason else ""
    channel = f", channel {opened.wiring.channel}" if opened.wiring.channel else ""
    return f"on {opened.output.name}{reason}{channel}"
