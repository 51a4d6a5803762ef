"""Analyzing a demo: first the evidence, beat by beat, then what is inferred from it."""
