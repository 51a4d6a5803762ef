"""Starting Verovio, the engraver, in any thread and wherever it is installed."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from generators.music.errors import CompanionError


def new_toolkit() -> Any:
    """Return a Verovio toolkit with its fonts loaded."""
    verovio = _verovio()
    verovio.enableLog(verovio.LOG_OFF)
    # Its default path for fonts holds only in the thread that imported it.
    if (toolkit := _with_fonts(fonts_folder())) is not None:
        return toolkit
    # On Windows it cannot open a path such as C:\Users\José. It reads the fonts once, at the start.
    for folder in _plain_folders():
        with suppress(OSError), tempfile.TemporaryDirectory(dir=folder) as copy:
            shutil.copytree(fonts_folder(), copy, dirs_exist_ok=True)
            if (toolkit := _with_fonts(Path(copy))) is not None:
                return toolkit
    raise CompanionError(f"Cannot load the music fonts in {fonts_folder()}. Install again.")


def fonts_folder() -> Path:
    """Return the folder of Verovio's fonts."""
    return Path(str(_verovio().__file__)).with_name("data")


@cache
def glyph_outline(code: str) -> str:
    """Return the SVG path of a sign by its SMuFL code. A staff space is 250, and up is positive."""
    glyph = (fonts_folder() / "Leipzig" / f"{code}.xml").read_text("utf-8")
    return " ".join(re.findall(r'\sd="([^"]*)"', glyph))


def _with_fonts(folder: Path) -> Any:
    toolkit = _verovio().toolkit(False)
    return toolkit if toolkit.setResourcePath(str(folder)) else None


def _plain_folders() -> Iterator[str]:
    folders = tempfile.gettempdir(), os.environ.get("PUBLIC"), os.environ.get("PROGRAMDATA")
    return (folder for folder in folders if folder and folder.isascii())


def _verovio() -> ModuleType:
    try:
        import verovio
    except ImportError:  # it has no build for Windows on ARM
        raise CompanionError(
            "Engraved pages need Verovio, which is missing on this system. "
            "Export a .musicxml or .txt lead sheet instead."
        ) from None
    module: ModuleType = verovio
    return module
