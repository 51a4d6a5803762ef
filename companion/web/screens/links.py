"""Handing out and withdrawing a game's links, and claiming a seat by the table's code."""

from typing import Any

import segno
from markupsafe import Markup

from companion.games.album.record.entries import Looker
from companion.games.maids.settings import MaidsSettings
from companion.library.filing import title_of
from companion.storage.records import Record
from companion.web.call import Call, ForbiddenError
from companion.web.keys import Access, Link
from companion.web.notices import offer
from companion.web.pages import address
from companion.web.routing import Screen, Who
from companion.web.screens.album.opening import album_of
from companion.web.secret_seats import mark
from generators.music.errors import CompanionError

screen = Screen("links", ("maids", "album"), "Invite")
joining = Screen("join", ("maids",), who=Who.NEWCOMER)


def qr_code(url: str) -> Markup:
    """Draw an address as a QR code, in SVG that fills its box."""
    code = segno.make(url, error="m", micro=False)
    return Markup(code.svg_inline(omitsize=True, border=3, light="#fff", svgclass="qr"))


def seats(call: Call) -> dict[str, Link | None]:
    """Return each seat for a person, with its link if it has been claimed or handed out."""
    if call.item.kind == "album":
        names = album_of(call).setup.players
    else:
        settings = MaidsSettings.of(Record.load(call.path))
        names = tuple(n for seat, n in enumerate(settings.players) if not settings.is_bot(seat))
    return {name: call.site.keys.link(Access.PLAYER, call.item.name, name) for name in names}


@screen.state
def state(call: Call) -> dict[str, Any]:
    site, item = call.site, call.item
    at_a_table = item.kind in joining.kinds
    html = call.html(
        "links_view.html",
        title=title_of(site.folder.root, item),
        seats=seats(call),
        join=site.keys.issue(Access.JOIN, item.name) if at_a_table else None,
        tablet=site.keys.issue(Access.TABLET, item.name) if at_a_table else None,
        table=site.keys.issue(Access.TABLE, item.name),
        is_shared=site.addresses.is_shared,
        url=site.url,
        qr_code=qr_code,
    )
    return {"html": html}


@screen.post("issue")
def issue(call: Call) -> None:
    call.site.keys.issue(Access.PLAYER, call.item.name, _seat(call))


@screen.post("sit")
def sit(call: Call) -> None:
    """The owner takes a seat, which leaves a mark that all the players can see.

    At a table the seat has to be free, and the one held before is freed.
    """
    keys, item, player = call.site.keys, call.item, _seat(call)
    if player == call.visitor.player:
        return
    is_at_a_table = item.kind in joining.kinds
    link = (
        keys.claim(item.name, player)
        if is_at_a_table
        else keys.issue(Access.PLAYER, item.name, player)
    )
    mark(call.site, item, player, Looker.HOST)
    call.given.append(link)
    if is_at_a_table and call.visitor.player:
        keys.withdraw(item.name, Access.PLAYER, call.visitor.player)


@screen.post("withdraw")
def withdraw(call: Call) -> dict[str, Any]:
    role, player = _named_link(call)
    call.site.keys.withdraw(call.item.name, role, player)
    text = f"{player}’s link is withdrawn." if player else "The old link is withdrawn."
    return {"news": [offer(text, "Undo", act="reinstate", fields={"role": role, "player": player})]}


@screen.post("reinstate")
def reinstate(call: Call) -> dict[str, Any]:
    role, player = _named_link(call)
    call.site.keys.reinstate(call.item.name, role, player)
    return {"news": ["The old link works again. Whoever has it may need to reload."]}


@joining.state
def free_seats(call: Call) -> dict[str, Any]:
    taken = {name: link is not None for name, link in seats(call).items()}
    return {"html": call.html("join_view.html", taken=taken, title=Record.load(call.path).title)}


@joining.post("claim", Who.NEWCOMER)
def claim(call: Call) -> dict[str, Any]:
    if not (call.visitor.may_join or call.visitor.is_owner):
        raise ForbiddenError("Scan the table's code to take a seat.")
    if call.visitor.player:
        raise ForbiddenError(f"You are {call.visitor.player} already. The host can free the seat.")
    if call.visitor.is_owner:
        sit(call)
    else:
        call.given.append(call.site.keys.claim(call.item.name, _seat(call)))
    return {"go": address("open", call.item.name)}


def _named_link(call: Call) -> tuple[Access, str | None]:
    role = call.text("role")
    if role not in (Access.PLAYER, Access.TABLET, Access.TABLE, Access.JOIN):
        raise CompanionError("There is no such link.")
    return Access(role), _seat(call) if role == Access.PLAYER else None


def _seat(call: Call) -> str:
    if (player := call.text("player")) not in seats(call):
        raise CompanionError("There is no such seat in this game.")
    return player
