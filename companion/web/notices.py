"""What the server tells a page: in the page's own words, and with a button for the way out.

An answer's `news` and `notices`, and a state's `notices`, are lists of texts and offers. A route
that sends a file or a sound, or starts slow work, adds to `call.notices` instead.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from generators.music.errors import CompanionError, with_fields

if TYPE_CHECKING:
    from companion.web.call import Call

Notice = str | dict[str, Any]
"""A text, or an `offer`."""


def offer(
    text: str,
    button: str,
    *,
    act: str | None = None,
    dialog: str | None = None,
    go: str | None = None,
    fields: dict[str, Any] | None = None,
) -> dict[str, Any]:
    """Make a notice whose button does an action, opens a dialog, or goes to an address.

    The `fields` are sent with the action, or fill the dialog. A removal answers with
    `{"news": [offer("Removed the bridge.", "Undo", act="undo")]}`.
    """
    does = {"act": act, "dialog": dialog, "go": go, "fields": fields}
    return {"text": text, "button": button, **does}


class OfferError(CompanionError):
    """A refusal that comes with a button for the way out."""

    def __init__(self, way_out: dict[str, Any]) -> None:
        super().__init__(way_out["text"])
        self.offer = way_out


def all_worded(call: Call, notices: Iterable[Notice]) -> list[Notice]:
    """Put notices into the page's words, and leave out those that are then said twice."""
    told: list[Notice] = []
    for notice in notices:
        if isinstance(notice, str):
            told.append(worded(call, notice))
        else:
            told.append({**notice, "text": worded(call, notice["text"])})
    return [notice for index, notice in enumerate(told) if notice not in told[:index]]


def worded(call: Call, message: str) -> str:
    """Put a message from below into the page's words, with no flag and no folder in it.

    One about a line of a record may quote a hand or a ballot, so only the owner reads it.
    """
    root = call.site.folder.root
    if not call.visitor.is_owner and re.search(rf"{re.escape(str(root))}.*, line \d", message):
        return "The game's file has a mistake in it. Ask the host to open the game."
    message = re.sub(rf"{re.escape(str(call.site.scratch))}[/\\][^/\\]+[/\\]", "", message)
    message = message.replace(f"{root}{os.sep}", "").replace(str(root), root.name)
    message = with_fields(message, lambda name: name.replace("-", " "))
    is_sentence = re.match(r"[a-z]+[ ,]", message)  # and not a card or a file's name
    return message[0].upper() + message[1:] if is_sentence else message
