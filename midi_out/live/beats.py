"""The beats of a performance: where the next one falls, and the clicks that count it in."""

from generators.music.messages import DRUM_CHANNEL
from generators.music.performance import Marker, MeterChange, Performance, PlayedNote, Track
from midi_out.live.mixer import COUNT_IN

_SIDE_STICK = 37
_ACCENT, _PLAIN = 120, 85


def next_beat(song: Performance, tick: int) -> int:
    """Return the first beat after a tick."""
    bar = song.bars[song.bar_at(tick)]
    beat = bar.meter.beat_ticks(song.resolution)
    following = tick + beat - (tick - bar.start) % beat
    return min(following, bar.end) if tick < bar.end else following


def count_in(song: Performance, tick: int, bars: int) -> tuple[Performance, int]:
    """Clicks that lead up to a tick, and where to start them: as far into a bar as that tick."""
    bar = song.bars[song.bar_at(tick)]
    beat, size = bar.meter.beat_ticks(song.resolution), bar.meter.ticks(song.resolution)
    start = tick - bar.start
    end = start + bars * size
    clicks = (
        PlayedNote(
            at, at + -(-beat // 4), _SIDE_STICK, _PLAIN if at % size else _ACCENT, DRUM_CHANNEL
        )
        for at in range(start + -start % beat, end, beat)
    )
    return Performance(
        title=song.title,
        resolution=song.resolution,
        length=end,
        tempos=(song.tempo_at(tick)._replace(tick=0),),
        meters=(MeterChange(0, bar.meter),),
        tracks=(Track.of(COUNT_IN.name, clicks),),
        key=song.key,
        markers=(Marker(0, COUNT_IN.name),),
    ), start
