"""Choosing chords for a melody, and voicing them."""
