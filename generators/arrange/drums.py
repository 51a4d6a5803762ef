"""The drummer: a groove whose edges move, the band's accents, fills and crashes."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from generators.arrange.bar import BandBar
from generators.arrange.bass import riff_notes
from generators.arrange.hits import before, insert, spaced
from generators.arrange.passage import Passage, Tutti
from generators.arrange.texture import phrase_bars
from generators.music.directions import DrumPatterns, Feel
from generators.music.meter import EIGHTH, QUARTER, SIXTEENTH
from generators.music.pitch import Key, NoteName
from generators.music.score import Note
from generators.music.sounds import KITS
from generators.seeds import Seed
from generators.styles.patterns import REST, Hit, Pattern
from generators.styles.style import (
    DRUM_NAMES,
    DRUM_STROKES,
    DRUMS,
    FILL_DRUMS,
    Drum,
    Ending,
    Intensity,
    Transition,
)

_Strokes = dict[tuple[int, Drum], float]
"""A level for each tick and drum."""

_STROKES = {"X": 1.15, "x": 1.0, "o": 0.62}
_LEVELS = {Drum.KICK: 92, Drum.SNARE: 88, Drum.RIM: 80, Drum.CLAP: 78, Drum.CRASH: 84}
_TIMEKEEPING = 68
_TIMEKEEPERS = (Drum.HAT, Drum.RIDE, Drum.SHAKER, Drum.TAMBOURINE)
_BACKBEATS = (Drum.SNARE, Drum.RIM)
_FEET = (Drum.KICK, Drum.PEDAL_HAT)
_HAND_PERCUSSION = (Drum.TAMBOURINE, Drum.COWBELL, Drum.CLAP, Drum.HIGH_CONGA, Drum.LOW_CONGA)
_GHOST = 40
_USUAL_FORCE = 0.95
_FILL_FROM, _FILL_TO = 66, 94
_GENTLE = 0.72  # the fills and crashes of a quiet groove
_VARIED = 0.8  # the share of second bars that differ from the first; fourth bars always do
_EXTRA_KICKS = 0.8  # how often the urge for a change brings one
_MOST_KICKS_A_BEAT = 1.5
_SMALL_FILLS = 0.5  # the share of fourth bars with a gap in the melody that get a fill of one beat
_PITCHES = {drum: Key(NoteName(0)).spell(drum.value) for drum in Drum}

_FAMILIES = {
    "kick": (Drum.KICK,),
    "snare": (Drum.SNARE, Drum.RIM, Drum.CLAP),
    "ride": (Drum.RIDE, Drum.BELL, Drum.CRASH),
    "tom": (Drum.HIGH_TOM, Drum.MID_TOM, Drum.LOW_TOM, Drum.HIGH_CONGA, Drum.LOW_CONGA),
}
"""Whose touch in drum_touch.toml each drum has. The others have the hi-hat's."""
_UNEVENNESS = 0.75
"""The share of a drummer's spread that is left to chance. The rest is the phrase's own shape."""
_DRUM_MACHINES = {KITS["electronic"]: 0.5, KITS["808"]: 0.5}
"""By kit: they are played more evenly."""


class Touch(NamedTuple):
    """How drummers play one drum, as shares of a stroke's level."""

    accents: tuple[float, ...]
    """On each sixteenth of a beat."""
    spread: float
    """The standard deviation from one stroke to its repeat."""

    def varied(self, level: float, dice: Random, share: float = 1) -> float:
        """Give a level as it comes out this time, with a `share` of the usual unevenness."""
        chance = (dice.random() + dice.random() - 1) * 2.45  # its standard deviation is 1
        return level * (1 + chance * self.spread * _UNEVENNESS * share)


@cache
def touch_of(drum: int) -> Touch:
    """Look up the touch that was learned for a General MIDI drum."""
    family = _learned()[next((name for name, own in _FAMILIES.items() if drum in own), "hat")]
    return Touch(tuple(family["accents"]), family["spread"])


@cache
def _learned() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("drum_touch.toml").read_text("utf-8"))


