"""Writing to the terminal without ever holding up the music."""

from __future__ import annotations

import threading
from queue import SimpleQueue
from typing import TextIO

from companion.terminal import legible

_LAST_WORD_SECONDS = 1


class Printer:
    """A thread does the writing and nothing else, because a slow or paused terminal, or a full
    pipe, would otherwise hold up the music in mid-chord."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._texts: SimpleQueue[str | threading.Event | None] = SimpleQueue()
        self._fault: OSError | None = None
        self._writer = threading.Thread(target=self._write, daemon=True)
        self._writer.start()

    def is_ready(self) -> bool:
        """Whether it has caught up. Raises if nobody is reading any more."""
        if self._fault:  # other work goes on without a reader, but a loop would never end
            raise OSError("the output was closed") from self._fault
        return self._texts.empty()

    def write(self, text: str) -> None:
        encoding = self._stream.encoding or "utf-8"
        self._texts.put(text if encoding.lower() == "utf-8" else legible(text, encoding))

    def flush(self) -> None:
        """Wait until all is written, but not for long."""
        if not self._fault:
            self._texts.put(written := threading.Event())
            written.wait(_LAST_WORD_SECONDS)

    def close(self) -> None:
        self._texts.put(None)
        self._writer.join(_LAST_WORD_SECONDS)

    def _write(self) -> None:
        try:
            while (text := self._texts.get()) is not None:
                if isinstance(text, str):
                    self._stream.write(text)
                    self._stream.flush()
                else:
                    text.set()
        except OSError as fault:
            self._fault = fault
