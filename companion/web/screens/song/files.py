"""Files in and out: a melody from a file, and every download."""

from __future__ import annotations

import shutil
from functools import partial
from pathlib import Path
from typing import Any

from companion.exporting import FORMATS, Export
from companion.importing import passage_for
from companion.songs.settings import unmuted
from companion.sources import GameSource
from companion.storage.outputs import file_name
from companion.web.call import Call
from companion.web.jobs import Progress
from companion.web.notices import offer
from companion.web.pages import address
from companion.web.screens.song import view
from companion.web.screens.song.news import undoable
from companion.web.screens.song.opening import screen, song_session, song_source
from companion.wording import listed
from generators.arrange.horns import Horn
from generators.music.errors import CompanionError

_STEMS = ("stems", "sound-stems")
"""Each is a .zip with a file for every part: MIDI, or that and a .wav."""


@screen.upload("tune")
def take_tune(call: Call) -> dict[str, Any]:
    """Make the tune of a MIDI file or a recording the melody of the section in `section`."""

    def work(progress: Progress) -> dict[str, Any]:
        taken = passage_for(song_source(call).song, call.uploaded, progress=progress)
        with song_session(call) as session:
            section = call.text("section")
            session.edit("set_melody", call.revision, section=section, melody=taken.melody)
        news = undoable(f"The melody is now that of {call.uploaded.name}.")
        return {"news": [news], "notices": taken.notices}

    return call.job(work)


@screen.post("export")
def export(call: Call) -> dict[str, Any]:
    """`format` is a file's ending, or one of `_STEMS`."""
    source, kind = song_source(call), call.text("format")
    if kind not in (*FORMATS, *_STEMS):
        raise CompanionError("That is not a kind of file that a song can be saved as.")
    is_sheet = kind in FORMATS and FORMATS[kind].is_sheet
    horn = Horn.parse(horn_key) if is_sheet and (horn_key := call.text("horn", "")) else None
    if call.text("with_muted", ""):
        source = source.holding(unmuted(source.written))
    elif not is_sheet and (muted := view.muted(source)):
        text = f"This file is without {listed(muted)}, which you muted."
        fields = {"format": kind, "with_muted": "yes"}
        again = address(screen.name, call.item.name, "export")
        call.notices.append(offer(text, "Download with all", act=again, fields=fields))
    return call.job(partial(_exported, call, source, kind, horn, call.scratch()))


def _exported(
    call: Call, source: GameSource, kind: str, horn: Horn | None, folder: Path, progress: Progress
) -> Path:
    name = file_name(source.record.title) or "Song"
    if kind in _STEMS:
        mix = folder / "stems" / f"{name}.wav" if kind == "sound-stems" else None
        _write(call, Export(source, mix, stems=folder / "stems", progress=progress))
        return Path(shutil.make_archive(str(folder / f"{name} stems"), "zip", folder / "stems"))
    path = folder / (name + (f" in {horn.pitch}" if horn else "") + kind)
    _write(call, Export(source, path, progress=progress, horn=horn))
    return path


def _write(call: Call, export: Export) -> None:
    export.write()
    call.notices += export.notices
