"""Hearing an album's songs."""
