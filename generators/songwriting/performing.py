"""The song as the band and the sheets get it. None of this is saved."""

from dataclasses import replace
from functools import lru_cache

from generators.music.chart import chord_changes, readable
from generators.music.chords import chord_at
from generators.music.pitch import Key
from generators.music.score import Note
from generators.music.song import HOOK_VELOCITY, LEAD_VELOCITY, Melody, Song, SongSection
from generators.songwriting.capo import AUTO, easiest_fret
from generators.songwriting.voice import as_voiced


def as_performed(song: Song) -> Song:
    """Give the song within its singer's range, plainly spelled, and with the capo's fret found."""
    song = as_voiced(song)
    if not song.players:  # a piece's chords fall wherever its cards do
        song = replace(song, sections=tuple(plainly_written(s, song.key) for s in song.sections))
    return replace(song, capo=easiest_fret(song)) if song.capo == AUTO else song


@lru_cache(512)  # an edit leaves most sections as they were
def plainly_written(section: SongSection, key: Key) -> SongSection:
    """Give a section with no double sharps or flats, its notes in order, and no dynamics."""
    chords = chord_changes(readable(section.chart), section.meters)

    def plain(note: Note, velocity: int) -> Note:
        pitch = note.pitch
        if abs(pitch.name.alter) > 1:
            chord = chord_at(chords, max(0, note.start))
            pitch = chord.spell(pitch.midi, key) if chord else key.spell(pitch.midi)
        if abs(pitch.name.alter) > 1:
            pitch = replace(pitch, name=pitch.name.simplified())
        return Note(note.start, note.length, pitch, velocity)

    if not section.melody:
        return replace(section, chords=chords)
    lead = tuple(plain(note, LEAD_VELOCITY) for note in sorted(section.melody.lead))
    statements = tuple(
        tuple(plain(note, HOOK_VELOCITY) for note in statement)
        for statement in sorted(filter(None, section.melody.statements))
    )
    return replace(section, chords=chords, melody=Melody(section.bars, lead, statements))
