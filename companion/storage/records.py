"""A game's record: header lines `name: value`, then one move a line.

A record keeps its lines as they stand, so a player's comments survive every change.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from companion.storage.files import read_file, write_file
from companion.storage.locks import locked
from generators.music.errors import CompanionError
from generators.music.typed_text import decode, printable, single_spaced

_T = TypeVar("_T")

FORMAT = 3
"""The newest that is read. A record has format 1 until it needs more."""
LARGEST_RECORD = 1 << 20

_COMMENT = re.compile(r"^\s*#.*|\s#(?:\s.*|$)")
_HEADER = re.compile(r"([A-Za-z][A-Za-z0-9 _-]{0,40}?) ?[:：] ?(.*)")
_REPEATS = ("-melody", "-lyrics", "-bass", "-original")
"""A header whose name ends so goes on, each time that it is repeated."""
_LYRICS = re.compile(r"(?i)[a-z][a-z0-9 _-]{0,33}[ _-]lyrics ?[:：]")
_LONE_HASH = re.compile(r"(?<!\S)(\\*)#(?!\S)")


class Line(NamedTuple):
    number: int
    """From 1, as an editor shows it."""
    text: str
    """Single-spaced, without its comment; of a header, the value alone."""


class _Parsed(NamedTuple):
    headers: dict[str, list[Line]]
    moves: list[Line]


class NoRecordError(CompanionError):
    """The file is something else altogether, rather than a record with a mistake in it."""


@dataclass(frozen=True)
class Record:
    path: Path
    lines: tuple[str, ...] = ()

    @classmethod
    def new(cls, path: Path, game: str) -> Record:
        return cls(path, (f"game: {game}", "format: 1"))

    @classmethod
    def load(cls, path: Path) -> Record:
        return cls.parse(path, decode(_content(path), path))

    @classmethod
    def load_or_new(cls, path: Path, game: str) -> Record:
        """The game to resume, or a new one if the file is missing or empty."""
        if is_vacant(path):
            return cls.new(path, game)
        record = cls.load(path)
        if record.game != game:
            raise CompanionError(
                f"{path} holds a game of '{record.game}', not '{game}'. Name another file."
            )
        return record

    @classmethod
    def parse(cls, path: Path, text: str) -> Record:
        """Read a record's text. Refuse what is no record, and a record of a newer format."""
        record = cls(path, tuple(text.rstrip().split("\n")))
        if "\0" in text:
            raise NoRecordError(f"{path} is not a game record: it is not plain text.")
        if "game" not in record.headers:
            raise NoRecordError(
                f"{path} is not a game record: it has no line such as 'game: notebook'."
            )
        with record.reading_header("format"):
            _check_format(record.header("format") or "1")
        record._check_repeats()
        return record

    def _check_repeats(self) -> None:
        """Refuse a header that is set twice, in two ways."""
        for name, (first, *others) in self._parsed.headers.items():
            for line in () if name.endswith(_REPEATS) else others:
                if line.text.lower() != first.text.lower():
                    way = "Keep one of the two"
                    if name.endswith("-chords"):
                        way += ", or join them with a | to have both played"
                    raise CompanionError(
                        f"{self.path}, line {line.number}: '{name}' is already set on line "
                        f"{first.number}. {way}."
                    )

    @property
    def game(self) -> str:
        return self.headers["game"].text.lower()

    @property
    def title(self) -> str:
        """The `title:` header, else the file's name made readable: "Blue Monday"."""
        words = printable(re.sub("[-_]+", " ", self.path.stem)).split()
        from_name = " ".join(word[0].upper() + word[1:] for word in words)
        return self.header("title") or from_name or "Untitled"

    @property
    def format(self) -> int:
        return int(float(self.header("format") or 1))

    @cached_property
    def headers(self) -> dict[str, Line]:
        """The first line of each, by name in lower case and with hyphens between words."""
        return {name: lines[0] for name, lines in self._parsed.headers.items()}

    @property
    def moves(self) -> list[Line]:
        return self._parsed.moves

    def header_lines(self, name: str) -> list[Line]:
        """A header's lines that are not empty. Only notes and words can have several."""
        lines = [line for line in self._parsed.headers.get(name, ()) if line.text]
        return lines if name.endswith(_REPEATS) else lines[:1]

    def header_texts(self, name: str) -> list[str]:
        """The values of those lines."""
        return [line.text for line in self.header_lines(name)]

    def header(self, name: str) -> str | None:
        """A header's value, or None if it is missing or empty."""
        line = self.headers.get(name)
        return (line.text or None) if line else None

    def setting(self, name: str, read: Callable[[str], _T], default: _T) -> _T:
        """A header's value as `read` makes it out, with any error given its line."""
        text = self.header(name)
        with self.reading_header(name):
            return read(text) if text else default

    @contextmanager
    def reading(self, line: Line) -> Iterator[None]:
        """Give any error that is raised inside the name of this file and the line's number."""
        try:
            yield
        except CompanionError as error:
            raise type(error)(f"{self.path}, line {line.number}: {error}") from None

    def reading_header(self, name: str) -> AbstractContextManager[None]:
        return self.reading(self.headers.get(name, Line(1, "")))

    def with_header(self, name: str, value: str | None) -> Record:
        """Set a header where it stands, add it after its like, or with None remove it."""
        return self.with_header_lines(name, [] if value is None else [value])

    def with_header_lines(self, name: str, values: Sequence[str]) -> Record:
        """Set a header with a line for each value. Comments stay, even where their line goes."""
        if self.header_texts(name) == list(values) and (values or name not in self.headers):
            return self
        lines, old = list(self.lines), self._parsed.headers.get(name, [])
        new = [f"{name}: {_escaped(value, name)}" for value in values]
        family = name.partition("-")[0] + "-"  # "verse-2-chords" goes with the other verse lines
        kin = [
            line for n, own in self._parsed.headers.items() if n.startswith(family) for line in own
        ]
        headers = old or kin or [line for own in self._parsed.headers.values() for line in own]
        end = max((line.number for line in headers), default=0)
        lines[end:end] = new[len(old) :]
        for index, line in reversed(list(enumerate(old))):
            comment = _comment(lines[line.number - 1])
            text = new[index] + comment if index < len(new) else comment.strip()
            lines[line.number - 1 : line.number] = [text] if text else []
        return replace(self, lines=tuple(lines))

    def with_headers_renamed(self, names: Mapping[str, str]) -> Record:
        """Give headers new names, all at once."""
        lines = list(self.lines)
        for name, new in names.items():
            for number, _ in self._parsed.headers.get(name, ()):
                value = re.split("[:：]", self.lines[number - 1], maxsplit=1)[1]
                lines[number - 1] = f"{new}:{value}"
        return replace(self, lines=tuple(lines))

    def has_comment(self, name: str) -> bool:
        """Tell whether any line of a header ends with a comment."""
        return any(_comment(self.lines[line.number - 1]) for line in self.header_lines(name))

    def with_header_as_comment(self, name: str) -> Record:
        """Turn a header's lines into comments."""
        numbers = {line.number for line in self._parsed.headers.get(name, ())}
        lines = (f"# {text}" if n in numbers else text for n, text in enumerate(self.lines, 1))
        return replace(self, lines=tuple(lines))

    def with_moves(self, *moves: str) -> Record:
        return replace(self, lines=(*self.lines, *map(_escaped, moves)))

    def cut_to(self, count: int) -> Record:
        """Keep only the first `count` moves, for an undo."""
        dropped = {line.number for line in self.moves[count:]}
        kept = (text for number, text in enumerate(self.lines, 1) if number not in dropped)
        return replace(self, lines=tuple(kept))

    @property
    def text(self) -> str:
        return "".join(f"{line}\n" for line in self.lines)

    def save(self) -> None:
        """Write the file. Hold its lock from the reading on, or another's move may be lost."""
        with locked(self.path):
            write_file(self.path, self.text.encode("utf-8", "replace"))

    @classmethod
    def update(cls, path: Path, change: Callable[[Record], Record]) -> Record:
        """Change the record as it is on disk now, while other writers wait, and return it."""
        with locked(path):
            old = cls.load(path)
            if (new := change(old)) != old:
                new.save()
            return new

    @cached_property
    def _parsed(self) -> _Parsed:
        headers: dict[str, list[Line]] = {}
        moves = []
        for number, raw in enumerate(self.lines, 1):
            text = _meaning(raw)
            if (match := _HEADER.fullmatch(text)) and not _is_players_move(match, headers):
                name = re.sub("[ _-]+", "-", match[1].lower())
                headers.setdefault(name, []).append(Line(number, match[2]))
            elif text:
                moves.append(Line(number, text))
        return _Parsed(headers, moves)