def kick(bar: BandBar, walks: bool) -> list[Hit]:
    """Write the kick drum's rhythm, which the bass shares. If that `walks`, it never pushes.

    It runs on into the next bar where the band pushes that.
    """
    passage, directions = bar.passage, bar.passage.directions
    if directions.drums:
        typed = _typed(directions.drums).get(Drum.KICK)
        hits = bar.hits(typed) if typed else []
    elif riff := riff_notes(bar):
        hits = _under_a_riff(bar, riff)
    elif bar.texture.whispers or not bar.groove.drums:
        hits = []
    elif bar.is_plain:
        letter = "X" if bar.feel is Feel.STOPS else "x"
        hits = [Hit(tick, SIXTEENTH, letter) for tick, _, _ in bar.stops(letter)]
    elif Drum.KICK in bar.groove.drums:
        pattern = bar.felt(bar.pattern(bar.groove.drums[Drum.KICK], "kick"), is_backbone=True)
        hits = bar.hits(pattern) if walks else _own_kick(bar, pattern)
    else:
        hits = []
    return before(hits, passage.groove_end)


def _under_a_riff(bar: BandBar, riff: Sequence[Note]) -> list[Hit]:
    """The kick takes the riff's notes. Of a running line it takes only those on a beat."""
    pulse = bar.passage.pulse
    hits = [Hit(note.start, SIXTEENTH, "x") for note in riff]
    if len(hits) > _MOST_KICKS_A_BEAT * (bar.stop - bar.start) / pulse:
        hits = [hit for hit in hits if (hit.start - bar.start) % pulse == 0] or hits
    return [] if bar.texture.whispers else spaced(hits, EIGHTH)


def _own_kick(bar: BandBar, pattern: Pattern) -> list[Hit]:
    pulse, hits = bar.passage.pulse, bar.hits(pattern)
    if {hit.start for hit in hits}.issuperset(range(bar.start, bar.stop, pulse)):
        # A kick on every beat never gives one up: the accents come between.
        hits = bar.looking_ahead(hits, pattern)
        for tick in sorted({*bar.accents, *map(bar.pushed, bar.pushes)}):
            insert(hits, Hit(tick, EIGHTH, "X"))
        return hits
    if (bar.index + 1) % (2 if bar.texture.under_solo else 4) == 0:
        dice = bar.dice("kick")
        tick = bar.stop - (EIGHTH if dice.random() < 0.5 else pulse + EIGHTH)
        if dice.random() < _EXTRA_KICKS * bar.urge and tick > bar.start:
            insert(hits, Hit(tick, EIGHTH, "x"))
    return bar.together(bar.looking_ahead(hits, pattern), "X")


def drums(bar: BandBar, kicks: Sequence[Hit]) -> list[Note]:
    """Play a bar on the kit, around the `kicks` that it shares with the bass."""
    passage, dice = bar.passage, bar.dice("drums")
    kicks = bar.own(kicks, Drum.KICK.name)
    if passage.directions.drums is None:
        strokes = _as_the_drummer_likes(bar, kicks, dice)
    else:
        strokes = _as_typed(bar, _typed(passage.directions.drums))
    share = _DRUM_MACHINES.get(passage.style.sounds[DRUMS].program, 1)
    return [
        stroke(tick, drum, bar.velocity(touch_of(drum).varied(level, dice, share), tick))
        for (tick, drum), level in sorted(strokes.items())
        if bar.start <= tick < bar.stop
        # One foot works the hi-hat, so it cannot be open and shut at once.
        and (drum is not Drum.HAT or (tick, Drum.OPEN_HAT) not in strokes)
    ]


def stroke(tick: int, drum: Drum, velocity: int) -> Note:
    """Make the note for one stroke of a drum."""
    return Note(tick, SIXTEENTH, _PITCHES[drum], velocity)


def stroke_letter(drum: Drum, velocity: float) -> str:
    """Name the stroke of a pattern that comes nearest to a velocity."""
    level = _LEVELS.get(drum, _TIMEKEEPING) * _USUAL_FORCE
    return min(_STROKES, key=lambda letter: abs(level * _STROKES[letter] - velocity))


