"""What the page is told of an edit, beside what it can see for itself."""

from collections.abc import Iterator, Mapping
from typing import Any

from companion.web.notices import Notice, offer
from generators.music.chart import read_chart
from generators.music.song import Song

_LINES = {"bass": "bass line", "drums": "beat"}


def undoable(text: str) -> Notice:
    """Say that something was removed or replaced, with a button to have it back."""
    return offer(text, "Undo", act="undo")


def news_of(edit: str, arguments: Mapping[str, Any], before: Song, after: Song) -> Iterator[Notice]:
    """Tell what an edit took away, moved unasked, or had to guess."""
    name = arguments.get("name")
    if edit == "remove_section":
        yield undoable(f"Removed {before.sections[arguments['place']].name}.")
    elif edit == "resize_section":
        section = before.sections[arguments["place"]]
        if arguments["bars"] < section.bars:
            yield undoable(f"{section.name} now ends after bar {arguments['bars']}.")
    elif edit == "another_take" and name is None:
        is_same = before.sections == after.sections
        if is_same and not arguments.get("step", 1):
            yield "Nothing changed: what is not locked was written for this style already."
        elif is_same:
            yield undoable("The band plays it anew. Every chord and note is locked, and stays.")
        else:
            yield undoable("It is written anew. What is locked has stayed.")
    elif edit == "set_option" and name == "voice" and arguments["value"]:
        if before.key != after.key:
            staying = {"edit": edit, "name": "key", "value": str(before.key)}
            text = f"The song has moved to {after.key} to fit the singer."
            yield offer(text, f"Stay in {before.key}", act="edit", fields=staying)
    elif edit == "set_direction" and name in ("bass", "drums"):
        if arguments["value"]:
            yield undoable(f"Every {arguments['section']} has this {_LINES[name]} now.")
        else:
            yield undoable(f"The band plays its own {_LINES[name]} again.")
    elif arguments.get("chart", "").strip():
        yield from read_chart(arguments["chart"], before.key, before.meter).notices
