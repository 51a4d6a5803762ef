"""An analysis as plain data, for every front end and for other programs."""

from generators.analysis.analysis import Analysis
from generators.music.pitch import Mode

_FEWEST_PITCHES = 3


def as_json(analysis: Analysis) -> dict[str, object]:
    """Give what `analyze --json` prints. Beats are quarter notes from the start of the file."""
    key, groove = analysis.key, analysis.groove

    def beat(tick: int) -> float:
        return round(tick / analysis.resolution, 4)

    return {
        "key": f"{key.tonic} {Mode.MINOR if key.mode.has_minor_third else Mode.MAJOR}",
        "mode": str(key.mode),
        "tempo": analysis.tempo,
        "meter": str(analysis.meter),
        "melody": analysis.melody_name,
        "proposed": analysis.is_proposed,
        "chords": [{"beat": beat(c.tick), "symbol": c.symbol} for c in analysis.chords],
        "bars": [beat(bar.start) for bar in analysis.bars],
        "groove": {
            "accents": list(map(beat, groove.accents)),
            "swing": round(groove.swing, 2),
            "swing_unit": groove.swing_unit,
            "breaks": [[beat(stop.start), beat(stop.stop)] for stop in groove.breaks],
        },
    }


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
