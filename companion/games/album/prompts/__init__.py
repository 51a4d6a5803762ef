"""A card as its player reads it, with things to try."""
