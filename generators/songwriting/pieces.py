"""A Meter Maids piece as a song. Its verses are the cards, so it is always made from the table.

The writer has its settings, its form, its words, the vamp's chords and the tunes around the verses.
"""

from dataclasses import replace

from generators.compose.brief import TableBrief
from generators.compose.maids.piece import compose, section_for
from generators.compose.maids.plan import VAMP
from generators.compose.options import SongOptions
from generators.music.chart import Chart, cycled
from generators.music.directions import NO_DIRECTIONS
from generators.music.errors import CompanionError
from generators.music.form import Form, FormEntry, kind_of
from generators.music.score import SectionKind
from generators.music.song import Song, SongSection
from generators.songwriting.layout import laid_out, options_of

_VAMP_LOOP = 4
_OPEN_TUNES = (SectionKind.TRADE, SectionKind.SOLO, SectionKind.OUTRO)
_SIZED_BY_CARDS = (SectionKind.VERSE, SectionKind.OUTRO)


def piece(brief: TableBrief, options: SongOptions) -> Song:
    """Make the piece of a table, with all that the options give."""
    song = compose(brief, replace(options, length=None) if options.form else options)
    for name in options.melodies:
        if kind_of(name) not in _OPEN_TUNES:
            raise CompanionError(
                f"A Meter Maids piece takes no {name}-melody: its tunes are the cards. "
                "Those of the trade, the solo and the outro are yours to set."
            )
    solo = song.of_kind(SectionKind.SOLO)[:1]
    vamp = options.chords.get(VAMP) or (_loop(solo[0].chart) if solo else ())
    if options.form:
        song = replace(song, sections=tuple(section_for(song, entry) for entry in options.form))
    song = laid_out(song, replace(options, chords={}))
    is_typed = VAMP in options.chords and f"{VAMP}-chords" not in options.composed

    def marked(section: SongSection) -> SongSection:
        is_vamp = section.kind is SectionKind.SOLO
        return replace(section, own=replace(section.own, typed_chords=is_vamp and is_typed))

    return replace(song.changed(marked), vamp=vamp)


def following_the_cards(song: Song, brief: TableBrief) -> Song:
    """Make a piece again after an edit, around what the writer has in it."""
    sections = (*song.sections, *song.spare)
    chords = {s.id: s.chart for s in sections if s.own.typed_chords and s.kind_name != VAMP}
    solos = song.of_kind(SectionKind.SOLO)
    edited = [solo for solo in solos if solo.chart != cycled(song.vamp, solo.bars)]
    if not edited:
        chords |= {VAMP: song.vamp} if song.vamp else {}
    elif edited[0].chords:
        chords[VAMP] = _loop(edited[0].chart)
    options = replace(
        options_of(song),
        form=own_form(song),
        chords=chords,
        melodies={
            s.id: s.melody.within(s.meters[: s.own.typed_bars])
            for s in sections
            if s.melody and s.own.typed_bars
        },
        lyrics={s.id: s.lyrics for s in sections if s.lyrics},
        directions={s.id: s.directions for s in sections if s.directions != NO_DIRECTIONS},
        composed={} if any(s.own.typed_chords for s in solos) else {f"{VAMP}-chords": 0},
    )
    new = piece(brief, options)
    return replace(
        song,
        sections=new.sections,
        spare=new.spare,
        meter=new.meter,
        vamp=new.vamp,
        players=new.players,
        home_key=new.home_key,
    )


def own_form(song: Song) -> Form:
    """Give a piece's form if the writer chose it, without the bars that the cards decide."""
    if "form" not in song.chosen:
        return ()
    return tuple(
        FormEntry(s.kind, s.number, None if s.kind in _SIZED_BY_CARDS else s.bars)
        for s in song.sections
    )


def _loop(chart: Chart) -> Chart:
    """The bars that a vamp goes round."""
    sizes = range(_VAMP_LOOP, len(chart), _VAMP_LOOP)
    return next((chart[:n] for n in sizes if cycled(chart[:n], len(chart)) == chart), chart)
