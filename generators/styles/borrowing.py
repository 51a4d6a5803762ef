"""A style changed for one section: with another style's grooves, or with a player brought in."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from generators.styles.patterns import Pattern
from generators.styles.style import (
    BASS,
    DRUMS,
    Choices,
    Groove,
    Intensity,
    Register,
    Style,
)

_QUIETEST_FIRST = (Intensity.QUIET, Intensity.STEADY, Intensity.FULL, Intensity.INTRO)
_HELD = (Pattern.parse("o--- ---- o-----", "o"),)


def with_grooves_of(style: Style, other: Style) -> Style:
    """Have a style's instruments play another's grooves, with its swing, fills and freedom."""
    grooves = {
        intensity: replace(groove, comping=_shared_out(groove, style, other))
        for intensity, groove in other.grooves.items()
    }
    return replace(
        style, grooves=grooves, swing=other.swing, fills=other.fills, freedom=other.freedom
    )


def with_players(style: Style, names: Sequence[str]) -> Style:
    """Give each of these parts a pattern in every groove: its own, or else its quietest."""
    grooves = [style.grooves[intensity] for intensity in _QUIETEST_FIRST]

    def completed(groove: Groove) -> Groove:
        drums, bass, comping = groove.drums, groove.bass, dict(groove.comping)
        for name in names:
            if name == DRUMS:
                drums = drums or next((g.drums for g in grooves if g.drums), drums)
            elif name == BASS:
                bass = bass or next((g.bass for g in grooves if g.bass), bass)
            elif name not in comping:
                comping[name] = next((g.comping[name] for g in grooves if name in g.comping), _HELD)
        return Groove(drums, bass, comping)

    return replace(style, grooves={key: completed(g) for key, g in style.grooves.items()})


def _shared_out(groove: Groove, style: Style, other: Style) -> Mapping[str, Choices]:
    """Each pattern goes to the instrument of the same name, or else to a free one like it."""
    high = {each.name for each in other.instruments if each.register is Register.HIGH}
    free = {each.name: each.register is Register.HIGH for each in style.instruments}
    shared: dict[str, Choices] = {}
    for name, choices in groove.comping.items():
        if not free:
            break
        player = name
        if name not in free:
            player = min(free, key=lambda own: (free[own] != (name in high), own in groove.comping))
        shared[player] = choices
        del free[player]
    return shared
