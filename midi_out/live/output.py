"""Where live messages go. A port, the built-in synth and FluidSynth all look like this."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import Protocol

from generators.music import messages
from generators.music.errors import CompanionError


class NoAudioDeviceError(CompanionError):
    """This machine has nothing to make sound with."""


class OutputLostError(CompanionError):
    """An output that was open has gone away."""

    @classmethod
    def of(cls, output: Output) -> OutputLostError:
        if isinstance(output, ReconnectingOutput) and not output.has_a_plug:
            return cls(f"The sound from {output.name} has stopped. Check the audio device.")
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
        """Say whether it is still there. An unplugged device may vanish without any error."""

    def close(self) -> None:
        """Let the last messages arrive and ring out, then let go."""


_ENDINGS_KEPT = 64
"""More notes than a band ends between a cable's loss and its being noticed."""


class ReconnectingOutput:
    """An `Output` that never raises. While it is lost, what it is sent goes nowhere."""

    def __init__(
        self, output: Output, reopen: Callable[[], Output | None], has_a_plug: bool = True
    ) -> None:
        self.name = output.name
        self.has_a_plug = has_a_plug
        """A synth of our own has none: it is a program, which `reconnect` starts again."""
        self._output = output
        self._reopen = reopen
        self._lost = self._closed = False
        self._endings: deque[bytes] = deque(maxlen=_ENDINGS_KEPT)
        self._channels: set[int] = set()

    def send(self, message: bytes) -> None:
        if messages.ends_note(message):
            self._endings.append(message)
            self._channels.add(message[0] & 0x0F)
        if not self._closed:
            try:
                self._output.send(message)
            except OutputLostError:
                self._lost = True

    def is_present(self) -> bool:
        self._lost = self._lost or not self._output.is_present()
        return not self._lost

    def reconnect(self) -> bool:
        """Try once. A synth that kept its power still holds the notes whose ends it missed."""
        self.close()
        try:
            output = self._reopen()
        except CompanionError:
            return False
        if output is None:
            return False
        self._output, self._lost, self._closed = output, False, False
        pedals = [messages.control(n, messages.Controller.SUSTAIN, 0) for n in self._channels]
        for message in (*dict.fromkeys(self._endings), *pedals):
            self.send(message)
        return True

    def close(self) -> None:
        if not self._closed:
            self._lost = self._closed = True
            self._output.close()
