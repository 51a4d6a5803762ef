"""What the band plays as one: the melody's pushes and accents, stops, builds and endings."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from generators.arrange.passage import Passage, Tutti
from generators.music.meter import EIGHTH, QUARTER
from generators.seeds import Seed
from generators.styles.patterns import Hit
from generators.styles.style import Ending, Transition

_LONGEST_LAST_CHORD = 2
"""Bars."""
_FEWEST_HITS = 3
_PUSHES_FREELY = 4
"""With less energy, only a change of chord is pushed."""


def with_tuttis(passage: Passage) -> Passage:
    """Mark a passage with all that the band plays as one, and with its way on or its ending."""
    placing = passage.placing
    if placing.listens and not passage.directions.fixes_the_rhythm:
        passage = _listening(passage)
    if placing.onward:
        return _transition(passage, placing.onward.way, placing.onward.seed)
    return _ending(passage, placing.seed / "ending", placing.take)


def _listening(passage: Passage) -> Passage:
    """Have the band push the beats that the melody pushes, and strike the hook's long notes.

    Away from the hook it pushes only into every second bar, so that the groove stays a groove.
    It does not push into the last bar, which is the next section's to shape.
    """
    bars = zip(passage.bar_lines, passage.meters, strict=False)
    strong = {line + beat for line, meter in bars for beat in meter.strong_beats()} - {0}
    if passage.placing.onward:
        strong.discard(passage.bar_lines[-2])
    changes = {change.tick for change in passage.chords}
    second_bars = set(passage.bar_lines[1::2])
    if passage.placing.energy < _PUSHES_FREELY:
        second_bars &= changes
    hook = {note.start for note in passage.hook}
    pushes: list[int] = []
    accents = []
    for note in passage.melody:
        beat = note.start + EIGHTH
        if beat in strong and note.length > EIGHTH:
            is_wanted = (note.start in hook and note.length > QUARTER) or beat in second_bars
            if is_wanted and _can_push(passage, beat):
                pushes.append(beat)
        elif note.start in hook and note.length > passage.pulse and note.start % EIGHTH == 0:
            accents.append(note.start)
    inside = range(1, passage.length if passage.placing.energy > 1 else 0)
    return replace(
        passage,
        pushes=frozenset(pushes),
        accents=frozenset(tick for tick in accents if tick in inside),
    )


def _transition(passage: Passage, way: Transition | None, seed: Seed) -> Passage:
    """End a passage with a way into the next section. None just plays on."""
    if way is None:
        return passage
    if way is Transition.FILL:
        return replace(passage, fill=seed)
    start = passage.bar_lines[-2]
    if way is Transition.STOP:
        hits = _stabs(_changes(passage, start, passage.length), passage.length)
    else:
        hits = _stabs(range(start, passage.length, EIGHTH), passage.length)
    return replace(passage, tutti=Tutti(way, hits), fill=seed if way is Transition.STOP else None)


def _ending(passage: Passage, seed: Seed, take: int) -> Passage:
    """End the song's last passage in one of its style's ways.

    The last chord comes in the bar of the melody's last note, or when the harmony gets there.
    """
    lines = passage.bar_lines
    sung = passage.melody[-1].start + EIGHTH if passage.melody else passage.length
    bar = max(0, len(lines) - 1 - _LONGEST_LAST_CHORD, bisect_right(lines, sung) - 1)
    beat = max(lines[min(bar, len(lines) - 2)], passage.chords[-1].tick if passage.chords else 0)
    is_sung_early = bool(passage.melody) and passage.melody[-1].start + EIGHTH == beat
    has_riff = bool(passage.directions.bass and passage.directions.bass.notes)
    if is_sung_early and not has_riff and _can_push(passage, beat):
        passage = replace(passage, pushes=passage.pushes | {beat})
    last, end = passage.pushed(beat), passage.length
    run_up = passage.pushed(lines[max(0, bisect_right(lines, beat) - 2)])
    kind = seed.pick(passage.style.endings, take)
    is_fixed = passage.directions.fixes_the_rhythm or passage.placing.energy == 1
    if is_fixed and kind not in (Ending.ROLL, Ending.SLOW, Ending.FADE):
        kind = Ending.RING
    held, stab = Hit(last, end - last, "X"), Hit(last, min(QUARTER, end - last), "X")
    # A stab would leave a long last note hanging: the band holds it too, or cuts it off.
    hangs = bool(passage.melody) and min(end, passage.melody[-1].end) > beat + 2 * QUARTER
    cut = end - passage.pulse
    hits: tuple[Hit, ...] = (held,)
    if kind is Ending.STAB and hangs and cut - last >= QUARTER:
        hits = (stab, Hit(cut, QUARTER, "X"))
    elif kind in (Ending.STAB, Ending.HITS) and not hangs:
        hits = (stab,)
    if kind is Ending.BREAK and run_up > 0:
        hits = _stabs(_changes(passage, run_up, last), last) + hits
    elif kind is Ending.HITS and run_up > 0:
        hits = _stabs(_with_the_melody(passage, run_up, last), last) + hits
    elif kind is Ending.SWELL and cut - last >= 2 * QUARTER:
        hits = (Hit(last, cut - last, "X"), Hit(cut, QUARTER, "X"))
    return replace(passage, tutti=Tutti(kind, hits))


def slows_from(passage: Passage) -> int | None:
    """Find the tick from which a passage slows down: the bar before its last chord, if any."""
    if not passage.tutti or passage.tutti.kind is not Ending.SLOW:
        return None
    return passage.bar_lines[
        max(0, bisect_right(passage.bar_lines, passage.tutti.start + EIGHTH) - 2)
    ]


def _can_push(passage: Passage, beat: int) -> bool:
    """Not over a chord that has only the eighth before the beat."""
    return beat > 0 and not any(beat - EIGHTH <= change.tick < beat for change in passage.chords)


def _changes(passage: Passage, start: int, stop: int) -> set[int]:
    return {start, *(span.start for span in passage.spans if start < span.start < stop)}


def _with_the_melody(passage: Passage, start: int, stop: int) -> set[int]:
    """The chord changes, and the melody's notes at least a beat apart; or, if few, the beats."""
    sung = [note.start for note in passage.melody if start < note.start < stop]
    beats = range(start + -start % passage.pulse, stop, passage.pulse)
    ticks = _changes(passage, start, stop)
    for tick in sung if len(sung) >= _FEWEST_HITS else (*sung, *beats):
        if tick % EIGHTH == 0 and all(abs(tick - other) >= QUARTER for other in (*ticks, stop)):
            ticks.add(tick)
    return ticks


def _stabs(ticks: Iterable[int], stop: int) -> tuple[Hit, ...]:
    edges = pairwise([*sorted(ticks), stop])
    return tuple(Hit(tick, min(QUARTER, limit - tick), "X") for tick, limit in edges)
