"""The drummer: a groove that varies every second bar, the band's accents, fills and crashes."""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from generators.arrange.passage import Passage, Tutti, before, insert
from generators.music.meter import EIGHTH, QUARTER, SIXTEENTH
from generators.music.pitch import Key, NoteName
from generators.music.score import Note
from generators.music.sounds import KITS
from generators.seeds import Seed
from generators.styles.patterns import REST, Hit
from generators.styles.style import DRUMS, FILL_DRUMS, Drum, Ending, Intensity, Transition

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
_FILL_FROM, _FILL_TO = 66, 94
_GENTLE = 0.72  # the fills and crashes of a quiet groove
_VARIED = 0.8  # the share of second bars that differ from the first; fourth bars always do
_EXTRA_KICKS = 0.45  # the share of fourth bars that get one
_SMALL_FILLS = 0.5  # and of those with a gap in the melody that get a fill of one beat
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


def kick(passage: Passage, walks: bool) -> list[Hit]:
    """Write the kick drum's part, which the bass shares. If that `walks`, it never pushes."""
    if Drum.KICK not in passage.groove.drums:
        return []
    hits = passage.pattern(passage.groove.drums[Drum.KICK], "kick").hits(passage.meters)
    if walks:
        return before(hits, passage.groove_end)
    if {hit.start for hit in hits}.issuperset(range(0, passage.length, passage.pulse)):
        # A kick on every beat never gives one up: the accents come between.
        for tick in sorted({*passage.accents, *(tick - EIGHTH for tick in passage.pushes)}):
            insert(hits, Hit(tick, EIGHTH, "X"))
        return before(hits, passage.groove_end)
    dice = passage.dice("kick")
    for _, end in passage.bars()[3::4]:
        tick = end - (EIGHTH if dice.random() < 0.5 else passage.pulse + EIGHTH)
        if dice.random() < _EXTRA_KICKS and tick > 0 and end not in passage.pushes:
            insert(hits, Hit(tick, EIGHTH, "x"))
    return before(passage.together(hits, "X"), passage.groove_end)


def drums(passage: Passage, kicks: Sequence[Hit]) -> list[Note]:
    """Write the drum part around the `kicks` that it shares with the bass."""
    strokes, dice = _groove(passage, kicks), passage.dice("drums")
    has_kit = bool(passage.style.fills)  # a style without fills has no cymbals or toms either
    force = 1 if passage.texture.intensity in (Intensity.STEADY, Intensity.FULL) else _GENTLE
    bars = passage.bars()
    phrase = 12 if len(bars) % 12 == 0 and len(bars) % 8 else 8
    for count, (start, end) in enumerate(bars, 1):
        if count % 4 == 0 or (count % 2 == 0 and dice.random() < _VARIED):
            _vary(strokes, passage, start, end, dice)
        if not has_kit or count % 4 or count > len(bars) - 2:
            continue
        seed, has_room = passage.seed / passage.visit / count, dice.random() < _SMALL_FILLS
        if count % phrase == 0:
            _fill(strokes, passage, seed, range(start, end), force)
            _crash(strokes, passage.pushed(end), force)
        elif has_room and all(n.start < end - passage.pulse for n in passage.sung(start, end)):
            _fill(strokes, passage, seed, range(end - passage.pulse, end), force * 0.9)
    if has_kit and passage.texture.intensity is Intensity.FULL:
        _crash_with_the_hook(strokes, passage)
    if has_kit and passage.lands:
        _crash(strokes, 0, force)
    if passage.tutti:
        strokes = {at: level for at, level in strokes.items() if at[0] < passage.tutti.start}
        if has_kit:
            strokes |= _tutti(passage, passage.tutti, force)
    if has_kit and passage.fill:
        _lead_on(strokes, passage, passage.fill, force)
    share = _DRUM_MACHINES.get(passage.style.sounds[DRUMS].program, 1)
    dice = passage.dice("drums", "touch")
    return [
        stroke(tick, drum, passage.velocity(touch_of(drum).varied(level, dice, share), tick))
        for (tick, drum), level in sorted(strokes.items())
        # One foot works the hi-hat, so it cannot be open and shut at once.
        if drum is not Drum.HAT or (tick, Drum.OPEN_HAT) not in strokes
    ]


def stroke(tick: int, drum: Drum, velocity: int) -> Note:
    """Make the note for one stroke of a drum."""
    return Note(tick, SIXTEENTH, _PITCHES[drum], velocity)


