"""The port, the routes and the WAV files that playback remembers between runs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from companion.playback.routing import MOST_LATENCY, LastPort, OwnOutput, RouteSpec, Wiring
from companion.storage import settings
from generators.music.messages import CHANNELS
from midi_out.ports.names import Port

_WAVS_REMEMBERED = 100


def last_port() -> LastPort | None:
    """Return the port that was last named alone. None if there is none, or it is damaged."""
    match route := _route(settings.read("port")):
        case RouteSpec(Port() as port):
            return LastPort(port, route.wiring)
    return None


def last_routes() -> tuple[RouteSpec, ...]:
    """Return the routes that were last given. None of them count if one is damaged."""
    stored = settings.read("routes")
    routes = [_route(item) for item in stored] if isinstance(stored, list) else []
    return tuple(filter(None, routes)) if all(routes) else ()


def remember_routes(routes: Sequence[RouteSpec]) -> None:
    """Store the routes as the usual ones."""
    if tuple(routes) != last_routes():
        settings.write("routes", [_stored_route(route) for route in routes])


def remember_port(last: LastPort | None) -> None:
    """Store a port as the usual one, or with None forget it."""
    if last != last_port():
        settings.write("port", last and asdict(last.port) | asdict(last.wiring))


def is_own_wav(path: Path) -> bool:
    """Say whether playback wrote this very file, and nobody has touched it since."""
    try:
        return _stamp(path) in _wavs()
    except OSError:
        return False


def remember_wav(path: Path) -> None:
    """Note that playback wrote this file, and so may replace it."""
    settings.write("wavs", [*_wavs(), _stamp(path)][-_WAVS_REMEMBERED:])


def _route(stored: object) -> RouteSpec | None:
    if not isinstance(stored, dict):
        return None
    target: Port | OwnOutput
    match stored:
        case {"name": str(name), "system": str(system)}:
            target = Port(name, system)
        case {"name": "synth" | "virtual" as word}:
            target = OwnOutput(word)
        case _:
            return None
    match {"latency": None, **stored}:
        case {
            "parts": list(parts),
            "channel": None | int() as channel,
            "programs": None | bool() as programs,
            "latency": None | int() | float() as latency,
        } if (channel is None or 1 <= channel <= CHANNELS) and abs(latency or 0) <= MOST_LATENCY:
            return RouteSpec(target, Wiring(tuple(map(str, parts)), channel, programs), latency)
    return None


def _stored_route(route: RouteSpec) -> dict[str, object]:
    target = route.target
    assert not isinstance(target, str), "only a port that was found is remembered"
    where = asdict(target) if isinstance(target, Port) else {"name": target.value}
    return where | asdict(route.wiring) | {"latency": route.latency}


def _wavs() -> list[object]:
    stamps = settings.read("wavs")
    return stamps if isinstance(stamps, list) else []


def _stamp(path: Path) -> dict[str, object]:
    facts = path.lstat()
    return {"path": str(path.absolute()), "size": facts.st_size, "written": facts.st_mtime_ns}
