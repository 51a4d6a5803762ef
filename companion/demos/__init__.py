"""Demos, as MIDI files or recordings: opening and analyzing them, and hearing what was found."""