@lru_cache(maxsize=8192)  # a record is read anew after each header that is written
def _meaning(raw: str) -> str:
    text = single_spaced(raw)
    return _unescaped(printable(text.removesuffix(_comment(text))))


def _comment(line: str) -> str:
    """The comment that a line ends with. Words that are sung have none: a # in them stays."""
    found = None if _LYRICS.match(single_spaced(line)) else _COMMENT.search(line)
    return found[0] if found else ""


def _is_players_move(line: re.Match[str], headers: dict[str, list[Line]]) -> bool:
    """People write who moved as they would in a script: "Ana: 4/4 qA qB hC"."""
    players = headers["players"][-1].text if "players" in headers else ""
    return bool(players) and line[1].lower() in _movers(players) and " " in line[2]


@lru_cache(maxsize=1)
def _movers(players: str) -> frozenset[str]:
    return frozenset({"end", *(name.strip() for name in re.split("[,;]", players.lower()))})


def is_vacant(path: Path) -> bool:
    """Whether a record can be written there with nothing lost."""
    # Path.exists raises for a name that is too long; saving explains that better.
    return not os.path.exists(path) or not decode(_content(path), path).strip()  # noqa: PTH110


def _content(path: Path) -> bytes:
    return read_file(path, LARGEST_RECORD, "a game record")


def _check_format(text: str) -> None:
    if not re.fullmatch(r"0*[1-9][0-9]{0,8}(\.0*)?", text):
        raise CompanionError(f"'{text}' is not a format. Write 'format: 1'.")
    if float(text) > FORMAT:
        raise CompanionError(
            f"this record has format {text}, and this version reads up to {FORMAT}. "
            "Update Composition Companion to open it."
        )


def _escaped(text: str, header: str = "") -> str:
    r"""One line, in which a # that stands alone is written \# so that it starts no comment."""
    if header.endswith("-lyrics") and "\\#" not in text:
        return printable(text)
    return _LONE_HASH.sub(r"\\\1#", printable(text))


def _unescaped(text: str) -> str:
    return _LONE_HASH.sub(lambda match: match[0].removeprefix("\\"), text)
