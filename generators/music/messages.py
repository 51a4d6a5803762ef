"""The numbers of MIDI 1.0 that the project uses, and channel messages as plain bytes."""

from enum import IntEnum

CHANNELS = 16
DRUM_CHANNEL = 9
"""Channel 10, as musicians count."""
PITCHED_CHANNELS = tuple(channel for channel in range(CHANNELS) if channel != DRUM_CHANNEL)
BEND_CENTRE = 8192

NOTE_OFF = 0x80
NOTE_ON = 0x90
KEY_PRESSURE = 0xA0
CONTROL = 0xB0
PROGRAM = 0xC0
PRESSURE = 0xD0
BEND = 0xE0
SYSEX = 0xF0
SYSTEM_RESET = b"\xff"

_RESETS = (
    (0x7E, b"\x09\x01"),  # General MIDI
    (0x7E, b"\x09\x03"),  # General MIDI 2
    (0x41, b"\x42\x12\x40\x00\x7f"),  # Roland GS
    (0x43, b"\x4c\x00\x00\x7e"),  # Yamaha XG
)
"""System-exclusive messages: the maker, and what follows the device's number."""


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


BANKS = (Controller.BANK, Controller.BANK_FINE)


def note_on(channel: int, pitch: int, velocity: int) -> bytes:
    return bytes((NOTE_ON | channel, pitch, velocity))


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


def letting_go() -> list[bytes]:
    """Make the messages that release every note, and leave it to ring out."""
    return [
        control(channel, controller, 0)
        for channel in range(CHANNELS)
        for controller in (Controller.SUSTAIN, Controller.ALL_NOTES_OFF)
    ]


def kind_of(message: bytes) -> int:
    """NOTE_ON, CONTROL and so on. Every system message is SYSEX."""
    return message[0] & 0xF0


def channel_of(message: bytes) -> int | None:
    """From 0, or None for a system message."""
    return message[0] & 0x0F if message[0] < SYSEX else None


def is_for_a_channel(message: bytes) -> bool:
    """Whether it is a whole, well-formed channel message."""
    if not message or not NOTE_OFF <= message[0] < SYSEX:
        return False
    size = 2 if kind_of(message) in (PROGRAM, PRESSURE) else 3
    return len(message) == size and message[1:].isascii()


def is_reset(message: bytes) -> bool:
    """Whether it puts a whole instrument back to how it starts."""
    return message == SYSTEM_RESET or any(
        message.startswith(bytes((SYSEX, maker))) and message.startswith(body, 3)
        for maker, body in _RESETS
    )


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
