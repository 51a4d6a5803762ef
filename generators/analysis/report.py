"""An analysis as plain data, for every front end and for other programs."""

from collections.abc import Sequence

from generators.analysis.analysis import Analysis
from generators.analysis.evidence.beats import beats_of
from generators.music.performance import Bar, Performance
from generators.music.pitch import Mode

_FEWEST_PITCHES = 3
_SURE, _LIKELY = 0.8, 0.5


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


def sureness_words(analysis: Analysis) -> dict[str, str]:
    """Say of the beats, bars, key and chords that were found: "sure", "likely" or "a guess"."""
    chances = analysis.sureness._asdict() if analysis.sureness else {}
    return {
        name: "sure" if chance >= _SURE else "likely" if chance >= _LIKELY else "a guess"
        for name, chance in chances.items()
        if chance is not None
    }


def doubts(analysis: Analysis) -> list[str]:
    """Return a warning if the beats that were found are only a guess."""
    if not analysis.sureness or analysis.sureness.beats >= _LIKELY:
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
