"""`companion album`: its subcommands are the modules of `companion.cli.album`."""

from typing import Any

import click

from companion.cli.groups import ModuleGroup
from companion.terminal.album.remedies import naming_remedies


class _AlbumGroup(ModuleGroup):
    def invoke(self, ctx: click.Context) -> Any:
        with naming_remedies():
            return super().invoke(ctx)


@click.group(
    cls=_AlbumGroup,
    package="companion.cli.album",
    epilog='\b\nExample:\n  companion album new our-album --players "Ana,Ben" --songs demos\n'
    "  companion album turn our-album --as Ana\n  companion show our-album",
)
def album() -> None:
    """Run Album Brew, which turns a band's demos into an album."""
