"""The flags that correct what is heard in a demo, shared by every command that listens to one."""

import click

from companion.cli.parsed_option import parsed_option, together
from generators.music.chart import parse_chart
from generators.music.pitch import Key

demo_options = together(
    parsed_option("--key", "KEY", Key.parse, 'The key, such as Bb, F#m or "D dorian".'),
    parsed_option(
        "--chords",
        "CHART",
        parse_chart,
        'The chords from the first full bar, such as "Am | F | C G | E7". They repeat to the end.',
    ),
    click.option("--melody-track", metavar="NAME", help="The track that has the melody."),
)
"""The command gets `key: Key | None`, `chords: Chart | None` and `melody_track: str | None`."""
