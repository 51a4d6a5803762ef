"""Opening a player's secrets in a browser that is someone else's: it asks, and leaves a mark."""

import ipaddress
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from companion.games.album.actions import mark_copy, mark_look
from companion.games.album.record.entries import Looker
from companion.library.items import Item
from companion.web.keys import OUT_OF_TURN, Access, Link
from companion.web.pages import refusal, render, wants_a_page
from companion.web.site import Site
from generators.music.errors import CompanionError


def mark(site: Site, item: Item, player: str, by: Looker) -> None:
    """Let every player of a game see that someone has opened this player's secrets."""
    if item.kind == "album":
        mark_look(item.path, [player], by)
    else:
        site.keys.show_hand(item.name, player, OUT_OF_TURN)


def mark_copied(site: Site, item: Item) -> None:
    """Let every player of a game with secrets see that the host has copied it whole."""
    if item.kind == "album":
        mark_copy(item.path)
    elif item.kind == "maids":
        site.keys.issue(Access.HAND, item.name)


def before_giving(
    request: Request, site: Site, link: Link, held: Sequence[Link]
) -> Response | None:
    """Return what has to come before a browser that holds `held` is given a link, if anything.

    The host's browser, and one that holds another seat, is asked. Its yes is a POST.
    """
    if link.role is not Access.PLAYER or link in held or not (link.item and link.player):
        return None
    if any(each.role is Access.OWNER for each in held):
        by = Looker.HOST
    elif any((each.role, each.item) == (Access.PLAYER, link.item) for each in held):
        by = Looker.BANDMATE
    else:
        return _by_way_of_the_owners_address(request, site, link)
    if request.method != "POST":
        return HTMLResponse(
            render("links_question.html", player=link.player, key=link.key, approve=None)
        )
    try:
        mark(site, site.folder.find(link.item), link.player, by)
    except CompanionError:
        return refusal(request, 409, "The other players cannot be told now, so this stays shut.")
    return None


def _by_way_of_the_owners_address(request: Request, site: Site, link: Link) -> Response | None:
    """Send a browser on this computer to where it would show the owner's cookie, and then back.

    A link for the local network has another address, at which no browser sends that cookie.
    """
    host, came_by = request.headers["host"].lower(), request.query_params.get("via")
    if came_by is None and wants_a_page(request) and _is_calling_itself(request):
        target, came_by = site.addresses.owner, host
    elif came_by in site.addresses.guests and host in site.addresses.own_hosts:
        target = came_by
    else:
        return None
    return RedirectResponse(f"http://{target}/?{urlencode({'key': link.key, 'via': came_by})}", 303)


def _is_calling_itself(request: Request) -> bool:
    """Say whether this computer asks at its own address on the network, and not through a proxy."""
    client, server = request.client, request.scope.get("server")
    if client and server and request.headers["host"] == f"{client.host}:{server[1]}":
        with suppress(ValueError):
            return not ipaddress.ip_address(client.host).is_loopback
    return False
