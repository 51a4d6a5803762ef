"""The composer for whatever a game hands over: a hook becomes a song, and a table a piece."""

from dataclasses import replace

from generators.compose import song
from generators.compose.brief import Brief, SongBrief
from generators.compose.maids import piece
from generators.compose.options import SongOptions
from generators.music.chart import Chart
from generators.music.song import Song


def compose(brief: Brief, options: SongOptions) -> Song:
    """The song that a game's brief and these options give."""
    if isinstance(brief, SongBrief):
        return song.compose(brief, options)
    return piece.compose(brief, options)


def section_charts(brief: Brief, options: SongOptions) -> dict[str, Chart]:
    """The chords that a player may edit, by section."""
    if isinstance(brief, SongBrief):
        return song.section_charts(brief, options)
    return piece.section_charts(brief, options)


def settled(options: SongOptions, made: Song) -> SongOptions:
    """The options with what the game decided for `made` filled in. They give the same song."""
    meter = None if made.players else made.meter
    return replace(options, style=made.style, key=made.key, tempo=made.tempo, meter=meter)
