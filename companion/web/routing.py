"""How a screen is written: plain functions from a `Call` to plain data, each with who may call it.

They run off the event loop. A CompanionError that one raises is shown to the visitor.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Collection
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import partial
from typing import Any, TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from companion.games.session import StaleMoveError, plain
from companion.library.items import Item
from companion.web import events
from companion.web.call import Call, ForbiddenError
from companion.web.folder import NotFoundError, OutsideError
from companion.web.guards import Visitor, give, links_of, with_guests_key
from companion.web.keys import Access
from companion.web.notices import OfferError
from companion.web.pages import address, refusal
from companion.web.site import Site
from companion.web.transfers import TooLargeError, receive_body, receive_file
from companion.web.wording import all_worded, worded
from generators.music.errors import CompanionError

Handler = Callable[[Call], dict[str, Any] | Response | None]
H = TypeVar("H", bound=Handler)

_STATUS = {ForbiddenError: 403, OutsideError: 403, NotFoundError: 404, TooLargeError: 413}


class Who(Enum):
    OWNER = auto()
    PLAYER = auto()
    """Whoever holds a seat in this game. The owner too has to take one."""
    PLAYER_OR_OWNER = auto()
    TABLE = auto()
    """The projector, the players and the owner."""
    NEWCOMER = auto()
    """All of those, and a phone that has scanned the table's code."""
    ANY_KEY = auto()
    """For a route that has no item, and finds out for itself whom it serves."""

    def admits(self, visitor: Visitor) -> bool:
        return {
            Who.OWNER: visitor.is_owner,
            Who.PLAYER: visitor.player is not None,
            Who.PLAYER_OR_OWNER: visitor.is_owner or visitor.player is not None,
            Who.TABLE: visitor.may_watch,
            Who.NEWCOMER: visitor.may_watch or visitor.may_join,
            Who.ANY_KEY: True,
        }[self]


@dataclass(eq=False)
class Screen:
    """Its routes are /NAME/ITEM/ACTION, or /NAME/ACTION where there is no item."""

    name: str
    """Also of its template, its style sheet and its script."""
    kinds: Collection[str] = ()
    """The kinds of item that it opens."""
    label: str = ""
    """Its tab among the screens of an item. With none, it has no tab."""
    who: Who = Who.OWNER
    """Who may open the page. An action is the owner's unless it says otherwise."""
    routes: list[Route] = field(default_factory=list)
    _state: Callable[[Call], dict[str, Any]] | None = None

    def state(self, read: Callable[[Call], dict[str, Any]]) -> Callable[[Call], dict[str, Any]]:
        """Give the screen its page. `read` returns all that the page shows, from the files.

        The page gets it when it opens, after each action and after each change on disk. It sends
        the state's `revision` back with every action, and shows its `html` and its `notices`.
        """
        self._state = read
        self._add("GET", None, self._page, self.who, True)
        self._add("GET", "state", self._state_of, self.who, True)
        self._add("GET", "events", events.changes, self.who, True)
        return read

    def get(self, action: str | None, who: Who = Who.OWNER, item: bool = True) -> Callable[[H], H]:
        """Add a route that changes nothing: data, a sound, a download or a feed."""
        return lambda handler: self._add("GET", action, handler, who, item)

    def post(self, action: str, who: Who = Who.OWNER, item: bool = True) -> Callable[[H], H]:
        """Add an action. Its answer gains the new `state`, unless the action has no item."""
        return lambda handler: self._add("POST", action, handler, who, item)

    def upload(self, action: str, who: Who = Who.OWNER, item: bool = True) -> Callable[[H], H]:
        """Add an action that is called only once a file has arrived whole, as `call.upload`."""
        return lambda handler: self._add("PUT", action, handler, who, item)

    def _add(self, method: str, action: str | None, handler: H, who: Who, has_item: bool) -> H:
        parts = (self.name, "{item}" if has_item and self.kinds else None, action)

        async def endpoint(request: Request) -> ASGIApp:
            return await self._answer(request, handler, who, has_item)

        self.routes.append(Route("/" + "/".join(filter(None, parts)), endpoint, methods=[method]))
        return handler

    async def _answer(self, request: Request, handler: Handler, who: Who, own: bool) -> ASGIApp:
        site, name = request.app.state.site, request.path_params.get("item")
        as_table = request.query_params.get("as") == "table"
        visitor = Visitor.of(links_of(request, site), name, as_table)
        with ExitStack() as cleanup:
            call = Call(site, request, visitor, None, dict(request.query_params), cleanup=cleanup)
            try:
                if not who.admits(visitor):
                    raise ForbiddenError(_why_not(who, visitor))
                if name is not None:
                    call.found = await run_in_threadpool(self._item, site, name)
                await _receive(call)
                response = await run_in_threadpool(self._run, call, handler, own)
            except ClientDisconnect:
                return Response(status_code=400)
            except (CompanionError, OSError) as error:
                return refused(call, error)
            for link in call.given:
                give(response, link, request, site)
            return partial(_send, response, cleanup.pop_all())

    def _item(self, site: Site, name: str) -> Item:
        item = site.folder.find(name)
        if item.kind not in self.kinds:
            raise NotFoundError("This screen cannot open that. Go back to the start.")
        return item

    def _run(self, call: Call, handler: Handler, has_item: bool) -> Response:
        answer = handler(call)
        if isinstance(answer, Response):
            return _with_notices_header(call, answer)
        answer = plain(answer or {})
        if call.notices and "job" not in answer:
            answer["notices"] = [*answer.get("notices", ()), *call.notices]
        answer = _with_worded_notices(call, answer)
        if call.request.method in ("POST", "PUT") and has_item and self._state:
            seat = next((link for link in call.given if link.role is Access.PLAYER), None)
            call.visitor = replace(call.visitor, player=seat.player) if seat else call.visitor
            answer["state"] = self._state_of(call)
        return JSONResponse(answer)

    def _state_of(self, call: Call) -> dict[str, Any]:
        return _with_worded_notices(call, plain(self._state(call))) if self._state else {}

    def _page(self, call: Call) -> Response:
        if call.found and (keyed := with_guests_key(call.request, call.site, call.item.name)):
            return RedirectResponse(keyed, 303)
        tabs = screens_for(call.request, call.item, call.visitor) if call.found else []
        state, template = self._state_of(call), f"{self.name or 'home'}.html"
        return HTMLResponse(call.html(template, state=state, screen=self, tabs=tabs))


