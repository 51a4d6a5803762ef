"""The writer's side of a song: setting their form, chords, melody and words, for their voice."""
