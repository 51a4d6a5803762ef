"""`companion demo`: the whole road from a deck of cards to a song."""

import os
from itertools import count
from pathlib import Path

import click

from companion import terminal
from companion.cli.parsed_option import PATH
from companion.exporting import Export
from companion.games.chance import new_seed
from companion.games.loading import load_game
from companion.games.notebook.session import auto_play
from companion.sources import Source
from companion.storage.files import replacing


@click.command(epilog="Example: companion demo --seed 7")
@click.option("--seed", type=int, metavar="N", help="Choose the shuffle: one seed, one song.")
@click.option("--no-play", is_flag=True, help="Only write the files.")
@click.option(
    "-o",
    "--output",
    "folder",
    metavar="DIR",
    type=PATH,
    default="out",
    show_default=True,
    help="The folder for demo.txt and demo.mid. Older demos are kept.",
)
def demo(seed: int | None, no_play: bool, folder: Path) -> None:
    """Watch a bot play a game, and hear its song."""
    from companion.terminal.games import show_game
    from companion.terminal.playback.play import play_song

    seed = new_seed() if seed is None else seed
    path = _free_name(folder)
    midi = path.with_suffix(".mid")
    terminal.say(f"A bot plays The Songwriter's Notebook (seed {seed}).\n")
    record = auto_play(path, seed)
    source = Source.of(record)
    with replacing(path) as draft:  # both files, or neither
        draft.write(record.text.encode())
        Export(source, midi).write()
    show_game(load_game(record))
    terminal.say(f"\nThe game:  {path}")
    terminal.say(f"The song:  {midi} ({source.summary()})")
    terminal.say("Your turn: companion notebook play song.txt")
    if not no_play:
        terminal.say("")
        play_song(source.performance(), path.with_suffix(".wav"))


def _free_name(folder: Path) -> Path:
    """demo.txt, then demo-2.txt and so on: the first whose .mid is free too."""
    paths = (folder / ("demo.txt" if n == 1 else f"demo-{n}.txt") for n in count(1))
    return next(p for p in paths if not any(map(os.path.lexists, (p, p.with_suffix(".mid")))))
