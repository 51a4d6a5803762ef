"""One request as a screen sees it: who asks, about which item, and with which fields."""

from __future__ import annotations

from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from starlette.requests import Request

from companion.library.items import Item
from companion.songs.headers import style_files
from companion.sources import Source
from companion.storage.records import Record
from companion.web.folder import NotFoundError
from companion.web.guards import Visitor
from companion.web.jobs import Job, Work
from companion.web.keys import Link
from companion.web.notices import Notice
from companion.web.pages import render
from companion.web.site import Site
from generators.music.errors import CompanionError

_LARGEST_NUMBER = 1e12


class ForbiddenError(CompanionError):
    """The visitor's link does not allow this."""


@dataclass
class Call:
    site: Site
    request: Request
    visitor: Visitor
    found: Item | None = None
    fields: dict[str, Any] = field(default_factory=dict)
    """The query's, and those of a JSON body."""
    upload: Path | None = None
    """The whole file that was sent, under a safe form of its name. It goes when the call ends."""
    cleanup: ExitStack = field(default_factory=ExitStack)
    given: list[Link] = field(default_factory=list)
    """Links whose cookies go out with the answer."""
    notices: list[Notice] = field(default_factory=list)
    """The page shows these with the answer, be it data, a file, a sound or the end of a job."""

    @property
    def item_name(self) -> str | None:
        return self.found.name if self.found else None

    @property
    def item(self) -> Item:
        if self.found is None:
            raise NotFoundError("Choose a song first.")
        return self.found

    @property
    def path(self) -> Path:
        return self.item.path

    @property
    def uploaded(self) -> Path:
        """The file of an upload action."""
        if self.upload is None:
            raise CompanionError("No file arrived. Choose one, and send it again.")
        return self.upload

    @property
    def player(self) -> str:
        """The visitor's seat, where an action needs one. For a view, use `visitor.player`."""
        if self.visitor.player is None:
            raise ForbiddenError("Take a seat first.")
        return self.visitor.player

    @property
    def revision(self) -> str:
        """The revision that the page showed when the action was chosen."""
        return self.text("revision")

    @property
    def query(self) -> str:
        """What a link to another screen ends in, so that the projector stays the projector."""
        return "?as=table" if self.request.query_params.get("as") == "table" else ""

    def text(self, name: str, default: str | None = None) -> str:
        """Return a field, which is required unless it has a default."""
        value = self.fields.get(name)
        value = default if value is None else value
        if not isinstance(value, str | int | float):
            raise CompanionError(f"The ‹{name}› is missing. Reload the page, and try again.")
        return str(value).encode("utf-8", "replace").decode()

    def number(self, name: str, default: float | None = None) -> float:
        text = self.text(name, None if default is None else str(default))
        with suppress(ValueError):
            if abs(number := float(text)) < _LARGEST_NUMBER:
                return number
        raise CompanionError(f"The ‹{name}› has to be a number.")

    def integer(self, name: str, default: int | None = None) -> int:
        if (number := self.number(name, default)) % 1:
            raise CompanionError(f"The ‹{name}› has to be a whole number.")
        return int(number)

    def record(self) -> Record:
        """Read the item's record, and refuse any style file that is outside the folder."""
        record = Record.load(self.path)
        for style in style_files(record):
            self.site.folder.allowed(style)
        return record

    def source(self) -> Source:
        """Open the item as music, as it is stored."""

        return Source.open(self.path) if self.item.kind == "midi" else Source.of(self.record())

    def html(self, template: str, /, **values: Any) -> str:
        """Fill a template, which also gets `visitor`, `item` and `query`."""
        return render(template, visitor=self.visitor, item=self.found, query=self.query, **values)

    def scratch(self) -> Path:
        """Make an empty private folder, which lasts as long as the answer or the job needs it."""
        folder = TemporaryDirectory(dir=self.site.scratch, ignore_cleanup_errors=True)
        return Path(self.cleanup.enter_context(folder))

    def job(self, work: Work) -> dict[str, Any]:
        """Start slow work. Answer with the result, and the page follows it to its end."""
        job = Job(self.item_name, self.visitor, self.notices)
        return {"job": self.site.jobs.start(job, work, self.cleanup)}
