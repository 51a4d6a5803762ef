"""The versions of a record that a sync leaves behind, and how they become one again.

Two versions merge only if one begins with the other. Whatever is set aside goes into `kept/`.
"""

from __future__ import annotations

import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from companion.games.album.folder.machine import spare_path
from companion.games.album.record.entries import FORMAT
from companion.games.album.record.history import History
from companion.games.album.record.notation import read_line
from companion.games.album.rules.refusals import HOST_MUST_UPDATE, FileTrouble
from companion.storage.files import read_file, write_file
from companion.storage.records import LARGEST_RECORD, Record
from companion.wording import counted, listed
from generators.music.errors import CompanionError
from generators.music.typed_text import decode

RECORD = "album.txt"
KEPT = "kept"

# Dropbox, Syncthing, iCloud, OneDrive and git's merge tools all keep the start of the name.
_COPY = re.compile(r"(?i)album(?:.+\.txt|\.txt[. ](?!bak$).+)")
_FORMAT = re.compile(r"(?im)^(\s*format\s*:\s*)([0-9]{1,9})(?=\s*$)")
_GIT_MARK = re.compile(r"(?m)^(?:<{7}|>{7})(?: |$)")


@dataclass(frozen=True)
class Version:
    path: Path
    text: str
    side: str = ""
    """Which side of git's conflict marks it is, if any."""

    @property
    def name(self) -> str:
        return f"{self.path.name} ({self.side})" if self.side else self.path.name

    @cached_property
    def record(self) -> Record:
        return Record.parse(self.path, self.text)

    @cached_property
    def history(self) -> History:
        """Raises CompanionError if it is damaged."""
        return History.of(self.record)

    @cached_property
    def is_sound(self) -> bool:
        with suppress(CompanionError):
            return bool(self.history)
        return False

    @cached_property
    def album_id(self) -> str | None:
        found = re.search(r"(?im)^\s*id\s*:\s*(\w+)\s*$", self.text)
        return found[1].lower() if found else None

    @property
    def format(self) -> int:
        return int(found[2]) if (found := _FORMAT.search(self.text)) else 1

    def refuse_if_newer(self) -> None:
        """Refuse a later version's record, which must not be set aside as a damaged one."""
        if self.format > FORMAT:
            message = (
                f"{self.path} has format {self.format}, and this version reads up to {FORMAT}. "
                "Update Composition Companion to open the album."
            )
            raise CompanionError(FileTrouble(message, HOST_MUST_UPDATE))

    def begins_with(self, other: Version) -> bool:
        """Comments and spacing aside. A version that is cut short is a beginning too."""
        start = other.text.rstrip("\0\ufffd")
        if self.text.startswith(start) or _FORMAT.sub(r"\g<1>1", self.text).startswith(start):
            return True
        with suppress(CompanionError):
            same = _headers(self.record) == _headers(other.record)
            return same and self.has_moves_of(other)
        return False

    def has_moves_of(self, other: Version) -> bool:
        return self.moves_shared_with(other) == len(other.record.moves)

    def moves_shared_with(self, other: Version) -> int:
        both = list(zip(self.record.moves, other.record.moves, strict=False))
        return next((n for n, (a, b) in enumerate(both) if a.text != b.text), len(both))


def copies_in(folder: Path) -> list[Path]:
    """List the files whose names could be conflicted copies of the record."""
    with suppress(OSError):
        return sorted(p for p in folder.iterdir() if _COPY.fullmatch(p.name) and p.is_file())
    return []


def versions_in(folder: Path) -> list[Version]:
    """Read the record, then its copies. A file such as "album notes.txt" is left alone."""
    own = _read(folder / RECORD) if (folder / RECORD).exists() else []
    album_id = own[0].album_id if own else None
    copies = []
    for path in copies_in(folder):
        with suppress(CompanionError):
            copies += [
                version
                for version in _read(path)
                if (version.album_id and album_id in (None, version.album_id))
                or "conflict" in path.name.lower()
            ]
    return own + copies


