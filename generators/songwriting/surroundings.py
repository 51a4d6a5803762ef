"""As little of a song as one section needs, to be composed and played as it is in the whole."""

from collections import Counter
from dataclasses import replace

from generators.music.score import SectionKind
from generators.music.song import Song

_NEIGHBOURS = 2
"""On each side. The nearest are heard, and the next shape how those begin and end."""
_FIRST_OF_A_KIND = 2
"""A section's theme depends on whether it is the first of its kind."""


def around(song: Song, place: int) -> tuple[Song, int]:
    """Leave out the sections that have no bearing on one. Also give its place among the rest.

    A singer's melody is fitted to the whole song, and a table's verses are counted, so these stay.
    """
    if song.voice or song.players:
        return song, place
    kinds = [section.kind for section in song.sections]
    first, last = max(0, place - _NEIGHBOURS), min(len(kinds) - 1, place + _NEIGHBOURS)
    while first > 0 and kinds[first] is SectionKind.SOLO:  # solos in a row build as one
        first -= 1
    while last < len(kinds) - 1 and kinds[last] is SectionKind.SOLO:
        last += 1
    choruses = [at for at, kind in enumerate(kinds) if kind is SectionKind.CHORUS]
    needed = {*range(first, last + 1), *choruses[-1:]}
    stating, seen = song.stating_section, Counter[SectionKind]()
    for at, section in enumerate(song.sections):
        seen[section.kind] += 1
        if seen[section.kind] <= _FIRST_OF_A_KIND or section is stating:
            needed.add(at)
    places = sorted(needed)
    return replace(song, sections=tuple(song.sections[at] for at in places)), places.index(place)
