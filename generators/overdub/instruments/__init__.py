"""How each INSTRUMENT of a directive plays a figure."""
