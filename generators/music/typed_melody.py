"""A tune as it is typed: `(G4e A4e) | [ C5q D5et C5et B4et A4h | -q G4h. ] | r`."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from generators.music.chart import LONGEST_CHART, places_in_bar
from generators.music.errors import CompanionError
from generators.music.meter import QUARTER, WHOLE, Meter
from generators.music.performance import PlayedNote
from generators.music.pitch import NoteName, Pitch, plain_accidentals
from generators.music.score import Note
from generators.music.song import HOOK_VELOCITY, LEAD_VELOCITY, Melody

PIANO = range(21, 109)
NO_MELODY = "none"
"""What is typed for a section in which nothing is sung, however long it is."""

_NOTE = re.compile(
    r"(?i)(?:(?P<name>[a-g](?:##?|bb?)?)(?P<octave>\d)?|(?P<rest>r|rest)|(?P<hold>[-–—_~]))"
    r"(?::?(?P<value>[whqes](?:\.\.?|t)?)|:(?P<beats>\d{1,4}/[1-9]\d{0,2}|\d{0,2}\.?\d{1,3}))?"
    r"(?P<tie>~)?"
)
_BAR_LINES = "|│｜¦"
_TOKEN = re.compile(rf"[][(){_BAR_LINES}]|[^][(){_BAR_LINES}\s]+")
_WHOLES = {"": WHOLE, ".": WHOLE * 3 // 2, "..": WHOLE * 7 // 4, "t": WHOLE * 2 // 3}
_VALUES = {
    letter + mark: ticks >> halvings
    for mark, ticks in _WHOLES.items()
    for halvings, letter in enumerate("whqes")
}
_LETTERS = {ticks: value for value, ticks in _VALUES.items()}
_FIRST_NEAR = 65
"""A first note without an octave is the one nearest to F4."""
_BARS_A_LINE = 4
_MOST_NOTES = 16 * LONGEST_CHART
_TOO_LONG = f"This melody has over {LONGEST_CHART} bars or {_MOST_NOTES:,} notes. Shorten it."
_HOW = 'Write it like "E4 D C D | E E Eh", with w h q e s for lengths and r for a rest.'


class MelodyError(CompanionError):
    """A mistake in a typed melody, on this `line` of it, counted from 0."""

    line = 0


class Reading(NamedTuple):
    melody: Melody
    short_bars: tuple[int, ...]
    """Those, from 1, that end in a rest which was not typed."""


class _Bars:
    """The bars of a section: some in meters of their own, and all after those in the song's."""

    def __init__(self, usual: Meter, own: Sequence[Meter]) -> None:
        self._usual, self._own = usual, own
        self._lines = [0, *accumulate(meter.ticks() for meter in own)]

    def meter(self, bar: int) -> Meter:
        return self._own[max(bar, 0)] if max(bar, 0) < len(self._own) else self._usual

    def line(self, bar: int) -> int:
        known = min(bar, len(self._own))
        return self._lines[known] + (bar - known) * self._usual.ticks()

    def at(self, tick: int) -> int:
        if tick < self._lines[-1]:
            return bisect_right(self._lines, tick) - 1
        return len(self._own) + (tick - self._lines[-1]) // self._usual.ticks()


class _Word(NamedTuple):
    text: str
    line: int
    statement: int | None
    """Which statement of the hook it is in."""


def read_melody(text: str, meter: Meter, own: Sequence[Meter] = ()) -> Reading:
    """Read a section's tune. `#` after a space starts a comment.

    A note without an octave is the nearest one, and `-` holds the note before. Notes without
    lengths share their bar, or with no bar lines are a quarter each. A short bar ends in a rest.
    A pickup stands first, in ( ), and each statement of the hook in [ ]. The first bars are in
    their `own` meters, if they have any.

    >>> melody = read_melody("(G4e) | C5h~ C5q Bet A G", Meter()).melody
    >>> [(note.start, note.length, str(note.pitch)) for note in melody.notes][:3]
    [(-240, 240, 'G4'), (0, 1440, 'C5'), (1440, 160, 'B4')]
    """
    text = re.sub("[,;\"'“”‘’]", " ", re.sub(r"(?m)(^|[^\S\n])#.*", "", plain_accidentals(text)))
    if text.strip().lower() == NO_MELODY:
        return Reading(Melody(0), ())
    has_bars = any(line in text for line in _BAR_LINES)
    pickup, bars = _split(text, has_bars)
    if len(bars) > LONGEST_CHART or len(pickup) + sum(map(len, bars)) > _MOST_NOTES:
        raise MelodyError(_TOO_LONG)
    reader = _Reader(_Bars(meter, own))
    reader.read_pickup(pickup)
    for bar in bars:
        reader.read(bar, is_a_bar=has_bars)
    count = max(1, reader.bars.at(reader.tick - 1) + 1)
    if count > LONGEST_CHART:
        raise MelodyError(_TOO_LONG)
    lead = tuple(reader.notes.pop(None, ()))
    melody = Melody(count, lead, tuple(map(tuple, reader.notes.values())))
    return Reading(melody, tuple(reader.short_bars))


