"""Each section in its place in the song: all that the band needs to know to play it."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

from generators.arrange.directed import DirectedSection, directed_sections
from generators.arrange.mixing import brought_in
from generators.arrange.texture import LONG_SOLO, Texture, chosen_texture
from generators.music.chords import Chord
from generators.music.directions import Directions, Feel
from generators.music.meter import SIXTEENTH, Meter
from generators.music.pitch import Key, nearest_move
from generators.music.score import Note, SectionKind, Swing
from generators.music.song import Song, SongSection, interval
from generators.seeds import Seed
from generators.styles.borrowing import with_grooves_of, with_players
from generators.styles.reader import load_style
from generators.styles.style import Style, Transition

_SHORTEST_TO_FILL = 4
"""Bars. After fewer, the drummer would do nothing but fills."""
_MOST_SWUNG_SIXTEENTHS = 0.6


@dataclass(frozen=True)
class Onward:
    """What a section's last bar knows of the next section."""

    way: Transition | None
    """None just plays on."""
    seed: Seed
    chord: Chord | None
    pickup: tuple[Note, ...]
    """What is sung before the next bar line, in ticks from there."""


@dataclass(frozen=True)
class Placing:
    """A section's playing depends on nothing else, so equal placings are arranged only once."""

    directed: DirectedSection
    style: Style
    """With the grooves and the players that the section's directions ask for."""
    texture: Texture
    home: Key
    """The key that the band works its parts out in, so that another tonic only moves them."""
    semitones: int
    """From there to the key that the section sounds in."""
    meter: Meter
    """The song's, which a riff is written in."""
    seed: Seed
    take: int
    """Of this kind of section."""
    takes: tuple[tuple[str, int], ...]
    """Of "drums", "bass", "comping", and the "kick" that drums and bass share."""
    listens: bool
    """The band plays the melody's pushes and accents."""
    lands: bool
    """It starts with a crash."""
    onward: Onward | None
    """None in the song's last section."""
    solo: range
    """The bars of the whole solo that it is part of, counted from its own first. Or none."""
    invited: tuple[str, ...]
    """The parts that its mix brings in."""

    @property
    def energy(self) -> int:
        """From 1 to 5, as it was directed or chosen."""
        return self.directed.section.directions.energy or self.texture.energy


def placings(song: Song, style: Style) -> list[Placing]:
    """Place each section of a song, all of whose sections have their chords and melody."""
    directed, solos = directed_sections(song), _solos(song)
    choruses = [
        at for at, section in enumerate(song.sections) if section.kind is SectionKind.CHORUS
    ]
    last_chorus = choruses[-1] if choruses[1:] else None
    home = song.home_key or song.key
    semitones, _ = interval(home, song.key)
    found: list[Placing] = []
    for index, section in enumerate(song.sections):
        directions, onward = section.directions, None
        if index + 1 < len(directed):
            this, following = directed[index : index + 2]
            onward = _onward(song, style, this, following, index + 1 == last_chorus)
        lands = index > 0 and _fills_into(song.sections[index - 1], section)
        invited = brought_in(dict(directions.mix or ()), style)
        other = load_style(directions.style) if directions.style else None
        is_doubled = directions.groove is Feel.DOUBLE_TIME and not song.meter.counts_short_notes
        texture = chosen_texture(song, section, index == last_chorus)
        if len(solos[index]) >= LONG_SOLO:  # its arc takes the place of the usual growth
            texture = chosen_texture(song, replace(section, number=1), False)
            texture = replace(texture, rise=0)
        placing = Placing(
            directed=directed[index],
            style=_as_directed(style, other, is_doubled, invited),
            texture=texture,
            home=home,
            semitones=semitones + nearest_move(directions.semitones_from(song.key)),
            meter=song.meter,
            seed=Seed(song.seed),
            take=song.take_of(section.kind),
            takes=_takes(song, section, index == last_chorus),
            listens=not song.players,  # at the table, the band keeps plain time to count along with
            lands=lands or section.kind is SectionKind.CHORUS,
            onward=onward,
            solo=solos[index],
            invited=invited,
        )
        found.append(placing)
    return found


@lru_cache(64)
def _as_directed(
    style: Style, other: Style | None, is_doubled: bool, invited: tuple[str, ...]
) -> Style:
    if other:
        style = with_grooves_of(style, other)
    if is_doubled and style.swings_eighths:  # the swing doubles with the beat
        ratio = min(style.swing.ratio, _MOST_SWUNG_SIXTEENTHS)
        style = replace(style, swing=Swing(ratio, SIXTEENTH))
    return with_players(style, invited) if invited else style


def _solos(song: Song) -> list[range]:
    """Solos that follow one another are one solo."""
    found = []
    for kind, run in groupby(song.sections, key=lambda section: section.kind):
        sizes = [section.bars for section in run]
        bars = range(sum(sizes) if kind is SectionKind.SOLO else 0)
        for size in sizes:
            found.append(bars)
            bars = range(bars.start - size, bars.stop - size)
    return found


def _takes(song: Song, section: SongSection, is_last_chorus: bool) -> tuple[tuple[str, int], ...]:
    """A second verse or solo gets the band's next patterns, so that the song moves on.

    A chorus has to be known again, so only the last one does, and not in its first chord part.
    """
    moved_on = song.take_of(section.kind) - 1
    if section.kind is not SectionKind.CHORUS:
        moved_on += section.number - 1
    takes = {part: song.takes.get(part, 1) + moved_on for part in ("drums", "bass", "comping")}
    if is_last_chorus:
        takes["drums"] += 1
        takes["bass"] += 1
    return (*takes.items(), ("kick", 1 + moved_on))


def _fills_into(section: SongSection, following: SongSection) -> bool:
    return section.bars >= _SHORTEST_TO_FILL or following.kind is not section.kind


def _onward(
    song: Song, style: Style, this: DirectedSection, following: DirectedSection, is_last: bool
) -> Onward:
    section, after = this.section, following.section
    seed = Seed(song.seed) / "into" / after.id / song.take_of(after.kind)
    way = _way_in(style, section, after, is_last, seed) if _fills_into(section, after) else None
    chord = after.chords[0].chord if after.chords and not section.repeats else None
    return Onward(way, seed, chord, tuple(note for note in following.voices if note.start < 0))


def _way_in(
    style: Style, section: SongSection, following: SongSection, is_last_chorus: bool, seed: Seed
) -> Transition:
    """The last chorus gets a stop, where the style has one. Others get one now and then."""
    is_hushed = following.directions.energy in (1, 2)
    if following.kind is not SectionKind.CHORUS or section.bars < 2 or is_hushed:
        return Transition.FILL
    if _keeps_its_figure(section.directions):
        return Transition.FILL
    if is_last_chorus and Transition.STOP in style.transitions:
        return Transition.STOP
    fills = 1 if section.kind in (SectionKind.PRE_CHORUS, SectionKind.BREAKDOWN) else 3
    return seed.pick((*[Transition.FILL] * fills, *style.transitions))


def _keeps_its_figure(directions: Directions) -> bool:
    """Whether the writer has said what is played to the end of the section's last bar."""
    return directions.fixes_the_rhythm or directions.energy == 1
