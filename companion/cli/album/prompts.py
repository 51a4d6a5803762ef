"""`companion album prompts`."""

from pathlib import Path

import click

from companion import terminal
from companion.cli.album_options import AS_PLAYER, FOLDER, opened, player_of
from companion.games.album.cards import open_cards, own_card
from companion.games.album.prompts.prompt import prompt_for
from companion.terminal.album.board import card_text
from companion.wording import command


@click.command(epilog="Example: companion album prompts our-album --markdown")
@FOLDER
@click.argument("card", required=False)
@AS_PLAYER
@click.option("--markdown", is_flag=True, help="Print Markdown, to paste into a chat.")
@click.option("--more", count=True, help="Three more ideas. Give it twice for the three after.")
def prompts(folder: Path, card: str | None, as_name: str | None, markdown: bool, more: int) -> None:
    """Show your open cards, or one CARD of yours."""
    album = opened(folder)
    player = player_of(album, as_name)
    cards = [own_card(album, player, card)] if card else open_cards(album, player)
    shown = [prompt_for(album, each, markdown, more) for each in cards]
    text = "\n\n".join(prompt.markdown() if markdown else card_text(prompt) for prompt in shown)
    terminal.say(text or f"{player} has no open cards.")
    if text and not markdown:
        terminal.say(f"\nFor three more ideas, add {' '.join(['--more'] * (more + 1))}.")
        if not album.ledger.owned_by(player):
            way = command("album instruments", album.folder)
            terminal.say(f'For ideas on what you own: {way} "guitar, voice"')
