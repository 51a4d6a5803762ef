"""`companion play` from start to end: check what was asked, plug everything in, play, pack up."""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path

from companion.playback.interrupts import Aside, signals_posted_to
from companion.playback.jam.instrument import Instrument
from companion.playback.jam.jam import Jam
from companion.playback.jam.steering import Practice, Steering
from companion.playback.jam.takes import Take
from companion.playback.jam.tape import Tape
from companion.playback.opening import announcement, remember, wait_for_listener
from companion.playback.studio import Studio
from companion.terminal import say
from companion.terminal.jam.screen import Screen, can_draw
from companion.terminal.jam.stand import Stand
from companion.terminal.playback.status_line import StatusLine
from companion.wording import counted
from generators.music.errors import CompanionError
from generators.music.typed_text import printable
from midi_out.live.midi_clock import MidiClock
from midi_out.live.mixer import Desk
from midi_out.live.pacing import Clock
from midi_out.live.recorder import Recorder
from midi_out.live.transport import Transport
from midi_out.ports.inputs import POLL_SECONDS, PortInput
from midi_out.ports.names import Port


@dataclass(frozen=True)
class Plan:
    """How the jam is to begin. All of it has been checked against the song."""

    start: int = 0
    """A bar, from 0."""
    loop: range | None = None
    muted: tuple[str, ...] = ()
    count_in: int = 0
    tempo: float | None = None
    """For a MIDI file. A game's song is composed at its tempo."""
    practice: Practice = field(default_factory=Practice)
    clock: bool = False
    input: Port | None = None
    record: Path | None = None
    at_once: bool = False
    """Whether to start without waiting for a virtual port's listener."""


def set_up(take: Take, studio: Studio, plan: Plan, clock: Clock) -> Jam:
    """The band in its place, ready to play."""
    transport = Transport(take.cues, Desk(studio.plugs, studio.patching, clock.now), clock)
    followers = studio.clock_routes(plan.clock)
    if plan.clock and not followers:
        raise CompanionError(
            "--clock needs a MIDI port to send it to.\n"
            "Add --port NAME or --virtual, or --route clock=NAME for the clock alone."
        )
    transport.midi_clock = MidiClock([transport.desk.delays.entrance(route) for route in followers])
    transport.count_in = plan.count_in
    transport.loop = take.form.span(plan.loop) if plan.loop else None
    transport.go_to(take.form.bar_lines[plan.start])
    steering = Steering(transport, take)
    steering.mute_or_unmute(*plan.muted)
    if plan.tempo:
        steering.set_tempo(plan.tempo)
    if plan.practice:
        transport.on_pass = lambda _: steering.practise(plan.practice)
    return Jam(steering, clock.now)


def run(jam: Jam, studio: Studio, plan: Plan, before_playing: Callable[[], None]) -> None:
    """`before_playing` is called once everything has opened, so that a mistake changes no file."""
    transport = jam.transport
    with ExitStack() as ports:
        greeting = announcement(transport, studio)
        if plan.input:
            source = ports.enter_context(closing(PortInput(plan.input)))
            jam.instrument = _instrument(source, jam, studio)
            greeting += " " + printable(_how_heard(source, studio))
        instrument = jam.instrument
        if plan.record:
            jam.tape = Tape(plan.record, Recorder(transport.song, transport.journey))
            transport.desk.tape = jam.tape.recorder.track
            if jam.tape.earlier:
                say(printable(f"The earlier {plan.record} is now {jam.tape.earlier}."))
        before_playing()
        remember(studio)
        if not plan.at_once:
            wait_for_listener(studio)
        display = _Display(jam, plan.practice)
        # All else is inside the signals' block: the note-offs and the take have to get out.
        with signals_posted_to(transport, display.aside) as stops, ExitStack() as packing:
            packing.callback(studio.close)
            packing.callback(_save, jam, instrument)
            packing.callback(display.close)
            packing.callback(jam.finish)
            display.greet(greeting)
            if instrument:
                instrument.start(jam.tape.recorder if jam.tape else None)
                transport.pacer.longest_sleep = POLL_SECONDS
            transport.pacer.on_waking = display.listen
            gc.freeze()  # a full collection would go through the whole song, for some 20 ms
            transport.run(display.watch)
    if stops:
        say("Stopped.")


class _Display:
    """The music stand in a terminal, and plain lines anywhere else."""

    def __init__(self, jam: Jam, practice: Practice) -> None:
        self._jam, self._stand = jam, Stand(jam, practice)
        self._output: Screen | StatusLine
        if can_draw(sys.stdout):
            jam.is_attended = sys.stdin is not None and sys.stdin.isatty()
            self._output = Screen(sys.stdout, sys.stdin if jam.is_attended else None)
        else:
            self._output = StatusLine(sys.stdout, redraw=False)
            jam.on_news = self._output.say

    def greet(self, greeting: str) -> None:
        say(f"{greeting} Ctrl-C stops.")
        if isinstance(self._output, Screen):  # which is about to cover that
            self._jam.tell(greeting)

    def listen(self) -> None:
        if self._jam.instrument:
            self._jam.instrument.poll()
        if isinstance(self._output, Screen):
            for key in self._output.pressed():
                self._jam.press(key)

    def watch(self, transport: Transport) -> None:
        self._jam.tend()
        if isinstance(self._output, Screen):
            self._output.draw(self._stand.rows)
        else:
            self._output(transport)

    @contextmanager
    def aside(self) -> Iterator[None]:
        instrument = self._jam.instrument
        if instrument:
            instrument.let_go()
        given_back: Aside = getattr(self._output, "given_back", nullcontext)
        with given_back():
            yield
        if instrument:
            instrument.source.receive()  # what was played meanwhile would come all at once

    def close(self) -> None:
        self._output.close()


def _instrument(source: PortInput, jam: Jam, studio: Studio) -> Instrument:
    thru = None if _leads_back(source, studio) else studio.input_line.route()
    band, journey = jam.transport.course.cues.parts, jam.transport.journey
    return Instrument(source, band, journey, thru, studio.latency)


def _leads_back(source: PortInput, studio: Studio) -> bool:
    target = studio.input_line.target
    return isinstance(target, Port) and target.device == source.port.device


def _how_heard(source: PortInput, studio: Studio) -> str:
    if _leads_back(source, studio):
        return (
            f"{source.name} is not sent back to itself: use its own sound, or --route input=NAME."
        )
    plug = studio.input_line.plug
    return f"{source.name} sounds on {plug.name}." if plug else f"{source.name} is not heard."


def _save(jam: Jam, instrument: Instrument | None) -> None:
    """The file comes first: the terminal may be gone."""
    if jam.tape:
        jam.tape.close()
        notes = instrument.notes_recorded if instrument else None
        yours = "" if notes is None else f", with {counted(notes, 'note')} of yours"
        _last_word(f"Recorded {jam.tape.path}{yours}.")
    if jam.kept:
        _last_word(jam.kept)


def _last_word(message: str) -> None:
    with suppress(OSError):
        say(printable(message))
