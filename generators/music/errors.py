"""The one kind of error that is meant for a user's eyes, and how a message names a field.

Below the front ends, an error or a notice writes a field as ‹melody-track›. The terminal shows
that as a flag, and the web app as a label.
"""

import re
from collections.abc import Callable

_FIELD = re.compile("‹([a-z][a-z-]*)›")


class CompanionError(ValueError):
    """A problem that the user can put right. The message names the cause and the way out."""


def with_fields(message: str, spell: Callable[[str], str]) -> str:
    """The message with each field that it names spelled as a front end does.

    >>> with_fields("Name one with ‹melody-track›.", lambda name: f"--{name}")
    'Name one with --melody-track.'
    """
    return _FIELD.sub(lambda field: spell(field[1]), message)


def read_error(path: object, error: OSError) -> CompanionError:
    """Say why a file could not be opened or read."""
    if isinstance(error, FileNotFoundError):
        return CompanionError(f"There is no file {path}. Check its name and folder.")
    return CompanionError(f"Cannot read {path}: {error.strerror or error}.")
