"""An analysis as plain data, for every front end and for other programs."""

from bisect import bisect_left
from collections.abc import Sequence

from generators.analysis.analysis import Analysis
from generators.analysis.corrections import Corrections
from generators.analysis.evidence.beats import beats_of
from generators.music.chart import places_in_bar
from generators.music.chords import NO_CHORD, chord_at
from generators.music.meter import QUARTER
from generators.music.performance import Bar, Performance
from generators.music.pitch import Mode

_FEWEST_PITCHES = 3
SURE, LIKELY = 0.8, 0.5
"""The chances from which a finding is called so."""


def as_json(analysis: Analysis, timed: Performance) -> dict[str, object]:
    """Give what `analyze --json` prints. Beats are quarter notes from the start of the file.

    `timed` has the tempo map that the analysis is on.
    """
    key, groove, sureness = analysis.key, analysis.groove, analysis.sureness
    beats, bars = beat_seconds(analysis, timed)

    def beat(tick: int) -> float:
        return round(tick / analysis.resolution, 4)

    return {
        "key": f"{key.tonic} {Mode.MINOR if key.mode.has_minor_third else Mode.MAJOR}",
        "mode": str(key.mode),
        "tempo": analysis.tempo,
        "meter": str(analysis.meter),
        "melody": analysis.melody_name,
        "proposed": analysis.is_proposed,
        "chords": [
            {"beat": beat(c.tick), "seconds": _seconds(timed, c.tick), "symbol": c.symbol}
            for c in analysis.chords
        ],
        "bars": [beat(bar.start) for bar in _real_bars(analysis)],
        "beat_seconds": beats,
        "bar_seconds": bars,
        "tuning": round(analysis.tuning),
        "sureness": sureness and {n: v and round(v, 2) for n, v in sureness._asdict().items()},
        "groove": {
            "accents": list(map(beat, groove.accents)),
            "swing": round(groove.swing, 2),
            "swing_unit": groove.swing_unit,
            "breaks": [[beat(stop.start), beat(stop.stop)] for stop in groove.breaks],
        },
    }


def beat_seconds(analysis: Analysis, timed: Performance) -> tuple[list[float], list[float]]:
    """List the second of each beat, and of each bar line. Found beats are only the music's."""
    ticks = analysis.found_beats or (
        tick for bar in analysis.bars for tick in beats_of(bar, analysis.resolution)
    )
    lines = (bar.start for bar in _real_bars(analysis))
    return [_seconds(timed, tick) for tick in ticks], [_seconds(timed, tick) for tick in lines]


def bar_text(bar: Bar, analysis: Analysis) -> str:
    """Write a bar's chords as they are typed, with a / for each held beat where that is needed."""
    changes, resolution = analysis.chords, analysis.resolution
    first = bisect_left(changes, bar.start + 1, key=lambda change: change.tick)
    stop = bisect_left(changes, bar.end, key=lambda change: change.tick)
    ticks = [bar.start, *(change.tick for change in changes[first:stop])]
    plain = chord_places(bar, len(ticks), resolution)
    places = ticks if ticks == plain else sorted({*ticks, *beats_of(bar, resolution)})
    return " ".join(
        str(chord_at(changes, tick) or NO_CHORD) if tick in ticks else "/" for tick in places
    )


def chord_places(bar: Bar, count: int, resolution: int) -> list[int]:
    """List the ticks on which so many chords fall when they share a bar."""
    return [bar.start + place * resolution // QUARTER for place in places_in_bar(count, bar.meter)]


def sureness_words(analysis: Analysis) -> dict[str, str]:
    """Say of the beats, bars, key and chords that were found: "sure", "likely" or "a guess"."""
    chances = analysis.sureness._asdict() if analysis.sureness else {}
    return {
        name: "sure" if chance >= SURE else "likely" if chance >= LIKELY else "a guess"
        for name, chance in chances.items()
        if chance is not None
    }


def doubts(analysis: Analysis, said: Corrections) -> list[str]:
    """Return a warning if the beats that were found are only a guess, and nobody has helped."""
    if not analysis.sureness or analysis.sureness.beats >= LIKELY or said.tempo:
        return []
    return [
        f"The beat is hard to find here, so {analysis.tempo:.0f} bpm is a guess. "
        "If it is wrong, give a rough ‹tempo›, or ‹offbeat›."
    ]


def caveat(analysis: Analysis) -> str | None:
    """Say why the key and the chords cannot be relied on, if they cannot, as a predicate."""
    if not analysis.notes:
        return "has only drums or sound effects, so there is no key and no chord to find"
    if len({note.pitch % 12 for note in analysis.notes}) < _FEWEST_PITCHES:
        return "has too few different notes to tell its key and chords, so these are a guess"
    return None


def click_caveat(analysis: Analysis) -> str | None:
    """Say, as a predicate, that the notes ignore the file's tempo, if they do."""
    if not analysis.ignores_click:
        return None
    return (
        f"was not played to its click of {round(analysis.tempo, 1):g} bpm, so its bars and chords "
        "fall in the wrong places. Record it to a click, or fit the tempo to it in your DAW"
    )


def _real_bars(analysis: Analysis) -> Sequence[Bar]:
    """Without those that only fill the wait before a recording's music."""
    return analysis.bars[analysis.first_bar :] if analysis.sureness else analysis.bars


def _seconds(timed: Performance, tick: int) -> float:
    return round(timed.seconds_at(tick), 3)
