"""The bass player: the chord's bass note at each change, with the kick, leading to the next."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from random import Random

from generators.arrange.bar import BandBar
from generators.arrange.hits import between, insert, without
from generators.arrange.passage import ChordSpan
from generators.harmony.search import cheapest
from generators.music.chords import Chord
from generators.music.directions import Feel
from generators.music.meter import EIGHTH, QUARTER, SIXTEENTH
from generators.music.pitch import Key, Pitch
from generators.music.score import Note
from generators.styles.patterns import Hit
from generators.styles.style import BASS

LOWEST, HIGHEST = 28, 55
"""E1 to G3."""

_ROOTS = range(29, 41)
"""Where a chord's bass note lies: F1 to E2."""
_WALK = "w"
_COMPASS = range(28, 53)
_ON_THE_CHANGE, _ON_THE_BEAT, _OFF_THE_BEAT = 96, 89, 79
_UNEVENNESS = 5
_WIDEST_LEAP = 12
_VARIED = 0.65  # the share of second bars whose ending changes
_SKIPS = 0.35  # and of those in which a walking line skips
_WALK_UPS = 0.6  # the share of fills that the bass joins
_OTHER_NOTES = {"1": "58", "3": "58", "5": "38", "6": "57", "7": "58", "8": "57"}
"""What a player may take in place of a pattern's note."""
_PASSING = 0.4  # the share of such changes that are passing notes instead
_HIGHEST_ROOT, _HIGH_ROOTS = 48, 0.4
"""A walking line takes this share of its roots an octave up, as far as C3."""
_WAYS_IN = ((), (), (-1,), (1, 2), (-2, -1), (-5, 7))
"""The semitones from its goal that a walk may prefer to end on."""
_REMEMBERED_BARS = 4
_DEGREES = {
    "3": ("3", "b3", "4", "2"),
    "5": ("5", "b5", "#5"),
    "6": ("6", "13", "bb7"),
    "7": ("b7", "7", "bb7", "6", "5", "b5", "#5"),
}
"""What a stroke plays: the first of these that the chord has."""
_SIXTH = 9


def walks(bar: BandBar) -> bool:
    """Tell whether the bass walks, and so stays on the beat whatever the others push."""
    if bar.texture.whispers or bar.passage.directions.fixes_the_rhythm:
        return False
    return bar.groove.walks


def bass(bar: BandBar, kicks: Sequence[Hit]) -> list[Note]:
    """Play a bar on the bass, with a note on each of the `kicks` unless it walks."""
    passage, dice = bar.passage, bar.dice("bass")
    if not (riff := passage.directions.bass):
        has_part = any(groove.bass for groove in passage.style.grooves.values())
        first = bar.start if bar.groove.bass else passage.groove_end
        return _own_line(bar, kicks, first, dice) if has_part else []
    notes = [
        note._replace(velocity=_velocity(bar, note.start, note.start == bar.start, dice))
        for note in riff_notes(bar)
    ]
    if riff.notes and _riff_end(bar) < bar.stop:
        notes += _own_line(bar, kicks, _riff_end(bar), dice)
    return notes


def riff_notes(bar: BandBar) -> list[Note]:
    """Give the notes of the writer's riff that start in a bar, as they sound."""
    passage, riff = bar.passage, bar.passage.directions.bass
    if not riff:
        return []
    size = passage.placing.meter.ticks()
    first, end = bar.index % riff.bars * size, _riff_end(bar)
    if bar.stop - bar.start != size or passage.section.repeats:
        end = min(end, bar.stop)
    notes = (n.later(bar.start - first) for n in riff.notes if first <= n.start < first + size)
    return [n._replace(length=min(n.length, end - n.start)) for n in notes if n.start < end]


def _riff_end(bar: BandBar) -> int:
    """A riff is played out, but does not start over on the song's last chord.

    It gives way only to the chords of a live player.
    """
    passage, riff = bar.passage, bar.passage.directions.bass
    restarts = passage.bar_lines[riff.bars :: riff.bars] if riff else ()
    end = passage.groove_end if passage.groove_end in restarts else passage.length
    return min(end, bar.led_from)


