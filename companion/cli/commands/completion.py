"""`companion completion`"""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

_SHELLS = {shell.name: shell for shell in (BashComplete, ZshComplete, FishComplete)}


@click.command()
@click.argument("shell", type=click.Choice(list(_SHELLS), case_sensitive=False))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print what makes the Tab key complete commands and flags.

    Add it to your shell once, and then open a new terminal.

    \b
    Examples:
      companion completion bash >> ~/.bashrc
      companion completion zsh >> ~/.zshrc
      companion completion fish > ~/.config/fish/completions/companion.fish
    """
    root = context.find_root().command
    if shell == "zsh":  # as a Mac comes, its zsh has completion switched off
        click.echo("(( $+functions[compdef] )) || { autoload -Uz compinit && compinit; }")
    click.echo(_SHELLS[shell](root, {}, "companion", "_COMPANION_COMPLETE").source())
