"""A song's sections: as its markers name them, or else as its bars repeat."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from statistics import fmean
from typing import NamedTuple

from generators.music.score import SectionKind

_NAMES = tuple(
    (kind, re.compile(pattern, re.IGNORECASE))
    for kind, pattern in (
        (SectionKind.PRE_CHORUS, r"pre.?(chorus|refrain|hook)|^pre\b|^build|^lift|^rise"),
        (SectionKind.POST_CHORUS, r"post.?(chorus|refrain|hook)|^post\b|^tag\b"),
        (SectionKind.INTRO, r"^intro|^prelude"),
        (SectionKind.VERSE, r"^vers|^v ?\d|^strophe|^couplet|^estrofa|^a ?\d*$"),
        (SectionKind.CHORUS, r"chorus|^ch ?\d*$|^refr|^hook|^drop|^estribillo|^b ?\d*$"),
        (SectionKind.BRIDGE, r"^bridge|^middle|^pont|^puente|^c ?\d*$"),
        (SectionKind.BREAKDOWN, r"^break"),
        (SectionKind.TRADE, r"^trad(e|ing)"),
        (SectionKind.SOLO, r"solo|^instr|^interlude"),
        (SectionKind.OUTRO, r"^outro|^ending|^coda|^fin(al)?e?$"),
    )
)
_MEMO = re.compile(r"(?i)\b(loop|punch|(fix|check|redo|to.?do|edit|too|(re)?take|mix|mute)\b)|[?!]")
_MOST_WORDS = 3  # in a section's name, but for what stands in brackets
_PLAYED = (SectionKind.INTRO, SectionKind.SOLO)
_SIZES = {8: 0.0, 16: 0.4, 12: 0.6, 4: 0.8, 6: 1.4, 10: 1.4, 9: 1.4}
"""What speaks against a section of so many bars, in bars that do not repeat."""
_ODD_SIZE = 2.5
_PHRASE, _USUAL, _LONGEST = 4, 8, 16  # bars
_EACH_SECTION = 0.3
_FURTHEST_REPEAT = 128  # bars
_ALIKE = 0.6
"""Sections whose bars are this much alike are of one kind."""
_ANSWERS = 0.35
_AFTER_A_REST = 0.5
"""For a section that starts where the melody has just waited."""
_IN_MID_LINE, _IN_MID_WORD = 3.0, 6.0
"""Against one that starts in the middle of a line of words, and further if it cuts a word."""
_SHORTEST_INTRO = 2
_VERSE_FIRST = 0.5
"""Against the first tune being the chorus: as much as lying two semitones lower."""


class BarSummary(NamedTuple):
    roots: tuple[int | None, ...]
    """The pitch class of the chord's root at the bar line, and in mid-bar."""
    tune: frozenset[tuple[int, int]]
    """The tick in the bar and the pitch of each melody note."""
    loudness: int
    """How many notes all the parts strike."""
    has_words: bool = False
    is_in_mid_line: bool = False
    """Whether a line of words is sung across its start, from before any pickup."""
    is_in_mid_word: bool = False


class BarMarker(NamedTuple):
    bar: int
    """The index of the bar whose line is nearest."""
    name: str
    is_on_the_line: bool


class SectionSpan(NamedTuple):
    kind: SectionKind
    bars: range


def kind_named(marker: str) -> SectionKind | None:
    """Give the kind of section that a marker such as "Verse 2" or "[Refrain]" names, if any."""
    name = marker.strip().lstrip("0123456789.:-[(*# ").rstrip("])*: ")
    return next((kind for kind, pattern in _NAMES if pattern.search(name)), None)


def section_markers(markers: Sequence[BarMarker], bars: int) -> list[BarMarker]:
    """Choose the markers that start sections, from among the notes that people leave in a DAW.

    One that names no kind of section has to stand on a bar line, a phrase away from the others.
    """
    names = [marker for marker in markers if not _is_a_memo(marker.name)]
    names = [marker for marker in names if marker.is_on_the_line or kind_named(marker.name)]
    named = {marker.bar for marker in names if kind_named(marker.name)}
    lines = {0, bars, *(marker.bar for marker in names)}

    def stands_clear(bar: int) -> bool:
        return all(abs(line - bar) >= _PHRASE or line in (0, bar) for line in lines)

    return [
        marker
        for marker in names
        if kind_named(marker.name) or (marker.bar not in named and stands_clear(marker.bar))
    ]


