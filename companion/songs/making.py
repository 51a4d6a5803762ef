"""From a game's brief and the options to the whole song. Only what is missing is composed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from hashlib import blake2b

from generators.compose import defaults
from generators.compose.brief import Brief, SongBrief, TableBrief
from generators.compose.options import LENGTH_LEEWAY, SongOptions
from generators.music.errors import CompanionError
from generators.music.form import numbered
from generators.music.meter import METERS, Meter
from generators.music.score import SectionKind
from generators.music.song import Song, SongSection
from generators.music.typed_text import clock_time
from generators.songwriting.capo import AUTO, easiest_fret
from generators.songwriting.key import key_of
from generators.songwriting.lyrics import underlay
from generators.songwriting.pickups import as_sung
from generators.songwriting.sections import (
    as_stored,
    kind_of,
    laid_out,
)
from generators.songwriting.voice import Range, best_move, in_its_octave, out_of_range, within_range
from generators.styles.reader import load_style

_MOST_MISFITS = 10


@dataclass(frozen=True)
class MadeSong:
    song: Song
    options: SongOptions
    """As they were asked for, but in the key that the song came to."""
    notices: tuple[str, ...]


def make(brief: Brief, options: SongOptions) -> MadeSong:
    """Write the song that a brief and these options give, and say what the writer should know."""
    if isinstance(brief, TableBrief):
        song = _piece(brief, options)
    else:
        options = _with_key(options)
        if options.voice == options.kept.voice:  # the song moves no more, so a new tune does
            options = _in_their_octaves(options)
        song = _song(brief, options)
    notices: list[str] = []
    if voice := options.voice:
        before, asked = song, options
        song, options = _for_voice(brief, song, options)
        notices += _moved(before, song, asked)
        notices += [*_bent(before, song, voice), *out_of_range(song, voice)]
    song = replace(
        song,
        author=options.author,
        voice=options.voice,
        capo=easiest_fret(song) if options.capo == AUTO else options.capo,
        sounds=options.sounds,
        mix=options.mix,
    )
    notices += [*_unused(song, options), *_off_length(song, options), *_misfits(song)]
    return MadeSong(song, options, tuple(notices))


def _with_key(options: SongOptions) -> SongOptions:
    """Typed chords and notes decide a key that nobody named. A voice may yet move it."""
    if options.key:
        return options
    key = key_of(list(options.chords.values()), list(options.melodies.values()))
    return replace(options, key=key, kept=options.kept.marking("key"))


def _in_their_octaves(options: SongOptions, move: tuple[int, int] = (0, 0)) -> SongOptions:
    """Each tune in the octave in which the voice can sing it, once the song has made this move."""
    if not (voice := options.voice):
        return options
    melodies = {
        name: in_its_octave(tune.transposed(*move), voice).transposed(-move[0], -move[1])
        for name, tune in options.melodies.items()
    }
    return replace(options, melodies=melodies)


def _song(brief: SongBrief, options: SongOptions) -> Song:
    if not (song := _whole(brief, options)):
        from companion.songs.composing import composed  # slow to load

        song = composed(brief, options)
    # The band's choices hang on these two, so they are stored, and outlast a change of hook.
    kept = options.kept
    seed = kept.seed or blake2b(song.seed.encode(), digest_size=4).hexdigest()
    has_home = kept.home_key and kept.home_key.mode is song.key.mode
    return replace(song, seed=seed, home_key=kept.home_key if has_home else song.home_key)


def _whole(brief: SongBrief, options: SongOptions) -> Song | None:
    """The song, if the options leave nothing for the composer."""
    key, meter, form = options.key, options.meter, options.form
    is_settled = form and all(entry.bars for entry in form) and options.takes.get("lead", 1) == 1
    if not (is_settled and options.style and options.tempo and key and meter and meter in METERS):
        return None
    blanks = tuple(
        SongSection(
            e.kind, e.number, (meter,), theme=defaults.section_theme(brief, e.kind, count.number)
        )
        for e, count in zip(form, numbered((entry.kind, None) for entry in form), strict=True)
    )
    song = Song(
        brief.title,
        key,
        options.tempo,
        meter,
        options.style,
        blanks,
        seed=defaults.song_seed(brief).path,
        take=options.take,
        takes=options.takes,
        straight=options.straight,
        home_key=key if options.staff_pitches else defaults.key(brief, key.mode),
    )
    load_style(song.style)  # a missing one is told of with its line
    song = laid_out(song, options)
    is_whole = all(s.chords and s.melody and s.melody.bars == s.bars for s in song.sections)
    return as_stored(song) if is_whole else None


def _piece(brief: TableBrief, options: SongOptions) -> Song:
    """The verses are the cards. The form, and the tunes of the other sections, are open."""
    from generators.compose.maids import piece  # slow to load

    song = piece.compose(brief, replace(options, length=None) if options.form else options)
    for name in options.melodies:
        if kind_of(name) not in (SectionKind.TRADE, SectionKind.SOLO, SectionKind.OUTRO):
            raise CompanionError(
                f"A Meter Maids piece takes no {name}-melody: its tunes are the cards. "
                "Those of the trade, the solo and the outro are yours to set."
            )
    if options.form:
        song = replace(song, sections=tuple(piece.section_for(song, e) for e in options.form))
    return laid_out(song, replace(options, chords={}))


def _for_voice(brief: Brief, song: Song, options: SongOptions) -> tuple[Song, SongOptions]:
    voice, kept = options.voice, options.kept
    assert voice
    is_free = options.key is None or ("key" in kept.headers and voice != kept.voice)
    if voice == kept.voice and options.key == kept.key and not song.players:
        pairs = zip(song.sections, within_range(song, voice).sections, strict=True)
        sections = tuple(old if _is_kept(old, options) else new for old, new in pairs)
        return as_stored(replace(song, sections=sections)), options
    if isinstance(brief, TableBrief):  # every note is a card
        sections = tuple(replace(s, typed_bars=s.bars) for s in song.sections)
        move = best_move(replace(song, sections=sections), voice, keeps_key=not is_free)
        return song.transposed(*move), options.transposed(*move)
    move = best_move(song, voice, keeps_key=not is_free or options.staff_pitches)
    if (settled := _in_their_octaves(options, move)) != options:  # as they will be once it is kept
        song, options = _song(brief, settled), settled
    return as_stored(within_range(song.transposed(*move), voice)), options.transposed(*move)


def _is_kept(section: SongSection, options: SongOptions) -> bool:
    """Such a melody was fitted before, and may begin with the writer's notes out of range."""
    tune = options.melodies.get(section.id)
    return bool(tune and tune.bars == section.bars and options.takes.get("lead", 1) == 1)


