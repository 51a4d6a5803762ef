"""Jamming over a song: the music stand, the keys, the player's instrument and the recording."""
