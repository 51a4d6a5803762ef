"""From a table of claimed measures and chords to a piece in changing meter."""
