"""Oppose: the traits of a demo that a part can go against, and the melody upside down."""

from statistics import median

from generators.harmony.voicing import clashes
from generators.music.performance import PlayedNote
from generators.overdub.demo import Demo
from generators.overdub.figures import Figure
from generators.overdub.intervals import is_consonant, is_harsh
from generators.overdub.register import Compass
from generators.overdub.roles.melody_lines import fitted, sung_phrases, tune
from generators.seeds import Seed

_FEWEST_PITCHES = 3
"""A melody on fewer notes has no contour to mirror."""
_BUSY = 1.4
"""Onsets a quarter note from which a demo is dense."""
_RUB, _HARSH, _FOURTH = 6.0, 2.0, 0.5


def has_contour(demo: Demo) -> bool:
    """Tell whether the melody moves enough to be mirrored."""
    return len({tone.pitch for tone in tune(demo)}) >= _FEWEST_PITCHES


def mirror(demo: Demo, register: Compass, _seed: Seed) -> Figure:
    """Return each phrase upside down, about the middle of the register."""
    shape: list[PlayedNote] = []
    for phrase in sung_phrases(demo, tune(demo)):
        low, high = min(tone.pitch for tone in phrase), max(tone.pitch for tone in phrase)
        squeeze = min(1, (register.high - register.low) / max(1, high - low))
        reach = squeeze * (high - low) / 2
        centre = min(max(register.centre, register.low + reach), register.high - reach)
        shape += [
            tone._replace(pitch=round(centre - squeeze * (tone.pitch - (low + high) / 2)))
            for tone in phrase
        ]

    def against(pitch: int, melody: int) -> float:
        if is_harsh(pitch, melody):
            return _RUB if clashes(pitch, melody) else _HARSH
        return _FOURTH * (not is_consonant(pitch, melody)) + _HARSH * (pitch == melody)

    words = "opposes the melody's contour by mirroring it"
    return Figure(words, fitted(demo, shape, register, against))


def is_dense(demo: Demo) -> bool:
    """Tell whether a usual bar has many onsets."""
    onsets: dict[int, set[int]] = {}
    for note in demo.notes:
        onsets.setdefault(demo.bar_at(note.start), set()).add(round(4 * note.start / demo.quarter))
    densities = [4 * len(found) / demo.bars[bar].meter.ticks(4) for bar, found in onsets.items()]
    return median(densities or [0]) >= _BUSY
