"""Reading the entries of a folder, whatever state a sync has left them in."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from companion.games.album.album import FETCH
from companion.games.album.record.entries import Entry, NewerFormatError
from companion.games.album.record.ledger import Ledger
from companion.games.album.rules.refusals import HOST_MUST_UPDATE, FileTrouble
from companion.wording import listed
from generators.music.errors import CompanionError
from generators.music.typed_text import printable

ENTRIES = "entries"
SIMULATED_ENTRIES = f"{ENTRIES}-simulated"
"""They count only beside the bots' record, so that no sync gives a band their ballots."""
MARKS = "marks"
"""Holds each `Look`. Older versions never open it, so a mark moves no album to a new format."""
_NAME = re.compile(r"\.?(?P<serial>[0-9]{1,9})-(?P<kind>[a-z]+)-(?P<id>[0-9a-f]+)")
"""How an entry's file name begins, also that of iCloud's stand-in for one."""


def read_entries(folder: Path, ledger: Ledger, is_simulated: bool) -> list[str]:
    """Add them to the ledger, and return a notice for each file that is left out.

    A file that cannot be read still tells by its name what was done, so the ledger can wait for it.
    """
    entries: dict[str, Entry] = {}
    notices: list[str] = []
    in_the_cloud, torn = [], []
    for path in _files(folder, is_simulated):
        if path.endswith(".icloud"):
            in_the_cloud.append(path)
            continue
        try:
            with open(path, "rb", 0) as file:  # noqa: PTH123  (a Path for each would slow every start)
                entry = Entry.decode(file.read())
        except NewerFormatError as error:
            raise CompanionError(
                FileTrouble(f"{printable(path)} {error}", HOST_MUST_UPDATE)
            ) from None
        except OSError:  # from macOS 14 on, a file that is only in iCloud has its usual name
            in_the_cloud.append(path)
        except (ValueError, RecursionError):
            torn.append(path)
        else:
            if not ledger.fits(entry):
                notices.append(_stray(path))
            elif entries.setdefault(entry.id, entry) != entry:
                notices.append(_differing(path, entry))
    for entry in sorted(entries.values(), key=lambda e: (e.serial, e.time, e.id)):
        ledger.add(entry)
    if kinds := _await(in_the_cloud, entries, ledger):
        notices.append(_not_fetched(kinds))
    _await(torn, entries, ledger)
    return notices + [_torn(path) for path in torn]


def _await(paths: list[str], entries: dict[str, Entry], ledger: Ledger) -> list[str]:
    """Tell the ledger of those that no readable copy stands in for, and list each one's kind."""
    kinds = []
    for path in paths:
        name = _NAME.match(Path(path).name)
        if name and name["id"] not in entries:
            ledger.serial = max(ledger.serial, int(name["serial"]))
            kinds.append(name["kind"])
    ledger.unread.update(kinds)
    return kinds


def _not_fetched(kinds: list[str]) -> FileTrouble:
    named = listed(sorted(set(kinds)))
    return FileTrouble(
        f"iCloud or another sync has not brought {len(kinds)} of the album's entries ({named}) "
        f"to this machine, so what you see here is out of date. {FETCH}",
        f"Some of what the band did ({named}) is in the cloud, and has yet to reach the host's "
        "computer. Nothing is lost. Reload this page once the host has downloaded it.",
    )


def _torn(path: str) -> FileTrouble:
    return FileTrouble(
        f"{printable(path)} cannot be read, so whatever depends on it waits. If it is still "
        "syncing, wait. If not, copy it from a bandmate's machine, or failing that move it out "
        "of the album and do that step again.",
        "Something that a bandmate did has only half arrived on the host's computer, so whatever "
        "depends on it waits. If this stays, the host can copy the album from that bandmate.",
    )


def _stray(path: str) -> FileTrouble:
    return FileTrouble(
        f"{printable(path)} is not of this album, so it is left out.",
        "Something from another album has got into this one, and is left out.",
    )


def _differing(path: str, entry: Entry) -> FileTrouble:
    return FileTrouble(
        f"{printable(path)} is a conflicted copy that differs from {entry.file_name}, "
        "so it is left out. Both are kept: delete the wrong one.",
        f"The sync left two versions of something that {entry.player} did. The original counts. "
        f"If it is the wrong one, {entry.player} can do it again.",
    )


def _files(folder: Path, is_simulated: bool) -> Iterator[str]:
    """Also from a conflicted copy of the whole folder. An original comes before its copies."""
    for directory in [*sorted(folder.glob(f"{ENTRIES}*")), folder / MARKS]:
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
