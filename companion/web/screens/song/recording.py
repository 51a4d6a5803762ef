"""The recorder's routes for a song. The Stand uses them too."""

from __future__ import annotations

import filecmp
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from starlette.responses import Response

from companion.song_view import song_view
from companion.songs.track_files import track_path
from companion.sources import GameSource
from companion.web.call import Call
from companion.web.recording import BACKING_FILE, CueSection, CueSheet, placed
from companion.web.screens.song import view
from companion.web.screens.song.opening import screen, song_session, song_source
from companion.web.screens.song.tracks import add_track
from companion.web.transfers import audio_file
from generators.music.errors import CompanionError
from generators.music.meter import QUARTER
from generators.music.song_track import SongTrack
from generators.songwriting.track_places import start_of
from midi_out.notation.words import with_signs
from midi_out.synth import RATE
from midi_out.synth.soundfonts import choose_soundfont

_KEEPING = threading.Lock()
"""A second Keep waits for the first, so that it finds the take already there."""
_NUDGED = 1.0
"""Seconds. The same sound further away than this is a second use of it."""


@screen.get("cues")
def cues(call: Call) -> dict[str, Any]:
    source = song_source(call)
    song, bar_lines = source.song, view.bar_seconds(source.score())
    sections = []
    for section in song_view(source).sections:
        times = bar_lines[section.first_bar :]
        bars = tuple(zip(times, map(with_signs, section.chords), strict=False))
        sections.append(CueSection(section.name, times[0], bars, section.words))
    beat = song.meter.pulse_ticks() / QUARTER * 60 / song.tempo
    return {"cues": CueSheet(song.title, _facts(source), tuple(sections), beat, song.meter.pulses)}


@screen.get("backing")
def backing(call: Call) -> Response:
    from companion.storage.sound_files import write_audio
    from midi_out.synth.render import rendered

    damage: list[str] = []
    blocks = rendered(song_source(call).performance(), choose_soundfont(), notices=damage)
    write_audio(path := call.scratch() / BACKING_FILE, blocks, RATE)
    call.notices += damage
    return audio_file(path)


@screen.upload("place")
def place(call: Call) -> dict[str, Any]:
    return placed(call, song_source(call).band_performance())


@screen.upload("record")
def keep_take(call: Call) -> dict[str, Any]:
    """Make a take a track. If the answer was lost and it is sent again, it is still one track."""
    with _KEEPING:
        source = song_source(call)
        kept = _already_kept(source, call.uploaded, call.number("start"))
        if kept is None:
            return _add_take(call, source)
        with song_session(call) as song:
            song.edit("move_track", song.revision, name=kept.name, at=call.text("start"))
    return {"news": [f"That take is already in the song, as {kept.name}."]}


def _already_kept(source: GameSource, take: Path, start: float) -> SongTrack | None:
    for track in source.written.tracks:
        at = start_of(source.song, track)
        if at is None or abs(at - start) > _NUDGED:
            continue
        with suppress(CompanionError):  # its file is missing
            if filecmp.cmp(track_path(source.record, track), take, shallow=False):
                return track
    return None


def _add_take(call: Call, source: GameSource) -> dict[str, Any]:
    """A take may have waited on its device while the song changed, so it names its `facts`."""
    if call.text("facts") != _facts(source):
        raise CompanionError(
            f"This was played in {call.text('facts')}, and the song is now in {_facts(source)}. "
            "Put the song back to keep it."
        )
    return add_track(call, call.uploaded, at=call.text("start"))


def _facts(source: GameSource) -> str:
    song = source.song
    return f"{with_signs(str(song.key))}, {song.tempo:g} bpm, {song.meter}"
