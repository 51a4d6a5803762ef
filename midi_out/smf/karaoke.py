"""The words in a file's tracks, without the marks that karaoke formats put among them.

RP-017 ends a word with a space and a line with a carriage return. RP-026 adds {tags}, [readings]
and escapes. Soft Karaoke (.kar) keeps its words in text events, starts a line with a slash and a
header with @. Yamaha's XF writes ^ for a space and / for a line's end. Some keyboards put chords
among the words, each after a %.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from generators.music.performance import Lyric
from generators.music.typed_text import harmless, printable
from midi_out.smf.decode import FileTrack, metas
from midi_out.smf.meta import Meta
from midi_out.smf.text import LONGEST_TEXT, FileText

_NEXT = "\0"
"""Stands between events while they are one text, since a tag may run over several."""
_HEADER = re.compile(r"@[A-Z]")
_CHORD = re.compile(r"\s*%\s*([A-H]\S*|N\.?C\.?)(?:\s.*)?", re.DOTALL)
_TITLE_TAG = re.compile(r"(?i)\{#title=([^{}]*)")
_ESCAPE = r"\\(?P<escaped>[rnt\\{}\[\]])"
_TAG = r"\{[#@][^{}\r\n]{0,200}\}?|\{[^{}\r\n]{0,12}\}"
_READING = r"\[[^\[\]\r\n]{0,40}\]"
_LINE_SIGN = r"(?<![^\0]) *[/\\<]+|[/\\]+(?= *(?:\0|$))"
_XF_SIGN = r"\\(?P<escaped>[^\0])|(?P<space>[\^>%])|(?P<line>[/<])|(?<=[\u3000-\u9fff])\([^()]*\)"
_RP_026 = re.compile(rf"{_ESCAPE}|{_TAG}|{_READING}|(?P<line>{_LINE_SIGN})")
_XF = re.compile(rf"{_XF_SIGN}|{_TAG}|{_READING}")
_PLAIN = re.compile(rf"(?P<line>\\[rn](?=\0|$)|{_LINE_SIGN})|{_TAG}|{_READING}")
_ESCAPED = {"r": "\r", "n": "\r", "t": " "}
_FEWEST_SYLLABLES = 8
_SHORT_TEXT = 12  # letters


class TrackWords(NamedTuple):
    track: int
    """Its place in the file."""
    name: str
    lyrics: tuple[Lyric, ...]


class Karaoke(NamedTuple):
    words: list[TrackWords]
    title: str
    chords: list[tuple[int, str]]
    """The symbols that stood among the words, with their ticks."""


def read_karaoke(tracks: Sequence[FileTrack], text: FileText, *, is_literal: bool) -> Karaoke:
    """Find each track's words. Where `is_literal`, as in our own files, no sign is a mark."""
    is_kar = any(data.startswith(b"@K") for _, data in metas(tracks, Meta.TEXT))
    says_xf = any(data.startswith(b"$Lyrc") for _, data in metas(tracks, Meta.CUE))
    words, titles, chords = [], list[str](), []
    for number, track in enumerate(tracks):
        texts, events = (_decoded(track, kind, text) for kind in (Meta.TEXT, Meta.LYRIC))
        titles += [piece[2:] for _, piece in texts + events if piece.startswith("@T")]
        titles += _TITLE_TAG.findall("".join(piece for _, piece in events))
        if not is_literal:
            chords += [(tick, m[1]) for tick, piece in events if (m := _CHORD.fullmatch(piece))]
            events = [e for e in events if not (_HEADER.match(e.text) or _CHORD.fullmatch(e.text))]
            sung = _sung_texts(texts, is_kar=is_kar)
            events = _without_marks(max(events, sung, key=len), says_xf=says_xf)
        if lyrics := _syllables(events):
            words.append(TrackWords(number, text.name_of(track), lyrics))
    return Karaoke(words, next(filter(None, map(printable, titles)), "")[:LONGEST_TEXT], chords)


def _decoded(track: FileTrack, kind: Meta, text: FileText) -> list[Lyric]:
    found = list(metas([track], kind))
    pieces = text.pieces(data for _, data in found)
    return [
        Lyric(tick, piece[:LONGEST_TEXT].replace(_NEXT, ""))
        for (tick, _), piece in zip(found, pieces, strict=True)
    ]


def _sung_texts(texts: list[Lyric], *, is_kar: bool) -> list[Lyric]:
    """A track's text events, if they are words and not remarks."""
    has_headers = any(_HEADER.match(piece) for _, piece in texts)
    texts = [event for event in texts if not _HEADER.match(event.text)]
    starts = [index for index, (_, piece) in enumerate(texts) if piece.startswith(("/", "\\"))]
    # What stands at the very start, before any line, is a remark such as the track's name.
    first = starts[0] if starts else 0
    texts = [event for index, event in enumerate(texts) if event.tick or index >= first]
    if starts and (is_kar or has_headers):
        return texts
    moments = len({tick for tick, _ in texts})
    are_short = 2 * sum(len(piece) <= _SHORT_TEXT for _, piece in texts) > len(texts)
    are_spaced = 4 * sum(piece != piece.strip() for _, piece in texts) > len(texts)
    is_sung = is_kar or bool(starts) or are_spaced
    return texts if is_sung and are_short and moments >= _FEWEST_SYLLABLES else []


def _without_marks(events: list[Lyric], *, says_xf: bool) -> list[Lyric]:
    whole = _NEXT.join(piece for _, piece in events)
    if says_xf or 5 * whole.count("^") > len(events):
        marks = _XF
    elif "{@" in whole or "{#" in whole:
        marks = _RP_026
    else:
        marks = _PLAIN
    pieces = marks.sub(_meaning, whole).split(_NEXT)
    return [Lyric(tick, piece) for (tick, _), piece in zip(events, pieces, strict=False)]


def _meaning(mark: re.Match[str]) -> str:
    groups = mark.groupdict()
    if escaped := groups.get("escaped"):
        return _ESCAPED.get(escaped, escaped)
    if groups.get("line"):
        return "\r"
    return " " if groups.get("space") else _NEXT * mark[0].count(_NEXT)


def _syllables(events: list[Lyric]) -> tuple[Lyric, ...]:
    """Give every event that has words, with the space or line's end that follows it."""
    lyrics: list[Lyric] = []
    for tick, piece in events:
        spaced = re.sub(r"[^\S\r]+", " ", re.sub("[\n\v]", "\r", piece))
        lines = "\r".join(map(harmless, spaced.replace("\ufeff", "").split("\r")))
        words = re.sub(r"(?<=\S) -$|-(?=\s*\r)", " ", lines).lstrip()  # these hyphens join nothing
        gap = lines[: len(lines) - len(lines.lstrip())]
        if lyrics and gap:
            lyrics[-1] = lyrics[-1]._replace(text=_ended(lyrics[-1].text, gap))
        if words.strip("-_ \r"):
            lyrics.append(Lyric(tick, _ended(words, "")))
        elif lyrics:
            lyrics[-1] = lyrics[-1]._replace(text=_ended(lyrics[-1].text, words.lstrip("-_")))
    return tuple(lyrics)


def _ended(syllable: str, gap: str) -> str:
    """The syllable with the gap after it, as one space, one carriage return or both."""
    bare = syllable.rstrip()
    gap += syllable[len(bare) :]
    if "\r" in gap:
        return bare.rstrip("-") + (" \r" if " " in gap else "\r")
    return bare + " " if gap else bare
