"""The song: its form, chords, melody and words, the band's settings, and every export."""

from __future__ import annotations

import re
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from starlette.responses import Response

from companion.editor import SongSession, edited
from companion.exporting import FORMATS, Export
from companion.games.session import StaleMoveError
from companion.importing import import_song, passage_for
from companion.songs.headers import is_style_file
from companion.songs.settings import take_of
from companion.sources import GameSource
from companion.storage.outputs import file_name
from companion.web.call import Call
from companion.web.folder import SONGS
from companion.web.jobs import Progress
from companion.web.pages import address
from companion.web.routing import Screen
from companion.web.screens.song import view
from companion.web.site import Site
from companion.web.sound import performance_sound
from generators.arrange.horns import Horn
from generators.music.errors import CompanionError
from generators.songwriting.edits import suggest_chords

screen = Screen("song", SONGS, "Song")

_TAKES_SHOWN = 4
_READERS: dict[str, Callable[[Call, str], object]] = {
    **dict.fromkeys(("place", "to", "bars", "bar", "index", "step", "pitch"), Call.integer),
    **dict.fromkeys(("start", "length"), Call.number),
    **dict.fromkeys(("name", "value", "kind", "section", "thing"), Call.text),
    "locked": lambda call, name: call.text(name) == "yes",
    **dict.fromkeys(("chart", "chords", "melody", "words"), Call.text),
}
"""How each argument of an edit is read from the page's fields."""


class _Sessions(dict[Path, tuple[SongSession, threading.Lock]]):
    """A song's session outlives a request, so that undo survives a reload."""

    def __init__(self, site: Site) -> None:
        super().__init__()


@contextmanager
def _session(call: Call) -> Iterator[SongSession]:
    call.record()  # it refuses a style from outside the folder
    sessions = call.site.shared(_Sessions)
    if call.path not in sessions:
        sessions.setdefault(call.path, (SongSession(call.path), threading.Lock()))
    session, lock = sessions[call.path]
    with lock:
        yield session


def _source(call: Call) -> GameSource:
    with _session(call) as session:
        return session.source


@screen.state
def state(call: Call) -> dict[str, Any]:
    with _session(call) as session:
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
    with _session(call) as session:
        try:
            session.edit(call.text("edit"), call.revision, **arguments)
        except StaleMoveError:
            raise
        except CompanionError as error:  # a line that it names was never saved
            raise CompanionError(re.sub(r"^.*?, line \d+: ", "", str(error))) from None


@screen.upload("tune")
def take_tune(call: Call) -> dict[str, Any]:
    """Make the tune of a MIDI file or a recording the melody of the section in `section`."""

    def work(progress: Progress) -> dict[str, Any]:
        taken = passage_for(_source(call).song, call.uploaded, progress=progress)
        with _session(call) as session:
            section = call.text("section")
            session.edit("set_melody", call.revision, section=section, melody=taken.melody)
        return {"notices": taken.notices}

    return call.job(work)


@screen.upload("import", item=False)
def import_file(call: Call) -> dict[str, Any]:
    """Make a new song of a MIDI file or a recording."""

    def work(progress: Progress) -> dict[str, Any]:
        imported = import_song(
            call.uploaded,
            call.uploaded.parent / "song" / f"{call.uploaded.stem}.txt",
            progress=progress,
        )
        with call.site.folder.creating(call.uploaded.stem, ".txt") as path:
            replace(imported.record, path=path).save()
        return {"go": address(screen.name, path.name), "notices": imported.notices}

    return call.job(work)


@screen.post("undo")
def undo(call: Call) -> None:
    with _session(call) as session:
        session.undo(call.revision)


@screen.post("redo")
def redo(call: Call) -> None:
    with _session(call) as session:
        session.redo(call.revision)


@screen.get("sound")
def sound(call: Call) -> Response:
    return performance_sound(call, _source(call).performance())


