"""The edge: MIDI files, notation, audio, ports and time. Knows no game."""
