"""`companion ports`"""

import sys
from contextlib import closing

import click

from companion.playback import remembered
from companion.playback.destination import usual_ports
from companion.playback.routing import Wiring
from companion.terminal import say
from companion.terminal.playback.port_list import port_list, usual_output
from companion.terminal.playback.signals import signals_posted_to
from generators.music.messages import CHANNELS
from generators.music.meter import HALF, QUARTER, Meter
from generators.music.performance import MeterChange, Performance, PlayedNote, TempoChange, Track
from generators.music.typed_text import printable
from midi_out.live.cues import CueList
from midi_out.live.mixer import Mixer
from midi_out.live.pacing import SystemClock
from midi_out.live.transport import Transport
from midi_out.ports.devices import open_port, survey
from midi_out.ports.names import Port, find_port

_MIDDLE_C = 60


@click.command()
@click.option("--test", metavar="NAME", help="Send one note to this port.")
@click.option(
    "--channel", metavar="N", type=click.IntRange(1, CHANNELS), help="The test note's channel."
)
@click.option("--forget", is_flag=True, help="Stop using the port or routes you last named.")
def ports(test: str | None, channel: int | None, forget: bool) -> None:
    """List the MIDI ports, or send a test note to one.

    \b
    Examples:
      companion ports
      companion ports --test minilogue --channel 2
    """
    if channel and test is None:
        raise click.UsageError("--channel is for the test note. Add --test NAME.")
    found = survey()
    tested = None if test is None else find_port(test, found.ports)
    if forget:
        remembered.remember_port(None)
        remembered.remember_routes(())
        say("No port or route is remembered now.")
    if tested:
        _send_test_note(tested, channel or 1)
        return
    usual = usual_ports(found.ports, Wiring())
    first = usual[0][0] if usual else None
    lines = [
        *port_list(found, survey(inputs=True), sys.platform),
        "",
        *usual_output(found, remembered.last_port(), first, remembered.last_routes()),
    ]
    say("\n".join(lines))


def _send_test_note(port: Port, channel: int) -> None:
    track = Track.of("Test", [PlayedNote(0, HALF, _MIDDLE_C, 96, channel - 1)])
    tempo, meter = TempoChange.from_bpm(0, 120), MeterChange(0, Meter())
    note = Performance("Test", QUARTER, HALF, (tempo,), (meter,), (track,))
    output = open_port(port)
    clock = SystemClock()
    transport = Transport(CueList(note), Mixer.to(output, clock.now), clock)
    with signals_posted_to(transport), closing(output):
        transport.run()
    say(f"Sent middle C to {printable(port.name)}, channel {channel}.")
    say("If you heard nothing, check the synth's volume, and try its channel with --channel.")
