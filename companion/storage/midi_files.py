"""Reading a MIDI file from disk."""

from pathlib import Path

from companion.storage.files import read_file
from midi_out.smf.chunks import LARGEST_FILE
from midi_out.smf.read import MidiFile, parse_midi


def read_midi(path: Path) -> MidiFile:
    """Read a MIDI file, mending what can be mended. Raises CompanionError if nothing can."""
    return parse_midi(path, read_file(path, LARGEST_FILE, "a MIDI file"))
