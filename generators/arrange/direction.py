"""Directing the band through a song: how it plays each section, and how one leads to the next."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from generators.arrange.passage import Passage, Texture
from generators.arrange.tuttis import ending, listening, transition
from generators.music.chords import ChordChange
from generators.music.score import SectionKind as Kind
from generators.music.song import Mood, Song, SongSection
from generators.seeds import Seed
from generators.styles.style import Intensity, Style, Transition

_COLOURS = {
    Mood.LOVE: Texture(Intensity.QUIET, force=0.94, register=1),
    Mood.LOSS: Texture(Intensity.QUIET, force=0.86, register=-2, thin=True),
    Mood.GOOD_TIMES: Texture(Intensity.STEADY, force=0.88, register=1, detached=True),
    Mood.DEFIANCE: Texture(Intensity.STEADY, force=0.93, register=-2),
}
"""Of a verse, a bridge or an outro, by its theme."""
_CHORUS_FORCE = {Mood.LOVE: 1.02, Mood.LOSS: 1.0, Mood.GOOD_TIMES: 1.03, Mood.DEFIANCE: 1.05}
_TEXTURES = {
    Kind.INTRO: Texture(Intensity.INTRO, force=0.92),
    Kind.PRE_CHORUS: Texture(Intensity.STEADY, force=0.88, rise=0.12),
    Kind.CHORUS: Texture(Intensity.FULL, register=2, answers=0.7),
    Kind.POST_CHORUS: Texture(Intensity.FULL, register=2, answers=0.5),
    Kind.BREAKDOWN: Texture(Intensity.STEADY, force=0.8, thin=True, bare=True, rise=0.08),
    Kind.SOLO: Texture(Intensity.STEADY, force=0.86, register=-1, thin=True, rise=0.08),
    Kind.TRADE: Texture(Intensity.STEADY, force=0.9, register=-1, thin=True),
}
_HARDER = 0.025  # each time a section comes round, up to the third
_ANSWERS = (0.4, 0.8, 0.8)  # a first verse leaves more of its gaps to the player
_HOOK_HITS = (Kind.INTRO, Kind.CHORUS, Kind.POST_CHORUS, Kind.OUTRO)
_SHORTEST_TO_FILL = 4
"""Bars. After fewer, the drummer would do nothing but fills."""


def passages(song: Song, style: Style) -> Iterator[Passage]:
    """Give the band each section of a song. What stands between repeat signs is there once."""
    choruses = song.of_kind(Kind.CHORUS)
    last_chorus = choruses[-1] if choruses[1:] else None
    lands = False
    for section, following in zip(song.sections, [*song.sections[1:], None], strict=True):
        passage = _passage(song, style, section, section is last_chorus)
        if not song.players:  # at the table, the band keeps plain time to count along with
            passage = listening(passage)
        passage = replace(passage, lands=lands or section.kind is Kind.CHORUS)
        if following is None:
            yield ending(passage, Seed(song.seed) / "ending", song.take_of(section.kind))
            return
        lands = len(passage.meters) >= _SHORTEST_TO_FILL or following.kind is not section.kind
        seed = Seed(song.seed) / "into" / following.id / song.take_of(following.kind)
        way = _way_in(style, section, following, following is last_chorus, seed) if lands else None
        first = following.chords[0].chord if following.chords and not section.repeats else None
        yield transition(replace(passage, next_chord=first), way, seed)


def passes(section: SongSection) -> Sequence[tuple[range, int, bool]]:
    """Cut a section at its repeats: ticks, how far back they are printed, and if a repeat."""
    again = {bars.stop: bars.stop + len(bars) for bars in section.repeats}
    found, back = [], 0
    for first, last in pairwise(sorted({0, section.bars, *again, *again.values()})):
        ticks = range(section.bar_lines[first], section.bar_lines[last])
        back += len(ticks) * (first in again)
        found.append((ticks, back, first in again))
    return found


def _way_in(
    style: Style, section: SongSection, following: SongSection, is_last_chorus: bool, seed: Seed
) -> Transition:
    """The last chorus gets a stop, where the style has one. Others get one now and then."""
    if following.kind is not Kind.CHORUS or section.bars < 2:
        return Transition.FILL
    if is_last_chorus and Transition.STOP in style.transitions:
        return Transition.STOP
    fills = 1 if section.kind in (Kind.PRE_CHORUS, Kind.BREAKDOWN) else 3
    return seed.pick((*[Transition.FILL] * fills, *style.transitions))


def _texture(song: Song, section: SongSection, is_last_chorus: bool) -> Texture:
    kind, count = section.kind, min(section.number, len(_ANSWERS)) - 1
    mood = section.theme.mood if section.theme else Mood.LOVE
    if song.players and kind is Kind.VERSE:  # the table builds up from player to player
        is_early = section.number - 1 < len(song.of_kind(kind)) / 2
        return Texture(Intensity.QUIET if is_early else Intensity.STEADY, force=0.92)
    if song.players and kind is Kind.OUTRO:
        return Texture(Intensity.FULL)
    texture = _TEXTURES.get(kind) or replace(_COLOURS[mood], answers=_ANSWERS[count])
    if kind is Kind.CHORUS:
        texture = replace(texture, force=_CHORUS_FORCE[mood])
    if is_last_chorus:
        texture = replace(texture, register=5, on_the_ride=True, harmony=True)
    if kind is Kind.BRIDGE:
        texture = replace(texture, on_the_ride=True, rise=0.08)
    if kind is Kind.SOLO and count % 2:
        texture = replace(texture, on_the_ride=True)
    return replace(texture, force=texture.force + _HARDER * count)


def _passage(song: Song, style: Style, section: SongSection, is_last_chorus: bool) -> Passage:
    melody = section.melody
    notes, chords, meters = melody.notes if melody else (), section.chords or (), section.meters
    if section.repeats:
        once = [(ticks, back) for ticks, back, is_repeat in passes(section) if not is_repeat]
        notes = tuple(n.later(-back) for ticks, back in once for n in notes if n.start in ticks)
        chords = tuple(
            ChordChange(c.tick - back, c.chord) for ticks, back in once for c in chords
            if c.tick in ticks
        )  # fmt: skip
        bars = zip(section.bar_lines, meters, strict=False)
        meters = tuple(meter for line, meter in bars if any(line in ticks for ticks, _ in once))
    # A second verse or solo gets the band's next patterns, so that the song moves on. A chorus
    # has to be known again, so only the last one does, and not in its first chord part.
    take, is_chorus = song.take_of(section.kind) - 1, section.kind is Kind.CHORUS
    moved_on = take + (0 if is_chorus else section.number - 1)
    takes = {
        part: song.takes.get(part, 1) + moved_on + (is_last_chorus and part != "comping")
        for part in ("drums", "bass", "comping")
    }
    return Passage(
        song.key, style, meters, chords, notes, _texture(song, section, is_last_chorus),
        Seed(song.seed) / section.kind.value / "band", section.id, takes | {"kick": 1 + moved_on},
        hook=melody.hook if melody and section.kind in _HOOK_HITS else (),
    )  # fmt: skip
