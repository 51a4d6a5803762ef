"""Opening a source, choosing its options, and writing it to files."""
