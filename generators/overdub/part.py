"""A directive carried out on a demo."""

from __future__ import annotations

from dataclasses import dataclass

from generators.music.errors import CompanionError
from generators.music.messages import DRUM_CHANNEL
from generators.music.performance import Track
from generators.overdub.channels import Channels
from generators.overdub.demo import Demo
from generators.overdub.desk import balanced, clear_of, set_up
from generators.overdub.directive import Directive, Do, Effect
from generators.overdub.effects.amounts import FULL, Doses
from generators.overdub.figures import Figure, Stroke, Texture, Way
from generators.overdub.instruments.musicians import Idiom, Musician, musicians
from generators.overdub.instruments.playing import played
from generators.overdub.instruments.register import Register, free_register
from generators.overdub.roles import ambiance, counterpoint, mimic, oppose, rhythm
from generators.seeds import Seed

ADDED, ALTERED = "Overdub:", "Overdub of"
"""How the names of an added track and of a changed copy start."""

_WAYS = {
    Do.MIMIC: mimic.ways,
    Do.AMBIANCE: ambiance.ways,
    Do.COUNTERPOINT: counterpoint.ways,
    Do.RHYTHM: rhythm.ways,
    Do.OPPOSE: oppose.ways,
}
_NUDGES = (0, 2, -2, 4, -4, 1, -1)
"""Semitones by which each take moves the register's centre, so that it finds other notes."""
_SLOW_TO_SPEAK, _ADRIFT = (49, 89), (89,)
"""Programs that are called last for an effect: slow strings and the warm pad swell too slowly for
an echo to be heard, and the pad wanders between the speakers by itself."""


@dataclass(frozen=True)
class Overdub:
    track: Track
    sentence: str
    """What was done."""
    notices: tuple[str, ...] = ()
    """What could not be done as it was asked for."""
    replaces: Track | None = None
    """The demo's track, if this is a changed copy of it."""


def add_part(demo: Demo, directive: Directive, take: int = 1, *, alone: bool = False) -> Overdub:
    """A new part. If it will be written `alone`, it never has to share a channel."""
    doses, channels = Doses.of(directive.effects), Channels(demo.performance.tracks)
    way, turn = way_for(demo, directive.do, take)
    drums_are_free = alone or not channels.notes[DRUM_CHANNEL]
    musician = _call(directive, way.texture, turn, doses, drums_are_free)
    register = nudged(free_register(demo, musician.low, musician.high), take)
    figure, texture = figure_for(demo, way, register, take)
    tones = played(demo, figure, texture, musician, register, take)
    channel = DRUM_CHANNEL if musician.idiom is Idiom.KIT else channels.least_used()
    if alone:
        channels.notes[channel] = 0
    is_shared = channels.notes[channel] > 0
    sound = channels.program(channel, tones[0].start) if is_shared else musician.program
    tones = doses.on_notes(demo, tones, texture, not musician.strikes, is_shared)
    notes, volume = balanced(demo, tones, texture, doses, channel, sound, channels)
    name = f"{ADDED} {directive_words(directive)}"
    notices = missing_melody(demo, directive.do)
    if is_shared:
        track = Track.of(name, clear_of(notes, demo.notes) or notes)
        notices += (_sharing(channel),)
    else:
        track = Track.of(name, notes, set_up(demo, tones, doses, channel, sound, volume, channels))
    sentence = f"{musician.name} {figure.words}{doses.words(demo, texture, is_shared)}."
    return Overdub(track, sentence[0].upper() + sentence[1:], notices)


def way_for(demo: Demo, do: Do, take: int) -> tuple[Way, int]:
    """Each take is the DO's next way. With it comes how often its texture has come up before."""
    if not demo.spans:
        raise CompanionError("Nothing sounds in those bars. Choose others, or leave --bars out.")
    ways = _WAYS[do](demo)
    rounds, index = divmod(take - 1, len(ways))
    alike = [way.texture is ways[index].texture for way in ways]
    return ways[index], rounds * sum(alike) + sum(alike[:index])


def nudged(register: Register, take: int) -> Register:
    centre = register.centre + _NUDGES[(take - 1) % len(_NUDGES)]
    return register._replace(centre=min(max(centre, register.low + 5), register.high - 5))


def figure_for(demo: Demo, way: Way, register: Register, take: int) -> tuple[Figure, Texture]:
    """In a demo too short or too loose for the figure, the part just marks the chords."""
    figure = way.write(demo, register, Seed("overdub") / take)
    if figure.tones or figure.strokes:
        return figure, way.texture
    strokes = tuple(Stroke(*span) for span in demo.band_spans)
    return Figure("marks the chords, as there is little to go on", strokes=strokes), Texture.HELD


def missing_melody(demo: Demo, do: Do) -> tuple[str, ...]:
    if demo.melody or do not in (Do.MIMIC, Do.COUNTERPOINT, Do.OPPOSE):
        return ()
    way_out = "Give it with --melody" if demo.is_chart else "Name its track with --melody-track"
    return (f"There was no melody to follow, so the part follows the chords. {way_out}.",)


def directive_words(directive: Directive) -> str:
    effects = " + ".join(effect.value for effect in directive.effects or (Effect.CLEAN,))
    return f"{directive.do.value}, {directive.instrument.value}, {effects}"


def _call(
    directive: Directive, texture: Texture, turn: int, doses: Doses, drums_are_free: bool
) -> Musician:
    """The drum channel's effects would fall on the demo's drums too, so there it is a last call."""
    called = [m for m in musicians(directive.instrument, texture) if m.driven or not doses.drive]
    if not drums_are_free:
        is_clean = not (doses.drive or doses.lag or doses.warp)
        kit = [m for m in called if m.idiom is Idiom.KIT and is_clean]
        called = [m for m in called if m.idiom is not Idiom.KIT]
        called[1:1] = kit[:2]
    blurred = (_SLOW_TO_SPEAK if doses.lag else ()) + (_ADRIFT if doses.warp else ())
    called.sort(key=lambda musician: musician.program in blurred)
    musician = called[turn % len(called)]
    return musician.overdriven(doses.drive < FULL, texture) if doses.drive else musician


def _sharing(channel: int) -> str:
    if channel == DRUM_CHANNEL:
        return "The part shares channel 10 with the demo's drums, and leaves their settings alone."
    return (
        f"No channel is free, so the part shares channel {channel + 1} and takes its sound, whose "
        "program and controllers it leaves alone. --part-only gives it a sound of its own."
    )
