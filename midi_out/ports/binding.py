"""RtMidi through either of its bindings: python-rtmidi, or supriya-midi on Python 3.13 and up."""

import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

from generators.music.errors import CompanionError
from midi_out.ports.jack import load_system_library
from midi_out.ports.names import told_apart
from midi_out.quiet import without_stderr

CLIENT_NAME = "Composition Companion"
_MESSAGES_QUEUED = 8192


class MidiSystemError(CompanionError):
    """RtMidi could not do something. It stands for the many errors of the two bindings."""


def systems() -> list[str]:
    """List the MIDI systems that RtMidi was built for, running or not: "alsa", "jack"..."""
    with _guarded():
        binding = _binding()
        compiled = getattr(binding, "get_compiled_apis", None) or binding.get_compiled_api
        return [name for name in map(binding.get_api_name, compiled()) if name != "dummy"]


class Client:
    """One connection to a MIDI system, good for one port. Close it: the system has few."""

    def __init__(self, system: str, *, inputs: bool = False) -> None:
        self._own_port = "in" if inputs else "out"
        with _guarded():
            binding = _binding()
            # python-rtmidi would read RtMidi's UTF-8 as MacRoman on macOS, and Latin-1 on Windows.
            self._gives_bytes = binding.__name__ == "rtmidi"
            api = binding.get_compiled_api_by_name(system)
            if inputs:
                self._midi = binding.MidiIn(api, f"{CLIENT_NAME} input", _MESSAGES_QUEUED)
            else:
                self._midi = binding.MidiOut(api, CLIENT_NAME)
            try:
                self._midi.get_port_count()  # supriya-midi only now admits that JACK is not running
            except Exception:
                self._midi.delete()
                raise

    def port_names(self) -> list[str]:
        """List the ports, with twins numbered. One that vanishes meanwhile has an empty name."""
        return told_apart([self._port_name(index) for index in range(self._port_count())])

    def connect(self, index: int) -> None:
        with _guarded():
            self._midi.open_port(index, self._own_port)

    def offer(self, name: str) -> None:
        """Make a virtual port, for other programs to connect to."""
        with _guarded():
            self._midi.open_virtual_port(name)

    def let_clock_in(self) -> None:
        """Receive MIDI clock's pulses too, which RtMidi drops unless it is told."""
        with _guarded():
            self._midi.ignore_types(sysex=True, timing=False, active_sense=True)

    def send(self, message: bytes) -> None:
        try:
            self._midi.send_message(message)
        except Exception as error:
            raise MidiSystemError(str(error)) from error

    def receive(self) -> tuple[bytes, float] | None:
        """Return the next message that has come in, and the seconds since the one before it."""
        try:
            arrival = self._midi.get_message()
        except Exception as error:
            raise MidiSystemError(str(error)) from error
        return (bytes(arrival[0]), float(arrival[1])) if arrival else None

    def close(self) -> None:
        with suppress(MidiSystemError), _guarded():
            try:
                self._midi.close_port()
            finally:
                self._midi.delete()  # at once: left to the garbage collector, handles pile up

    def _port_count(self) -> int:
        try:
            return int(self._midi.get_port_count())
        except Exception as error:
            raise MidiSystemError(str(error)) from error

    def _port_name(self, index: int) -> str:
        try:
            if not self._gives_bytes:
                return str(self._midi.get_port_name(index) or "")
            name: bytes = self._midi.get_port_name(index, encoding=None) or b""
        except Exception:
            return ""
        try:
            return name.decode()
        except UnicodeDecodeError:  # an old driver's code page
            return name.decode("cp1252", "replace")


def _binding() -> Any:
    load_system_library()
    is_windows_on_arm = sys.platform == "win32" and platform.machine() == "ARM64"
    has_rtmidi = sys.version_info < (3, 13) and not is_windows_on_arm  # as pyproject.toml has it
    return import_module("rtmidi" if has_rtmidi else "supriya_midi")


@contextmanager
def _guarded() -> Iterator[None]:
    """Turn a binding's errors into ours, and hide what its C code prints on standard error."""
    try:
        with without_stderr():
            yield
    except Exception as error:
        raise MidiSystemError(str(error).rstrip(".")) from error
