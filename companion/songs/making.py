"""From a game's brief and the options to the whole song. Only what is missing is composed."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import blake2b

from generators.compose.brief import Brief, SongBrief, TableBrief
from generators.compose.maids import piece
from generators.compose.options import LONGEST_SONG_SECONDS, SongOptions
from generators.compose.song import fill, outline
from generators.music.errors import CompanionError
from generators.music.form import FormEntry
from generators.music.meter import Meter
from generators.music.score import SectionKind
from generators.music.song import Melody, Own, Song, SongSection
from generators.songwriting.capo import AUTO, easiest_fret
from generators.songwriting.key import key_of
from generators.songwriting.lyrics import underlay
from generators.songwriting.pickups import as_sung
from generators.songwriting.sections import (
    as_stored,
    kind_of,
    laid_out,
    name_for,
    typed_bars,
    with_kinds,
)
from generators.songwriting.voice import best_move, in_its_octave, out_of_range, within_range
from generators.styles.reader import load_style

_LEEWAY = 0.1
"""How far a song may be from its `length` without a word."""
_SHARES_OF_A_LENGTH = (1, 0.9, 1.1, 0.8, 1.25, 0.7, 0.6, 0.5)
_HOOK_SIZES = (2, 4, 8)
_MOST_MISFITS = 10


@dataclass(frozen=True)
class Made:
    song: Song
    options: SongOptions
    """As they were asked for, but in the key that the song came to."""
    notices: tuple[str, ...]


def make(brief: Brief, options: SongOptions) -> Made:
    """Write the song that a brief and these options give, and say what the writer should know."""
    if isinstance(brief, TableBrief):
        song = _piece(brief, options)
    else:
        options = _in_their_octaves(_with_key(options))
        song = _song(brief, options)
    notices = []
    if voice := options.voice:
        song, options = _for_voice(song, options)
        notices += out_of_range(song, voice)
    song = replace(
        song,
        author=options.author,
        voice=options.voice,
        capo=easiest_fret(song) if options.capo == AUTO else options.capo,
        sounds=options.sounds,
        mix=options.mix,
    )
    notices += [*_unused(song, options), *_off_length(song, options), *_misfits(song)]
    return Made(song, options, tuple(notices))


def _with_key(options: SongOptions) -> SongOptions:
    """Typed chords and notes decide a key that nobody named. A voice may yet move it."""
    if options.key:
        return options
    key = key_of(list(options.chords.values()), list(options.melodies.values()))
    return replace(options, key=key, kept=options.kept.marking("key"))


def _in_their_octaves(options: SongOptions) -> SongOptions:
    """Once a song is kept for a voice it moves no more, so a new tune finds its octave alone."""
    if not options.voice or options.voice != options.kept.voice:
        return options
    melodies = {name: in_its_octave(tune, options.voice) for name, tune in options.melodies.items()}
    return replace(options, melodies=melodies)


def _song(brief: SongBrief, options: SongOptions) -> Song:
    kept, bare = options.kept, _outline(brief, options)
    song = _with_stated_hook(bare, options) if kept.seed or not brief.hook else bare
    song = _checked(laid_out(song, options))
    if any(section.chords is None and _is_kept(section) for section in song.sections):
        song = _with_what_came_with_the_melody(song, bare, brief, options)
    song = as_stored(_sung_alike(fill(song, brief, fixed_hook=options.staff_pitches), options))
    if options.takes.get("lead", 1) > 1:
        song = replace(song, sections=tuple(replace(s, first_take=None) for s in song.sections))
        if not options.voice:
            song = _with_what_came_with_the_melody(song, bare, brief, options)
    # The band's choices hang on these two, so they are stored, and outlast a change of hook.
    seed = kept.seed or blake2b(song.seed.encode(), digest_size=4).hexdigest()
    has_home = kept.home_key and kept.home_key.mode is song.key.mode
    return replace(song, seed=seed, home_key=kept.home_key if has_home else song.home_key)


def _outline(brief: SongBrief, options: SongOptions) -> Song:
    """The form has a place for all that was typed."""
    typed = typed_bars(options)
    song = outline(brief, replace(options, least_bars=typed))
    if options.form:
        return song
    if options.length and options.kept.made_way == {"form"}:
        song = _in_kept_sizes(brief, replace(options, least_bars=typed)) or song
    wanted = [*typed, *map(kind_of, () if options.length else options.lyrics)]
    form = with_kinds(song.sections, wanted)
    return outline(brief, replace(options, form=form, tempo=song.tempo)) if form else song


def _in_kept_sizes(brief: SongBrief, options: SongOptions) -> Song | None:
    """A kept song meets another length with other sections, before any is cut or drawn out."""
    assert options.length
    whole = replace(options, kept=replace(options.kept, made_way=frozenset()))
    for share in _SHARES_OF_A_LENGTH:
        with suppress(CompanionError):
            song = outline(brief, replace(options, length=options.length * share))
            sized = laid_out(song, whole)
            if abs(sized.seconds / options.length - 1) < _LEEWAY:
                return outline(brief, replace(options, form=form_of(sized), tempo=song.tempo))
    return None


def _piece(brief: TableBrief, options: SongOptions) -> Song:
    """The verses are the cards. The form, and the tunes of the other sections, are open."""
    song = piece.compose(brief, replace(options, length=None) if options.form else options)
    for name in options.melodies:
        if kind_of(name) not in (SectionKind.TRADE, SectionKind.SOLO, SectionKind.OUTRO):
            raise CompanionError(
                f"A Meter Maids piece takes no {name}-melody: its tunes are the cards. "
                "Those of the trade, the solo and the outro are yours to set."
            )
    if options.form:
        song = replace(song, sections=tuple(piece.section_for(song, e) for e in options.form))
    return _checked(laid_out(song, replace(options, chords={})))


def _checked(song: Song) -> Song:
    if song.seconds > LONGEST_SONG_SECONDS * (1 + _LEEWAY):
        raise CompanionError(
            "This song would last over 60 minutes. "
            "Type fewer bars of form, chords or melody, or choose a quicker tempo."
        )
    return song


def _with_stated_hook(song: Song, options: SongOptions) -> Song:
    """A new section states the hook as the stored ones do."""
    names = sorted(options.melodies, key=lambda name: kind_of(name) is not SectionKind.CHORUS)
    notes = next((s for name in names for s in options.melodies[name].statements), ())
    own = song.hook.notes if song.hook else ()
    if not notes or _shape(Melody(1, notes), song.meter) == _shape(Melody(1, own), song.meter):
        return song
    bar = song.meter.ticks()
    first_line = (notes[0].start + bar // 2 - 1) // bar * bar  # a late start is a pickup
    notes = tuple(note.later(-first_line) for note in notes)
    bars = next((size for size in _HOOK_SIZES if size * bar >= notes[-1].end), None)
    return replace(song, hook=Melody(bars, statements=(notes,))) if bars else song


def _shape(melody: Melody, meter: Meter) -> list[tuple[int, int, int]]:
    return [(n.start % meter.ticks(), n.length, n.pitch.midi % 12) for n in melody.notes]


def _sung_alike(song: Song, options: SongOptions) -> Song:
    """Sections that start with the same typed tune, over the same chords, end alike too."""
    first: dict[object, SongSection] = {}

    def alike(section: SongSection) -> SongSection:
        name = name_for(options.melodies, section) if Own.MELODY in section.own else None
        model = first.setdefault((name or section.id, section.meters, section.chords), section)
        return replace(section, melody=model.melody, first_take=model.first_take)

    return replace(song, sections=tuple(map(alike, song.sections)))


def _is_kept(section: SongSection) -> bool:
    return section.melody is not None and Own.MELODY not in section.own


def _with_what_came_with_the_melody(
    song: Song, bare: Song, brief: SongBrief, options: SongOptions
) -> Song:
    """Where the composer would write a kept melody again, it knows what went with it: its chords,
    and the lead's first take, to which the band plays under any other."""
    opened = tuple(replace(s, melody=None) if _is_kept(s) else s for s in song.sections)
    again = fill(replace(bare, sections=opened), brief, fixed_hook=options.staff_pitches)
    pairs = zip(song.sections, as_stored(again).sections, strict=True)
    return replace(song, sections=tuple(new if new.melody == s.melody else s for s, new in pairs))


