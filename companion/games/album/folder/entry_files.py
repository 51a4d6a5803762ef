"""Reading the entries of a folder, whatever state a sync has left them in."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from companion.games.album.album import FETCH
from companion.games.album.record.entries import Entry, NewerFormatError
from companion.games.album.record.ledger import Ledger
from companion.wording import listed
from generators.music.errors import CompanionError
from generators.music.typed_text import printable

ENTRIES = "entries"
SIMULATED_ENTRIES = f"{ENTRIES}-simulated"
"""They count only beside the bots' record, so that no sync gives a band their ballots."""
_PLACEHOLDER = re.compile(r"\.(?P<serial>[0-9]{1,9})-(?P<kind>[a-z]+)-(?P<id>\w+)\.json\.icloud$")
"""What iCloud leaves in the place of a file that it has not downloaded."""


def read_entries(folder: Path, ledger: Ledger, is_simulated: bool) -> list[str]:
    """Add them to the ledger, and return a notice for each file that is left out."""
    entries: dict[str, Entry] = {}
    notices = []
    absent: dict[str, re.Match[str]] = {}
    for path in _files(folder, is_simulated):
        if path.endswith(".icloud"):
            if stand_in := _PLACEHOLDER.search(path):
                absent[stand_in["id"]] = stand_in
            continue
        try:
            with open(path, "rb", 0) as file:  # noqa: PTH123  (a Path for each would slow every start)
                entry = Entry.decode(file.read())
        except NewerFormatError as error:
            raise CompanionError(f"{printable(path)} {error}") from None
        except (OSError, ValueError, RecursionError):
            notices.append(
                f"{printable(path)} cannot be read, so it is left out. "
                "If it is still syncing, wait. If not, do that step again and delete the file."
            )
            continue
        if not ledger.fits(entry):
            notices.append(f"{printable(path)} is not of this album, so it is left out.")
        elif entries.setdefault(entry.id, entry) != entry:
            notices.append(
                f"{printable(path)} is a conflicted copy that differs from {entry.file_name}, "
                "so it is left out. Both are kept: delete the wrong one."
            )
    for entry in sorted(entries.values(), key=lambda e: (e.serial, e.time, e.id)):
        ledger.add(entry)
    if missing := [stand_in for key, stand_in in absent.items() if key not in entries]:
        ledger.serial = max(ledger.serial, *(int(stand_in["serial"]) for stand_in in missing))
        ledger.in_the_cloud = {stand_in["kind"] for stand_in in missing}
        kinds = listed(sorted(ledger.in_the_cloud))
        notices.append(
            f"iCloud has not brought {len(missing)} of the album's entries ({kinds}) to this "
            f"machine, so what you see here is out of date. {FETCH}"
        )
    return notices


def _files(folder: Path, is_simulated: bool) -> Iterator[str]:
    """Also from a conflicted copy of the whole folder. An original comes before its copies."""
    for directory in sorted(folder.glob(f"{ENTRIES}*")):
        if directory.name.startswith(SIMULATED_ENTRIES) and not is_simulated:
            continue
        with suppress(NotADirectoryError, FileNotFoundError):
            try:
                names = os.listdir(directory)  # noqa: PTH208
            except PermissionError as error:
                raise CompanionError(f"Cannot read {directory}: {error.strerror}.") from None
            for name in sorted(names, key=lambda name: (len(name), name)):
                if (name.endswith(".json") and name[0] not in ".~") or name.endswith(".icloud"):
                    yield f"{directory}{os.sep}{name}"
