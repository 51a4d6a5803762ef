"""Meter Maids: a card game in which spilled notes are tidied into measures and chords."""
