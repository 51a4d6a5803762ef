"""What one running server holds. None of it is a game's state, which is in the files alone."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TypeVar, cast

from companion.web.addresses import Addresses
from companion.web.folder import Folder
from companion.web.jobs import Jobs
from companion.web.keys import Keys, Link
from companion.web.scratch import scratch_folder

T = TypeVar("T")


class Site:
    def __init__(self, root: Path, addresses: Addresses) -> None:
        root = Path(os.path.realpath(root))
        self.addresses = addresses
        self.keys = Keys(root)
        self.folder = Folder(root, self.keys)
        self.on_close = ExitStack()
        """Takes whatever has to be stopped or removed when the server stops."""
        self.scratch = self.on_close.enter_context(scratch_folder())
        """A private folder for uploads and downloads on their way."""
        self.is_closing = False
        self.jobs = Jobs()
        self._shared: dict[object, object] = {}
        self._lock = threading.RLock()

    def url(self, link: Link) -> str:
        """Return the address to hand out for a link."""
        is_owners = link == self.keys.owner
        origin = f"http://{self.addresses.owner}" if is_owners else self.addresses.guest_origin
        return f"{origin}/?key={link.key}"

    def shared(self, make: Callable[[Site], T]) -> T:
        """Return the one value that `make` gives for this site, such as the jam that is playing."""
        with self._lock:
            if make not in self._shared:
                self._shared[make] = make(self)
            return cast(T, self._shared[make])

    def close(self) -> None:
        self.is_closing = True
        self.jobs.stop()
        self.on_close.close()
