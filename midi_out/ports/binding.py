"""RtMidi through either of its bindings: python-rtmidi, or supriya-midi on Python 3.13 and up."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

from generators.errors import CompanionError
from midi_out.ports.jack import load_system_library

CLIENT_NAME = "Composition Companion"


class MidiSystemError(CompanionError):
    """RtMidi could not do something. It stands for the many errors of the two bindings."""


def systems() -> list[str]:
    """The MIDI systems that RtMidi was built for here, running or not: "alsa", "jack"..."""
    with _guarded():
        binding = _binding()
        compiled = getattr(binding, "get_compiled_apis", None) or binding.get_compiled_api
        return [name for name in map(binding.get_api_name, compiled()) if name != "dummy"]


class Client:
    """One connection to a MIDI system, good for one port. Close it: the system has few."""

    def __init__(self, system: str) -> None:
        with _guarded():
            binding = _binding()
            self._out = binding.MidiOut(binding.get_compiled_api_by_name(system), CLIENT_NAME)
            try:
                self._out.get_port_count()  # supriya-midi only now admits that JACK is not running
            except Exception:
                self._out.delete()
                raise

    def port_names(self) -> list[str]:
        """A port that vanishes while they are listed leaves an empty name."""
        return [self._port_name(index) for index in range(self._port_count())]

    def connect(self, index: int) -> None:
        with _guarded():
            self._out.open_port(index, "out")

    def offer(self, name: str) -> None:
        """Make a virtual port, for other programs to connect to."""
        with _guarded():
            self._out.open_virtual_port(name)

    def send(self, message: bytes) -> None:
        try:
            self._out.send_message(message)
        except Exception as error:
            raise MidiSystemError(str(error)) from error

    def close(self) -> None:
        with suppress(MidiSystemError), _guarded():
            try:
                self._out.close_port()
            finally:
                self._out.delete()  # at once: left to the garbage collector, handles pile up

    def _port_count(self) -> int:
        try:
            return int(self._out.get_port_count())
        except Exception as error:
            raise MidiSystemError(str(error)) from error

    def _port_name(self, index: int) -> str:
        try:
            return str(self._out.get_port_name(index) or "")
        except Exception:
            return ""


def _binding() -> Any:
    load_system_library()
    return import_module("supriya_midi" if sys.version_info >= (3, 13) else "rtmidi")


@contextmanager
def _guarded() -> Iterator[None]:
    """Turn a binding's errors into ours, and hide what its C code prints on standard error."""
    try:
        with _without_stderr():
            yield
    except Exception as error:
        raise MidiSystemError(str(error).rstrip(".")) from error


@contextmanager
def _without_stderr() -> Iterator[None]:
    try:
        saved = os.dup(2)
    except OSError:  # there is none to hide
        yield
        return
    try:
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, 2)
        os.close(nowhere)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
