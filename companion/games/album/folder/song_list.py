"""The pool, from a folder of demos, a plain list of titles, or a spreadsheet's CSV file."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from companion.games.album.rules.quoting import tidy
from companion.games.album.rules.setup import POOL
from companion.games.album.rules.songs import (
    LONGEST_TITLE,
    Facts,
    PoolSong,
    relative,
)
from companion.storage.files import read_file
from companion.storage.records import LARGEST_RECORD
from generators.music.errors import CompanionError
from generators.music.typed_text import decode
from midi_out.audio import RECORDING_SUFFIXES
from midi_out.smf import MIDI_SUFFIXES

DEMO_SUFFIXES = (*MIDI_SUFFIXES, *RECORDING_SUFFIXES, ".wave", ".wv")
_PROJECTS = (".band", ".logicx", ".logic")
"""Folders that a Mac shows as one file."""
_NO_DEMOS = (".asd", ".reapeaks", ".pkf", ".ini", ".db", ".txt", ".csv", ".pdf", ".jpg", ".png")
_DEEPEST = 3
_PLACEHOLDER = re.compile(r"^\.(.+)\.icloud$")
_STRAY = re.compile(r"\.(?!\.)|~\$|__MACOSX$|Icon\r$")

_COLUMNS = {
    "title": ("title", "titles", "song", "songs", "song title", "song name", "name", "track"),
    "file": ("file", "files", "file name", "filename", "path", "demo", "demo file"),
    "key": ("key",),
    "tempo": ("tempo", "bpm"),
    "meter": ("meter", "metre", "time", "time signature", "time sig"),
    "chords": ("chords", "chord chart", "chart", "progression"),
}
_DELIMITERS = ",;\t|"
_NOTHING = ("", "-", "–", "—", "?", "n/a", "#n/a", "na", "tbd", "none", "null", "unknown")
_BULLET = re.compile(r"(?:\d{1,2}[.)]|[-*•–·])(?: \[[ xX]\])? +")
_COPY = re.compile(r"(?i)\.sync-conflict-\d|\(.*conflicted copy.*\)")
_AS_DATE = re.compile(r"(?i)\d+[-. ]+[a-zä]{3}|[a-zä]{3}\w*[-. ]+\d+|\d+[-/.]\d+[-/.]\d+|\d{5}$")
_SCIENTIFIC = re.compile(r"(?i)[0-9](?:[.,][0-9]+)?e[+-]?[0-9]+")
_CHORD_WITH_M = re.compile(r"\b([A-G][#♯♭]?)M([0-9]*)\b")

_Row = tuple[int, dict[str, str]]
"""A line's number, and its cells by column."""


class Pool(NamedTuple):
    songs: tuple[PoolSong, ...]
    left_out: tuple[str, ...]
    """What a folder holds beside them, which might have been meant as demos."""
    notices: tuple[str, ...] = ()
    """How a list's chords were read, where they could mean two things."""


def read_pool(source: Path, album_folder: Path) -> Pool:
    """Read the songs of a folder or a list, with their files named from the album's folder."""
    left_out: list[str] = []
    notices: list[str] = []
    if source.is_dir():
        found, left_out = _demos(source, album_folder)
    else:
        found = _listed(source, album_folder, notices)
    if len(found) not in POOL:
        kind = " (audio, video or MIDI files)" if source.is_dir() else ""
        raise CompanionError(
            f"An album needs {POOL[0]} to {POOL[-1]} songs, and {source} has {len(found)}{kind}. "
            "Between 20 and 25 is best."
        )
    songs = tuple(PoolSong(n, "").knowing(facts) for n, facts in enumerate(found, 1))
    return Pool(songs, tuple(left_out), tuple(notices))


