"""Choosing where the sound goes, opening those outputs, and remembering the choice."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

from companion.playback import remembered
from companion.playback.outputs import OpenRoute, Outputs
from companion.playback.routing import (
    REST,
    LastPort,
    OwnOutput,
    RouteSpec,
    Wiring,
    route_text,
    with_port_found,
)
from generators.music.errors import CompanionError
from midi_out.live.output import NoAudioDeviceError, Output, ReconnectingOutput
from midi_out.ports import devices
from midi_out.ports.names import Port, evident_synth, find_again
from midi_out.synth import LATENCY
from midi_out.synth.live import open_synth
from midi_out.synth.soundfonts import choose_soundfont

_OWN_LATENCY = {OwnOutput.SYNTH: LATENCY}


@dataclass(frozen=True)
class OutputRequest:
    """What the user asked for. With nothing asked, the sound goes to the usual place."""

    port: str | None = None
    virtual: bool = False
    synth: bool = False
    soundfont: Path | None = None
    wiring: Wiring = field(default_factory=Wiring)
    routes: tuple[RouteSpec, ...] = ()
    is_sampled: bool = False
    """Whether a route to the synth means the best that is installed, and not the built-in one."""

    @property
    def target(self) -> OwnOutput | str | None:
        """Where the parts with no route of their own are to go."""
        if self.virtual:
            return OwnOutput.VIRTUAL
        return OwnOutput.SYNTH if self.synth or self.soundfont else self.port


def open_outputs(request: OutputRequest) -> Outputs:
    """Open what was asked for, or else the usual outputs. The caller closes them."""
    with ExitStack() as cleanup:
        opener = _Opener(request, cleanup)
        routes = opener.routes()
        opened = [opener.open(route) for route in routes]
        if not any(REST in route.wiring.parts for route in routes):
            opened.append(opener.usual_route(routes))
        cleanup.pop_all()
    remember = partial(_remember, request, routes)
    return Outputs(tuple(opened), request.wiring.parts, remember, tuple(opener.notices))


def usual_ports(ports: Sequence[Port], asked: Wiring) -> list[tuple[Port, Wiring, str]]:
    """List the ports to try when none is named, best first, each with its wiring and reason."""
    usual = []
    last = remembered.last_port()
    if last and (port := find_again(last.port, ports)):
        usual.append((port, _over(last.wiring, asked), "the port you last named"))
    # The last port is never tried again without its wiring, which may be guarding a patch.
    others = [port for port in ports if not last or port.lasting_name != last.port.lasting_name]
    if synth := evident_synth(others):
        usual.append((synth, asked, ""))
    return usual


class _Opener:
    """Opens each output once, however many routes lead to it."""

    def __init__(self, request: OutputRequest, cleanup: ExitStack) -> None:
        self.notices: list[str] = []
        self._request, self._cleanup = request, cleanup
        self._opened: dict[Port | OwnOutput, ReconnectingOutput] = {}
        self._soundfont = choose_soundfont(request.soundfont, built_in=not request.is_sampled)
        self._why = ""

    @cached_property
    def _ports(self) -> tuple[Port, ...]:
        return devices.survey().ports

    def routes(self) -> list[RouteSpec]:
        """What was asked for, with each port found; else the routes last given."""
        request = self._request
        asked = list(request.routes)
        if request.target is not None:
            if any(REST in route.wiring.parts for route in asked):
                raise CompanionError(
                    "The rest of the band has a ‹route› already. "
                    "Leave out that route, or ‹port›, ‹virtual› and ‹synth›."
                )
            asked.append(RouteSpec(request.target, replace(request.wiring, parts=(REST,))))
        if not asked:
            return self._remembered()
        return [with_port_found(route, lambda: self._ports) for route in asked]

    def open(self, route: RouteSpec) -> OpenRoute:
        target, wiring, asked = route.target, route.wiring, self._request.wiring
        assert not isinstance(target, str)
        if REST in wiring.parts:
            wiring = _over(wiring, replace(asked, parts=()))
        elif wiring.programs is None or (self._why and asked.programs is not None):
            wiring = replace(wiring, programs=asked.programs)
        try:
            output = self._open(target)
        except NoAudioDeviceError:
            if REST not in wiring.parts:
                raise
            output = None
        own = target.usual_latency if isinstance(target, Port) else _OWN_LATENCY.get(target, 0)
        latency = own if route.latency is None else route.latency
        why = self._why or ("a virtual port" if target is OwnOutput.VIRTUAL else "")
        return OpenRoute(output, target, wiring, latency / 1000, why)

    def usual_route(self, routes: Sequence[RouteSpec]) -> OpenRoute:
        """For the parts with no route: the port last named, a synth's port, our best synth."""
        asked = self._request.wiring
        if routes:
            synth = evident_synth([p for p in self._ports if all(p != c.target for c in routes)])
            choices = [(synth, asked, "")] if synth else []
        else:
            choices = usual_ports(self._ports, asked)
            if (last := remembered.last_port()) and not find_again(last.port, self._ports):
                name = last.port.lasting_name
                self.notices.append(f"The port you last named, {name}, is not here.")
        self._why = ""
        for port, wiring, why in choices:
            try:
                opened = self.open(RouteSpec(port, replace(wiring, parts=(REST,))))
                return replace(opened, only=wiring.parts, why=why)
            except CompanionError as error:
                self.notices.append(str(error).splitlines()[0])
        rest = RouteSpec(OwnOutput.SYNTH, Wiring((REST,)))
        if OwnOutput.SYNTH not in self._opened and (best := choose_soundfont()):
            self._soundfont = best
            try:
                if (opened := self.open(rest)).output:
                    return opened
            except CompanionError as error:
                self.notices.append(str(error).splitlines()[0])
            self._soundfont = None
        return self.open(rest)

    def _remembered(self) -> list[RouteSpec]:
        self._why = "the routes you last gave"
        here = []
        for route in remembered.last_routes():
            target = route.target
            if found := find_again(target, self._ports) if isinstance(target, Port) else target:
                with suppress(CompanionError):
                    assert not isinstance(found, str)
                    self._open(found)
                    here.append(replace(route, target=found))
                    continue
            gone = route_text(route)
            self.notices.append(f"The route you last gave, {gone}, leads nowhere today.")
        return here

    def _open(self, target: Port | OwnOutput) -> ReconnectingOutput:
        if target not in self._opened:
            reopen: Callable[[], Output | None]
            if isinstance(target, Port):
                output: Output = devices.open_port(target)
                reopen = partial(devices.open_again, target)
            else:
                reopen = make = partial(self._make, target)
                output = make()
            self._opened[target] = ReconnectingOutput(output, reopen, isinstance(target, Port))
            self._cleanup.callback(self._opened[target].close)
        return self._opened[target]

    def _make(self, own: OwnOutput) -> Output:
        if own is OwnOutput.VIRTUAL:
            return devices.open_virtual_port()
        return open_synth(self._soundfont)


def _remember(request: OutputRequest, routes: Sequence[RouteSpec]) -> None:
    """Routes, or a port named alone, replace whatever was named before."""
    if request.routes:
        programs = request.wiring.programs
        remembered.remember_routes(
            [replace(c, wiring=_over(Wiring(programs=programs), c.wiring)) for c in routes]
        )
    elif request.port is not None and isinstance(port := routes[0].target, Port):
        remembered.remember_port(LastPort(port, request.wiring))
        remembered.remember_routes(())


def _over(earlier: Wiring, asked: Wiring) -> Wiring:
    return Wiring(
        parts=asked.parts or earlier.parts,
        channel=asked.channel or earlier.channel,
        programs=earlier.programs if asked.programs is None else asked.programs,
    )
