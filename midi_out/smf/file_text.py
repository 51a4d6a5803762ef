"""Names in MIDI files, which never say how they are encoded."""

import codecs
import re
import unicodedata
from contextlib import suppress

LONGEST_NAME = 1000
"""In bytes. What runs on after this is a program's data, not a name."""

# Each encoding, with what gives it away. Western text has its odd accent among plain letters;
# the others have whole words of high bytes.
_SIGNS = (
    ("cp932", re.compile(rb"(?<![A-Za-z])[\x81-\x9f][\x40-\xfc](?:[\x81-\x9f\xe0-\xea]|[ \d]|$)")),
    ("cp1251", re.compile(rb"[\xc0-\xff][\xe0-\xff]{2}")),
    ("gb2312", re.compile(rb"(?:[\xb0-\xf7][\xa1-\xfe]){2}")),
)


def file_text(data: bytes) -> str:
    """One line that is safe to print. Beyond UTF-8 and UTF-16, the encoding is a best guess."""
    line = " ".join(_characters(data[:LONGEST_NAME], len(data) <= LONGEST_NAME).split())
    return "".join(c for c in line if unicodedata.category(c) not in ("Cc", "Cs")).strip()


def _characters(data: bytes, is_whole: bool) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    data = data.rstrip(b"\0").removeprefix(codecs.BOM_UTF8)
    for encoding in ("utf-8", *(name for name, sign in _SIGNS if sign.search(data))):
        with suppress(UnicodeDecodeError):
            return codecs.getincrementaldecoder(encoding)().decode(data, final=is_whole)
    return data.decode("cp1252", "replace")