def _moved(before: Song, after: Song, options: SongOptions) -> Iterator[str]:
    """Of chords or notes that the writer typed in one key and will hear in another."""
    typed = [f"{n}-chords" for n in options.chords] + [f"{n}-melody" for n in options.melodies]
    if before.key != after.key and any(map(options.kept.is_own, typed)):
        yield (
            f"The song moves from {before.key} to {after.key} to fit the voice, and what you typed "
            "moves with it. To stay, name the key too."
        )


def _bent(before: Song, after: Song, voice: Range) -> Iterator[str]:
    """Of notes that had to change in a key that was named, where another key would spare some."""
    pairs = (
        zip(a.notes, b.notes, strict=True)
        for a, b in zip(before.sections, after.sections, strict=True)
    )
    bent = sum(old.pitch.name != new.pitch.name for notes in pairs for old, new in notes)
    if (
        before.key == after.key
        and bent
        and (fifths := best_move(before, voice, keeps_key=False)[1])
    ):
        yield (
            f"To fit the voice in {after.key}, {bent} of the melody's notes had to change. "
            f"It lies better in {after.key.transposed(fifths)}."
        )


def _unused(song: Song, options: SongOptions) -> Iterator[str]:
    """What the writer typed for a section that does not have it."""
    things = {"chords": options.chords, "melody": options.melodies, "lyrics": options.lyrics}
    for thing, given in things.items():
        for name in given:
            header = f"{name}-{thing}"
            if not options.kept.is_own(header):
                continue
            meant = [s for s in song.sections if name in (s.id, s.kind.value.lower())]
            if not meant:
                yield f"{header} is not used: the form has no {name.replace('-', ' ')}."
            apart = dict.fromkeys(f"{s.id}-{thing}" for s in meant if s.id != name)
            for other in (other for other in apart if other in options.kept.headers):
                yield f"{other} was kept apart from {header}. Delete it to hear yours there too."


def _off_length(song: Song, options: SongOptions) -> Iterator[str]:
    if options.length and abs(song.seconds / options.length - 1) > LENGTH_LEEWAY:
        yield (
            f"The length gives way: the song lasts {clock_time(int(song.seconds))}, "
            "so that the form, chords and melody that you gave are played whole."
        )


def _misfits(song: Song) -> list[str]:
    if not any(section.lyrics for section in song.sections):
        return []
    found: dict[tuple[SectionKind, str], str] = {}  # a chorus's are told once
    for section in as_sung(song).sections:
        for misfit in underlay(section).misfits:
            found.setdefault((section.kind, misfit.removeprefix(section.name)), misfit)
    misfits = list(found.values())
    more = [f"In {len(misfits) - _MOST_MISFITS} more places, the words and the notes differ."]
    return misfits[:_MOST_MISFITS] + more * (len(misfits) > _MOST_MISFITS)


def usual_meter(brief: Brief, style: str | None) -> Meter:
    """Give the meter that a typed melody is read in, where the writer names none."""
    if isinstance(brief, TableBrief):
        return _piece(brief, SongOptions()).meter
    return load_style(style).meter if style else Meter()
