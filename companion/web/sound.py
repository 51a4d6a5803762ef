"""Sound for the browser, rendered as it is asked for, from the moment that is in view.

It travels as 16-bit stereo frames, which static/js/player.js schedules as they arrive. So it starts
after one block, and a browser that stops listening stops the rendering.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from itertools import chain
from typing import TYPE_CHECKING, cast

from starlette.responses import Response, StreamingResponse

from companion.web.pages import address
from companion.web.plays import OpenSound, OpenSounds
from generators.music.errors import CompanionError
from generators.music.excerpt import excerpt_of_seconds
from generators.music.performance import Performance
from midi_out.synth import RATE
from midi_out.synth.soundfonts import choose_soundfont

if TYPE_CHECKING:
    from companion.web.call import Call
    from midi_out.synth.waves import Samples

_FRAMES = "application/octet-stream"


def performance_sound(call: Call, performance: Performance) -> Response:
    """Play a performance with the best synth there is, between `from` and `to` in seconds."""
    from midi_out.synth.render import rendered

    start, end = _span(call, performance.seconds)
    heard = excerpt_of_seconds(performance, start, end)
    notices = cast(list[str], call.notices)  # only texts are added
    blocks = rendered(heard, choose_soundfont(), notices=notices)
    call.cleanup.enter_context(closing(blocks))
    return _response(call, blocks, start, end, performance.seconds)


def blocks_sound(
    call: Call, blocks_from: Callable[[float], Iterable[Samples]], seconds: float
) -> Response:
    """Play stereo blocks at the synth's rate, between `from` and `to` likewise.

    `blocks_from` gives them from a second on.
    """
    start, end = _span(call, seconds)
    blocks = blocks_from(start)
    if isinstance(blocks, Generator):
        call.cleanup.enter_context(closing(blocks))
    frames = round(end * RATE) - round(start * RATE)
    wanted = _first(blocks, frames) if end < seconds else iter(blocks)  # damage shows at the end
    return _response(call, wanted, start, end, seconds)


def next_window(call: Call, name: str, play: OpenSound) -> Response:
    """Send the next few seconds of a play, and say where those after them are."""
    frames, has_more = call.site.shared(OpenSounds).window(name, play)
    call.notices, play.notices[:] = list(play.notices), []
    headers = {"Sound-Next": address("plays", name)} if has_more else {}
    return Response(frames, headers=headers, media_type=_FRAMES)


def _span(call: Call, seconds: float) -> tuple[float, float]:
    start = min(max(0.0, call.number("from", 0)), seconds)
    return start, min(max(start, call.number("to", seconds)), seconds)


def _first(blocks: Iterable[Samples], frames: int) -> Iterator[Samples]:
    for block in blocks:
        yield block[:, :frames]
        frames -= block.shape[1]
        if frames <= 0:
            return


def _response(
    call: Call, blocks: Iterator[Samples], start: float, end: float, whole: float
) -> Response:
    """Send sound in one stream, or with the field `windows` only its first few seconds."""
    from midi_out.synth.effects import sixteen_bit

    frames = (sixteen_bit(block.clip(-1, 1)) for block in blocks)
    if "windows" in call.fields:
        play = OpenSound(call.found, call.visitor, frames, call.notices, call.cleanup.pop_all())
        response = next_window(call, call.site.shared(OpenSounds).add(play), play)
    else:
        first = next(frames, b"")  # an error is then told as one, before anything is sent
        response = StreamingResponse(chain([first], _until_trouble(frames)), media_type=_FRAMES)
    facts = {"Rate": RATE, "From": start, "To": end, "Seconds": whole}
    response.headers.update({f"Sound-{name}": str(value) for name, value in facts.items()})
    return response


def _until_trouble(frames: Iterator[bytes]) -> Iterator[bytes]:
    """A stream that has begun has no way to say why it ends."""
    with suppress(CompanionError):
        yield from frames
