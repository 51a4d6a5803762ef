"""Bending a tune to its words.

`sections` is the way in. It has `phrases` share the tune among the lines, and then for each line
has `rhythm` place the syllables and `pitches` give them the old tune's notes.
"""
