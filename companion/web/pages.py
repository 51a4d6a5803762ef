"""Filling templates, in which all text is escaped, and the page that says no."""

from functools import cache
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from companion.wording import counted, listed


def render(template: str, /, **values: Any) -> str:
    """Fill a template from templates/."""
    return _environment().get_template(template).render(values)


def address(screen: str, item: str | None = None, action: str | None = None) -> str:
    """Return the path of a screen, or of one of its actions."""
    return "/" + "/".join(quote(part, safe="") for part in (screen, item, action) if part)


def wants_a_page(request: Request) -> bool:
    """Tell a browser that opens an address from a script that fetches one."""
    return "text/html" in request.headers.get("accept", "")


def refusal(request: Request, status: int, message: str, **more: Any) -> Response:
    """Answer with a page if the browser is opening one, and else with JSON."""
    if not wants_a_page(request):
        return JSONResponse({"error": message, **more}, status)
    page = render("refusal.html", message=message, status=status, approve=more.get("approve"))
    return HTMLResponse(page, status)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("companion.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(address=address, counted=counted, listed=listed)
    return environment
