"""The jam in a terminal: the music stand and the keys."""
