"""Messages from below, put into the page's words: no command, no flag and no folder."""

import os
import re
from collections.abc import Iterable

from companion.web.call import Call
from companion.web.notices import Notice
from generators.music.errors import with_fields

_FLAGS_ONLY = "keep|synth|soundfont|port|virtual|route|encoding|drums|melody-track|part-only"
_FOR_A_TERMINAL = re.compile(rf"‹({_FLAGS_ONLY})›|'companion \w")
"""Advice that no page has a control for."""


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
    message = with_fields(without_terminal_advice(message), lambda name: name.replace("-", " "))
    is_sentence = re.match(r"[a-z]+[ ,]", message)  # and not a card or a file's name
    return message[0].upper() + message[1:] if is_sentence else message


def without_terminal_advice(message: str) -> str:
    """Leave out the sentences and clauses that only a terminal can act on. The cause stays.

    >>> without_terminal_advice("No port is called 'x'.\\nPlug it in, or run 'companion ports'.")
    "No port is called 'x'.\\nPlug it in."
    >>> without_terminal_advice("FluidSynth stopped. ‹synth› uses the built-in synth.")
    'FluidSynth stopped.'
    """
    cause, *advice = re.split(r"(?=(?<=\.)\s|, or |; )", message)
    if not any(map(_FOR_A_TERMINAL.search, advice)):
        return message
    kept = [cause]
    for clause in advice:
        if not _FOR_A_TERMINAL.search(clause):
            kept.append(clause)
        elif clause.endswith(".") and not kept[-1].endswith("."):
            kept.append(".")
    return re.sub(r"\.(, or |; )(\w)", lambda join: f". {join[2].upper()}", "".join(kept))
