"""Groups of commands, which suggest one for a name that they do not have."""

from collections.abc import Iterator
from importlib import import_module
from keyword import iskeyword
from pkgutil import iter_modules
from typing import Any

import click

from companion.wording import as_typed
from generators.music.typed_text import near_words


class Group(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        is_known = args[0] in self.list_commands(ctx)
        if not (is_known or ctx.resilient_parsing) and (meant := self._meant(ctx, args[0])):
            ctx.fail(f"There is no command '{args[0]}'. Did you mean '{meant}'?")
        return super().resolve_command(ctx, args)

    def _meant(self, context: click.Context, typed: str) -> str | None:
        """Find the command in another group, or else the nearest in this one."""
        root, names = context.find_root(), self.list_commands(context)
        if typed.lower() not in names:
            for words in _every_command(root.command, root):
                if words[-1] == typed.lower():
                    return " ".join((root.command_path, *words))
        if near := near_words(typed.lower(), names, 0.6):
            return near[0]
        if "play" in names and "." in typed:
            return f"{context.command_path} play {as_typed(typed)}"
        return None


def _every_command(group: click.Command, context: click.Context) -> Iterator[tuple[str, ...]]:
    """Give the words for each command: a group's own, and then those of the groups in it."""
    if isinstance(group, click.Group):
        names = group.list_commands(context)
        yield from ((name,) for name in names)
        for name in names:
            if inner := group.get_command(context, name):
                yield from ((name, *words) for words in _every_command(inner, context))


class ModuleGroup(Group):
    """Each module of a package holds the command of its own name. A keyword's ends in _."""

    def __init__(self, *args: Any, package: str, **options: Any) -> None:
        super().__init__(*args, **options)
        self._package = package

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = iter_modules(import_module(self._package).__path__)
        return sorted(module.name.removesuffix("_") for module in modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        name = cmd_name + "_" * iskeyword(cmd_name)
        command: click.Command = getattr(import_module(f"{self._package}.{name}"), name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """With each command's first sentence whole, where click would cut it short."""
        commands = {name: self.get_command(ctx, name) for name in self.list_commands(ctx)}
        with formatter.section("Commands"):
            formatter.write_dl([(n, c.get_short_help_str(200)) for n, c in commands.items() if c])
