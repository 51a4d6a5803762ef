"""The Songwriter's Notebook: the sheet as on paper, and the two cards."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

from starlette.responses import Response

from companion.games.chance import REAL_DECK, seeded
from companion.games.notebook import sheet as printed_sheet
from companion.games.notebook.cards import DECK, FACES, Suit
from companion.games.notebook.game import NAME, paper_record
from companion.games.notebook.rules import menu
from companion.games.notebook.session import NotebookSession
from companion.games.notebook.settings import EveryLine
from companion.games.notebook.sheet import EIGHTH, Sheet
from companion.storage.locks import locked
from companion.storage.records import Record
from companion.web.call import Call
from companion.web.notices import offer
from companion.web.pages import address
from companion.web.routing import Screen, screens_for
from companion.web.sound import performance_sound
from generators.music.errors import CompanionError
from generators.music.excerpt import excerpt
from generators.music.score import Role

screen = Screen("notebook", (NAME,), "Cards")


@screen.state
def state(call: Call) -> dict[str, Any]:
    session = _session(call)
    view = session.view()
    html = call.html(
        "notebook_view.html",
        view=view,
        sheet=view.sheet,
        plays=list(zip(menu(view.sheet), session.choices(), strict=True)),
        beams=_beams(view.sheet),
        can_undo=session.can_undo(),
        needs_every_line=view.sheet.settings.every_line is not EveryLine.NEVER,
        onward=[s for s in screens_for(call.request, call.item, call.visitor) if s is not screen],
        rules=printed_sheet,
        suits=list(Suit),
        faces=FACES,
        deck=DECK,
    )
    return {
        "revision": session.revision,
        "html": html,
        "title": view.title,
        "notices": session.game.notices,
        "hook": [[note.line, str(note.value)] for note in view.sheet.hook],
        "themes": [suit.letter for suit in view.sheet.themes],
        "preview": view.sheet.preview,
        "finished": view.finished,
    }


@screen.post("new", item=False)
def new(call: Call) -> dict[str, Any]:
    """`deck` is shuffled, real or paper."""
    deck = call.text("deck", "shuffled")
    with call.site.folder.creating("New Song", ".txt") as path:
        record = Record.new(path, NAME)
        if deck == "paper":
            record = paper_record(path, "", "")
        else:
            record = record.with_header("deck", deck) if deck == REAL_DECK else seeded(record)
        NotebookSession(record)
    return {"go": address(screen.name, path.name)}


@screen.post("play")
def play(call: Call) -> None:
    _session(call).play(call.text("move"), call.revision)


@screen.post("undo")
def undo(call: Call) -> None:
    _session(call).undo(call.revision)


@screen.post("paper")
def paper(call: Call) -> dict[str, Any]:
    """Write a sheet that is copied from paper. Whatever that erases can be brought back."""
    session = _session(call)
    record, before = session.game.record, session.view().sheet
    session.write_paper(call.text("hook"), call.text("themes"), call.revision)
    after = session.view().sheet
    if len(after.lines) >= len(before.lines) and len(after.themes) >= len(before.themes):
        return {}
    erased = "note" if len(after.lines) < len(before.lines) else "theme"
    written = {name: record.header(name) or "" for name in ("hook", "themes")}
    return {"news": [offer(f"Erased the last {erased}.", "Undo", act="paper", fields=written)]}


@screen.post("title")
def title(call: Call) -> None:
    """A title holds whatever moves were made while it was typed."""
    with locked(call.path):
        session = _session(call)
        session.retitle(call.text("title"), session.revision)


@screen.get("hint")
def hint(call: Call) -> dict[str, Any]:
    session = _session(call)
    session.check(call.revision)
    return {"hint": session.hint()}


@screen.get("hook")
def hook(call: Call) -> Response:
    if not _session(call).view().sheet.lines:
        raise CompanionError("The hook has no note yet. Write one, then listen.")
    return performance_sound(call, call.source().hook_performance())


@screen.get("notes")
def notes(call: Call) -> Response:
    """Sound the measures `first` to `last` alone, at the pitches that the hook has now."""
    first, last = max(1, call.integer("first")), call.integer("last")
    alone = call.source().hook_performance()
    tracks = [track for track in alone.tracks if track.role is Role.HOOK]
    chosen = [note for track in tracks for note in track.notes][first - 1 : last]
    if not chosen:
        raise CompanionError("That measure has no note yet.")
    only = excerpt(replace(alone, tracks=tuple(tracks)), chosen[0].start, chosen[-1].end)
    return performance_sound(call, only)


def _beams(sheet: Sheet) -> list[int]:
    """The first measure of each pair of eighths."""
    beams: list[int] = []
    for measure, pair in enumerate(pairwise(sheet.lengths), 1):
        if pair == (EIGHTH, EIGHTH) and measure - 1 not in beams:
            beams.append(measure)
    return beams


def _session(call: Call) -> NotebookSession:
    return NotebookSession.open(call.path)
