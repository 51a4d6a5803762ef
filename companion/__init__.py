"""Composition Companion. The names here are the public Python API; see docs/api.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from generators.music.errors import CompanionError

if TYPE_CHECKING:
    from companion.api import analyze, export, overdub, show, styles

__all__ = ["CompanionError", "analyze", "export", "overdub", "show", "styles"]


def __getattr__(name: str) -> Any:
    """Load the API when it is first used, since every command starts by importing this package."""
    if name not in __all__:
        raise AttributeError(f"module 'companion' has no attribute '{name}'")
    return getattr(import_module("companion.api"), name)
