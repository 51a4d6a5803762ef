"""Reading a song to the mixer, and leaving no hole or stray setting where the reading changes."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from generators.music.messages import CONTROL, kind_of, starts_note
from midi_out.live.cues import ENDS, SETTINGS, Cue, CueList, Cursor
from midi_out.live.mixer import Mixer
from midi_out.live.sounding import PEDALS


@dataclass(frozen=True)
class PlaySettings:
    """What is played, and how. Speed and mutes change on a beat, the rest on a bar line."""

    cues: CueList
    speed: float = 1.0
    muted: frozenset[str] = frozenset()
    transposition: int = 0


class Playhead:
    """Sends a song's cues to the mixer in order. It knows ticks, and nothing of time."""

    def __init__(self, cues: CueList, mixer: Mixer) -> None:
        self.settings = PlaySettings(cues)
        self._mixer = mixer
        self.cursor = Cursor(cues, 0)
        self._landed: int | None = None
        """The tick that the last jump went to, whose settings the outputs may have already."""
        self._ready_for: tuple[CueList, int] | None = None
        """The place whose settings were sent ahead, until the song has entered."""
        self._sent_ahead: int | None = None
        """The tick that it then entered at, if that was the place."""
        mixer.load(cues.parts)

    @property
    def next(self) -> Cue | None:
        return self.cursor.next

    def read(self, cues: CueList, tick: int) -> None:
        """Go on from a tick of the song's own cues, or of those of a count-in."""
        self.cursor = Cursor(cues, tick)
        self._sent_ahead = tick if self._ready_for == (cues, tick) else None
        if cues is self.settings.cues:
            self._ready_for = None

    def play(self, cue: Cue, *, is_late: bool) -> None:
        """Play the next cue. A note that is late is dropped."""
        self.cursor.advance()
        if cue.tick == self._sent_ahead and cue.rank == SETTINGS and not _is_pedal(cue):
            return
        if not (is_late and starts_note(cue.message)):
            self._mixer.play(cue, again=cue.tick == self._landed and cue.rank != ENDS)

    def take_up(self, settings: PlaySettings) -> None:
        """Change the settings while nothing sounds."""
        if settings.cues is not self.settings.cues:
            self._mixer.load(settings.cues.parts)
        self.settings = settings
        self._mixer.muted, self._mixer.transposition = settings.muted, settings.transposition

    def change(self, settings: PlaySettings, tick: int) -> Collection[str] | None:
        """Change the settings in mid-play, and end only the notes concerned.

        Gives the parts whose held notes have to be struck again, or None for all.
        """
        before = self.settings
        is_other = (settings.cues, settings.transposition) != (before.cues, before.transposition)
        for part in [None] if is_other else settings.muted - before.muted:
            self._mixer.release(part)
        self.take_up(settings)
        if is_other:
            self.read(settings.cues, tick)
        if is_other or before.muted - settings.muted:
            self.restore(tick, tick)
        return None if is_other else before.muted - settings.muted

    def set_up(self, tick: int) -> list[Cue]:
        """List the settings in force at a tick, to send after a silence and ahead of its notes.

        The pedals are left for the start itself, which may be a long wait away.
        """
        cues = self.settings.cues
        self._landed, self._ready_for = None, (cues, tick)
        settings = (*cues.settings_before(tick), *cues.settings_at(tick))
        return [cue for cue in settings if not _is_pedal(cue)]

    def press_pedals(self, tick: int) -> None:
        """Send what `set_up` left out of the settings before a tick."""
        for cue in filter(_is_pedal, self.settings.cues.settings_before(tick)):
            self._mixer.play(cue)

    def is_ready_for(self, tick: int) -> bool:
        """Say whether the set-up for this very place is the last thing that the song has sent."""
        return self._ready_for == (self.settings.cues, tick)

    def restore(self, tick: int, coming_from: int) -> None:
        """Bring the outputs' settings to those in force at a tick, sending only what differs."""
        cues, self._landed = self.settings.cues, tick
        for cue in (*cues.settings_to_undo(tick, coming_from), *cues.settings_before(tick)):
            self._mixer.play(cue, again=True)

    def strike_held(self, tick: int, parts: Collection[str] | None = None) -> None:
        """Strike the notes that began before a tick, or a pad or bass would leave a hole."""
        for cue in self.cursor.held_at(tick):
            if parts is None or cue.part in parts:
                self._mixer.play(cue)


def _is_pedal(cue: Cue) -> bool:
    return kind_of(cue.message) == CONTROL and cue.message[1] in PEDALS
