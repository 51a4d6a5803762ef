"""What one machine keeps about an album, outside its folder, where no sync reaches."""

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from companion.games.album.rules.setup import Setup
from companion.storage.files import write_file
from companion.storage.locks import place_key
from companion.storage.outputs import file_name
from companion.storage.settings import settings_path
from generators.music.errors import CompanionError

FORMAT = 1


def spare_path(folder: Path) -> Path:
    """Name this machine's copy of the record, as it last wrote it."""
    return _own_file(folder, ".txt")


def private_folder(folder: Path, player: str) -> Path:
    """Name the folder for a player's sketches that are still secret from someone."""
    return _own_file(folder, "-sketches") / file_name(player)


def check_private(folder: Path, outputs: Iterable[Path], secret: str) -> None:
    """Refuse to write a secret into the album's folder. `secret` says what it is, in a sentence."""
    for output in outputs:
        real = Path(os.path.realpath(output))
        for place in (real, *real.parents):
            if os.path.exists(place) and place.samefile(folder):  # noqa: PTH110
                raise CompanionError(
                    f"{secret} The whole band could open {output}, so nothing was written. "
                    "Name a place outside the album's folder."
                )


def cache_path(key: object, suffix: str) -> Path:
    """Name the file for something that can be made again, by all that it depends on."""
    digest = hashlib.sha256(repr(key).encode(errors="replace")).hexdigest()[:24]
    if os.environ.get("COMPANION_HOME"):
        return settings_path().parent / "cache" / f"{digest}{suffix}"
    return user_cache_path("composition-companion", False) / "albums" / f"{digest}{suffix}"


def acting_player(folder: Path, setup: Setup, as_name: str | None) -> str | None:
    """Return the player named, who is then remembered, or else the one named last, if any."""
    known = _players_here(folder, setup)
    if as_name is None:
        return known[-1] if known else None
    player = setup.player(as_name)
    if known[-1:] != [player]:
        players = [name for name in known if name != player] + [player]
        text = json.dumps({"format": FORMAT, "players": players})
        with suppress(CompanionError):  # it is only a convenience
            write_file(_own_file(folder, ".json"), text.encode())
    return player


def viewer(folder: Path, setup: Setup) -> str | None:
    """Return whose secrets a board may show unasked: nobody's on a machine that players share."""
    known = _players_here(folder, setup)
    return known[0] if len(known) == 1 else None


def is_shared(folder: Path, setup: Setup) -> bool:
    """Say whether several players use this machine."""
    return len(_players_here(folder, setup)) > 1


def _players_here(folder: Path, setup: Setup) -> list[str]:
    with suppress(OSError, ValueError):
        match json.loads(_own_file(folder, ".json").read_bytes()):
            case {"players": list(names)}:
                return [name for name in names if name in setup.players]
    return []


def _own_file(folder: Path, suffix: str) -> Path:
    return settings_path().parent / "albums" / f"{place_key(folder)}{suffix}"