def screens_for(request: Request, item: Item, visitor: Visitor) -> list[Screen]:
    """List the screens with a tab that this visitor may open the item in, the first by default."""
    screens: list[Screen] = request.app.state.screens
    return [s for s in screens if s.label and item.kind in s.kinds and s.who.admits(visitor)]


def refused(call: Call, error: CompanionError | OSError) -> Response:
    """Answer with an error, in words that this visitor may read."""
    if isinstance(error, StaleMoveError):
        message = "Something changed just before that, so it was not done. This is how it stands."
        return refusal(call.request, 409, message, stale=True)
    if isinstance(error, OfferError):
        [way_out] = all_worded(call, [error.offer])
        return refusal(call.request, 400, worded(call, str(error)), offer=way_out)
    if isinstance(error, OSError):
        return refusal(call.request, 500, f"A file could not be used: {error.strerror}.")
    if isinstance(error, OutsideError):
        if call.visitor.is_owner:
            return refusal(call.request, 403, str(error), approve=str(error.path))
        return refusal(call.request, 403, "This needs a file that the host has yet to approve.")
    return refusal(call.request, _STATUS.get(type(error), 400), worded(call, str(error)))


def _with_worded_notices(call: Call, answer: dict[str, Any]) -> dict[str, Any]:
    if "notices" in answer:
        answer["notices"] = all_worded(call, answer["notices"])
    return answer


def _with_notices_header(call: Call, response: Response) -> Response:
    """The header names where the notices are, since a proxy refuses headers that are long."""
    if call.notices:
        name = call.site.jobs.finished(call.item_name, call.visitor, call.notices)
        response.headers["Notices"] = address("jobs", name)
    return response


async def _send(
    response: Response, cleanup: ExitStack, scope: Scope, receive: Receive, send: Send
) -> None:
    """What the answer uses, such as a synth, is let go even if the browser hangs up."""
    try:
        await response(scope, receive, send)
    finally:
        await run_in_threadpool(cleanup.close)


async def _receive(call: Call) -> None:
    if call.request.method == "PUT":
        call.upload = await receive_file(call.request, call.scratch())
    elif call.request.method == "POST" and (body := await receive_body(call.request)):
        fields = None
        with suppress(ValueError, RecursionError):
            fields = json.loads(body)
        if not isinstance(fields, dict):
            raise CompanionError("That could not be read. Reload the page, and try again.")
        call.fields |= fields


def _why_not(who: Who, visitor: Visitor) -> str:
    if who is Who.PLAYER and visitor.is_owner:
        return "Take a seat first."
    if who is Who.OWNER and visitor.may_watch:
        return "Only the host can do that."
    return "Your link does not open this. Ask the host for one that does."
