"""Meter Maids in a terminal."""
