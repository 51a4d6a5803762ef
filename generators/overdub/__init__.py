"""A new part for a demo. The DO gives a figure, the INSTRUMENT plays it, the EFFECT treats it."""
