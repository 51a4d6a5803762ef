"""From plain chords to a style's own: its sevenths and added notes, inversions and suspensions."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby, pairwise
from math import exp, fsum

from generators.harmony import motion
from generators.harmony.fit import FORBIDDEN, strain
from generators.music.chart import Chart, places_in_bar
from generators.music.chords import Chord
from generators.music.meter import HALF, Meter
from generators.music.pitch import Key
from generators.music.score import Note
from generators.seeds import Dice, Seed
from generators.styles.style import Vocabulary

_FIRST_LISTED = 2.0  # the odds of a family's first chord, against 1 for each other
_WALKING_BASS = 0.6
_SUSPENSION = 0.45


def families(vocabulary: Vocabulary, key: Key) -> tuple[tuple[Chord, ...], ...]:
    """Group a style's chords by root and third, the plainest first: G, G7, G/B and Gsus4."""
    return _families(vocabulary.in_key(key), key)


@cache
def _families(chords: tuple[Chord, ...], key: Key) -> tuple[tuple[Chord, ...], ...]:
    found: dict[tuple[int, bool], list[Chord]] = {}
    for chord in sorted(chords, key=lambda c: not _is_plain(c)):
        is_minor = chord.quality.has_minor_third
        if not is_minor and "3" not in chord.quality.degrees:  # the key says which third is meant
            is_minor = chord.root.transposed(4) not in key.scale
        found.setdefault((chord.root.pitch_class, is_minor), []).append(chord)
    own_third_first = sorted(found, key=lambda name: name[1] != key.mode.has_minor_third)
    tonic = next(name for name in own_third_first if name[0] == key.tonic.pitch_class)
    return tuple(map(tuple, (found.pop(tonic), *found.values())))


def _is_plain(chord: Chord) -> bool:
    return not chord.slash and not motion.is_suspended(chord)


def _strain(chord: Chord, spans: Sequence[range], melody: Sequence[Note], key: Key) -> float:
    return fsum(strain(chord, key, melody, span) for span in spans if span)


def _places(meter: Meter) -> tuple[int, ...]:
    """Where in a bar a chord may start. In 3/4 both places are the downbeat; 2/4 has one."""
    if meter.ticks() <= HALF:
        return (0,)
    return places_in_bar(2, meter) if len(meter.groups) > 1 else (0, 0)


def spans_of(meters: Sequence[Meter]) -> list[range]:
    """List the ticks of each half bar. A bar with no halves has an empty span, then a whole."""
    spans, start = [], 0
    for meter in meters:
        ticks = [start + place for place in _places(meter)]
        start += meter.ticks()
        spans += [range(a, b) for a, b in pairwise([*ticks, start])]
    return spans


def finished(
    chords: Sequence[Chord],
    meters: Sequence[Meter],
    melody: Sequence[Note],
    key: Key,
    vocabulary: Vocabulary,
    seed: Seed,
) -> Chart:
    """Turn a plain chord for each of `spans_of(meters)` into a chart in the style's forms."""
    spans = spans_of(meters)
    plain = _resolved(chords, spans, melody, key, vocabulary)
    forms = iter(_coloured(plain, spans, melody, key, vocabulary, seed / "colour"))
    bars = ([next(forms) for _ in _places(meter)] for meter in meters)
    return tuple(tuple(dict.fromkeys(bar)) for bar in bars)


def _resolved(
    chords: Sequence[Chord],
    spans: Sequence[range],
    melody: Sequence[Note],
    key: Key,
    vocabulary: Vocabulary,
) -> list[Chord]:
    """Replace each secondary dominant that does not fall a fifth, as at the end of a section."""
    groups = families(vocabulary, key)
    at_home = groups[0] if groups[0][0].is_chromatic(key) else ()  # as C7 is in a blues

    def is_dominant(chord: Chord) -> bool:
        return chord not in at_home and motion.is_secondary_dominant(chord, key)

    others = [family[0] for family in groups if not is_dominant(family[0])]
    result = list(chords)
    for at in reversed(range(len(chords))):
        chord, after = chords[at], result[at + 1] if at + 1 < len(chords) else None
        if not is_dominant(chord) or chord == after:
            continue
        if after and after.root.pitch_class == chord.root.transposed(-1).pitch_class:
            continue
        result[at] = min(
            others,
            key=lambda other: (
                _strain(other, [spans[at] or spans[at + 1]], melody, key)
                + 2 * (other.root != chord.root)
                - len(other.pitch_classes & chord.pitch_classes) / 4
            ),
        )
    return result


