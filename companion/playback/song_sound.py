"""A song's tracks of sound on this computer's audio device, in step with the transport."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from companion.wording import listed
from generators.music.performance import Performance
from midi_out.audio.blocks import Block
from midi_out.audio.player import BUFFER_SECONDS, DELAY, RecordingPlayer
from midi_out.audio.speakers import play_from
from midi_out.live.transport import Transport
from midi_out.synth import RATE
from midi_out.synth.render import rendering


class SongSound:
    """Each track has its own player, so that it can be muted alone, and all share one device."""

    def __init__(self, song: Performance, latency: float, now: Callable[[], float]) -> None:
        """`latency` is the seconds from when a note of the band is due to when it is heard."""
        self.notices: list[str] = []
        self._parts, self._now = song.recorded, now
        self._early = DELAY + BUFFER_SECONDS - latency
        self._players = [RecordingPlayer(RATE, now) for _ in song.recorded]
        self._followed: list[int | None] = [None] * len(self._players)
        self._is_in_tune = True
        self._stop: Callable[[], None] = lambda: None
        with rendering(song, notices=self.notices) as ready:
            for part, player in zip(song.recorded, self._players, strict=True):
                player.load(ready.blocks(part.name))

    def start(self) -> None:
        """Open the audio device. Raises NoAudioDeviceError."""
        self._stop = play_from(self.read, RATE, BUFFER_SECONDS).close

    def read(self, count: int) -> Block:
        """Return the next stereo frames. The audio device's thread calls this."""
        sound: Block = np.sum([player.read(count) for player in self._players], axis=0)
        return sound.clip(-1, 1)

    def follow(self, transport: Transport) -> str:
        """Cue the tracks after any start, stop, jump or mute. Gives news if they must rest.

        Call it every 20 ms.
        """
        segments = transport.path.segments
        if not segments:
            return ""
        last, was_in_tune = segments[-1], self._is_in_tune
        self._is_in_tune = last.speed == 1 and not (last.transposition or transport.is_following)
        for index, (part, player) in enumerate(zip(self._parts, self._players, strict=True)):
            is_on = part.name not in transport.settings.muted and transport.mixer.is_heard(
                part.name
            )
            is_due = last.stop is None and self._is_in_tune and part in last.song.recorded
            segment = len(segments) if is_on and is_due else None
            if segment == self._followed[index]:
                continue
            self._followed[index] = segment
            if segment is None:
                player.cue(self._now() - self._early, None)
            else:
                player.cue(last.began - self._early, last.song.seconds_at(last.start))
        if self._is_in_tune or not was_in_tune:
            return ""
        names = listed(part.name for part in self._parts)
        return f"Sound cannot follow another tempo or key, so you do not hear {names} for now."

    def close(self) -> None:
        self._stop()
        for player in self._players:
            player.close()
