"""`companion styles`."""

import json
import textwrap

import click

from companion import api
from companion.songs.styles import StyleParts, style_parts
from companion.terminal import warn
from generators.styles.reader import built_in_names, load_style, style_notices


@click.command(epilog="Example: companion styles soul")
@click.argument("name", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
def styles(name: str | None, as_json: bool) -> None:
    """List the styles that the band can play, or show the parts of one.

    NAME is a built-in style or a style file.
    """
    if name is not None:
        style = style_parts(name)
        warn(*style_notices(name))
        click.echo(json.dumps(style, indent=2) if as_json else _parts(style))
    elif as_json:
        click.echo(json.dumps(api.styles(), indent=2))
    else:
        for each in map(load_style, built_in_names()):
            text = f"{each.description} Tempo {each.tempos[0]} to {each.tempos[-1]}."
            click.echo(_hanging(each.name, text, 12))
        click.echo("\nChoose one with --style NAME, or write your own and use --style my.toml.")
        click.echo("See its parts with: companion styles NAME")


def _parts(style: StyleParts) -> str:
    slowest, quickest = style["tempo"]
    about = f"{style['description']} In {style['meter']}, at tempo {slowest} to {quickest}."
    rows = [("Part", "Sound", "Plays")]
    rows += [(part["name"], part["sound"], part["plays"]) for part in style["parts"]]
    names, sounds = (max(len(row[column]) for row in rows) + 2 for column in (0, 1))
    table = (_hanging(f"{a:{names}}{b}", plays, names + sounds) for a, b, plays in rows)
    return "\n".join(
        (
            textwrap.fill(f"{style['name']}: {about.strip()}", 79),
            "",
            *table,
            "",
            "Change them with --sounds melody=flute,bass=tuba or --mix drums=-3.",
        )
    )


def _hanging(head: str, text: str, indent: int) -> str:
    width = max(79, indent + 20)
    return textwrap.fill(
        text, width, initial_indent=f"{head:{indent}}", subsequent_indent=" " * indent
    )
