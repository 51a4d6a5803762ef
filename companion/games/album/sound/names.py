"""Facts in a song's name, as in "Low Battery 90bpm F#m"."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from companion.demos.choices import DemoChoices
from companion.games.album.album import Album
from companion.games.album.rules.songs import Facts, PoolSong
from generators.music.errors import CompanionError

_TEMPO = re.compile(
    r"(?i)(?<![\w.])(\d{2,3}(?:[.,]\d+)?) ?-?bpm\b|\bbpm[ :=-]?(\d{2,3}(?:\.\d+)?)\b"
)
_NOTE = r"(?<![\w'’#♯])[A-G](?:[#♯b♭]| sharp| flat)?"
_MODE = r"(?: ?(?i:minor|major|min|maj|dorian|mixolydian)|m)"
_END = r"(?![\w'’#♯♭])"
_METER = re.compile(r"(?<![\w/.:-])([23567]|9|12)[/:-]([48])(?![\w/.:-])")


def named(album: Album, song: PoolSong) -> PoolSong:
    """Fill in the facts in a song's name, but for those that are corrected beside its demo."""
    corrected: list[str] = []
    with suppress(CompanionError):  # opening the demo tells of that
        corrected = [
            name for demo in album.demos(song)[:1] for name in DemoChoices.of(demo).corrected
        ]
    own = {fact: getattr(song, fact) for fact in ("key", "tempo", "meter") if fact in corrected}
    return replace(with_name_facts(song), **own)


def with_name_facts(song: PoolSong) -> PoolSong:
    """Fill in what the band has not said from the title, or else from a demo's file name."""
    for name in (song.title, *(Path(file).stem for file in song.files)):
        for fact, text in _in_name(name.replace("_", " ")):
            with suppress(CompanionError):
                value = getattr(Facts(files=None, **{fact: text}).checked(), fact)
                song = song if getattr(song, fact) else replace(song, **{fact: value})
    return song


def _in_name(name: str) -> Iterator[tuple[str, str]]:
    """A bare letter is a key only beside a tempo or after "in": "Plan B" and "I Am" have none."""
    keys = [rf"(?i:\b(?:in|key(?: of)?):? )({_NOTE}{_MODE}?){_END}\W*(?:$|\d)"]
    keys.append(rf"[(\[]({_NOTE}{_MODE}|[A-G][#♯b♭])[)\],]")
    keys.append(rf"(?![AE]m\b)({_NOTE}{_MODE}|(?<!\w)[A-G][#♯♭]){_END}\W*(?:$|\d)")
    if tempo := _TEMPO.search(name):
        yield "tempo", (tempo[1] or tempo[2]).replace(",", ".")
        gap, said = r"[\s,()\[\]-]*", re.escape(tempo[0])
        keys += [rf"{said}{gap}({_NOTE}{_MODE}?){_END}", rf"({_NOTE}{_MODE}){gap}{said}"]
        keys.append(rf"[-,(\[] ?({_NOTE}){gap}{said}")
        if meter := _METER.search(name):
            yield "meter", f"{meter[1]}/{meter[2]}"
    for pattern in reversed(keys):
        if key := re.search(pattern, name):
            yield "key", key[1]