def parse_melody(text: str, meter: Meter) -> tuple[PlayedNote, ...]:
    """Read a tune that starts with a demo's first bar, in ticks of a score."""
    notes = read_melody(text, meter).melody.notes
    if not notes:
        raise CompanionError(f"There are no notes in the melody. {_HOW}")
    if notes[0].start < 0:
        raise CompanionError(
            "This melody starts with the demo, so nothing can come before its first bar. "
            "Write the pickup as a whole bar that starts with rests."
        )
    return tuple(PlayedNote(n.start, n.end, n.pitch.midi, LEAD_VELOCITY, 0) for n in notes)


def melody_lines(
    melody: Melody, meter: Meter, first_bar: int = 0, own: Sequence[Meter] = ()
) -> list[str]:
    """Write a tune, from this bar (counted from 0) on, in lines that read back the same."""
    if not first_bar and not melody.notes:
        return [NO_MELODY]
    line, notes = _Bars(meter, own).line, melody.notes
    statements = [statement for statement in melody.statements if statement]
    opens, closes = {s[0] for s in statements}, {s[-1] for s in statements}

    def words(start: int, stop: int) -> Iterator[str]:
        tick = start
        for note in notes[max(0, bisect_left(notes, (start,)) - 1) : bisect_left(notes, (stop,))]:
            if note.end <= start:
                continue
            if note.start > tick:
                yield f"r{_length_text(note.start - tick)}"
            tick, is_struck = min(note.end, stop), note.start >= start
            length = _length_text(tick - max(note.start, start))
            opening = "[" if is_struck and note in opens else ""
            closing = "]" if note.end <= stop and note in closes else ""
            yield f"{opening}{note.pitch if is_struck else '-'}{length}{closing}"
        if tick < stop:
            yield "r" if tick == start else f"r{_length_text(stop - tick)}"

    bars = [" ".join(words(line(n), line(n + 1))) for n in range(first_bar, melody.bars)]
    if not first_bar and notes[0].start < 0:
        bars[0] = f"({' '.join(words(notes[0].start, 0))}) {bars[0]}"
    rows = (bars[first : first + _BARS_A_LINE] for first in range(0, len(bars), _BARS_A_LINE))
    return [" | ".join(row) if len(row) > 1 else f"{row[0]} |" for row in rows]


def _length_text(ticks: int) -> str:
    if ticks in _LETTERS:
        return _LETTERS[ticks]
    beats = Fraction(ticks, QUARTER)
    return f":{float(beats):g}" if 8 % beats.denominator == 0 else f":{beats}"


def _error(line: int, message: str) -> MelodyError:
    error = MelodyError(message)
    error.line = line
    return error


def _tokens(text: str, has_bars: bool) -> Iterator[tuple[int, str]]:
    """Give each token with its line. In a melody with bar lines, the end of a line is one too."""
    for line, row in enumerate(text.split("\n")):
        for token in _TOKEN.findall(row):
            yield line, token
        if has_bars:
            yield line, "|"


def _split(text: str, has_bars: bool) -> tuple[list[_Word], list[list[_Word]]]:
    """The words of the pickup, and those of each bar. With no bar lines, all are in one."""
    pickup: list[_Word] = []
    bars: list[list[_Word]] = [[]]
    statement: int | None = None
    statements = 0
    opened: dict[str, int] = {}  # the line of each bracket that is still open
    for line, token in _tokens(text, has_bars):
        if token in _BAR_LINES:
            if bars[-1]:
                bars.append([])
        elif token == "(" and not (opened.keys() & {"("} or pickup or bars[0]):
            opened["("] = line
        elif token == "[" and statement is None:
            statement, statements, opened["["] = statements, statements + 1, line
        elif token == "]" and opened.pop("[", None) is not None:
            statement = None
        elif token in "[]":
            raise _error(line, f"In bar {len(bars)}, a '{token}' has no partner. {_HOOK_HOW}")
        elif token not in "()":
            (pickup if "(" in opened else bars[-1]).append(_Word(token, line, statement))
        elif token == "(" or opened.pop("(", None) is None:
            raise _error(line, f"In bar {len(bars)}, '{token}' is out of place. {_PICKUP_HOW}")
    for bracket, line in opened.items():
        how = _HOOK_HOW if bracket == "[" else _PICKUP_HOW
        raise _error(line, f"A '{bracket}' in the melody is never closed. {how}")
    return pickup, [bar for bar in bars if bar]


