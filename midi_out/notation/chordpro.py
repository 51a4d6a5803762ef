"""The song as ChordPro, which songbook apps such as OnSong and SongBook open."""

from collections.abc import Iterator

from generators.music.score import Score, SectionKind
from midi_out.notation.bars import PrintedPassage, passages
from midi_out.notation.guitar import fingerings, first_fret, shapes_key, with_shapes
from midi_out.notation.lyrics import sung_lines
from midi_out.notation.short_sheet import has_same_words, with_first_times
from midi_out.notation.words import pitch_notice, plain

_ENVIRONMENTS = {SectionKind.CHORUS: "chorus", SectionKind.BRIDGE: "bridge"}
_AS_TEXT = str.maketrans("[]{}\\", "()()＼")
_AS_WORDS = _AS_TEXT | str.maketrans("#", "＃")
"""Apps agree on no way to quote the format's own signs, so look-alikes stand in for them."""


def chordpro_text(score: Score, short: bool = False) -> str:
    """Write the words with their chords, and a row of bars for a section without words.

    In a short one, a section that comes again with the same words is only named.
    """
    score = with_shapes(score)
    lines = list(_head(score))
    in_force = _key(score, 0)
    for passage, first in with_first_times(score) if short else ((p, p) for p in passages(score)):
        name = _text(passage.section.name) if passage.section else ""
        key = _key(score, passage.bars[0].ticks.start)
        if key != in_force:
            lines += ["", f"{{key: {key}}}"]
            in_force = key
        if first is not passage and has_same_words(passage, first):
            lines += ["", f"{{comment: {name}}}"]
        elif passage.section:
            kind = _ENVIRONMENTS.get(passage.section.kind, "verse")
            lines += [
                "",
                f"{{start_of_{kind}: {name}}}",
                *(f"{{comment: {_text(words)}}}" for words in passage.section.directions),
                *_body(score, passage),
                f"{{end_of_{kind}}}",
            ]
    return "\n".join(lines) + "\n"


def _head(score: Score) -> Iterator[str]:
    facts = {
        "title": _text(score.title),
        "artist": _text(score.author),
        "key": _key(score, 0),
        "time": score.bars[0],
        "tempo": round(score.tempo / (1.5 if score.bars[0].is_compound else 1)),
        "capo": score.capo,
        "comment": pitch_notice(score),
    }
    yield from (f"{{{name}: {value}}}" for name, value in facts.items() if value)
    for chord, frets in fingerings(score).items():
        base = first_fret(frets)
        places = " ".join("x" if fret is None else str(fret and fret - base + 1) for fret in frets)
        yield f"{{define: {chord} base-fret {base} frets {places}}}"


def _key(score: Score, tick: int) -> str:
    """The format's key is that of the chords as they are written."""
    key = shapes_key(score, tick)
    return f"{key.tonic}m" if key.mode.has_minor_third else str(key.tonic)


def _body(score: Score, passage: PrintedPassage) -> Iterator[str]:
    for line in (sung := sung_lines(score, passage)):
        pieces = ((p.chord and f"[{p.chord}]") + p.text.translate(_AS_WORDS) for p in line)
        yield "".join(pieces).rstrip()
    if not any(piece.chord for line in sung for piece in line):
        for bars in passage.lines():
            cells = (" ".join(f"[{change.symbol}]" for change in bar.chords) for bar in bars)
            yield f"| {' | '.join(cells)} |"


def _text(words: str) -> str:
    return plain(words).translate(_AS_TEXT)