def resolved_chart(
    chart: Chart, meter: Meter, melody: Sequence[Note], key: Key, vocabulary: Vocabulary
) -> Chart:
    """Replace the secondary dominants left hanging in a chart that was cut or pieced together."""
    bar = meter.ticks()
    ticks = [n * bar + at for n, own in enumerate(chart) for at in places_in_bar(len(own), meter)]
    spans = [range(*span) for span in pairwise([*ticks, len(chart) * bar])]
    flat = [chord for own in chart for chord in own if chord]
    if len(flat) < len(spans):  # a stop in a style's own progression is left as it was written
        return chart
    chords = iter(_resolved(flat, spans, melody, key, vocabulary))
    return tuple(tuple(next(chords) for _ in own) for own in chart)


def _coloured(
    chords: Sequence[Chord],
    spans: Sequence[range],
    melody: Sequence[Note],
    key: Key,
    vocabulary: Vocabulary,
    seed: Seed,
) -> list[Chord]:
    """Give each chord, which holds for its span of ticks, one of the forms that the style lists.

    A chord keeps one form all through a section. It is inverted where that lets the bass walk, and
    a suspension may delay the chord that ends the section.
    """
    family_of = {chord: family for family in families(vocabulary, key) for chord in family}
    forms = {}
    for chord in dict.fromkeys(chords):
        own = [span for span, other in zip(spans, chords, strict=True) if other == chord]
        least = _strain(chord, own, melody, key)
        weights = {chord: _FIRST_LISTED}
        for form in family_of[chord]:
            if (
                form != chord
                and _is_plain(form)
                and form.is_chromatic(key) <= chord.is_chromatic(key)
            ):
                worse = _strain(form, own, melody, key) - least
                weights[form] = exp(-worse) if abs(worse) < FORBIDDEN / 2 else float(worse < 0)
        forms[chord] = Dice(seed / motion.degree(chord, key)).draw(weights)
    result = [forms[chord] for chord in chords]
    runs = [list(run) for _, run in groupby(range(len(chords)), key=chords.__getitem__)]

    def put(form: Chord, places: Sequence[int]) -> None:
        own = [spans[at] for at in places]
        if _strain(form, own, melody, key) <= _strain(result[places[0]], own, melody, key) + 0.5:
            result[places[0] : places[-1] + 1] = [form] * len(places)

    if (seed / "walks").fraction < _WALKING_BASS:
        for before, run, after in zip(runs, runs[1:], runs[2:], strict=False):
            for form in family_of[chords[run[0]]]:
                if (
                    form.slash
                    and len(run) <= 2
                    and _walks(result[before[0]], form, result[after[0]])
                ):
                    put(form, run)
    last = runs[-1][-4:]
    delay = last[: len(last) // 2]
    suspended = [form for form in family_of[chords[-1]] if motion.is_suspended(form)]
    can_change = (len(last) in (2, 4) and all(spans[at] for at in last)) or len(last) == 4
    if suspended and len(runs) > 1 and can_change and (seed / "sus").fraction < _SUSPENSION:
        put(suspended[0], delay)
    return result


def _walks(*chords: Chord) -> bool:
    """Whether the bass goes one way by step through three chords."""
    first, middle, last = (chord.bass.pitch_class for chord in chords)
    steps = {(middle - first) % 12, (last - middle) % 12}
    return steps <= {1, 2} or steps <= {10, 11}
