"""`companion album resolve`."""

from pathlib import Path

import click

from companion import terminal
from companion.cli.album_options import FOLDER, opened, say_what_next
from companion.games.album.folder import store
from companion.games.album.folder.machine import spare_path
from companion.games.album.folder.versions import KEPT, account_of, moves_in_common
from companion.wording import command, counted


@click.command(epilog="Example: companion album resolve our-album --keep 2")
@FOLDER
@click.option("--keep", type=int, metavar="N", help="Go on from this version.")
def resolve(folder: Path, keep: int | None) -> None:
    """Mend the record after a sync has gone wrong.

    Choose between versions that conflict, or bring back a lost or damaged record from this
    machine's spare copy. The versions that you do not choose are set aside, never deleted.
    """
    folder = store.folder_of(folder)
    if keep is not None:
        store.resolve(folder, keep)
        terminal.say(f"The album goes on from version {keep}. Any other is in {folder / KEPT}.")
        terminal.say("Let the folder sync, or in git add and commit it.")
        say_what_next(opened(folder))
        return
    found = store.candidates(folder)
    if len(found) == 1 and found[0].path != spare_path(folder):
        opened(folder)
        terminal.say("There is no conflict.")
        return
    sound = [version for version in found if version.is_sound]
    shared = moves_in_common(found)
    if len(sound) > 1:
        terminal.say(f"The versions share their first {counted(shared, 'move')}.")
    for number, version in enumerate(found, 1):
        name = "this machine's spare copy" if version.path == spare_path(folder) else version.name
        terminal.say(f"{number}. {name}\n   {account_of(version, found)}")
    if len(sound) > 1:
        terminal.say(
            "Agree on one, and let only one player choose it. Moves that only another has\n"
            "must be made again: seeded dice will fall the same. Deliveries and ballots stay."
        )
    elif sound and sound[0].path == spare_path(folder):
        terminal.say("It ends with your last move. A player who moved since has a later one.")
    if sound:
        terminal.say(f"To choose: {command('album resolve', folder)} --keep N")
    else:
        terminal.say("Mend it, or run this command on another player's machine.")
