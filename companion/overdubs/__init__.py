"""Overdubs: what is asked for, how it is typed, and how the parts stack on a demo."""