@lru_cache(64)
def _typed(patterns: DrumPatterns) -> dict[Drum, Pattern]:
    return {DRUM_NAMES[name]: Pattern.parse(steps, DRUM_STROKES) for name, steps in patterns}


def _as_typed(bar: BandBar, patterns: Mapping[Drum, Pattern]) -> _Strokes:
    """The writer's beat has no fills. Only the song's last chord stops it."""
    lanes = {drum: bar.hits(p, rolling=drum in _TIMEKEEPERS) for drum, p in patterns.items()}
    strokes = _until_the_tutti(bar, _levelled(bar, lanes), 1)
    return {at: level for at, level in strokes.items() if at[1] in patterns}


def _as_the_drummer_likes(bar: BandBar, kicks: Sequence[Hit], dice: Random) -> _Strokes:
    passage, texture = bar.passage, bar.texture
    strokes = _levelled(bar, _lanes(bar, kicks))
    force = 1 if texture.intensity in (Intensity.STEADY, Intensity.FULL) else _GENTLE
    keeps_time = not bar.is_plain and not texture.whispers
    odds = (bar.urge if texture.under_solo else 0, _VARIED, bar.urge, 1)[bar.index % 4]
    if dice.random() < odds and keeps_time:
        _vary(strokes, bar, dice)
    # A style without fills has no cymbals or toms either.
    if not passage.style.fills or (texture.whispers and not passage.tutti):
        return {at: level for at, level in strokes.items() if at[0] < passage.groove_end}
    if keeps_time:
        _mark_the_phrase(strokes, bar, dice, force)
    if bar.index == 0 and passage.placing.lands and not texture.whispers:
        _crash(strokes, bar.start, force)
    strokes = _until_the_tutti(bar, strokes, force)
    if bar.is_last and passage.fill:
        _lead_on(strokes, bar, passage.fill, force)
    return strokes


def _lanes(bar: BandBar, kicks: Sequence[Hit]) -> dict[Drum, Sequence[Hit]]:
    """Give each drum's share of the groove."""
    passage, texture = bar.passage, bar.texture
    lanes: dict[Drum, Sequence[Hit]] = {Drum.KICK: kicks}
    has_ride = passage.style.fills and passage.style.sounds[DRUMS].program not in _DRUM_MACHINES
    if bar.feel is Feel.STOPS:
        return lanes | {_snare(passage): [] if texture.bare else kicks}
    if bar.feel is Feel.HELD:
        cymbal = [Hit(tick, EIGHTH, "x") for tick in {bar.start, *(hit.start for hit in kicks)}]
        return lanes | {Drum.RIDE: cymbal if has_ride and bar.groove.drums else []}
    for drum, choices in bar.groove.drums.items():
        is_silent = (
            texture.bare if drum in _BACKBEATS else texture.thin and drum in _HAND_PERCUSSION
        )
        if drum is Drum.KICK or is_silent:
            continue
        pattern = bar.pattern(choices, "drums", drum.name)
        # In half time the cymbals keep their pace, which is what tells it from a slower tempo.
        if bar.feel and (drum not in _TIMEKEEPERS or bar.feel is Feel.DOUBLE_TIME):
            pattern = bar.felt(pattern, is_backbone=drum in _BACKBEATS)
        hits = bar.hits(pattern, rolling=drum in _TIMEKEEPERS)
        lanes[drum] = spaced(hits, passage.pulse) if texture.whispers else hits
    if texture.on_the_ride and has_ride and Drum.RIDE not in lanes:
        hats = {hit.start: hit for drum in (Drum.OPEN_HAT, Drum.HAT) for hit in lanes.pop(drum, ())}
        # The ride takes the hi-hat's part without its sixteenths, or else the beats of a chorus.
        lanes[Drum.RIDE] = [hit for tick, hit in hats.items() if tick % EIGHTH != SIXTEENTH]
        beats = range(bar.start, bar.stop, passage.pulse)
        if not hats and texture.intensity is Intensity.FULL:
            lanes[Drum.RIDE] = [Hit(tick, EIGHTH, "x") for tick in beats]
        elif texture.energy == 5:  # the foot takes over the hi-hat
            lanes.setdefault(Drum.PEDAL_HAT, [Hit(tick, EIGHTH, "x") for tick in beats[1::2]])
    return lanes


