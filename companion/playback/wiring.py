"""What an output is sent, as the user names it."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

from midi_out.ports.names import Port

MOST_LATENCY = 1000
"""Milliseconds. Bluetooth speakers, the slowest of all, take about 300."""


@dataclass(frozen=True)
class Wiring:
    """What an output is sent. Left open, it gets the whole band on General MIDI's terms."""

    parts: tuple[str, ...] = ()
    channel: int | None = None
    """From 1, as musicians count."""
    programs: bool | None = None
    """Whether to set the synth's sounds and levels. Left open: not on a port's chosen channel."""


@dataclass(frozen=True)
class LastPort:
    port: Port
    wiring: Wiring


class Inside(Enum):
    """The outputs that the program makes itself, by the words for them."""

    SYNTH = "synth"
    VIRTUAL = "virtual"


@dataclass(frozen=True)
class Cable:
    """One `--route`: the parts that its wiring names go to one output."""

    target: Port | Inside | str
    """A string is a port's name as it was typed."""
    wiring: Wiring
    latency: float | None = None
    """How many milliseconds late the instrument sounds."""
