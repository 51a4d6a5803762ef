"""`companion styles`."""

import json
import textwrap

import click

from generators.style_file import built_in_names, load_style


@click.command(epilog="Example: companion export game.txt -o song.mid --style bossa-nova")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
def styles(as_json: bool) -> None:
    """List the styles that the band can play."""
    found = [load_style(name) for name in built_in_names()]
    if as_json:
        rows = [{"name": style.name, "description": style.description} for style in found]
        click.echo(json.dumps(rows, indent=2))
        return
    for style in found:
        text = f"{style.description} Tempo {style.tempos[0]} to {style.tempos[-1]}."
        click.echo(
            textwrap.fill(text, 79, initial_indent=f"{style.name:12}", subsequent_indent=" " * 12)
        )
    click.echo("\nChoose one with --style NAME, or write your own and use --style my.toml.")
