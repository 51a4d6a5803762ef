"""MIDI Polyphonic Expression: one instrument that gives each note a channel of its own.

A zone is a master channel, 1 or 16, and the member channels next to it, which play the notes.
Channel 10 may be one of them, and is then no drum kit.
"""

from __future__ import annotations

from collections.abc import Iterable

from generators.music.messages import (
    BEND,
    CHANNELS,
    CONTROL,
    PRESSURE,
    PROGRAM,
    Controller,
    channel_of,
    is_note,
    kind_of,
    on_channel,
    starts_note,
)
from generators.music.tuning import BEND_RANGE, MPE_ZONE, Tuning

LOWER, UPPER = 0, CHANNELS - 1
"""The master channels."""
FEWEST_MEMBERS = 4
"""Notes with expression of their own on this many channels are MPE, even if nothing says so."""

_MEMBERS_BEND_RANGE = 48
_TIMBRE = 74
_OF_THE_WHOLE_PART = (Controller.SUSTAIN, Controller.VOLUME, Controller.PAN)


def is_expression(message: bytes) -> bool:
    """Say whether a message is a bend, pressure or timbre: what MPE sends for each note."""
    kind = kind_of(message)
    return kind in (BEND, PRESSURE) or (kind == CONTROL and message[1] == _TIMBRE)


def is_for_the_whole_part(message: bytes) -> bool:
    """Say whether a message on a member channel is meant for all of the zone's notes."""
    kind = kind_of(message)
    return kind == PROGRAM or (kind == CONTROL and message[1] in _OF_THE_WHOLE_PART)


class Zones:
    """The zones of one port, and the tuning of its channels, as its messages set them."""

    def __init__(self) -> None:
        self.masters: dict[int, int] = {}
        """The master channel of each member channel."""
        self.tunings = [Tuning() for _ in range(CHANNELS)]

    def follow(self, message: bytes) -> None:
        """Take in the next message."""
        channel = channel_of(message)
        if channel is None:
            return
        tuning = self.tunings[channel]
        tuning.follow(message)
        if self.is_configuration(message):
            step = 1 if channel == LOWER else -1
            count = min(message[2], CHANNELS - 1)
            self.set_up(channel, (channel + step * n for n in range(1, count + 1)))
        elif channel in self.masters and self._sets(message, BEND_RANGE):
            for member in self.members(self.masters[channel]):
                self.tunings[member].bend_range = tuning.bend_range

    def is_configuration(self, message: bytes) -> bool:
        """Say whether a message, coming now, sets the size of a zone."""
        return channel_of(message) in (LOWER, UPPER) and self._sets(message, MPE_ZONE)

    def set_up(self, master: int, members: Iterable[int]) -> None:
        """Give a zone these channels, which the other zone then loses."""
        self.masters = {
            member: own for member, own in self.masters.items() if master not in (member, own)
        }
        for member in members:
            self.masters[member] = master
            self.tunings[member].bend_range = _MEMBERS_BEND_RANGE

    def members(self, master: int) -> list[int]:
        return [member for member, own in self.masters.items() if own == master]

    def _sets(self, message: bytes, parameter: tuple[int, int]) -> bool:
        is_data = kind_of(message) == CONTROL and message[1] == Controller.DATA
        return is_data and self.tunings[message[0] & 0x0F].parameter == parameter


class MpeKeyboard:
    """Turns what an MPE keyboard sends into what an ordinary one would. Others' pass unchanged."""

    def __init__(self) -> None:
        self._zones = Zones()
        self._expressive: set[int] = set()
        """The channels that have had a bend, pressure or timbre."""
        self._played: set[int] = set()
        self._pitches: dict[tuple[int, int], int] = {}
        """What each held key sounds, by its channel and key."""

    def plain(self, message: bytes) -> bytes | None:
        """Give a member's note on its master channel, at the pitch that its bend gives it.

        Give None for what only an MPE synth would understand.
        """
        zones, channel = self._zones, message[0] & 0x0F
        is_configuration = zones.is_configuration(message)
        zones.follow(message)
        self._notice_a_zone(message)
        if channel not in zones.masters:
            return None if is_configuration else message
        moved = on_channel(message, zones.masters[channel])
        if not is_note(message):
            return moved if is_for_the_whole_part(message) else None
        key = channel, message[1]
        if starts_note(message):
            self._pitches[key] = min(max(message[1] + zones.tunings[channel].semitones, 0), 127)
            pitch = self._pitches[key]
        else:
            pitch = self._pitches.pop(key, message[1])
        return bytes((moved[0], pitch, moved[2]))

    def _notice_a_zone(self, message: bytes) -> None:
        """A keyboard that was switched on earlier has declared its zone to nobody."""
        channel = message[0] & 0x0F
        if is_expression(message):
            self._expressive.add(channel)
        elif starts_note(message) and channel in self._expressive:
            self._played.add(channel)
            if len(self._played) == FEWEST_MEMBERS and not self._zones.masters:
                self._zones.set_up(LOWER, range(1, CHANNELS))
