"""`companion album deliver`."""

import os
from pathlib import Path

import click

from companion import terminal
from companion.cli.album_options import AS_PLAYER, FOLDER, opened, player_of
from companion.games.album.cards import own_card, tell
from companion.games.album.entries import Delivery
from companion.games.album.folder import editing
from companion.games.album.secrets import blind_with, may_see, partners
from companion.games.album.tracks import copy_in
from companion.games.album.words import tidy
from companion.terminal.album.layout import wrapped
from companion.wording import listed


@click.command(epilog="Example: companion album deliver our-album 3.1 --file banjo.wav")
@FOLDER
@click.argument("card", required=False)
@click.argument("track", metavar="[FILE]", required=False, type=click.Path(path_type=Path))
@AS_PLAYER
@click.option(
    "--file", type=click.Path(path_type=Path), help="The same as FILE, which is copied in."
)
@click.option("--note", default="", help="What you did, or where the track is.")
def deliver(
    folder: Path,
    card: str | None,
    track: Path | None,
    as_name: str | None,
    file: Path | None,
    note: str,
) -> None:
    """Mark a CARD done, with a FILE, a note or both.

    CARD is its number (3.1 is round 3, pick 1) or its song, and may be left out if you have only
    one open. Deliver again to replace a track: the earlier file stays in the folder.
    """
    if file and track:
        raise click.UsageError("A card takes one file. Zip several into one.")
    file = file or track
    if card and not file and Path(card).suffix and os.path.isfile(card):  # noqa: PTH113
        file, card = Path(card), None
    if not (file or tidy(note)):
        raise click.UsageError("Give the track with --file, or say where it is with --note.")
    before = opened(folder)
    player = player_of(before, as_name)
    done = own_card(before, player, card)
    name, size = copy_in(before, done, file) if file else ("", 0)  # slow, so before the lock
    with editing(folder) as album:
        album.enter(player, Delivery(done.id, done.picked_song, name, size, tidy(note)))
    again = " again" if before.ledger.deliveries(done) else ""
    terminal.say(f"Delivered{again}: {done.id}, on {album.song(done.song).title}.")
    if name:
        terminal.say(f"Copied to {album.folder / name}")
    if waiting := blind_with(album, done):
        terminal.say(f"It stays double blind until {listed(waiting)} can deliver too.")
    for other in partners(album.state, done):
        if may_see(album, other, player) and not may_see(before, other, player):
            terminal.say(wrapped(f"The blind lifts. {tell(album, other, player)}"))
