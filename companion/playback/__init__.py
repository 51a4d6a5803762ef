"""Getting a song heard: where the sound goes, what is remembered of that, and what is said."""
