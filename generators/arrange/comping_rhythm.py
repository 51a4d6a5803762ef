"""When a chord instrument strikes in a bar: its pattern, and the player's habits around it."""

from collections.abc import Sequence
from random import Random

from generators.arrange.bar import BandBar
from generators.arrange.hits import before, insert, spaced, without
from generators.arrange.live import Soloist
from generators.music.directions import Feel
from generators.music.meter import EIGHTH, SIXTEENTH
from generators.styles.patterns import Hit, Pattern
from generators.styles.style import ChordInstrument, Intensity, Register, Transition

_SECOND_PART = 0.25  # of the first instrument's urge for a change
_STALE = 3
"""Bars. Under a solo, a rhythm that has been heard so often in a row is left."""


def comping_rhythm(
    bar: BandBar, instrument: ChordInstrument, leads: bool, dice: Random
) -> list[Hit]:
    """Choose a bar's hits. The part that `leads` plays all of the band's pushes and accents."""
    if bar.is_plain or bar.texture.bare:
        hits = bar.plain_hits("X" if bar.feel is Feel.STOPS else "x")
    else:
        hits = _from_a_pattern(bar, instrument.name, leads, dice)
    hits = bar.together(hits, "X", leads)
    tutti = bar.passage.tutti
    if instrument.register is Register.HIGH and tutti and tutti.kind is Transition.BUILD:
        return hits  # a pad holds on while the others drive
    return bar.with_tutti(hits, "X")


def _from_a_pattern(bar: BandBar, name: str, leads: bool, dice: Random) -> list[Hit]:
    choices, recent = bar.groove.comping[name], bar.last.rhythms.get(name, ())
    later = int(bar.texture.second_voice and not leads)  # the last chorus keeps its first part
    pattern = bar.felt(bar.pattern(choices, "comping", name, later))
    hits = bar.hits(pattern, rolling=True)
    urge, choice = dice.random(), dice.random()
    wants_change = urge < (bar.urge if leads else bar.urge * _SECOND_PART)
    if bar.texture.under_solo and leads and bar.passage.style.freedom:
        heard = 1 if bar.improvises else _STALE
        wants_change = wants_change or recent[-heard:] == (_onsets(bar, hits),) * heard
    is_pad = len(hits) < 2 and not leads
    if wants_change and not is_pad:
        ways = _other_ways(bar, pattern, hits, choices)
        ways += _with_less(bar, hits) if leads else []
        stale = {_onsets(bar, hits), *recent[-1:]}
        ways = [way for way in ways if _onsets(bar, way) not in stale]
        hits = ways[int(choice * len(ways))] if ways else hits
    bar.memory.rhythms[name] = (*recent, _onsets(bar, hits))[-_STALE:]
    if bar.live.soloist is Soloist.PLAYING:
        drives = leads and bar.texture.energy > 3
        hits = spaced(hits, bar.passage.pulse + (0 if drives else EIGHTH))
    return bar.looking_ahead(hits, pattern, rolling=True)


def _onsets(bar: BandBar, hits: Sequence[Hit]) -> tuple[int, ...]:
    return tuple([hit.start - bar.start for hit in hits])


def _other_ways(
    bar: BandBar, pattern: Pattern, hits: list[Hit], choices: Sequence[Pattern]
) -> list[list[Hit]]:
    """List what a player might play instead. A way that is listed twice is twice as likely."""
    ways = _with_a_pickup(bar, hits)
    if bar.texture.intensity is Intensity.FULL:  # with more energy, players add rather than drop
        ways *= 2
    # A figure of two bars, such as a clave, would be turned round by another.
    if bar.improvises or len(pattern.bars) == 1:
        others = [bar.hits(bar.felt(other), rolling=True) for other in choices]
        ways += others * 2
    return ways


def _with_less(bar: BandBar, hits: list[Hit]) -> list[list[Hit]]:
    """List the rhythm with a stroke left out, and under a solo with the end of a phrase empty."""
    ways = []
    if len(hits) > 2:
        ways.append(without(hits, len(hits) - 1))
        ways.append(without(hits, (len(hits) + 1) // 2))
    has_room = bar.texture.under_solo and bar.texture.energy < 4
    if len(hits) > 1 and has_room and (bar.improvises or bar.index % 4 == 3):
        middle = bar.start + bar.passage.meters[bar.index].strong_beats()[-1]
        ways.append(before(hits, max(middle + EIGHTH, hits[0].end)))
    return ways


def _with_a_pickup(bar: BandBar, hits: list[Hit]) -> list[list[Hit]]:
    """List the rhythm with a light stroke added just before one of the last beats."""
    if not hits:
        return []
    passage, last = bar.passage, hits[-1]
    stroke = "o"
    if last.stroke.isdigit():
        stroke = "3" if last.stroke == "2" else "2"
    elif any(hit.stroke == "u" for hit in hits):
        stroke = "u"
    ways = []
    for beat in (bar.stop, bar.stop - passage.pulse):
        for tick in (beat - EIGHTH, beat - passage.shortest):
            if tick > bar.start and all(abs(tick - hit.start) >= SIXTEENTH for hit in hits):
                following = min([beat, *(hit.start for hit in hits if hit.start > tick)])
                ways.append(list(hits))
                insert(ways[-1], Hit(tick, min(last.length, following - tick), stroke))
                break
    return ways
