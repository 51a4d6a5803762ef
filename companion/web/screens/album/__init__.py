"""Album Brew: the board, a turn, the cards and their sound, the vote and the track list."""

from companion.web.screens.album import actions, files, recording, state
from companion.web.screens.album.opening import screen

__all__ = ["actions", "files", "recording", "screen", "state"]
