"""Placing a take by the backing that is audible in it: a song's track, or an album's delivery."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from itertools import takewhile
from math import inf
from pathlib import Path
from threading import Event
from typing import NamedTuple

from companion.wording import listed
from generators.music.excerpt import excerpt_of_seconds
from generators.music.performance import Performance
from generators.music.times import exact_time
from midi_out.audio.blocks import Block
from midi_out.audio.decode import Recording
from midi_out.audio.matching import (
    MATCH_RATE,
    Match,
    Wave,
    backing_wave,
    matches,
    take_wave,
    thinned,
)
from midi_out.parts import melody_parts, parts_of
from midi_out.synth.render import rendered
from midi_out.synth.soundfonts import choose_soundfont

LEEWAY = 1.0
"""Seconds by which a caller's idea of the place may be out, either way."""
_ENOUGH = 30.0
"""Seconds of backing that tell a place. Rendering more would only take longer."""
_LONGEST_LEAD_IN = 120.0
_EXACT = 0.004
"""Seconds. A take that is found this close to the start was bounced from there, and stays."""

_Hearing = Callable[[float, float], Generator[Block, None, None]]
"""Gives the backing between two seconds, in mono at `MATCH_RATE`."""


class Placement(NamedTuple):
    start: float
    """The second of the song at which the take begins. It is negative after a lead-in."""
    is_found: bool = False
    """Whether the backing showed it. If not, it is where the caller expected it, or else 0."""
    rivals: tuple[float, ...] = ()
    """Places that the backing fits equally well, so that none was chosen."""

    def news(self, flag: str) -> str:
        """Say where the take was put, why, and that the option `flag` moves it."""
        at = exact_time(self.start)
        if self.is_found:
            early = f", {-self.start:.3g} s before the song" if self.start <= -0.05 else ""
            where = f"It was placed at {at}{early}, by the backing that is heard in it."
        else:
            why = "No backing is heard in it"
            if self.rivals:
                why = f"Its backing fits {listed(map(exact_time, self.rivals))} equally well"
            where = f"{why}, so it was put at {at if self.start else 'the start'}."
        return f"{where} To move it, give ‹{flag}› a time."


def find_place(
    take: Recording, backing: Performance | Recording, near: float | None = None
) -> Placement:
    """Find where a take begins. With `near`, look only within `LEEWAY` of that second."""
    sound = take_wave(take.blocks(MATCH_RATE, 1))
    if near is None:
        # A long take must reach into the start of the song, so only that needs to be heard.
        earliest, latest = -_LONGEST_LEAD_IN, inf
        first, last = 0.0, max(0, backing.seconds - take.seconds) + _ENOUGH
    else:
        earliest, latest = near - LEEWAY, near + LEEWAY
        first, last = max(0, earliest), max(0, latest) + min(take.seconds, _ENOUGH)

    def look(wave: Wave) -> list[Match]:
        found = matches(sound, wave, earliest - first, latest - first)
        return [match._replace(start=round(first + match.start, 3)) for match in found]

    with ExitStack() as making:
        hearings = list(_hearings(backing))
        waves = [making.enter_context(_whitening(hear(first, last))) for hear in hearings]
        for hear, wave in zip(hearings, waves, strict=True):
            found = look(wave.result())
            if len(found) > 1 and near is None and last < backing.seconds:
                found = look(backing_wave(hear(first, backing.seconds)))
            if found:
                return _chosen(found, near)
    return Placement(near or 0)


def _chosen(found: list[Match], near: float | None) -> Placement:
    starts = sorted(match.start for match in found)
    if near is not None:
        return Placement(min(starts, key=lambda start: abs(start - near)), is_found=True)
    if len(starts) > 1:
        return Placement(0, rivals=tuple(starts))
    return Placement(starts[0] if abs(starts[0]) > _EXACT else 0, is_found=True)


@contextmanager
def _whitening(blocks: Generator[Block, None, None]) -> Iterator[Future[Wave]]:
    """Make a backing's wave on another core, and give it up if it is not waited for."""
    given_up = Event()
    with closing(blocks), ThreadPoolExecutor(1) as maker:
        try:
            yield maker.submit(backing_wave, takewhile(lambda _: not given_up.is_set(), blocks))
        finally:
            given_up.set()


def _hearings(backing: Performance | Recording) -> Iterator[_Hearing]:
    """Yield each way in which the backing may have sounded, the quickest first."""
    if isinstance(backing, Recording):
        yield partial(_decoded, backing)
        return
    # The melody may have been muted, and a voice that sings it is no backing.
    melody = melody_parts(parts_of(backing))
    band = tuple(track for track in backing.tracks if track.name not in melody and track.notes)
    backing = replace(backing, tracks=band) if band else backing
    yield partial(_rendered, backing, None)
    if soundfont := choose_soundfont():
        yield partial(_rendered, backing, soundfont)


def _decoded(recording: Recording, start: float, end: float) -> Generator[Block, None, None]:
    first, stop = round(start * MATCH_RATE), round(end * MATCH_RATE)
    with closing(recording.blocks(MATCH_RATE, 1)) as blocks:
        for block in blocks:
            yield block[:, max(0, first) : stop]
            first, stop = first - block.shape[1], stop - block.shape[1]
            if stop <= 0:
                return


def _rendered(
    performance: Performance, soundfont: Path | None, start: float, end: float
) -> Generator[Block, None, None]:
    with closing(rendered(excerpt_of_seconds(performance, start, end), soundfont)) as blocks:
        yield from thinned(blocks)
