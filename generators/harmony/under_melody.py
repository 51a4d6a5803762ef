"""A chart in a style's own chords for a melody that the writer gave."""

from collections.abc import Sequence
from itertools import accumulate

from generators.harmony.colour import families, finished, spans_of
from generators.harmony.fit import FORBIDDEN, strain
from generators.harmony.free import harmonise
from generators.music.chart import Chart
from generators.music.chords import Chord, chord_at
from generators.music.meter import Meter
from generators.music.pitch import Key
from generators.music.score import Note
from generators.seeds import Seed
from generators.styles.style import Vocabulary


def chart_under(
    melody: Sequence[Note],
    key: Key,
    meters: Sequence[Meter],
    vocabulary: Vocabulary,
    seed: Seed,
    take: int = 1,
) -> Chart:
    """Choose chords, with a bar for each of `meters`. Each further take goes without one."""
    spans = spans_of(meters)
    bar_lines = [0, *accumulate(meter.ticks() for meter in meters)]
    places = sorted({*(span.start for span in spans), bar_lines[-1]})
    palette = [family[0] for family in families(vocabulary, key)]
    sung = [note for note in melody if note.end > 0]
    found = harmonise(sung, key, palette, places, bar_lines)
    used = [chord for chord in palette[1:] if any(change.chord == chord for change in found)]
    if take > 1 and used:
        spared = used[(take - 2) % len(used)]
        found = harmonise(sung, key, [c for c in palette if c != spared], places, bar_lines)

    def carrying(span: range) -> Chord:
        """The chord that was found, unless a long note cannot be held over it."""
        own = chord_at(found, span.start) or palette[0]
        notes = [note for note in sung if note.start < span.stop and note.end > span.start]
        if strain(own, key, notes, span) < FORBIDDEN:
            return own
        return min(
            (own, *palette), key=lambda c: strain(c, key, notes, span) + 2 * c.is_chromatic(key)
        )

    whole = (span or spans[at + 1] for at, span in enumerate(spans))
    return finished(list(map(carrying, whole)), meters, sung, key, vocabulary, seed)
