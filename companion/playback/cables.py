"""`--route` as people type it: "hook,lead=minilogue,channel=1,latency=12"."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace

from companion.playback.wiring import MOST_LATENCY, Cable, Inside, Wiring
from companion.songs.options import parse_switch
from generators.music.errors import CompanionError
from generators.music.messages import CHANNELS
from midi_out.parts import Part, find_among
from midi_out.ports.names import Port, find_port

REST, CLOCK, INPUT = "rest", "clock", "input"
OTHER_SOURCES = (REST, CLOCK, INPUT)
"""What a route may carry besides parts: all the parts with no route, MIDI clock, the player."""

_SETTING = re.compile(r"[,;\s]\s*(\w+)\s*=\s*([^=]*?)[,;\s]*$")
_NAME_AND_CHANNEL = re.compile(r"(.+?)(?:[:,@/#]| ?\bch(?:annel)?) ?(1[0-6]|[1-9])", re.IGNORECASE)
_QUOTES = " \"'“”‘’"
_EXAMPLE = "Write it like hook=minilogue or bass=volca,channel=2,latency=10."


def part_words(*typed: str) -> tuple[str, ...]:
    return tuple(word.strip() for text in typed for word in text.split(",") if word.strip())


def check_parts(cables: Sequence[Cable], parts: Sequence[Part]) -> None:
    routed = [word for cable in cables for word in cable.wiring.parts if word not in OTHER_SOURCES]
    try:
        find_among(parts, routed)
    except CompanionError as error:
        raise CompanionError(f"{error}\nFor all that have no route, write {REST}=NAME.") from error


def parse_cable(typed: str) -> Cable:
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
            "and each port needs a --route of its own."
        )
    channel = _channel(given["channel"]) if "channel" in given else None
    programs = parse_switch(given["programs"]) if "programs" in given else None
    latency = _latency(given["latency"]) if "latency" in given else None
    inside = next((own for own in Inside if own.value == where.lower()), None)
    if inside is Inside.SYNTH and words == (CLOCK,):
        raise CompanionError("The built-in synth follows no clock. Route the clock to a MIDI port.")
    return Cable(inside or where, Wiring(words, channel, programs), latency)


def with_port_found(cable: Cable, ports: Callable[[], Sequence[Port]]) -> Cable:
    """Other programs take a channel after the port's name, so that mistake is met halfway."""
    if not isinstance(cable.target, str):
        return cable
    try:
        return replace(cable, target=find_port(cable.target, ports()))
    except CompanionError as error:
        match = _NAME_AND_CHANNEL.fullmatch(cable.target)
        if match is None or REST in cable.wiring.parts:
            raise
        meant = replace(cable, target=match[1], wiring=replace(cable.wiring, channel=int(match[2])))
        cause = str(error).splitlines()[0]
        raise CompanionError(f"{cause}\nFor a channel, write {cable_text(meant)}.") from error


def cable_text(cable: Cable) -> str:
    """As it could be typed."""
    target, wiring = cable.target, cable.wiring
    if isinstance(target, Port):
        target = target.lasting_name
    words = [f"{','.join(wiring.parts)}={target.value if isinstance(target, Inside) else target}"]
    if wiring.channel:
        words.append(f"channel={wiring.channel}")
    if cable.latency is not None:
        words.append(f"latency={cable.latency:g}")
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
