"""Choosing where the sound goes, and what of the song goes there."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from companion import settings
from companion.settings import LastPort, Wiring
from generators.errors import CompanionError
from generators.messages import DRUM_CHANNEL
from generators.performance import Performance
from midi_out import parts
from midi_out.output import NoAudioDeviceError, Output
from midi_out.ports import devices
from midi_out.ports.names import Port, evident_synth, find_again, find_port


@dataclass(frozen=True)
class Request:
    """What the user asked for. With nothing asked, the sound goes to the usual place."""

    port: str | None = None
    virtual: bool = False
    synth: bool = False
    soundfont: Path | None = None
    wiring: Wiring = field(default_factory=Wiring)


@dataclass(frozen=True)
class Destination:
    output: Output | None
    """Open, and the caller's to close. None if this machine cannot make a sound."""
    wiring: Wiring
    is_port: bool = False
    why: str = ""


def open_destination(request: Request, say: Callable[[str], None]) -> Destination:
    """What was asked for; else the port last named, an evident synth port, the built-in synth."""
    if request.virtual:
        return Destination(devices.open_virtual_port(), request.wiring, True, "a virtual port")
    if request.port is not None:
        return _open_named(find_port(request.port, devices.survey().ports), request.wiring, say)
    if not request.synth and not request.soundfont:
        for port, wiring, why in usual_ports(devices.survey().ports, request.wiring, say):
            try:
                return Destination(devices.open_port(port), wiring, True, why)
            except CompanionError as error:
                say(str(error).splitlines()[0])
    from midi_out.synth.live import open_synth

    try:
        return Destination(open_synth(request.soundfont), request.wiring)
    except NoAudioDeviceError:
        return Destination(None, request.wiring)


def fit(performance: Performance, destination: Destination) -> tuple[Performance, list[str]]:
    """The performance as this destination gets it, and the parts chosen, if not all.

    Parts remembered from another song may be missing from this one, and are passed over.
    """
    wiring = destination.wiring
    called = (name for word in wiring.parts for name in parts.parts_called(performance, word))
    names = list(dict.fromkeys(called))
    if not names and wiring.channel:
        names = parts.melody_parts(performance)
    if names:
        performance = parts.only(performance, names)
    elif wiring.channel and wiring.channel - 1 != DRUM_CHANNEL:
        pitched = parts.without_drums(performance)  # as pitches, drums are only wrong notes
        performance = pitched if parts.part_names(pitched) else performance
    if wiring.channel:
        performance = parts.on_channel(performance, wiring.channel - 1)
    has_own_patch = destination.is_port and wiring.channel is not None
    if wiring.programs is False or (wiring.programs is None and has_own_patch):
        performance = parts.without_programs(performance)
    return performance, names


def _open_named(port: Port, wiring: Wiring, say: Callable[[str], None]) -> Destination:
    output = devices.open_port(port)
    try:
        settings.remember_port(LastPort(port, wiring))
    except CompanionError as error:
        say(f"This port will not be remembered. {error}")
    return Destination(output, wiring, True)


def usual_ports(
    ports: Sequence[Port], asked: Wiring, say: Callable[[str], None]
) -> list[tuple[Port, Wiring, str]]:
    """The ports to try when none is named, best first, each with its wiring and the reason."""
    usual = []
    if last := settings.last_port():
        if port := find_again(last.port, ports):
            usual.append((port, _over(last.wiring, asked), "the port you last named"))
        else:
            say(f"The port you last named, {last.port.lasting_name}, is not here.")
    # The last port is never tried again without its wiring, which may be guarding a patch.
    others = [port for port in ports if not last or port.lasting_name != last.port.lasting_name]
    if synth := evident_synth(others):
        usual.append((synth, asked, ""))
    return usual


def _over(remembered: Wiring, asked: Wiring) -> Wiring:
    return replace(
        remembered,
        parts=asked.parts or remembered.parts,
        channel=asked.channel or remembered.channel,
        programs=remembered.programs if asked.programs is None else asked.programs,
    )
