"""MIDI ports: finding them by name, and sending to them."""
