"""A song's notices in the app's words, each with a button for its way out."""

import re
from collections.abc import Iterable, Sequence

from companion.songs.remedies import Remedy, SongNotice
from companion.web.notices import Notice, offer
from companion.web.pages import address

_ABSENT_PART = re.compile(r"line names (.+), which does not play in this (.+) song")
_IN_THE_FILE = re.compile(r"^(?:Warning: )?.*?\.txt, line (\d+): ")


def on_the_song(notices: Iterable[str], sections: Sequence[str]) -> list[Notice]:
    """Offer the edit that puts each right, or else to show the section that it names."""
    told: list[Notice] = []
    for notice in map(_understood, notices):
        place = _place_named(notice.plain, sections)
        if remedy := notice.remedy:
            fields = {"edit": remedy.edit, **remedy.arguments}
            told.append(offer(notice.plain, remedy.label, act="edit", fields=fields))
        elif place is not None:
            told.append(offer(notice.plain, "Show me", go=f"#{place + 1}"))
        else:
            told.append(notice.plain)
    return told


def on_the_stand(notices: Iterable[str], item: str) -> list[Notice]:
    """Lead to the Song screen, where each can be put right."""
    song = address("song", item)
    return [offer(_understood(notice).plain, "Open the song", go=song) for notice in notices]


def of_an_import(notices: Iterable[str], item: str) -> list[Notice]:
    """Offer another choice of letters where a MIDI file's had to be guessed."""
    guessed = offer(
        "The file does not say which language its words are in, so their letters may be wrong.",
        "Choose it",
        go=f"{address('song', item)}#letters",
    )
    return [guessed if "‹encoding›" in notice else notice for notice in notices]


def _understood(notice: str) -> SongNotice:
    if isinstance(notice, SongNotice):
        return notice
    if absent := _ABSENT_PART.search(notice):
        part, style = absent.groups()
        plain = f"The {style} band plays no {part} in this song. Your setting for it is put aside."
        return SongNotice(notice, plain, Remedy("Forget it", "forget_part", {"name": part}))
    return SongNotice(notice, _IN_THE_FILE.sub(r"In line \1 of the song’s file, ", notice))


def _place_named(text: str, sections: Sequence[str]) -> int | None:
    """Find the section with the longest name in a text, so that Chorus 2 is not Chorus."""
    named = [name for name in sections if re.search(rf"(?<![\w-]){re.escape(name)}(?!\w)", text)]
    return sections.index(max(named, key=len)) if named else None
