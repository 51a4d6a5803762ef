"""Ambiance: long, soft chords with a little colour, at most two in a bar."""

from collections import defaultdict
from collections.abc import Iterator

from generators.arrange.passage import ChordSpan
from generators.music.chords import Chord
from generators.music.qualities import Quality
from generators.overdub.demo import Demo
from generators.overdub.figures import PLAIN, Figure, Stroke
from generators.overdub.register import Compass
from generators.seeds import Seed

MOST_ONSETS_A_BAR = 2
_LONGEST_SECONDS = 4.5
"""A chord that lasts longer is struck again at a bar line, before it has died away."""
_COLOURS = {
    Quality.MAJOR: (Quality.ADD_NINE, Quality.MAJOR_SEVEN, Quality.SIX),
    Quality.MINOR: (Quality.MINOR_SEVEN, Quality.MINOR_ADD_NINE),
}


def held_chords(demo: Demo, _register: Compass, seed: Seed) -> Figure:
    """Hold each chord, and add a colour to every other one where it fits."""
    by_bar: defaultdict[int, list[ChordSpan]] = defaultdict(list)
    for span in demo.band_spans:
        for piece in _pieces(demo, span):
            by_bar[demo.bar_at(piece.start)].append(piece)
    kept = sorted(
        piece
        for pieces in by_bar.values()
        for piece in sorted(pieces, key=lambda p: p.start - p.stop)[:MOST_ONSETS_A_BAR]
    )
    kept = [piece for piece in kept if piece.stop - piece.start >= 0.9 * demo.beat] or kept
    coloured = (seed / "colour").pick((0, 1))  # every other chord: on all, it is no longer colour
    strokes = (
        Stroke(p.start, p.stop, _coloured(demo, p) if count % 2 == coloured else p.chord, PLAIN)
        for count, p in enumerate(kept)
    )
    return Figure("holds long, soft chords and colours", strokes=tuple(strokes))


def _pieces(demo: Demo, span: ChordSpan) -> Iterator[ChordSpan]:
    start = span.start
    for bar in demo.bars[demo.bar_at(span.start) + 1 : demo.bar_at(span.stop - 1) + 1]:
        is_too_long = min(bar.end, span.stop) - start > demo.ticks_in(_LONGEST_SECONDS, start)
        if is_too_long and min(bar.start - start, span.stop - bar.start) >= 2 * demo.beat:
            yield ChordSpan(start, bar.start, span.chord)
            start = bar.start
    yield span._replace(start=start)


def _coloured(demo: Demo, span: ChordSpan) -> Chord:
    """A ninth, seventh or sixth from the key, if no melody note lies a semitone from it."""
    chord = span.chord
    if span.stop - span.start < 2 * demo.beat:
        return chord
    sung = {note.pitch % 12 for note in demo.melody_in(span.start, span.stop)}
    for quality in _COLOURS.get(chord.quality, ()):
        richer = Chord(chord.root, quality, chord.slash)
        added = richer.tones[-1].pitch_class
        is_played = demo.scale(chord, span.start).get(added) == 0
        if is_played and not sung & {(added + 1) % 12, (added - 1) % 12}:
            return richer
    return chord
