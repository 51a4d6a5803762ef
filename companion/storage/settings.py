"""What is remembered between runs. It is only a convenience, so a damaged file counts as empty."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

from platformdirs import user_config_path

from companion.storage.files import read_file, write_file
from companion.storage.locks import locked
from generators.music.errors import CompanionError
from generators.music.typed_text import decode

FORMAT = 1
_SIZE_LIMIT = 1 << 20


def settings_path() -> Path:
    folder = os.environ.get("COMPANION_HOME") or user_config_path("composition-companion", False)
    return Path(folder).expanduser() / "settings.json"


def read(name: str) -> object:
    return None if _is_newer(stored := _stored()) else stored.get(name)


def write(name: str, value: object) -> None:
    path = settings_path()
    with locked(path):
        stored = _stored()
        if _is_newer(stored):
            raise CompanionError(f"{path} is from a newer version. Upgrade, or delete it.")
        text = json.dumps(stored | {"format": FORMAT, name: value}, indent=2)
        write_file(path, f"{text}\n".encode())


def _stored() -> dict[str, Any]:
    try:
        stored = json.loads(
            decode(read_file(settings_path(), _SIZE_LIMIT, "a settings file"), settings_path())
        )
    except (ValueError, RecursionError):
        return {}
    return stored if isinstance(stored, dict) else {}


def _is_newer(stored: dict[str, Any]) -> bool:
    return isinstance(version := stored.get("format"), int) and version > FORMAT
