"""Ways for the band to play a mood, so that no two of the five sound alike."""

from collections.abc import Sequence

from generators.music.decibels import OFF
from generators.music.directions import Directions, Feel
from generators.music.song import Mood, Song

_NO_DRUMS = (("drums", OFF),)

_STILL = Directions(energy=1, groove=Feel.HELD, mix=_NO_DRUMS)
_GENTLE = Directions(energy=2, mix=_NO_DRUMS)
_CHORDS_ALONE = Directions(energy=3, mix=(*_NO_DRUMS, ("bass", OFF)))
_BASS_AND_DRUMS = Directions(energy=3, mix=(("comping", OFF),))
_SLOW = Directions(energy=2, groove=Feel.HALF_TIME)
_BROAD = Directions(energy=4, groove=Feel.HELD)
_GROOVING = Directions(energy=4)
_STOPS = Directions(energy=5, groove=Feel.STOPS)
_HEAVY = Directions(energy=5, groove=Feel.HALF_TIME)

_WAYS = {
    Mood.LOVE: (_GENTLE, _GROOVING, _SLOW, _CHORDS_ALONE, _BROAD, _STILL),
    Mood.LOSS: (_STILL, _SLOW, _CHORDS_ALONE, _HEAVY, _BASS_AND_DRUMS, _BROAD),
    Mood.GOOD_TIMES: (_GROOVING, _BASS_AND_DRUMS, _STOPS, _CHORDS_ALONE, _GENTLE, _SLOW),
    Mood.DEFIANCE: (_HEAVY, _STOPS, _BASS_AND_DRUMS, _CHORDS_ALONE, _GROOVING, _SLOW),
}
"""The most fitting first."""
_WITH_EVERY_PART = (_SLOW, _GROOVING, _STOPS, _HEAVY, _BROAD)
_CHORUS_FIRST = (2, 0, 1, 3, 4)
"""The chorus's theme is the song's, so it has the first choice."""


def ways_to_play(song: Song, moods: Sequence[Mood]) -> list[Directions]:
    """Give each of five moods the most fitting directions that no other has taken."""
    chosen: dict[int, Directions] = {}
    for box in _CHORUS_FIRST:
        ways = (*_WAYS[moods[box]], *_WITH_EVERY_PART)
        chosen[box] = next(way for way in ways if way not in chosen.values() and _suits(way, song))
    return [chosen[box] for box in sorted(chosen)]


def _suits(way: Directions, song: Song) -> bool:
    """A band that the writer has thinned out cannot lose more players."""
    silenced = {part for part, decibels in song.mix.items() if decibels == OFF}
    return not (way.mix and silenced - {"melody", "hook", "lead"})
