"""The whole band through a whole song."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from generators.arrange.bass import bass, walks
from generators.arrange.comping import comping
from generators.arrange.direction import passages, passes
from generators.arrange.drums import drums, kick
from generators.arrange.lines import answers, second_voice
from generators.arrange.passage import Passage, Playing
from generators.arrange.tuttis import slows_from
from generators.music.meter import EIGHTH, QUARTER
from generators.music.score import Note, Part, Role
from generators.music.song import Song, SongSection
from generators.styles.style import BASS, DRUMS, HOOK, LEAD, Style

_ROLES = {HOOK: Role.HOOK, LEAD: Role.LEAD, BASS: Role.BASS, DRUMS: Role.DRUMS}


class Accompaniment(NamedTuple):
    """What the band plays, in ticks from the start of the song."""

    playing: Playing
    slows_from: int | None = None
    """Where it starts to slow down for the ending, if it does."""


def accompany(song: Song, style: Style) -> Accompaniment:
    """Arrange the band's parts for a song whose sections all have their chords and melody."""
    placed, slowing = [], None
    for (start, section), passage in zip(song.placed(), passages(song, style), strict=True):
        placed.append((start, _with_repeats(_play(passage), section)))
        if (tick := slows_from(passage)) is not None:
            slowing = start + tick
    playing = joined(placed)
    melody = _one_line(note.later(start) for start, s in song.placed() for note in s.notes)
    for name in playing.keys() - _ROLES.keys():
        playing[name] = _clear_of(melody, playing[name])
    return Accompaniment(playing, slowing)


def joined(stretches: Iterable[tuple[int, Mapping[str, Sequence[Note]]]]) -> Playing:
    """Put stretches of playing end to end, each from its own tick."""
    whole: Playing = {}
    for start, playing in stretches:
        for name, notes in playing.items():
            whole.setdefault(name, []).extend([Note(t + start, n, p, v) for t, n, p, v in notes])
    return whole


def parts(playing: Playing, style: Style) -> tuple[Part, ...]:
    """Make the score's parts: Hook, Lead, Bass, Drums and the chord instruments, if they play."""
    sounds = {name: style.sounds[name] for name in _ROLES}
    sounds |= {instrument.name: instrument.sound for instrument in style.instruments}
    return tuple(
        Part(name, _ROLES.get(name, Role.COMPING), sound, tuple(playing[name]))
        for name, sound in sounds.items()
        if playing.get(name)
    )


def _play(passage: Passage) -> Playing:
    kicks = kick(passage, walks(passage))
    playing = {DRUMS: drums(passage, kicks), **comping(passage)}
    if any(groove.bass for groove in passage.style.grooves.values()) and (
        passage.groove.bass or passage.tutti
    ):
        playing[BASS] = bass(passage, kicks)
    harmonist = ""
    if passage.texture.harmony and len(passage.groove.comping) > 1:
        harmonist = list(passage.groove.comping)[-1]
        playing[harmonist] = _instead(playing[harmonist], second_voice(passage))
    if passage.texture.answers and (name := passage.style.answers) not in ("", harmonist):
        playing[name] = _instead(playing.get(name, []), answers(passage))
    return playing


def _instead(notes: list[Note], phrases: Sequence[Sequence[Note]]) -> list[Note]:
    """A part that leaves its chords for each of these phrases, and takes them up after it."""
    for phrase in phrases:
        start, stop = phrase[0].start, phrase[-1].end
        earlier = [
            n if n.end <= start else n._replace(length=start - n.start)
            for n in notes
            if n.end <= start or start - n.start >= min(QUARTER, n.length // 2)
        ]
        resumed = [
            n._replace(start=max(n.start, stop), length=n.end - max(n.start, stop))
            for n in notes
            if n.start >= stop or n.end - stop >= 2 * QUARTER
        ]
        notes = [*earlier, *phrase, *resumed]
    return notes


def _one_line(notes: Iterable[Note]) -> list[Note]:
    """The melody in order. A pickup cuts short a note that is still sounding."""
    line = sorted(notes)
    for index in range(len(line) - 1):
        if line[index].end > line[index + 1].start:
            line[index] = line[index]._replace(length=line[index + 1].start - line[index].start)
    return line


def _clear_of(melody: Sequence[Note], notes: Iterable[Note]) -> list[Note]:
    """The notes, each lifted where the melody comes a minor second or ninth from it.

    The voicings have made room for their own section's tune. This is for the pickup of the next
    section, and for another take of the lead.
    """
    against: dict[int, tuple[list[int], list[int]]] = {}
    for sung in melody:
        for away in (-13, -1, 1, 13):
            starts, ends = against.setdefault(sung.pitch.midi + away, ([], []))
            starts.append(sung.start)
            ends.append(sung.end)
    clear = []
    for note in notes:
        if found := against.get(note.pitch.midi):
            index = bisect_right(found[1], note.start)
            if index < len(found[0]) and (room := found[0][index] - note.start) < note.length:
                if room < EIGHTH:
                    continue
                note = note._replace(length=room)
        clear.append(note)
    return clear


def _with_repeats(printed: Playing, section: SongSection) -> Playing:
    if not section.repeats:
        return printed
    return {
        name: [
            note.later(back)
            for ticks, back, _ in passes(section)
            for note in notes
            if note.start + back in ticks
        ]
        for name, notes in printed.items()
    }
