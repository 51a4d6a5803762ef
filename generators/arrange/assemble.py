"""From a song to its score: the melody, the band, and what the player is told of each section."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from generators.arrange.advice import advice, direction_words
from generators.arrange.band import Band, joined
from generators.arrange.bar import Playing
from generators.arrange.directed import CACHED_SECTIONS, DirectedSection
from generators.arrange.mixing import band_parts, mixed
from generators.arrange.placing import Placing, placings
from generators.arrange.transposing import later_chords
from generators.music.chords import ChordChange, chord_at
from generators.music.directions import NO_DIRECTIONS
from generators.music.errors import CompanionError
from generators.music.meter import QUARTER
from generators.music.score import (
    STRAIGHT,
    Advice,
    Note,
    Part,
    Repeat,
    Role,
    Score,
    Section,
    SectionKind,
    Sound,
    Syllable,
)
from generators.music.song import Melody, Song, SongSection
from generators.music.sounds import program_of
from generators.seeds import Seed
from generators.songwriting.lyrics import plain_line, underlay
from generators.songwriting.pickups import lead_in, pickup_ticks
from generators.styles.reader import load_style
from generators.styles.style import HARMONY, HOOK, LEAD, Style

_TRADED_BARS = 2
_HARMONY_SOUND = Sound(program_of("voice oohs"), volume=92, pan=76, reverb=60)
BANDS_ROLES = (Role.BASS, Role.DRUMS, Role.COMPING)


def assemble(song: Song) -> Score:
    """Arrange a song, all of whose sections have their chords and melody, for its style's band."""
    band = Band(song)
    score = _score(song, band.style, band.placings, band.whole_song())
    return replace(score, slows_from=band.slows_from)


