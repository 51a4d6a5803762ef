"""`companion album song`."""

from dataclasses import replace
from pathlib import Path

import click

from companion import terminal
from companion.cli.album_options import AS_PLAYER, FOLDER, act, opened
from companion.games.album import actions
from companion.games.album.album import Album
from companion.games.album.folder.store import open_album
from companion.games.album.rules.songs import Facts
from companion.games.album.sound.facts import known
from generators.music.typed_text import printable


@click.command(epilog='Example: companion album song our-album 7 --title "Night Bus" --key Am')
@FOLDER
@click.argument("typed", metavar="[SONG]", required=False)
@AS_PLAYER
@click.option("--add", metavar="TITLE", help="Add a song to the pool.")
@click.option("--remove", is_flag=True, help="Take out a SONG that nobody has picked.")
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
@click.option(
    "--melody", metavar="NOTES|FILE", help='A recording\'s tune, such as "E4 D C D | E Eh".'
)
@click.option("--start", metavar="M:SS", help="Where bar 1 is in a recording, such as 0:07.3.")
def song(
    folder: Path,
    typed: str | None,
    as_name: str | None,
    add: str | None,
    remove: bool,
    files: tuple[Path, ...],
    **given: str | None,
) -> None:
    """Add, remove, rename or relink a SONG, or say how it goes.

    SONG is its number or title. An empty value, as in --key "", forgets that fact.
    """
    facts = Facts(files=None, **given)
    if (typed is None) == (add is None) or (add is not None and (remove or given["title"])):
        raise click.UsageError("Name a song of the pool, or give --add TITLE.")
    if typed is None:
        act(folder, as_name, actions.add_song, replace(facts, title=add), files)
    elif remove:
        if files or facts != Facts():
            raise click.UsageError("--remove takes only the song.")
        act(folder, as_name, actions.remove_song, typed)
    elif files or facts != Facts():
        number = open_album(folder).find_song(typed).id
        _say(act(folder, as_name, actions.describe_song, typed, facts, files), number)
    else:
        album = opened(folder)
        _say(album, album.find_song(typed).id)


def _say(album: Album, number: int) -> None:
    about = known(album, number)
    song = about.song
    start = song.start and f"Bar 1 is at {song.start} s."
    terminal.say(f"{song.id}. {song.title}")
    facts = song.facts_line, about.chart, song.melody, start, about.caveat, about.doubt
    for line in (*facts, *song.files):
        if line:
            terminal.say(f"   {printable(line)}")
