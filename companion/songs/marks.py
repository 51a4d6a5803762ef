"""The `kept:` header: the one mark that tells what was composed from what is the writer's.

    kept: key G major; meter 4/4; hook 3w 4h 5q; band 1f2e3d4c D major; lines 5a9c01 !77be20

Each of `lines` is a checksum of a composed header's name and text, so a line becomes the writer's
by being edited. The checksum may be of a melody's last lines alone, which follow typed ones. A `!`
or `+` before it says that its lock was closed or opened, and `@2` after it that two bars are typed.

The other fields say what the song was like when it was saved. Loading compares them with the
`key`, `meter` and `voice` lines and the game's hook, to learn what has been changed since.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import NamedTuple

from companion.storage.records import Record
from generators.compose.brief import HookNote, Value
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.pitch import Key
from generators.songwriting.voice import Range, parse_voice, voice_text

HEADER = "kept"
_FIELDS = ("key", "meter", "voice", "unvoiced", "octaves", "hook", "band", "lines")
_LINE = re.compile(r"([!+]?)([0-9a-f]{6})(?:@([0-9]{1,4}))?")
_LOCKS = {"": None, "!": True, "+": False}
_VALUES = {str(value)[0]: value for value in Value}
_MOST_TYPED_LINES = 200


class Mark(NamedTuple):
    """Says of one header that it was composed, wholly or after a typed beginning."""

    locked: bool | None = None
    typed_lines: int = 0
    typed_bars: int = 0
    """Only where the typed bars do not end with a line."""


@dataclass(frozen=True)
class Marks:
    key: Key | None = None
    meter: Meter | None = None
    voice: Range | None = None
    key_before_voice: Key | None = None
    voice_octaves: int | None = None
    """None where the tune itself shows them."""
    hook: tuple[HookNote, ...] | None = None
    seed: str = ""
    home_key: Key | None = None
    composed: Mapping[str, Mark] = field(default_factory=dict)
    """By header."""

    @property
    def need_format_3(self) -> bool:
        is_new = any(m.locked is not None or m.typed_bars for m in self.composed.values())
        return is_new or self.key_before_voice is not None or self.voice_octaves is not None


def read_marks(record: Record) -> Marks | None:
    """Read the mark, and find which headers still are as it says. None if the record has none."""
    if not (text := record.header(HEADER)):
        return None
    with record.reading_header(HEADER):
        try:
            return _parsed(text, record)
        except (CompanionError, ValueError):
            raise CompanionError(
                "this line, which marks what was kept, is damaged. "
                "Delete it: the whole song then counts as your own."
            ) from None


def marks_text(marks: Marks, record: Record) -> str:
    """Write the mark for the record's headers as they now stand."""
    signs = {locked: sign for sign, locked in _LOCKS.items()}
    lines = [
        signs[mark.locked]
        + _checksum(name, record.header_texts(name)[mark.typed_lines :])
        + (f"@{mark.typed_bars}" if mark.typed_bars else "")
        for name, mark in sorted(marks.composed.items())
    ]
    hook = " ".join(f"{note.line}{str(note.value)[0]}" for note in marks.hook or ())
    values = (
        marks.key,
        marks.meter,
        marks.voice and voice_text(marks.voice),
        marks.key_before_voice,
        None if marks.voice_octaves is None else str(marks.voice_octaves),
        None if marks.hook is None else hook or "none",
        marks.seed and f"{marks.seed} {marks.home_key or ''}".strip(),
        " ".join(lines),
    )
    pairs = zip(_FIELDS, values, strict=True)
    return "; ".join(f"{name} {value}" for name, value in pairs if value)


def _checksum(name: str, lines: Sequence[str]) -> str:
    text = "\n".join((name, *lines))
    return blake2b(text.encode("utf-8", "replace"), digest_size=3).hexdigest()


def _parsed(text: str, record: Record) -> Marks:
    fields = dict(part.strip().partition(" ")[::2] for part in text.lower().split(";") if part)
    octaves = int(fields["octaves"]) if "octaves" in fields else None
    if fields.keys() - set(_FIELDS) or abs(octaves or 0) > 8:
        raise CompanionError(text)
    seed, _, home = fields.get("band", "").partition(" ")
    return Marks(
        key=Key.parse(fields["key"]) if "key" in fields else None,
        meter=Meter.parse(fields["meter"]) if "meter" in fields else None,
        voice=parse_voice(fields["voice"]) if "voice" in fields else None,
        key_before_voice=Key.parse(fields["unvoiced"]) if "unvoiced" in fields else None,
        voice_octaves=octaves,
        hook=_hook(fields["hook"]) if "hook" in fields else None,
        seed=seed,
        home_key=Key.parse(home) if home else None,
        composed=_untouched(record, fields.get("lines", "").split()),
    )


def _untouched(record: Record, words: Sequence[str]) -> dict[str, Mark]:
    matches = filter(None, map(_LINE.fullmatch, words))
    known = {match[2]: (_LOCKS[match[1]], int(match[3] or 0)) for match in matches}
    found = {}
    for name in record.headers:
        lines = record.header_texts(name)
        for typed in range(min(len(lines), _MOST_TYPED_LINES)):
            if mark := known.get(_checksum(name, lines[typed:])):
                found[name] = Mark(mark[0], typed, mark[1])
                break
    return found


def _hook(text: str) -> tuple[HookNote, ...]:
    if not re.fullmatch(r"none|[1-5][whqe]( [1-5][whqe])*", text):
        raise CompanionError(text)
    return tuple(HookNote(int(n[0]), _VALUES[n[1]]) for n in text.split() if n != "none")
