"""How two notes sound together and move together."""

_IMPERFECT = frozenset({3, 4, 8, 9})
_PERFECT = frozenset({0, 7})
_HARSH = frozenset({1, 2, 6, 10, 11})


def interval(one: int, other: int) -> int:
    """Count the semitones between two MIDI notes, without the octaves."""
    return abs(one - other) % 12


def is_third_or_sixth(one: int, other: int) -> bool:
    return interval(one, other) in _IMPERFECT


def is_perfect(one: int, other: int) -> bool:
    """Say whether it is a unison, fifth or octave. Between two voices a fourth is dissonant."""
    return interval(one, other) in _PERFECT


def is_consonant(one: int, other: int) -> bool:
    return is_third_or_sixth(one, other) or is_perfect(one, other)


def is_harsh(one: int, other: int) -> bool:
    """Say whether it is a second, tritone or seventh."""
    return interval(one, other) in _HARSH


def are_parallel(line: tuple[int, int], melody: tuple[int, int]) -> bool:
    """Say whether two moves, each from a note to a note, make parallel fifths or octaves."""
    return (
        line[0] != line[1]
        and melody[0] != melody[1]
        and is_perfect(line[1], melody[1])
        and interval(line[0], melody[0]) == interval(line[1], melody[1])
    )


def direction(old: int, new: int) -> int:
    """Return 1 for a move up, -1 for one down, and 0 for none."""
    return (new > old) - (new < old)
