"""The song: its form, chords, melody and words, the band's settings, and every export.

Each module that is imported here adds its routes to the screen.
"""

from companion.web.screens.song import band, editing, files, recording, tracks, trials, words
from companion.web.screens.song.opening import screen

__all__ = ["band", "editing", "files", "recording", "screen", "tracks", "trials", "words"]
