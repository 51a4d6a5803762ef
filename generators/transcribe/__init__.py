"""The way back, from a performance to a song: its rhythm as written, its form and its style."""
