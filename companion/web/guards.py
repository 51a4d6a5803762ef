"""Who may come in. Every request passes here first, whatever its route."""

from __future__ import annotations

import ipaddress
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote, urlencode

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from companion.web.keys import Access, Link
from companion.web.pages import refusal, wants_a_page
from companion.web.secret_seats import before_giving
from companion.web.site import Site

_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "font-src 'self' data:; media-src 'self' blob:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
"""Engraved music has inline styles and a font in a data: address. No script is ever inline."""
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "via", "cf-connecting-ip")
_COOKIE_SECONDS = 400 * 24 * 3600
"""The longest that browsers allow. An album takes months."""
_NO_KEY = (
    "This page needs its link. Open the link or scan the code that you were given. "
    "If it no longer works, ask the host for a new one."
)


@dataclass(frozen=True)
class Visitor:
    """Who is asking, as far as one game is concerned."""

    is_owner: bool = False
    player: str | None = None
    """The seat that this browser holds. Without one, even the owner sees no secret."""
    may_watch: bool = False
    may_join: bool = False

    @classmethod
    def of(cls, links: Iterable[Link], item: str | None, as_table: bool = False) -> Visitor:
        """With `as_table`, a browser that holds more shows only what everyone may see."""
        held = {link.role: link for link in links if link.item in (None, item)}
        may_watch = bool(held.keys() - {Access.JOIN, Access.HAND})
        if as_table:
            return cls(may_watch=may_watch)
        player = held[Access.PLAYER].player if Access.PLAYER in held else None
        return cls(Access.OWNER in held, player, may_watch, Access.JOIN in held)


class Guard:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":  # there are no web sockets, and so no way round the guard
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request = Request(scope)
        if request.method == "POST" and scope["path"] == "/":  # it may leave a mark on disk
            answer = await run_in_threadpool(self._stopped, request)
        else:
            answer = self._stopped(request)
        await (self._app if answer is None else answer)(scope, receive, send_with_headers)

    def _stopped(self, request: Request) -> Response | None:
        addresses, headers = self._site.addresses, request.headers
        if not addresses.answers_to(headers.get("host", "").lower()):
            return refusal(request, 403, "This server does not answer to that name.")
        if request.method not in ("GET", "HEAD"):
            is_foreign = headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
            if is_foreign or headers.get("origin") not in (None, *addresses.origins):
                return refusal(request, 403, "Changes can be made only from this app's own pages.")
        key = request.query_params.get("key")
        if key and self._is_coming_in(request, key):
            return self._let_in(request, key)
        if not (links := links_of(request, self._site)):
            return refusal(request, 401, _NO_KEY)
        best = min(links, key=lambda link: list(Access).index(link.role))
        if best.item and request.scope["path"] == "/" and wants_a_page(request):
            return RedirectResponse(entrance(best), 303)  # a guest's home is their game
        return None

    def _is_coming_in(self, request: Request, key: str) -> bool:
        """Whether this is a link, or a guest's page that has moved to another browser."""
        if request.scope["path"] == "/":
            return True
        is_a_page = request.method == "GET" and wants_a_page(request)
        link = self._site.keys.find(key) if is_a_page else None
        return link is not None and link not in links_of(request, self._site)

    def _let_in(self, request: Request, key: str) -> Response:
        """Turn the key into a cookie, and send the browser on to where the link begins."""
        link = self._site.keys.find(key)
        if link is None:
            return refusal(request, 401, _NO_KEY)
        if link.role is Access.OWNER and not _is_at_this_computer(request, self._site):
            return refusal(request, 403, "This link works only on the host's own computer.")
        if first := before_giving(request, self._site, link, links_of(request, self._site)):
            return first
        answer = RedirectResponse(entrance(link), 303)
        give(answer, link, request, self._site)
        return answer


def links_of(request: Request, site: Site) -> list[Link]:
    """List the links that a browser holds and that are good now."""
    held = []
    for name, key in request.cookies.items():
        link = site.keys.find(key) if name.startswith("companion-") else None
        if link and name == site.keys.cookie_name(link):
            held.append(link)
    is_here = _is_at_this_computer(request, site)
    return [link for link in held if is_here or link.role is not Access.OWNER]


def give(response: Response, link: Link, request: Request, site: Site) -> None:
    """Set a link's cookie. It is Lax, since a Strict one is not sent on a link from a chat app."""
    addresses = site.addresses
    is_direct = request.headers["host"].lower() in addresses.direct_hosts
    is_https = not is_direct or request.headers.get("x-forwarded-proto") == "https"
    response.set_cookie(
        site.keys.cookie_name(link),
        link.key,
        max_age=_COOKIE_SECONDS,
        httponly=True,
        samesite="lax",
        secure=bool(addresses.proxy) and is_https,
    )


def entrance(link: Link) -> str:
    """Return the address at which a link begins."""
    if link.item is None:
        return "/"
    item = quote(link.item, safe="")
    if link.role is Access.JOIN:
        return f"/join/{item}"
    if link.role is Access.TABLE:
        return f"/open/{item}?as=table"
    return f"/open/{item}"


def with_guests_key(request: Request, site: Site, item: str) -> str | None:
    """Return the address of a guest's page with their key in it, unless it has that already.

    A chat app opens a link in a browser of its own, and hands Safari the address but no cookie.
    """
    links = links_of(request, site)
    if not wants_a_page(request) or any(link.role is Access.OWNER for link in links):
        return None
    roles = [Access.PLAYER, Access.TABLET, Access.TABLE, Access.JOIN]
    if request.query_params.get("as") == "table":
        roles = [Access.TABLE]
    keys = [link.key for role in roles for link in links if (link.role, link.item) == (role, item)]
    if not keys or request.query_params.get("key") == keys[0]:
        return None
    query = urlencode({**request.query_params, "key": keys[0]})
    return f"{quote(request.scope['path'])}?{query}"


def _is_at_this_computer(request: Request, site: Site) -> bool:
    headers, server = request.headers, request.scope.get("server")
    if any(name.startswith(_PROXY_HEADERS) for name in headers):
        return False
    if headers.get("host", "").lower() not in site.addresses.own_hosts:
        return False
    if not (server and request.client and server[1] == site.addresses.owner_port):
        return False
    with suppress(ValueError):
        return all(ipaddress.ip_address(end[0]).is_loopback for end in (server, request.client))
    return False
