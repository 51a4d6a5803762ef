"""Listing the ports of this machine, and opening one as an output."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass

from generators.music.errors import CompanionError
from midi_out.live.output import OutputLostError
from midi_out.ports import binding
from midi_out.ports.binding import Client, MidiSystemError
from midi_out.ports.jack import ServerWatch
from midi_out.ports.names import ALSA, JACK, WINDOWS, Port, find_again

VIRTUAL_PORT_NAME = binding.CLIENT_NAME

SETTLE_SECONDS = 0.15
"""A new connection loses what is sent at once, and a closing one what was sent last."""


@dataclass(frozen=True)
class Survey:
    ports: tuple[Port, ...] = ()
    systems: tuple[str, ...] = ()
    """The MIDI systems that are running."""
    fault: str | None = None
    """Why RtMidi could not even be loaded."""


def survey(*, inputs: bool = False) -> Survey:
    """List the ports to send to, or to listen to. Without MIDI it is empty, not an error."""
    try:
        compiled = binding.systems()
    except MidiSystemError as error:
        return Survey(fault=str(error))
    ports: list[Port] = []
    running = []
    for system in compiled:
        with suppress(MidiSystemError), closing(Client(system, inputs=inputs)) as client:
            ports += [Port(name, system) for name in client.port_names() if name]
            running.append(system)
    return Survey(tuple(ports), tuple(running))


def open_port(port: Port) -> "PortOutput":
    """Open a port as an output. The caller closes it."""
    return PortOutput(Connection(connected(port), port))


def open_again(earlier: Port) -> "PortOutput | None":
    """Open a port that was lost, if it is back."""
    port = find_again(earlier, survey().ports)
    return open_port(port) if port else None


def connected(port: Port, *, inputs: bool = False) -> Client:
    """Connect a new client to a port, or raise CompanionError."""
    try:
        with _new_client(port.system, inputs=inputs) as client:
            names = client.port_names()
            if port.name not in names:
                raise MidiSystemError("it has just gone away")
            client.connect(names.index(port.name))
    except MidiSystemError as error:
        raise CompanionError(
            f"Cannot open the MIDI port '{port.name}': {error}.\n"
            "Check its cable, and close any other program that is using it."
        ) from error
    return client


def open_virtual_port() -> "PortOutput":
    """Open a port of our own, which a DAW or a synth lists among its inputs."""
    running = survey().systems
    if WINDOWS in running:
        raise CompanionError(
            "Windows has no virtual MIDI ports.\n"
            "Install a loopback driver such as loopMIDI, and name its port with ‹port›."
        )
    for system in running:
        with suppress(MidiSystemError):
            with _new_client(system) as client:
                client.offer(VIRTUAL_PORT_NAME)
            return PortOutput(Connection(client, Port(VIRTUAL_PORT_NAME, system), virtual=True))
    raise CompanionError(
        "Cannot make a virtual port: no MIDI system is running.\n"
        "Run 'companion ports' for help, or use ‹synth› for the built-in synth."
    )


class PortOutput:
    """An open port."""

    def __init__(self, connection: "Connection") -> None:
        self.name = connection.port.name
        self._connection = connection
        time.sleep(SETTLE_SECONDS)

    def send(self, message: bytes) -> None:
        try:
            self._connection.client.send(message)
        except MidiSystemError as error:
            raise OutputLostError.of(self) from error

    def is_present(self) -> bool:
        return self._connection.is_present()

    def close(self) -> None:
        time.sleep(SETTLE_SECONDS)
        self._connection.close()


class Connection:
    """A client and the port that it is connected to, either of which may go away."""

    def __init__(self, client: Client, port: Port, *, virtual: bool = False) -> None:
        self.port = port
        self._client: Client | None = client
        self._virtual = virtual
        self._server = ServerWatch() if port.system == JACK else None
        self._twins = max(1, self._count_listed(client))

    @property
    def client(self) -> Client:
        if self._client is None or (self._server and self._server.stopped):
            raise MidiSystemError("the port is closed")
        return self._client

    def is_present(self) -> bool:
        try:
            client = self.client
            # Twice, since another port's coming or going can shift the list while it is read.
            return self._virtual or self._is_listed(client) or self._is_listed(client)
        except MidiSystemError:
            return False

    def close(self) -> None:
        client, self._client = self._client, None
        if client:
            client.close()
        if self._server:
            self._server.close()

    def _is_listed(self, client: Client) -> bool:
        """Once one of two twins has gone, nothing tells which."""
        return self._count_listed(client) >= self._twins

    def _count_listed(self, client: Client) -> int:
        names, system = client.port_names(), self.port.system
        if system in (ALSA, JACK):
            return names.count(self.port.name)
        # Windows renumbers its ports when any one is unplugged, and twins come and go.
        return sum(Port(name, system).shared_name == self.port.shared_name for name in names)


@contextmanager
def _new_client(system: str, *, inputs: bool = False) -> Iterator[Client]:
    """A client that stays open unless setting it up fails."""
    client = Client(system, inputs=inputs)
    try:
        yield client
    except BaseException:
        client.close()
        raise
