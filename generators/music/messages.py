"""The numbers of MIDI 1.0 that the project uses, and channel messages as plain bytes."""

from enum import IntEnum
from functools import lru_cache

CHANNELS = 16
DRUM_CHANNEL = 9
"""Channel 10, as musicians count."""
BEND_CENTRE = 8192

NOTE_OFF = 0x80
NOTE_ON = 0x90
KEY_PRESSURE = 0xA0
CONTROL = 0xB0
PROGRAM = 0xC0
PRESSURE = 0xD0
BEND = 0xE0
SYSEX = 0xF0


class Controller(IntEnum):
    BANK = 0
    MODULATION = 1
    DATA = 6
    VOLUME = 7
    PAN = 10
    EXPRESSION = 11
    BANK_FINE = 32
    DATA_FINE = 38
    SUSTAIN = 64
    REVERB = 91
    CHORUS = 93
    NRPN_FINE = 98
    NRPN = 99
    RPN_FINE = 100
    RPN = 101
    ALL_SOUND_OFF = 120
    RESET_CONTROLLERS = 121
    ALL_NOTES_OFF = 123


@lru_cache(4096)
def note_on(channel: int, pitch: int, velocity: int) -> bytes:
    return bytes((NOTE_ON | channel, pitch, velocity))


@lru_cache(4096)
def note_off(channel: int, pitch: int) -> bytes:
    return bytes((NOTE_OFF | channel, pitch, 64))


def control(channel: int, controller: int, value: int) -> bytes:
    return bytes((CONTROL | channel, controller, value))


def program(channel: int, number: int) -> bytes:
    return bytes((PROGRAM | channel, number))


def bend(channel: int, value: int = BEND_CENTRE) -> bytes:
    """A pitch bend from 0 to 16383."""
    return bytes((BEND | channel, value & 0x7F, value >> 7))


def bend_range(channel: int, semitones: int) -> list[bytes]:
    """Set how far the wheel bends, and leave no parameter selected."""
    settings = (
        (Controller.RPN, 0), (Controller.RPN_FINE, 0),
        (Controller.DATA, semitones), (Controller.DATA_FINE, 0),
        (Controller.RPN, 127), (Controller.RPN_FINE, 127),
    )  # fmt: skip
    return [control(channel, *setting) for setting in settings]


def kind_of(message: bytes) -> int:
    """NOTE_ON, CONTROL and so on. Every system message is SYSEX."""
    return message[0] & 0xF0


def channel_of(message: bytes) -> int | None:
    """From 0, or None for a system message."""
    return message[0] & 0x0F if message[0] < SYSEX else None


def is_note(message: bytes) -> bool:
    """Whether it starts or ends a note."""
    return kind_of(message) in (NOTE_ON, NOTE_OFF)


def starts_note(message: bytes) -> bool:
    return kind_of(message) == NOTE_ON and message[2] > 0


def ends_note(message: bytes) -> bool:
    kind = kind_of(message)
    return kind == NOTE_OFF or (kind == NOTE_ON and message[2] == 0)


def on_channel(message: bytes, channel: int) -> bytes:
    """Give the same channel message on another channel, from 0."""
    return bytes((kind_of(message) | channel,)) + message[1:]
