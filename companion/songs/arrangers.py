"""The arranger for whatever a game hands over: a hook becomes a song, and a table a piece."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module

from generators.compose.brief import Brief, SongBrief, TableBrief
from generators.compose.options import SongOptions
from generators.music.score import Score

_MODULES = {SongBrief: "generators.compose.song", TableBrief: "generators.compose.maids.piece"}
"""Each has the four functions of an `Arranger`, which there take the brief first."""


@dataclass(frozen=True)
class Arranger:
    compose: Callable[[SongOptions], Score]
    hook_alone: Callable[[SongOptions], Score]
    """The game's own notes, without the band."""
    settled: Callable[[SongOptions], SongOptions]
    """The options with what the game decided filled in."""
    section_charts: Callable[[SongOptions], dict[str, str]]
    """The chords that a player may edit, by section."""


def arranger_of(brief: Brief) -> Arranger:
    module = import_module(_MODULES[type(brief)])
    functions = (module.compose, module.hook_alone, module.settled, module.section_charts)
    return Arranger(*(partial(function, brief) for function in functions))
