"""The drummer: one pattern for a passage, a fill at the end of eight bars, a crash after it."""

from collections.abc import Sequence

from generators.arrange.passage import Passage
from generators.music.meter import QUARTER, SIXTEENTH
from generators.music.pitch import Key, NoteName
from generators.music.score import Note
from generators.styles.patterns import REST, Hit
from generators.styles.style import FILL_DRUMS, Drum, Groove, Intensity

PHRASE_BARS = 8

_STROKES = {"X": 1.15, "x": 1.0, "o": 0.6}
_LEVELS = {Drum.KICK: 92, Drum.SNARE: 88, Drum.RIM: 80, Drum.CLAP: 78, Drum.CRASH: 84}
_TIMEKEEPING = 66
_HAND_PERCUSSION = (Drum.TAMBOURINE, Drum.COWBELL, Drum.CLAP, Drum.HIGH_CONGA, Drum.LOW_CONGA)
_FILL_FROM, _FILL_TO = 66, 92
_GENTLE = 0.72  # the fills and crashes of a quiet groove
_PITCHES = {drum: Key(NoteName(0)).spell(drum.value) for drum in Drum}


def drums(
    passage: Passage, groove: Groove, fills: Sequence[str], kicks: Sequence[Hit]
) -> list[Note]:
    """`kicks` is the kick drum's part, which the bass shares."""
    strokes = {(hit.start, Drum.KICK): _level(Drum.KICK, hit) for hit in kicks}
    for drum, choices in groove.drums.items():
        if drum is not Drum.KICK and not (passage.texture.thin and drum in _HAND_PERCUSSION):
            hits = passage.pattern(choices, "drums", drum.name).hits(passage.meters)
            strokes |= {(hit.start, drum): _level(drum, hit) for hit in hits}
    # One foot works the hi-hat, so it cannot be open and shut at once.
    strokes = {
        (tick, drum): level
        for (tick, drum), level in strokes.items()
        if drum is not Drum.HAT or (tick, Drum.OPEN_HAT) not in strokes
    }
    force = 1 if passage.texture.intensity in (Intensity.STEADY, Intensity.FULL) else _GENTLE
    inner = passage.bar_lines[PHRASE_BARS:-2:PHRASE_BARS]
    if fills:
        fill = (passage.seed / "fill").pick(fills, passage.takes.get("drums", 1))
        for end in (*inner, *[passage.length] * passage.fills):
            strokes = _with_fill(strokes, fill, end, force)
        for tick in (*inner, *[0] * passage.lands):
            strokes.pop((tick, Drum.HAT), None)
            strokes.pop((tick, Drum.RIDE), None)
            strokes[tick, Drum.CRASH] = _LEVELS[Drum.CRASH] * force
            strokes.setdefault((tick, Drum.KICK), _LEVELS[Drum.KICK] * force)
    in_order = sorted(strokes.items())
    return [stroke(tick, drum, passage.velocity(level)) for (tick, drum), level in in_order]


def stroke(tick: int, drum: Drum, velocity: int) -> Note:
    return Note(tick, SIXTEENTH, _PITCHES[drum], velocity)


def _level(drum: Drum, hit: Hit) -> float:
    return _LEVELS.get(drum, _TIMEKEEPING) * _STROKES[hit.stroke]


def _with_fill(
    strokes: dict[tuple[int, Drum], float], fill: str, end: int, force: float
) -> dict[tuple[int, Drum], float]:
    """The hands leave the groove for the fill, which swells; the feet go on."""
    start = end - len(fill) * SIXTEENTH
    kept = {
        (tick, drum): level
        for (tick, drum), level in strokes.items()
        if not start <= tick < end or drum in (Drum.KICK, Drum.PEDAL_HAT)
    }
    for count, letter in enumerate(fill):
        tick = start + count * SIXTEENTH
        if letter != REST:
            swell = _FILL_FROM + (_FILL_TO - _FILL_FROM) * count / len(fill)
            kept[tick, FILL_DRUMS[letter]] = swell * force * (1 if tick % QUARTER else 1.1)
    return kept
