"""Where live messages go. A port, the built-in synth and FluidSynth all look like this."""

from typing import Protocol

from generators.music.errors import CompanionError


class NoAudioDeviceError(CompanionError):
    """This machine has nothing to make sound with."""


class OutputLostError(CompanionError):
    """An output that was open has gone away."""

    @classmethod
    def of(cls, output: "Output") -> "OutputLostError":
        return cls(
            f"The connection to {output.name} was lost, so the music stopped.\n"
            "Plug it in or start it again, then play again."
        )


class Receiver(Protocol):
    def send(self, message: bytes) -> None:
        """Take one whole MIDI message now, without blocking. May raise `OutputLostError`."""


class Output(Receiver, Protocol):
    @property
    def name(self) -> str:
        """For the user's eyes: "the built-in synth", or a port's name."""

    def is_present(self) -> bool:
        """Whether it is still there. An unplugged device may vanish without any error."""

    def close(self) -> None:
        """Let the last messages arrive and ring out, then let go."""
