"""A song made over for improvising: the hook, a solo in each of five moods, and the hook again."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import fsum
from typing import NamedTuple

from generators.compose import defaults
from generators.compose.brief import Brief, SongBrief
from generators.improvise.ideas import hook_idea
from generators.improvise.moods import ways_to_play
from generators.music.chart import chord_changes
from generators.music.chords import Chord, home_chord
from generators.music.directions import Directions
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.score import SectionKind
from generators.music.song import Melody, Song, SongSection, theme_box

USUAL_SECONDS = 180
_PLAYERS_SHARE = 0.7
"""Of the bars. It counts for more than the length does."""
_PHRASE = 4
_WHO_GROWS_FIRST = (2, 3, 1, 0, 4)
"""Of the five boxes: the chorus, and then the bridge."""
_OPENING = "Listen to the hook, and find its first note."
_CLOSING = "Play the hook with the band, and end on the tonic."


class _Bar(NamedTuple):
    meter: Meter
    chords: tuple[Chord | None, ...]


def improvisation(song: Song, brief: Brief, seconds: float = USUAL_SECONDS) -> Song:
    """Give the song to improvise over, about so many seconds long. It is never saved.

    Each solo has the theme of one of the five boxes, and goes round the chords of its section.
    """
    stating = song.stating_section
    if not isinstance(brief, SongBrief):
        raise CompanionError(
            "‹improvise› goes round a hook, and a Meter Maids piece has none. "
            "Leave it out, and play over the piece's solo."
        )
    if not (stating and stating.melody):
        raise CompanionError(
            "‹improvise› goes round the hook, and this song has none yet. "
            "Write one in the game, or put some notes of a melody in [ ]."
        )
    themes = [defaults.theme(brief, box) for box in sorted(_WHO_GROWS_FIRST)]
    bars, hook = _statement(stating, stating.melody)
    opening = _section(SectionKind.INTRO, 1, bars, hook, Directions(energy=3), _OPENING)
    last_bar = _Bar(bars[-1].meter, (_last_chord(song),))
    closing = _section(
        SectionKind.OUTRO, 1, [*bars, last_bar], hook, Directions(energy=4), _CLOSING
    )
    rounds = [_one_round(_changes_for(song, box) or stating) for box in range(len(themes))]
    lead_in = bars[:1] if hook.notes[0].start < 0 else []
    stretches = _to_length(rounds, [*lead_in, *bars, *bars, last_bar], seconds * song.tempo / 60)
    ways = ways_to_play(song, [theme.mood for theme in themes])
    solos = []
    for box, theme in enumerate(themes):
        idea = hook_idea(box, len(themes))
        solo = _section(SectionKind.SOLO, box + 1, stretches[box], Melody(0), ways[box], idea)
        solos.append(replace(solo, theme=theme))
    return replace(song, sections=(opening, *solos, closing), spare=(), length=None)


def _section(
    kind: SectionKind, number: int, bars: Sequence[_Bar], melody: Melody, way: Directions, idea: str
) -> SongSection:
    meters = tuple(bar.meter for bar in bars)
    chords = chord_changes(tuple(bar.chords for bar in bars), meters)
    melody = replace(melody, bars=len(bars))
    return SongSection(kind, number, meters, chords, melody, directions=way, idea=idea)


def _bars_of(section: SongSection) -> list[_Bar]:
    return list(map(_Bar, section.meters, section.chart))


def _statement(section: SongSection, melody: Melody) -> tuple[list[_Bar], Melody]:
    """Cut the hook's first whole statement out of a section, with an even number of its bars.

    One of two bars is played twice, so that it can be caught by ear.
    """
    notes, lines = max(melody.statements, key=len), section.bar_lines
    first = max(0, sum(line <= notes[0].start for line in lines) - 1)
    is_pickup = notes[0].start > (lines[first] + lines[first + 1]) / 2
    if is_pickup and notes[-1].start >= lines[first + 1]:
        first += 1
    count = max(1, sum(line < notes[-1].end for line in lines) - first)
    bars = (_bars_of(section) * 2)[first : first + count + count % 2]
    ticks = sum(bar.meter.ticks() for bar in bars)
    comes_twice = len(bars) < _PHRASE and notes[-1].end - notes[0].start <= ticks
    starts = (0, ticks) if comes_twice else (0,)
    statements = (tuple(note.later(start - lines[first]) for note in notes) for start in starts)
    return bars * len(starts), Melody(0, statements=tuple(statements))


def _last_chord(song: Song) -> Chord:
    """The tonic chord, in the colour that the song ends with if it does end there."""
    last = song.sections[-1].chart[-1][-1]
    if last and last.root == last.bass == song.key.tonic:
        return last
    return home_chord(song.key)


def _changes_for(song: Song, box: int) -> SongSection | None:
    """Find a box's section. An outro's chords end a song and do not go round, so it has none."""
    for section in song.sections:
        is_its_box = theme_box(section.kind, section.number) == box
        if is_its_box and section.kind is not SectionKind.OUTRO and any(map(any, section.chart)):
            return section
    return None


def _one_round(section: SongSection) -> list[_Bar]:
    """Give a section's bars until they repeat, but at least a phrase of them."""
    bars = _bars_of(section)
    while len(bars) < _PHRASE:
        bars = bars * 2
    sizes = range(_PHRASE, len(bars) + 1)
    return next(bars[:size] for size in sizes if bars[:size] * (len(bars) // size) == bars)


def _to_length(
    rounds: Sequence[list[_Bar]], stated: Sequence[_Bar], quarters: float
) -> list[list[_Bar]]:
    """Cut or repeat each solo's chords, to make so many quarter notes with the `stated` bars."""
    rounds = list(rounds)

    def spare(solos: Sequence[Sequence[_Bar]]) -> float:
        return quarters - fsum(bar.meter.quarters for bars in (stated, *solos) for bar in bars)

    def is_enough(solos: Sequence[Sequence[_Bar]]) -> bool:
        own = sum(map(len, solos))
        return own >= _PLAYERS_SHARE * (own + len(stated))

    while True:
        box = max(reversed(_WHO_GROWS_FIRST), key=lambda box: len(rounds[box]))
        shorter = [*rounds[:box], _shortened(rounds[box]), *rounds[box + 1 :]]
        if abs(spare(shorter)) >= abs(spare(rounds)) or not is_enough(shorter):
            break
        rounds = shorter
    solos = list(rounds)
    while True:
        box = min(_WHO_GROWS_FIRST, key=lambda box: len(solos[box]))
        longer = [*solos[:box], solos[box] + rounds[box], *solos[box + 1 :]]
        if abs(spare(longer)) >= abs(spare(solos)) and is_enough(solos):
            return solos
        solos = longer


def _shortened(bars: list[_Bar]) -> list[_Bar]:
    """Take out the phrase before the last, so that the chords still turn round."""
    if len(bars) >= 2 * _PHRASE:
        return bars[: -2 * _PHRASE] + bars[-_PHRASE:]
    return bars[:_PHRASE]
