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
from companion.destination import Request, open_studio
from companion.interrupts import signals_posted_to
from companion.settings import Inside
from companion.status_line import StatusLine, minutes
from companion.studio import Line, Studio
from companion.terminal import say
from generators.errors import CompanionError
from generators.performance import Performance
from generators.typed_text import printable
from midi_out.cues import CueList
from midi_out.desk import Desk, as_heard
from midi_out.pacing import SystemClock
from midi_out.parts import part_names, parts_of
from midi_out.transport import Loop, Transport

NO_FLAGS = Request()
_NO_SOUND = "There is no audio device or synth port to play on. 'companion ports' has advice."
_SECONDS_TO_CONNECT = 2
"""How long a new virtual port waits for a script or a patch bay, when nobody can be asked."""


def listen(performance: Performance, *, loop: bool = False) -> None:
    """Play on the usual output, in the middle of a game, which goes on whatever happens."""
    try:
        with closing(open_studio(NO_FLAGS, say)) as studio:
            if studio.plugs:
                _perform(performance, studio, loop)
            else:
                say(_NO_SOUND)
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
    with closing(open_studio(request, say)) as studio:
        if studio.plugs:
            remember(studio)
            _perform(performance, studio, loop)
        else:
            write_instead(performance, studio, wav_fallback, request.soundfont)


def transport_for(performance: Performance, studio: Studio) -> Transport:
    clock = SystemClock()
    return Transport(CueList(performance), Desk(studio.plugs, studio.patching, clock.now), clock)


def remember(studio: Studio) -> None:
    try:
        studio.remember()
    except CompanionError as error:
        say(f"This output will not be remembered. {error}")


def announcement(transport: Transport, studio: Studio) -> str:
    parts, title = transport.course.cues.parts, transport.song.title
    shares = [(line, names) for line, names in studio.shares(parts) if names]
    whole = f'"{title}"' if title else "the song"
    places, said = [], {""}
    for line, names in shares or [(studio.input_line, [])]:
        is_all = len(names) == len(part_names(parts))
        places.append(
            f"{whole if is_all else ', '.join(names)} {_where(line, line.why not in said)}"
        )
        said.add(line.why)
    return printable(f"{'Looping' if transport.loop else 'Playing'} {'; '.join(places)}.")


def wait_for_listener(studio: Studio) -> None:
    """Whoever connects to a virtual port after the start misses the choice of sounds."""
    virtual = next((line.plug for line in studio.lines if line.target is Inside.VIRTUAL), None)
    if virtual is None:
        return
    say(f"Choose '{virtual.name}' as the MIDI input of your DAW or synth.")
    if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        say("Then press Enter to start.")
        sys.stdin.readline()
    else:
        time.sleep(_SECONDS_TO_CONNECT)


def write_instead(
    performance: Performance, studio: Studio, wanted: Path, soundfont: Path | None
) -> None:
    from midi_out.synth.render import write_wav

    performance = as_heard(performance, studio.patching(parts_of(performance)))
    numbered = (wanted.with_stem(f"{wanted.stem}-{n}") if n > 1 else wanted for n in count(1))
    path = next(p for p in numbered if settings.is_own_wav(p) or not os.path.lexists(p))
    say(f"There is no audio device to play on, so the sound goes to {printable(str(path))}.")
    with click.progressbar(length=100, label="Rendering", hidden=not sys.stdout.isatty()) as bar:
        write_wav(performance, path, soundfont, lambda done: bar.update(int(done * 100) - bar.pos))
    with suppress(CompanionError):  # then the next one just gets another name
        settings.remember_wav(path)
    say(f"Wrote {printable(str(path))} ({minutes(performance.seconds)}). Any player opens it.")


def _perform(performance: Performance, studio: Studio, loop: bool) -> None:
    transport = transport_for(performance, studio)
    if loop:
        transport.loop = Loop(0, performance.length)
    else:
        wait_for_listener(studio)
    with (
        signals_posted_to(transport) as stops,
        closing(StatusLine(sys.stdout, redraw=sys.stdout.isatty())) as status_line,
        closing(studio),  # inside the signals' block: the last note-offs have to get out
    ):
        say(f"{announcement(transport, studio)} Ctrl-C stops.")
        transport.run(status_line)
    if stops:
        say("Stopped.")


def _where(line: Line, with_reason: bool) -> str:
    if line.plug is None:
        return "unheard, since there is no audio device"
    reason = f" ({line.why})" if with_reason else ""
    channel = f", channel {line.wiring.channel}" if line.wiring.channel else ""
    return f"on {line.plug.name}{reason}{channel}"
