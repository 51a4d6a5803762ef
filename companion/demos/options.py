"""The corrections of a demo's analysis, as people type them."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from generators.analysis.corrections import Corrections, FirstBar
from generators.music.chart import chart_text, parse_chart
from generators.music.errors import CompanionError
from generators.music.meter import Meter, parse_tempo
from generators.music.pitch import Key

T = TypeVar("T")

CORRECTIONS = (
    *("key", "tempo", "offbeat", "meter", "first_bar", "chords"),
    *("melody_track", "drums", "encoding"),
)

_FACTORS = {"half": 0.5, "double": 2.0}


def parse_rough_tempo(text: str) -> tuple[float | None, float]:
    """Read beats a minute, "half" or "double", as a tempo if there is one, and a factor."""
    if factor := _FACTORS.get(text.strip().lower()):
        return None, factor
    try:
        return parse_tempo(text), 1
    except CompanionError as error:
        raise CompanionError(f"{str(error).rstrip('.')}, or half or double.") from None


def read_corrections(typed: Mapping[str, object]) -> Corrections:
    """Read the values of `CORRECTIONS`. One that is missing or None is left to be found."""

    def read(name: str, parse: Callable[[str], T]) -> T | None:
        return None if typed.get(name) is None else parse(str(typed[name]))

    tempo, factor = read("tempo", parse_rough_tempo) or (None, 1)
    key, meter = read("key", Key.parse), read("meter", Meter.parse)
    return Corrections(
        key=key,
        chart=read("chords", lambda text: parse_chart(text, key, meter)),
        melody_track=read("melody_track", str),
        meter=meter,
        first_bar=read("first_bar", FirstBar.parse),
        drums=read("drums", str),
        encoding=read("encoding", str),
        tempo=tempo,
        tempo_factor=factor,
        offbeat=bool(typed.get("offbeat")),
    )


def typed_corrections(said: Corrections) -> dict[str, str]:
    """Write what has been corrected as `read_corrections` reads it."""
    words = {factor: word for word, factor in _FACTORS.items()}
    values = vars(said) | {
        "chords": said.chart and chart_text(said.chart),
        "tempo": f"{said.tempo:g}" if said.tempo else words.get(said.tempo_factor),
        "offbeat": said.offbeat and "yes",
    }
    return {name: str(values[name]) for name in CORRECTIONS if values[name]}