def _demos(folder: Path, album_folder: Path) -> tuple[list[Facts], list[str]]:
    """By their names alone. No file is opened, so none is fetched from the cloud.

    Subfolders are taken only while there are too few songs without them, since they more often
    hold stems and old takes.
    """
    songs: dict[tuple[Path, str], list[Path]] = {}
    left_out: list[Path] = []
    folders = [folder]
    for _ in range(_DEEPEST):
        paths, folders = [path for each in folders for path in _entries(each)], []
        for path in paths:
            if path.is_dir():
                if path.resolve() != album_folder.resolve():
                    (left_out if path.suffix.lower() in _PROJECTS else folders).append(path)
            elif path.suffix.lower() in DEMO_SUFFIXES:
                songs.setdefault((path.parent, tidy(path.stem).casefold()), []).append(path)
            elif path.suffix.lower() not in _NO_DEMOS:
                left_out.append(path)
        if len(songs) >= POOL[0]:
            break
    stems = Counter(stem for _, stem in songs)
    found = []
    for (place, stem), paths in songs.items():
        title = tidy(paths[0].stem)[:LONGEST_TITLE] or "Untitled"
        if stems[stem] > 1 and place != folder:
            title = tidy(f"{place.relative_to(folder).as_posix()}: {title}")
        found.append(Facts(title, tuple(relative(path, album_folder) for path in paths)))
    names = (
        p.relative_to(folder).as_posix() + ("/" if p.is_dir() else "") for p in folders + left_out
    )
    return found, list(map(tidy, names))


def _entries(folder: Path) -> list[Path]:
    """Without the strays of a system or a sync. A file that is only in iCloud counts."""
    try:
        names = {_PLACEHOLDER.sub(r"\1", path.name) for path in folder.iterdir()}
    except OSError as error:
        raise CompanionError(f"Cannot read {folder}: {error.strerror}.") from None
    paths = [folder / name for name in names if not (_STRAY.match(name) or _COPY.search(name))]
    return sorted(paths, key=lambda path: (_natural(path.stem), path.name))


def _natural(name: str) -> list[str]:
    """So that Demo 2 comes before Demo 10."""
    parts = re.split("([0-9]+)", tidy(name).casefold())
    return [part.zfill(20) if part.isdecimal() else part for part in parts]


def _listed(path: Path, album_folder: Path, notices: list[str]) -> list[Facts]:
    content = read_file(path, LARGEST_RECORD, "a list of songs")
    if content.startswith((b"PK\3\4", b"{\\rtf", b"%PDF", b"\xd0\xcf")):
        raise CompanionError(f"{path} is not plain text. Save it as CSV or as a .txt file.")
    text = decode(content, path)
    lines: dict[str, int] = {}
    songs = []
    try:
        rows = _rows(text, is_table=path.suffix.lower() in (".csv", ".tsv"))
    except CompanionError as error:
        raise CompanionError(f"{path}: {error}") from None
    for number, cells in rows:
        doubts: list[str] = []
        try:
            facts = _facts(cells, path.parent, album_folder, doubts)
            if (first := lines.setdefault(str(facts.title).casefold(), number)) != number:
                raise CompanionError(f"'{facts.title}' is on line {first} too. Rename one.")
        except CompanionError as error:
            raise CompanionError(f"{path}, line {number}: {error}") from None
        songs.append(facts)
        notices += [f"{path}, line {number}: {doubt}" for doubt in doubts]
    return songs


