"""Which parts go to which output, as people type it: "hook,lead=minilogue,channel=1"."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum

from companion.songs.options import parse_switch
from generators.music.errors import CompanionError
from generators.music.messages import CHANNELS
from midi_out.parts import PerformedPart, find_among, part_words
from midi_out.ports.names import Port, find_port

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
    """The port that was last named alone, and what it was sent."""

    port: Port
    wiring: Wiring


class OwnOutput(Enum):
    """The outputs that the program makes itself, by the words for them."""

    SYNTH = "synth"
    VIRTUAL = "virtual"


@dataclass(frozen=True)
class RouteSpec:
    """One route as it is asked for: the parts that its wiring names go to one output."""

    target: Port | OwnOutput | str
    """A string is a port's name as it was typed."""
    wiring: Wiring
    latency: float | None = None
    """How many milliseconds late the instrument sounds."""


REST, CLOCK, INPUT = "rest", "clock", "input"
OTHER_SOURCES = (REST, CLOCK, INPUT)
"""What a route may carry besides parts: all the parts with no route, MIDI clock, the player."""

_SETTING = re.compile(r"[,;\s]\s*(\w+)\s*=\s*([^=]*?)[,;\s]*$")
_NAME_AND_CHANNEL = re.compile(r"(.+?)(?:[:,@/#]| ?\bch(?:annel)?) ?(1[0-6]|[1-9])", re.IGNORECASE)
_QUOTES = " \"'“”‘’"
_EXAMPLE = "Write it like hook=minilogue or bass=volca,channel=2,latency=10."


def check_parts(routes: Sequence[RouteSpec], parts: Sequence[PerformedPart]) -> None:
    """Refuse a route that names a part which the song lacks."""
    routed = [word for route in routes for word in route.wiring.parts if word not in OTHER_SOURCES]
    try:
        find_among(parts, routed)
    except CompanionError as error:
        raise CompanionError(f"{error}\nFor all that have no route, write {REST}=NAME.") from error


def parse_route(typed: str) -> RouteSpec:
    """Read a route as typed. Its port is only a name, until `with_port_found`."""
    parts, _, where = typed.strip(_QUOTES).partition("=")
    given = {}
    while match := _SETTING.search(where):
        where, given[match[1].lower()] = where[: match.start()], match[2]
    where, words = where.strip(_QUOTES + ",;"), part_words(parts.casefold())
    if not where or not words:
        raise CompanionError(f"'{typed}' is not a route. {_EXAMPLE}")
    if unknown := sorted(given.keys() - {"channel", "latency", "programs"}):
        raise CompanionError(
            f"A route has no '{unknown[0]}'. It may have channel=, latency= and programs=, "
            "and each port needs a ‹route› of its own."
        )
    channel = _channel(given["channel"]) if "channel" in given else None
    programs = parse_switch(given["programs"]) if "programs" in given else None
    latency = _latency(given["latency"]) if "latency" in given else None
    own = next((own for own in OwnOutput if own.value == where.lower()), None)
    if own is OwnOutput.SYNTH and words == (CLOCK,):
        raise CompanionError("The built-in synth follows no clock. Route the clock to a MIDI port.")
    return RouteSpec(own or where, Wiring(words, channel, programs), latency)


def with_port_found(route: RouteSpec, ports: Callable[[], Sequence[Port]]) -> RouteSpec:
    """Look a route's port up. Other programs take a channel after the name: say so if that fits."""
    if not isinstance(route.target, str):
        return route
    try:
        return replace(route, target=find_port(route.target, ports()))
    except CompanionError as error:
        match = _NAME_AND_CHANNEL.fullmatch(route.target)
        if match is None or REST in route.wiring.parts:
            raise
        meant = replace(route, target=match[1], wiring=replace(route.wiring, channel=int(match[2])))
        cause = str(error).splitlines()[0]
        raise CompanionError(f"{cause}\nFor a channel, write {route_text(meant)}.") from error


def route_text(route: RouteSpec) -> str:
    """Write a route as it could be typed."""
    target, wiring = route.target, route.wiring
    if isinstance(target, Port):
        target = target.lasting_name
    words = [
        f"{','.join(wiring.parts)}={target.value if isinstance(target, OwnOutput) else target}"
    ]
    if wiring.channel:
        words.append(f"channel={wiring.channel}")
    if route.latency is not None:
        words.append(f"latency={route.latency:g}")
    if wiring.programs is not None:
        words.append(f"programs={'yes' if wiring.programs else 'no'}")
    return ",".join(words)


def _channel(text: str) -> int:
    if not re.fullmatch(r"\d{1,2}", text) or not 1 <= int(text) <= CHANNELS:
        raise CompanionError(f"'{text}' is not a channel. Give a number from 1 to {CHANNELS}.")
    return int(text)


def _latency(text: str) -> float:
    plain = unicodedata.normalize("NFKC", text).replace("−", "-").replace(",", ".").lower()
    match = re.fullmatch(r"([+-]?\d{1,4}(?:\.\d{1,6})?) ?(?:ms)?", plain)
    if not match or abs(float(match[1])) > MOST_LATENCY:
        raise CompanionError(
            f"'{text}' is not a latency. Give milliseconds, up to {MOST_LATENCY}, like 12."
        )
    return float(match[1])
