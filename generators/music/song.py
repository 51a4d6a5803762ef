"""A song is what a writer decides: key, tempo, meter, style, and its sections in order.

It is the document: a record is loaded as a Song, every edit gives another Song, and saving writes
one. The composer fills in whatever is None, and the band makes a score of the whole. Everything is
in the song's own key. Ticks and bars in a section count from its first bar line.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from itertools import accumulate, pairwise

from generators.music.chart import Chart, places_in_bar, transposed
from generators.music.chart.bars import MOST_CHORDS_A_BAR
from generators.music.chords import ChordChange, chord_at
from generators.music.directions import NO_DIRECTIONS, Directions
from generators.music.meter import QUARTER, Meter
from generators.music.pitch import Key, Mode, Pitch, nearest_move
from generators.music.score import Note, Section, SectionKind, Sound
from generators.music.song_track import SongTrack

HOOK_VELOCITY, LEAD_VELOCITY = 100, 88
"""What a song's notes have until the band phrases them: a record stores no dynamics."""


class Mood(Enum):
    """What a suit stands for in the music."""

    LOVE = "love"
    GOOD_TIMES = "good times"
    DEFIANCE = "defiance"
    LOSS = "loss"


@dataclass(frozen=True)
class Theme:
    mood: Mood
    words: str
    """What the lyrics are about: the mood's name, unless the player's sheet says otherwise."""


def theme_box(kind: SectionKind, number: int) -> int | None:
    """Which of a sheet's five themes, from 0, a section is about. None if it is not sung."""
    if kind is SectionKind.VERSE:
        return min(number, 2) - 1
    return {SectionKind.CHORUS: 2, SectionKind.BRIDGE: 3, SectionKind.OUTRO: 4}.get(kind)


@dataclass(frozen=True)
class Own:
    """What in a section is the writer's. Only the rest is ever composed anew."""

    typed_chords: bool = False
    """Whether they were typed, edited or imported."""
    typed_bars: int = 0
    """Likewise, how many bars of the melody, from the first."""
    chords_locked: bool | None = None
    """For composed chords: whether the writer closed or opened their lock. Until then it is closed
    if they were chosen from other takes."""
    melody_locked: bool | None = None
    """The same for a composed melody, whose lock is also closed by giving it words."""


@dataclass(frozen=True)
class Melody:
    """The tune of a section, or of its first `bars` bars. A pickup starts before tick 0."""

    bars: int
    lead: tuple[Note, ...] = ()
    """The notes that are in no statement of the hook."""
    statements: tuple[tuple[Note, ...], ...] = ()
    """Each statement of the hook, with its notes in order."""

    @property
    def hook(self) -> tuple[Note, ...]:
        """The notes of all the statements."""
        return tuple(note for statement in self.statements for note in statement)

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        """Every note, in order."""
        return tuple(sorted((*self.hook, *self.lead)))

    def changed(self, change: Callable[[Note], Note | None]) -> Melody:
        """Put each note through `change`, which drops it by returning None."""
        lead, *statements = (
            tuple(filter(None, map(change, notes))) for notes in (self.lead, *self.statements)
        )
        return Melody(self.bars, lead, tuple(filter(None, statements)))

    def transposed(self, semitones: int, fifths: int) -> Melody:
        """Move every note by so many semitones, and its spelling by so many fifths."""
        return self.changed(lambda n: n._replace(pitch=n.pitch.transposed(semitones, fifths)))

    def until(self, tick: int) -> Melody:
        """Drop the notes from this tick on, and end any that is still sounding there."""
        return self.changed(
            lambda n: n._replace(length=min(n.length, tick - n.start)) if n.start < tick else None
        )

    def since(self, tick: int) -> Melody:
        """Drop the notes that start before this tick."""
        return self.changed(lambda note: note if note.start >= tick else None)

    def within(self, meters: Sequence[Meter]) -> Melody:
        """Keep what starts in these bars."""
        end = sum(meter.ticks() for meter in meters)
        return replace(self.until(end), bars=min(len(meters), self.bars))

    def cut(self, bars: int, meter: Meter) -> Melody:
        """Keep at most so many bars."""
        return self.within((meter,) * bars)


