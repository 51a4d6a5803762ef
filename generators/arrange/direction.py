"""Directing the band through a song: how hard it plays each section, and on which patterns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from generators.arrange.ensemble import Playing, joined, play, play_out
from generators.arrange.passage import Passage, Texture
from generators.music.chords import ChordChange
from generators.music.score import SectionKind
from generators.music.song import Mood, Song, SongSection
from generators.seeds import Seed
from generators.styles.style import Intensity, Style

_COLOURS = {
    Mood.LOVE: Texture(Intensity.QUIET, force=0.94, register=2),
    Mood.LOSS: Texture(Intensity.QUIET, force=0.84, register=-4, thin=True),
    Mood.GOOD_TIMES: Texture(Intensity.STEADY, force=0.9, register=2, detached=True),
    Mood.DEFIANCE: Texture(Intensity.STEADY, force=0.97, register=-4),
}
_CHORUS_FORCE = {Mood.LOVE: 1.03, Mood.LOSS: 1.0, Mood.GOOD_TIMES: 1.05, Mood.DEFIANCE: 1.08}
_CHORUS_REGISTER = 3
_BUILD = 0.03  # each time a verse or chorus comes round, up to the third, it is played harder
_UNDER_A_SOLO = Texture(Intensity.STEADY, force=0.88, register=-2, thin=True)
_OPENING = Texture(Intensity.INTRO, force=0.92)
_VARIETY = 3
"""The band has so many ways to play a section that keeps coming round."""

_AT_THE_TABLE = {
    SectionKind.INTRO: _OPENING,
    SectionKind.VERSE: Texture(Intensity.STEADY, force=0.92),
    SectionKind.TRADE: Texture(Intensity.STEADY, force=0.94),
    SectionKind.SOLO: _UNDER_A_SOLO,
    SectionKind.OUTRO: Texture(Intensity.FULL, force=1.0),
}
_FIRST_HALF_OF_THE_TABLE = Texture(Intensity.QUIET, force=0.92)
_SHORTEST_TO_FILL = 4
"""Bars. After fewer, the drummer would do nothing but fills."""


def play_song(song: Song, style: Style) -> Playing:
    """The band's notes for the whole song, without the melody, in ticks from its start."""
    passages = _table_passages(song) if song.players else _song_passages(song)
    played: list[tuple[Passage, Playing]] = []
    placed = []
    for (start, section), passage in zip(song.placed(), passages, strict=True):
        playing = next((notes for before, notes in played if before == passage), None)
        if playing is None:
            playing = (play_out if section.kind is SectionKind.OUTRO else play)(passage, style)
            played.append((passage, playing))
        placed.append((start, _with_repeats(playing, section)))
    return joined(placed)


def _song_passages(song: Song) -> Iterator[Passage]:
    for section in song.sections:
        kind, count = section.kind, min(section.number, _VARIETY)
        # A second verse or solo gets the band's next patterns, so that the song moves on.
        takes = _takes(song, kind, 0 if kind is SectionKind.CHORUS else count - 1)
        seed = Seed(song.seed) / kind.value / "band"
        passage = _passage(song, section, _texture(section, count), seed, takes)
        yield replace(passage, lands=kind is not SectionKind.INTRO)


def _texture(section: SongSection, count: int) -> Texture:
    if section.theme is None:
        return _OPENING if section.kind is SectionKind.INTRO else _UNDER_A_SOLO
    colour = _COLOURS[section.theme.mood]
    if section.kind is SectionKind.CHORUS:
        colour = Texture(Intensity.FULL, _CHORUS_FORCE[section.theme.mood], _CHORUS_REGISTER)
    return replace(colour, force=colour.force + _BUILD * (count - 1))


def _table_passages(song: Song) -> Iterator[Passage]:
    """A Meter Maids piece builds up from player to player, and then goes round its vamp."""
    verses, solos, lands = len(song.of_kind(SectionKind.VERSE)), 0, False
    for section in song.sections:
        kind, texture = section.kind, _AT_THE_TABLE[section.kind]
        is_verse = kind is SectionKind.VERSE
        in_vamp = kind in (SectionKind.TRADE, SectionKind.SOLO)
        count = solos % _VARIETY if in_vamp else section.number - 1
        if is_verse and count < verses / 2:
            texture = _FIRST_HALF_OF_THE_TABLE
        name = kind.value.lower() if is_verse or kind is SectionKind.INTRO else kind.value
        passage = _passage(
            song, section, texture, Seed(song.seed) / name, _takes(song, kind, count)
        )
        fills = not is_verse or len(passage.meters) >= _SHORTEST_TO_FILL or count == verses - 1
        yield replace(passage, lands=lands, fills=fills)
        lands, solos = fills, solos + (kind is SectionKind.SOLO)


def _takes(song: Song, kind: SectionKind, moved_on: int) -> Mapping[str, int]:
    moved_on += song.take_of(kind) - 1
    return {part: song.takes.get(part, 1) + moved_on for part in ("drums", "bass", "comping")}


def _passage(
    song: Song, section: SongSection, texture: Texture, seed: Seed, takes: Mapping[str, int]
) -> Passage:
    """The section as it is printed: what stands between repeat signs, once."""
    melody = section.first_take.notes if section.first_take else section.notes
    chords, meters = section.chords or (), section.meters
    if section.repeats:
        once = [(ticks, back) for ticks, back, is_repeat in _passes(section) if not is_repeat]
        melody = tuple(n.later(-back) for ticks, back in once for n in melody if n.start in ticks)
        chords = tuple(
            ChordChange(c.tick - back, c.chord) for ticks, back in once for c in chords
            if c.tick in ticks
        )  # fmt: skip
        bars = zip(section.bar_lines, meters, strict=False)
        meters = tuple(meter for line, meter in bars if any(line in ticks for ticks, _ in once))
    return Passage(song.key, meters, chords, melody, texture, seed, takes)


def _with_repeats(printed: Playing, section: SongSection) -> Playing:
    if not section.repeats:
        return printed
    return {
        name: [
            note.later(back)
            for ticks, back, _ in _passes(section)
            for note in notes
            if note.start + back in ticks
        ]
        for name, notes in printed.items()
    }


def _passes(section: SongSection) -> Sequence[tuple[range, int, bool]]:
    """The section cut at its repeats: ticks, how far back they are printed, and if a repeat."""
    again = {bars.stop: bars.stop + len(bars) for bars in section.repeats}
    passes, back = [], 0
    for first, last in pairwise(sorted({0, section.bars, *again, *again.values()})):
        ticks = range(section.bar_lines[first], section.bar_lines[last])
        back += len(ticks) * (first in again)
        passes.append((ticks, back, first in again))
    return passes