def _levelled(bar: BandBar, lanes: Mapping[Drum, Sequence[Hit]]) -> _Strokes:
    strokes, pulse = {}, bar.passage.pulse
    for drum, hits in lanes.items():
        level, accents = _LEVELS.get(drum, _TIMEKEEPING), touch_of(drum).accents
        for tick, _, letter in hits:
            # A pattern's own accents and soft strokes stand; plain ones lean as drummers' do.
            lean = accents[(tick - bar.start) % pulse * 4 // pulse] if letter == "x" else 1
            strokes[tick, drum] = level * _STROKES[letter] * lean
    return strokes


def _vary(strokes: _Strokes, bar: BandBar, dice: Random) -> None:
    """Change one small thing near the end of a bar, on the drums that are playing there."""
    pulse, step, end = bar.passage.pulse, bar.passage.shortest, bar.stop
    playing: dict[Drum, list[int]] = {}
    for tick, drum in sorted(strokes):
        if tick >= end - 2 * pulse and (drum in _TIMEKEEPERS or drum in _BACKBEATS):
            playing.setdefault(drum, []).append(tick)
    ways: list[tuple[int, Drum, float]] = []
    for drum, struck in playing.items():
        level = _GHOST if drum in _BACKBEATS else _TIMEKEEPING * _STROKES["o"]
        for tick in (end - step, end - pulse - step):
            if tick > bar.start and all(abs(tick - other) >= SIXTEENTH for other in struck):
                ways.append((tick, drum, level))
        if len(struck) > 2 and struck[-1] % pulse:
            ways.append((struck[-1], drum, 0))
        if drum is Drum.HAT and struck[-1] >= end - EIGHTH:
            ways += [(struck[-1], Drum.OPEN_HAT, _TIMEKEEPING * 0.9)] * 2
    if bar.improvises and bar.texture.under_solo:  # the snare talks to the soloist
        off_beats = range(bar.start + pulse - step, end, pulse)
        ways += [(tick, _snare(bar.passage), _GHOST * 1.3) for tick in off_beats]
    chance = dice.random()
    if ways := [way for way in ways if bool(way[2]) != (way[:2] in strokes)]:
        tick, drum, level = ways[int(chance * len(ways))]
        strokes[tick, drum] = level
        if not level:
            del strokes[tick, drum]


def _mark_the_phrase(strokes: _Strokes, bar: BandBar, dice: Random, force: float) -> None:
    """Fill at the end of a phrase and land on a crash. Also crash with the hook, and on a lift."""
    passage, count = bar.passage, bar.index + 1
    phrase, last_to_fill = phrase_bars(len(passage.meters)), len(passage.meters) - 2
    seed, has_room = passage.visit / count, dice.random() < _SMALL_FILLS
    if count % phrase == 0 and count <= last_to_fill:
        _fill(strokes, bar, seed, bar.start, force)
        if bar.stop in bar.pushes:
            _crash(strokes, bar.pushed(bar.stop), force)
    elif count % 4 == 0 and count <= last_to_fill and has_room:
        last_beat = bar.stop - passage.pulse
        if not any(last_beat <= note.start < bar.stop for note in passage.melody):
            _fill(strokes, bar, seed, last_beat, force * 0.9)
    lands = bar.index % phrase == 0 and 0 < bar.index <= last_to_fill
    lifts = 0 < bar.last.energy < bar.texture.energy and bar.texture.energy > 3
    if (lands or lifts) and bar.start not in passage.pushes:
        _crash(strokes, bar.start, force)
    if bar.texture.intensity is Intensity.FULL:
        _crash_with_the_hook(strokes, bar)


def _crash_with_the_hook(strokes: _Strokes, bar: BandBar) -> None:
    """On the band's accents, but at most one in two bars, so that each is heard."""
    for tick in sorted({*bar.accents, *map(bar.pushed, bar.pushes)}):
        has_died_away = tick - bar.memory.crash >= 2 * bar.passage.bar_lines[1] - EIGHTH
        if has_died_away and (tick, Drum.KICK) in strokes:
            _crash(strokes, tick, 0.9)
            bar.memory.crash = tick


def _crash(strokes: _Strokes, tick: int, force: float) -> None:
    for drum in (Drum.HAT, Drum.OPEN_HAT, Drum.RIDE):
        strokes.pop((tick, drum), None)
    strokes[tick, Drum.CRASH] = _LEVELS[Drum.CRASH] * force
    strokes.setdefault((tick, Drum.KICK), _LEVELS[Drum.KICK] * force)


def _lead_on(strokes: _Strokes, bar: BandBar, seed: Seed, force: float) -> None:
    """The fill into the next section. After a stop it has only the last beat, if that is free."""
    passage, start = bar.passage, bar.start
    if passage.tutti or bar.is_plain:
        start = bar.stop - passage.pulse
    if passage.tutti and start - passage.tutti.hits[-1].start < 3 * QUARTER:
        return
    _fill(strokes, bar, seed, start, force)


def _fill(strokes: _Strokes, bar: BandBar, seed: Seed, earliest: int, force: float) -> None:
    """The hands leave the groove for as much of a fill's end as has room; the feet go on."""
    passage = bar.passage
    take = passage.takes["drums"] + bar.live.pass_number - 1
    fill = (seed / "fill").pick(passage.style.fills, take)
    step = passage.pulse // 3 if fill.in_triplets else SIXTEENTH
    room = (bar.stop - max(bar.start, earliest)) // step
    letters = fill.steps[-room:] if room else ""
    start = bar.stop - len(letters) * step
    for at in [at for at in strokes if at[0] >= start and at[1] not in _FEET]:
        del strokes[at]
    for count, letter in enumerate(letters):
        tick = start + count * step
        if letter != REST:
            swell = _FILL_FROM + (_FILL_TO - _FILL_FROM) * count / len(letters)
            strokes[tick, FILL_DRUMS[letter]] = swell * force * (1 if tick % passage.pulse else 1.1)


def _snare(passage: Passage) -> Drum:
    full = passage.style.grooves[Intensity.FULL].drums
    return Drum.RIM if Drum.RIM in full and Drum.SNARE not in full else Drum.SNARE


def _until_the_tutti(bar: BandBar, strokes: _Strokes, force: float) -> _Strokes:
    tutti = bar.passage.tutti
    if not tutti or tutti.start >= bar.stop:
        return strokes
    kept = {at: level for at, level in strokes.items() if at[0] < tutti.start}
    return kept | _tutti(bar.passage, tutti, force)


def _tutti(passage: Passage, tutti: Tutti, force: float) -> _Strokes:
    snare = _snare(passage)
    strokes: _Strokes = {}
    for tick, length, _ in tutti.hits:
        if tutti.kind is Transition.BUILD:
            struck = [snare, Drum.LOW_TOM]
            if tick % passage.pulse == 0:
                struck.append(Drum.KICK)
        elif (tick == tutti.hits[-1].start and isinstance(tutti.kind, Ending)) or length > QUARTER:
            struck = [Drum.KICK, Drum.CRASH]
            if length <= QUARTER:
                struck.append(snare)
        else:
            struck = [Drum.KICK, snare]
        strokes |= {(tick, drum): _LEVELS.get(drum, _FILL_TO) * force for drum in struck}
    if tutti.kind is Ending.SWELL and tutti.hits[1:]:
        step = passage.pulse // 3 if passage.shortest == EIGHTH else SIXTEENTH
        roll = range(tutti.hits[1].start - step, tutti.start + QUARTER - 1, -step)[::-1]
        around = (Drum.SNARE, Drum.HIGH_TOM, Drum.MID_TOM, Drum.LOW_TOM)
        for count, tick in enumerate(roll):
            share = count / len(roll)
            strokes[tick, around[int(share * len(around))]] = _GHOST + (_FILL_TO - _GHOST) * share
    return strokes
