"""`companion album turn`."""

from pathlib import Path

import click

from companion import terminal
from companion.cli.album_options import AS_PLAYER, FOLDER, opened, player_of, say_what_next
from companion.games.album.board import chat_message
from companion.games.album.session import AlbumSession
from companion.terminal.album.turn import TurnDialogue
from companion.terminal.prompt_loop import run
from companion.wording import command
from generators.music.errors import CompanionError


@click.command(epilog="Example: companion album turn our-album --as Ana")
@FOLDER
@AS_PLAYER
@click.option("--table/--seeded", default=None, help="Roll real dice and type them, or do not.")
def turn(folder: Path, as_name: str | None, table: bool | None) -> None:
    """Take your turn, or go on with it.

    It asks one thing at a time, and saves every answer at once.
    """
    album = opened(folder)
    if album.conflict:
        raise click.exceptions.Exit(1)  # the notice has said why
    if not album.state.has_turns:
        say_what_next(album)
        return
    player = player_of(album, as_name)
    if player != album.state.player:
        raise CompanionError(
            f"It is {album.state.player}'s turn, and you are {player}. "
            "If they have played, let the folder sync.\n"
            f"To choose their next song: {command('album choose', album.folder)} SONG"
        )
    session = AlbumSession(album, table)
    run(dialogue := TurnDialogue(session, player))
    if dialogue.is_on:
        terminal.say(f"Saved. To go on: {command('album turn', album.folder)}")
        return
    terminal.say("\nYour turn is over.")
    say_what_next(session.album)
    if message := chat_message(session.album, player):
        terminal.say(f"\nTo paste into the chat, safe for all to read:\n{message}\n")
    terminal.say(f"Your cards again:     {command('album prompts', album.folder)}")
    terminal.say(f"When a track is done: {command('album deliver', album.folder)} CARD --file FILE")
    terminal.say(f"After a slip:         {command('album undo', album.folder)}")
