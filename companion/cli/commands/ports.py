"""`companion ports`"""

import sys

import click

from companion.cli.parsed_option import WholeNumber
from companion.playback import remembered
from companion.playback.destination import usual_ports
from companion.playback.devices import send_test_note
from companion.playback.routing import Wiring
from companion.terminal import say
from companion.terminal.playback.port_list import port_list, usual_output
from companion.terminal.playback.signals import signals_posted_to
from generators.music.messages import CHANNELS
from midi_out.ports.devices import survey
from midi_out.ports.names import find_port


@click.command()
@click.option("--test", metavar="NAME", help="Send one note to this port.")
@click.option(
    "--channel", metavar="N", type=WholeNumber(1, CHANNELS), help="The test note's channel."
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
        send_test_note(tested.name, channel or 1, signals_posted_to)
        say(f"Sent middle C to {tested.name}, channel {channel or 1}.")
        say("If you heard nothing, check the synth's volume, and try its channel with --channel.")
        return
    usual = usual_ports(found.ports, Wiring())
    first = usual[0][0] if usual else None
    lines = [
        *port_list(found, survey(inputs=True), sys.platform),
        "",
        *usual_output(found, remembered.last_port(), first, remembered.last_routes()),
    ]
    say("\n".join(lines))
