"""What the server tells a page, with a button for the way out.

An answer's `news` and `notices`, and a state's `notices`, are lists of texts and offers. A route
that sends a file or a sound, or starts slow work, adds to `call.notices` instead.
"""

from typing import Any

from generators.music.errors import CompanionError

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
