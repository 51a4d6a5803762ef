"""`companion album deliver`."""

import os
from pathlib import Path
from typing import Any

import click

from companion.cli.album_options import AS_PLAYER, FOLDER, act
from companion.cli.parsed_option import PATH
from companion.games.album import delivering
from companion.games.album.rules.quoting import tidy


@click.command(epilog="Example: companion album deliver our-album 3.1 banjo.wav --start 0:42")
@FOLDER
@click.argument("card", required=False)
@click.argument("tracks", metavar="[FILE]...", nargs=-1, type=PATH)
@AS_PLAYER
@click.option(
    "--file",
    "files",
    multiple=True,
    type=PATH,
    help="The same as FILE, which is copied in.",
)
@click.option("--note", default="", help="What you did, or where the track is.")
@click.option(
    "--start",
    metavar="TIME",
    help="Where in the demo the files begin, such as 0:42.5. Left out: found by the demo, if that "
    "can be heard in them.",
)
@click.option("--level", metavar="DB", help="Louder or softer than the rest, such as -3.")
@click.option(
    "--full-mix/--stem",
    default=None,
    help="The whole song with your part in it, or your part alone (the default).",
)
@click.option("--without", multiple=True, metavar="CARD", help="A track that your full mix lacks.")
@click.option("--replaces", metavar="CARD|demo|nothing", help="The track that yours stands in for.")
def deliver(
    folder: Path,
    card: str | None,
    tracks: tuple[Path, ...],
    as_name: str | None,
    files: tuple[Path, ...],
    note: str,
    start: str | None,
    level: str | None,
    **placing: Any,
) -> None:
    """Mark a CARD done, with files, a note or both.

    CARD is its number (3.1 is round 3, pick 1) or its song, and may be left out if you have only
    one open. Deliver again to replace a track: it keeps its level, and its start unless the demo
    is heard in it. The earlier file stays in the folder. With no file, --start and the options
    after it correct your last delivery.
    """
    files = (*tracks, *files)
    if card and Path(card).suffix[1:2].isalpha() and os.path.isfile(card):  # noqa: PTH113
        files, card = (Path(card), *files), None
    place = delivering.MixPlacement.typed(start, level, **placing)
    if not (files or tidy(note)) and place == delivering.AS_IT_COMES:
        raise click.UsageError("Give the track with --file, or say where it is with --note.")
    act(folder, as_name, delivering.deliver, card, files, note, place)
