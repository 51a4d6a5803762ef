"""What an album stores: the moves made in turn, and the entries that may come at any time."""