@screen.get("band")
def band(call: Call) -> dict[str, Any]:
    return {"parts": view.band(source := _source(call), _place(call, source))}


@screen.get("staff")
def staff(call: Call) -> dict[str, Any]:
    from companion.web.screens.song.staff import engraved

    source = _source(call)
    return engraved(source, _place(call, source), is_narrow=bool(call.integer("narrow", 0)))


@screen.get("staff.css")
def staff_style(call: Call) -> Response:
    from midi_out.notation.engrave import Engraver

    kept = {"Cache-Control": "private, max-age=86400"}
    return Response(Engraver.css(), media_type="text/css", headers=kept)


@screen.get("chords")
def chords(call: Call) -> dict[str, Any]:
    section, bar = call.text("section"), call.integer("bar")
    return {"chords": suggest_chords(_source(call).written, section, bar)}


@screen.get("try-chord")
def try_chord(call: Call) -> Response:
    """Play from the bar before to the bar after, with these chords. Nothing is saved."""
    source, bar = _source(call), call.integer("bar")
    place = _place(call, source)
    section, chords = source.song.sections[place].id, call.text("chords")
    tried = edited(source, "set_bar_chords", section=section, bar=bar, chords=chords)
    return _trial(call, tried, place, range(bar - 2, bar + 1))


@screen.get("takes")
def takes(call: Call) -> dict[str, Any]:
    """List this take of a section among its neighbours, each by its `step` from this one.

    `name` says whether they are takes of "verse-2" alone or of every "verse".
    """
    source = _source(call)
    place = _place(call, source)
    now = take_of(source.written, call.text("name"))
    first = max(1, now - 1)
    found = []
    for number in range(first, first + _TAKES_SHOWN):
        other = _with_take(call, source, number - now)
        found.append(
            {"number": number, "step": number - now, "section": view.section(other, place)}
        )
    return {"takes": found}


@screen.get("try-take")
def try_take(call: Call) -> Response:
    source = _source(call)
    place = _place(call, source)
    tried = _with_take(call, source, call.integer("step"))
    return _trial(call, tried, place, range(source.song.sections[place].bars))


@screen.post("export")
def export(call: Call) -> dict[str, Any]:
    """`format` is a file's ending, or "stems" for a .zip with a MIDI file for each part."""
    source, kind = _source(call), call.text("format")
    if kind not in (*FORMATS, "stems"):
        raise CompanionError("That is not a kind of file that a song can be saved as.")
    is_sheet = kind in FORMATS and FORMATS[kind].is_sheet
    horn = Horn.parse(horn_key) if is_sheet and (horn_key := call.text("horn", "")) else None
    return call.job(partial(_exported, source, kind, horn, call.scratch()))


def _exported(
    source: GameSource, kind: str, horn: Horn | None, folder: Path, progress: Progress
) -> Path:
    name = file_name(source.record.title) or "Song"
    if kind == "stems":
        Export(source, stems=folder / "stems").write()
        return Path(shutil.make_archive(str(folder / f"{name} stems"), "zip", folder / "stems"))
    path = folder / (name + (f" in {horn.pitch}" if horn else "") + kind)
    Export(source, path, progress=progress, horn=horn).write()
    return path


def _place(call: Call, source: GameSource) -> int:
    if (place := call.integer("place")) not in range(len(source.song.sections)):
        raise CompanionError("That section is not in the song any more.")
    return place


def _with_take(call: Call, source: GameSource, step: int) -> GameSource:
    return edited(source, "another_take", name=call.text("name"), step=step) if step else source


def _trial(call: Call, source: GameSource, place: int, bars: range) -> Response:
    """Play some bars of an unsaved song, counted from 0 at the section's first."""
    seconds, first = view.bar_seconds(source), view.first_bar(source, place)
    for field, bar in (("from", bars.start), ("to", bars.stop)):
        call.fields[field] = seconds[min(max(0, first + bar), len(seconds) - 1)]
    return performance_sound(call, source.performance())
