"""Headers of a record that nothing reads, which are most likely slips of the hand."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from companion.songs.headers import SONG_HEADERS, THINGS, is_style_file, section_header
from companion.songs.track_lines import is_track_header
from companion.storage.records import Record
from generators.compose.brief import SongBrief
from generators.compose.defaults import style_name
from generators.music.errors import CompanionError
from generators.music.form import KINDS, OTHER_NAMES, without_number
from generators.music.typed_text import near_words

_MOST_NOTICES = 10
_ALIKE = 0.75
"""The share of two words' letters that match, where one is a slip for the other."""
_OTHER_WORDS = {
    "words": "lyrics", "tune": "melody", "bpm": "tempo", "time": "meter", "time-signature": "meter",
    "structure": "form", "range": "voice", "composer": "author", "artist": "author", "by": "author",
    "instruments": "sounds", **OTHER_NAMES,
}  # fmt: skip
_COMMON_HEADERS = ("game", "format", "title", "seed")


def header_notices(record: Record, own: Collection[str]) -> tuple[str, ...]:
    """Warn of each header that is neither one of the game's `own` nor a song option."""
    known = [*_COMMON_HEADERS, *own, *SONG_HEADERS]
    strange = [
        (name, line)
        for name, line in record.headers.items()
        if name not in known and not section_header(name) and not is_track_header(name)
    ]
    notices = []
    for name, line in strange[:_MOST_NOTICES]:
        nearest = _nearest(name, known)
        advice = f"Did you mean '{nearest}'?" if nearest else "Start a comment with #."
        notices.append(
            f"Warning: {record.path}, line {line.number}: "
            f"'{name}' is not a setting, so it is ignored. {advice}"
        )
    if more := len(strange[_MOST_NOTICES:]):
        notices.append(f"Warning: {record.path} has {more:,} more of such lines.")
    return tuple(notices)


def _nearest(name: str, known: Collection[str]) -> str | None:
    """A header that differs by a slip, or by another word for the same thing."""
    section, _, thing = name.rpartition("-")
    thing = _OTHER_WORDS.get(thing, thing)
    if not section and thing in THINGS:
        return thing if thing in known else f"verse-{thing}"
    kind = without_number(section)
    kinds, things = _near(_OTHER_WORDS.get(kind, kind), KINDS), _near(thing, THINGS)
    if kinds and things:
        return f"{kinds}{section.removeprefix(kind)}-{things}"
    if without_number(name) in KINDS:
        return f"{name}-lyrics"
    return _near(_OTHER_WORDS.get(name, name), [k for k in known if not section_header(k)])


def _near(word: str, known: Collection[str]) -> str | None:
    return next(iter(near_words(word, known, _ALIKE)), None)


@contextmanager
def noting_headers(record: Record, own: Collection[str]) -> Iterator[None]:
    """Add those warnings to an error's notes, since a mistyped header may be its cause."""
    try:
        yield
    except CompanionError as error:
        for notice in header_notices(record, own):
            error.add_note(notice)
        raise


def style_shown(record: Record, brief: SongBrief) -> str:
    """Name the style as `show --json` does: the header's, or else the one that the game gives."""
    style = record.header("style") or style_name(brief)
    return style if is_style_file(style) else style.lower()