def _is_a_memo(name: str) -> bool:
    outside = re.sub(r"(?<=\S) *\(.*", "", name)
    return bool(_MEMO.search(outside)) or len(re.findall(r"[^\W\d]{2,}", outside)) > _MOST_WORDS


def sections_of(bars: Sequence[BarSummary], markers: Mapping[int, str]) -> list[SectionSpan]:
    """Divide bars into sections. `markers` are names by the index of the bar that they start."""
    named = {bar: kind_named(name) for bar, name in markers.items()}
    is_marked = len(markers) > 1 or any(named.values())
    lines = sorted({0, *markers, len(bars)}) if is_marked else _lines(bars)
    spans = [range(*pair) for pair in pairwise(lines)]
    sections: list[SectionSpan] = []
    for span, guess in zip(spans, _kinds(bars, spans), strict=True):
        is_sung = 2 * sum(bars[n].has_words for n in span) > len(span)
        kind = SectionKind.VERSE if is_sung and guess in _PLAYED else guess
        if not is_marked and sections and _goes_on(sections[-1], SectionSpan(kind, span)):
            span = range(sections.pop().bars.start, span.stop)
        sections.append(SectionSpan(named.get(span.start) or kind, span))
    return sections


def _goes_on(before: SectionSpan, after: SectionSpan) -> bool:
    """Two short pieces of one kind are one section."""
    sizes = len(before.bars), len(after.bars)
    return before.kind is after.kind and min(sizes) < _USUAL and sum(sizes) <= _LONGEST


def _likeness(one: BarSummary, other: BarSummary) -> float:
    """From 0 to 1. A second verse has the first one's chords, and most of its notes."""
    chords = fmean(a == b for a, b in zip(one.roots, other.roots, strict=True))
    if not (one.tune or other.tune):
        return chords
    shared = 2 * len(one.tune & other.tune) / (len(one.tune) + len(other.tune))
    return (chords + 2 * shared) / 3


def _lines(bars: Sequence[BarSummary]) -> list[int]:
    """An intro up to the melody, and then the cuts that leave most bars in pieces that recur."""
    sung = [index for index, bar in enumerate(bars) if bar.tune] or [0, len(bars) - 1]
    first = sung[0] + (len(bars) > sung[0] + 1 and _is_only_a_pickup(bars, sung[0]))
    first = first if first >= _SHORTEST_INTRO else 0
    alike = {
        lag: [0.0, *accumulate(_likeness(bars[n], bars[n + lag]) for n in range(len(bars) - lag))]
        for lag in range(1, min(_FURTHEST_REPEAT, len(bars)))
    }

    def recurs(start: int, stop: int) -> float:
        repeats = (
            sums[stop - back] - sums[start - back]
            for lag, sums in alike.items()
            if lag >= stop - start
            for back in (0, lag)
            if start >= back and stop - back < len(sums)
        )
        return max(repeats, default=0.0)

    best: dict[int, tuple[float, list[int]]] = {first: (0.0, [first])}
    for stop in range(first + 1, len(bars) + 1):
        ways = []
        for start in range(max(first, stop - _LONGEST), stop):
            size, (score, lines) = stop - start, best[start]
            oddness = _SIZES.get(size, _ODD_SIZE) / (2 if stop == len(bars) else 1)
            has_waited = start > 0 and len(bars[start - 1].tune) < len(bars[start].tune) / 2
            # A piece of 8 is no likelier to recur than its halves, so only likeness beyond
            # chance counts, and each cut costs.
            score += max(recurs(start, stop) - _ALIKE / 2 * size, 0) - oddness - _EACH_SECTION
            if bars[start].is_in_mid_line:
                score -= _IN_MID_LINE + (_IN_MID_WORD if bars[start].is_in_mid_word else 0)
            ways.append((score + _AFTER_A_REST * has_waited * (size >= 4), [*lines, stop]))
        best[stop] = max(ways)
    return sorted({0, *_without_half_lines(bars, best[len(bars)][1])})


