"""Headers of a record that nothing reads, which are most likely slips of the hand."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from companion.songs.headers import SONG_HEADERS
from companion.storage.records import Record
from generators.music.errors import CompanionError

_MOST_NOTICES = 10
_COMMON_HEADERS = ("game", "format", "title", "seed")


def header_notices(record: Record, own: Collection[str]) -> tuple[str, ...]:
    """Warn of each header that is neither one of the game's `own` nor a song option."""
    known = [*_COMMON_HEADERS, *own, *SONG_HEADERS]
    strange = [(name, line) for name, line in record.headers.items() if name not in known]
    notices = []
    for name, line in strange[:_MOST_NOTICES]:
        nearest = get_close_matches(name, known, n=1)
        advice = f"Did you mean '{nearest[0]}'?" if nearest else "Start a comment with #."
        notices.append(
            f"Warning: {record.path}, line {line.number}: "
            f"'{name}' is not a setting, so it is ignored. {advice}"
        )
    if more := len(strange[_MOST_NOTICES:]):
        notices.append(f"Warning: {record.path} has {more:,} more of such lines.")
    return tuple(notices)


@contextmanager
def noting_headers(record: Record, own: Collection[str]) -> Iterator[None]:
    """Add those warnings to an error's notes, since a mistyped header may be its cause."""
    try:
        yield
    except CompanionError as error:
        for notice in header_notices(record, own):
            error.add_note(notice)
        raise
