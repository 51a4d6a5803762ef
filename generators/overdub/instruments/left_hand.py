"""What a keyboard player's left hand does under the right."""

from collections.abc import Sequence
from itertools import groupby

from generators.music.chords import Chord
from generators.overdub.demo import Demo, span_at
from generators.overdub.figures import PLAIN, Tone
from generators.overdub.grid import Rank
from generators.overdub.roles.intervals import are_parallel, is_consonant

_LOWEST, _LOWEST_OVER_A_BASS = 41, 47
"""With a bass in the band, the left hand stays out of its way."""
_HIGHEST = 59
_BASS_NOTES = range(48)
_BASS_SHARE = 0.08
_CLEAR = 3
"""Semitones between the hands."""


def left_hand(demo: Demo, right: Sequence[Tone], is_line: bool) -> list[Tone]:
    """A note for each chord in each bar, struck with the right hand and held.

    Under chords it is the bass note. Under a line it has to agree with the melody as well.
    """
    has_bass = sum(n.pitch in _BASS_NOTES for n in demo.pitched) > _BASS_SHARE * len(demo.pitched)
    floor, early = _LOWEST_OVER_A_BASS if has_bass else _LOWEST, demo.quarter // 8
    groups = [
        (span, list(tones))
        for (span, _), tones in groupby(
            right, lambda t: (span_at(demo.spans, t.start + early), demo.bar_at(t.start + early))
        )
    ]
    left: list[Tone] = []
    for span, tones in groups:
        if span is None:
            continue
        ceiling = min(min(tone.pitch for tone in tones) - _CLEAR, _HIGHEST)
        reach = range(min(floor, ceiling - 11), ceiling + 1)
        options = _bass_first(span.chord, reach)
        end = min(span.end, max(tone.end for tone in tones))
        notes = (Tone(tones[0].start, end, pitch, PLAIN * tones[0].weight) for pitch in options)
        left += [note for note in notes if not is_line or _agrees(demo, note, left)][:1]
    following = [*left[1:], *left[-1:]]
    return [
        tone._replace(end=min(tone.end, after.start)) if after.start > tone.start else tone
        for tone, after in zip(left, following, strict=True)
    ]


def _bass_first(chord: Chord, reach: range) -> list[int]:
    names = dict.fromkeys((chord.bass, *chord.tones[:3]))
    return [pitch for name in names for pitch in reach if pitch % 12 == name.pitch_class]


def _agrees(demo: Demo, note: Tone, left: Sequence[Tone]) -> bool:
    """Consonant on each strong beat that it is held over, and in no parallel with the melody."""
    for tick, _, rank in demo.slots[demo.bar_at(note.start)]:
        sung = (
            demo.melody_at(tick) if rank <= Rank.STRONG and note.start <= tick < note.end else None
        )
        if sung and not is_consonant(note.pitch, sung.pitch):
            return False
    now, before = demo.melody_at(note.start), demo.melody_at(left[-1].start) if left else None
    if not now or not before:
        return True
    return not are_parallel((left[-1].pitch, note.pitch), (before.pitch, now.pitch))
