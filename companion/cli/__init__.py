"""The `companion` command. A command's module loads only when that command is used."""

from __future__ import annotations

import os
import re
import sys
from typing import Any

import click

from companion.cli.failures import in_plain_words
from companion.cli.groups import ModuleGroup
from companion.cli.process import ending_tidily, usable_streams

_HOME = re.compile(r"^(--[a-z-]+=|-o)?~(?=[/\\]|$)")
"""Windows' shells leave a ~ as it is, and so does every shell after an = or in quotes."""


class _Companion(ModuleGroup):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if sys.getfilesystemencoding() == "ascii" and not "".join(args).isascii():
            raise click.ClickException(
                "Python is set to read only ASCII here, so some of what you typed would be lost. "
                "Set PYTHONUTF8=1 and try again."
            )
        home = os.path.expanduser("~")  # noqa: PTH111, since Path's raises where there is none
        args = [_HOME.sub(lambda typed: (typed[1] or "") + home, arg) for arg in args]
        with in_plain_words():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with in_plain_words():
            return super().invoke(ctx)


@click.group(
    cls=_Companion,
    package="companion.cli.commands",
    context_settings={"help_option_names": ["-h", "--help"]},
    invoke_without_command=True,
    subcommand_metavar="COMMAND ...",
    epilog="Every command has --help, with examples.",
)
@click.version_option(package_name="composition-companion", prog_name="Composition Companion")
@click.pass_context
def companion(context: click.Context) -> None:
    """Turn music games into music that people can play.

    \b
    New here? Try these examples:
      companion demo                         hear a bot's game as a song
      companion notebook play song.txt       play a game of your own
      companion play song.txt                hear it, and jam over it
      companion export song.txt -o song.mid  take it to your DAW
    """
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


def main() -> None:
    """Run the command that was typed."""
    # Each core would get a busy thread from numpy's matrix library, which has no work here.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with ending_tidily(), usable_streams():
        # Left on, click would read a title such as "Why?" or "~Intro" as a pattern on Windows.
        companion(prog_name="companion", windows_expand_args=False)
