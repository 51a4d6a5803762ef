"""Album Brew in a terminal."""
