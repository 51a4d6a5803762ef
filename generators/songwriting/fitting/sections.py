"""Fitting the tune to the words of a line, a section or a song."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from generators.music.errors import CompanionError
from generators.music.meter import EIGHTH, QUARTER, SIXTEENTH
from generators.music.score import Note, SectionKind
from generators.music.song import Melody, Song, SongSection
from generators.songwriting.edits import section_called
from generators.songwriting.fitting.phrases import (
    hook_of,
    inside_the_hook,
    shared_out,
    with_bar_before,
)
from generators.songwriting.fitting.pitches import sung_on
from generators.songwriting.fitting.rhythm import SHORTEST_LAST_NOTE, Onset, RhythmSearch
from generators.songwriting.lyrics import BREATH, LyricLine, breathes, lyric_lines, with_lines
from generators.songwriting.numbers import spelled_out
from generators.songwriting.pickups import pickup_ticks
from generators.songwriting.prosody import (
    Stress,
    as_pronounced,
    fighting_stresses,
    is_in_english,
    stresses_of,
)
from generators.songwriting.sung_text import (
    notes_needed,
    read_line,
    with_holds,
    without_count,
    wordless_notes,
    words_of,
)
from generators.styles.reader import load_style

LONGEST_LINE = 24
"""The syllables that can be sung in one breath. A longer line is broken."""
MOST_SYLLABLES = 400
"""In a section that is fitted."""
_BROKEN_LINE = 12
_MOST_NEW_BARS = 12
_FASTEST_SIXTEENTHS = 104
"""The tempo up to which words can be sung on sixteenths."""
_LONGEST_NEW_PICKUP = 2 * QUARTER


def fit_words(
    song: Song, section: str | None = None, line: int | None = None, my_notes: bool = False
) -> Song:
    """Bend the tune to the words of the song, of a section, or of one of its lines, from 0.

    Notes that the writer set stay as they are, unless `my_notes` allows it.
    """
    if section:
        _check_can_be_fitted(song, section_called(song, section), line)
    named = [s.id for s in song.sections if section is None or s.is_called(section)]
    return _each_fitted(song, named, line, my_notes, is_new_tune=False)


def set_to_words(song: Song, sections: Collection[str]) -> Song:
    """Make the tunes just composed for the sections with these ids into settings of their words."""
    return _each_fitted(song, sections, None, my_notes=False, is_new_tune=True)


def why_not_fitted(song: Song, section: SongSection) -> str | None:
    """Say why a section's tune cannot be fitted to its words, or give None if it can."""
    if song.players:
        return "the tunes of a Meter Maids piece are its cards"
    if not section.notes:
        return "it has no melody"
    if sum(notes_needed(line.syllables) for line in lyric_lines(section)) > MOST_SYLLABLES:
        return f"it has over {MOST_SYLLABLES} syllables"
    return None


def is_writers(section: SongSection, notes: Sequence[Note]) -> bool:
    """Tell whether the writer set any of these notes, or all of the section's."""
    bars = section.own.typed_bars
    if not (bars and notes):
        return bars == section.bars
    return notes[0].start < section.bar_lines[bars]


def _check_can_be_fitted(song: Song, section: SongSection, line: int | None) -> None:
    if reason := why_not_fitted(song, section):
        raise CompanionError(f"{section.name} cannot be fitted to its words: {reason}.")
    lines = lyric_lines(section)
    if line is None and not any(each.syllables for each in lines):
        raise CompanionError(f"{section.name} has no words to sing yet. Type some first.")
    if line is not None and not (0 <= line < len(lines) and lines[line].syllables):
        raise CompanionError(f"Line {line + 1} has no words to sing yet. Type some first.")


def _each_fitted(
    song: Song, ids: Collection[str], line: int | None, my_notes: bool, is_new_tune: bool
) -> Song:
    """Fit these sections. Those that are alike are fitted as one, so a chorus stays the same."""
    waiting = [place for place, s in enumerate(song.sections) if s.id in ids and s.lyrics]
    while waiting:
        model = song.sections[waiting[0]]
        alike = [place for place in waiting if _sung(song.sections[place]) == _sung(model)]
        waiting = [place for place in waiting if place not in alike]
        if why_not_fitted(song, model) or (is_writers(model, ()) and not my_notes):
            continue
        fitter = _Fitter(song, alike, is_in_english(model), my_notes)
        new = fitter.whole(model, is_new_tune) if line is None else fitter.one_line(model, line)
        if _sung(new) == _sung(model):
            continue
        sections = list(song.sections)
        for place in alike:
            own = replace(sections[place].own, typed_bars=new.own.typed_bars)
            sections[place] = replace(
                sections[place],
                meters=new.meters,
                chords=new.chords,
                melody=new.melody,
                lyrics=new.lyrics,
                own=own,
                original=None,
            )
        song = replace(song, sections=tuple(sections))
    return song


