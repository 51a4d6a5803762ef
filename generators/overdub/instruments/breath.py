"""Room to breathe, for a voice or a horn."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import TypeVar

from generators.overdub.demo import Demo
from generators.overdub.figures import Stroke, Tone

Sung = TypeVar("Sung", Tone, Stroke)

BREATH_SECONDS = 0.3
LONGEST_PHRASE_SECONDS = 6.0
_SHORTEST_PHRASE_SHARE = 0.4
_SHORTEST_NOTE_SECONDS = 0.1


def with_breaths(demo: Demo, notes: Sequence[Sung]) -> list[Sung]:
    """Cut a note short, or leave a quick one out, wherever a phrase would outlast a breath."""
    ahead, sung = list(reversed(notes)), list[Sung]()
    while ahead:
        start = ahead[-1].start
        breath = demo.ticks_in(BREATH_SECONDS, start)
        limit = start + demo.ticks_in(LONGEST_PHRASE_SECONDS, start)
        phrase = [ahead.pop()]
        while ahead and ahead[-1].start - phrase[-1].end < breath and ahead[-1].start <= limit:
            phrase.append(ahead.pop())
        following = ahead[-1].start if ahead else limit + breath
        stop = min(limit, following - breath)
        if phrase[-1].end > stop and (index := _best_break(demo, phrase, limit)):
            stop = phrase[index].start - breath
            ahead += reversed(phrase[index:])
            del phrase[index:]
        shortest = demo.ticks_in(_SHORTEST_NOTE_SECONDS, start)
        kept = [n for n in phrase if n.end <= stop or n.start + shortest <= stop]
        sung += [note._replace(end=min(note.end, stop)) for note in kept]
    return sung


def _best_break(demo: Demo, phrase: Sequence[Sung], limit: int) -> int:
    """The note before which to breathe: after a long one, late on, at a phrase's edge if it can."""
    earliest = phrase[0].start + _SHORTEST_PHRASE_SHARE * (limit - phrase[0].start)

    def ease(index: int) -> float:
        tick = phrase[index].start
        bar = demo.bar_at(tick)
        first = demo.phrases[bisect_left(demo.phrases, bar + 1, key=lambda p: p.stop)].start
        is_edge = tick == demo.bars[bar].start and (bar - first) % 2 == 0
        wait = (tick - phrase[index - 1].start) / demo.beat
        return min(wait, 2.5) + 0.8 * is_edge + index / len(phrase) / 4

    late = [index for index in range(1, len(phrase)) if phrase[index].start >= earliest]
    return max(late, key=ease, default=0)
