"""A folder of music: what it holds, what belongs together, and renaming, copying and the bin."""
