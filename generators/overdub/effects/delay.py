"""A delay pedal made of notes, which every synth can play."""

from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from generators.music.performance import PlayedNote
from generators.overdub.demo import Demo, span_at
from generators.overdub.figures import FigureKind, scaled
from generators.overdub.grid import Rank
from generators.overdub.intervals import is_harsh
from generators.overdub.roles.ambiance import MOST_ONSETS_A_BAR

_FADE, _LIGHT_FADE = 0.76, 0.64
"""Each repeat's share of the velocity: about 5 dB less, or 8 dB for a light dose."""
_REPEATS = {FigureKind.STRUCK: 3}
"""Two for the others: more would smear a line."""
_LOWEST_ECHO = 48
"""Repeats of a left hand's bass notes are only mud."""
_QUICKEST_SECONDS = 0.3
"""A dotted eighth that is shorter is a flutter, so the delay is a whole beat."""


class DelayTime(NamedTuple):
    ticks: int
    words: str


def delay_for(demo: Demo, texture: FigureKind) -> DelayTime:
    """Choose the delay. A dotted eighth suits a straight rhythm, but trips up a swung one."""
    if texture is FigureKind.HELD:
        return DelayTime(2 * demo.beat, "two beats later")
    dotted_eighth = demo.quarter * 3 // 4
    is_slow = dotted_eighth >= demo.ticks_in(_QUICKEST_SECONDS, demo.spans[0].start)
    if is_slow and not demo.is_swung and demo.beat == demo.quarter and demo.quarter % 4 == 0:
        return DelayTime(dotted_eighth, "a dotted eighth later")
    return DelayTime(demo.beat, "a beat later")


def echoed(
    demo: Demo, dry: Sequence[PlayedNote], texture: FigureKind, is_light: bool, is_pitched: bool
) -> list[PlayedNote]:
    """Add repeats to the notes, but none that would foul the chord or the melody.

    One pitch cannot sound twice on a channel, so a note ends where its own repeat starts.
    """
    delay, fade = delay_for(demo, texture).ticks, _LIGHT_FADE if is_light else _FADE
    struck: defaultdict[int, list[int]] = defaultdict(list)
    onsets: defaultdict[int, set[int]] = defaultdict(set)
    for tone in sorted(dry):
        struck[tone.pitch].append(tone.start)
        onsets[demo.bar_at(tone.start)].add(tone.start)
    repeats = []
    fed = [tone for tone in dry if tone.pitch >= _LOWEST_ECHO or not is_pitched] or dry
    for count in range(1, 1 + (1 if is_light else _REPEATS.get(texture, 2))):
        for tone in fed:
            start = tone.start + count * delay
            end = _room(demo, tone, start, is_pitched)
            others, in_bar = struck[tone.pitch], onsets[demo.bar_at(start)]
            index = bisect_right(others, start)
            is_taken = any(
                abs(t - start) < demo.quarter / 6 for t in others[max(0, index - 1) : index + 1]
            )
            is_crowded = texture is FigureKind.HELD and len(in_bar | {start}) > MOST_ONSETS_A_BAR
            if end > start and not is_taken and not is_crowded:
                insort(others, start)
                in_bar.add(start)
                repeats.append(scaled(tone._replace(start=start, end=end), fade**count))
    return sorted([*dry, *repeats])


def _room(demo: Demo, tone: PlayedNote, start: int, is_pitched: bool) -> int:
    """Where a repeat from `start` has to end. If it may not sound at all, that is `start`."""
    if not (span := span_at(demo.spans, start)):
        return start
    end = min(start + tone.end - tone.start, span.stop)
    if not is_pitched:
        return end
    fits = tone.pitch % 12 in span.chord.pitch_classes or tone.end > start
    sung = demo.melody_at(start)
    is_strong = any(
        s.tick == start and s.rank <= Rank.STRONG for s in demo.slots[demo.bar_at(start)]
    )
    clashes = sung and is_strong and tone.end <= start and is_harsh(tone.pitch, sung.pitch)
    return end if fits and not clashes else start
