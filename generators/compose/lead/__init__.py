"""The guide melody, grown from the hook."""
