"""Standard MIDI Files: reading them as they really are, and writing them."""
