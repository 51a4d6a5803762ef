"""`companion styles`."""

import json
import textwrap

import click

from companion import api
from generators.styles.reader import built_in_names, load_style


@click.command(epilog="Example: companion styles")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
def styles(as_json: bool) -> None:
    """List the styles that the band can play."""
    if as_json:
        click.echo(json.dumps(api.styles(), indent=2))
        return
    for style in map(load_style, built_in_names()):
        text = f"{style.description} Tempo {style.tempos[0]} to {style.tempos[-1]}."
        click.echo(
            textwrap.fill(text, 79, initial_indent=f"{style.name:12}", subsequent_indent=" " * 12)
        )
    click.echo("\nChoose one with --style NAME, or write your own and use --style my.toml.")
