"""`companion album song`."""

from pathlib import Path

import click

from companion import terminal
from companion.cli.album_options import AS_PLAYER, FOLDER, act, opened
from companion.games.album import actions
from companion.games.album.folder.store import open_album
from companion.games.album.rules.songs import Facts
from generators.music.typed_text import printable


@click.command(epilog='Example: companion album song our-album 7 --title "Night Bus" --key Am')
@FOLDER
@click.argument("typed", metavar="SONG")
@AS_PLAYER
@click.option("--title", help="A new title. The song keeps its number and its history.")
@click.option(
    "--file",
    "files",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, readable=False, path_type=Path),
    help="Where the demo is now. Give it twice for audio and MIDI.",
)
@click.option("--key", metavar="KEY", help='Such as Bb, F#m or "D dorian".')
@click.option("--tempo", metavar="BPM", help="Quarter notes a minute.")
@click.option("--meter", metavar="METER", help="Such as 3/4.")
@click.option("--chords", metavar="CHART", help='Such as "Am | F | C G | E7".')
def song(
    folder: Path, typed: str, as_name: str | None, files: tuple[Path, ...], **given: str | None
) -> None:
    """Rename or relink a SONG, or say how it goes.

    SONG is its number or title. An empty value, as in --key "", forgets that fact.
    """
    if not files and set(given.values()) == {None}:
        known = opened(folder).find_song(typed)
        terminal.say(f"{known.id}. {known.title}")
    else:
        number = open_album(folder).find_song(typed).id
        album = act(
            folder, as_name, actions.describe_song, typed, Facts(files=None, **given), files
        )
        known = album.song(number)
    for line in filter(None, (known.facts_line, known.chords, *known.files)):
        terminal.say(f"   {printable(line)}")
