"""The flags and commands that get round a refusal."""

from collections.abc import Iterator
from contextlib import contextmanager

from companion.games.album.rules.refusals import RefusedError
from generators.music.errors import CompanionError

_REMEDIES = {
    "amend": "To put a mistake right, use 'companion album amend'.",
    "board": "'companion show' lists the cards.",
    "directive": "Add such as: --do counterpoint --instrument strings --effect lagged.",
    "instrument": "Give --instrument alter too.",
    "order": "To change the list, use 'album tracklist --set'.",
    "pay": "Leave out --pay to see more.",
    "strike": "Move or --strike one of its cards first.",
    "target": "Name them with --for.",
    "turn": "Play on with 'album turn'.",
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
