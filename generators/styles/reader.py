"""Finding and reading style files."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from generators.music.errors import CompanionError
from generators.music.score import Sound
from generators.music.song import Mood
from generators.music.typed_text import decode
from generators.styles.settings import style_from
from generators.styles.style import (
    BASS,
    DRUMS,
    Style,
)
from generators.styles.toml_table import TomlTable, plain

FORMAT = 1
LARGEST_STYLE = 1 << 20
_DEEP_NAME = re.compile(r"""(?m)^[ \[]*+(?:(?:[\w -]|"[^"\n]*+"|'[^'\n]*+')++\.){20}""")
"""A name such as a.b.c with thousands of parts would take the TOML reader all memory."""

_FOLDER = Path(__file__).parent
_BUILT_IN = sorted(path.stem for path in _FOLDER.iterdir() if path.suffix == ".toml")


def built_in_names() -> list[str]:
    """List the built-in styles, in alphabetical order."""
    return list(_BUILT_IN)


def built_in_name(name: str) -> str | None:
    """Find the built-in style that a name means: "Bossa Nova", "bossa" and "lofi" all do."""
    wanted = plain(name).replace("-", "")
    names = [n for n in built_in_names() if wanted in (n.replace("-", ""), n.split("-")[0])]
    return names[0] if names else None


def load_style(name_or_path: str) -> Style:
    """Read a built-in style or a style file. A mistake raises CompanionError, with its key."""
    if name := built_in_name(name_or_path):
        return _built_in(name)
    path = Path(name_or_path).expanduser()
    if path.suffix.lower() != ".toml" and not path.is_file():
        raise CompanionError(
            f"There is no style '{name_or_path}'. Name a .toml file of your own, or one of: "
            f"{', '.join(built_in_names())}."
        )
    return _read(path, _toml(path))


def built_in_moods(name: str) -> tuple[Mood, ...]:
    """Tell which moods a built-in style suits, without the work of reading the rest of it."""
    return TomlTable(_built_in_toml(name)).choices("moods", Mood)


def style_notices(name_or_path: str) -> list[str]:
    """Tell of each part that a style file sets up and never lets play."""
    style = load_style(name_or_path)
    grooves = style.grooves.values()
    playing = {name for groove in grooves for name in groove.comping} | {style.answers}
    silent = [each.name for each in style.instruments if each.name not in playing]
    if not any(groove.bass for groove in grooves):
        silent.append(BASS)
    has_drums = style.fills or any(groove.drums for groove in grooves)
    if not has_drums and style.sounds[DRUMS] != Sound():
        silent.append(DRUMS)
    return [
        f"In {name_or_path}, {name} never plays. Give it a pattern under [grooves.full] or "
        "another groove."
        for name in silent
    ]


@cache
def _built_in(name: str) -> Style:
    return _read(_FOLDER / f"{name}.toml", _built_in_toml(name))


@cache
def _built_in_toml(name: str) -> dict[str, Any]:
    return _toml(_FOLDER / f"{name}.toml")


def _read(path: Path, values: dict[str, Any]) -> Style:
    values = _with_whole_instruments(values)
    try:
        top = TomlTable(values)
        if top.number("format", 1, 999, FORMAT) > FORMAT:
            raise top.error("format", "this style is of a newer format. Update to open it.")
        if "based-on" in top:
            names = {name: name for name in built_in_names()}
            base = built_in_name(top.text("based-on")) or top.choice("based-on", names, "")
            values = _merged(
                _inherited(_toml(_FOLDER / f"{base}.toml"), top) | {"name": path.stem}, values
            )
        return style_from(TomlTable(values), path.stem)
    except CompanionError as error:
        raise CompanionError(f"{path}: {error}") from None


def _toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_STYLE + 1)
    except OSError as error:
        raise CompanionError(f"Cannot read the style {path}: {error.strerror}.") from None
    if len(content) > LARGEST_STYLE:
        raise CompanionError(f"{path} is over 1 MB, too big for a style. Is it the right file?")
    text = re.sub(r"[^\S\n ]", " ", decode(content, path))
    text = re.sub(r"(?m)^```\w* *$", "", text)  # the fence around an example in a manual or chat
    if deep := _DEEP_NAME.search(text):
        line = text.count("\n", 0, deep.start()) + 1
        raise CompanionError(f"{path}, line {line}: no setting has so many dots. Shorten it.")
    try:
        try:
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError:  # a word processor curls quotes
            return tomllib.loads(re.sub("[“”„]", '"', text))
    except (ValueError, RecursionError) as error:
        advice = ' Put text in quotes, like "pop".' if "Invalid value" in str(error) else ""
        raise CompanionError(f"{path} is not valid TOML: {error}.{advice}") from None


def _with_whole_instruments(values: dict[str, Any]) -> dict[str, Any]:
    """Lead = "flute" is short for Lead = { program = "flute" }."""
    for key, band in values.items():
        if plain(key) == "instruments" and isinstance(band, dict):
            band |= {name: {"program": v} for name, v in band.items() if isinstance(v, str | int)}
    return values


def _merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    names = {plain(name): name for name in base}
    for name, value in changes.items():
        old = merged.get(name := names.get(plain(name), name))
        both_tables = isinstance(old, dict) and isinstance(value, dict)
        merged[name] = _merged(merged[name], value) if both_tables else value
    return merged


def _inherited(base: dict[str, Any], own: TomlTable) -> dict[str, Any]:
    """A base style without its progressions for the modes in which `own` lists other chords."""
    charts = base.get("progressions", {})
    return base | {
        "progressions": {m: c for m, c in charts.items() if m not in own.table("chords")}
    }
