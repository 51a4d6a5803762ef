"""What RtMidi leaves undone on JACK, done through the system's own JACK library."""

import ctypes
import sys
from functools import cache

_NO_START_SERVER = 1
_OnShutdown = ctypes.CFUNCTYPE(None, ctypes.c_void_p)


@cache
def load_system_library() -> ctypes.CDLL | None:
    """Call this before importing a binding, so that it uses this library and not its own copy.

    A JACK server only talks to the library that came with it.
    """
    if sys.platform != "linux":
        return None
    try:
        library = ctypes.CDLL("libjack.so.0", mode=ctypes.RTLD_GLOBAL)
    except OSError:
        return None
    # JACK complains from its own threads. Any C function that takes a string and does no harm
    # silences it; a Python function would wait for the interpreter's lock, and could deadlock.
    library.jack_set_error_function(ctypes.CDLL(None).strlen)
    library.jack_client_open.restype = ctypes.c_void_p
    return library


class ServerWatch:
    """Notices when the JACK server stops.

    python-rtmidi does not: it goes on listing the old ports, fills its buffer, and then spins
    for ever.
    """

    def __init__(self) -> None:
        self.stopped = False
        self._callback = _OnShutdown(self._on_shutdown)
        self._library = load_system_library()
        self._client = ctypes.c_void_p()
        if self._library:
            opened = self._library.jack_client_open(b"companion-watch", _NO_START_SERVER, None)
            self._client = ctypes.c_void_p(opened)
            if self._client:
                self._library.jack_on_shutdown(self._client, self._callback, None)

    def close(self) -> None:
        if self._library and self._client:
            self._library.jack_client_close(self._client)
            self._client = ctypes.c_void_p()

    def _on_shutdown(self, _: object) -> None:
        self.stopped = True
