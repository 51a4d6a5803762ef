"""Styles: the type, its reader, and the built-in files."""
