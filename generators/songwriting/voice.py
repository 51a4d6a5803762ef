"""Fitting a song to a singer: first by its key, then by octaves, and last note by note."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from generators.music.chords import chord_at
from generators.music.errors import CompanionError
from generators.music.pitch import Pitch, plain_accidentals
from generators.music.score import Note
from generators.music.song import Melody, Song, SongSection
from generators.music.typed_melody import PIANO
from generators.songwriting.revising import in_key, move_to

Range = tuple[Pitch, Pitch]

VOICES = {
    "soprano": "C4-A5",
    "mezzo-soprano": "A3-F5",
    "alto": "F3-D5",
    "tenor": "C3-A4",
    "baritone": "A2-F4",
    "bass": "E2-E4",
}
"""The ranges of choral singers."""
_OTHER_NAMES = {"mezzo": "mezzo-soprano", "contralto": "alto", "mezzosoprano": "mezzo-soprano"}
_NARROWEST = 7
_OCTAVES = (0, -12, 12, -24, 24, -36, 36, -48, 48)
_HOOK_COUNTS = 4
"""A hook note that has to change is as bad as so many others."""


def parse_voice(text: str) -> Range:
    """Read a range such as A2-E4, or a voice's name such as alto."""
    name = "-".join(text.lower().split())
    typed = VOICES.get(_OTHER_NAMES.get(name, name), plain_accidentals(text.strip()))
    note = r"([A-Ga-g][#bB]?\d)"
    if not (match := re.fullmatch(rf"{note}\s*(?:[-–—−,]|\.\.+|(?i:to)|\s)\s*{note}", typed)):
        raise CompanionError(
            f"'{text}' is not a voice. Give the lowest and the highest note, like A2-E4 "
            f"(middle C is C4), or one of: {', '.join(VOICES)}."
        )
    low, high = Pitch.parse(match[1]), Pitch.parse(match[2])
    if low.midi not in PIANO or high.midi not in PIANO:
        raise CompanionError(f"The voice '{text}' goes off the piano. Middle C is C4.")
    if high.midi - low.midi < _NARROWEST:
        raise CompanionError(
            f"The voice '{text}' has no room for a tune. Give the lowest note first, and the "
            "highest at least a fifth above it. The octave's number changes at each C."
        )
    return low, high


def voice_text(voice: Range) -> str:
    """Write a range by its name, if it has one."""
    notes = f"{voice[0]}-{voice[1]}"
    return next((name for name, own in VOICES.items() if own == notes), notes)


def with_voice(song: Song, voice: Range | None, keeps_key: bool = False) -> Song:
    """Move the whole song to the key and octave that suit a singer, or with None back again.

    No note changes its place in the tune. Those that are still out of range are for `as_voiced`.
    """
    octave = 0 if song.players else 12  # a piece's cards change octave only as they are sung
    song = song.transposed(-octave * song.voice_octaves, 0)
    if song.key_before_voice and not keeps_key:
        song = in_key(song, song.key_before_voice)
    song = replace(song, voice=voice, key_before_voice=None, voice_octaves=0)
    if voice is None:
        return song
    semitones, fifths = best_move(song, voice, keeps_key or song.staff_pitches)
    key = song.key.transposed(fifths)
    octaves = (semitones - move_to(song, key)[0]) // 12
    moved = in_key(song, key).transposed(octave * octaves, 0)
    return replace(moved, key_before_voice=song.key if fifths else None, voice_octaves=octaves)


def best_move(song: Song, voice: Range, keeps_key: bool) -> tuple[int, int]:
    """Find the semitones and fifths that bring the most of the melody into range.

    Typed notes count before all others, and then that the hook fits whole. A song that fits
    already stays where it is.
    """
    own = Counter(n.pitch.midi for s in song.sections for n in s.notes if _is_fixed(n, s, song))
    composed = _weights(song.sections, song)
    sung = sorted(own + composed)
    strays = sum(count for midi, count in own.items() if not _is_in(midi, voice))
    if not sung or (keeps_key and own and 2 * strays < own.total()):
        return 0, 0  # a few notes too high are no reason to drop all the others an octave
    stating = song.stating_section
    hook = Counter(n.pitch.midi for n in stating.melody.hook) if stating and stating.melody else {}

    def cost(semitones: int) -> tuple[float, ...]:
        octaves = _OCTAVES if own else (0,)
        strays = min(_outside(composed, semitones + octave, voice) for octave in octaves)
        hook_strays = min(_outside(hook, semitones + octave, voice) for octave in _OCTAVES)
        middle = sum((own or composed).elements()) / (own or composed).total() + semitones
        off_centre = abs(middle - (voice[0].midi + voice[1].midi) / 2)
        awkward = max(0, abs(song.key.moved(semitones).signature) - 3)
        other_key = semitones % 12 != 0
        changes = (semitones != 0, other_key and bool(own))
        last = off_centre + awkward + other_key
        return _outside(own, semitones, voice), hook_strays, strays, *changes, last

    moves = range(PIANO[0] - sung[0], PIANO[-1] - sung[-1] + 1)
    semitones = min((n for n in moves if not (keeps_key and n % 12)), key=cost, default=0)
    return semitones, song.key.moved(semitones).tonic.fifths - song.key.tonic.fifths


