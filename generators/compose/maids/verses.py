"""The table itself: a verse for each player, with chords under their phrases and the band."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from generators.arrange.ensemble import Playing, joined, play
from generators.arrange.passage import Passage, Texture
from generators.compose.maids.claims import Strain, later, moved_on
from generators.compose.maids.setting import Setting
from generators.compose.maids.stretch import Stretch
from generators.harmony.free import harmonise
from generators.harmony.motion import is_home
from generators.music.chart import places_in_bar
from generators.music.chords import ChordChange, chord_at
from generators.music.meter import Meter
from generators.music.score import Note, SectionKind
from generators.styles.style import Intensity

INTRO_BARS = 2
_OPENING = Texture(Intensity.INTRO, force=0.92)
_FIRST_HALF = Texture(Intensity.QUIET, force=0.92)
_SECOND_HALF = Texture(Intensity.STEADY, force=0.92)
_MOST_CHORDS_A_BAR = 2
_SHORTEST_TO_FILL = 4
"""Bars. After fewer, the drummer would do nothing but fills."""


def intro(setting: Setting, meter: Meter) -> Stretch:
    """The tonic chord, in the meter that comes first."""
    kind, meters = SectionKind.INTRO, [meter] * INTRO_BARS
    chords = [ChordChange(0, setting.home)]
    passage = Passage(
        setting.key, meters, chords, [], _OPENING, setting.seed / "intro",
        setting.band_takes(kind, 0), lands=False,
    )  # fmt: skip
    idea = f"Count {meter} aloud{grouping(meter)}, and come in after two bars."
    return Stretch(kind, meters, chords, play(passage, setting.style), idea)


def verses(setting: Setting, names: Sequence[str]) -> Iterator[Stretch]:
    """`names` are those of the players' parts. A player with no claim has no verse."""
    voices = zip(setting.brief.players, names, setting.strains, strict=True)
    players = [(voice.name, part, own) for voice, part, own in voices if own]
    found = iter(_with_chords(setting, [strain for *_, own in players for strain in own]))
    lands = True
    for count, (player, part, own) in enumerate(players):
        own = [next(found) for _ in own]
        meters, notes, chords = _end_to_end(own)
        fills = len(meters) >= _SHORTEST_TO_FILL or count == len(players) - 1
        passage = Passage(
            setting.key, meters, chords, notes,
            _FIRST_HALF if count < len(players) / 2 else _SECOND_HALF, setting.seed / "verse",
            setting.band_takes(SectionKind.VERSE, count), lands, fills,
        )  # fmt: skip
        yield _as_played(own, play(passage, setting.style) | {part: notes}, player)
        lands = fills


def grouping(meter: Meter) -> str:
    return f" ({'+'.join(map(str, meter.groups))})" if meter.beats > 4 else ""


def _with_chords(setting: Setting, strains: Sequence[Strain]) -> list[Strain]:
    """One search goes through all the phrases, so that each leads on to the next."""
    if not strains:
        return []
    meters, notes, _ = _end_to_end(strains)
    lines = [0, *accumulate(meter.ticks() for meter in meters)]
    places = [
        line + tick
        for line, meter in zip(lines, meters, strict=False)
        for tick in places_in_bar(min(_MOST_CHORDS_A_BAR, len(meter.groups)), meter)
    ]
    chords, take = setting.chords, setting.take(SectionKind.VERSE)
    if take > 1 and (away := [chord for chord in chords if not is_home(chord, setting.key)]):
        shunned = (setting.seed / "shunned").pick(away, take)
        chords = tuple(chord for chord in chords if chord != shunned)
    found = harmonise(notes, setting.key, chords, [*places, lines[-1]], lines)
    return [
        replace(strain, chords=strain.chords or _between(found, start, stop))
        for strain, (start, stop) in zip(strains, pairwise(_starts(strains)), strict=True)
    ]


def _between(chords: Sequence[ChordChange], start: int, stop: int) -> tuple[ChordChange, ...]:
    inner = (ChordChange(c.tick - start, c.chord) for c in chords if start < c.tick < stop)
    return (ChordChange(0, chord_at(chords, start)), *inner)


def _starts(strains: Sequence[Strain]) -> list[int]:
    return [0, *accumulate(strain.length for strain in strains)]


def _end_to_end(strains: Sequence[Strain]) -> tuple[list[Meter], list[Note], list[ChordChange]]:
    """Every strain starts with its chord, so that a repeat does too."""
    placed = list(zip(_starts(strains), strains, strict=False))
    return (
        [meter for strain in strains for meter in strain.meters],
        [note for start, strain in placed for note in later(strain.notes, start)],
        [ChordChange(c.tick + start, c.chord) for start, strain in placed for c in strain.chords],
    )


def _as_played(strains: Sequence[Strain], written: Playing, player: str) -> Stretch:
    """With the repeats taken, by the band too, whose patterns start anew with each chord."""
    passes: list[Strain] = []
    shares, repeats = [], []
    for strain, (start, stop) in zip(strains, pairwise(_starts(strains)), strict=True):
        share = {
            name: later([note for note in notes if start <= note.start < stop], -start)
            for name, notes in written.items()
        }
        if strain.repeat:
            bar = sum(len(before.meters) for before in passes)
            repeats.append(range(bar, bar + len(strain.meters)))
        passes += [strain] * (1 + strain.repeat)
        shares += [share] * (1 + strain.repeat)
    meters, _, chords = _end_to_end(passes)
    counted = ", ".join(f"{meter}{grouping(meter)}" for meter in dict.fromkeys(meters))
    idea = f"Clap the rhythm first, counting {counted}. Then play it along, and keep the rests."
    playing = joined(zip(_starts(passes), shares, strict=False))
    placed = zip(_starts(passes), passes, strict=False)
    rests = [rest for start, strain in placed for rest in moved_on(strain.rests, start)]
    return Stretch(SectionKind.VERSE, meters, chords, playing, idea, player, repeats, rests)
