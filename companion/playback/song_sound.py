"""A song's tracks of sound on this computer's audio device, in step with the transport."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing

import numpy as np

from companion.wording import listed
from midi_out.audio.blocks import Block
from midi_out.audio.player import BUFFER_SECONDS, DELAY, RecordingPlayer
from midi_out.audio.song_tracks import TrackMix
from midi_out.audio.speakers import play_from
from midi_out.live.cues import CueList
from midi_out.live.transport import Transport
from midi_out.synth import RATE
from midi_out.synth.render import Rendering


class SongSound:
    """Each track has its own player, so that it can be muted alone, and all share one device."""

    def __init__(self, cues: CueList, latency: float, now: Callable[[], float]) -> None:
        """`latency` is the seconds from when a note of the band is due to when it is heard."""
        song = cues.song
        self.notices: list[str] = []
        self._parts, self._now = song.recorded, now
        self._early = DELAY + BUFFER_SECONDS - latency
        self._players = [RecordingPlayer(RATE, now) for _ in song.recorded]
        self._followed: list[int | None] = [None] * len(self._players)
        self._is_in_tune = True
        self._stop: Callable[[], None] = lambda: None
        guide = {c: (song.seconds_at(c.tick), song.seconds_at(end)) for c, end in cues.melody()}
        with closing(TrackMix(song.recorded, RATE, self.notices)) as tracks:
            self._sung = {
                part: {cue for cue, seconds in guide.items() if tracks.sings(part, *seconds)}
                for part in song.recorded
            }
            for part, player in zip(song.recorded, self._players, strict=True):
                player.load(Rendering(song, None, tracks).blocks(part.name))

    def start(self) -> None:
        """Open the audio device. Raises NoAudioDeviceError."""
        self._stop = play_from(self.read, RATE, BUFFER_SECONDS).close

    def read(self, count: int) -> Block:
        """Return the next stereo frames. The audio device's thread calls this."""
        sound: Block = np.sum([player.read(count) for player in self._players], axis=0)
        return sound.clip(-1, 1)

    def follow(self, transport: Transport) -> str:
        """Cue the tracks after any start, stop, jump or mute. Gives news if they must rest.

        Call it before the first note, and then every 20 ms.
        """
        settings, mixer = transport.settings, transport.mixer
        is_in_tune = settings.speed == 1 and not (settings.transposition or transport.is_following)
        heard = [
            part
            for part in self._parts
            if is_in_tune and part in transport.song.recorded
            if part.name not in settings.muted and mixer.is_heard(part.name)
        ]
        mixer.sung = [self._sung[part] for part in heard]
        segments = transport.path.segments
        if not segments:
            return ""
        last, was_in_tune = segments[-1], self._is_in_tune
        self._is_in_tune = is_in_tune
        for index, (part, player) in enumerate(zip(self._parts, self._players, strict=True)):
            is_due = last.stop is None and part in last.song.recorded
            segment = len(segments) if part in heard and is_due else None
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
