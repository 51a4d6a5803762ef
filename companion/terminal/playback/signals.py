"""Signals during playback. Each becomes a command, so none can land in the middle of a chord."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from types import FrameType

from midi_out.live.transport import Transport
from midi_out.ports.devices import SETTLE_SECONDS

_STOPS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")

Aside = Callable[[], AbstractContextManager[object]]


@contextmanager
def signals_posted_to(transport: Transport, aside: Aside = nullcontext) -> Iterator[list[int]]:
    """Gives the signals that have stopped the music.

    Ctrl-C only stops the music. Any other goes on to end the program, once the block is left.
    Ctrl-Z stops the program inside `aside`, which can hand the terminal back meanwhile.
    """
    caught: list[int] = []

    def stop(number: int, _: FrameType | None) -> None:
        caught.append(number)
        transport.post(Transport.stop)

    def suspend(number: int, _: FrameType | None) -> None:
        transport.post(lambda _: _suspend(transport, aside))

    handlers = dict.fromkeys(_STOPS, stop) | {"SIGTSTP": suspend}
    before = {}
    if threading.current_thread() is threading.main_thread():
        for name, handler in handlers.items():
            number = getattr(signal, name, None)  # each system has only some of them
            under_nohup = name == "SIGHUP" and number and signal.getsignal(number) is signal.SIG_IGN
            if number and not under_nohup:
                before[number] = signal.signal(number, handler)
    try:
        yield caught
    finally:
        for number, earlier in before.items():
            signal.signal(number, signal.SIG_DFL if earlier is None else earlier)
        for number in caught:
            if number != signal.SIGINT:
                signal.raise_signal(number)


def _suspend(transport: Transport, aside: Aside) -> None:
    """Ctrl-Z: fall silent first, and carry on from the same place after `fg`."""
    was_playing = not transport.is_paused
    transport.pause()
    with aside():
        time.sleep(SETTLE_SECONDS)
        signal.raise_signal(signal.Signals["SIGSTOP"])
    if was_playing:
        transport.resume()
