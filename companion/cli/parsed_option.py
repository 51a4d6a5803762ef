"""Options whose text one of our own parsers reads, and sets of options that commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from generators.music.errors import CompanionError

Command = Callable[..., None]
Options = Callable[[Command], Command]

PATH = click.Path(path_type=Path, readable=False)
"""Unchecked, since whatever opens the file says better what is wrong with it."""


class WholeNumber(click.IntRange):
    """Words its range as "1 to 16" in help and errors, where click writes 1<=x<=16."""

    name = "whole number"

    def _describe_range(self) -> str:
        return f"from {self.min}" if self.max is None else f"{self.min} to {self.max}"


def parsed_option(
    flag: str, metavar: str, parse: Callable[[str], object], text: str, name: str = "", **more: Any
) -> Options:
    """Make an option whose value is what `parse` returns. `name` is the command's argument."""

    def read(_context: click.Context, _option: click.Parameter, typed: Any) -> object:
        if typed is None or typed == ():
            return None
        try:
            return parse(typed if isinstance(typed, str) else ",".join(typed))
        except CompanionError as error:
            raise click.BadParameter(str(error)) from error

    return click.option(
        flag, *filter(None, [name]), metavar=metavar, callback=read, help=text, **more
    )


def together(*options: Options) -> Options:
    """One decorator for several options, which --help lists in this order."""

    def add(command: Command) -> Command:
        for option in reversed(options):
            option(command)
        return command

    return add
