"""A jam in a process of its own, where nothing that its front end does can make a note late.

That process is sent an order and then commands, and sends reports back. It ends when its input
closes, so no note outlives the program that started it.
"""

from __future__ import annotations

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from queue import SimpleQueue
from typing import IO, Any

from companion.playback.background import start_serving
from companion.playback.destination import OutputRequest, open_outputs
from companion.playback.jam.keep_that import Offer, offer_of
from companion.playback.jam.plan import JamPlan, input_called
from companion.playback.jam.session import JamSession, plan_of
from companion.playback.jam.steering import Command, JamAction
from companion.playback.jam.takes import Take
from companion.playback.jam.view import JamView, view_of
from companion.storage.records import Record
from generators.music.errors import CompanionError
from midi_out.live.pacing import SystemClock

_SECONDS_TO_END = 15
"""A take that is being kept has to be composed first, and a synth rings out."""


@dataclass(frozen=True)
class JamRequest:
    take: Take
    plan: JamPlan
    request: OutputRequest
    controller: str | None = None
    leader: str | None = None
    """The names of the player's input, and of the one whose clock to follow."""


@dataclass(frozen=True)
class JamReport:
    view: JamView | None = None
    """None before the jam has begun, and once it is over."""
    plan: JamPlan | None = None
    """What would start it again where it is."""
    choices: tuple[Command, ...] = ()
    notices: tuple[str, ...] = ()
    """What there is to say once it is over."""
    error: str | None = None
    offer: Offer | None = None
    """The phrase on offer. Once it is over, the last one that was played."""


class RemoteJam:
    """The front end's side. Any thread may use it."""

    def __init__(self, order: JamRequest) -> None:
        """Returns once the jam has begun, and raises if it cannot."""
        self.report = JamReport()
        self._process = start_serving(__name__)
        self._answered, self._sending = threading.Event(), threading.Lock()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        self._send(order)
        self._answered.wait()
        if self.report.error:
            self.close()
            raise CompanionError(self.report.error)

    def do(self, command: Command) -> None:
        """Pass a command on. Its notices come as the view's news."""
        self._send(command)

    def play_from(self, record: Record) -> None:
        """Have the band play its record as it now is, from a bar line."""
        self._send(record)

    def close(self) -> None:
        """Stop the music, and wait until any recording is saved and the ports are free."""
        self._send(Command(JamAction.STOP))
        try:
            self._process.wait(_SECONDS_TO_END)
        except subprocess.TimeoutExpired:
            self._process.kill()
        self._reader.join()

    def _send(self, value: JamRequest | Command | Record) -> None:
        assert self._process.stdin
        with self._sending, suppress(OSError, ValueError):  # it is over
            self._process.stdin.write(pickle.dumps(value))
            self._process.stdin.flush()

    def _read(self) -> None:
        assert self._process.stdout
        is_over = False
        with suppress(OSError), self._process:
            for report in _unpickled(self._process.stdout):
                self.report, is_over = report, report.view is None
                self._answered.set()
        if not is_over:
            self.report = JamReport(plan=self.report.plan, error="The sound broke off. Play again.")
        self._answered.set()


def serve() -> None:
    """Play the jam that standard input asks for. A thread reports, so that no note waits."""
    reports: SimpleQueue[JamReport | None] = SimpleQueue()
    writer = threading.Thread(target=_write, args=(reports,))
    writer.start()
    try:
        # Not `sys.stdin`: Python cannot shut down while a thread is reading that.
        _play(_unpickled(os.fdopen(os.dup(sys.stdin.fileno()), "rb")), reports)
    finally:
        reports.put(None)


def _play(incoming: Iterator[Any], reports: SimpleQueue[JamReport | None]) -> None:
    order: JamRequest = next(incoming)
    last = JamReport()
    try:
        inputs = input_called(order.controller), input_called(order.leader)
        plan = replace(order.plan, input=inputs[0], leader=inputs[1])
        with closing(open_outputs(order.request)) as outputs:
            if not outputs.devices:
                raise CompanionError(
                    "This computer has no audio device or synth to play on. "
                    "Choose a MIDI port, or play in the browser."
                )
            with closing(JamSession(order.take, outputs, plan, SystemClock())) as session:
                try:
                    _run(session, incoming, reports)
                finally:
                    jam, notices = session.jam, tuple(session.save())
                    offer = jam.offer or offer_of(jam.band)
                    last = JamReport(plan=plan_of(jam), notices=notices, offer=offer)
    except CompanionError as error:
        last = replace(last, error=str(error))
    reports.put(last)


def _run(
    session: JamSession,
    commands: Iterator[Command | Record],
    reports: SimpleQueue[JamReport | None],
) -> None:
    jam, port = session.jam, session.outputs.virtual_port
    jam.is_attended = True
    waits = port is not None and jam.leader is None
    greeting = f"Choose '{port}' as your DAW's MIDI input, then press Play." if waits else None
    jam.tell(" ".join([*session.outputs.notices, greeting or session.greeting]))

    def post(command: Command | Record) -> None:
        def obey(_: object) -> None:
            if isinstance(command, Record):
                jam.takes.play_from(command)
            else:
                jam.do(command)

        jam.transport.post(obey)

    def listen() -> None:
        for command in commands:
            post(command)
        post(Command(JamAction.STOP))

    def watch(_notices: list[str]) -> None:
        reports.put(JamReport(view_of(jam), plan_of(jam), tuple(jam.choices()), offer=jam.offer))

    signal.signal(signal.SIGTERM, lambda *_: post(Command(JamAction.STOP)))
    threading.Thread(target=listen, daemon=True).start()
    session.run(watch, lambda: None, paused=waits)


def _write(reports: SimpleQueue[JamReport | None]) -> None:
    with suppress(OSError):
        while report := reports.get():
            sys.stdout.buffer.write(pickle.dumps(report))
            sys.stdout.buffer.flush()


def _unpickled(pipe: IO[bytes]) -> Iterator[Any]:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)
