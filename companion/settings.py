"""What is remembered between runs. It is only a convenience, so a damaged file counts as empty."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import Enum
from pathlib import Path
from typing import Any

from platformdirs import user_config_path

from generators.errors import CompanionError
from generators.messages import CHANNELS
from generators.typed_text import decode
from midi_out.files import read_file, write_file
from midi_out.ports.names import Port

FORMAT = 1
MOST_LATENCY = 1000
"""Milliseconds. Bluetooth speakers, the slowest of all, take about 300."""
_SIZE_LIMIT = 1 << 20
_WAVS_REMEMBERED = 100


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


def settings_path() -> Path:
    folder = os.environ.get("COMPANION_HOME") or user_config_path("composition-companion", False)
    return Path(folder).expanduser() / "settings.json"


def last_port() -> LastPort | None:
    match cable := _cable(_read().get("port")):
        case Cable(Port() as port):
            return LastPort(port, cable.wiring)
    return None


def last_cables() -> tuple[Cable, ...]:
    stored = _read().get("routes")
    cables = [_cable(item) for item in stored] if isinstance(stored, list) else []
    return tuple(filter(None, cables)) if all(cables) else ()


def remember_cables(cables: Sequence[Cable]) -> None:
    if tuple(cables) != last_cables():
        _write("routes", [_stored_cable(cable) for cable in cables])


def remember_port(last: LastPort | None) -> None:
    if last != last_port():
        _write("port", last and asdict(last.port) | asdict(last.wiring))


def is_own_wav(path: Path) -> bool:
    """Whether playback wrote this very file, and nobody has touched it since."""
    try:
        return _stamp(path) in _wavs()
    except OSError:
        return False


def remember_wav(path: Path) -> None:
    _write("wavs", [*_wavs(), _stamp(path)][-_WAVS_REMEMBERED:])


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
    stamps = _read().get("wavs")
    return stamps if isinstance(stamps, list) else []


def _stamp(path: Path) -> dict[str, object]:
    facts = path.lstat()
    return {"path": str(path.absolute()), "size": facts.st_size, "written": facts.st_mtime_ns}


def _stored() -> dict[str, Any]:
    try:
        stored = json.loads(decode(read_file(settings_path(), _SIZE_LIMIT, "a settings file")))
    except (ValueError, RecursionError):
        return {}
    return stored if isinstance(stored, dict) else {}


def _is_newer(stored: dict[str, Any]) -> bool:
    return isinstance(version := stored.get("format"), int) and version > FORMAT


def _read() -> dict[str, Any]:
    return {} if _is_newer(stored := _stored()) else stored


def _write(name: str, value: object) -> None:
    stored = _stored()
    if _is_newer(stored):
        raise CompanionError(f"{settings_path()} is from a newer version. Upgrade, or delete it.")
    text = json.dumps(stored | {"format": FORMAT, name: value}, indent=2)
    write_file(settings_path(), f"{text}\n".encode())
