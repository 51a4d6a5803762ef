"""What a front end can ask of a jam."""

from collections.abc import Container
from enum import StrEnum
from typing import NamedTuple

TEMPO_STEP = 4
"""Beats a minute: the step of a metronome's scale in its middle range."""
LONGEST_COUNT_IN = 8
"""Bars."""


class JamAction(StrEnum):
    PAUSE = "pause"
    """Pause, or go on."""
    MOVE = "move"
    """A section on (1) or back (-1)."""
    GO_TO = "go-to"
    """To a section, from 0."""
    LOOP = "loop"
    """Loop this section, or stop looping."""
    LOOP_OVER = "loop-over"
    """Go round a section or bars by their name, such as "trade", "9-16" or "all"."""
    FASTER = "faster"
    """So many beats a minute faster on each pass."""
    MODULATE = "modulate"
    """So many semitones higher on each pass."""
    TEMPO = "tempo"
    """So many beats a minute faster."""
    TRANSPOSE = "transpose"
    """So many semitones higher."""
    MUTE = "mute"
    """Mute the part of this name, or bring it back."""
    COUNT_IN = "count-in"
    """So many bars of clicks after each pause."""
    TAKE = "take"
    """The next take (1), or the one before (-1)."""
    KEEP = "keep"
    STOP = "stop"


LEFT_TO_A_LEADER = (JamAction.PAUSE, JamAction.TEMPO, JamAction.FASTER, JamAction.COUNT_IN)
"""What a jam leaves to the clock that it follows."""


ALLOWED_VALUES: dict[JamAction, Container[int | str]] = {
    **dict.fromkeys((JamAction.MOVE, JamAction.TAKE), (-1, 1)),
    JamAction.TEMPO: range(-300, 301),
    JamAction.TRANSPOSE: range(-24, 25),
    JamAction.FASTER: range(61),
    JamAction.MODULATE: range(-11, 12),
    JamAction.COUNT_IN: range(LONGEST_COUNT_IN + 1),
}
NOT_FOR_RECORDINGS = (
    *(JamAction.TEMPO, JamAction.FASTER, JamAction.TRANSPOSE, JamAction.MODULATE),
    *(JamAction.TAKE, JamAction.KEEP),
)


class Command(NamedTuple):
    action: JamAction
    value: int | str = 0


class ControlNames(NamedTuple):
    """What a front end calls the controls that notices point to."""

    keep: str = "Keep"
    stop: str = "Stop"
    play: str = "Play"
    record: str = "Record"
