"""Letting the user hear a performance, and always saying where the sound went."""

from __future__ import annotations

import os
import sys
import time
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

import click

from companion import settings
from companion.destination import Destination, Request, fit, open_destination
from companion.interrupts import signals_posted_to
from companion.status_line import StatusLine, minutes
from companion.terminal import say
from generators.errors import CompanionError
from generators.performance import Performance
from generators.typed_text import printable
from midi_out.output import Output
from midi_out.transport import Loop, SystemClock, Transport

NO_FLAGS = Request()
_SECONDS_TO_CONNECT = 2
"""How long a new virtual port waits for a script or a patch bay, when nobody can be asked."""


def listen(performance: Performance, *, loop: bool = False) -> None:
    """Play on the usual output, in the middle of a game, which goes on whatever happens."""
    try:
        destination = open_destination(NO_FLAGS, say)
        if destination.output is None:
            say("There is no audio device or synth port to play on. 'companion ports' has advice.")
        else:
            _perform(performance, destination, destination.output, loop)
    except CompanionError as error:
        say(str(error))
    except KeyboardInterrupt:  # before the first note
        say("Stopped.")


def play_song(
    performance: Performance, wav_fallback: Path, request: Request = NO_FLAGS, *, loop: bool = False
) -> None:
    """Play to the end or until Ctrl-C. With nothing to play on, write a WAV file instead.

    The file is `wav_fallback`, or a numbered name beside it if that file is the user's own.
    """
    destination = open_destination(request, say)
    if destination.output is None:
        _write_instead(fit(performance, destination)[0], wav_fallback, request.soundfont)
    else:
        _perform(performance, destination, destination.output, loop, request.virtual and not loop)


def _perform(
    performance: Performance,
    destination: Destination,
    output: Output,
    loop: bool = False,
    wait_for_listener: bool = False,
) -> None:
    try:
        performance, names = fit(performance, destination)
        transport = Transport(performance, lambda _: output, SystemClock())
        transport.loop = Loop(0, performance.length) if loop else None
        if wait_for_listener:
            _wait_for_listener(output)
    except BaseException:
        output.close()
        raise
    with (
        signals_posted_to(transport) as stops,
        closing(StatusLine(sys.stdout, redraw=sys.stdout.isatty())) as status_line,
        closing(output),  # inside the signals' block: the last note-offs have to get out
    ):
        say(_announcement(transport, names, destination, output))
        transport.run(status_line)
    if stops:
        say("Stopped.")


def _announcement(
    transport: Transport, names: list[str], destination: Destination, output: Output
) -> str:
    title = transport.performance.title
    what = ", ".join(names) or (f'"{title}"' if title else "the song")
    where = output.name + (f" ({destination.why})" if destination.why else "")
    if destination.wiring.channel:
        where += f", channel {destination.wiring.channel}"
    verb = "Looping" if transport.loop else "Playing"
    return printable(f"{verb} {what} on {where}. Ctrl-C stops.")


def _wait_for_listener(output: Output) -> None:
    """Whoever connects after the start misses the choice of sounds."""
    say(f"Choose '{output.name}' as the MIDI input of your DAW or synth.")
    if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        say("Then press Enter to start.")
        sys.stdin.readline()
    else:
        time.sleep(_SECONDS_TO_CONNECT)


def _write_instead(performance: Performance, wanted: Path, soundfont: Path | None) -> None:
    from midi_out.synth.render import write_wav

    numbered = (wanted.with_stem(f"{wanted.stem}-{n}") if n > 1 else wanted for n in count(1))
    path = next(p for p in numbered if settings.is_own_wav(p) or not os.path.lexists(p))
    say(f"There is no audio device to play on, so the sound goes to {printable(str(path))}.")
    with click.progressbar(length=100, label="Rendering", hidden=not sys.stdout.isatty()) as bar:
        write_wav(performance, path, soundfont, lambda done: bar.update(int(done * 100) - bar.pos))
    with suppress(CompanionError):  # then the next one just gets another name
        settings.remember_wav(path)
    say(f"Wrote {printable(str(path))} ({minutes(performance.seconds)}). Any player opens it.")
