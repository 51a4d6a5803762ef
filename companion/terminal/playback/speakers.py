"""What to say where only the audio device can play a sound, and there is none."""

from collections.abc import Iterator
from contextlib import contextmanager

from generators.music.errors import CompanionError
from midi_out.live.output import NoAudioDeviceError


@contextmanager
def needing_speakers(other_way: str) -> Iterator[None]:
    """Name this command's own way round a missing audio device."""
    try:
        yield
    except NoAudioDeviceError:
        raise CompanionError(
            f"There is no audio device to play through. Connect one, or {other_way}."
        ) from None
