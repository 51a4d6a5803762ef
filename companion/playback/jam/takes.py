"""Other takes of a game's song, composed and kept by a process of their own.

Composing in a thread would make notes late: Python's threads share one lock, and on Windows a
thread waits for it in steps of 16 ms.
"""

from __future__ import annotations

import pickle
import subprocess
import sys
import threading
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace

from companion.playback.jam.form import Form
from companion.songs.options import SongFlags, takes_text
from companion.songs.sources import GameSource, Source
from companion.storage.records import Record
from generators.compose.options import SongOptions
from generators.music.errors import CompanionError
from generators.music.performance import Performance
from generators.music.pitch import Key
from midi_out.child_process import own_import_path, own_python, start_apart
from midi_out.live.cues import CueList

_MOST_EVENTS_HEARD = 60_000
"""Finding the chords of a bigger file would hold up the start by more than two seconds."""


@dataclass(frozen=True)
class Take:
    """One arrangement of a song, ready to play."""

    cues: CueList
    form: Form
    recipe: Recipe | None = None
    """None for a MIDI file, which has no other takes."""
    is_by_ear: bool = False
    """Whether the chords are what we hear in a file that names none."""

    @classmethod
    def of(cls, source: Source, flags: SongFlags, hook: bool = False) -> Take:
        """Compose or read a source's song, or its hook alone."""
        song = source.hook_performance() if hook else source.performance()
        if isinstance(source, GameSource):
            recipe = Recipe(source.record, replace(flags, keep=False), source.options, hook)
            return cls(CueList(song), Form.of(song, None if hook else source.score()), recipe)
        heard = song if song.chords and song.key else _with_harmony(song)
        return cls(CueList(heard), Form.of(heard), is_by_ear=heard.chords != song.chords)


def _with_harmony(song: Performance) -> Performance:
    """With the key and the chords that are heard in it. A key signature is often just C major."""
    from generators.analysis.analysis import analyze

    if sum(len(track.events) for track in song.tracks) <= _MOST_EVENTS_HEARD:
        with suppress(CompanionError):  # it has no notes
            if (heard := analyze(song)).notes:
                return replace(song, key=heard.key, chords=song.chords or heard.chords)
    return song


@dataclass(frozen=True)
class Recipe:
    """All that another process needs to compose a take."""

    record: Record
    flags: SongFlags
    options: SongOptions
    """What the flags and the record's header come to."""
    hook: bool

    @property
    def name(self) -> str:
        """As `--take` has it: "2, bridge=3"."""
        return takes_text(self.options.take, self.options.takes)

    def further(self, step: int, section: str | None) -> Recipe | None:
        """The next take or the one before, of one section or of all. None before the first."""
        whole, single = self.options.take, dict(self.options.takes)
        if section:
            single[section] = single.get(section, whole) + step
        else:
            whole += step
        if min(whole, *single.values(), whole) < 1:
            return None
        return replace(self, flags=replace(self.flags, take=whole, takes=single))


@dataclass(frozen=True)
class Compose:
    recipe: Recipe

    def __call__(self) -> Take:
        recipe = self.recipe
        return Take.of(Source.of(recipe.record, recipe.flags), recipe.flags, recipe.hook)


@dataclass(frozen=True)
class Keep:
    recipe: Recipe
    key: Key | None
    tempo: float | None
    """The key and the tempo are given where they were changed while it played."""

    def __call__(self) -> str:
        record = self.recipe.record
        Source.of(record, replace(self.recipe.flags, keep=True))
        # In a second step, since only a record that names its key has chords that follow one.
        if self.key or self.tempo:
            moved = SongFlags(key=self.key, tempo=self.tempo, keep=True)
            Source.of(Record.load(record.path), moved)
        details = [f"take {self.recipe.name}", self.key, self.tempo and f"{self.tempo:g} bpm"]
        return f"Kept {', '.join(str(d) for d in details if d)} in {record.path}."


class BackgroundJob:
    """A job that is under way in another process."""

    def __init__(self, job: Compose | Keep) -> None:
        self.job = job
        self._reply: Future[bytes] = Future()
        threading.Thread(target=self._run, daemon=True).start()

    @property
    def is_done(self) -> bool:
        return self._reply.done()

    def result(self) -> Take | str:
        """A take, or what to tell the player. It waits for the job to end."""
        reply = self._reply.result()
        outcome: Take | str = pickle.loads(reply) if reply else "That did not work. Try it again."
        return outcome

    def _run(self) -> None:
        command, reply = own_python("-c", f"from {__name__} import serve; serve()"), b""
        try:
            with start_apart(command, own_import_path(), stderr=subprocess.DEVNULL) as process:
                reply, _ = process.communicate(pickle.dumps(self.job))
        finally:
            self._reply.set_result(reply)


def serve() -> None:
    """The other process: one job from standard input, and its outcome to standard output."""
    try:
        outcome = pickle.load(sys.stdin.buffer)()
    except CompanionError as error:
        outcome = str(error)
    sys.stdout.buffer.write(pickle.dumps(outcome))
