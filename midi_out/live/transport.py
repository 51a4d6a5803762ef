"""Playing a performance in time, and steering it on beats and bar lines.

The transport runs in one thread. Anything else that wants a say, such as a signal handler, posts
a command, which is carried out when nothing is due.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Collection
from dataclasses import replace
from queue import SimpleQueue
from typing import NamedTuple

from generators.music.messages import is_reset
from generators.music.performance import Performance
from midi_out.live.beats import count_in, next_beat
from midi_out.live.cues import SETTINGS, Cue, CueList, Cursor
from midi_out.live.midi_clock import PULSES_A_QUARTER, MidiClock
from midi_out.live.mixer import Mixer
from midi_out.live.output import Output, OutputLostError
from midi_out.live.pacing import Clock, Pacer
from midi_out.live.played_path import PlayedPath, Segment
from midi_out.live.playhead import Playhead, PlaySettings

TOO_LATE = 0.15
"""Seconds after which a note is dropped: about a sixteenth, where it would be a wrong rhythm."""
OUT_OF_STEP = 1.0
"""Seconds. After a longer stall, followers get the new position and not every missed pulse."""
DIN_BYTE = 10 / 31250
"""Seconds that one byte takes on a MIDI cable."""
AFTER_RESET = 0.05
"""Seconds for which a Roland module hears nothing after a reset."""
CLOCK_WARNING = 0.005
"""Seconds by which Start or Continue goes ahead of the pulse that followers move on."""
_HORIZON_WAIT = 0.0005
"""Seconds between looks for a pulse that is overdue."""


class Loop(NamedTuple):
    """The ticks that go round: from `start` up to `end`."""

    start: int
    end: int


Callback = Callable[["Transport"], None]


def _nothing(_: Transport) -> None:
    pass


def give_up(output: Output) -> None:
    """End the playing with an error, which is what a lost output does unless told otherwise."""
    raise OutputLostError.of(output)


class Transport:
    """Plays a cue list to a mixer. Only `post` may be called from another thread or a signal."""

    def __init__(self, cues: CueList, mixer: Mixer, clock: Clock) -> None:
        self.wanted = PlaySettings(cues)
        self.jump: int | None = None
        """The tick to go on from at the next bar line."""
        self.pausing = False
        """Whether to pause on the next beat."""
        self.loop: Loop | None = None
        self.passes = 0
        """How often the loop has gone round."""
        self.count_in = 0
        """Bars of clicks at the start and after a pause."""
        self.is_on_cable = False
        """Whether an output may be hardware, which needs time for the settings before a start."""
        self.is_following = False
        """Whether another clock starts the song, with `enter_at`. Then its end is only a pause."""
        self.horizon = math.inf
        """The played tick that has to wait for word from that clock."""
        self.mixer, self.pacer = mixer, Pacer(clock)
        self.path, self.midi_clock = PlayedPath(), MidiClock()
        self.on_pass: Callback = _nothing
        """Called as the loop turns, in time to steer the next pass."""
        self.on_bar: Callback = _nothing
        """Called on each bar line, and wherever the song is entered, before the first notes."""
        self.on_beat: Callback = _nothing
        """Called likewise on each beat, after any `on_bar`."""
        self.on_loss: Callable[[Output], None] = give_up
        self._clock = clock
        self._commands: SimpleQueue[Callback] = SimpleQueue()
        self._watcher: Callback = _nothing
        self._segment: Segment | None = None
        self._head = Playhead(cues, mixer)
        self._resting_at: int | None = 0
        """Where the song waits, in a pause or a count-in."""
        self._set_up: deque[Cue] = deque()
        self._starting: tuple[float, Callable[[float], None]] | None = None
        """The next step between `resume` and the first beat, and when it is due."""
        self._warning_due = math.inf
        """When to tell the clock's followers where the song goes from the next line."""
        self._last_line = self._next_line = self._left_at = 0
        self._stopped = False

    @property
    def settings(self) -> PlaySettings:
        """The settings in force. `wanted` takes their place on a beat or a bar line."""
        return self._head.settings

    @property
    def song(self) -> Performance:
        return self.settings.cues.song

    @property
    def position(self) -> float:
        """Where the song is, or waits, in ticks."""
        return self._reached() if self._resting_at is None else self._resting_at

    @property
    def is_paused(self) -> bool:
        return self._segment is None and self._starting is None

    @property
    def is_setting_up(self) -> bool:
        """Whether it is between `resume` and the first beat."""
        return self._starting is not None

    @property
    def count_left(self) -> float | None:
        """The ticks of the count-in that are still to come, if it is running."""
        if self._segment is None or self._resting_at is None:
            return None
        return self._segment.song.length - self._reached()

    def post(self, command: Callback) -> None:
        """Have the transport's own thread carry out a command when nothing is due."""
        self._commands.put(command)

    def run(self, watcher: Callback = _nothing, *, paused: bool = False) -> None:
        """Play to the end or until stopped. However that comes about, nothing is left sounding.

        The watcher is called after each beat and some ten times a second, when there is time to
        spare: it may draw.
        """
        self._watcher = watcher
        try:
            if not paused:
                self.resume()
            while not self._stopped:
                self._step()
        finally:
            self.pause()

    def stop(self) -> None:
        """Make `run` return."""
        self._stopped = True

    def steer(self, settings: PlaySettings) -> None:
        """Change the speed and mutes on the next beat, and the rest on the next bar line."""
        self.wanted = settings
        if self._resting_at is not None:
            self._head.take_up(settings)

    def go_to(self, tick: int) -> None:
        """Jump to a tick on the next bar line, or at once if the song is waiting."""
        if self._resting_at is None:
            self.jump = tick
        else:
            self._resting_at = tick

    def pause(self) -> None:
        """Fall silent at once and keep the place. It returns when the last note-off is out."""
        if self._segment:
            tick = max(self.path.tick, self._last_tick_reached())
            self.path.tick = tick
            self._rest(tick if self._resting_at is None else self._resting_at)
        elif (self._starting or self.is_following) and self._resting_at is not None:
            self._rest(self._resting_at)
        while (due := self.mixer.delays.next_due) != math.inf:
            self._clock.sleep(max(0, due - self._clock.now()))
            self.mixer.delays.send_next()

    def resume(self) -> None:
        """Go on from where the song waits, after any count-in."""
        self.pausing = False
        if not self.is_paused or self._resting_at is None:
            return
        self._set_up = deque(self._head.set_up(self._resting_at))
        self._send_set_up(self._clock.now())

    def wait_at(self, tick: int) -> None:
        """End the notes at once and wait at a tick. Unlike a pause, it needs no new set-up."""
        if self._segment:
            self._left_at = self.path.tick = max(self.path.tick, self._last_tick_reached())
            self.mixer.release()
            self.path.end()
        self._segment, self.jump, self._resting_at = None, None, tick

    def enter_at(self, tick: int, time: float) -> None:
        """End the wait, with a tick that is due at a time."""
        self._land(tick, self._left_at, time)

    def is_bar_line_at(self, played: int) -> bool:
        """Say whether the next beat is at this played tick, and begins a bar."""
        return self.path.tick_of(played) == self._line and self._is_bar_line(self._line)

    @property
    def cursor(self) -> Cursor:
        """What is about to be played. Notes that are cut into it last until the next jump."""
        return self._head.cursor

    @property
    def _end(self) -> int:
        """Of the count-in, the loop or the song."""
        if self._segment and self._resting_at is not None:
            return self._segment.song.length
        if self.loop and self._last_line < self.loop.end:
            return self.loop.end
        return max(self.song.length, self._last_line)

    @property
    def _line(self) -> int:
        return min(self._next_line, self._end)

    def _reached(self) -> float:
        assert self._segment
        return max(self._segment.start, min(self._segment.tick_at(self._clock.now()), self._line))

    def _last_tick_reached(self) -> int:
        return min(round(self._reached()), self._line - 1)

    def _send_set_up(self, _due: float) -> None:
        """Send the settings no faster than a cable takes them, before the first beat is set."""
        now = self._clock.now()
        while self._set_up:
            cue = self._set_up.popleft()
            self.mixer.play(cue)
            if self.is_on_cable:
                wait = len(cue.message) * DIN_BYTE + AFTER_RESET * is_reset(cue.message)
                self._starting = now + wait, self._send_set_up
                return
        clock, self._starting = self.midi_clock, None
        if self.is_following:
            return
        if not clock.has_followers:
            self._begin(now)
            return
        if clock.idle_due == math.inf:  # the followers have yet to learn the tempo
            clock.idle(now)
            pulses = 0 if self.count_in else PULSES_A_QUARTER
        else:
            pulses = int(clock.idle_due - now < CLOCK_WARNING)
        first = clock.idle_due + pulses * self._pulse_seconds
        self._starting = first, self._begin
        self._warning_due = math.inf if self.count_in else first - CLOCK_WARNING

    def _begin(self, time: float) -> None:
        """The first beat, of the count-in or of the song."""
        assert self._resting_at is not None
        tick, self._starting = self._resting_at, None
        if self.count_in:
            clicks, start = count_in(self.song, tick, self.count_in)
            self._head.read(CueList(clicks), start)
            self._begin_segment(clicks, start, time)
        else:
            self._land(tick, 0, time)

    @property
    def _pulse_seconds(self) -> float:
        speed = (self._segment or self.settings).speed
        return 60 / self.song.tempo_at(self.position).bpm / speed / PULSES_A_QUARTER

    def _step(self) -> None:
        """Do the one thing that is next, or else wait for it."""
        due, act = min(
            (self.mixer.delays.next_due, self._send_delayed),
            (self._warning_due, self._warn_followers),
            (self.midi_clock.idle_due, self._idle_pulse),
            self._next_thing(),
            key=lambda thing: thing[0],
        )
        now = self._clock.now()
        if due <= now:
            act(due)
        elif not self._commands.empty():
            self._commands.get()(self)
        else:
            self.pacer.spend(due - now, self._do_chores)

    def _next_thing(self) -> tuple[float, Callable[[float], None]]:
        """At one tick notes end, then the beat brings its changes, then come clock and notes."""
        if self._segment is None:
            return self._starting or (math.inf, self._reach_line)
        line, pulse, cue = self._line, self.midi_clock.next_tick, self._head.next
        tick: float
        if cue and (cue.tick, cue.rank) < (min(line, pulse), SETTINGS):
            tick, act = cue.tick, self._play_cue
        else:
            tick, act = (pulse, self._pulse) if pulse < line else (line, self._reach_line)
        due = self._segment.time_of(tick)
        if tick >= self.path.tick_of(self.horizon):
            due = max(due, self._clock.now() + _HORIZON_WAIT)
        return due, act

    def _play_cue(self, due: float) -> None:
        if cue := self._head.next:
            self.path.tick = cue.tick
            self._head.play(cue, is_late=self._clock.now() - due >= TOO_LATE)

    def _pulse(self, due: float) -> None:
        if self._clock.now() - due < OUT_OF_STEP:
            self.midi_clock.pulse()
        else:
            self.midi_clock.stop()

    def _send_delayed(self, _due: float) -> None:
        self.mixer.delays.send_next()

    def _idle_pulse(self, _due: float) -> None:
        self.midi_clock.idle_pulse(self._pulse_seconds, self._clock.now())

    def _warn_followers(self, due: float) -> None:
        """Just before a line, send Start, or the position that the song is about to jump to."""
        self._warning_due, line, target = math.inf, self._line, self._resting_at
        if self._segment and target is not None and line != self._end:
            return  # the count-in goes on
        if self._segment and target is None and self.midi_clock.next_tick >= line:
            target = self._target(line) if self._is_bar_line(line) else None
        if target is not None and not self.pausing and self._clock.now() - due < TOO_LATE:
            self.midi_clock.cue(target, self.song.resolution)

    def _reach_line(self, due: float) -> None:
        """A beat, a bar line or an end, where changes land."""
        self.path.tick = tick = self._line
        self.pacer.hurry()
        if self._resting_at is not None:
            self._count(tick, due)
            return
        is_end = tick == self._end
        on_bar_line = self._is_bar_line(tick)
        target = self._turn(tick) if on_bar_line else None
        if is_end and target is None:
            self._finish(due)
        elif self.pausing:
            self._rest(tick if target is None else target)
        elif target is None:
            self._go_on(tick, due, on_bar_line)
        else:
            self._land(target, tick, due)

    def _count(self, tick: int, due: float) -> None:
        assert self._segment and self._resting_at is not None
        if self.pausing:
            self._rest(self._resting_at)
        elif tick == self._end:
            self._land(self._resting_at, 0, due)
        else:
            self._pass_line(self._segment.song, tick)

    def _is_bar_line(self, tick: int) -> bool:
        return tick in (self._end, self.song.bars[self.song.bar_at(tick)].start)

    def _target(self, tick: int) -> int | None:
        """Where to go from this bar line, unless straight on."""
        if self.jump is None and self.loop and self.loop.start < self.loop.end == tick:
            return self.loop.start
        return self.jump

    def _turn(self, tick: int) -> int | None:
        """Take the jump or the loop's turn at this bar line, if there is one. Gives its tick."""
        target, was_asked, self.jump = self._target(tick), self.jump is not None, None
        if target is not None and not was_asked:
            self.passes += 1
            self.on_pass(self)
        return target

    def _finish(self, due: float) -> None:
        while self._head.next:
            self._play_cue(due)
        if self.is_following:
            self.wait_at(self.song.length)
        else:
            self.stop()

    def _go_on(self, tick: int, due: float, on_bar_line: bool) -> None:
        before, wanted = self.settings, self.wanted
        if not on_bar_line:
            wanted = replace(before, speed=wanted.speed, muted=wanted.muted)
        self._pass_line(self.song, tick)
        silenced: Collection[str] | None = ()
        if wanted != before:
            silenced = self._head.change(wanted, tick)
            self._begin_segment(self.song, tick, due)
        if not self.midi_clock.is_running and self._clock.now() - due < TOO_LATE:
            self.midi_clock.start(tick, self.song.resolution)
        if on_bar_line:
            self.on_bar(self)
        self.on_beat(self)
        if silenced is None or silenced:
            self._head.strike_held(tick, silenced)

    def _land(self, tick: int, coming_from: int, due: float) -> None:
        self._head.take_up(self.wanted)
        if self._head.is_ready_for(tick):
            self._head.press_pedals(tick)
        else:
            self.mixer.release()
            self._head.restore(tick, coming_from)
        self._enter(tick, due)

    def _enter(self, tick: int, time: float) -> None:
        self._resting_at = None
        self._head.read(self.settings.cues, tick)
        self._begin_segment(self.song, tick, time)
        self.midi_clock.start(tick, self.song.resolution)
        self.on_bar(self)
        self.on_beat(self)
        if self._clock.now() - time < TOO_LATE:
            self._head.strike_held(tick)

    def _rest(self, tick: int) -> None:
        clock = self.midi_clock
        if self._segment and clock.is_running:
            clock.idle(self._segment.time_of(clock.next_tick))
        elif clock.idle_due == math.inf:
            clock.idle(self._clock.now())
        self._starting, self._warning_due = None, math.inf
        self.mixer.silence()
        self.path.end()
        self._resting_at = tick if self.jump is None else self.jump
        self._segment, self.jump, self.pausing = None, None, False
        self._head.take_up(self.wanted)

    def _begin_segment(self, song: Performance, tick: int, time: float) -> None:
        settings = self.settings
        self._segment = self.path.begin(song, tick, time, settings.speed, settings.transposition)
        self._pass_line(song, tick)

    def _pass_line(self, song: Performance, tick: int) -> None:
        self._last_line, self._next_line = tick, next_beat(song, tick)
        if self._segment and self.midi_clock.has_followers:
            self._warning_due = self._segment.time_of(self._line) - CLOCK_WARNING

    def _do_chores(self) -> None:
        if lost := next((output for output in self.mixer.outputs if not output.is_present()), None):
            self.on_loss(lost)
        self._watcher(self)
