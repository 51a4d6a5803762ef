"""The key that typed chords and notes are in."""

from generators.analysis.key.typed import key_of

__all__ = ["key_of"]