@dataclass(frozen=True)
class Original:
    """A section as it was in another mode or meter, kept where going back would lose something."""

    mode: Mode
    meter: Meter
    chart: Chart
    melody: Melody


@dataclass(frozen=True)
class SongSection:
    """One section where it stands in the song: the second verse is not the first."""

    kind: SectionKind
    number: int
    """Its count among its kind, from 1."""
    meters: tuple[Meter, ...]
    """One for each bar."""
    chords: tuple[ChordChange, ...] | None = None
    """From tick 0, for all of its bars."""
    melody: Melody | None = None
    """If it has fewer bars than the section, the rest are still to be composed."""
    lyrics: tuple[str, ...] = ()
    """The words, line by line, as they were typed."""
    own: Own = Own()
    theme: Theme | None = None
    """What it is about, which colours the band. None where nothing is sung, but for the solos of
    an improvisation."""
    directions: Directions = NO_DIRECTIONS
    """What the writer asks of the band here."""
    original: Original | None = None
    idea: str = ""
    """What to try, for whoever plays along, if the game has something of its own to say."""
    player: str = ""
    """The name of the player whose claims these are, in a Meter Maids piece."""
    repeats: tuple[range, ...] = ()
    """Bars that are printed once between repeat signs. The same number after them repeat them."""
    rests: tuple[range, ...] = ()
    """The ticks of silences that a player chose, each to be printed as one rest."""

    @property
    def id(self) -> str:
        """What headers call this section alone: "verse-2"."""
        return f"{self.kind_name}-{self.number}"

    @property
    def kind_name(self) -> str:
        """What headers call every section of its kind: "verse"."""
        return self.kind.value.lower()

    @property
    def name(self) -> str:
        """What its marker says: "Verse 1", "Chorus", "Chorus 2", "Solo 3 (loss)"."""
        if self.kind is SectionKind.SOLO and self.theme:
            return f"{self.kind.value} {self.number} ({self.theme.words})"
        has_number = self.kind is SectionKind.VERSE or self.number > 1
        name = f"{self.kind.value} {self.number}" if has_number else self.kind.value
        return f"{name} ({self.player})" if self.player else name

    @property
    def bars(self) -> int:
        return len(self.meters)

    @cached_property
    def bar_lines(self) -> tuple[int, ...]:
        """The tick at which each bar starts, and then the end of the last one."""
        return (0, *accumulate(meter.ticks() for meter in self.meters))

    @property
    def length(self) -> int:
        """In ticks."""
        return self.bar_lines[-1]

    @property
    def notes(self) -> tuple[Note, ...]:
        """The melody's notes in order, hook and lead together."""
        return self.melody.notes if self.melody else ()

    @cached_property
    def chart(self) -> Chart:
        """Its chords bar by bar, with as few to a bar as put each in its place."""
        changes, chart = self.chords or (), []
        for (start, stop), meter in zip(pairwise(self.bar_lines), self.meters, strict=True):
            ticks = {change.tick - start for change in changes if start < change.tick < stop}
            for count in range(1, MOST_CHORDS_A_BAR + 1):
                places = places_in_bar(count, meter)
                if ticks.issubset(places):
                    break
            chart.append(tuple(chord_at(changes, start + place) for place in places))
        return tuple(chart)

    @property
    def is_whole(self) -> bool:
        """Whether it has chords and a melody for all of its bars, so that nothing is composed."""
        return bool(self.chords and self.melody and self.melody.bars >= self.bars)

    def bars_in(self, scored: Section) -> range:
        """Give its bars in a score, without the bar that the score adds for the song's pickup."""
        return range(scored.bars.stop - self.bars, scored.bars.stop)

    def is_called(self, name: str) -> bool:
        """Tell whether "verse-2" or "verse" means this section."""
        return name in (self.id, self.kind_name)

    def place_of(self, tick: int) -> str:
        """Say where a tick is, for a message: "bar 3", or "the pickup"."""
        number = sum(line <= tick for line in self.bar_lines)
        return f"bar {number}" if number else "the pickup"

    def transposed(self, semitones: int, fifths: int) -> SongSection:
        """Move the melody by so many semitones, and chords and spelling by so many fifths.

        A bass riff goes with the melody, unless that only changes octave for a singer.
        """
        chords = self.chords and tuple(
            ChordChange(change.tick, change.chord and change.chord.transposed(fifths))
            for change in self.chords
        )
        original = self.original and replace(
            self.original,
            chart=transposed(self.original.chart, fifths),
            melody=self.original.melody.transposed(semitones, fifths),
        )
        return replace(
            self,
            chords=chords,
            melody=self.melody and self.melody.transposed(semitones, fifths),
            directions=self.directions.transposed(semitones if semitones % 12 else 0, fifths),
            original=original,
        )


