"""Motifs: small shapes cut from the hook, as moves in scale steps."""

from collections.abc import Sequence
from itertools import cycle, islice

Motif = tuple[int, ...]

_TURN = (1, -1, -1)
"""For a hook that never moves, or has no notes."""
_WIDEST_MOVE = 2


def motifs(contour: Motif) -> list[Motif]:
    """The hook's head, its tail and its middle, where they have a shape."""
    fragments = [contour[:3], contour[-3:], contour[2:5], contour[:4]]
    return [fragment for fragment in dict.fromkeys(fragments) if any(fragment)] or [_TURN]


def inverted(motif: Motif) -> Motif:
    return tuple(-move for move in motif)


def filled(motif: Motif) -> Motif:
    """With its wide leaps walked through, as a verse speaks what a chorus sings out."""
    moves: list[int] = []
    for move in motif:
        sign = 1 if move > 0 else -1
        moves += [move] if abs(move) <= _WIDEST_MOVE else [sign, sign * _WIDEST_MOVE]
    return tuple(moves)


def spun_out(motif: Sequence[int], notes: int) -> Motif:
    """The moves for so many notes: the motif, then its mirror image if it has wandered off."""
    returns = abs(sum(motif)) <= 1
    moves = (*motif, *(motif if returns else inverted(tuple(motif))))
    return tuple(islice(cycle(moves), max(0, notes - 1)))