def _own_line(bar: BandBar, kicks: Sequence[Hit], first: int, dice: Random) -> list[Note]:
    """Play from the tick `first` on. A line that was heard four bars ago gets a second thought."""
    passage, heard = bar.passage, bar.last.bass_lines
    written = passage.walking_spans if walks(bar) else passage.spans
    spans = [span for span in bar.chords_of(written) if span.stop > first]
    if first >= bar.stop or not spans:
        return []
    if first > bar.start:
        spans[0] = spans[0]._replace(start=max(first, spans[0].start))
    urge = bar.urge
    for _ in range(2):
        hits = bar.own(_rhythm(bar, kicks, urge, dice), BASS)
        played = _pitched(bar, hits, spans, bar.chord_after(written), dice)
        line = tuple([(pitch.midi - passage.placing.semitones) % 12 for _, pitch, _ in played])
        if not bar.texture.under_solo or heard[-_REMEMBERED_BARS:][:1] != (line,):
            break
        urge *= 2
        bar.memory.held.pop(BASS, None)
    bar.memory.bass_lines = (*heard, line)[-_REMEMBERED_BARS:]
    notes = []
    for hit, pitch, span in played:
        is_marked = hit.start == span.start or hit.start + EIGHTH in bar.pushes
        length = bar.touched(hit) if hit.length >= QUARTER else hit.length
        notes.append(Note(hit.start, length, pitch, _velocity(bar, hit.start, is_marked, dice)))
    return notes


def _velocity(bar: BandBar, tick: int, is_marked: bool, dice: Random) -> int:
    level = _OFF_THE_BEAT if (tick - bar.start) % bar.passage.pulse else _ON_THE_BEAT
    level = _ON_THE_CHANGE if is_marked else level
    return bar.velocity(level + _UNEVENNESS * (2 * dice.random() - 1), tick)


def _on_the_instrument(midi: int, semitones: int) -> int:
    """Move a note by an octave if the key that it sounds in takes it off the neck."""
    if midi + semitones < LOWEST:
        return midi + 12
    return midi - 12 if midi + semitones > HIGHEST else midi


def _root(chord: Chord) -> int:
    return _ROOTS[(chord.bass.pitch_class - _ROOTS.start) % 12]


def _rhythm(bar: BandBar, kicks: Sequence[Hit], urge: float, dice: Random) -> list[Hit]:
    """The pattern, with the style's next one in fourth bars, and new endings to second bars."""
    passage, choices = bar.passage, bar.groove.bass
    if not choices:
        return bar.with_tutti([], "1")
    if bar.is_plain or bar.texture.whispers:
        return bar.with_tutti(bar.together(bar.plain_hits("1"), "1"), "1")
    is_walking, count = walks(bar), bar.index + 1
    pattern = bar.felt(bar.pattern(choices, "bass", later=int(count % 4 == 0)))
    hits = bar.hits(pattern, "1")
    if bar.feel is Feel.HALF_TIME:  # too slow for notes outside the chord
        hits = [hit._replace(stroke="5") if hit.stroke == _WALK else hit for hit in hits]
    if passage.directions.drums and kicks:
        return bar.with_tutti(_locked(bar, hits, kicks), "1")
    if count % 2 == 0 and dice.random() < (_SKIPS if is_walking else _VARIED):
        hits = _with_another_ending(hits, bar.start, bar.stop)
    if dice.random() < urge and not is_walking:
        hits = _with_other_notes(hits, dice)
    if is_walking:
        return bar.with_tutti(hits, "1")
    hits = _with_the_kick(bar.together(bar.looking_ahead(hits, pattern), "1"), kicks)
    fill = passage.fill if bar.is_last and not passage.tutti else None
    if fill and (fill / "walk").fraction < _WALK_UPS:
        first = max(bisect_left(hits, (bar.stop - 2 * passage.pulse + 1,)), len(hits) - 3)
        if _can_pass(hits[first:]):
            hits[first:] = [hit._replace(stroke=_WALK) for hit in hits[first:]]
    return bar.with_tutti(hits, "1")


def _locked(bar: BandBar, hits: Sequence[Hit], kicks: Sequence[Hit]) -> list[Hit]:
    """A note on each kick of the writer's beat and no other. The pattern gives its pitch."""
    strokes = {hit.start: hit.stroke for hit in hits}
    ends = [*(kick.start for kick in kicks[1:]), bar.stop]
    return [
        Hit(kick.start, end - kick.start, strokes.get(kick.start, "1"))
        for kick, end in zip(kicks, ends, strict=True)
    ]