def _sung(section: SongSection) -> object:
    return section.meters, section.chords, section.melody, section.lyrics, section.own.typed_bars


@dataclass(frozen=True)
class _Fitter:
    song: Song
    places: Sequence[int]
    """Where in the form the section stands."""
    is_english: bool
    my_notes: bool

    def whole(self, section: SongSection, is_new_tune: bool) -> SongSection:
        """Fit every line. The section keeps an even number of bars, if it had one."""
        was_even = section.bars % 2 == 0
        if is_new_tune or not _has_a_phrase_for_each_line(section):
            section = self._with_phrases(section)
        for number in range(len(section.lyrics)):
            section = self._fitted(section, number, is_new_tune)
        if was_even and section.bars % 2 and section.kind is not SectionKind.OUTRO:
            return with_bar_before(section, section.bars, section.length)
        return section

    def one_line(self, section: SongSection, number: int) -> SongSection:
        """Fit one line. One that has no notes, or is too long for a breath, needs the others'."""
        lines = lyric_lines(section)
        if number < len(lines) and not _can_be_fitted_alone(section, lines[number]):
            return self.whole(section, is_new_tune=False)
        return self._fitted(section, number, is_new_tune=False)

    def _with_phrases(self, section: SongSection) -> SongSection:
        """Share the tune among the lines afresh."""
        texts: list[str] = []
        for typed in section.lyrics:
            text = without_count(typed)[0]
            texts += _broken(text.split(None, wordless_notes(text))[-1] if text else "")
        needs = {n: notes_needed(read_line(text)) for n, text in enumerate(texts)}
        needs = {n: need for n, need in needs.items() if need or not texts[n]}
        if not any(needs.values()):
            return section
        section, counts = shared_out(section, list(needs.values()))
        shares = dict(zip(needs, counts, strict=True))
        return with_lines(section, [(text, shares.get(n, 0)) for n, text in enumerate(texts)])

    def _fitted(self, section: SongSection, number: int, is_new_tune: bool) -> SongSection:
        lines = lyric_lines(section)
        if number >= len(lines) or not (lines[number].syllables and lines[number].notes):
            return section
        line = lines[number]
        if is_writers(section, line.notes) and not self.my_notes:
            return section
        text = as_pronounced(line.text) if self.is_english else line.text
        if text == line.text and not is_new_tune and self._is_well_sung(section, line):
            return section
        onsets = self._onsets(text)
        first = section.notes.index(line.notes[0])
        own = slice(first, first + len(line.notes))
        roomier = section
        for _ in range(_MOST_NEW_BARS):
            search, ticks = self._placed(roomier, own, onsets)
            if ticks:
                break
            roomier = _with_more_room(roomier, own)
        else:
            return section
        ends = [n for n, after in enumerate([*onsets[1:], None]) if not (after and after.in_word)]
        starts = [tick for held in ticks for tick in held]
        word_ends = {ticks[n][-1] for n in ends}
        notes = sung_on(starts, word_ends, search.old, roomier, self.song.key, search.room.stop)
        counts = [(each.text, len(each.notes)) for each in lines]
        counts[number] = (_with_new_holds(text, ticks), len(notes))
        return with_lines(_with_notes(roomier, own, notes), counts)

    def _is_well_sung(self, section: SongSection, line: LyricLine) -> bool:
        if line.is_misfit or (self.is_english and fighting_stresses(section, line)):
            return False
        if line.syllables != read_line(line.text):  # "twenty" is on one note
            return False
        last = line.notes[-1]
        after = next((note for note in section.notes if note.start > last.start), None)
        is_held = last.length >= SHORTEST_LAST_NOTE and (not after or breathes(last, after))
        return is_held or last in hook_of(section)

    def _onsets(self, text: str) -> list[Onset]:
        line = read_line(text)
        stresses = stresses_of(line) if self.is_english else [Stress.EITHER] * len(line)
        firsts = {word.start for word in words_of(line)}
        onsets = []
        for place, (sung, stress) in enumerate(zip(line, stresses, strict=True)):
            onsets.append(Onset(stress, place not in firsts))
            onsets += [Onset(Stress.EITHER, in_word=True)] * (sung.notes - 1)
        return onsets

    def _placed(
        self, section: SongSection, own: slice, onsets: Sequence[Onset]
    ) -> tuple[RhythmSearch, list[list[int]] | None]:
        """Try eighths, and then sixteenths where the song can be sung on them."""
        old = section.notes[own]
        hook = sorted(hook_of(section).intersection(old))
        search = RhythmSearch(section, old, hook, self._room(section, own), EIGHTH)
        ticks = search.placed(onsets)
        swings = load_style(self.song.style).swings_eighths and not self.song.straight
        if ticks or swings or self.song.tempo > _FASTEST_SIXTEENTHS:
            return search, ticks
        search = replace(search, grid=SIXTEENTH)
        return search, search.placed(onsets)

    def _room(self, section: SongSection, own: slice) -> range:
        """The ticks that a line may have, with a breath before it and after it."""
        notes, sections = section.notes, self.song.sections
        if own.start:
            before = notes[own.start - 1]
            stays = before in hook_of(section)
            stays |= is_writers(section, [before]) and not self.my_notes
            held = before.length if stays else min(before.length, SHORTEST_LAST_NOTE)
            start = before.start + held + BREATH
            if not stays and breathes(before, notes[own.start]):
                start = min(start, notes[own.start].start)
        else:
            silences = [_silence_after(sections[p - 1]) if p else 0 for p in self.places]
            longest = min(_LONGEST_NEW_PICKUP, section.meters[0].ticks() // 2)
            start = min(notes[0].start, -max(0, min(longest, min(silences) - BREATH)))
        if section.own.typed_bars and not self.my_notes:
            start = max(start, section.bar_lines[section.own.typed_bars])
        if own.stop < len(notes):
            return range(start, notes[own.stop].start - BREATH)
        following = [sections[place + 1] for place in self.places if place + 1 < len(sections)]
        pickup = max(map(pickup_ticks, following), default=0)
        return range(start, section.length - pickup - BREATH)


def _silence_after(section: SongSection) -> int:
    return section.length - (section.notes[-1].end if section.notes else 0)


def _has_a_phrase_for_each_line(section: SongSection) -> bool:
    """Whether the lines lie where the writer put them, or end where the tune breathes."""
    lines = [line for line in lyric_lines(section) if line.syllables]
    if not all(_can_be_fitted_alone(section, line) for line in lines):
        return False
    if any(without_count(typed)[1] is not None for typed in section.lyrics):
        return True
    if any(line.is_misfit for line in lines):
        return False
    ends = ((one.notes[-1], other.notes[0]) for one, other in pairwise(lines))
    return all(last in hook_of(section) or breathes(last, first) for last, first in ends)


def _can_be_fitted_alone(section: SongSection, line: LyricLine) -> bool:
    """Whether a line is short enough for one breath, and has notes to which it can add."""
    needed = notes_needed(read_line(line.text))
    if not line.notes or len(line.syllables) > LONGEST_LINE:
        return False
    return needed <= len(line.notes) or line.notes[-1] not in inside_the_hook(section)


def _broken(text: str) -> Iterator[str]:
    """Break a line that is too long for one breath, after a comma or the like if there is one."""
    while len(line := read_line(text)) > LONGEST_LINE:
        text, costs = spelled_out(text), []
        for count, sung in enumerate(line[:LONGEST_LINE], 1):
            cost = abs(count - _BROKEN_LINE)
            if sung.text[-1].isalnum():
                cost += _BROKEN_LINE // 2
            if sung.word_goes_on or sung.notes > 1:
                cost += LONGEST_LINE
            costs.append((cost, sung.end))
        cut = min(costs)[1]
        yield text[:cut]
        text = text[cut:].lstrip(" -_")
    yield text


def _with_more_room(section: SongSection, own: slice) -> SongSection:
    """Give a line another bar, before its last note or else after the hook."""
    last, hook = section.notes[own][-1], hook_of(section)
    hook_end = max((note.end for note in hook if note.start <= last.start), default=0)
    bar = max(bisect_right(section.bar_lines, last.start) - 1, 0)
    bar = max(bar, bisect_left(section.bar_lines, hook_end))
    return with_bar_before(section, bar, last.end if last in hook else last.start)


def _with_new_holds(text: str, ticks: Sequence[Sequence[int]]) -> str:
    """Type a `_` for each further note of the hook that a syllable is held over."""
    onsets = iter(ticks)
    holds = [sum(len(next(onsets)) - 1 for _ in range(sung.notes)) for sung in read_line(text)]
    return with_holds(text, holds)


def _with_notes(section: SongSection, own: slice, notes: Sequence[Note]) -> SongSection:
    """Put a line's new notes in place of its old ones. The note before ends in time to breathe."""
    assert section.melody
    before = list(section.notes[: own.start])
    hook, breath = hook_of(section), notes[0].start - BREATH
    if before and before[-1] not in hook and before[-1].start < breath < before[-1].end:
        before[-1] = before[-1]._replace(length=breath - before[-1].start)
    lead = tuple(n for n in (*before, *notes, *section.notes[own.stop :]) if n not in hook)
    return replace(section, melody=Melody(section.bars, lead, section.melody.statements))