def _facts(
    cells: dict[str, str], list_folder: Path, album_folder: Path, doubts: list[str]
) -> Facts:
    known = {
        name: value
        for name, cell in cells.items()
        if (value := cell.strip().removeprefix("'")).lower() not in _NOTHING
    }
    file = Path(known["file"].replace("\\", "/")) if "file" in known else None
    if "overflow" in known:
        raise CompanionError("it has more cells than the heading. Put quotes round any comma.")
    if not (title := tidy(cells.get("title", "")) or (file and file.stem)):
        raise CompanionError("this song has no title. Give it one, or delete the row.")
    if _AS_DATE.match(meter := known.get("meter", "")):
        raise CompanionError(
            f"the spreadsheet has turned a meter into the date '{tidy(meter)}'. "
            "Format that column as text, and type it again, like 3/4."
        )
    is_capitals = not any(letter.islower() for letter in "".join(cells.values()))
    if is_capitals and (chord := _CHORD_WITH_M.search(known.get("chords", ""))):
        raise CompanionError(
            f"in capitals, '{chord[0]}' could be major or minor. "
            f"Write {chord[1]}maj{chord[2]} or {chord[1]}m{chord[2]}."
        )
    key, tempo, meter = (
        tidy(normalize("NFKC", known.get(name, ""))) for name in ("key", "tempo", "meter")
    )
    if _SCIENTIFIC.fullmatch(tempo):
        tempo = f"{float(tempo.replace(',', '.')):g}"
    facts = Facts(title, None, key, tempo, meter, known.get("chords")).checked(None, doubts)
    return replace(facts, files=(relative(list_folder / file, album_folder),)) if file else facts


def _rows(text: str, is_table: bool) -> list[_Row]:
    """A table is known by its heading, which may stand below a title or notes."""
    tables = [table for delimiter in _DELIMITERS if (table := _table(text, delimiter))]
    width, rows = max(tables, key=lambda table: table[0], default=(0, []))
    if width > 1:
        return rows
    if is_table:
        return _one_column(text)
    return _titles([(number, tidy(line)) for number, line in enumerate(text.split("\n"), 1)])


def _table(text: str, delimiter: str) -> tuple[int, list[_Row]] | None:
    """The rows under the heading, and how many cells that has."""
    rows = list(_cells(text, delimiter))
    for index, (_, heading) in enumerate(rows):
        columns = _columns(heading)
        if "title" in columns and sum(bool(cell.strip()) for cell in heading) > 1:
            return len(heading), [
                (
                    number,
                    {name: cells[at] for name, at in columns.items() if at < len(cells)}
                    | {"overflow": "".join(cells[len(heading) :])},
                )
                for number, cells in rows[index + 1 :]
                if _columns(cells) != columns and not _is_comment(tidy(cells[0]))
            ]
    return None


def _columns(heading: list[str]) -> dict[str, int]:
    names = [tidy(re.sub(r"\(.*\)|[_:*-]", " ", cell)).lower() for cell in heading]
    columns = {}
    for column, spellings in _COLUMNS.items():
        found = [name for name in spellings if name in names]
        if found:
            columns[column] = names.index(found[0])
    return columns


def _one_column(text: str) -> list[_Row]:
    """A CSV file of titles alone. A spreadsheet may have padded each row with empty cells."""
    lines = [line for line in text.split("\n") if line.strip()]
    delimiter = next((d for d in _DELIMITERS if all(d in line for line in lines)), "\t")
    rows = [(n, list(filter(None, map(tidy, cells)))) for n, cells in _cells(text, delimiter)]
    if any(len(cells) > 1 for _, cells in rows):
        raise CompanionError(
            "it has several columns but no heading. Add a first row such as: title,key,tempo"
        )
    return _titles([(number, "".join(cells)) for number, cells in rows])


def _titles(lines: list[tuple[int, str]]) -> list[_Row]:
    lines = [(number, line) for number, line in lines if line and not _is_comment(line)]
    if lines and "title" in _columns([lines[0][1]]):
        lines = lines[1:]
    if all(_BULLET.match(line) for _, line in lines[1:]):  # a heading may stand above them
        lines = [(n, line[bullet.end() :]) for n, line in lines if (bullet := _BULLET.match(line))]
    return [(number, {"title": line}) for number, line in lines]


def _is_comment(line: str) -> bool:
    return re.match(r"#+(?: |$)|sep=.?$|```", line) is not None


def _cells(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        yield from ((reader.line_num, cells) for cells in reader if "".join(cells).strip())
    except csv.Error:
        raise CompanionError(f"line {reader.line_num} is far too long.") from None