def hook_alone(song: Song) -> Score:
    """The game's own notes without the band: one statement of the hook, or the players' claims."""
    if song.players:
        if not (verses := song.of_kind(SectionKind.VERSE)):
            raise CompanionError(
                "Nothing is claimed yet. Claim a measure or a chord in the game first."
            )
        return _unaccompanied(song, verses)
    if not (section := song.stating_section) or not section.melody:
        raise CompanionError(
            "The hook has no notes yet. Write one in the game, or put it in [ ] in a melody."
        )
    notes, bar = section.melody.statements[0], song.meter.ticks()
    start = notes[0].start // bar * bar  # a pickup has a bar of its own
    # With a breath before it comes round, and in 2, 4 or 8 bars, as a phrase is.
    breath = max(0, QUARTER - (notes[0].start - start))
    needed = -((start - notes[-1].end - breath) // bar)
    bars = max(2, 1 << (needed - 1).bit_length())
    changes = section.chords or ()
    later = (replace(c, tick=c.tick - start) for c in changes if 0 < c.tick - start < bars * bar)
    alone = SongSection(
        SectionKind.CHORUS,
        1,
        (song.meter,) * bars,
        (ChordChange(0, chord_at(changes, start)), *later),
        Melody(bars, statements=(tuple(note.later(-start) for note in notes),)),
    )
    return replace(_unaccompanied(song, [alone]), sections=())


def _unaccompanied(song: Song, sections: Sequence[SongSection]) -> Score:
    plain = tuple(replace(section, directions=NO_DIRECTIONS) for section in sections)
    song, style = replace(song, sections=plain, mix={}), load_style(song.style)
    return _score(song, style, placings(song, style), {})


def _score(song: Song, style: Style, placed: Sequence[Placing], band: Playing) -> Score:
    before = lead_in(song)
    chords = [ChordChange(0, None)] if before else []
    sections: list[Section] = []
    bar, key = int(before > 0), song.key
    repeats: list[Repeat] = []
    rests: list[range] = []
    syllables: list[Syllable] = []
    sung: list[tuple[int, Mapping[str, Sequence[Note]]]] = []
    own_parts = {player.name: player.part for player in song.players}
    voice = _harmony_name(song, style)
    for (tick, _), placing in zip(song.placed(), placed, strict=True):
        start, directed = before + tick, placing.directed
        section, swing = directed.section, placing.style.swing
        own_swing = None if song.straight or swing == style.swing else swing
        swing_to_name = None if song.meter.counts_short_notes else own_swing
        told, words = _told(directed, Seed(song.seed) / "advice")
        sections.append(
            Section(
                section.name,
                section.kind,
                range(bar if sections else 0, bar + section.bars),
                told,
                tuple(bar + n for n in _open_bars(section)),
                tuple(filter(None, map(plain_line, section.lyrics))),
                pickup_ticks(section) if sections else 0,  # the first one has a bar for it
                key=None if directed.key == song.key else directed.key,
                directions=direction_words(section.directions, swing_to_name, directed.key != key),
                swing=own_swing,
                energy=placing.energy,
            )
        )
        key = directed.key
        repeats += map(Repeat, _moved_on(section.repeats, bar))
        rests += _moved_on(section.rests, start)
        syllables += (
            each._replace(start=start + each.start, end=start + each.end) for each in words
        )
        chords += later_chords(section.chords or (), start)
        bar += section.bars
        if melody := section.melody:
            hook = own_parts.get(section.player, HOOK)
            sung.append((start, {hook: melody.hook, LEAD: melody.lead, voice: directed.harmony}))
    meters = tuple(meter for section in song.sections for meter in section.meters)
    score = Score(
        title=song.title,
        key=song.key,
        tempo=song.tempo,
        bars=meters[:1] * (before > 0) + meters,
        parts=(),
        sections=tuple(sections),
        chords=tuple(chords),
        repeats=tuple(repeats),
        rests=tuple(rests),
        swing=STRAIGHT if song.straight else style.swing,
        style=style.name,
        syllables=tuple(syllables),
        author=song.author,
        capo=song.capo,
        voice=song.voice,
    )
    playing = joined(sung)
    for name, notes in band.items():
        playing[name] = playing.get(name, []) + notes
    mixes = [dict(section.directions.mix or ()) for section in song.sections]
    parts = mixed(_parts(song, style, playing), song.sounds, song.mix, score, mixes)
    return replace(
        score,
        parts=tuple(part for part in parts if part.notes),
        spare_parts=tuple(part for part in parts if not part.notes and part.role in BANDS_ROLES),
    )


def _parts(song: Song, style: Style, playing: Playing) -> list[Part]:
    """Make every part that the song could have, with the notes that it does have."""
    parts = [Part(player.part, Role.HOOK, player.sound, ()) for player in song.players]
    parts += band_parts(style)
    parts.append(Part(_harmony_name(song, style), Role.HARMONY, _HARMONY_SOUND, ()))
    return [replace(part, notes=tuple(playing.get(part.name, ()))) for part in parts]


def _harmony_name(song: Song, style: Style) -> str:
    """Name the harmony voice's part. A player or an instrument called Harmony keeps that name."""
    taken = {player.part.casefold() for player in song.players}
    taken |= {instrument.name.casefold() for instrument in style.instruments}
    name = HARMONY
    while name.casefold() in taken:
        name += " voice"
    return name


@lru_cache(CACHED_SECTIONS)
def _told(directed: DirectedSection, seed: Seed) -> tuple[Advice, Sequence[Syllable]]:
    """Give a section's advice, and its words under their notes."""
    section = directed.section
    chords = later_chords(section.chords or (), 0)
    return advice(section, directed.key, chords, seed), underlay(section).syllables


def _open_bars(section: SongSection) -> list[int]:
    """Those of a solo, or the pairs of bars in a trade, in which the melody is silent."""
    if section.kind not in (SectionKind.SOLO, SectionKind.TRADE):
        return []
    size = _TRADED_BARS if section.kind is SectionKind.TRADE else 1
    lines = section.bar_lines

    def is_open(first: int) -> bool:
        ticks = range(lines[first], lines[min(first + size, section.bars)])
        return not any(note.start in ticks for note in section.notes)

    return [bar for bar in range(section.bars) if is_open(bar - bar % size)]


def _moved_on(spans: Sequence[range], by: int) -> list[range]:
    return [range(span.start + by, span.stop + by) for span in spans]
