"""The song as the page shows it, and the edits that the page makes."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from starlette.responses import Response

from companion.games.session import StaleMoveError
from companion.songs.headers import is_style_file
from companion.web.call import Call
from companion.web.screens.song import view
from companion.web.screens.song.opening import place_asked, screen, song_session, song_source
from companion.web.sound import performance_sound
from generators.music.errors import CompanionError

_READERS: dict[str, Callable[[Call, str], object]] = {
    **dict.fromkeys(("place", "to", "bars", "bar", "index", "step", "pitch"), Call.integer),
    **dict.fromkeys(("start", "length"), Call.number),
    **dict.fromkeys(("name", "value", "kind", "section", "thing"), Call.text),
    "locked": lambda call, name: call.text(name) == "yes",
    **dict.fromkeys(("chart", "chords", "melody", "words"), Call.text),
}
"""How each argument of an edit is read from the page's fields."""


@screen.state
def state(call: Call) -> dict[str, Any]:
    with song_session(call) as session:
        revision = session.revision  # first: a change meanwhile then makes the page stale
        song, source = session.view(), session.source
        steps = {"can_undo": session.can_undo, "can_redo": session.can_redo}
    return {
        "revision": revision,
        "title": song.title,
        "notices": song.notices,
        "html": call.html("song_view.html", song=song, **view.settings(source)),
        "parts": [part.name for part in song.parts if not part.is_off],
        "sections": song.sections,
        **view.timing(source, song),
        **steps,
    }


@screen.post("edit")
def edit(call: Call) -> None:
    """Make the edit named in `edit`, with the other fields as its arguments."""
    arguments = {name: read(call, name) for name, read in _READERS.items() if name in call.fields}
    if "part" in call.fields:
        arguments["value"] = f"{call.text('part')}={call.text('value')}"
    if arguments.get("name") == "style" and is_style_file(style := call.text("value").strip()):
        arguments["value"] = str(call.site.folder.allowed(Path(style)))
    with song_session(call) as session:
        try:
            session.edit(call.text("edit"), call.revision, **arguments)
        except StaleMoveError:
            raise
        except CompanionError as error:  # a line that it names was never saved
            raise CompanionError(re.sub(r"^.*?, line \d+: ", "", str(error))) from None


@screen.post("undo")
def undo(call: Call) -> None:
    with song_session(call) as session:
        session.undo(call.revision)


@screen.post("redo")
def redo(call: Call) -> None:
    with song_session(call) as session:
        session.redo(call.revision)


@screen.get("sound")
def sound(call: Call) -> Response:
    return performance_sound(call, song_source(call).performance())


@screen.get("band")
def band(call: Call) -> dict[str, Any]:
    return {"parts": view.band(source := song_source(call), place_asked(call, source))}


@screen.get("staff")
def staff(call: Call) -> dict[str, Any]:
    from companion.web.screens.song.staff import engraved

    source = song_source(call)
    return engraved(source, place_asked(call, source), is_narrow=bool(call.integer("narrow", 0)))


@screen.get("staff.css")
def staff_style(call: Call) -> Response:
    from midi_out.notation.engrave import Engraver

    kept = {"Cache-Control": "private, max-age=86400"}
    return Response(Engraver.css(), media_type="text/css", headers=kept)
