"""Having the composer write what a song lacks: at first, after an edit, and for another take."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from hashlib import blake2b

from generators.analysis.key.typed import key_of
from generators.compose import defaults
from generators.compose.brief import Brief, SongBrief, TableBrief
from generators.compose.options import LENGTH_LEEWAY, LONGEST_SONG_SECONDS, SongOptions
from generators.compose.song import fill, outline
from generators.music.errors import CompanionError
from generators.music.form import FormEntry, has_number, kind_of
from generators.music.meter import Meter
from generators.music.score import SectionKind
from generators.music.song import Melody, Song, SongSection
from generators.songwriting import pieces
from generators.songwriting.fitting.sections import set_to_words
from generators.songwriting.layout import laid_out, options_of, typed_sizes, with_kinds
from generators.songwriting.performing import plainly_written

CHOICES = ("style", "key", "tempo", "meter", "form")
"""What the game decides, unless the writer does."""
_HOOK_SIZES = (2, 4, 8)


def drafted(brief: Brief, options: SongOptions) -> Song:
    """Lay out a song with all that the options give. `completed` composes the rest."""
    chosen = (name for name in CHOICES if getattr(options, name) and name not in options.composed)
    if isinstance(brief, TableBrief):
        song = pieces.piece(brief, options)
    else:
        key = options.key or key_of([*options.chords.values()], [*options.melodies.values()])
        song = replace(laid_out(_outline(brief, replace(options, key=key)), options), seed="")
    return replace(
        song,
        hook=None,
        length=options.length,
        humanize=options.humanize,
        staff_pitches=options.staff_pitches,
        chosen=frozenset(chosen),
        author=options.author,
        capo=options.capo,
        sounds=options.sounds,
        mix=options.mix,
    )


def completed(song: Song, brief: Brief) -> Song:
    """Compose the chords and the bars of melody that a song lacks, and nothing else."""
    if song.seconds > LONGEST_SONG_SECONDS * (1 + LENGTH_LEEWAY):
        raise CompanionError(
            "This song would last over 60 minutes. "
            "Type fewer bars of form, chords or melody, or choose a quicker tempo."
        )
    if isinstance(brief, TableBrief):
        return pieces.following_the_cards(song, brief)
    song = replace(song, spare=tuple(filter(song.is_worth_keeping, song.spare)))
    song = _with_themes(song, brief)
    if not all(section.is_whole for section in song.sections):
        # The composer works in the octave of the game, whoever sings.
        semitones = 12 * song.voice_octaves
        song = _with_gaps_composed(song.transposed(-semitones, 0), brief).transposed(semitones, 0)
    # The band's choices hang on this seed, so it is stored, and outlasts a change of hook.
    seed = blake2b(defaults.song_seed(brief).path.encode(), digest_size=4).hexdigest()
    return replace(song, seed=song.seed or seed)


def retaken(song: Song, brief: Brief, take: int | None, takes: Mapping[str, int]) -> Song:
    """Compose anew the whole song, if `take` is given, and the sections and parts in `takes`.

    What is the writer's stays. A section that is named gives up the take chosen for it before,
    and its words get another setting.
    """
    named = [s for s in song.sections if any(map(s.is_called, takes))]
    for name in takes:
        if has_number(name) and not any(section.id == name for section in named):
            raise CompanionError(f"The song has no {name.replace('-', ' ')} for another take of.")
    other_takes = {
        name: number
        for name, number in song.takes.items()
        if name not in takes and not (take and _is_unlocked(song, name))
    }
    unchosen = replace(song, takes=other_takes)

    def cleared(section: SongSection) -> SongSection:
        if section in named:
            wordless = _without_composed(replace(section, lyrics=()), unchosen)
            return _locked_again(replace(wordless, lyrics=section.lyrics))
        if take:
            return _without_composed(section, unchosen)
        return _without_composed(section, song, keeps_chords=True) if "lead" in takes else section

    sections = tuple(map(cleared, song.sections))
    song = replace(unchosen, sections=sections, take=take or song.take)
    if take and isinstance(brief, SongBrief):
        song = _in_its_usual_form(song, brief)
    return completed(replace(song, takes={**other_takes, **takes}), brief)


def _is_unlocked(song: Song, name: str) -> bool:
    """Whether the writer has opened the locks of all that was chosen under this name."""
    owns = [section.own for section in song.sections if section.is_called(name)]
    return bool(owns) and all(False in (own.chords_locked, own.melody_locked) for own in owns)


def _without_composed(section: SongSection, song: Song, keeps_chords: bool = False) -> SongSection:
    """Take out the chords and the bars of melody that are not the writer's."""
    bars = song.locked_bars(section)
    if not song.can_compose(section):
        return section
    return replace(
        section,
        chords=section.chords if keeps_chords or song.locks_chords(section) else None,
        melody=section.melody.within(section.meters[:bars]) if section.melody and bars else None,
        original=section.original if bars == section.bars else None,
    )


