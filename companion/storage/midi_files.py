"""Reading a MIDI file from disk."""

from pathlib import Path

from companion.storage.files import read_file
from midi_out.smf.chunks import LARGEST_FILE
from midi_out.smf.read import MidiFile, parse_midi


def read_midi(path: Path, drums: str | None = None) -> MidiFile:
    """Read a MIDI file, mending what can be mended. Raises CompanionError if nothing can.

    `drums` says which tracks or channels are kits, as `kits.find_kits` takes it.
    """
    return parse_midi(path, read_file(path, LARGEST_FILE, "a MIDI file"), drums)
