"""Listening to a demo: its bars, key, chords, melody and groove."""
