"""Having the composer write whatever a song's options leave open."""

from contextlib import suppress
from dataclasses import replace

from generators.compose.brief import SongBrief
from generators.compose.options import LENGTH_LEEWAY, SongOptions
from generators.compose.song import fill, outline
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.score import SectionKind
from generators.music.song import Melody, Own, Song, SongSection
from generators.songwriting.sections import (
    as_stored,
    form_of,
    kind_of,
    laid_out,
    name_for,
    typed_bars,
    with_kinds,
)

_SHARES_OF_A_LENGTH = (1, 0.9, 1.1, 0.8, 1.25, 0.7, 0.6, 0.5)
_HOOK_SIZES = (2, 4, 8)


def composed(brief: SongBrief, options: SongOptions) -> Song:
    """Write the song around what was typed and kept."""
    kept, bare = options.kept, _outline(brief, options)
    song = _with_stated_hook(bare, options) if kept.seed or not brief.hook else bare
    song = laid_out(song, options)
    if any(section.chords is None and _is_kept(section) for section in song.sections):
        song = _with_what_came_with_the_melody(song, bare, brief, options)
    song = as_stored(_sung_alike(fill(song, brief, fixed_hook=options.staff_pitches), options))
    if options.takes.get("lead", 1) > 1:
        song = replace(song, sections=tuple(replace(s, first_take=None) for s in song.sections))
        if not options.voice:
            song = _with_what_came_with_the_melody(song, bare, brief, options)
    return song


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
            if abs(sized.seconds / options.length - 1) < LENGTH_LEEWAY:
                return outline(brief, replace(options, form=form_of(sized), tempo=song.tempo))
    return None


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
