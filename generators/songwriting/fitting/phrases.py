"""Sharing a section's tune among its lines of words, and giving it more bars for them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from math import inf

from generators.music.chart import Chart, chord_changes
from generators.music.meter import EIGHTH, QUARTER, Meter
from generators.music.score import Note
from generators.music.song import Melody, SongSection
from generators.songwriting.lyrics import BREATH, breathes, lines_of

_AT_A_BREATH, _AT_A_LONG_NOTE, _IN_A_PHRASE, _IN_THE_HOOK = 0.5, 3.0, 7.0, 30.0
"""The cost of ending a line there, and not where one of the melody's lines ends."""
_BREATH_INSIDE = 1.5
_TOO_TIGHT = 1.5  # for each syllable beyond one to an eighth
_LEFT_OVER, _EACH_LEFT_OVER = 3.0, 0.2  # phrases at the end that get no words, and their notes
_FINISHED, _UNUSED_ENDING = 0.55, 15.0
"""Words with this share of the tune's notes are taken for finished, and should reach its end."""
_UNEVEN = 1.2  # for each bar by which a line ends away from its even share, so that verses agree
_GROWING, _EACH_NEW_BAR = 7.0, 0.25
_ODD_GROWTH = 2.0  # by other than whole fours of bars
_MOST_NOTES = 40
"""For one line."""


def hook_of(section: SongSection) -> set[Note]:
    """Give the notes of a section that state the hook."""
    return set(section.melody.hook if section.melody else ())


def inside_the_hook(section: SongSection) -> set[Note]:
    """Give those after which no note can be put in."""
    statements = section.melody.statements if section.melody else ()
    return {note for statement in statements for note in statement[:-1]}


def shared_out(section: SongSection, needs: Sequence[int]) -> tuple[SongSection, list[int]]:
    """Count the notes for each line of words, repeating the tune's last bars if they need more.

    `needs` has the syllables of each line, and 0 for one that is yet to be written.
    """
    while len(lines_of(section)) * 2 < len(needs) or len(section.notes) * 2 < sum(needs):
        section = _repeated(section, section.bars)
    cost, counts = _parted(section, needs)
    best = (cost, section, counts)
    for bars in {*range(2, section.bars, 2), section.bars}:
        growth = _GROWING + _EACH_NEW_BAR * bars + (_ODD_GROWTH if bars % 4 else 0)
        if growth < best[0]:
            longer = _repeated(section, bars)
            cost, counts = _parted(longer, needs)
            if cost + growth < best[0]:
                best = (cost + growth, longer, counts)
    return best[1], best[2]


def with_bar_before(section: SongSection, bar: int, first_moved: int) -> SongSection:
    """Put in a bar that holds the chord on which `bar` starts, or at the end the last chord.

    The notes from the tick `first_moved` on come a bar later.
    """
    model = min(bar, section.bars - 1)
    meter = section.meters[model]
    chord = section.chart[model][0 if bar == model else -1]
    assert section.melody
    melody = section.melody.changed(
        lambda note: note.later(meter.ticks()) if note.start >= first_moved else note
    )
    meters = (*section.meters[:bar], meter, *section.meters[bar:])
    chart = (*section.chart[:bar], (chord,), *section.chart[bar:])
    return _rebuilt(section, meters, chart, melody)


def _repeated(section: SongSection, bars: int) -> SongSection:
    """The section with its last bars sung again, from the first line that belongs to them."""
    assert section.melody
    line, last = section.bar_lines[-1 - bars], section.notes[-1]
    ticks = section.length - line
    starts = [phrase[0].start for phrase in lines_of(section)]
    earliest = max(line - section.meters[0].ticks() // 2, last.start + QUARTER + BREATH - ticks)
    hook = section.melody.hook
    if last in hook:
        earliest = max(earliest, last.end - ticks)
    first = next((start for start in starts if start >= earliest), None)
    if first is None:
        first = next((n.start for n in section.notes if n.start >= earliest), last.start)
    whole = tuple(notes for notes in section.melody.statements if notes[0].start >= first)
    stated = {note for notes in whole for note in notes}
    lead = tuple(note for note in section.notes if note.start >= first and note not in stated)
    again = Melody(0, lead, whole).changed(lambda note: note.later(ticks))
    old = section.melody
    if last not in hook:
        old = old.until(max(first + ticks - BREATH, last.start + 1))
    melody = Melody(0, (*old.lead, *again.lead), (*old.statements, *again.statements))
    meters, chart = section.meters + section.meters[-bars:], section.chart + section.chart[-bars:]
    return _rebuilt(section, meters, chart, melody)


def _rebuilt(
    section: SongSection, meters: tuple[Meter, ...], chart: Chart, melody: Melody
) -> SongSection:
    is_typed = section.own.typed_bars == section.bars
    return replace(
        section,
        meters=meters,
        chords=chord_changes(chart, meters),
        melody=replace(melody, bars=len(meters)),
        own=replace(section.own, typed_bars=len(meters)) if is_typed else section.own,
    )


def _parted(section: SongSection, needs: Sequence[int]) -> tuple[float, list[int]]:
    """The cheapest way to part the notes among the lines, with its cost."""
    notes = section.notes
    cuts = list(_costs_of_ending(section))
    breaths = list(accumulate((cost <= _AT_A_BREATH for cost in cuts), initial=0))
    starts = [*(note.start for note in notes), section.length]
    is_finished = sum(needs) >= _FINISHED * len(notes)
    ways: dict[int, tuple[float, list[int]]] = {0: (0, [])}
    for number, need in enumerate(needs, 1):
        even_end = section.length * number / len(needs)
        onward: dict[int, tuple[float, list[int]]] = {}
        for first, (so_far, counts) in ways.items():
            for stop in range(first + 1, min(first + _MOST_NOTES, len(notes)) + 1):
                count = stop - first
                cost = so_far + cuts[stop - 1]
                cost += _BREATH_INSIDE * (breaths[stop - 1] - breaths[first])
                if is_finished:
                    cost += _UNEVEN * abs(starts[stop] - even_end) / section.meters[0].ticks()
                if need:
                    cost += (need - count) ** 2 / max(need, count)
                    room = (starts[stop] - starts[first] - BREATH) // EIGHTH - 1
                    cost += _TOO_TIGHT * max(0, need - room)
                if need > count and cuts[stop - 1] == _IN_THE_HOOK:
                    continue  # no note can be added there
                if cost < onward.get(stop, (inf,))[0]:
                    onward[stop] = (cost, [*counts, count])
        ways = onward
    endings = []
    for stop, (cost, counts) in ways.items():
        if stop < len(notes):
            cost += _UNUSED_ENDING if is_finished else _LEFT_OVER
            cost += _EACH_LEFT_OVER * (len(notes) - stop)
        endings.append((cost, counts))
    return min(endings, default=(inf, []))


def _costs_of_ending(section: SongSection) -> Iterator[float]:
    """The cost of ending a line after each note."""
    ends = {phrase[-1] for phrase in lines_of(section)}
    inside = inside_the_hook(section)
    for note, after in zip(section.notes, [*section.notes[1:], None], strict=True):
        if note in inside:
            yield _IN_THE_HOOK
        elif after is None or note in ends:
            yield 0
        elif breathes(note, after):
            yield _AT_A_BREATH
        else:
            yield _AT_A_LONG_NOTE if after.start - note.start > QUARTER else _IN_A_PHRASE
