"""`companion album deliver`."""

import os
from pathlib import Path

import click

from companion.cli.album_options import AS_PLAYER, FOLDER, act
from companion.games.album import actions
from companion.games.album.rules.quoting import tidy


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
    act(folder, as_name, actions.deliver, card, file, note)
