"""Playing a performance straight through, with no keys to steer it: for the games and the demo."""

from __future__ import annotations

import sys
from contextlib import closing
from pathlib import Path

from companion.playback.destination import Request, open_studio
from companion.playback.interrupts import signals_posted_to
from companion.playback.opening import announcement, remember, wait_for_listener
from companion.playback.studio import Studio
from companion.playback.wav_fallback import write_instead
from companion.terminal import say
from companion.terminal.playback.status_line import StatusLine
from generators.music.errors import CompanionError
from generators.music.performance import Performance
from midi_out.live.cues import CueList
from midi_out.live.mixer import Desk
from midi_out.live.pacing import SystemClock
from midi_out.live.transport import Loop, Transport

NO_FLAGS = Request()
_NO_SOUND = "There is no audio device or synth port to play on. 'companion ports' has advice."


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


def _perform(performance: Performance, studio: Studio, loop: bool) -> None:
    clock = SystemClock()
    desk = Desk(studio.plugs, studio.patching, clock.now)
    transport = Transport(CueList(performance), desk, clock)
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
