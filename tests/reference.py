"""Other people's MIDI files, which are not part of the project.

Tests take them only when COMPANION_REFERENCE names their folder, so that the suite is otherwise
the same everywhere.
"""

import os
from pathlib import Path


def midi_files(kind, every=1):
    """From the folder's band, pop, folk or smf."""
    folder = os.environ.get("COMPANION_REFERENCE")
    if not folder:
        return []
    files = sorted(Path(folder, kind).rglob("*.mid"))
    assert files, f"COMPANION_REFERENCE has no MIDI files in {Path(folder, kind)}"
    return files[::every]
