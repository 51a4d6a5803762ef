"""The screens, put together behind the guard."""

import mimetypes
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Scope

from companion.web.guards import Guard
from companion.web.pages import refusal
from companion.web.screens import (
    album,
    common,
    demo,
    home,
    links,
    maids,
    notebook,
    song,
    stand,
    take,
)
from companion.web.site import Site

SCREENS = (
    home.screen,
    notebook.screen,
    maids.screen,
    album.screen,
    song.screen,
    demo.screen,
    take.screen,
    stand.screen,
    stand.computer,
    links.screen,
    links.joining,
    *common.SCREENS,
)
"""In the order of their tabs. An item opens in the first that takes its kind."""


class _Static(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "private, no-cache"  # kept, until an upgrade
        return response


def create_app(site: Site) -> ASGIApp:
    """Make the application that serves a site."""
    # Windows takes these from its registry, where other programs leave wrong ones.
    for suffix, kind in {".js": "text/javascript", ".css": "text/css"}.items():
        mimetypes.add_type(kind, suffix)
    static = Mount("/static", _Static(directory=Path(__file__).with_name("static")))
    app = Starlette(
        routes=[static, *(route for screen in SCREENS for route in screen.routes)],
        exception_handlers={HTTPException: _no_such_page, 500: _our_fault},
    )
    app.router.redirect_slashes = False
    app.state.site, app.state.screens = site, SCREENS
    return Guard(app, site)


def _no_such_page(request: Request, error: Exception) -> Response:
    status = error.status_code if isinstance(error, HTTPException) else 404
    return refusal(request, status, "There is no such page.")


def _our_fault(request: Request, error: Exception) -> Response:
    return refusal(request, 500, "Something went wrong on our side. All that was saved is safe.")
