"""The band, which plays a song a bar at a time.

    band = Band(song)
    played = band.play(0)
    played = band.play(1, Live(lift=1), after=played)

An export is the same band with nobody playing along.
"""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from generators.arrange.bar import BandBar, Memory, Playing
from generators.arrange.bass import bass, walks
from generators.arrange.comping import comping
from generators.arrange.directed import CACHED_SECTIONS
from generators.arrange.drums import drums, kick
from generators.arrange.lines import with_lines
from generators.arrange.live import NOBODY, Live
from generators.arrange.passage import Passage, printed_bars
from generators.arrange.placing import Placing, placings
from generators.arrange.tuttis import slows_from, with_tuttis
from generators.music.meter import EIGHTH
from generators.music.score import Note
from generators.music.song import Song
from generators.songwriting.pickups import lead_in
from generators.styles.reader import load_style
from generators.styles.style import BASS, DRUMS


@dataclass(frozen=True)
class PlayedBar:
    number: int
    """Which bar of the song's score it is, from 0."""
    notes: Mapping[str, Sequence[Note]]
    """By part, in the score's ticks: those that start in the bar. Some may outlast it."""
    energy: int
    """From 1 to 5."""
    memory: Memory | None = None


class Band:
    """The players of one song. It holds no state: the same call always gives the same bar."""

    def __init__(self, song: Song) -> None:
        self.style = load_style(song.style)
        self.placings = placings(song, self.style)
        self._lead_in = lead_in(song)
        self._starts = [self._lead_in + tick for tick, _ in song.placed()]
        sizes = (section.bars for section in song.sections)
        self._first_bars = list(accumulate(sizes, initial=1 if self._lead_in else 0))
        self._passages = [_passage(placing) for placing in self.placings]

    def play(self, bar: int, live: Live = NOBODY, after: PlayedBar | None = None) -> PlayedBar:
        """Play a bar of the song's score, counted from 0.

        `after` is what was just played. If that was not the bar before, the players start afresh.
        A bar may be asked for again with other chords, as a live player changes them.
        """
        if not 0 <= bar < self._first_bars[-1]:
            raise IndexError(f"The song has no bar {bar}.")
        index = bisect_right(self._first_bars, bar) - 1
        if index < 0:  # the first section's pickup is sung alone
            return PlayedBar(bar, {}, self.placings[0].energy)
        last = after.memory if after and after.number == bar - 1 else None
        playing, memory = _bar(self._passages[index], bar - self._first_bars[index], live, last)
        return PlayedBar(bar, joined([(self._starts[index], playing)]), memory.energy, memory)

    def whole_song(self) -> Playing:
        """Play every bar with nobody playing along."""
        return joined(zip(self._starts, map(_whole_passage, self._passages), strict=True))

    @property
    def slows_from(self) -> int | None:
        """The tick at which the band starts to slow down for the ending, if it does."""
        tick = slows_from(self._passages[-1])
        return None if tick is None else self._starts[-1] + tick


def joined(stretches: Iterable[tuple[int, Mapping[str, Sequence[Note]]]]) -> Playing:
    """Put stretches of playing end to end, each from its own tick."""
    whole: Playing = {}
    for start, playing in stretches:
        for name, notes in playing.items():
            whole.setdefault(name, []).extend([Note(t + start, n, p, v) for t, n, p, v in notes])
    return whole


@lru_cache(CACHED_SECTIONS)
def _passage(placing: Placing) -> Passage:
    return with_tuttis(Passage.of(placing))


@lru_cache(CACHED_SECTIONS)
def _whole_passage(passage: Passage) -> Playing:
    whole: Playing = {}
    memory = None
    for number in range(passage.section.bars):
        playing, memory = _bar(passage, number, NOBODY, memory)
        for name, notes in playing.items():
            whole.setdefault(name, []).extend(notes)
    return whole


def _bar(passage: Passage, number: int, live: Live, last: Memory | None) -> tuple[Playing, Memory]:
    """Play a bar of a section, in ticks from the section's start.

    The players start a section afresh, and a repeat too, so that it is the same both times.
    """
    section = passage.section
    index = printed_bars(section)[number] if section.repeats else number
    if not number or any(number in (bars.start, bars.stop) for bars in section.repeats):
        last = None
    bar = BandBar(passage, index, live, last)
    kicks = kick(bar, walks(bar))
    playing = {DRUMS: drums(bar, kicks), BASS: bass(bar, kicks)}
    for name, notes in with_lines(bar, comping(bar)).items():
        playing[name] = _clear_of_the_voices(passage, notes) if live.is_sung else notes
    if later := section.bar_lines[number] - bar.start:
        playing = joined([(later, playing)])
    return playing, bar.memory


def _clear_of_the_voices(passage: Passage, notes: list[Note]) -> list[Note]:
    """Lift each note where a voice comes a minor second or ninth from it.

    The voicings have made room where they could. This is for what is left.
    """
    clear = []
    for note in notes:
        room = note.length
        for start, end in passage.rubs.get(note.pitch.midi, ()):
            if end > note.start:
                room = start - note.start
                break
        if room >= note.length:
            clear.append(note)
        elif room >= EIGHTH:
            clear.append(note._replace(length=room))
    return clear
