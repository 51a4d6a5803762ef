"""What both synths need to know of the messages that they are sent."""

from generators.music import messages
from generators.music.messages import CHANNELS, Controller

_RESETS = (
    (0x7E, b"\x09\x01"),  # General MIDI
    (0x7E, b"\x09\x03"),  # General MIDI 2
    (0x41, b"\x42\x12\x40\x00\x7f"),  # Roland GS
    (0x43, b"\x4c\x00\x00\x7e"),  # Yamaha XG
)
"""System-exclusive messages: the maker, and what follows the device's number."""
SYSTEM_RESET = b"\xff"


def letting_go() -> list[bytes]:
    """The messages that release every note, to ring out."""
    return [
        messages.control(channel, controller, 0)
        for channel in range(CHANNELS)
        for controller in (Controller.SUSTAIN, Controller.ALL_NOTES_OFF)
    ]


def is_for_a_channel(message: bytes) -> bool:
    """Whether it is a whole, well-formed channel message."""
    if not message or not messages.NOTE_OFF <= message[0] < messages.SYSEX:
        return False
    size = 2 if messages.kind_of(message) in (messages.PROGRAM, messages.PRESSURE) else 3
    return len(message) == size and message[1:].isascii()


def is_reset(message: bytes) -> bool:
    return message == SYSTEM_RESET or any(
        message.startswith(bytes((messages.SYSEX, maker))) and message.startswith(body, 3)
        for maker, body in _RESETS
    )
