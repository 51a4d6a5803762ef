"""A MIDI file's text. It has one encoding throughout, which the file seldom names."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from generators.music.errors import CompanionError
from generators.music.typed_text import printable
from midi_out.smf.decode import FileTrack, metas
from midi_out.smf.meta import Meta

LONGEST_TEXT = 1000
"""In letters. What runs on after this is a program's data, and no name."""

_NAMES = (Meta.TRACK_NAME, Meta.INSTRUMENT_NAME, Meta.MARKER)
_UTF_16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
"""By RP-026, a text that starts with one of these marks is Unicode."""
_CONTROLS_AS_SPACES = bytes.maketrans(bytes(range(32)), b" " * 32)
"""chardet takes text with control characters for a binary file."""
_KANA = re.compile(rb"(?<![\x80-\xff])(?:\x82[\x9f-\xf1] ?|\x83[\x40-\x96] ?){4}")
"""In Shift JIS. chardet rules that out for text with few kanji, which is how songs are written."""


@dataclass(frozen=True)
class FileText:
    """Decodes the texts of one file."""

    encoding: str

    @classmethod
    def of(cls, tracks: Sequence[FileTrack], encoding: str | None = None) -> FileText:
        """Take the encoding that is given, or else ask chardet about all of the text at once."""
        if encoding is not None:
            return cls(_checked(encoding))
        sample = b" ".join(_passages(tracks)).translate(_CONTROLS_AS_SPACES)
        if sample.isascii():
            return cls("utf-8")
        if _KANA.search(sample):
            return cls("cp932")
        import chardet  # slow to load

        found = chardet.detect(
            sample, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True
        )
        return cls(found["encoding"] or "utf-8")

    def line(self, data: bytes) -> str:
        """Decode a name or a marker to one line that is safe to print."""
        return printable(self.pieces([data])[0][:LONGEST_TEXT])

    def pieces(self, texts: Iterable[bytes]) -> list[str]:
        """Decode texts that follow each other. A letter's bytes may be parted between two."""
        decoder = codecs.getincrementaldecoder(self.encoding)("replace")
        return [
            data.decode("utf-16", "replace") if data.startswith(_UTF_16) else decoder.decode(data)
            for data in texts
        ]

    def name_of(self, track: FileTrack) -> str:
        """Give a track's name, or else its instrument's, or else nothing."""
        for kind in (Meta.TRACK_NAME, Meta.INSTRUMENT_NAME):
            for _, data in metas([track], kind):
                if name := self.line(data):
                    return name
        return ""


def _passages(tracks: Sequence[FileTrack]) -> Iterator[bytes]:
    """Each track's syllables joined into words again, and each name."""
    for track in tracks:
        for kind in (Meta.LYRIC, Meta.TEXT, *_NAMES):
            texts = [data for _, data in metas([track], kind) if not data.startswith(_UTF_16)]
            if texts:
                yield (b" " if kind in _NAMES else b"").join(texts)


def _checked(encoding: str) -> str:
    try:
        b"\xff".decode(encoding, "replace")  # refuses codecs that are not for text
        codecs.getincrementaldecoder(encoding)("replace").decode(b"text")
    except (LookupError, ValueError):
        raise CompanionError(
            f"‹encoding› {encoding!r} is no encoding of a MIDI file's text. Name one such as "
            "utf-8, windows-1252, windows-1251, shift-jis, gbk, big5 or euc-kr"
        ) from None
    return encoding