_HOOK_HOW = "Put each statement of the hook between [ and ]."
_PICKUP_HOW = "Only a pickup stands in ( ), before the first bar. A triplet is C4et D4et E4et."


class _Reader:
    def __init__(self, bars: _Bars) -> None:
        self.bars, self.tick = bars, 0
        self.notes: dict[int | None, list[Note]] = {}
        """By statement."""
        self.last: list[Note] = []
        """The one of those lists that ends with the latest note."""
        self.is_tied = False
        self.short_bars: list[int] = []

    @property
    def meter(self) -> Meter:
        return self.bars.meter(self.bars.at(self.tick))

    def read_pickup(self, words: Sequence[_Word]) -> None:
        self.tick = -1
        self.tick = -sum(_length(self._match(word)) or QUARTER for word in words)
        if -self.tick > self.meter.ticks():
            raise _error(
                words[0].line, f"The pickup is longer than a bar of {self.meter}. Shorten it."
            )
        self.read(words, is_a_bar=False)

    def read(self, words: Sequence[_Word], is_a_bar: bool) -> None:
        meter, number = self.meter, self.bars.at(self.tick) + 1
        end = self.tick + meter.ticks()
        shares = self._shares(words) if is_a_bar else [QUARTER] * len(words)
        for word, share in zip(words, shares, strict=True):
            match = self._match(word)
            self._add(word, match, _length(match) or share)
        if is_a_bar and self.tick > end:
            raise _error(
                words[0].line,
                f"Bar {number} of the melody is too long for {meter}. "
                "Shorten a note (Ee is an eighth), or move a bar line.",
            )
        if is_a_bar and self.tick < end:
            self.short_bars.append(number)
            self.tick = end

    def _shares(self, words: Sequence[_Word]) -> list[int]:
        """Beside notes that have a length, those without share what is left of the bar."""
        meter, lengths = self.meter, [_length(self._match(word)) for word in words]
        open_ended = lengths.count(None)
        if open_ended < len(words):
            left = meter.ticks() - sum(filter(None, lengths))
            share = min(QUARTER, left // open_ended) if left >= open_ended > 0 else QUARTER
            return [share] * len(words)
        is_uneven = len(words) > meter.beats and len(words) % meter.beats
        if is_uneven or len(words) > meter.ticks():  # no even share is on the beat
            raise self._mistake(
                words[0],
                f"{len(words)} notes do not share a bar of {meter} evenly. "
                "Give them lengths (Ee is an eighth), or fill the bar with - or r.",
            )
        places = (*places_in_bar(len(words), meter), meter.ticks())
        return [places[n + 1] - places[n] for n in range(len(words))]

    def _add(self, word: _Word, match: re.Match[str], length: int) -> None:
        held = self.last[-1] if self.last and self.last[-1].end == self.tick else None
        pitch = self._pitch(word, match) if match["name"] else None
        goes_on = match["hold"] or (held and pitch and pitch.midi == held.pitch.midi)
        if self.is_tied and not (held and goes_on):
            raise self._mistake(
                word,
                f"a tie (~) leads to '{word.text}'. Tie a note to the same one, right after it.",
            )
        if held and (match["hold"] or self.is_tied):
            self.last[-1] = held._replace(length=held.length + length)
        elif pitch:
            velocity = LEAD_VELOCITY if word.statement is None else HOOK_VELOCITY
            self.last = self.notes.setdefault(word.statement, [])
            self.last.append(Note(self.tick, length, pitch, velocity))
        self.is_tied = bool(match["tie"])
        self.tick += length

    def _match(self, word: _Word) -> re.Match[str]:
        if not (match := _NOTE.fullmatch(word.text)):
            raise self._mistake(word, f"'{word.text}' in the melody is not a note. {_HOW}")
        if _length(match) == 0:
            raise self._mistake(
                word, f"'{word.text}' in the melody has no length. Write beats like E4:1.5."
            )
        return match

    def _pitch(self, word: _Word, match: re.Match[str]) -> Pitch:
        if match["octave"]:
            pitch = Pitch.parse(match["name"] + match["octave"])
        else:
            name = NoteName.parse(match["name"])
            last = self.last[-1].pitch.midi if self.last else _FIRST_NEAR
            pitch = Pitch(last + (name.pitch_class - last + 5) % 12 - 5, name)
        if pitch.midi not in PIANO:
            raise self._mistake(
                word, f"'{word.text}' in the melody is off the piano. Middle C is C4."
            )
        return pitch

    def _mistake(self, word: _Word, message: str) -> MelodyError:
        place = "the pickup" if self.tick < 0 else f"bar {self.bars.at(self.tick) + 1}"
        return _error(word.line, f"In {place}, {message}")


def _length(match: re.Match[str]) -> int | None:
    if match["value"]:
        return _VALUES[match["value"].lower()]
    return int(Fraction(match["beats"]) * QUARTER) if match["beats"] else None
