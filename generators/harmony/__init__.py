"""Choosing chords for a melody."""
