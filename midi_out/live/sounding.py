"""The one place that knows which notes are really sounding, so that none can hang."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

from generators.music import messages
from generators.music.messages import BANKS, Controller
from midi_out.live.output import OutputLostError, Receiver

SOSTENUTO = 66
PEDALS = (Controller.SUSTAIN, SOSTENUTO)
_DATA_STEPS = (96, 97)
PARAMETERS = (
    *(Controller.RPN, Controller.RPN_FINE, Controller.NRPN, Controller.NRPN_FINE),
    *(Controller.DATA, Controller.DATA_FINE, *_DATA_STEPS),
)
"""The controllers that choose a parameter, such as the bend range, and then set it."""


@dataclass
class _Channel:
    """What has been sent on one channel of one output."""

    holders: dict[int, list[str]] = field(default_factory=dict)
    """For each sounding pitch, the parts that hold it."""
    players: set[str] = field(default_factory=set)
    """The parts that have played here."""
    controllers: dict[int, int] = field(default_factory=dict)
    pedals: set[int] = field(default_factory=set)
    bent: bool = False
    bank: dict[int, int] = field(default_factory=dict)
    patch: tuple[dict[int, int], int] | None = None


class Sounding:
    """Every message passes through here, and notes are counted by output, channel and pitch.

    A pitch that two parts share is struck again by the second, and ends with the last of them.
    The end of a note that never started is not sent.
    """

    def __init__(self) -> None:
        self._channels: defaultdict[tuple[Receiver, int], _Channel] = defaultdict(_Channel)
        self._exclusives: set[tuple[Receiver, bytes]] = set()

    def send(self, output: Receiver, message: bytes, part: str = "") -> None:
        number = messages.channel_of(message)
        if number is None:
            if message[0] == messages.SYSEX:  # it may be a reset
                self._exclusives.add((output, message))
                for channel in self._channels.values():
                    channel.patch = None
                    channel.controllers.clear()
            output.send(message)
            return
        channel = self._channels[output, number]
        if messages.starts_note(message):
            channel.players.add(part)
            holders = channel.holders.setdefault(message[1], [])
            holders.append(part)  # before it is sent: one note-off too many does no harm
            if len(holders) > 1:
                output.send(messages.note_off(number, message[1]))
            output.send(message)
        elif messages.ends_note(message):
            _end_note(output, channel, message, part)
        elif _note_setting(channel, message):
            output.send(message)

    def has_had(self, output: Receiver, message: bytes) -> bool:
        """Say whether an output has this setting already, so that it need not be sent again."""
        number = messages.channel_of(message)
        if number is None:
            return (output, message) in self._exclusives
        if messages.kind_of(message) != messages.CONTROL or message[1] in PARAMETERS:
            return False
        return self._channels[output, number].controllers.get(message[1]) == message[2]

    def release(self, part: str | None = None) -> None:
        """End every note, or one part's, and undo any pedal or bend that no other part needs."""
        for (output, number), channel in self._channels.items():
            if part is None or part in channel.players:
                endings = _let_go(channel, number, part)
                # One output's loss must not leave the others sounding.
                with suppress(OutputLostError):
                    for message in endings:
                        output.send(message)

    def silence(self) -> None:
        """Release, and send pedal up and bend centre on every channel used, needed or not."""
        for channel in self._channels.values():
            channel.pedals.add(Controller.SUSTAIN)
            channel.bent = True
        self.release()
        self._channels.clear()
        self._exclusives.clear()


def _let_go(channel: _Channel, number: int, part: str | None) -> list[bytes]:
    """Take a part, or all of them, off a channel. Gives the messages that do it."""
    others = {
        pitch: [holder for holder in holders if part not in (None, holder)]
        for pitch, holders in channel.holders.items()
    }
    endings = [messages.note_off(number, pitch) for pitch, left in others.items() if not left]
    channel.holders = {pitch: left for pitch, left in others.items() if left}
    if not channel.holders:
        endings += [messages.control(number, pedal, 0) for pedal in sorted(channel.pedals)]
        endings += [messages.bend(number)] if channel.bent else []
        channel.controllers.update(dict.fromkeys(channel.pedals, 0))
        channel.pedals.clear()
        channel.bent = False
    return endings


def _end_note(output: Receiver, channel: _Channel, message: bytes, part: str) -> None:
    holders = channel.holders.get(message[1], [])
    if holders == [part]:
        output.send(message)
        del channel.holders[message[1]]
    elif part in holders:
        holders.remove(part)


def _note_setting(channel: _Channel, message: bytes) -> bool:
    """Take note of a message that is no note, and say whether it needs sending."""
    kind = messages.kind_of(message)
    if kind == messages.PROGRAM:
        # Choosing the same sound again, as a loop would, makes many synths cut out for a moment.
        before, channel.patch = channel.patch, (dict(channel.bank), message[1])
        return channel.patch != before
    if kind == messages.BEND:
        channel.bent = message != messages.bend(message[0] & 0x0F)
    elif kind == messages.CONTROL:
        _, controller, value = message
        if controller == Controller.RESET_CONTROLLERS:
            channel.controllers.clear()
        channel.controllers[controller] = value
        if controller in BANKS:
            channel.bank[controller] = value
        elif controller in PEDALS:
            (channel.pedals.add if value else channel.pedals.discard)(controller)
    return True
