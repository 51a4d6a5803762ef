"""The plain types of music, and how people type them."""