def as_voiced(song: Song) -> Song:
    """Give the song as its singer sings it. This is never saved, so the tune stays as it was.

    Typed notes and the hook change only their octave. Other composed notes are brought into range.
    """
    if not (voice := song.voice):
        return song
    if song.players:  # every note is a card
        return song.transposed(12 * song.voice_octaves, 0)
    whole = _weights(song.sections, song)
    octave = min(_OCTAVES, key=lambda shift: _outside(whole, shift, voice))
    return replace(song, sections=tuple(_voiced(s, song, voice, octave) for s in song.sections))


def _voiced(section: SongSection, song: Song, voice: Range, octave: int) -> SongSection:
    """`octave` is the semitones by which the song's composed notes move as a whole."""
    if not section.melody:
        return section
    lift = section.directions.semitones_from(song.key)  # it is written lower than it sounds
    voice = voice[0].transposed(-lift, 0), voice[1].transposed(-lift, 0)
    composed = _weights([section], song)
    shift = min((octave + more for more in _OCTAVES), key=lambda n: _outside(composed, n, voice))
    strays = sum(count for midi, count in composed.items() if not _is_in(midi + octave, voice))
    if 2 * strays <= composed.total():
        shift = octave  # a chorus stays above its verse, at the price of a few notes
    typed_shift = _octave_for([n for n in section.notes if _is_fixed(n, section, song)], voice)

    def moved(note: Note, semitones: int) -> Note:
        semitones = typed_shift if _is_fixed(note, section, song) else semitones
        return note._replace(pitch=note.pitch.transposed(semitones, 0))

    def lead(note: Note) -> Note:
        note = moved(note, shift)
        if _is_fixed(note, section, song) or _is_in(note.pitch.midi, voice):
            return note
        return _nearest(note, section, song, voice)

    def statement(notes: tuple[Note, ...]) -> tuple[Note, ...]:
        pitches = Counter(note.pitch.midi for note in notes)
        best = min((shift + more for more in _OCTAVES), key=lambda n: _outside(pitches, n, voice))
        return tuple(moved(note, best) for note in notes)

    tune = section.melody
    sung = Melody(tune.bars, tuple(map(lead, tune.lead)), tuple(map(statement, tune.statements)))
    return replace(section, melody=sung)


def _octave_for(typed: Sequence[Note], voice: Range) -> int:
    """The semitones that bring a tune which lies mostly outside the voice mostly inside it."""

    def is_mostly_in(shift: int) -> bool:
        return 2 * sum(_is_in(note.pitch.midi + shift, voice) for note in typed) > len(typed)

    sung = Counter(note.pitch.midi for note in typed)
    octaves = (octave for octave in _OCTAVES if all(midi + octave in PIANO for midi in sung))
    shift = min(octaves, key=lambda octave: _outside(sung, octave, voice), default=0)
    return shift if is_mostly_in(shift) and not is_mostly_in(0) else 0


def out_of_range(song: Song, voice: Range) -> list[str]:
    """Say, in one sentence or none, which notes lie outside the voice and where the first is."""
    strays = [
        (section, note)
        for section in song.sections
        for note in section.notes
        if not _is_in(note.pitch.midi + section.directions.semitones_from(song.key), voice)
    ]
    if not strays:
        return []
    section, note = strays[0]
    place = f"{section.place_of(note.start)} of {section.name}"
    pitches = sorted(note.pitch for section in song.sections for note in section.notes)
    return [
        f"The melody goes from {pitches[0]} to {pitches[-1]}, and the voice from {voice[0]} to "
        f"{voice[1]}. The first note outside it is {note.pitch}, in {place}."
    ]


def _is_fixed(note: Note, section: SongSection, song: Song) -> bool:
    """Whether a note was typed, or is a card of Meter Maids."""
    bars = section.bars if song.players else section.own.typed_bars
    return bars > 0 and note.start < section.bar_lines[bars]


def _weights(sections: Iterable[SongSection], song: Song) -> Counter[int]:
    """How much each pitch is sung, by the composed notes."""
    weights: Counter[int] = Counter()
    for section in sections:
        melody = section.melody or Melody(0)
        for notes, weight in ((melody.lead, 1), (melody.hook, _HOOK_COUNTS)):
            for note in notes:
                if not _is_fixed(note, section, song):
                    weights[note.pitch.midi] += weight
    return weights


def _is_in(midi: int, voice: Range) -> bool:
    return voice[0].midi <= midi <= voice[1].midi


def _outside(weights: Mapping[int, int], shift: int, voice: Range) -> int:
    """The semitones by which the notes miss the range, all told."""
    low, high = voice[0].midi - shift, voice[1].midi - shift
    return sum(weight * max(0, low - midi, midi - high) for midi, weight in weights.items())


def _nearest(note: Note, section: SongSection, song: Song, voice: Range) -> Note:
    """On the nearest note of its chord that can be sung, which keeps the line's shape."""
    chord = chord_at(section.chords or (), max(0, note.start + note.length // 2))
    tones = chord.pitch_classes if chord else song.key.pitch_classes
    midi = min(
        range(voice[0].midi, voice[1].midi + 1),
        key=lambda midi: (midi % 12 not in tones, abs(midi - note.pitch.midi)),
    )
    return note._replace(pitch=chord.spell(midi, song.key) if chord else song.key.spell(midi))
