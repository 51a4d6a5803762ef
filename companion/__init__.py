"""Composition Companion. The names here are the public Python API; see docs/api.md."""

from companion.api import analyze, export, overdub, show, styles
from generators.music.errors import CompanionError

__all__ = ["CompanionError", "analyze", "export", "overdub", "show", "styles"]
