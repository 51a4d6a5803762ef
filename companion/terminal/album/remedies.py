"""The commands that get round a refusal."""

from collections.abc import Iterator
from contextlib import contextmanager

from companion.games.album.rules.refusals import RefusedError
from generators.music.errors import CompanionError

_REMEDIES = {
    "amend": "To put a mistake right, use 'companion album amend'.",
    "board": "'companion show' lists the cards.",
    "order": "To change the list, use 'companion album tracklist --set'.",
    "turn": "Play on with 'companion album turn'.",
}


def with_remedy(error: CompanionError) -> str:
    """Word an error for the terminal."""
    return f"{error} {_REMEDIES[error.remedy]}" if isinstance(error, RefusedError) else str(error)


@contextmanager
def naming_remedies() -> Iterator[None]:
    try:
        yield
    except RefusedError as error:
        raise CompanionError(with_remedy(error)) from None
