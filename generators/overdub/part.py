"""A directive carried out on a demo."""

from __future__ import annotations

from dataclasses import dataclass, replace

from generators.music.errors import CompanionError
from generators.music.messages import BEND, BEND_CENTRE, DRUM_CHANNEL, bend, kind_of
from generators.music.performance import Event, Track
from generators.music.score import ADDED
from generators.overdub.balance import balanced, clear_of, decibels_under, set_up
from generators.overdub.channels import Channels, keys_for
from generators.overdub.demo import Demo
from generators.overdub.directive import Directive, Do, Effect
from generators.overdub.effects.amounts import FULL, Amounts
from generators.overdub.figures import Figure, FigureKind, Stroke
from generators.overdub.idea import Idea, ideas_for
from generators.overdub.instruments.playing import played
from generators.overdub.instruments.presets import Idiom, Preset, presets
from generators.overdub.register import Compass, free_register
from generators.seeds import Seed

FOLLOW_THE_MELODY = (Do.MIMIC, Do.COUNTERPOINT, Do.OPPOSE)

_AS_ASKED = "plays it"
"""The words for an idea that is given, which has been put into words already."""
_IN_TUNE = 4
"""Cents that nobody hears."""
_NUDGES = (0, 2, -2, 4, -4, 1, -1)
"""Semitones by which each take moves the register's centre, so that it finds other notes."""
_SLOW_TO_SPEAK, _ADRIFT = (49, 89), (89,)
"""Programs that are chosen last for an effect: slow strings and the warm pad swell too slowly for
an echo to be heard, and the pad wanders between the speakers by itself."""


@dataclass(frozen=True)
class Overdub:
    """A new track for a demo, or a changed copy of one of its own."""

    track: Track
    sentence: str
    """What was done."""
    notices: tuple[str, ...] = ()
    """What could not be done as it was asked for."""
    replaces: Track | None = None
    """The demo's track, if this is a changed copy of it."""
    decibels_under: float = 3.0
    """How much quieter than a recording it is mixed."""


def add_part(
    demo: Demo,
    directive: Directive,
    take: int = 1,
    idea: Idea | None = None,
    *,
    alone: bool = False,
) -> Overdub:
    """Write a new part for the demo. If it is wanted `alone`, it never has to share a channel."""
    amounts, channels = Amounts.of(directive.effects), Channels(demo.performance.tracks)
    approach, turn = approach_for(demo, directive.do, take, idea)
    drums_are_free = alone or not channels.notes[DRUM_CHANNEL]
    preset = _preset_for(directive, approach.texture, turn, amounts, drums_are_free, idea)
    register = nudged(free_register(demo, preset.low, preset.high), take)
    figure, texture = figure_for(demo, approach, register, take)
    tones = played(demo, figure, texture, preset, register, take)
    channel = DRUM_CHANNEL if preset.idiom is Idiom.KIT else channels.least_used()
    if alone:
        channels.notes[channel] = 0
    is_shared = channels.notes[channel] > 0
    sound = channels.program(channel, tones[0].start) if is_shared else preset.program
    tones = amounts.on_notes(demo, tones, texture, not preset.strikes, is_shared)
    notes, volume = balanced(demo, tones, texture, amounts, channel, sound, channels)
    if not (alone or preset.strikes):
        notes = keys_for(notes, demo.events, demo.quarter)
    name = f"{ADDED} {directive_words(directive)}"
    notices = missing_melody(demo, directive.do)
    if is_shared:
        track = Track.of(name, clear_of(notes, demo.notes) or notes)
        notices += (_sharing(channel),)
    else:
        track = Track.of(
            name, notes, set_up(demo, tones, amounts, channel, sound, volume, channels)
        )
    sentence = f"{preset.name} {figure.words}{amounts.words(demo, texture, is_shared)}."
    return Overdub(
        track,
        sentence[0].upper() + sentence[1:],
        notices,
        None,
        decibels_under(texture, replace(amounts, warp=0)),
    )