def rivals(versions: list[Version]) -> list[Version]:
    """List the versions that no sound one contains. One rival alone is the merge of them all."""
    left: list[Version] = []
    for version in versions:
        version.refuse_if_newer()
        if not any(other.is_sound and other.begins_with(version) for other in left):
            left = [v for v in left if not (version.is_sound and version.begins_with(v))]
            left.append(version)
    return left


def settle_on(folder: Path, chosen: Version, versions: list[Version]) -> None:
    """Make one version the record. The order of the steps lets a kill lose nothing."""
    for version in versions:
        if version.text != chosen.text:
            keep(folder, version.text)
    if [version.text for version in versions if version.path == folder / RECORD] != [chosen.text]:
        write_file(folder / RECORD, chosen.text.encode())
    for path in {version.path for version in versions} & set(copies_in(folder)):
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise CompanionError(f"Cannot remove {path}: {error.strerror}.") from None


def keep(folder: Path, text: str) -> Path:
    """Set a version aside, named by its content, so that two machines write one file."""
    content = text.encode()
    path = folder / KEPT / f"record-{hashlib.sha256(content).hexdigest()[:12]}.txt"
    write_file(path, content)
    return path


def spare_of(folder: Path) -> Version | None:
    """Read this machine's spare copy of the record, if it has one."""
    with suppress(CompanionError):
        return _read(spare_path(folder))[0]
    return None


def lost_spare(folder: Path, record: Version) -> Version | None:
    """Return this machine's spare copy, if it has moves that the folder has silently lost."""
    spare = spare_of(folder)
    if not spare or record.text.startswith(spare.text) or spare.album_id != record.album_id:
        return None
    with suppress(CompanionError):
        kept = (version for path in (folder / KEPT).glob("*.txt") for version in _read(path))
        if record.has_moves_of(spare) or any(version.begins_with(spare) for version in kept):
            return None
    return spare if spare.is_sound else None


def moves_in_common(versions: list[Version]) -> int:
    """Count the first moves that all the sound versions have."""
    sound = [version for version in versions if version.is_sound]
    return min((one.moves_shared_with(other) for one in sound for other in sound), default=0)


def account_of(version: Version, versions: list[Version]) -> str:
    """Tell who moved in one of several versions, and when, but never what: it is secret."""
    if not version.is_sound:
        return "Damaged or still syncing, so it cannot be chosen."
    sound, shared = [other for other in versions if other.is_sound], moves_in_common(versions)
    state, record = version.history.state, version.record
    own = [read_line(line.text, state.setup) for line in record.moves[shared:]]
    facts = [f"Round {state.round}, with {counted(len(state.cards), 'card')}."]
    if state.setup.is_simulated:
        facts.append("Bots played it.")
    elif own:
        players = listed(list(dict.fromkeys(played.player for played in own)))
        facts.append(f"{counted(len(own), 'move')} more, by {players}, up to {own[-1].day}.")
    names = dict.fromkeys(name for other in sound for name in other.record.headers)
    if differ := [n for n in names if any(o.record.header(n) != record.header(n) for o in sound)]:
        facts.append(f"Its settings differ: {', '.join(differ)}.")
    return " ".join(facts)


def _headers(record: Record) -> dict[str, str]:
    return {name: line.text for name, line in record.headers.items() if name != "format"}


def _read(path: Path) -> list[Version]:
    text = decode(read_file(path, LARGEST_RECORD, "an album's record"), path)
    if not _GIT_MARK.search(text):
        return [Version(path, text)]
    upper: list[str] = []
    lower: list[str] = []
    goes_to = {"<<<<<<<": [upper], "|||||||": [], "=======": [lower], ">>>>>>>": [upper, lower]}
    sides = [upper, lower]
    for line in text.splitlines(keepends=True):
        if line[:7] in goes_to:
            sides = goes_to[line[:7]]
        else:
            for side in sides:
                side.append(line)
    return [
        Version(path, "".join(upper), "the upper side of git's marks"),
        Version(path, "".join(lower), "the lower side of git's marks"),
    ]
