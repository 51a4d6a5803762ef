"""From a performance and its analysis to a song, or to the melody of one section."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from textwrap import shorten

from generators.analysis.analysis import Analysis
from generators.analysis.evidence.tracks import TrackNotes, strikes, track_notes
from generators.analysis.inference.top_line import one_line
from generators.analysis.tempo_map import BAR_ONE
from generators.music.chords import ChordChange, chord_at, without_repeats
from generators.music.errors import CompanionError
from generators.music.form import MOST_SECTIONS
from generators.music.meter import EIGHTH, HALF, QUARTER, TEMPOS
from generators.music.performance import Bar, Performance, PlayedNote
from generators.music.pitch import Key
from generators.music.score import STRAIGHT, Note, SectionKind
from generators.music.song import HOOK_VELOCITY, LEAD_VELOCITY, Melody, Song, SongSection
from generators.music.typed_melody import PIANO
from generators.styles.style import HOOK, LEAD, Style
from generators.transcribe.bars import Barring
from generators.transcribe.chords import checked
from generators.transcribe.form import BarMarker, BarSummary, section_markers, sections_of
from generators.transcribe.melody import section_melodies
from generators.transcribe.rhythm import Grid
from generators.transcribe.style import nearest_style
from generators.transcribe.words import (
    SetWords,
    SungSyllable,
    line_spans,
    lines_on,
    lines_within,
    set_to,
)

_ALONE = 0.95
"""A track takes turns with the melody if this share of its notes start while that one rests."""


class Transcription:
    """What a performance comes to when it is written down. Its ticks are a score's.

    `melody_tracks` name the tracks whose every note is melody. With none, the analysis says.
    Where `keeps_bars` or `keeps_chords`, the file's own count for more than the analysis.
    A file that `is_ours` has an event for each syllable.
    """

    def __init__(
        self,
        performance: Performance,
        heard: Analysis,
        melody_tracks: Sequence[str] = (),
        *,
        is_ours: bool = False,
        keeps_bars: bool = False,
        keeps_chords: bool = True,
        key: Key | None = None,
    ) -> None:
        if not heard.notes:
            raise CompanionError("It has only drums, so there is no song in it to write down.")
        self._performance, self._heard = performance, heard
        self._tracks = track_notes(performance)
        self._melody_tracks = [track for track in self._tracks if track.name in melody_tracks]
        self._is_ours, self._keeps_bars = is_ours, keeps_bars
        self.barring = Barring(self._bars(), heard.resolution)
        self.notices: list[str] = []
        """What could not be written as it was played, each as a sentence."""
        self.key, changes = heard.key, list(heard.chords)
        self.knows_its_key = key is not None
        """Whether the key was given or written in the file, and not just inferred."""
        if performance.chords and keeps_chords:
            changes, stale = checked(performance.chords, heard)
            if stale < len(performance.chords):
                signature = performance.key if is_ours else None  # others' are often just C
                self.key = key or signature or heard.key
                self.knows_its_key |= signature is not None
            if stale:
                self.notices.append(
                    f"The notes no longer fit {stale} of the {len(performance.chords)} chord "
                    "symbols in the file, so those chords were taken from the notes."
                )
        line = [self._in_score(note) for note in self._line]
        onsets = [[self.barring.tick(n.start) for n in track.notes] for track in self._tracks]
        self._grid = Grid.of(self.barring.meters, onsets, [note.start for note in line])
        self._played = self._grid.written(line)
        if (lost := sum(len(t.notes) for t in self._melody_tracks) - len(self._played)) > 0:
            self.notices.append(
                f"A melody has one note at a time, so {lost} notes that sound with a higher one, "
                "or just before another, were left out."
            )
        if switches := sum(track.keyswitches for track in self._tracks):
            self.notices.append(
                f"Notes far outside their instrument's range ({switches} in all) were taken for "
                "keyswitches, and left out."
            )
        moved = {self._grid.nearest(self.barring.tick(c.tick)): c.chord for c in changes}
        self._chords = [ChordChange(*item) for item in moved.items()]

    @cached_property
    def notes(self) -> list[Note]:
        """The melody, in order."""

        def written(note: PlayedNote) -> Note:
            midi = note.pitch + 12 * ((note.pitch < PIANO[0]) * 2 - (note.pitch > PIANO[-1]) * 2)
            chord = chord_at(self._chords, note.start)
            pitch = chord.spell(midi, self.key) if chord else self.key.spell(midi)
            return Note(note.start, note.end - note.start, pitch)

        return [written(note) for note in self._played]

    def song(self, style: Style | None = None) -> Song:
        """Write the whole song, for a style or else the nearest one.

        If there is no melody at all, its sections have None for one.
        """
        meters, first = self.barring.meters, self.first_bar
        meter = Counter(meters[first:]).most_common(1)[0][0]
        tempo, is_chosen = self._tempo(), style is not None
        style = style or nearest_style(self._performance, tempo, meter, self._grid.swing)
        if self.barring.filled_out:
            self.notices.append(
                f"The band cannot play the meter of {self.barring.filled_out} of the bars, "
                "so each of those ends in a rest."
            )
        could_swing = style.swing.ratio != STRAIGHT.ratio and not meter.counts_short_notes
        sounds = {track.program for track in self._singers} - {0, style.sounds[LEAD].program}
        is_own_sound = len(sounds) == 1 and len({t.program for t in self._singers}) == 1
        return Song(
            self._performance.title,
            self.key,
            tempo,
            meter,
            style.name,
            tuple(self._sections()),
            straight=could_swing and self._grid.swing == STRAIGHT,
            sounds={"melody": sounds.pop()} if is_own_sound and not is_chosen else {},
        )

    def passage(self, bars: range) -> Melody:
        """Write the melody of some bars, counted from 0, with any pickup that leads into them."""
        meters = self.barring.meters
        spans = [range(bars.start - 1, bars.start), bars][bars.start == 0 :]
        blanks = [SongSection(SectionKind.VERSE, 1, tuple(meters[n] for n in s)) for s in spans]
        return section_melodies(self.notes, (), blanks, self.barring.lines[spans[0].start])[-1]

    @cached_property
    def sung_bars(self) -> range:
        """From the melody's first full bar to its last one. Empty if there is no melody."""
        if not self.notes:
            return range(0)
        last = self.barring.bar_at(self.notes[-1].end - 1)
        return range(min(self.barring.nearest_line(self.notes[0].start + 1), last), last + 1)

    def _bars(self) -> Sequence[Bar]:
        if not self._keeps_bars:
            return self._heard.bars
        song = self._performance
        starts = [note.start for track in self._tracks for note in track.notes]
        last = max(*starts, self._heard.bars[-1].end - 1, *(change.tick for change in song.chords))
        whole = [bar for bar in song.bars if bar.start <= last or bar.end <= song.length]
        return whole if song.chords else whole[: song.bar_at(last) + 1]

    @property
    def singers(self) -> list[str]:
        """The names of the tracks that the melody is taken from."""
        return [track.name for track in self._singers]

    @cached_property
    def _singers(self) -> list[TrackNotes]:
        """The tracks that have the melody. Another may take turns with the one that was found."""
        if self._melody_tracks or not self._heard.melody:
            return self._melody_tracks
        sung = {(note.start, note.pitch, note.channel) for note in self._heard.melody}
        return [
            t for t in self._tracks if any((n.start, n.pitch, n.channel) in sung for n in t.notes)
        ]

    @cached_property
    def _line(self) -> Sequence[PlayedNote]:
        """The melody as it was played, in the performance's ticks, with a song's two velocities."""
        tracks = self._melody_tracks
        hook = {note for track in tracks if track.name == HOOK for note in track.notes}
        notes = [note for track in tracks for note in track.notes]
        notes = [
            note._replace(velocity=HOOK_VELOCITY if note in hook else LEAD_VELOCITY)
            for note in notes or (*self._heard.melody, *self._in_its_rests())
        ]
        return one_line([group[0] for group in strikes(sorted(notes), self._heard.resolution)])

    def _in_its_rests(self) -> list[PlayedNote]:
        """The notes of another line with the melody's sound, which plays only when that rests."""
        melody, found = self._heard.melody, list[PlayedNote]()
        sounds = {track.program for track in self._singers}
        for track in self._tracks:
            if track.is_pitched and track.program in sounds and track not in self._singers:
                both = sorted((*melody, *track.notes))
                overlaps = sum(
                    a.end > b.start + self._heard.resolution // 8 for a, b in pairwise(both)
                )
                found += track.notes if overlaps <= (1 - _ALONE) * len(track.notes) else ()
        return found

    def _in_score(self, note: PlayedNote) -> PlayedNote:
        return note._replace(start=self.barring.tick(note.start), end=self.barring.tick(note.end))

    @cached_property
    def first_bar(self) -> int:
        """Where the first section starts: after any silence, count-in and pickup."""
        if not self._keeps_bars:
            return self.barring.first_of[self._heard.first_bar]
        lines, sung = self.barring.lines, {note.start for note in self._line}
        others = (n.start for track in self._tracks for n in track.notes if n.start not in sung)
        first = min((*(self.barring.tick(tick) for tick in others), lines[-2]))
        chord = next((change.tick for change in self._chords if change.chord), 0)
        has_pickup = self.notes and self.notes[0].start > 0 and min(first, chord) >= lines[1] - 10
        return int(bool(has_pickup))

    def _tempo(self) -> float:
        tempo = round(self._heard.tempo * self.barring.stretch, 2)
        possible = min(max(tempo, TEMPOS[0]), TEMPOS[-1])
        if possible != tempo:
            self.notices.append(
                f"The band cannot play at {tempo:g} bpm, so it plays at {possible}."
            )
        return float(possible)

    def _sections(self) -> list[SongSection]:
        barring, first = self.barring, self.first_bar
        lines = barring.lines
        markers = self._markers()
        words = self._words()
        summaries = self._summaries(words.sung)[first:]
        spans = sections_of(summaries, markers if len(markers) < MOST_SECTIONS else {})
        if len(spans) > MOST_SECTIONS:
            raise CompanionError(
                f"It has over {MOST_SECTIONS} sections. Save a shorter part of it."
            )
        seen: Counter[SectionKind] = Counter()
        sections = []
        for kind, bars in spans:
            seen[kind] += 1
            start, stop = lines[first + bars.start], lines[first + bars.stop]
            meters = tuple(barring.meters[first + n] for n in bars)
            sections.append(SongSection(kind, seen[kind], meters, self._chords_in(start, stop)))
        starts = [lines[first + bars.start] for _, bars in spans]
        if self.notes:
            stated = {note.start for note in self._played if note.velocity == HOOK_VELOCITY}
            sung = words.sung if words.is_on_the_notes else ()
            melodies = section_melodies(self.notes, stated, sections, starts[0], sung)
            sections = [replace(s, melody=m) for s, m in zip(sections, melodies, strict=True)]
        return self._with_words(sections, starts, words)

    def _markers(self) -> dict[int, str]:
        """The names of the sections that are marked, by their bar counted from the first."""
        barring, first = self.barring, self.first_bar
        markers = []
        for played, name in self._performance.markers[: 10 * MOST_SECTIONS]:
            tick = barring.tick(played)
            bar = barring.nearest_line(tick)
            if bar < len(barring.meters):
                is_on_the_line = abs(tick - barring.lines[bar]) <= EIGHTH
                markers.append(BarMarker(max(bar - first, 0), name, is_on_the_line))
        chosen = section_markers(markers, len(barring.meters) - first)
        if memos := [m.name for m in markers if m not in chosen and m.name not in ("", BAR_ONE)]:
            named = ", ".join(repr(name[:40]) for name in memos[:3])
            more = f" and {len(memos) - 3} more" if len(memos) > 3 else ""
            self.notices.append(f"Markers that name no section are left out: {named}{more}.")
        return {marker.bar: marker.name for marker in chosen}

    def _words(self) -> SetWords:
        lyrics = [
            lyric._replace(tick=self._grid.nearest(self.barring.tick(lyric.tick)))
            for lyric in self._performance.lyrics
        ]
        words = set_to(lyrics, self.notes, are_syllables=self._is_ours)
        if words.strays:
            self.notices.append(
                f"Words that have no note of the melody are left out: {shorten(words.strays, 200)}"
            )
        if self.notes and not words.is_on_the_notes:
            self.notices.append(
                "The words do not keep time with the melody, so they are only put into their "
                "sections. If another track has the tune, name it with ‹melody-track›."
            )
        return words

    def _with_words(
        self, sections: list[SongSection], starts: list[int], words: SetWords
    ) -> list[SongSection]:
        # A line that begins up to half a bar early leads into its section.
        edges = [0, *(start - HALF for start in starts[1:]), self.barring.lines[-1] + 1]
        worded = []
        for section, start, ticks in zip(sections, starts, pairwise(edges), strict=True):
            if words.is_on_the_notes:
                notes = [note.later(start) for note in section.notes]
                lines = lines_on(words.sung, notes, holds_last=not self._is_ours)
            else:
                lines = lines_within(words.sung, range(*ticks))
            worded.append(replace(section, lyrics=tuple(lines)))
        return worded

    def _chords_in(self, start: int, stop: int) -> tuple[ChordChange, ...]:
        later = (replace(c, tick=c.tick - start) for c in self._chords if start < c.tick < stop)
        changes = (ChordChange(0, chord_at(self._chords, start)), *later)
        return without_repeats(changes)

    def _summaries(self, sung: Sequence[SungSyllable]) -> list[BarSummary]:
        barring = self.barring
        tunes: list[set[tuple[int, int]]] = [set() for _ in barring.meters]
        for note in self.notes:
            bar = barring.bar_at(note.start)
            tunes[bar].add((note.start - barring.lines[bar], note.pitch.midi))
        struck = Counter(
            barring.bar_at(barring.tick(n.start)) for track in self._tracks for n in track.notes
        )

        def root(tick: int) -> int | None:
            return chord.root.pitch_class if (chord := chord_at(self._chords, tick)) else None

        worded = {barring.bar_at(syllable.tick) for syllable in sung}
        in_mid_line = {
            bar
            for first, last in line_spans(sung)
            for bar in range(barring.nearest_line(first + QUARTER) + 1, barring.bar_at(last) + 1)
        }
        in_mid_word = {
            barring.bar_at(after.tick)
            for before, after in pairwise(sung)
            if not before.ends_word and barring.bar_at(before.tick) < barring.bar_at(after.tick)
        }
        return [
            BarSummary(
                (root(start), root((start + stop) // 2)),
                frozenset(tunes[n]),
                struck[n],
                has_words=n in worded,
                is_in_mid_line=n in in_mid_line,
                is_in_mid_word=n in in_mid_word,
            )
            for n, (start, stop) in enumerate(pairwise(barring.lines))
        ]
