"""Records and settings on disk, and keeping output away from them."""
