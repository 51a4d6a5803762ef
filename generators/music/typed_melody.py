"""A tune as it is typed: `E4 D C D | E E Eh | r D4e D Dh`."""

import re
from fractions import Fraction
from typing import NamedTuple

from generators.music.chart import LONGEST_CHART, places_in_bar
from generators.music.errors import CompanionError
from generators.music.meter import QUARTER, Meter
from generators.music.performance import PlayedNote
from generators.music.pitch import NoteName, Pitch, plain_accidentals

_NOTE = re.compile(
    r"(?i)(?:(?P<name>[a-g][#b]?)(?P<octave>\d)?|(?P<rest>r|rest)|(?P<hold>[-–—_~]))"
    r"(?::?(?P<value>[whqes])(?P<dot>\.)?|:(?P<beats>\d{1,2}/[1-9]\d?|\d{0,2}\.?\d{1,3}))?"
)
_QUARTERS = {letter: Fraction(4, 2**count) for count, letter in enumerate("whqes")}
_FIRST_NEAR = 65
"""A first note without an octave is the one nearest to F4."""
_VELOCITY = 88
_MOST_NOTES = 16 * LONGEST_CHART
_TOO_LONG = f"This melody has over {LONGEST_CHART} bars or {_MOST_NOTES:,} notes. Shorten it."
_HOW = 'Write it like "E4 D C D | E E Eh", with w h q e s for lengths and r for a rest.'


class _Word(NamedTuple):
    match: re.Match[str]
    length: int | None


def parse_melody(text: str, meter: Meter) -> tuple[PlayedNote, ...]:
    """A note without an octave is the nearest one, and `-` holds the note before.

    Notes without lengths share their bar, or with no bar lines are a quarter each. A bar that
    is short ends in a rest. `#` after a space starts a comment.
    """
    text = re.sub("[,;\"'“”‘’]", " ", re.sub(r"(?m)(^|\s)#.*", "", plain_accidentals(text)))
    has_bars = re.search("[|│｜¦]", text) is not None
    bars = [bar.split() for bar in re.split(r"[|│｜¦\n]", text)] if has_bars else [text.split()]
    if sum(map(bool, bars)) > LONGEST_CHART or sum(map(len, bars)) > _MOST_NOTES:
        raise CompanionError(_TOO_LONG)
    notes: list[PlayedNote] = []
    for number, words in enumerate(bar for bar in bars if bar):
        tick = number * meter.ticks()
        for word, length in _timed([_read(word) for word in words], meter if has_bars else None):
            if word["name"]:
                pitch = _pitch(word, notes[-1].pitch if notes else _FIRST_NEAR)
                notes.append(PlayedNote(tick, tick + length, pitch, _VELOCITY, 0))
            elif word["hold"] and notes and notes[-1].end == tick:
                notes[-1] = notes[-1]._replace(end=tick + length)
            tick += length
        if has_bars and tick > (number + 1) * meter.ticks():
            raise CompanionError(
                f"Bar {number + 1} of the melody is too long for {meter}. "
                "Shorten a note (Ee is an eighth), or move a bar line."
            )
    if not notes:
        raise CompanionError(f"There are no notes in the melody. {_HOW}")
    if notes[-1].end > LONGEST_CHART * meter.ticks():
        raise CompanionError(_TOO_LONG)
    return tuple(notes)


def _read(word: str) -> _Word:
    if not (match := _NOTE.fullmatch(word)):
        raise CompanionError(f"'{word}' in the melody is not a note. {_HOW}")
    if match["value"]:
        quarters = _QUARTERS[match["value"].lower()] * (Fraction(3, 2) if match["dot"] else 1)
    elif not match["beats"]:
        return _Word(match, None)
    elif not (quarters := Fraction(match["beats"])) * QUARTER >= 1:
        raise CompanionError(f"'{word}' in the melody has no length. Write beats like E4:1.5.")
    return _Word(match, int(quarters * QUARTER))


def _timed(words: list[_Word], meter: Meter | None) -> list[tuple[re.Match[str], int]]:
    """Beside notes that have a length, those without share what is left of the bar."""
    open_ended = sum(word.length is None for word in words)
    if meter and open_ended == len(words):
        places = (*places_in_bar(len(words), meter), meter.ticks())
        if len(words) > meter.beats and len(words) % meter.beats:  # no even share is on the beat
            raise CompanionError(
                f"{len(words)} notes do not share a bar of {meter} evenly. "
                "Give them lengths (Ee is an eighth), or fill the bar with - or r."
            )
        return [(word.match, places[n + 1] - places[n]) for n, word in enumerate(words)]
    left = meter.ticks() - sum(word.length or 0 for word in words) if meter else 0
    share = min(QUARTER, left // open_ended) if left > 0 and open_ended else QUARTER
    return [(word.match, word.length or share) for word in words]


def _pitch(word: re.Match[str], last: int) -> int:
    if word["octave"]:
        pitch = Pitch.parse(word["name"] + word["octave"]).midi
    else:
        pitch = last + (NoteName.parse(word["name"]).pitch_class - last + 5) % 12 - 5
    if not 21 <= pitch <= 108:
        raise CompanionError(f"'{word[0]}' in the melody is off the piano. Middle C is C4.")
    return pitch
