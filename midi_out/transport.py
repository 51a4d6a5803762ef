"""Playing a performance in time.

The transport runs in one thread. Anything else that wants a say, be it a signal handler or a
thread that reads keys, posts a command, which is carried out between two messages.
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from queue import SimpleQueue
from typing import NamedTuple, Protocol

from generators.messages import starts_note
from generators.performance import Performance, Track
from midi_out.cues import Cue, CueList
from midi_out.output import Output, OutputLostError
from midi_out.sounding import Sounding

TOO_LATE = 0.15
"""Seconds after which a note is dropped: about a sixteenth, where it would be a wrong rhythm."""
LONGEST_SLEEP = 0.02
"""How long a command may have to wait."""
CHORE_INTERVAL = 0.1
"""Seconds between looks at the outputs, and between calls to the watcher."""
CHORE_ROOM = 0.008
"""Chores wait for a gap of this many seconds, so that they make no note late..."""
CHORE_PATIENCE = 1.0
"""...but no longer than this, in music that has no gaps."""


class Clock(Protocol):
    def now(self) -> float: ...

    def sleep(self, seconds: float) -> None: ...


class SystemClock:
    def now(self) -> float:
        return time.perf_counter()  # monotonic() moves in steps of 16 ms on Windows

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)


class Loop(NamedTuple):
    start: int
    end: int


Command = Callable[["Transport"], None]


class Transport:
    """Plays each track of a performance on the output that `route` gives for it.

    Only `post` may be called from another thread or a signal handler. The other methods are for
    commands and the watcher, or for before `run`.
    """

    def __init__(
        self, performance: Performance, route: Callable[[Track], Output], clock: Clock
    ) -> None:
        self.performance = performance
        self.loop: Loop | None = None
        self.passes = 0
        """How often the loop has gone round."""
        self._clock = clock
        self._outputs = [route(track) for track in performance.tracks]
        self._cue_list = CueList(performance)
        self._sounding = Sounding()
        self._commands: SimpleQueue[Command] = SimpleQueue()
        self._next = 0
        self._origin = 0.0
        """When tick 0 was due. Every deadline counts from here, so errors cannot add up."""
        self._paused_at: float | None = 0
        self._stopped = False
        self._chores_due = clock.now()

    @property
    def position(self) -> float:
        """In ticks."""
        if self._paused_at is not None:
            return self._paused_at
        return min(self.performance.tick_at(self._clock.now() - self._origin), self._end)

    def post(self, command: Command) -> None:
        self._commands.put(command)

    def run(self, watcher: Command | None = None) -> None:
        """Play to the end or until stopped. However that comes about, nothing is left sounding.

        The watcher is called some ten times a second, when there is time to spare: it may draw.
        """
        try:
            self.resume()
            while not self._stopped:
                if self._commands.empty():
                    self._step(watcher)
                else:
                    self._commands.get()(self)
        finally:
            self.pause()

    def stop(self) -> None:
        self._stopped = True

    def pause(self) -> None:
        self._paused_at = self.position
        self._sounding.silence()

    def resume(self) -> None:
        tick, self._paused_at = self._paused_at, None
        if tick is not None:
            self._chase()
            self._origin = self._clock.now() - self.performance.seconds_at(tick)

    def seek(self, tick: float) -> None:
        playing = self._paused_at is None
        self.pause()
        self._paused_at = tick
        self._next = self._cue_list.index_at(tick)
        if playing:
            self.resume()

    @property
    def _end(self) -> int:
        return self.loop.end if self.loop else self.performance.length

    def _step(self, watcher: Command | None) -> None:
        """Do the one thing that is due: send a message, turn at the end, do chores or sleep."""
        cue = self._next_cue()
        now = self._clock.now()
        wait = self._deadline(cue.tick if cue else self._end) - now
        overdue = now - self._chores_due
        if wait <= 0 and cue:
            self._next += 1
            if wait > -TOO_LATE or not starts_note(cue.message):
                self._send(cue)
        elif wait <= 0:
            self._reach_end()
        elif overdue >= (0 if wait >= CHORE_ROOM else CHORE_PATIENCE):
            self._chores_due = now + CHORE_INTERVAL
            self._do_chores(watcher)
        else:
            self._clock.sleep(min(wait, LONGEST_SLEEP))

    def _next_cue(self) -> Cue | None:
        """None when the end comes first. What lies on a loop's end belongs to the bar after it."""
        if self._next == len(self._cue_list.cues):
            return None
        cue = self._cue_list.cues[self._next]
        return None if self.loop and cue.tick >= self.loop.end else cue

    def _deadline(self, tick: int) -> float:
        if self._paused_at is not None:
            return math.inf
        return self._origin + self.performance.seconds_at(tick)

    def _send(self, cue: Cue) -> None:
        self._sounding.send(self._outputs[cue.part], cue.message, cue.part)

    def _chase(self) -> None:
        for cue in self._cue_list.settings_before(self._next):
            self._send(cue)

    def _reach_end(self) -> None:
        if self.loop is None or self.loop.end <= self.loop.start:
            self.stop()
            return
        self._sounding.release()
        self._origin += self._deadline(self.loop.end) - self._deadline(self.loop.start)
        self._next = self._cue_list.index_at(self.loop.start)
        self._chase()
        self.passes += 1

    def _do_chores(self, watcher: Command | None) -> None:
        for output in dict.fromkeys(self._outputs):
            if not output.is_present():
                raise OutputLostError.of(output)
        if watcher:
            watcher(self)
