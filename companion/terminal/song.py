"""A song's sections, chords and words, for a record that has no game to show."""

from companion import terminal
from companion.games.song import PlainSong
from companion.song_view import song_view
from companion.songs.options import NO_FLAGS
from companion.sources import GameSource
from companion.wording import counted

_BARS_A_LINE = 4


def show_song(plain: PlainSong) -> None:
    """Print the song section by section. The record's own notices were told on opening it."""
    source = GameSource(plain.record, NO_FLAGS)
    song = song_view(source)
    terminal.warn(*(notice for notice in song.notices if notice not in plain.notices))
    heading = f"{song.title}, by {song.author}" if song.author else song.title
    terminal.say(f"{heading}: {source.summary()}")
    for section in song.sections:
        terminal.say(f"\n{section.name}, {counted(section.bars, 'bar')}")
        for first in range(0, section.bars, _BARS_A_LINE):
            terminal.say(f"  | {' | '.join(section.chords[first : first + _BARS_A_LINE])} |")
        for line in section.words:
            terminal.say(f"  {line}")
