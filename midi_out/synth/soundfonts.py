"""The best sound that this machine has: FluidSynth with a General MIDI SoundFont, or our synth.

Whatever makes audio asks `choose_soundfont`, and hands its answer to a renderer or a live synth.
"""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from generators.music.errors import CompanionError
from midi_out.synth.soundfont_file import DRUM_BANK, PresetNumber, read_presets

VARIABLE = "COMPANION_SOUNDFONT"
"""Names the SoundFont to use unasked. The word "none" keeps the built-in synth."""
_FAVOURITES = ("fluidr3_gm", "generaluser", "musescore", "ms basic", "fluidr3")
"""The starts of the names of good ones, best first. Any other comes after them, by its size."""
_GENERAL_MIDI = {PresetNumber(program, 0) for program in range(128)} | {PresetNumber(0, DRUM_BANK)}
_HOMEBREW = ("/opt/homebrew", "/usr/local")
_INSTALL = {
    "win32": "FluidSynth from fluidsynth.org (add its bin folder to PATH), and MuseScore",
    "darwin": "FluidSynth ('brew install fluid-synth'), and MuseScore",
    "linux": "FluidSynth and a SoundFont: 'sudo apt install fluidsynth fluid-soundfont-gm'",
}


def choose_soundfont(named: Path | None = None, *, built_in: bool = False) -> Path | None:
    """The SoundFont to make sound with, or None for the built-in synth.

    Unless one is named or the built-in synth is asked for, it is the best that is installed.
    """
    if named or built_in:
        return named
    if usual := os.environ.get(VARIABLE):
        return None if usual.casefold() == "none" else Path(usual).expanduser()
    if fluidsynth() is None:
        return None
    return next(filter(_is_general_midi, sorted(_installed(), key=_rank)), None)


def synth_name(soundfont: Path | None) -> str:
    """What to call the synth in a message: "the built-in synth", "FluidSynth with X.sf2"."""
    return f"FluidSynth with {soundfont.name}" if soundfont else "the built-in synth"


def fluidsynth() -> str | None:
    """The program, if it is installed."""
    return shutil.which("fluidsynth")


def how_to_get_samples() -> str:
    """Advice for a machine on which `choose_soundfont` finds nothing."""
    return f"For sampled instruments, install {_INSTALL.get(sys.platform, _INSTALL['linux'])}."


def _installed() -> Iterator[Path]:
    for root, pattern in _places(sys.platform):
        with suppress(OSError):
            yield from (path.resolve() for path in root.glob(f"{pattern}/*.[sS][fF][23]"))


def _places(platform: str) -> Iterator[tuple[Path, str]]:
    """Where packages, Homebrew and MuseScore keep them: a folder, and a pattern below it."""
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (it never raises)
    yield home, "Documents/MuseScore*/SoundFonts"
    if platform == "win32":
        yield Path(os.environ.get("PROGRAMFILES", "C:/Program Files")), "MuseScore*/sound"
        yield Path(os.environ.get("PROGRAMDATA", "C:/ProgramData")), "soundfonts"
    elif platform == "darwin":
        for folder in (Path("/"), home):
            yield folder, "Applications/MuseScore*.app/Contents/Resources/sound"
            yield folder, "Library/Audio/Sounds/Banks"
        for prefix in _HOMEBREW:
            yield from (
                (Path(prefix), f"share/{name}") for name in ("soundfonts", "fluid-synth/sf2")
            )
    else:
        shared = os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share"
        for share in (home / ".local/share", *map(Path, filter(None, shared.split(":")))):
            for pattern in ("sounds/sf[23]", "soundfonts", "mscore*/sound"):
                yield share, pattern


def _rank(path: Path) -> tuple[int, int, str]:
    name = path.name.casefold()
    place = next((n for n, s in enumerate(_FAVOURITES) if name.startswith(s)), len(_FAVOURITES))
    try:
        return place, -path.stat().st_size, name
    except OSError:  # a link to nothing
        return place, 0, name


def _is_general_midi(path: Path) -> bool:
    """Whether it is whole, with all 128 instruments and a kit. Homebrew's own one has not."""
    try:
        return read_presets(path) >= _GENERAL_MIDI
    except CompanionError:
        return False
