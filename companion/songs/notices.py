"""What a writer should be told about their song."""

from collections.abc import Iterator

from companion.songs.options import SongFlags
from companion.songs.remedies import Remedy, SongNotice, key_remedy
from companion.songs.words import misfit_notices
from generators.compose.options import LENGTH_LEEWAY, PART_NAMES
from generators.harmony.fit import LONG_NOTE, can_hold
from generators.music.chords import chord_at
from generators.music.directions import NO_DIRECTIONS
from generators.music.meter import QUARTER
from generators.music.score import SectionKind
from generators.music.song import Song, SongSection
from generators.music.times import clock_time
from generators.songwriting.voice import best_move, out_of_range


def song_notices(written: Song, performed: Song) -> list[str]:
    """List what is out of the voice's range, unused, clashing, off its length or short of notes."""
    notices = [
        *_unused_lines(written),
        *_clashes(performed),
        *_off_length(written),
        *misfit_notices(performed),
    ]
    if not written.voice:
        return notices
    return [
        *_bent_for_the_voice(written, performed),
        *out_of_range(performed, written.voice),
        *notices,
    ]


def take_notices(song: Song, flags: SongFlags) -> Iterator[str]:
    """Say what a take has left as it was, because it is the writer's or is not there."""
    for name in flags.takes:
        if name not in PART_NAMES and not any(section.is_called(name) for section in song.sections):
            yield f"The song has no {name}, so another take of it changes nothing."
    is_all = flags.take or "lead" in flags.takes
    staying = {
        section.name
        for section in song.sections
        if (is_all and _is_locked(song, section))
        or (any(map(section.is_called, flags.takes)) and _is_typed(section))
    }
    names = [name for name in dict.fromkeys(s.name for s in song.sections) if name in staying]
    if names:
        yield (
            f"What is yours stays in {', '.join(names)}. To have that composed anew too, "
            "open its lock in the app, or delete its line from the record."
        )


def _is_locked(song: Song, section: SongSection) -> bool:
    return song.locks_chords(section) or song.locked_bars(section) > 0


def _is_typed(section: SongSection) -> bool:
    return bool(section.own.typed_chords or section.own.typed_bars)


def _bent_for_the_voice(written: Song, sung: Song) -> Iterator[str]:
    """Tell of notes that had to change in a key that was named, where another would spare some."""
    assert written.voice
    bent = 0
    for old, new in zip(written.sections, sung.sections, strict=True):
        pairs = zip(old.notes, new.notes, strict=True)
        bent += sum(bool((was.pitch.midi - now.pitch.midi) % 12) for was, now in pairs)
    if not bent or written.key_before_voice:
        return
    if fifths := best_move(written, written.voice, keeps_key=False)[1]:
        better = written.key.transposed(fifths)
        yield SongNotice(
            f"To fit the voice in {written.key}, {bent} of the melody's notes had to change. "
            f"It lies better in {better}.",
            remedy=key_remedy(f"Move to {better}", better),
        )


def _unused_lines(song: Song) -> Iterator[str]:
    for section in song.spare:
        name = section.id if song.of_kind(section.kind) else section.kind_name
        things = {
            "chords": section.own.typed_chords,
            "melody": section.own.typed_bars,
            "lyrics": section.lyrics,
        }
        headers = [f"{name}-{thing}" for thing, has in things.items() if has]
        if section.directions != NO_DIRECTIONS:
            headers.append(f"What is asked of the band in {name}")
        missing = name.replace("-", " ")
        plain = f"The song has no {missing} now. What you wrote for it is put aside."
        last = len(song.sections) - (song.sections[-1].kind is SectionKind.OUTRO)
        adding: dict[str, str | int] = {"place": last, "kind": section.kind_name}
        remedy = Remedy(f"Add the next {section.kind_name}", "add_section", adding)
        for header in headers:
            yield SongNotice(f"{header} is not used: the form has no {missing}.", plain, remedy)


def _clashes(song: Song) -> Iterator[str]:
    """Tell of composed notes that are held against chords typed since, once for each kind."""
    told: set[SectionKind] = set()
    for section in song.sections:
        if not section.own.typed_chords or section.kind in told:
            continue
        first = section.bar_lines[section.own.typed_bars] if section.own.typed_bars else 0
        for note in section.notes:
            chord = chord_at(section.chords or (), note.start + note.length // 2)
            if note.start < first - QUARTER or not chord or can_hold(chord, note.pitch.midi):
                continue
            is_foreign = note.pitch.name not in chord.scale(song.key)
            if note.length >= LONG_NOTE or (is_foreign and note.length >= QUARTER):
                told.add(section.kind)
                clash = (
                    f"In {section.name}, {section.place_of(note.start)}, the melody holds "
                    f"{note.pitch.name} over {chord}. Change one of the two"
                )
                retake = Remedy("Another take", "another_take", {"name": section.kind_name})
                yield SongNotice(
                    f"{clash}, or ask for another take of the {section.kind_name}, whose melody "
                    "will suit your chords.",
                    f"{clash}." if section.lyrics else "",
                    None if section.lyrics else retake,
                )
                break


def _off_length(song: Song) -> Iterator[str]:
    if song.length and abs(song.seconds / song.length - 1) > LENGTH_LEEWAY:
        way = "longer" if song.seconds > song.length else "shorter"
        yield SongNotice(
            f"The length gives way: the song is {way} than {clock_time(song.length)}, "
            "so that its sections, and all that is yours in them, are played whole.",
            remedy=Remedy("That is fine", "set_option", {"name": "length", "value": ""}),
        )
