"""Server-sent events, by which a page stays current."""

from __future__ import annotations

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.responses import JSONResponse, Response, StreamingResponse

from companion.library.items import Item
from companion.web.call import Call
from companion.web.guards import links_of
from companion.web.site import Site

_LOOK_SECONDS = 0.15
"""How often the files are looked at, however many pages are open on them."""
_BEAT_SECONDS = 2
"""A page that hears nothing for much longer knows that its events do not get through."""


class _Watcher:
    """Counts the changes of each item. Looking works on network drives too, unlike being told."""

    def __init__(self, site: Site) -> None:
        self._folder = site.folder
        self._seen: dict[Item | None, tuple[float, int, int]] = {}
        self._first = time.time_ns() // 1_000_000  # so that no count of an earlier server recurs

    def changes(self, item: Item | None) -> int:
        when, stamp, changes = self._seen.get(item, (0.0, 0, self._first))
        if time.monotonic() - when > _LOOK_SECONDS / 2:
            now = self._folder.stamp(item)
            changes += now != stamp
            self._seen[item] = time.monotonic(), now, changes
        return changes


def changes(call: Call) -> Response:
    """Send a bare count at once and after each change of the item, so no event holds a secret."""
    watcher = call.site.shared(_Watcher)
    return feed(call, lambda: watcher.changes(call.found), _LOOK_SECONDS)


def feed(call: Call, read: Callable[[], Any], seconds: float) -> Response:
    """Call `read` every so many seconds, and send its value as JSON whenever that differs.

    The stream ends when the server stops, or when one of the visitor's links is withdrawn. A
    request with `once` gets the value as it is now. See static/js/feeds.js.
    """
    if "once" in call.fields:
        return JSONResponse(read())
    links = links_of(call.request, call.site)

    async def events() -> AsyncIterator[str]:
        last, sent_at, began = None, 0.0, time.monotonic()
        while not call.site.is_closing and links_of(call.request, call.site) == links:
            now = json.dumps(await run_in_threadpool(read))
            milliseconds = round(1000 * (time.monotonic() - began))
            if now != last:
                yield f"id: {milliseconds}\ndata: {now}\n\n"
                last, sent_at = now, time.monotonic()
            elif time.monotonic() - sent_at > _BEAT_SECONDS:
                yield f"id: {milliseconds}\nevent: beat\ndata:\n\n"
                sent_at = time.monotonic()
            await asyncio.sleep(seconds)

    headers = {"X-Accel-Buffering": "no"}  # or nginx would hold the events back
    return StreamingResponse(events(), media_type="text/event-stream", headers=headers)
