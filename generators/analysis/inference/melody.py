"""Which part of a demo has the melody."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import fsum, log2
from typing import NamedTuple

from generators.analysis.evidence.tracks import TrackNotes, strikes
from generators.analysis.inference.top_line import block_tops, one_line, top_line
from generators.music.errors import CompanionError
from generators.music.performance import Lyric, PlayedNote

_JOINED = " + "
_OUR_OWN = ("Hook", "Lead")
"""In a song of ours these two tracks take turns with one melody."""
_SUNG = re.compile(
    r"(?i)melod|m[eé]lodie|vocal|\bvo[xcz]\b|voice|\bsinger|\btune\b|soprano|旋律|メロ"
)
_LEADING = re.compile(r"(?i)lead|solo|\btop\b|\bright|\br\.?h\b")
_BACKING = re.compile(
    r"(?i)\bback|harmon[yi]\b|counter|\bpad|chord|rhythm|comp\b|\barp|bass\b|overdub"
)
_SUNG_NAME, _LEADING_NAME, _BACKING_NAME = 4.0, 1.6, 0.4

_ONE_VOICE = 1.25
"""A part with fewer notes than this at a time is a single line, legato and double stops and all."""
_BASS_BELOW, _TREBLE_FROM = 48, 67  # a line's mean pitch: C3 and G4
_MIDDLE_C, _ALL_LEAPS = 60, 0.8
"""A line that lies lower, and leaps more often than this, is an accompaniment in broken chords."""
_LEAST_TUNEFUL = 0.05
_BLOCK_CHORDS = 0.9
"""If this share of a line is only the top of chords that move as one, it is no melody."""
_FEWEST_SYLLABLES = 6
_CARRIES_THE_WORDS, _AS_WELL = 0.55, 0.9
"""How well a line's notes and the syllables must pair off, from 0 to 1; and what share of the best
fit is as good, as in a choir whose voices move together."""
_TAKES_A_TURN = 0.75
"""The same for a second singer, and the syllables for which the first has no note."""


class HeardMelody(NamedTuple):
    name: str | None = None
    notes: tuple[PlayedNote, ...] = ()

    def is_in(self, track: str) -> bool:
        """Say whether the track of this name plays it, alone or by turns."""
        return f"{_JOINED}{track}{_JOINED}" in f"{_JOINED}{self.name or ''}{_JOINED}"


def melody_of(
    tracks: Sequence[TrackNotes],
    resolution: int,
    wanted: str | None,
    *,
    bare: bool,
    lyrics: Sequence[Lyric] = (),
) -> HeardMelody:
    """Find the line of the track called `wanted`, or that carries the words, or the most tuneful.

    Strummed chords have none.
    """
    pitched = [track for track in tracks if track.is_pitched]
    if wanted is not None:
        is_one = _JOINED not in wanted or any(track.name == wanted for track in pitched)
        names = [wanted] if is_one else wanted.split(_JOINED)
        return _together([_named(pitched, name) for name in dict.fromkeys(names)], resolution)
    if bare:
        return _together(pitched, resolution, every_note=True)
    if has_our_melody(pitched):
        return _together([track for track in pitched if track.name in _OUR_OWN], resolution)
    busy = len({note.start // (4 * resolution) for track in pitched for note in track.notes})
    lines = [(track, _line(track.notes, resolution)) for track in pitched]
    merits = [(_tunefulness(track, line, resolution, busy), track, line) for track, line in lines]
    merits.sort(key=lambda rated: -rated[0])
    tunes = [HeardMelody(t.name, one_line(line)) for merit, t, line in merits if merit > 0]
    if lyrics:
        # Two singers may share a track, and then its lower notes have words too.
        whole = [_together([t], resolution, every_note=True) for merit, t, _ in merits if merit > 0]
        ticks = sorted({lyric.tick for lyric in lyrics})
        voices = [
            max(pair, key=lambda tune: _fit(tune.notes, ticks, resolution))
            for pair in zip(tunes, whole, strict=True)
        ]
        if sung := _sung(voices, ticks, resolution):
            return sung
    return tunes[0] if tunes and merits[0][0] > _LEAST_TUNEFUL else HeardMelody()


def has_our_melody(tracks: Sequence[TrackNotes]) -> bool:
    """Say whether a Hook and a Lead have the tune, as in our songs, and no singer beside them."""
    names = {track.name for track in tracks}
    return names.issuperset(_OUR_OWN) and not any(map(is_a_singers_name, names))


def is_a_singers_name(name: str) -> bool:
    """Say whether a track's name says that it has the tune, as "Vocal" does."""
    return bool(_SUNG.search(name)) and not _BACKING.search(name)


def is_bare(tracks: Sequence[TrackNotes], resolution: int) -> bool:
    """Say whether there is one line and no more, even if it is doubled or passed around."""
    pitched = [track for track in tracks if track.is_pitched]
    notes = sorted(note for track in pitched for note in track.notes)
    if not notes or all(track.is_bass for track in pitched):
        return False
    undoubled = [
        note
        for group in strikes(notes, resolution)
        for note in {note.pitch % 12: note for note in group}.values()
    ]
    is_one_line = _voices(undoubled) < _ONE_VOICE and _mean_pitch(notes) >= _BASS_BELOW
    return is_one_line and not _is_broken_chords(undoubled)


