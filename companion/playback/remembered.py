"""The port, the routes and the WAV files that playback remembers between runs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from companion.playback.wiring import MOST_LATENCY, Cable, Inside, LastPort, Wiring
from companion.storage import settings
from generators.music.messages import CHANNELS
from midi_out.ports.names import Port

_WAVS_REMEMBERED = 100


def last_port() -> LastPort | None:
    match cable := _cable(settings.read("port")):
        case Cable(Port() as port):
            return LastPort(port, cable.wiring)
    return None


def last_cables() -> tuple[Cable, ...]:
    stored = settings.read("routes")
    cables = [_cable(item) for item in stored] if isinstance(stored, list) else []
    return tuple(filter(None, cables)) if all(cables) else ()


def remember_cables(cables: Sequence[Cable]) -> None:
    if tuple(cables) != last_cables():
        settings.write("routes", [_stored_cable(cable) for cable in cables])


def remember_port(last: LastPort | None) -> None:
    if last != last_port():
        settings.write("port", last and asdict(last.port) | asdict(last.wiring))


def is_own_wav(path: Path) -> bool:
    """Whether playback wrote this very file, and nobody has touched it since."""
    try:
        return _stamp(path) in _wavs()
    except OSError:
        return False


def remember_wav(path: Path) -> None:
    settings.write("wavs", [*_wavs(), _stamp(path)][-_WAVS_REMEMBERED:])


def _cable(stored: object) -> Cable | None:
    if not isinstance(stored, dict):
        return None
    target: Port | Inside
    match stored:
        case {"name": str(name), "system": str(system)}:
            target = Port(name, system)
        case {"name": "synth" | "virtual" as word}:
            target = Inside(word)
        case _:
            return None
    match {"latency": None, **stored}:
        case {
            "parts": list(parts),
            "channel": None | int() as channel,
            "programs": None | bool() as programs,
            "latency": None | int() | float() as latency,
        } if (channel is None or 1 <= channel <= CHANNELS) and abs(latency or 0) <= MOST_LATENCY:
            return Cable(target, Wiring(tuple(map(str, parts)), channel, programs), latency)
    return None


def _stored_cable(cable: Cable) -> dict[str, object]:
    target = cable.target
    assert not isinstance(target, str), "only a port that was found is remembered"
    where = asdict(target) if isinstance(target, Port) else {"name": target.value}
    return where | asdict(cable.wiring) | {"latency": cable.latency}


def _wavs() -> list[object]:
    stamps = settings.read("wavs")
    return stamps if isinstance(stamps, list) else []


def _stamp(path: Path) -> dict[str, object]:
    facts = path.lstat()
    return {"path": str(path.absolute()), "size": facts.st_size, "written": facts.st_mtime_ns}