def in_tune(track: Track, cents: float) -> Track:
    """Bend a track of one channel by so many cents, at the usual range of two semitones."""
    if abs(cents) < _IN_TUNE or not track.notes or track.notes[0].channel == DRUM_CHANNEL:
        return track
    channel, offset = track.notes[0].channel, round(BEND_CENTRE * cents / 200)

    def bent(event: Event) -> Event:
        if kind_of(event.message) != BEND:
            return event
        value = (event.message[2] << 7 | event.message[1]) + offset
        return Event(event.tick, bend(channel, min(max(value, 0), 2 * BEND_CENTRE - 1)))

    first = Event(track.events[0].tick, bend(channel))
    return replace(track, events=tuple(map(bent, (first, *track.events))))


def approach_for(demo: Demo, do: Do, take: int, idea: Idea | None) -> tuple[Idea, int]:
    """Choose the DO's approach for a take, and count how often its texture has come up before."""
    if not demo.spans:
        raise CompanionError("Nothing sounds in those bars. Choose others, or leave ‹bars› out.")
    approaches = [replace(idea, words=_AS_ASKED)] if idea else ideas_for(demo, do)
    rounds, index = divmod(take - 1, len(approaches))
    alike = [approach.texture is approaches[index].texture for approach in approaches]
    return approaches[index], rounds * sum(alike) + sum(alike[:index])


def nudged(register: Compass, take: int) -> Compass:
    """Move the register's centre by a few semitones, so that each take finds other notes."""
    centre = register.centre + _NUDGES[(take - 1) % len(_NUDGES)]
    return register._replace(centre=min(max(centre, register.low + 5), register.high - 5))


def figure_for(
    demo: Demo, approach: Idea, register: Compass, take: int
) -> tuple[Figure, FigureKind]:
    """Write the figure. In a demo too short or too loose for it, just mark the chords."""
    figure = approach.write(demo, register, Seed("overdub") / take)
    if approach.words == _AS_ASKED:
        if not (figure.tones or figure.strokes):
            raise CompanionError("This demo has no place for the idea.")
        return replace(figure, words=_AS_ASKED), approach.texture
    if figure.tones or figure.strokes:
        return figure, approach.texture
    strokes = tuple(Stroke(*span) for span in demo.band_spans)
    return Figure("marks the chords, as there is little to go on", strokes=strokes), FigureKind.HELD


def missing_melody(demo: Demo, do: Do) -> tuple[str, ...]:
    """Return a notice if the DO follows a melody and the demo has none."""
    if demo.melody or do not in FOLLOW_THE_MELODY:
        return ()
    has_no_tracks = demo.is_chart or demo.is_recording
    way_out = "Give it with ‹melody›" if has_no_tracks else "Name its track with ‹melody-track›"
    return (f"There was no melody to follow, so the part follows the chords. {way_out}.",)


def directive_words(directive: Directive) -> str:
    """Spell a directive for a track's name: "mimic, throat, clean"."""
    effects = " + ".join(effect.value for effect in directive.effects or (Effect.CLEAN,))
    return f"{directive.do.value}, {directive.instrument.value}, {effects}"


def _preset_for(
    directive: Directive,
    texture: FigureKind,
    turn: int,
    amounts: Amounts,
    drums_are_free: bool,
    idea: Idea | None,
) -> Preset:
    """The drum channel's effects would fall on the demo's drums too, so there it comes last."""
    called = [m for m in presets(directive.instrument, texture) if m.driven or not amounts.drive]
    if not drums_are_free:
        is_clean = not (amounts.drive or amounts.lag or amounts.warp)
        kit = [m for m in called if m.idiom is Idiom.KIT and is_clean]
        called = [m for m in called if m.idiom is not Idiom.KIT]
        called[1:1] = kit[:2]
    blurred = (_SLOW_TO_SPEAK if amounts.lag else ()) + (_ADRIFT if amounts.warp else ())
    called.sort(key=lambda preset: preset.program in blurred)
    if idea:
        called = idea.players(called)
    preset = called[turn % len(called)]
    if amounts.drive:
        preset = preset.overdriven(amounts.drive < FULL, texture)
    return idea.as_played_by(preset) if idea else preset


def _sharing(channel: int) -> str:
    if channel == DRUM_CHANNEL:
        return "The part shares channel 10 with the demo's drums, and leaves their settings alone."
    return (
        f"No channel is free, so the part shares channel {channel + 1} and takes its sound, whose "
        "program and controllers it leaves alone. ‹part-only› gives it a sound of its own."
    )