def _sung(tunes: Sequence[HeardMelody], ticks: list[int], resolution: int) -> HeardMelody | None:
    """The first of these lines whose notes start with the syllables, and any that takes turns."""
    fits = [_fit(tune.notes, ticks, resolution) for tune in tunes]
    if len(ticks) < _FEWEST_SYLLABLES or max(fits, default=0) < _CARRIES_THE_WORDS:
        return None
    lead = next(tune for tune, fit in zip(tunes, fits, strict=True) if fit >= _AS_WELL * max(fits))
    for other in tunes:
        starts = [note.start for note in lead.notes]
        unsung = [tick for tick in ticks if not _is_near(tick, starts, resolution)]
        turns = [
            note
            for note in other.notes
            if _is_near(note.start, unsung, resolution)
            and not _is_near(note.start, starts, resolution / 4)
        ]
        if len(unsung) >= _FEWEST_SYLLABLES and _fit(turns, unsung, resolution) >= _TAKES_A_TURN:
            both = one_line(sorted((*lead.notes, *turns)))
            lead = HeardMelody(f"{lead.name}{_JOINED}{other.name}", both)
    return lead


def _fit(line: Sequence[PlayedNote], ticks: Sequence[int], resolution: int) -> float:
    """From 0 to 1, which is a syllable for each note and a note for each syllable."""
    starts = [note.start for note in line]
    with_a_note = sum(_is_near(tick, starts, resolution / 5) for tick in ticks)
    return 2 * min(with_a_note, len(line)) / (len(ticks) + len(line) or 1)


def _is_near(tick: int, ticks: Sequence[int], reach: float) -> bool:
    index = bisect_left(ticks, tick - reach)
    return index < len(ticks) and ticks[index] < tick + reach


def _is_broken_chords(line: Sequence[PlayedNote]) -> bool:
    leaps = sum(abs(a.pitch - b.pitch) > 2 for a, b in pairwise(line))
    return _mean_pitch(line) < _MIDDLE_C and leaps > _ALL_LEAPS * len(line)


def _together(
    tracks: Sequence[TrackNotes], resolution: int, *, every_note: bool = False
) -> HeardMelody:
    notes = sorted(note for track in tracks for note in track.notes)
    line = [] if every_note else _line(notes, resolution)
    line = line or [group[0] for group in strikes(notes, resolution)]
    return HeardMelody(_JOINED.join(track.name for track in tracks), one_line(line))


def _named(tracks: Sequence[TrackNotes], wanted: str) -> TrackNotes:
    """A whole name beats part of one."""
    typed = wanted.strip().casefold()
    found = [track for track in tracks if track.name.casefold() == typed]
    found = found or [track for track in tracks if typed and typed in track.name.casefold()]
    if len(found) == 1:
        return found[0]
    names = ", ".join(repr(track.name) for track in found or tracks)
    if found:
        raise CompanionError(f"{wanted!r} fits several tracks: {names}. Type more of the name.")
    choice = f"Choose from {names}." if tracks else "There are only drums."
    raise CompanionError(f"No track with pitched notes is called {wanted!r}. {choice}")


def _line(notes: Sequence[PlayedNote], resolution: int) -> list[PlayedNote]:
    if _voices(notes) < _ONE_VOICE:
        return [group[0] for group in strikes(notes, resolution)]
    return top_line(notes, resolution)


def _voices(notes: Sequence[PlayedNote]) -> float:
    """How many notes sound at once, while any does."""
    covered = reached = 0
    for note in notes:
        covered += max(note.end - max(note.start, reached), 0)
        reached = max(reached, note.end)
    return sum(note.end - note.start for note in notes) / covered


def _mean_pitch(notes: Sequence[PlayedNote]) -> float:
    return sum(note.pitch for note in notes) / len(notes)


def _tunefulness(
    track: TrackNotes, line: Sequence[PlayedNote], resolution: int, busy: int
) -> float:
    """A tune is high, there for much of the song, varied, mostly stepwise, and moves by itself."""
    if len(line) < 2:
        return 0
    blocks = block_tops(track.notes, resolution)
    in_blocks = sum(note in blocks for note in line) / len(line)
    is_sung = is_a_singers_name(track.name)
    if not is_sung and (track.is_bass or in_blocks > _BLOCK_CHORDS or _is_broken_chords(line)):
        return 0
    height = (_mean_pitch(line) - _BASS_BELOW) / (_TREBLE_FROM - _BASS_BELOW)
    presence = len({note.start // (4 * resolution) for note in line}) / busy
    shares = [count / len(line) for count in Counter(note.pitch for note in line).values()]
    variety = -fsum(share * log2(share) for share in shares) / 3  # 1 for an octave's notes
    steps = sum(0 < abs(a.pitch - b.pitch) <= 2 for a, b in pairwise(line)) / len(line)
    merit = min(max(height, 0.1), 1) * presence**0.5 * min(variety, 1) * (0.3 + min(steps, 0.5))
    merit *= (1 - in_blocks / 2) / _voices(track.notes) ** 0.25
    if is_sung:
        return float(max(merit, _LEAST_TUNEFUL) * _SUNG_NAME)
    if _BACKING.search(track.name):
        return float(merit * _BACKING_NAME)
    return float(merit * _LEADING_NAME if _LEADING.search(track.name) else merit)
