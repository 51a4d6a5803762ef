"""Text as people really type and save it. Style files need the same, so it lives in generators."""

from generators.typed_text import decode, printable, single_spaced

__all__ = ["decode", "printable", "single_spaced"]