def _groove(passage: Passage, kicks: Sequence[Hit]) -> _Strokes:
    texture, patterns = passage.texture, passage.groove.drums
    silent = {Drum.KICK, *_HAND_PERCUSSION * texture.thin, *_BACKBEATS * texture.bare}
    lanes = {Drum.KICK: kicks}
    for drum, choices in patterns.items():
        if drum not in silent:
            pattern = passage.pattern(choices, "drums", drum.name)
            lanes[drum] = pattern.hits(passage.meters, rolling=drum in _TIMEKEEPERS)
    has_ride = passage.style.fills and passage.style.sounds[DRUMS].program not in _DRUM_MACHINES
    if texture.on_the_ride and has_ride and Drum.RIDE not in lanes:
        hats = {hit.start: hit for drum in (Drum.OPEN_HAT, Drum.HAT) for hit in lanes.pop(drum, ())}
        # The ride takes the hi-hat's part without its sixteenths, or else the beats of a chorus.
        lanes[Drum.RIDE] = [hit for tick, hit in hats.items() if tick % EIGHTH != SIXTEENTH]
        if not hats and texture.intensity is Intensity.FULL:
            lanes[Drum.RIDE] = [
                Hit(t, EIGHTH, "x") for t in range(0, passage.length, passage.pulse)
            ]
    strokes = {}
    for drum, hits in lanes.items():
        level, accents = _LEVELS.get(drum, _TIMEKEEPING), touch_of(drum).accents
        for tick, _, letter in hits:
            # A pattern's own accents and soft strokes stand; plain ones lean as drummers' do.
            lean = accents[tick % passage.pulse * 4 // passage.pulse] if letter == "x" else 1
            strokes[tick, drum] = level * _STROKES[letter] * lean
    return strokes


def _vary(strokes: _Strokes, passage: Passage, start: int, end: int, dice: Random) -> None:
    """Change one small thing near the end of a bar, on the drums that are playing there."""
    pulse, step = passage.pulse, passage.shortest
    ticks = range(max(start, end - 2 * pulse), end, SIXTEENTH // 3)
    playing = {
        drum: struck
        for drum in (*_TIMEKEEPERS, *_BACKBEATS)
        if drum in passage.groove.drums or drum is Drum.RIDE
        if (struck := [tick for tick in ticks if (tick, drum) in strokes])
    }
    ways: list[tuple[int, Drum, float]] = []
    for drum, struck in playing.items():
        level = _GHOST if drum in _BACKBEATS else _TIMEKEEPING * _STROKES["o"]
        for tick in (end - step, end - pulse - step):
            if tick > start and all(abs(tick - other) >= SIXTEENTH for other in struck):
                ways.append((tick, drum, level))
        if len(struck) > 2 and struck[-1] % pulse:
            ways.append((struck[-1], drum, 0))
        if drum is Drum.HAT and struck[-1] >= end - EIGHTH:
            ways += [(struck[-1], Drum.OPEN_HAT, _TIMEKEEPING * 0.9)] * 2
    chance = dice.random()
    if ways := [way for way in ways if bool(way[2]) != (way[:2] in strokes)]:
        tick, drum, level = ways[int(chance * len(ways))]
        strokes[tick, drum] = level
        if not level:
            del strokes[tick, drum]


def _crash_with_the_hook(strokes: _Strokes, passage: Passage) -> None:
    """On the band's accents, but at most one in two bars, so that each is heard."""
    rung = 0
    for tick in sorted({*passage.accents, *(tick - EIGHTH for tick in passage.pushes)}):
        if tick - rung >= 2 * passage.bar_lines[1] - EIGHTH and (tick, Drum.KICK) in strokes:
            _crash(strokes, tick, 0.9)
            rung = tick


def _crash(strokes: _Strokes, tick: int, force: float) -> None:
    for drum in (Drum.HAT, Drum.OPEN_HAT, Drum.RIDE):
        strokes.pop((tick, drum), None)
    strokes[tick, Drum.CRASH] = _LEVELS[Drum.CRASH] * force
    strokes.setdefault((tick, Drum.KICK), _LEVELS[Drum.KICK] * force)


def _lead_on(strokes: _Strokes, passage: Passage, seed: Seed, force: float) -> None:
    """The fill into the next section. After a stop it has only the last beat, if that is free."""
    start, end = passage.bars()[-1]
    if passage.tutti:
        start = end - passage.pulse
        if start - passage.tutti.hits[-1].start < 3 * QUARTER:
            return
    _fill(strokes, passage, seed, range(start, end), force)


def _fill(strokes: _Strokes, passage: Passage, seed: Seed, room: range, force: float) -> None:
    """The hands leave the groove for as much of a fill's end as has room; the feet go on."""
    fill = (seed / "fill").pick(passage.style.fills, passage.takes.get("drums", 1))
    step = passage.pulse // 3 if fill.in_triplets else SIXTEENTH
    letters = fill.steps[-(len(room) // step) :] if len(room) >= step else ""
    start = room.stop - len(letters) * step
    for tick, drum in [at for at in strokes if start <= at[0] < room.stop and at[1] not in _FEET]:
        del strokes[tick, drum]
    for count, letter in enumerate(letters):
        tick = start + count * step
        if letter != REST:
            swell = _FILL_FROM + (_FILL_TO - _FILL_FROM) * count / len(letters)
            strokes[tick, FILL_DRUMS[letter]] = swell * force * (1 if tick % passage.pulse else 1.1)


def _tutti(passage: Passage, tutti: Tutti, force: float) -> _Strokes:
    full = passage.style.grooves[Intensity.FULL].drums
    snare = Drum.RIM if Drum.RIM in full and Drum.SNARE not in full else Drum.SNARE
    strokes: _Strokes = {}
    for tick, length, _ in tutti.hits:
        if tutti.kind is Transition.BUILD:
            struck = (snare, Drum.LOW_TOM, *[Drum.KICK] * (tick % passage.pulse == 0))
        elif (tick == tutti.hits[-1].start and isinstance(tutti.kind, Ending)) or length > QUARTER:
            struck = (Drum.KICK, Drum.CRASH, *[snare] * (length <= QUARTER))
        else:
            struck = (Drum.KICK, snare)
        strokes |= {(tick, drum): _LEVELS.get(drum, _FILL_TO) * force for drum in struck}
    if tutti.kind is Ending.SWELL and tutti.hits[1:]:
        step = passage.pulse // 3 if passage.shortest == EIGHTH else SIXTEENTH
        roll = range(tutti.hits[1].start - step, tutti.start + QUARTER - 1, -step)[::-1]
        around = (Drum.SNARE, Drum.HIGH_TOM, Drum.MID_TOM, Drum.LOW_TOM)
        for count, tick in enumerate(roll):
            share = count / len(roll)
            strokes[tick, around[int(share * len(around))]] = _GHOST + (_FILL_TO - _GHOST) * share
    return strokes