def _with_another_ending(hits: list[Hit], start: int, end: int) -> list[Hit]:
    """Give the bar a pickup into the next, or take away the one that it has."""
    if not hits or end - EIGHTH <= start:
        return hits
    last, pickup = hits[-1], Hit(end - EIGHTH, EIGHTH, "a")
    if last.start >= pickup.start:
        return without(hits, len(hits) - 1) if len(hits) > 1 else hits
    if last.stroke == _WALK:  # a skip: the same note again
        return [*hits[:-1], last._replace(length=pickup.start - last.start), pickup]
    insert(hits, pickup)
    return hits


def _with_other_notes(hits: list[Hit], dice: Random) -> list[Hit]:
    """Keep the rhythm, and take another note of the chord, or pass by step to the next chord."""
    if len(hits) < 2:
        return hits
    index = len(hits) - 1 - int(dice.random() * min(3, len(hits) - 1))
    others = _OTHER_NOTES.get(hits[index].stroke, "")
    if _can_pass(hits[index:]) and (not others or dice.random() < _PASSING):
        return [*hits[:index], *(hit._replace(stroke=_WALK) for hit in hits[index:])]
    if not others:
        return hits
    other = hits[index]._replace(stroke=others[int(dice.random() * len(others))])
    return [*hits[:index], other, *hits[index + 1 :]]


def _can_pass(hits: Sequence[Hit]) -> bool:
    """A note outside the chord must not be held."""
    return all(hit.length <= QUARTER for hit in hits)


def _with_the_kick(hits: list[Hit], kicks: Sequence[Hit]) -> list[Hit]:
    """A note on every kick: one that is held is struck again."""
    starts = {hit.start for hit in hits}
    for tick, _, _ in kicks:
        if tick not in starts:
            at = bisect_left(hits, (tick,))
            if at and (held := hits[at - 1]).end > tick:
                hits[at - 1] = held._replace(length=tick - held.start)
                hits.insert(at, Hit(tick, held.end - tick, held.stroke))
            else:
                room = hits[at].start - tick if at < len(hits) else EIGHTH
                hits.insert(at, Hit(tick, min(EIGHTH, room), "1"))
    return hits


def _pitched(
    bar: BandBar, hits: Sequence[Hit], spans: Sequence[ChordSpan], after: Chord | None, dice: Random
) -> list[tuple[Hit, Pitch, ChordSpan]]:
    """Give each hit its pitch, chord by chord. `after` is the next bar's first chord."""
    is_walking, goal = walks(bar), bar.last.bass_goal
    semitones = bar.passage.placing.semitones
    last = bar.last.bass_note
    played = []
    for span, following in zip(spans, [*(each.chord for each in spans[1:]), after], strict=True):
        start = max(span.start, bar.start)
        share = between(hits, start, span.stop, "1")
        # A walking bass gets to a pushed chord after the others.
        if span.start >= bar.start or (bar.is_change(span) and (bar.is_fresh or not is_walking)):
            stop = min(span.stop, bar.stop, start + QUARTER if bar.feel is Feel.STOPS else bar.stop)
            share = _from_the_change(start, stop, share)
        root = goal if goal and goal % 12 == _root(span.chord) % 12 else _root(span.chord)
        goal = _root(following) if following else None
        if goal and is_walking and dice.random() < _HIGH_ROOTS and goal + 12 <= _HIGHEST_ROOT:
            goal += 12 if abs(goal + 12 - root) <= _WIDEST_LEAP else 0
        elif goal and root - goal > _WIDEST_LEAP:
            goal += 12
        strokes = "".join(hit.stroke for hit in share)
        way = int(dice.random() * 3) - 1, _WAYS_IN[int(dice.random() * len(_WAYS_IN))]
        key = bar.passage.key_at(start)
        line = _line(strokes, span.chord, key, last or root, root, goal, *way)
        on_the_neck = tuple([_on_the_instrument(midi, semitones) for midi in line])
        pitches = bar.passage.pitches(on_the_neck, span.chord)
        played += [(hit, pitch, span) for hit, pitch in zip(share, pitches, strict=True)]
        last = line[-1] if line else last
    bar.memory.bass_note = last
    bar.memory.bass_goal = goal if is_walking else None
    return played


