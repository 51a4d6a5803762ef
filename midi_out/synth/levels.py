"""Evening out the SoundFonts that are used unasked, some of whose sounds are far too loud."""

from __future__ import annotations

import heapq
import tomllib
from dataclasses import replace
from pathlib import Path

from generators.music import messages
from generators.music.messages import DRUM_CHANNEL, Controller, is_for_a_channel, is_reset
from generators.music.performance import Event, Performance, Track

_USUAL_VOLUME = 100


class Trim:
    """Turns each channel's volume down by what levels.toml says of its program."""

    def __init__(self, soundfont: Path) -> None:
        known = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["soundfont"]
        name = soundfont.name.casefold()
        tables = (each["decibels"] for each in known if name.startswith(tuple(each["names"])))
        self._decibels: dict[str, float] = next(tables, {})
        self._programs: dict[int, int] = {}
        self._volumes: dict[int, int] = {}

    def __call__(self, message: bytes) -> list[bytes]:
        """The messages to send in place of one."""
        if is_reset(message):
            self._programs, self._volumes = {}, {}
        if not (self._decibels and is_for_a_channel(message)):
            return [message]
        channel, kind = message[0] & 0x0F, messages.kind_of(message)
        if kind == messages.PROGRAM and channel != DRUM_CHANNEL:
            self._programs[channel] = message[1]
            return [message, self._volume(channel)]
        if kind == messages.CONTROL and message[1] == Controller.VOLUME:
            self._volumes[channel] = message[2]
            return [self._volume(channel)]
        return [message]

    def applied_to(self, performance: Performance) -> Performance:
        """Give the performance as a single track, with its volumes trimmed."""
        merged = heapq.merge(*(t.events for t in performance.tracks), key=lambda event: event.tick)
        events = tuple(Event(tick, sent) for tick, message in merged for sent in self(message))
        return replace(performance, tracks=(Track("", events),))

    def _volume(self, channel: int) -> bytes:
        """General MIDI's volume is 40 log(value), in decibels."""
        decibels = self._decibels.get(str(self._programs.get(channel)), 0)
        volume = self._volumes.get(channel, _USUAL_VOLUME) * 10 ** (-decibels / 40)
        return messages.control(channel, Controller.VOLUME, round(volume))
