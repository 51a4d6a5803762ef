"""Telling ports apart by name, although the numbers in their names change between runs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from generators.music.errors import CompanionError

WINDOWS = "winmm"
JACK = "jack"
ALSA = "alsa"

_PASSING_NUMBERS = {
    ALSA: re.compile(r" \d+:\d+$| ?\(\d+(:\d+)?\)"),  # its address, and a program's process id
    WINDOWS: re.compile(r" \d+$"),  # its place in the list
}

_SYNTH_SIGNS = (
    # Programs that play a whole General MIDI band come first.
    re.compile(r"fluid|qsynth|timidity|virtualmidisynth|omnimidi|simplesynth", re.IGNORECASE),
    re.compile(r"\bsynth\b", re.IGNORECASE),
)

_BRIDGES = ("system", "system_midi", "alsa_midi", "a2j", "midi-bridge")
"""JACK clients whose ports belong to many devices."""
_DIRECTIONS = re.compile(
    r"(?<![a-z])(?:midi)?(?:in|out|input|output|capture|playback|rx|tx|kbd/knob|sound|midi|port)"
    r"(?![a-z])|[\W_]"
)
"""What differs between the names of one device's input and output."""


@dataclass(frozen=True)
class Port:
    name: str
    system: str
    """The MIDI system that it belongs to, by RtMidi's name for it."""

    @property
    def lasting_name(self) -> str:
        """The name without the numbers that will be different tomorrow."""
        passing = _PASSING_NUMBERS.get(self.system)
        return passing.sub("", self.name) if passing else self.name

    @property
    def device(self) -> str:
        """The same for an instrument's input and its output."""
        name = self.lasting_name.casefold()
        if self.system in (ALSA, JACK):
            client = name.partition(":")[0]
            if client not in _BRIDGES:
                return client
        return _DIRECTIONS.sub("", name)

    @property
    def is_through(self) -> bool:
        """Linux has this port even when nothing is plugged in, and it makes no sound."""
        return re.search("midi[ -]through", self.name, re.IGNORECASE) is not None


def find_port(wanted: str, ports: Sequence[Port], *, inputs: bool = False) -> Port:
    """The port that a user means. An exact name beats whole words, which beat part of a word."""
    for matches in _matches(wanted, ports):
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise CompanionError(
                f"'{wanted}' fits more than one MIDI port: {_listed(matches)}.\n"
                "Give more of the name."
            )
    kind = "input" if inputs else "port"
    there = f"The {kind}s are {_listed(ports)}." if ports else f"There are no {kind}s at all."
    way_out = "Check its cable" if inputs else "Use ‹synth› for the built-in synth"
    raise CompanionError(
        f"No MIDI {kind} is called '{wanted}'. {there}\n"
        f"{way_out}, or run 'companion ports' for help."
    )


def find_again(earlier: Port, ports: Sequence[Port]) -> Port | None:
    """A port from another day, if it is here and cannot be mistaken for its twin."""
    if earlier in ports:
        return earlier
    same = [port for port in ports if port.lasting_name == earlier.lasting_name]
    return same[0] if len(same) == 1 else None


def evident_synth(ports: Sequence[Port]) -> Port | None:
    """A port that will surely make sound, and so may be used unasked."""
    for sign in _SYNTH_SIGNS:
        for port in ports:
            if sign.search(port.name) and not port.is_through:
                return port
    return None


def _matches(wanted: str, ports: Sequence[Port]) -> list[list[Port]]:
    """The ports that fit, from the closest kind of fit to the loosest."""
    typed = _folded(wanted)
    if not typed:
        return []
    words = re.compile(rf"(?<!\w){re.escape(typed)}(?!\w)")
    # A number is never cut short: "Port 1" is no part of "Port 10".
    part = re.compile(re.escape(typed) + (r"(?!\d)" if typed[-1].isdigit() else ""))
    return [
        [port for port in ports if port.name == wanted],
        [port for port in ports if typed in (_folded(port.name), _folded(port.lasting_name))],
        [port for port in ports if words.search(_folded(port.lasting_name))],
        [port for port in ports if part.search(_folded(port.name))],
        [port for port in ports if Port(wanted, port.system).lasting_name == port.lasting_name],
    ]


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())


def _listed(ports: Sequence[Port]) -> str:
    return ", ".join(f"'{port.name}'" for port in ports)
