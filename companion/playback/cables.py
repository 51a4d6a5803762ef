"""`--route` as people type it: "hook,lead=minilogue,channel=1,latency=12"."""

from __future__ import annotations

import re
import unicodedata

from companion.playback.wiring import MOST_LATENCY, Cable, Inside, Wiring
from companion.song_flags import parse_switch
from generators.errors import CompanionError
from generators.messages import CHANNELS
from midi_out.ports.names import Port

REST, CLOCK, INPUT = "rest", "clock", "input"
OTHER_SOURCES = (REST, CLOCK, INPUT)
"""What a route may carry besides parts: all the parts with no route, MIDI clock, the player."""

_SETTING = re.compile(r"[,;\s]\s*(\w+)\s*=\s*([^=]*?)[,;\s]*$")
_QUOTES = " \"'“”‘’"
_EXAMPLE = "Write it like hook=minilogue or bass=volca,channel=2,latency=10."


def part_words(*typed: str) -> tuple[str, ...]:
    return tuple(word.strip() for text in typed for word in text.split(",") if word.strip())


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
            f"A route has no '{unknown[0]}'. It may have a channel, a latency and programs."
        )
    channel = _channel(given["channel"]) if "channel" in given else None
    programs = parse_switch(given["programs"]) if "programs" in given else None
    latency = _latency(given["latency"]) if "latency" in given else None
    inside = next((own for own in Inside if own.value == where.lower()), None)
    return Cable(inside or where, Wiring(words, channel, programs), latency)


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
