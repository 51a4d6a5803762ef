"""Whatever a user can put right ends as a line or two on standard error, never a traceback."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import click

from companion import terminal
from generators.music.errors import CompanionError

_LONGEST_LINE = 1000
"""A longer line of an error quotes something huge. Its ends have the place and the way out."""
_KEPT_END = 200


class _BriefUsageError(click.ClickException):
    """A usage error in two lines: the cause, and where to read more."""

    exit_code = 2

    def __init__(self, error: click.UsageError) -> None:
        command = error.ctx.command_path if error.ctx else "companion"
        cause = " ".join(error.format_message().split())
        if error.ctx and cause.startswith("Got unexpected extra argument"):
            has_output = any("-o" in option.opts for option in error.ctx.command.params)
            cause += ". Put quotes around words that belong together"
            cause += ", and -o before the file to write." if has_output else "."
        super().__init__(f"{_shortened(cause)}\nSee '{command} --help'.")


@contextmanager
def in_plain_words() -> Iterator[None]:
    try:
        yield
    except CompanionError as error:
        terminal.warn(*getattr(error, "__notes__", ()))
        raise click.ClickException(_shortened(str(error))) from error
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.UsageError as error:
        raise _BriefUsageError(error) from error
    except MemoryError:
        raise click.ClickException(
            "The machine ran out of memory. Close other programs, or try a shorter song."
        ) from None
    except OSError as error:
        if terminal.is_closed_pipe(error):
            raise click.exceptions.Exit from None
        raise click.ClickException(_shortened(_system_trouble(error))) from error


def _shortened(message: str) -> str:
    return "\n".join(
        f"{line[:_KEPT_END]}...{line[-_KEPT_END:]}" if len(line) > _LONGEST_LINE else line
        for line in terminal.legible(message, "utf-8").split("\n")
    )


def _system_trouble(error: OSError) -> str:
    """Files that we write report for themselves, so one with no name is standard output."""
    reason = error.strerror or str(error)
    if error.filename is not None:
        return f"Cannot use {os.fsdecode(error.filename)}: {reason}. Check it, and try again."
    return f"Stopped: {reason}. Whatever was saved is safe; put it right and try again."
