"""The `kept:` header, which tells what keeping wrote from what the writer has touched since.

    kept: key G major; meter 4/4; hook 3w 4h 5q; band 1f2e3d4c D major; lines 5a9c01 ?77be20

Each of `lines` is a checksum of one header's name and text, or of a melody's last lines. One with a
`?` marks chords from a record of format 1, of which nobody knows who wrote them.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from hashlib import blake2b

from companion.storage.records import Record
from generators.compose.brief import HookNote, Value
from generators.compose.options import Kept
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.pitch import Key
from generators.songwriting.voice import parse_voice, voice_text

HEADER = "kept"
FORM_OF_FORMAT_1 = (
    "intro", "verse", "chorus", "verse", "chorus", "solo", "bridge", "trade", "chorus", "outro",
)  # fmt: skip
_VALUES = {str(value)[0]: value for value in Value}
_MOST_OWN_LINES = 200


def read_marks(record: Record, names: Iterable[str]) -> tuple[Kept, dict[str, int]]:
    """Say which of these headers are untouched, and how many first lines of a melody are not."""
    if not (text := record.header(HEADER)):
        return Kept(old=_kept_by_format_1(record)), {}
    with record.reading_header(HEADER):
        try:
            kept, sums = _parse(text)
        except CompanionError:
            raise CompanionError(
                "this line, which marks what was kept, is damaged. "
                "Delete it: the whole song then counts as your own."
            ) from None
    untouched, old, own_lines = set(), set(), {}
    for name in names:
        lines = record.header_texts(name)
        if _checksum(name, lines) in sums:
            untouched.add(name)
        elif f"?{_checksum(name, lines)}" in sums:
            old.add(name)
        else:
            starts = range(1, min(len(lines), _MOST_OWN_LINES))
            if own := next((n for n in starts if _checksum(name, lines[n:]) in sums), 0):
                own_lines[name] = own
    return replace(kept, headers=frozenset(untouched), old=frozenset(old)), own_lines


def marks_text(record: Record, kept: Kept, own_lines: Mapping[str, int]) -> str:
    """Write the marks for the record's headers as they now stand."""
    sums = [
        "?" * (name in kept.old)
        + _checksum(name, record.header_texts(name)[own_lines.get(name, 0) :])
        for name in sorted(record.headers)
        if not kept.is_own(name) or name in own_lines
    ]
    hook = " ".join(f"{note.line}{str(note.value)[0]}" for note in kept.hook or ())
    fields = {
        "key": kept.key,
        "meter": kept.meter,
        "voice": kept.voice and voice_text(kept.voice),
        "hook": None if kept.hook is None else hook or "none",
        "band": kept.seed and f"{kept.seed} {kept.home_key or ''}".strip(),
        "lines": " ".join(sums),
    }
    return "; ".join(f"{name} {value}" for name, value in fields.items() if value)


def _checksum(name: str, lines: Sequence[str]) -> str:
    text = "\n".join((name, *lines))
    return blake2b(text.encode("utf-8", "replace"), digest_size=3).hexdigest()


def _parse(text: str) -> tuple[Kept, frozenset[str]]:
    fields = dict(part.strip().partition(" ")[::2] for part in text.lower().split(";") if part)
    if fields.keys() - {"key", "meter", "voice", "hook", "band", "lines"}:
        raise CompanionError(text)
    seed, _, home = fields.get("band", "").partition(" ")
    kept = Kept(
        key=Key.parse(fields["key"]) if "key" in fields else None,
        meter=Meter.parse(fields["meter"]) if "meter" in fields else None,
        voice=parse_voice(fields["voice"]) if "voice" in fields else None,
        hook=_hook(fields["hook"]) if "hook" in fields else None,
        seed=seed,
        home_key=Key.parse(home) if home else None,
    )
    return kept, frozenset(fields.get("lines", "").split())


def _hook(text: str) -> tuple[HookNote, ...]:
    if not re.fullmatch(r"none|[1-5][whqe]( [1-5][whqe])*", text):
        raise CompanionError(text)
    return tuple(HookNote(int(n[0]), _VALUES[n[1]]) for n in text.split() if n != "none")


def _kept_by_format_1(record: Record) -> frozenset[str]:
    """The chords of a record that has every header which keeping wrote then."""
    kinds: Sequence[str] = FORM_OF_FORMAT_1
    settings = ["style", "key", "tempo", "meter"]
    if record.game == "maids":
        kinds, settings = ["solo"], settings[:-1]
    elif record.header("length"):  # a short song had fewer sections
        kinds = ["chorus", "outro"]
    whole_set = (*settings, *(f"{kind}-chords" for kind in kinds))
    if record.format > 1 or not all(map(record.header, whole_set)):
        return frozenset()
    return frozenset(filter(record.header, (f"{kind}-chords" for kind in FORM_OF_FORMAT_1)))
