"""What a terminal shows while music plays."""
