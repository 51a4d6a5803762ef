"""`companion export` of an album, which becomes a page."""

from pathlib import Path

from companion.cli.album_options import confirm_player
from companion.games.album.folder.store import is_album, open_album
from companion.pages.album import export_album
from companion.terminal import say, warn
from generators.music.errors import CompanionError


def write_album_page(path: Path, output: Path | None, as_name: str | None) -> bool:
    """Write the page if the path is an album's, and say whether it is.

    `output` is None if anything was asked for that only a song has.
    """
    if not is_album(path):
        return False
    if not output:
        raise CompanionError(f"{path} is an album, which becomes a page. Give only -o album.html.")
    if as_name is not None:
        confirm_player(open_album(path), as_name)
    warn(*export_album(path, output, as_name, lambda title: say(f"Mixing {title}.")))
    say(f"Wrote {output}.")
    return True
