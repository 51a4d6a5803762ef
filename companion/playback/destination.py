"""Choosing where the sound goes, opening those outputs, and remembering the choice."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

from companion.playback import remembered
from companion.playback.cables import REST, cable_text, with_port_found
from companion.playback.studio import Line, Studio
from companion.playback.wiring import Cable, Inside, LastPort, Wiring
from generators.music.errors import CompanionError
from midi_out.live.output import NoAudioDeviceError, Output
from midi_out.live.plug import Plug
from midi_out.ports import devices
from midi_out.ports.names import Port, evident_synth, find_again

Say = Callable[[str], None]

SYNTH_LATENCY = 20
"""Milliseconds from a message to its sound in the built-in synth: the way there, and a buffer."""


@dataclass(frozen=True)
class Request:
    """What the user asked for. With nothing asked, the sound goes to the usual place."""

    port: str | None = None
    virtual: bool = False
    synth: bool = False
    soundfont: Path | None = None
    wiring: Wiring = field(default_factory=Wiring)
    cables: tuple[Cable, ...] = ()

    @property
    def target(self) -> Inside | str | None:
        """Where the parts with no route of their own are to go."""
        if self.virtual:
            return Inside.VIRTUAL
        return Inside.SYNTH if self.synth or self.soundfont else self.port


def open_studio(request: Request, say: Say) -> Studio:
    """The caller closes it. It has no lines if this machine cannot make a sound."""
    with ExitStack() as cleanup:
        opener = _Opener(request, say, cleanup)
        cables = opener.cables()
        lines = [opener.line(cable) for cable in cables]
        if not any(REST in cable.wiring.parts for cable in cables):
            lines += opener.usual_line(cables)
        cleanup.pop_all()
    return Studio(tuple(lines), request.wiring.parts, remember=partial(_remember, request, cables))


def usual_ports(ports: Sequence[Port], asked: Wiring, say: Say) -> list[tuple[Port, Wiring, str]]:
    """The ports to try when none is named, best first, each with its wiring and the reason."""
    usual = []
    if last := remembered.last_port():
        if port := find_again(last.port, ports):
            usual.append((port, _over(last.wiring, asked), "the port you last named"))
        else:
            say(f"The port you last named, {last.port.lasting_name}, is not here.")
    # The last port is never tried again without its wiring, which may be guarding a patch.
    others = [port for port in ports if not last or port.lasting_name != last.port.lasting_name]
    if synth := evident_synth(others):
        usual.append((synth, asked, ""))
    return usual


class _Opener:
    """Opens each output once, however many routes lead to it."""

    def __init__(self, request: Request, say: Say, cleanup: ExitStack) -> None:
        self._request, self._say, self._cleanup = request, say, cleanup
        self._plugs: dict[Port | Inside, Plug] = {}
        self._why = ""

    @cached_property
    def _ports(self) -> tuple[Port, ...]:
        return devices.survey().ports

    def cables(self) -> list[Cable]:
        """What was asked for, with each port found; else the routes last given."""
        request = self._request
        asked = list(request.cables)
        if request.target is not None:
            if any(REST in cable.wiring.parts for cable in asked):
                raise CompanionError(
                    "The rest of the band has a --route already. "
                    "Leave out that route, or --port, --virtual and --synth."
                )
            asked.append(Cable(request.target, replace(request.wiring, parts=(REST,))))
        if not asked:
            return self._remembered()
        return [with_port_found(cable, lambda: self._ports) for cable in asked]

    def line(self, cable: Cable) -> Line:
        target, wiring, asked = cable.target, cable.wiring, self._request.wiring
        assert not isinstance(target, str)
        if REST in wiring.parts:
            wiring = _over(wiring, replace(asked, parts=()))
        elif wiring.programs is None or (self._why and asked.programs is not None):
            wiring = replace(wiring, programs=asked.programs)
        try:
            plug = self._plug(target)
        except NoAudioDeviceError:
            if REST not in wiring.parts:
                raise
            plug = None
        own = SYNTH_LATENCY if target is Inside.SYNTH else 0
        latency = own if cable.latency is None else cable.latency
        why = self._why or ("a virtual port" if target is Inside.VIRTUAL else "")
        return Line(plug, target, wiring, latency / 1000, why)

    def usual_line(self, cables: Sequence[Cable]) -> list[Line]:
        """For the parts with no route: the port last named, a synth's port, the built-in synth."""
        asked = self._request.wiring
        if cables:
            synth = evident_synth([p for p in self._ports if all(p != c.target for c in cables)])
            choices = [(synth, asked, "")] if synth else []
        else:
            choices = usual_ports(self._ports, asked, self._say)
        self._why = ""
        for port, wiring, why in choices:
            try:
                line = self.line(Cable(port, replace(wiring, parts=(REST,))))
                return [replace(line, only=wiring.parts, why=why)]
            except CompanionError as error:
                self._say(str(error).splitlines()[0])
        return [self.line(Cable(Inside.SYNTH, Wiring((REST,))))]

    def _remembered(self) -> list[Cable]:
        self._why = "the routes you last gave"
        here = []
        for cable in remembered.last_cables():
            target = cable.target
            if found := find_again(target, self._ports) if isinstance(target, Port) else target:
                with suppress(CompanionError):
                    assert not isinstance(found, str)
                    self._plug(found)
                    here.append(replace(cable, target=found))
                    continue
            self._say(f"The route you last gave, {cable_text(cable)}, leads nowhere today.")
        return here

    def _plug(self, target: Port | Inside) -> Plug:
        if target not in self._plugs:
            reopen: Callable[[], Output | None]
            if isinstance(target, Port):
                output: Output = devices.open_port(target)
                reopen = partial(devices.open_again, target)
            else:
                reopen = make = partial(self._make, target)
                output = make()
            self._plugs[target] = plug = Plug(output, reopen)
            self._cleanup.callback(plug.close)
        return self._plugs[target]

    def _make(self, inside: Inside) -> Output:
        if inside is Inside.VIRTUAL:
            return devices.open_virtual_port()
        from midi_out.synth.live import open_synth

        return open_synth(self._request.soundfont)


def _remember(request: Request, cables: Sequence[Cable]) -> None:
    """Routes, or a port named alone, replace whatever was named before."""
    if request.cables:
        programs = request.wiring.programs
        remembered.remember_cables(
            [replace(c, wiring=_over(Wiring(programs=programs), c.wiring)) for c in cables]
        )
    elif request.port is not None and isinstance(port := cables[0].target, Port):
        remembered.remember_port(LastPort(port, request.wiring))
        remembered.remember_cables(())


def _over(earlier: Wiring, asked: Wiring) -> Wiring:
    return Wiring(
        parts=asked.parts or earlier.parts,
        channel=asked.channel or earlier.channel,
        programs=earlier.programs if asked.programs is None else asked.programs,
    )
