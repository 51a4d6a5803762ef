"""An option whose text one of our own parsers reads."""

from collections.abc import Callable
from typing import Any

import click

from generators.errors import CompanionError


def parsed_option(
    flag: str, metavar: str, parse: Callable[[str], object], text: str, **more: Any
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    def read(_context: click.Context, _option: click.Parameter, typed: Any) -> object:
        if typed is None or typed == ():
            return None
        try:
            return parse(typed if isinstance(typed, str) else ",".join(typed))
        except CompanionError as error:
            raise click.BadParameter(str(error)) from error

    return click.option(flag, metavar=metavar, callback=read, help=text, **more)