def _locked_again(section: SongSection) -> SongSection:
    """Close any lock that was opened, since the writer has now chosen this take."""
    own = section.own
    own = replace(
        own, chords_locked=own.chords_locked or None, melody_locked=own.melody_locked or None
    )
    return replace(section, own=own)


def _in_its_usual_form(song: Song, brief: SongBrief) -> Song:
    """Give the tempo, sections and bars of the style now in force, where the writer has no say."""
    is_placed = any(map(song.is_writers, song.sections))
    options = options_of(song)
    if "tempo" not in song.chosen and not (song.length and is_placed):
        options = replace(options, tempo=None)
    if "form" in song.chosen or is_placed:
        form = tuple(FormEntry(section.kind, section.number) for section in song.sections)
        options = replace(options, form=form)
    usual = outline(brief, options)
    song = replace(song, tempo=usual.tempo, home_key=usual.home_key)
    if not options.form:
        return replace(song, sections=usual.sections)
    if "form" in song.chosen or song.length:
        return song
    pairs = zip(song.sections, usual.sections, strict=True)
    sized = (old if song.is_writers(old) else replace(old, meters=new.meters) for old, new in pairs)
    return replace(song, sections=tuple(sized))


def _outline(brief: SongBrief, options: SongOptions) -> Song:
    """Outline a form that has a place for all that was typed."""
    typed = typed_sizes(options)
    song = outline(brief, replace(options, least_bars=typed))
    if options.form:
        return song
    wanted = [*typed, *map(kind_of, () if options.length else options.lyrics)]
    form = with_kinds(song.sections, wanted)
    return outline(brief, replace(options, form=form, tempo=song.tempo)) if form else song


def _with_themes(song: Song, brief: SongBrief) -> Song:
    seen: Counter[SectionKind] = Counter()
    sections = []
    for section in song.sections:
        seen[section.kind] += 1
        theme = defaults.section_theme(brief, section.kind, seen[section.kind])
        sections.append(section if section.theme == theme else replace(section, theme=theme))
    return replace(song, sections=tuple(sections))


def _with_gaps_composed(song: Song, brief: SongBrief) -> Song:
    bare = outline(brief, replace(options_of(song), length=None))
    hook = bare.hook
    if song.seed or not brief.hook:  # a new section states the hook as the written ones do
        hook = _hook_to_state(song, hook)
    draft = replace(song, hook=hook, seed=bare.seed, home_key=bare.home_key)
    if any(map(_lacks_only_chords, song.sections)):
        draft = _with_their_first_chords(draft, replace(draft, hook=bare.hook), brief)
    filled = fill(draft, brief, fixed_hook=song.staff_pitches)
    # Sections that start with the same typed tune, over the same chords, end alike too.
    first: dict[object, Melody | None] = {}
    sections = []
    for old, new in zip(song.sections, filled.sections, strict=True):
        given = (old.kind, old.melody) if old.own.typed_bars else old.id
        melody = first.setdefault((given, new.meters, new.chords), new.melody)
        sung = replace(new, melody=melody)
        sections.append(old if old.is_whole else plainly_written(sung, song.key))
    tuneless = [section.id for section in song.sections if section.melody is None]
    return set_to_words(replace(song, sections=tuple(sections)), tuneless)


def _hook_to_state(song: Song, own: Melody | None) -> Melody | None:
    """Give the hook for new sections: the song's, if it differs from the composer's `own`."""
    notes = song.stated_hook
    if not notes or _shape(Melody(1, notes), song.meter) == _shape(own or Melody(1), song.meter):
        return own
    bar = song.meter.ticks()
    first_line = (notes[0].start + bar // 2 - 1) // bar * bar  # a late start is a pickup
    notes = tuple(note.later(-first_line) for note in notes)
    bars = next((size for size in _HOOK_SIZES if size * bar >= notes[-1].end), None)
    return Melody(bars, statements=(notes,)) if bars else own


def _shape(melody: Melody, meter: Meter) -> list[tuple[int, int, int]]:
    return [(n.start % meter.ticks(), n.length, n.pitch.midi % 12) for n in melody.notes]


def _lacks_only_chords(section: SongSection) -> bool:
    return section.chords is None and section.melody is not None and not section.own.typed_bars


def _with_their_first_chords(song: Song, bare: Song, brief: SongBrief) -> Song:
    """Where the composer would write a section's melody again, give it the chords that it had."""
    opened = tuple(replace(s, melody=None) if _lacks_only_chords(s) else s for s in song.sections)
    again = fill(replace(bare, sections=opened), brief, fixed_hook=song.staff_pitches)
    sections = []
    for old, new in zip(song.sections, again.sections, strict=True):
        is_same = _lacks_only_chords(old) and plainly_written(new, song.key).melody == old.melody
        sections.append(replace(old, chords=new.chords) if is_same else old)
    return replace(song, sections=tuple(sections))