def _from_the_change(start: int, stop: int, hits: list[Hit]) -> list[Hit]:
    """A chord's hits, the first of them its bass note at the change."""
    first = hits[0].start if hits else stop
    share = [Hit(start, first - start, "1")]
    for hit in hits:
        if hit.start - share[-1].start < SIXTEENTH:  # as a swung eighth and a last triplet are
            share[-1] = share[-1]._replace(length=hit.end - share[-1].start)
        else:
            share.append(hit)
    return share


def _line(
    strokes: str,
    chord: Chord,
    key: Key,
    last: int,
    root: int,
    goal: int | None,
    lean: int,
    way_in: tuple[int, ...],
) -> list[int]:
    """A pitch for each stroke of one chord. A walk goes up or down as `lean` is 1 or -1."""
    line: list[int] = []
    while len(line) < len(strokes):
        left = strokes[len(line) :]
        before = line[-1] if line else last
        if walk := len(left) - len(left.lstrip(_WALK)):
            leaves = goal is not None and left[walk:] in ("", "a")
            line += _walk(before, walk, chord, goal if goal and leaves else root, key, lean, way_in)
            lean = -lean
        elif left[0] == "a" and line and strokes[len(line) - 1] == _WALK:
            line.append(before)
        elif left == "a" and goal is not None and goal % 12 != root % 12:
            line.append(_approach(before, chord, goal, key))
        else:
            line.append(_chord_tone(left[0], chord, key, root, line[-1] if line else 0))
    return line


def _chord_tone(stroke: str, chord: Chord, key: Key, low: int, last: int) -> int:
    if stroke == "8":
        return low + 12 if low in _ROOTS else low - 12
    if stroke == "1" or chord.slash:  # an inversion is heard only while the bass stays on it
        return low
    above = dict(zip(chord.quality.degrees, chord.quality.semitones, strict=True))
    if stroke == "6" and any((name.pitch_class - low) % 12 == _SIXTH for name in chord.scale(key)):
        above.setdefault("6", _SIXTH)
    degrees = _DEGREES.get(stroke, ()) + _DEGREES["7" if stroke == "6" else "5"]
    midi = low + next((above[degree] for degree in degrees if degree in above), 0)
    climbs = stroke == "3" or last > low  # else a high fifth or seventh is taken below the root
    return midi - 12 if midi > _ROOTS.stop + 4 and not climbs else midi


@lru_cache(1024)
def _approach(last: int, chord: Chord, goal: int, key: Key) -> int:
    """A step from the next bass note: on the way there, and a chord tone if one is at hand."""
    scale = {name.pitch_class for name in chord.scale(key)}
    near = range(max(LOWEST, goal - 2), goal + 3)
    steps = [midi for midi in near if midi != goal and midi % 12 in scale]
    best = min(
        steps or [goal - 1],
        key=lambda midi: abs(midi - last) + 4 * (midi % 12 not in chord.pitch_classes),
    )
    return best + 12 if last - best > _WIDEST_LEAP else best


@lru_cache(4096)
def _walk(
    last: int, beats: int, chord: Chord, goal: int, key: Key, lean: int, way_in: tuple[int, ...]
) -> list[int]:
    """Notes of the chord's scale that keep moving, and at the last a step or a fifth to `goal`."""
    tones, scale = chord.pitch_classes, {name.pitch_class for name in chord.scale(key)}
    near = {
        midi: 1.2 * (midi % 12 not in tones)
        + 1.5 * (midi in (last, goal))
        - 0.12 * lean * (midi - last)
        for midi in _COMPASS
        if (midi % 12 in tones or midi % 12 in scale)
        and min(last, goal) - 7 <= midi <= max(last, goal) + 7
    }
    steps = [
        goal - 1,
        goal + 1,
        goal - 5,
        goal + 7,
        *(m for m in (goal - 2, goal + 2) if m % 12 in scale),
    ]
    ends = {
        midi: 0.6 * (midi % 12 not in tones)
        + 0.6 * (midi % 12 not in scale)
        - 1.5 * (midi - goal in way_in)
        for midi in steps
        if LOWEST <= midi <= HIGHEST
    }

    def awkwardness(_step: int, before: int | None, old: int, new: int) -> float:
        leap = abs(new - old)
        unresolved = leap > 2 and old % 12 not in tones
        return (leap**1.5 / 6 if leap else 4) + 1.5 * (new == before) + 2 * unresolved

    return cheapest([{last: 0.0}, *[near] * (beats - 1), ends, {goal: 0.0}], awkwardness)[1:-1]
