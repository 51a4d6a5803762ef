"""The flags that `overdub` and `album sketch` share."""

import click

from companion.cli.parsed_option import Options, WholeNumber, parsed_option, together
from companion.overdubs.options import parse_bars, parse_effects
from generators.music.times import parse_start
from generators.overdub.directive import Do, Instrument

TAKE = click.option(
    "--take", type=WholeNumber(1), default=1, metavar="N", help="Another idea: 2, 3 and so on."
)
TRACK = click.option("--track", metavar="NAME", help="The track to alter.")
BARS = parsed_option("--bars", "FIRST-LAST", parse_bars, "Only in these bars, such as 9-16.")


def directive_options(*, required: bool) -> Options:
    """The command gets `do`, `instrument` and `effect`."""
    return together(
        click.option(
            "--do",
            type=click.Choice(Do, case_sensitive=False),
            required=required,
            help="What the part does.",
        ),
        click.option(
            "--instrument",
            type=click.Choice(Instrument, case_sensitive=False),
            required=required,
            help="Who plays it: guitars are strings, voices and horns throat, and percussion etc. "
            "'alter' reworks one of the demo's own tracks.",
        ),
        parsed_option(
            "--effect",
            "EFFECT",
            parse_effects,
            "clean (the default), overdriven, lagged or otherworldly. Give two for both; "
            "clean with another is a light dose of it.",
            multiple=True,
        ),
    )


recording_options = together(
    click.option(
        "--melody",
        metavar="NOTES|FILE",
        help='A recording\'s tune: a hummed take, or "E4 D C D | E Eh".',
    ),
    parsed_option("--start", "M:SS", parse_start, "Where bar 1 is in a recording, such as 0:07.3."),
)
