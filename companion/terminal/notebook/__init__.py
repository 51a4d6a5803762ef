"""The Songwriter's Notebook in a terminal."""
