"""Other people's MIDI files, which are not part of the project.

They are in the folder that COMPANION_REFERENCE names, or in ../shared/reference. Without either,
the tests that take them have only our own demos.
"""

import os
from pathlib import Path

_BESIDE = Path(__file__).resolve().parents[2] / "shared" / "reference"
FOLDER = Path(os.environ.get("COMPANION_REFERENCE") or _BESIDE)


def midi_files(kind, every=1):
    """From band, pop, folk or smf."""
    return sorted((FOLDER / kind).rglob("*.mid"))[::every]