@dataclass(frozen=True)
class Player:
    """Someone at a Meter Maids table, whose verse has a part of its own."""

    name: str
    part: str
    sound: Sound


@dataclass(frozen=True)
class Song:
    title: str
    key: Key
    tempo: float
    """Quarter notes a minute, in every meter."""
    meter: Meter
    style: str
    """A built-in style's name, or the path of a style file."""
    sections: tuple[SongSection, ...]
    hook: Melody | None = None
    """While the composer works: one statement, in whole bars."""
    seed: str = ""
    """Where every choice that is left to chance starts from."""
    take: int = 1
    takes: Mapping[str, int] = field(default_factory=dict)
    """Another take of a kind of section, one section or a part: "bridge", "verse-2", "drums"."""
    length: float | None = None
    """The seconds that the writer asked for."""
    straight: bool = False
    humanize: bool = False
    staff_pitches: bool = False
    """Whether a take puts the hook on the literal treble lines E G B D F."""
    chosen: frozenset[str] = frozenset()
    """Which of "style", "key", "tempo", "meter" and "form" the writer chose, and not the game."""
    spare: tuple[SongSection, ...] = ()
    """Sections that the form leaves out, but which are worth keeping."""
    home_key: Key | None = None
    """The key that the band works its parts out in, so that another tonic only moves them."""
    players: tuple[Player, ...] = ()
    """Only a Meter Maids piece has any."""
    vamp: Chart = ()
    """The chords that such a piece's solo goes round."""
    author: str = ""
    voice: tuple[Pitch, Pitch] | None = None
    """The lowest and the highest note that the singer has."""
    key_before_voice: Key | None = None
    """Where the song goes back to without the singer, if it changed key for them."""
    voice_octaves: int = 0
    """How many octaves it went up for them."""
    capo: int | None = None
    """The guitarist's fret. With 0 there is no capo, but the shapes are wanted."""
    sounds: Mapping[str, int] = field(default_factory=dict)
    """General MIDI programs, from 0, by what the writer calls a part, in lower case."""
    mix: Mapping[str, float] = field(default_factory=dict)
    """Decibels, likewise. Minus infinity leaves it out."""
    tracks: tuple[SongTrack, ...] = ()
    """What was recorded for it: a vocal, a kept solo, a part edited in a DAW."""

    @property
    def seconds(self) -> float:
        """How long it is, to the end of its last bar."""
        return sum(section.length for section in self.sections) / QUARTER * 60 / self.tempo

    @property
    def stating_section(self) -> SongSection | None:
        """The first chorus that states the hook, or else the first section that does."""
        stating = [s for s in self.sections if s.melody and s.melody.statements]
        return min(stating, key=lambda s: s.kind is not SectionKind.CHORUS, default=None)

    @property
    def stated_hook(self) -> tuple[Note, ...]:
        """The hook's notes as `stating_section` first has them."""
        section = self.stating_section
        return section.melody.statements[0] if section and section.melody else ()

    def can_compose(self, section: SongSection) -> bool:
        """Tell whether the composer writes for a section. It does not where the meter changes."""
        return bool(self.players) or set(section.meters) == {self.meter}

    def take_of(self, kind: SectionKind) -> int:
        """The take, from 1, of the sections of this kind."""
        return self.takes.get(kind.value.lower(), self.take)

    def has_own_take(self, section: SongSection) -> bool:
        """Tell whether a section was chosen from other takes."""
        return any(map(section.is_called, self.takes))

    def is_recorded_over(self, section: SongSection) -> bool:
        """Tell whether a track was played over a section, and so needs it to stay as it is."""
        return section.id in self._recorded_over

    @cached_property
    def _recorded_over(self) -> set[str]:
        pieces = (piece for track in self.tracks for piece in track.pieces)
        return {piece.section for piece in pieces if piece.start < piece.end}

    def locks_chords(self, section: SongSection) -> bool:
        """Tell whether a section's chords are the writer's, which a take leaves alone."""
        own = section.own
        if own.typed_chords:
            return True
        if own.chords_locked is None:
            return self.has_own_take(section) or self.is_recorded_over(section)
        return own.chords_locked

    def locked_bars(self, section: SongSection) -> int:
        """Count the bars of a section's melody, from the first, that are the writer's."""
        is_locked = section.own.melody_locked
        if is_locked is None:
            is_locked = bool(section.lyrics) or self.has_own_take(section)
            is_locked = is_locked or self.is_recorded_over(section)
        return section.bars if is_locked else section.own.typed_bars

    def is_writers(self, section: SongSection) -> bool:
        """Tell whether a section has anything of the writer's in it."""
        is_directed = section.directions != NO_DIRECTIONS
        is_locked = self.locks_chords(section) or self.locked_bars(section)
        return bool(is_locked or section.lyrics or is_directed or self.is_recorded_over(section))

    def is_worth_keeping(self, section: SongSection) -> bool:
        """Tell whether a section outside the form is the writer's, or the last of its kind."""
        is_last = section.is_whole and not (self.players or self.of_kind(section.kind))
        return is_last or self.is_writers(section)

    def changed(self, change: Callable[[SongSection], SongSection]) -> Song:
        """Put each section through `change`, the spare ones too."""
        sections, spare = tuple(map(change, self.sections)), tuple(map(change, self.spare))
        return replace(self, sections=sections, spare=spare)

    def of_kind(self, kind: SectionKind) -> list[SongSection]:
        """The sections of this kind, in order."""
        return [section for section in self.sections if section.kind is kind]

    def placed(self) -> Iterator[tuple[int, SongSection]]:
        """Each section with the tick of the song at which it starts."""
        starts = accumulate((section.length for section in self.sections), initial=0)
        return zip(starts, self.sections, strict=False)

    def transposed(self, semitones: int, fifths: int) -> Song:
        """Move the melody by so many semitones, and key, chords and spelling by so many fifths."""
        if not (semitones or fifths):
            return self
        return replace(
            self.changed(lambda section: section.transposed(semitones, fifths)),
            key=self.key.transposed(fifths),
            vamp=transposed(self.vamp, fifths),
            hook=self.hook and self.hook.transposed(semitones, fifths),
        )


def interval(old: Key, new: Key) -> tuple[int, int]:
    """The semitones, from -5 to 6, and the fifths by which music moves from one tonic to another.

    >>> interval(Key.parse("C"), Key.parse("Bb"))
    (-2, -2)
    """
    fifths = new.tonic.fifths - old.tonic.fifths
    return nearest_move(fifths * 7), fifths
