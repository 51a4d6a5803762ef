"""Finding this computer's audio device, and starting it."""

import os
from collections.abc import Callable, Generator
from contextlib import suppress

import miniaudio

from midi_out.quiet import without_stderr

_LEAST_FOR_CORE_AUDIO = 12
"""Milliseconds. It holds a single period, however many are asked for, and a block can take 4."""


def start_device(
    source: Callable[[], Generator[bytes, int, None]],
    rate: int,
    milliseconds: int,
    periods: int = 0,
    *,
    floats: bool = False,
) -> miniaudio.PlaybackDevice | None:
    """Start a device, if there is any, on a generator that is sent a count of stereo frames.

    It yields them in 16 bits, or as `floats`. The buffer holds `periods` of so many `milliseconds`,
    or with 0 as many as the backend likes.
    """
    os.environ.setdefault("JACK_NO_START_SERVER", "1")
    kind = miniaudio.SampleFormat.FLOAT32 if floats else miniaudio.SampleFormat.SIGNED16
    for backend in miniaudio.Backend:  # miniaudio itself stops at the first, device or none
        if backend in (miniaudio.Backend.NULL, miniaudio.Backend.CUSTOM):
            continue
        least = _LEAST_FOR_CORE_AUDIO * (backend is miniaudio.Backend.COREAUDIO)
        with suppress(miniaudio.MiniaudioError), without_stderr():
            device = miniaudio.PlaybackDevice(
                output_format=kind,
                sample_rate=rate,
                buffersize_msec=max(milliseconds, least),
                callback_periods=periods,
                backends=[backend],
                app_name="Composition Companion",
            )
            next(frames := source())
            device.start(frames)
            return device
    return None
