"""From a song to its score: the melody, the band, and what the player is told of each section."""

from collections.abc import Sequence
from dataclasses import replace

from generators.arrange.advice import advice
from generators.arrange.band import accompany, joined, parts
from generators.arrange.mixing import mixed
from generators.arrange.passage import Playing
from generators.arrange.phrasing import phrased
from generators.arrange.transposing import moved_chords, moved_part
from generators.music.chords import ChordChange, chord_at
from generators.music.errors import CompanionError
from generators.music.meter import QUARTER
from generators.music.score import (
    STRAIGHT,
    Part,
    Repeat,
    Role,
    Score,
    Section,
    SectionKind,
    Syllable,
)
from generators.music.song import Melody, Song, SongSection, interval
from generators.seeds import Seed
from generators.songwriting.lyrics import plain_line, underlay
from generators.songwriting.pickups import as_sung, lead_in, pickup_ticks
from generators.styles.reader import load_style
from generators.styles.style import HOOK, LEAD, Style

_TRADED_BARS = 2


def assemble(song: Song) -> Score:
    """Arrange a song, all of whose sections have their chords and melody, for its style's band."""
    style = load_style(song.style)
    song = as_sung(song)
    band = accompany(_at_home(song), style)
    slows_from = None if band.slows_from is None else lead_in(song) + band.slows_from
    return replace(_score(song, style, band.playing), slows_from=slows_from)


def hook_alone(song: Song) -> Score:
    """The game's own notes without the band: one statement of the hook, or the players' claims."""
    style = load_style(song.style)
    song = replace(song, mix={})
    if song.players:
        if not (verses := song.of_kind(SectionKind.VERSE)):
            raise CompanionError(
                "Nothing is claimed yet. Claim a measure or a chord in the game first."
            )
        return _score(replace(song, sections=tuple(verses)), style, {})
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
    return replace(_score(replace(song, sections=(alone,)), style, {}), sections=())


def _at_home(song: Song) -> Song:
    """The song in the key that the band works in."""
    semitones, fifths = interval(song.home_key or song.key, song.key)
    return song.transposed(-semitones, -fifths) if fifths else song


def _score(song: Song, style: Style, band: Playing) -> Score:
    """`band` is in the song's home key."""
    before = lead_in(song)
    chords = [ChordChange(0, None)] if before else []
    sections: list[Section] = []
    bar = int(before > 0)
    repeats: list[Repeat] = []
    rests: list[range] = []
    syllables: list[Syllable] = []
    for tick, section in song.placed():
        start = before + tick
        own = moved_chords(section.chords or (), start, 0)
        sections.append(
            Section(
                section.name,
                section.kind,
                range(bar if sections else 0, bar + section.bars),
                advice(section, song.key, own, Seed(song.seed) / "advice"),
                tuple(bar + n for n in _open_bars(section)),
                tuple(filter(None, map(plain_line, section.lyrics))),
                pickup_ticks(section) if sections else 0,  # the first one has a bar for it
            )
        )
        repeats += map(Repeat, _moved_on(section.repeats, bar))
        rests += _moved_on(section.rests, start)
        syllables += (
            sung._replace(start=start + sung.start, end=start + sung.end)
            for sung in underlay(section).syllables
        )
        chords += own
        bar += section.bars
    playing = band | _melody_parts(_at_home(song))
    playing = joined([(before, playing)]) if before else playing
    players = (
        Part(player.part, Role.HOOK, player.sound, tuple(playing[player.part]))
        for player in song.players
        if player.part in playing
    )
    _, fifths = interval(song.home_key or song.key, song.key)
    moved = [moved_part(p, fifths, song.key, chords) for p in (*players, *parts(playing, style))]
    meters = tuple(meter for section in song.sections for meter in section.meters)
    return Score(
        title=song.title,
        key=song.key,
        tempo=song.tempo,
        bars=meters[:1] * (before > 0) + meters,
        parts=mixed(moved, song.sounds, song.mix),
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


def _melody_parts(song: Song) -> Playing:
    own_parts = {player.name: player.part for player in song.players}
    return joined(
        (start, {own_parts.get(section.player, HOOK): melody.hook, LEAD: melody.lead})
        for start, section in song.placed()
        if (melody := phrased(section))
    )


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
