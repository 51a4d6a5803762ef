"""A phrase that was played over the band, and the edits that keep it in the song."""

from __future__ import annotations

from dataclasses import dataclass, replace

from generators.music.chart import Chart, cycled, transposed
from generators.music.chords import ChordChange
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.performance import PlayedNote
from generators.music.pitch import Key
from generators.music.score import Note, SectionKind, Swing
from generators.music.song import LEAD_VELOCITY, Melody, Song, SongSection, interval
from generators.music.typed_melody import PIANO
from generators.songwriting.edits import section_called, set_chart, set_melody, with_sections
from generators.songwriting.forms import add_section, resized
from generators.transcribe.rhythm import Grid

_PHRASE_BARS = 4


@dataclass(frozen=True)
class PlayedPhrase:
    """Whole bars as they sounded. Ticks count from the first bar line."""

    key: Key
    meters: tuple[Meter, ...]
    swing: Swing
    chords: tuple[ChordChange, ...]
    notes: tuple[PlayedNote, ...]
    """One at a time, as they were played. There are none if only a left hand played."""

    @property
    def chart(self) -> Chart:
        """Its chords, bar by bar."""
        return SongSection(SectionKind.SOLO, 1, self.meters, self.chords).chart


def as_new_section(
    song: Song,
    phrase: PlayedPhrase,
    after: str | None = None,
    kind: SectionKind = SectionKind.BRIDGE,
) -> Song:
    """Make a section of a phrase, after the one of that name, or else before the ending.

    It has whole phrases of four bars. The chords go round, and the composer ends the melody.
    """
    names = [section.id for section in song.sections]
    place = len(names)
    if after in names and song.sections[names.index(after)].kind is not SectionKind.OUTRO:
        place = names.index(after) + 1
    elif song.sections[-1].kind is SectionKind.OUTRO:
        place -= 1
    song = add_section(song, place, kind.value)
    new = song.sections[place]
    chart, notes = _written(phrase, song)
    bars = len(chart) + -len(chart) % _PHRASE_BARS
    song = with_sections(
        song, new.id, lambda _: SongSection(new.kind, new.number, (song.meter,) * bars)
    )
    song = set_chart(song, new.id, cycled(chart, bars))
    return set_melody(song, new.id, Melody(len(chart), notes)) if notes else song


def into_section(song: Song, phrase: PlayedPhrase, section: str, bar: int = 0) -> Song:
    """Put a phrase and its chords into a section, from one of its bars on, counted from 0.

    The other bars stay as they are, and a section that is too short grows. Chords that have no
    melody with them go round for the whole section.
    """
    chart, notes = _written(phrase, song)
    if not notes:
        return set_chart(song, section, chart)
    old = section_called(song, section)
    old = resized(old, max(old.bars, bar + len(chart)))
    if set(old.meters) != {song.meter}:
        raise CompanionError(f"{old.name} changes meter, so the phrase does not fit into it.")
    song = with_sections(song, old.id, lambda _: old)
    song = set_chart(song, old.id, (*old.chart[:bar], *chart, *old.chart[bar + len(chart) :]))
    start, stop = old.bar_lines[bar], old.bar_lines[bar + len(chart)]
    notes = tuple(note.later(start) for note in notes)
    rest = _around(old.melody or Melody(0), min(start, notes[0].start), stop)
    lead = tuple(sorted((*rest.lead, *notes)))
    return set_melody(song, old.id, Melody(old.bars, lead, rest.statements))


def pickup_bars(phrase: PlayedPhrase) -> int:
    """Give 1 if the first bar holds only a pickup, in its last beat or so, and else 0."""
    if len(phrase.meters) < 2 or not phrase.notes:
        return 0
    return int(phrase.notes[0].start > 0.65 * phrase.meters[0].ticks())


def _written(phrase: PlayedPhrase, song: Song) -> tuple[Chart, tuple[Note, ...]]:
    """Write a phrase down in a song's key. A pickup starts before tick 0, and has no bar."""
    if set(phrase.meters) != {song.meter}:
        raise CompanionError(f"That was not played in {song.meter}, which the song is in.")
    semitones, fifths = interval(phrase.key, song.key)
    skipped = pickup_bars(phrase)
    line = (
        Grid.for_a_hand(phrase.meters, phrase.swing).written(phrase.notes) if phrase.notes else []
    )
    notes = []
    for start, end, pitch, _, _ in line:
        midi = pitch + semitones
        while midi not in PIANO:
            midi += 12 if midi < PIANO[0] else -12
        tick = start - skipped * song.meter.ticks()
        notes.append(Note(tick, end - start, song.key.spell(midi), LEAD_VELOCITY))
    return transposed(phrase.chart[skipped:], fifths), tuple(notes)


def _around(melody: Melody, start: int, stop: int) -> Melody:
    """Empty some ticks of a melody. What is left of a broken statement is no longer the hook."""
    whole = tuple(s for s in melody.statements if s[-1].end <= start or s[0].start >= stop)
    broken = [note for notes in melody.statements if notes not in whole for note in notes]
    others = replace(melody, lead=(*melody.lead, *broken), statements=())
    return Melody(melody.bars, (*others.until(start).lead, *others.since(stop).lead), whole)
