"""The one place that knows which notes are really sounding, so that none can hang."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

from generators import messages
from generators.messages import Controller
from midi_out.output import Output, OutputLostError

SOSTENUTO = 66
PEDALS = (Controller.SUSTAIN, SOSTENUTO)
BANKS = (Controller.BANK, Controller.BANK_FINE)


@dataclass
class _Channel:
    """What has been sent on one channel of one output."""

    holders: dict[int, list[int]] = field(default_factory=dict)
    """For each sounding pitch, the parts that hold it."""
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
        self._channels: defaultdict[tuple[Output, int], _Channel] = defaultdict(_Channel)

    def send(self, output: Output, message: bytes, part: int = 0) -> None:
        number = messages.channel_of(message)
        if number is None:
            if message[0] == messages.SYSEX:  # it may be a reset
                for channel in self._channels.values():
                    channel.patch = None
            output.send(message)
            return
        channel = self._channels[output, number]
        if messages.starts_note(message):
            holders = channel.holders.setdefault(message[1], [])
            holders.append(part)  # before it is sent: one note-off too many does no harm
            if len(holders) > 1:
                output.send(messages.note_off(number, message[1]))
            output.send(message)
        elif messages.ends_note(message):
            _end_note(output, channel, message, part)
        elif _note_setting(channel, message):
            output.send(message)

    def release(self) -> None:
        """End every note, and undo any pedal or bend: the least that leaves silence."""
        for (output, number), channel in self._channels.items():
            # One output's loss must not leave the others sounding.
            with suppress(OutputLostError):
                for pitch in channel.holders:
                    output.send(messages.note_off(number, pitch))
                for pedal in sorted(channel.pedals):
                    output.send(messages.control(number, pedal, 0))
                if channel.bent:
                    output.send(messages.bend(number))
            channel.holders.clear()
            channel.pedals.clear()
            channel.bent = False

    def silence(self) -> None:
        """Release, and send pedal up and bend centre on every channel used, needed or not."""
        for channel in self._channels.values():
            channel.pedals.add(Controller.SUSTAIN)
            channel.bent = True
        self.release()
        self._channels.clear()


def _end_note(output: Output, channel: _Channel, message: bytes, part: int) -> None:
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
    elif kind == messages.CONTROL and message[1] in BANKS:
        channel.bank[message[1]] = message[2]
    elif kind == messages.CONTROL and message[1] in PEDALS:
        (channel.pedals.add if message[2] else channel.pedals.discard)(message[1])
    return True
