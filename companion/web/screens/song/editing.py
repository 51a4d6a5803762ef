"""The song as the page shows it, and the edits that the page makes."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

from starlette.responses import Response

from companion.editor import revision_of
from companion.games.session import StaleMoveError
from companion.library.belongings import original_of
from companion.song_view import SectionView
from companion.songs.headers import is_style_file
from companion.web.call import Call
from companion.web.notices import OfferError
from companion.web.screens.song import tracks, view
from companion.web.screens.song.news import news_of
from companion.web.screens.song.opening import place_asked, screen, song_session, song_source
from companion.web.song_notices import on_the_song
from companion.web.sound import performance_sound
from generators.music.errors import CompanionError
from generators.music.song import Song

_READERS: dict[str, Callable[[Call, str], object]] = {
    **dict.fromkeys(("place", "to", "bars", "bar", "index", "step", "pitch"), Call.integer),
    **dict.fromkeys(("start", "length"), Call.number),
    **dict.fromkeys(("name", "value", "kind", "section", "thing"), Call.text),
    **dict.fromkeys(("drum", "stroke"), Call.text),
    **dict.fromkeys(("locked", "my_notes", "plays"), lambda call, name: call.text(name) == "yes"),
    **dict.fromkeys(("chart", "chords", "melody", "words"), Call.text),
}
"""How each argument of an edit is read from the page's fields."""


@screen.state
def state(call: Call) -> dict[str, Any]:
    """A page names the revision that it does `have`, and is not sent those sections again."""
    with song_session(call) as session:
        source = session.source
        revision, song = revision_of(source.record), session.view_of(source)
        known = session.viewed_at(call.text("have", ""))
        steps = {"can_undo": session.can_undo, "can_redo": session.can_redo}
    return {
        "revision": revision,
        "title": song.title,
        "notices": on_the_song(song.notices, [section.name for section in song.sections]),
        "html": call.html(
            "song_view.html",
            song=song,
            may_be_misread=_may_be_misread(call, source.written),
            **view.settings(source),
        )
        + call.html("song/tracks.html", tracks=tracks.rows(call, source)),
        "parts": [part.name for part in song.parts if not part.is_off],
        "sections": _changed(song.sections, known.sections if known else ()),
        "since": call.text("have") if known else None,
        **view.timing(source, song),
        **steps,
    }


def _changed(now: Sequence[SectionView], known: Sequence[SectionView]) -> list[SectionView | None]:
    """Give None in place of each section that is as it was."""
    pairs = zip_longest(now, known[: len(now)])
    return [None if section == was else section for section, was in pairs]


def _may_be_misread(call: Call, song: Song) -> bool:
    """Whether a song has letters beyond A to Z, and came from a MIDI file that is still here."""
    texts = (song.title, *(line for section in song.sections for line in section.lyrics))
    if call.item.kind != "song" or all(text.isascii() for text in texts):
        return False
    original = original_of(call.site.folder.root, call.item)
    return original is not None and original.kind == "midi"


@screen.post("edit")
def edit(call: Call) -> dict[str, Any]:
    """Make the edit named in `edit`, with the other fields as its arguments."""
    arguments = {name: read(call, name) for name, read in _READERS.items() if name in call.fields}
    if "part" in call.fields:
        arguments["value"] = f"{call.text('part')}={call.text('value')}"
    if arguments.get("name") == "style" and is_style_file(style := call.text("value").strip()):
        arguments["value"] = str(call.site.folder.allowed(Path(style)))
    with song_session(call) as session:
        before = session.source.written
        ask = partial(tracks.ask_before_silencing, call)
        try:
            session.edit(call.text("edit"), call.revision, ask, **arguments)
        except (StaleMoveError, OfferError):
            raise
        except CompanionError as error:  # a line that it names was never saved
            raise CompanionError(re.sub(r"^.*?, line \d+: ", "", str(error))) from None
        after = session.source.written
    return {"news": list(news_of(call.text("edit"), arguments, before, after))}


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
    source = song_source(call)
    if "to" not in call.fields:
        return performance_sound(call, source.performance())
    seconds = (call.number("from", 0), call.number("to"))
    return performance_sound(call, view.performed_between(source, *seconds))


@screen.get("staff")
def staff(call: Call) -> dict[str, Any]:
    from companion.web.screens.song.staff import engraved

    with song_session(call) as session:
        source = session.source
    is_narrow = bool(call.integer("narrow", 0))
    pictures = engraved(source, place_asked(call, source), is_narrow)
    return {**pictures, "revision": revision_of(source.record)}


@screen.get("staff.css")
def staff_style(call: Call) -> Response:
    from midi_out.notation.engrave import Engraver

    kept = {"Cache-Control": "private, max-age=86400"}
    return Response(Engraver.css(), media_type="text/css", headers=kept)
