"""From a game's brief to a song: its plan, form, hook, chords and melody."""
