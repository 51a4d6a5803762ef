"""Drum patterns as a drum machine shows them: a row of steps for each drum, in the song's meter."""

from dataclasses import astuple, replace
from typing import NamedTuple

from generators.music.directions import DrumPatterns
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.styles.patterns import FIRST_MARK, HOLD, REST, Pattern, PatternBar, bars_a_round
from generators.styles.style import DRUM_STROKES

_SILENT = ".. .."


class DrumStep(NamedTuple):
    start: int
    length: int
    stroke: str
    """REST where the drum is not struck."""
    at: int
    """Its place among the pattern's characters. In 6/4 two steps share one."""


def pattern_bars(beat: DrumPatterns) -> int:
    """Count the bars of a beat's longest pattern."""
    return max((len(_parsed(text)) for _, text in beat), default=1)


def row(beat: DrumPatterns, meter: Meter, drum: str) -> list[DrumStep]:
    """List a drum's steps for once round the beat. A drum that is not in it has only rests."""
    bars = _row_bars(beat, meter, drum)
    strokes = _strokes(bars)
    marked = _filled(bars, "".join(chr(FIRST_MARK + at) for at in range(len(strokes))))
    steps = []
    for hit in Pattern(tuple(marked)).hits([meter] * (bars_a_round(meter) * len(bars))):
        at = ord(hit.stroke) - FIRST_MARK
        steps.append(DrumStep(hit.start, hit.length, strokes[at], at))
    return steps


def with_step(beat: DrumPatterns, meter: Meter, drum: str, step: int, stroke: str) -> DrumPatterns:
    """Change one step of a drum's `row`."""
    steps = row(beat, meter, drum)
    if not 0 <= step < len(steps) or stroke not in [*DRUM_STROKES, REST]:
        raise CompanionError(f"The {drum} has {len(steps)} steps, and each takes X, x, o or a dot.")
    bars = _row_bars(beat, meter, drum)
    strokes = list(_strokes(bars))
    strokes[steps[step].at] = stroke
    changed = _filled(bars, "".join(strokes))
    has_threes = any(len(bars[0].first) * 2 <= each.at < len(_strokes(bars[:1])) for each in steps)
    texts = (
        _text(new if has_threes or _has_its_own_three(old) else _without_three(new))
        for old, new in zip(bars, changed, strict=True)
    )
    return tuple({**dict(beat), drum: " | ".join(texts)}.items())


def with_bars(beat: DrumPatterns, count: int) -> DrumPatterns:
    """Cut every pattern to its first bar, or give each two."""
    if count not in (1, 2):
        raise CompanionError("A beat is one round of its patterns, or two.")
    return tuple(
        (drum, " | ".join(map(_text, (_parsed(text) * 2)[:count])))
        for drum, text in beat or (("kick", _SILENT),)
    )


def _parsed(text: str) -> tuple[PatternBar, ...]:
    return Pattern.parse(text, DRUM_STROKES).bars


def _row_bars(beat: DrumPatterns, meter: Meter, drum: str) -> list[PatternBar]:
    """Give a drum's pattern the beat's length, in steps no coarser than a beat's thirds."""
    bars = (_parsed(dict(beat).get(drum, _SILENT)) * 2)[: pattern_bars(beat)]
    fineness = 3 if meter.is_compound else 4
    return [_finer(bar, fineness) for bar in bars]


def _finer(bar: PatternBar, fineness: int) -> PatternBar:
    """Put a pattern on a finer grid. In three, an off-beat eighth takes the last step."""
    size = bar.steps_a_beat
    groups = [group.replace(HOLD, REST) for group in astuple(bar)]
    if size > 2:
        return PatternBar(*groups)

    def spread(group: str) -> str:
        beats = (group[at : at + size].ljust(2, REST) for at in range(0, len(group), size))
        return "".join(f"{on}{REST}{off}".ljust(fineness, REST) for on, off in map(list, beats))

    return PatternBar(*map(spread, groups))


def _strokes(bars: list[PatternBar]) -> str:
    return "".join(group for bar in bars for group in astuple(bar))


def _filled(bars: list[PatternBar], strokes: str) -> list[PatternBar]:
    """Make bars of the same shape, from these strokes in order."""
    left = iter(strokes)
    return [
        PatternBar(*("".join(next(left) for _ in group) for group in astuple(bar))) for bar in bars
    ]


def _without_three(bar: PatternBar) -> PatternBar:
    """Let the group for three beats follow the other two, as it does where none is written."""
    return replace(bar, three=PatternBar.parse(f"{bar.first} {bar.second}").three)


def _has_its_own_three(bar: PatternBar) -> bool:
    return bar != _without_three(bar)


def _text(bar: PatternBar) -> str:
    return " ".join(astuple(bar) if _has_its_own_three(bar) else (bar.first, bar.second))
