"""What this computer has to play on and to listen to, and a test note for a port."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass

from companion.playback import remembered
from companion.playback.destination import usual_ports
from companion.playback.routing import Wiring, route_text
from generators.music.meter import HALF, QUARTER, Meter
from generators.music.performance import MeterChange, Performance, PlayedNote, TempoChange, Track
from midi_out.live.cues import CueList
from midi_out.live.mixer import Mixer
from midi_out.live.pacing import SystemClock
from midi_out.live.transport import Transport
from midi_out.ports.devices import open_port, survey
from midi_out.ports.names import WINDOWS, Port, find_port
from midi_out.synth.soundfonts import choose_soundfont, how_to_get_samples, synth_name

_MIDDLE_C = 60


@dataclass(frozen=True)
class Devices:
    outputs: tuple[str, ...]
    inputs: tuple[str, ...]
    has_audio: bool
    can_be_virtual: bool
    """Whether a port can be made for a DAW to listen to."""
    sampled: str | None
    """The name of FluidSynth with its SoundFont, where they are installed."""
    usual: str | None
    """Where the sound goes if nothing is chosen. None if it would go nowhere."""
    advice: str


def find_devices() -> Devices:
    """Look at the MIDI ports and the sound card, which takes some tenths of a second."""
    from midi_out.synth.player import has_device

    found, soundfont, has_audio = survey(), choose_soundfont(), has_device()
    usual = [
        *filter(None, ["; ".join(map(route_text, remembered.last_routes()))]),
        *(port.name for port, _, _ in usual_ports(found.ports, Wiring())),
        synth_name(soundfont) if has_audio else None,
    ]
    return Devices(
        outputs=tuple(port.name for port in found.ports),
        inputs=tuple(port.name for port in survey(inputs=True).ports),
        has_audio=has_audio,
        can_be_virtual=bool(found.systems) and WINDOWS not in found.systems,
        sampled=synth_name(soundfont) if soundfont else None,
        usual=usual[0],
        advice="" if soundfont else how_to_get_samples(),
    )


def send_test_note(
    name: str,
    channel: int,
    guard: Callable[[Transport], AbstractContextManager[object]] = nullcontext,
) -> Port:
    """Play middle C for a second on a port's channel, from 1, inside `guard`. Gives the port."""
    track = Track.of("Test", [PlayedNote(0, HALF, _MIDDLE_C, 96, channel - 1)])
    tempo, meter = TempoChange.from_bpm(0, 120), MeterChange(0, Meter())
    note = Performance("Test", QUARTER, HALF, (tempo,), (meter,), (track,))
    output, clock = open_port(port := find_port(name, survey().ports)), SystemClock()
    transport = Transport(CueList(note), Mixer.to(output, clock.now), clock)
    with guard(transport), closing(output):
        transport.run()
    return port
