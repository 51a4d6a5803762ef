"""A table of a style file, read so that every error names its key."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from enum import Enum
from typing import Any, TypeVar
from unicodedata import normalize

from generators.music.errors import CompanionError
from generators.music.typed_text import near_words

T = TypeVar("T")
E = TypeVar("E", bound=Enum)


def plain(name: str) -> str:
    """Letter case, and space, hyphen or underscore, do not matter in a name."""
    words = normalize("NFKC", name).lower().rstrip(".").replace("_", " ").replace("-", " ")
    return "-".join(words.split())


class TomlTable:
    def __init__(self, values: Mapping[str, Any], path: str = "") -> None:
        self.names = list(values)
        self._values = {plain(name): value for name, value in values.items()}
        self._path = path

    def __contains__(self, key: str) -> bool:
        return plain(key) in self._values

    @contextmanager
    def blaming(self, key: str) -> Iterator[None]:
        try:
            yield
        except CompanionError as error:
            raise self.error(key, str(error)) from None

    def error(self, key: str, cause: str) -> CompanionError:
        return CompanionError(f"{self._path}{key}: {cause}")

    def allow(self, keys: Iterable[str]) -> None:
        known = {plain(key): key for key in keys}
        for name in self.names:
            if plain(name) not in known:
                near = near_words(plain(name), known, 0.6)
                keys = ", ".join(known.values())
                hint = f"Did you mean {known[near[0]]}?" if near else f"The keys here are: {keys}."
                raise self.error(name, f"there is no such key. {hint}")

    def table(self, key: str) -> TomlTable:
        values = self._values.get(plain(key), {})
        if not isinstance(values, dict):
            raise self.error(key, f"this should be a table, under [{self._path}{key}].")
        return TomlTable(values, f"{self._path}{key}.")

    def is_text(self, key: str) -> bool:
        """Tell whether a key holds text, and not a number."""
        return isinstance(self._values.get(plain(key)), str)

    def text(self, key: str, default: str | None = None) -> str:
        value = self._value(key, default)
        if not isinstance(value, str):
            raise self.error(key, "this should be text in quotes.")
        return value

    def texts(self, key: str, read: Callable[[str], T]) -> tuple[T, ...]:
        """One text or a list of them, each through `read`."""
        values = self._list(key)
        if not all(isinstance(value, str) for value in values):
            raise self.error(key, "this should be text in quotes, or a [list] of such.")
        with self.blaming(key):
            return tuple(map(read, values))

    def number(self, key: str, low: float, high: float, default: float | None = None) -> float:
        return self._in_range(key, self._value(key, default), low, high)

    def numbers(self, key: str, low: float, high: float) -> list[float]:
        return [self._in_range(key, value, low, high) for value in self._list(key)]

    def choice(self, key: str, choices: Mapping[str, T], default: str) -> T:
        word = self.text(key, default)
        with self.blaming(key):
            return one_of(word, choices)

    def choices(self, key: str, kind: type[E], *default: E) -> tuple[E, ...]:
        """One value of an enum or a list of them, or `default` if the key is left out."""
        named = {member.value: member for member in kind}
        return self.texts(key, lambda word: one_of(word, named)) if key in self else default

    def _value(self, key: str, default: object = None) -> Any:
        value = self._values.get(plain(key), default)
        if value is None:
            raise self.error(key, 'this is missing. Add it, or start with based-on = "pop".')
        return value

    def _list(self, key: str) -> list[Any]:
        value = self._value(key)
        if value == []:
            raise self.error(key, "this list is empty. Put something in it.")
        return value if isinstance(value, list) else [value]

    def _in_range(self, key: str, value: Any, low: float, high: float) -> float:
        if isinstance(value, str):  # quotes around a number do no harm
            with suppress(ValueError):
                value = int(value) if value.strip().isdecimal() else float(value)
        if type(value) not in (int, float) or not low <= value <= high:
            raise self.error(key, f"{value!r} should be a number from {low} to {high}.")
        return float(value)


def one_of(word: str, choices: Mapping[str, T]) -> T:
    for name, choice in choices.items():
        if plain(name) == plain(word):
            return choice
    raise CompanionError(f"'{word}' should be one of: {', '.join(choices)}.")
