"""Notices that an editor can act on."""

from __future__ import annotations

from typing import NamedTuple


class Remedy(NamedTuple):
    """The edit that puts something right."""

    label: str
    edit: str
    """Its name in companion/editor.py."""
    arguments: dict[str, str | int]


class SongNotice(str):
    """A notice for someone who types in a record, with other words for someone who never does."""

    plain: str
    remedy: Remedy | None

    def __new__(cls, text: str, plain: str = "", remedy: Remedy | None = None) -> SongNotice:
        notice = super().__new__(cls, text)
        notice.plain, notice.remedy = plain or text, remedy
        return notice


def key_remedy(label: str, key: object) -> Remedy:
    """Make the remedy that puts the song in a key."""
    return Remedy(label, "set_option", {"name": "key", "value": str(key)})
