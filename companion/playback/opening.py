"""Before the first note: remembering the output, saying which, and waiting for a listener."""

from __future__ import annotations

import sys
import time

from companion.playback.studio import Line, Studio
from companion.playback.wiring import Inside
from companion.terminal import say
from generators.music.errors import CompanionError
from generators.music.typed_text import printable
from midi_out.live.transport import Transport
from midi_out.parts import part_names

_SECONDS_TO_CONNECT = 2
"""How long a new virtual port waits for a script or a patch bay, when nobody can be asked."""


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


def _where(line: Line, with_reason: bool) -> str:
    if line.plug is None:
        return "unheard, since there is no audio device"
    reason = f" ({line.why})" if with_reason else ""
    channel = f", channel {line.wiring.channel}" if line.wiring.channel else ""
    return f"on {line.plug.name}{reason}{channel}"
