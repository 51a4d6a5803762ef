"""Each section as it is sung under its directions: in its key, with its harmony voice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from generators.arrange.phrasing import phrased
from generators.arrange.transposing import moved_chords, moved_pitch
from generators.harmony.fit import can_hold, strain
from generators.harmony.second_voice import sung_voice
from generators.music.chords import Chord, ChordChange, chord_at
from generators.music.directions import HarmonySide
from generators.music.pitch import Key, Pitch, nearest_move
from generators.music.qualities import Quality
from generators.music.score import KeyChange, Note
from generators.music.song import Song, SongSection
from generators.songwriting.modes import in_mode
from generators.songwriting.pickups import as_sung, pickup_ticks

CACHED_SECTIONS = 256
"""So many are remembered, so that an edit works out only the sections that it touches."""
_ABOVE = {
    HarmonySide.ABOVE: (True,),
    HarmonySide.BELOW: (False,),
    HarmonySide.BOTH: (True, False),
}
_SOFTER_HARMONY = 10
_RIFF_PITCHES = range(23, 68)
"""B0 to G4: all that a bass with five strings has."""
_DOMINANTS = (Quality.parse("7"), Quality.SEVEN_SUS4)


@dataclass(frozen=True)
class DirectedSection:
    section: SongSection
    """With its chords, melody and riff as they sound, and the melody's dynamics."""
    key: Key
    harmony: tuple[Note, ...] = ()
    turn: KeyChange | None = None
    """Where its last bar turns to the key of the next section."""

    @property
    def voices(self) -> tuple[Note, ...]:
        """All that is sung."""
        return (*self.section.notes, *self.harmony)


def directed_sections(song: Song) -> list[DirectedSection]:
    """Apply the directions that change what is sung, and prepare each change of key."""
    singer = range(song.voice[0].midi, song.voice[1].midi + 1) if song.voice else range(0)
    sections = [_directed(section, song.key, singer) for section in as_sung(song).sections]
    for index, following in enumerate(sections[1:]):
        if following.key.tonic.pitch_class != sections[index].key.tonic.pitch_class:
            sections[index] = _turning(sections[index], following)
    return sections


@lru_cache(CACHED_SECTIONS)
def _directed(section: SongSection, written: Key, singer: range) -> DirectedSection:
    key = section.directions.sounding_key(written)
    section = _in_its_key(section, written, key)
    directions = section.directions.with_bass(_on_the_bass)
    section = replace(section, melody=phrased(section), directions=directions)
    harmony: list[Note] = []
    pickup = [note for note in section.notes if note.start < 0]
    tune = {note.start: note.pitch.midi for note in section.notes}
    for above in _ABOVE.get(section.directions.harmony or HarmonySide.NONE, ()):
        line = sung_voice(pickup, (), key, above, singer)
        line += sung_voice(section.notes[len(pickup) :], section.chords or (), key, above, singer)
        if singer and directions.harmony is HarmonySide.BOTH:  # the other side is taken
            line = [note for note in line if (note.pitch.midi > tune[note.start]) == above]
        harmony += line
    softer = (note._replace(velocity=note.velocity - _SOFTER_HARMONY) for note in harmony)
    return DirectedSection(section, key, tuple(sorted(softer)))


def _in_its_key(section: SongSection, written: Key, key: Key) -> SongSection:
    semitones = section.directions.semitones_from(written)
    if key == written and not semitones:
        return section
    section = in_mode(section, written, key.mode)
    fifths = key.tonic.fifths - written.tonic.fifths
    chords = moved_chords(section.chords or (), written, key)

    def moved(note: Note) -> Note:
        chord = chord_at(chords, note.start)
        return note._replace(pitch=moved_pitch(note.pitch, semitones, fifths, chord, key))

    return replace(
        section,
        chords=tuple(chords),
        melody=section.melody and section.melody.changed(moved),
        directions=section.directions.transposed(nearest_move(semitones), fifths),
    )


def _on_the_bass(riff: Sequence[Note]) -> Iterator[Note]:
    """Move a riff that no bass could play by octaves: as a whole, if that is enough."""

    def octaves(notes: Sequence[Note]) -> int:
        def off_the_neck(shift: int) -> int:
            return sum(note.pitch.midi + shift not in _RIFF_PITCHES for note in notes)

        return min((0, 12, -12, -24, -36, -48), key=off_the_neck)

    shift = octaves(riff)
    for note in riff:
        own = shift if note.pitch.midi + shift in _RIFF_PITCHES else octaves([note])
        name = note.pitch.name.simplified() if abs(note.pitch.name.alter) > 1 else note.pitch.name
        yield note._replace(pitch=Pitch(note.pitch.midi + own, name))


def _turning(directed: DirectedSection, following: DirectedSection) -> DirectedSection:
    """End a section on the dominant of the next one's key. A note that would clash lets go."""
    section, key = directed.section, following.key
    if section.repeats and section.repeats[-1].stop + len(section.repeats[-1]) == section.bars:
        section = replace(section, repeats=section.repeats[:-1])  # the second time now differs
    dominants = [Chord(key.tonic.transposed(1), quality).readable() for quality in _DOMINANTS]
    tick = _turning_point(section, dominants[0], pickup_ticks(following.section))
    sung = [note for note in section.notes if note.start >= tick]
    sung += [note.later(section.length) for note in following.section.notes if note.start < 0]
    chord = min(dominants, key=lambda chord: strain(chord, key, sung, range(tick, section.length)))
    chords = [change for change in section.chords or () if change.tick < tick]
    if chord_at(chords, tick) != chord:
        chords.append(ChordChange(tick, chord))

    def let_go(note: Note) -> Note:
        if note.start < tick < note.end and not can_hold(chord, note.pitch.midi):
            return note._replace(length=tick - note.start)
        return note

    melody = section.melody and section.melody.changed(let_go)
    harmony = (n for n in directed.harmony if n.start < tick or can_hold(chord, n.pitch.midi))
    return DirectedSection(
        replace(section, chords=tuple(chords), melody=melody),
        directed.key,
        tuple(map(let_go, harmony)),
        KeyChange(tick, key),
    )


def _last_round_of_riff(section: SongSection) -> list[Note]:
    """Give the bass riff's notes from the last time that it starts in a section."""
    riff = section.directions.bass
    if not riff:
        return []
    start = section.bar_lines[(section.bars - 1) // riff.bars * riff.bars]
    return [note.later(start) for note in riff.notes if start + note.start < section.length]


def _turning_point(section: SongSection, chord: Chord, pickup: int) -> int:
    """The middle of the last bar. It waits for the old key's last notes, and not for a pickup."""
    start, meter = section.bar_lines[-2], section.meters[-1]
    beats: Sequence[int] = range(start, section.length, meter.pulse_ticks())
    beats = beats[1:] or beats
    played = (*section.notes, *_last_round_of_riff(section))
    foreign = [note.start for note in played if not can_hold(chord, note.pitch.midi)]
    earliest = max([start + meter.ticks() // 2, *(tick + 1 for tick in foreign)])
    tick = next((beat for beat in beats if beat >= earliest), beats[-1])
    return max([beats[0], *(beat for beat in beats if beat <= min(tick, section.length - pickup))])
