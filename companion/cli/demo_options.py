"""The flags that correct what is heard in a demo, shared by every command that listens to one."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Any

import click

from companion.cli.parsed_option import parsed_option, together
from companion.cli.song_options import DRUMS
from companion.demos.choices import DemoChoices
from companion.demos.options import parse_rough_tempo
from companion.terminal import warn
from generators.analysis.corrections import NO_CORRECTIONS, Corrections, FirstBar
from generators.music.chart import Chart, read_chart
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.pitch import Key

OFFBEAT = click.option(
    "--offbeat", is_flag=True, help="Move the beats that were found half a beat later."
)
FIRST_BAR = parsed_option(
    "--first-bar",
    "BEAT|TIME",
    FirstBar.parse,
    "Where the first full bar starts: on beat 1, 2 and so on, or at a time such as 0:04.2.",
)
_FLAGS = together(
    parsed_option("--key", "KEY", Key.parse, 'The key, such as Bb, F#m or "D dorian".'),
    click.option(
        "--chords",
        metavar="CHART",
        help='The chords from the first full bar, such as "Am | F | C G | E7". '
        "They repeat to the end.",
    ),
    click.option("--melody-track", metavar="NAME", help="The track that has the melody."),
    parsed_option(
        "--tempo",
        "BPM|half|double",
        parse_rough_tempo,
        "For a demo with no click: roughly its tempo, or half or double what was found.",
    ),
    OFFBEAT,
    parsed_option("--meter", "METER", Meter.parse, "The meter, such as 3/4 or 6/8."),
    FIRST_BAR,
    DRUMS,
)


def demo_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the flags. It gets them as one argument, `corrections: Corrections`.

    If the command names a demo, its parameter for that is `path`.
    """

    @wraps(command)
    def gathered(**given: Any) -> None:
        given["chart"] = None
        if (chords := given.pop("chords")) is not None:
            path = given.get("path")
            kept = DemoChoices.of(path).said if path else NO_CORRECTIONS
            given["chart"] = _chart(chords, given["key"] or kept.key, given["meter"] or kept.meter)
        given["tempo"], given["tempo_factor"] = given["tempo"] or (None, 1)
        said = {f.name: given.pop(f.name) for f in fields(Corrections) if f.name in given}
        command(corrections=Corrections(**said), **given)

    return _FLAGS(gathered)


def _chart(text: str, key: Key | None, meter: Meter | None) -> Chart:
    """It is read last, since numerals need the key, and chords held by the beat the meter."""
    try:
        reading = read_chart(text, key, meter)
    except CompanionError as error:
        raise click.BadParameter(str(error), param_hint="'--chords'") from error
    warn(*reading.notices)
    return reading.chart
