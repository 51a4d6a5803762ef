"""What the recorder asks of a screen, the same for a song and for an album's card.

static/js/recorder.js calls four routes: `cues`, `backing`, `place` and `record`.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from companion.web.call import Call

if TYPE_CHECKING:
    from generators.music.performance import Performance
    from midi_out.audio.decode import Recording

BACKING_FILE = "backing.flac"
"""Not an MP3, whose start each browser finds in a place of its own."""


@dataclass(frozen=True)
class CueSection:
    """A stretch from which a take can start, and what is in view while it plays."""

    name: str
    at: float
    """Seconds into the backing."""
    bars: tuple[tuple[float, str], ...] = ()
    """Each one's second and chords."""
    words: tuple[str, ...] = ()


@dataclass(frozen=True)
class CueSheet:
    title: str
    facts: str
    """The key, tempo and meter, in words."""
    sections: tuple[CueSection, ...]
    beat: float
    """Seconds between two clicks of the count-in."""
    beats: int
    """In a bar."""
    has_backing: bool = True


def placed(call: Call, backing: Performance | Recording) -> dict[str, Any]:
    """Say where the uploaded take begins. `near` is where the page expects it, if it knows."""
    from companion.placing import find_place
    from midi_out.audio.decode import Recording

    near = call.number("near") if "near" in call.fields else None
    return find_place(Recording(call.uploaded), backing, near)._asdict()
