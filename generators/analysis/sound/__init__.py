"""Listening: the beats, bar lines and pitches of a recording, or of notes played with no click.

These modules need numpy, so they are loaded only for such a demo.
"""