def _for_voice(song: Song, options: SongOptions) -> tuple[Song, SongOptions]:
    assert options.voice
    kept = options.kept
    is_free = options.key is None or ("key" in kept.headers and options.voice != kept.voice)
    if options.voice == kept.voice and options.key == kept.key and not song.players:
        return as_stored(within_range(song, options.voice)), options
    if song.players:  # every note is a card
        sections = tuple(replace(s, typed_bars=s.bars) for s in song.sections)
        move = best_move(replace(song, sections=sections), options.voice, keeps_key=not is_free)
        return song.transposed(*move), options.transposed(*move)
    move = best_move(song, options.voice, keeps_key=not is_free or options.staff_pitches)
    return as_stored(within_range(song.transposed(*move), options.voice)), options.transposed(*move)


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
    if options.length and abs(song.seconds / options.length - 1) > _LEEWAY:
        minutes, seconds = divmod(round(song.seconds), 60)
        yield (
            f"The length gives way: the song lasts {minutes}:{seconds:02}, "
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


def form_of(song: Song) -> tuple[FormEntry, ...]:
    """Give the song's form, with every section's bars."""
    return tuple(FormEntry(s.kind, s.number, s.bars) for s in song.sections)


def usual_meter(brief: Brief, style: str | None) -> Meter:
    """Give the meter that a typed melody is read in, where the writer names none."""
    if isinstance(brief, TableBrief):
        return piece.compose(brief, SongOptions()).meter
    return load_style(style).meter if style else Meter()
