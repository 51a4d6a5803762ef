"""An album and its demos' corrections, kept in step.

What the band says of a song is an entry of the album, which reaches a bandmate who lacks the demo.
It is copied once into the corrections beside the demo, where every command reads it. If it is
corrected again there, the album's own word is out of date.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from companion.demos.choices import DemoChoices, choices_path
from companion.games.album.album import Album
from companion.games.album.rules.songs import Facts, PoolSong
from companion.storage.locks import locked
from generators.music.errors import CompanionError

_CORRECTIONS = {
    "key": "key",
    "tempo": "tempo",
    "meter": "meter",
    "chords": "chords",
    "start": "first_bar",
}
"""By the album's name for each."""


def up_to_date(album: Album, song: PoolSong) -> PoolSong:
    """Give a song whose facts follow what has since been corrected beside its demo."""
    kept = _kept(album, song)
    for fact, name in _CORRECTIONS.items():
        entry, text = kept.from_album.get(name, (None, ""))
        has_other_bars = name == "chords" and kept.chords
        is_changed = has_other_bars or kept.corrections.get(name, "") != text
        if is_changed and entry == album.ledger.said_in(song.id, fact):
            song = song.knowing(_as_fact(fact, kept.corrections.get(name, "")))
    return song


def _as_fact(fact: str, correction: str) -> Facts:
    """Forget the fact, to be heard in the demo, unless the correction names its value outright."""
    with suppress(CompanionError):
        if fact in ("key", "tempo", "meter"):
            return Facts(files=None, **{fact: correction}).checked()
    return Facts(files=None, **{fact: ""})


def pass_on(album: Album, song: PoolSong, heard_with: Mapping[str, str]) -> bool:
    """Keep what the band has newly said beside the demo, and say whether there was anything.

    `heard_with` has the corrections that the demo took. Any other would make it unreadable.
    """
    kept, news = _kept(album, song), {}
    for fact, name in _CORRECTIONS.items():
        entry = album.ledger.said_in(song.id, fact)
        if name in kept.from_album and kept.from_album[name][0] == entry:
            continue
        if getattr(song, fact) and name in heard_with:
            news[name] = entry, heard_with[name]
        elif not getattr(song, fact) and entry and name in kept.from_album:  # it was forgotten
            news[name] = entry, ""
    path = _path(album, song)
    if not (path and news):
        return False
    with suppress(CompanionError), locked(path):  # the album goes on where nothing can be written
        kept = DemoChoices.load(path).with_typed({name: text for name, (_, text) in news.items()})
        chords = () if "chords" in news else kept.chords
        replace(kept, chords=chords, from_album=kept.from_album | news).save(path)
        return True
    return False


def _path(album: Album, song: PoolSong) -> Path | None:
    return next(filter(album.may_read, map(choices_path, album.demos(song)[:1])), None)


def _kept(album: Album, song: PoolSong) -> DemoChoices:
    with suppress(CompanionError):  # opening the demo tells of that
        if path := _path(album, song):
            return DemoChoices.load(path)
    return DemoChoices()
