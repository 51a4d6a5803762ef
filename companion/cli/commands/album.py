"""`companion album`: its subcommands are the modules of `companion.cli.album`."""

import click

from companion.cli.module_group import ModuleGroup


@click.group(
    cls=ModuleGroup,
    package="companion.cli.album",
    epilog='\b\nExample:\n  companion album new our-album --players "Ana,Ben" --songs demos\n'
    "  companion album turn our-album --as Ana\n  companion show our-album",
)
def album() -> None:
    """Run Album Brew, which turns a band's demos into an album."""
