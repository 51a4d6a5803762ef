"""Which of the built-in styles is nearest to a performance."""

from __future__ import annotations

from generators.analysis.evidence.tracks import track_notes
from generators.music.meter import Meter
from generators.music.performance import Performance
from generators.music.score import STRAIGHT, Swing
from generators.styles.reader import built_in_names, load_style
from generators.styles.style import Style

_PLAIN = {"pop": 0.35, "folk": 0.3, "ballad": 0.25, "rock": 0.2}
"""Where little else speaks, a tune is better served by one of these than by a bossa nova."""
_SAME_PART, _SAME_SOUND, _SAME_FAMILY = 1.0, 0.6, 0.2
"""For each track: by name and sound, as in our own exports; by sound; by General MIDI's eights."""
_IN_TEMPO, _SAME_FEEL = 0.2, 0.5
_LOSES_THE_SWING = 10.0
"""A straight song can be asked of any style, but only a style can make one swing."""
_SWING_APART = 5.0  # for the whole of a pair's time


def nearest_style(performance: Performance, tempo: float, meter: Meter, swing: Swing) -> Style:
    """Choose by the tracks' names and sounds, the tempo in quarters a minute, and the feel."""
    tracks = [track for track in track_notes(performance) if track.is_pitched]

    def likeness(style: Style) -> float:
        sounds = {name: sound.program for name, sound in style.sounds.items()}
        sounds |= {player.name: player.sound.program for player in style.instruments}
        found = _IN_TEMPO * (round(tempo) in style.tempos) + _PLAIN.get(style.name, 0)
        for track in tracks if len(tracks) > 1 else ():  # a lone piano says nothing of a band
            found += max(
                _SAME_PART * (sounds.get(track.name) == track.program),
                _SAME_SOUND * (track.program in sounds.values()),
                _SAME_FAMILY * (track.program // 8 in (n // 8 for n in sounds.values())),
            )
        found += _SAME_FEEL * (style.meter.is_compound == meter.is_compound)
        if swing == STRAIGHT:
            return found + _SAME_FEEL * (style.swing.ratio == STRAIGHT.ratio)
        if style.swing.ratio == STRAIGHT.ratio or style.swing.unit != swing.unit:
            return found - _LOSES_THE_SWING
        return found - _SWING_APART * abs(style.swing.ratio - swing.ratio)

    return max(map(load_style, built_in_names()), key=likeness)
