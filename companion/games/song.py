"""The record of a song that came from no game: it has headers, and no moves."""

from dataclasses import dataclass
from typing import Any

from companion.games.headers import header_notices, style_shown
from companion.storage.records import Record
from generators.compose.brief import SongBrief
from generators.music.errors import CompanionError

NAME = "song"


@dataclass(frozen=True)
class PlainSong:
    record: Record
    finished: bool = True

    @property
    def notices(self) -> tuple[str, ...]:
        return header_notices(self.record, ())

    def brief(self) -> SongBrief:
        """Hand over no hook and no themes: whatever the headers leave open is composed freely."""
        return SongBrief(self.record.title, (), ())

    def view(self) -> dict[str, Any]:
        return self.as_json()

    def as_json(self) -> dict[str, Any]:
        """Return what `show --json` prints."""
        return {
            "game": NAME,
            "title": self.record.title,
            "style": style_shown(self.record, self.brief()),
        }


def load(record: Record) -> PlainSong:
    """Refuse any line that is no header."""
    for line in record.moves[:1]:
        with record.reading(line):
            raise CompanionError(
                "a song has no moves. Start the line with its header, such as 'verse-lyrics:', "
                "or with # for a comment."
            )
    return PlainSong(record)
