"""The `companion` command. A command's module loads only when that command is used."""

from __future__ import annotations

import gc
import io
import os
import sys
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import click

from generators.errors import CompanionError


class ModuleGroup(click.Group):
    """Each module of a package holds the command of its own name."""

    def __init__(self, *args: Any, package: str, **options: Any) -> None:
        super().__init__(*args, **options)
        self._package = package

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in iter_modules(import_module(self._package).__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = getattr(import_module(f"{self._package}.{cmd_name}"), cmd_name)
        return command


class _Companion(ModuleGroup):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CompanionError as error:
            raise click.ClickException(str(error)) from error
        except click.exceptions.NoArgsIsHelpError:
            raise
        except click.UsageError as error:
            raise _BriefUsageError(error) from error


class _BriefUsageError(click.ClickException):
    """A usage error in two lines: the cause, and where to read more."""

    exit_code = 2

    def __init__(self, error: click.UsageError) -> None:
        command = error.ctx.command_path if error.ctx else "companion"
        cause = " ".join(error.format_message().split())
        super().__init__(f"{cause}\nSee '{command} --help'.")


@click.group(
    cls=_Companion,
    package="companion.cli.commands",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="composition-companion", prog_name="Composition Companion")
def companion() -> None:
    """Turn music games into music that people can play."""


def main() -> None:
    # numpy's matrix library would start a thread for each core, to no use here.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Music is many small values with no cycles among them: looking for cycles less often saves
    # a tenth of an export's time.
    gc.set_threshold(50_000)
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # an old console lacks ♥ and ♭
    companion(prog_name="companion")