def _without_half_lines(bars: Sequence[BarSummary], lines: Sequence[int]) -> list[int]:
    """A phrase of four bars and its answer are one section, and so is all of a short piece."""
    if len(bars) - lines[0] <= _USUAL + _PHRASE:
        return [lines[0], len(bars)]
    kept = list(lines[:1])
    for line, following in pairwise((*lines[1:], 0)):
        is_half = line - kept[-1] == following - line == _PHRASE
        if not is_half or _likeness_of(bars, range(kept[-1], line), line) < _ANSWERS:
            kept.append(line)
    return kept


def _likeness_of(bars: Sequence[BarSummary], span: range, other: int) -> float:
    return fmean(_likeness(bars[n], bars[other + n - span.start]) for n in span)


def _is_only_a_pickup(bars: Sequence[BarSummary], index: int) -> bool:
    later = [tick for bar in bars[index + 1 : index + 9] for tick, _ in bar.tune]
    return bool(bars[index].tune and later) and min(bars[index].tune)[0] > max(later) / 2


def _kinds(bars: Sequence[BarSummary], spans: Sequence[range]) -> list[SectionKind]:
    """The highest and fullest tune that comes back is the chorus, and the first other the verse."""
    groups = _groups(bars, spans)
    kinds = [SectionKind.SOLO] * len(spans)
    kinds[-1], kinds[0] = SectionKind.OUTRO, SectionKind.INTRO
    if not groups:
        return kinds

    def lift(group: list[int]) -> float:
        own = [bars[n] for index in group for n in spans[index]]
        pitches = [pitch for bar in own for _, pitch in bar.tune] or [0]
        usual = fmean(bar.loudness for bar in bars) or 1
        return (
            fmean(pitches) / 4 + fmean(bar.loudness for bar in own) / usual + min(len(group), 3) / 2
        )

    if len(groups) > 2 and groups[0] == [0] and any(len(group) > 1 for group in groups):
        del groups[0]  # a tune that is heard only at the start introduces the song
    recurring = [group for group in groups if len(group) > 1]
    rivals = recurring if len(recurring) > 1 else groups
    chorus = max(rivals, key=lambda group: lift(group) - _VERSE_FIRST * (group is groups[0]))
    chorus = chorus if len(groups) > 1 else []
    verse = next(group for group in rivals if group is not chorus)
    for group in groups:
        for index in group:
            kinds[index] = _kind_of(group, verse, chorus, is_last=index == len(spans) - 1)
    if 0 in chorus and len(spans[0]) < max(len(spans[index]) for index in chorus):
        kinds[0] = SectionKind.INTRO
    return kinds


def _kind_of(
    group: list[int], verse: list[int], chorus: list[int], *, is_last: bool
) -> SectionKind:
    if group is verse or group is chorus:
        return SectionKind.VERSE if group is verse else SectionKind.CHORUS
    if len(group) > 1 and all(index + 1 in chorus for index in group):
        return SectionKind.PRE_CHORUS
    if len(group) > 1 and all(index - 1 in chorus for index in group):
        return SectionKind.POST_CHORUS
    if is_last:
        return SectionKind.OUTRO
    return SectionKind.BRIDGE if group[0] > max(verse[0], chorus[0]) else SectionKind.VERSE


def _groups(bars: Sequence[BarSummary], spans: Sequence[range]) -> list[list[int]]:
    """The indexes of the sung sections, gathered by their tunes."""
    has_a_tune = any(bar.tune for bar in bars)
    groups: list[list[int]] = []
    for index, span in enumerate(spans):
        if has_a_tune and 2 * sum(bool(bars[n].tune) for n in span) < len(span):
            continue
        for group in groups:
            if _likeness_of(bars, spans[group[0]][: len(span)], span.start) >= _ALIKE:
                group.append(index)
                break
        else:
            groups.append([index])
    return groups
