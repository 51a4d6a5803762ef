"""A metronome's click, as sound."""

from collections.abc import Iterator, Sequence

import numpy as np

from midi_out.audio.blocks import Block, shifted

_CLICK_SECONDS, _BEAT_HERTZ, _BAR_HERTZ = 0.04, 1400, 2100


def clicks(
    beats: Sequence[float], bars: Sequence[float], amplitude: float, rate: int
) -> Iterator[Block]:
    """Yield a mono click at each of `beats`, in seconds, and a higher one if it is among `bars`."""
    times = np.arange(round(_CLICK_SECONDS * rate)) / rate
    fade = amplitude * np.exp(-5 * times / _CLICK_SECONDS)
    starts, done = set(bars), 0
    for beat in beats:
        hertz, force = (_BAR_HERTZ, 1.3) if beat in starts else (_BEAT_HERTZ, 1)
        click = (force * fade * np.sin(2 * np.pi * hertz * times)).astype(np.float32)
        wait = max(0, round(beat * rate) - done)
        yield from shifted([click[None]], wait)
        done += wait + len(click)
