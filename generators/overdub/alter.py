"""`alter`: one of the demo's own tracks, or some bars of it, reworked by the DO and the EFFECT."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

from generators.analysis.players import players_of
from generators.music.errors import CompanionError
from generators.music.messages import DRUM_CHANNEL
from generators.music.performance import PlayedNote, Track
from generators.overdub.altered_track import altered_track
from generators.overdub.channels import Channels
from generators.overdub.demo import Demo, span_at
from generators.overdub.directive import Directive, Do
from generators.overdub.effects.amounts import Doses
from generators.overdub.figures import Stroke, Texture, Tone, Way
from generators.overdub.instruments.fretboard import Voices
from generators.overdub.instruments.musicians import Idiom, Musician, Strikes
from generators.overdub.instruments.playing import played
from generators.overdub.instruments.register import Register
from generators.overdub.material import Material, inverted
from generators.overdub.part import ADDED, Overdub, figure_for, missing_melody, nudged, way_for

_NARROWEST = 19
"""Semitones: a track that stays on a few notes may spread this far."""
_ONLY_MELODY = 0.85
"""A track with this share of its notes in the melody has no accompaniment to rework."""
_CYMBALS, _TOMS, _KIT = Strikes(49, 51, 51), Strikes(43, 47, 50), Strikes(36, 38, 42)
_BREATHING = (*range(52, 55), *range(56, 80))
_LEFT_HAND = 55
"""Where one track is the whole song, its notes under this stay beneath a new line."""


def default_track(demo: Demo) -> Track:
    """The busiest accompaniment; failing that the bass, the melody or the drums."""

    def claim(name: str) -> tuple[bool, bool, bool, bool, int]:
        player = players[name]
        is_tune = sum((n.start, n.pitch) in onsets for n in player.notes) > len(player.notes) / 2
        bars = {demo.bar_at(n.start) for n in player.notes if span_at(demo.spans, n.start)}
        is_usable, is_own = bool(bars) and player.is_pitched, not name.startswith(ADDED)
        return is_own, is_usable, not is_tune, not player.is_bass, len(bars)

    onsets = {(note.start, note.pitch) for note in demo.melody}
    players = {player.name: player for player in players_of(demo.performance)}
    return max((t for t in demo.performance.tracks if t.notes), key=lambda t: claim(t.name))


def alter(demo: Demo, directive: Directive, track: Track, take: int = 1) -> Overdub:
    """The changed copy. It plays where the track did, and in `demo.left_alone` it is as it was.

    The melody is kept where the track accompanies it, or gains a second voice.
    """
    own = [n for n in track.notes if not any(n.start in ticks for ticks in demo.left_alone)]
    if not own:
        raise CompanionError(f"'{track.name}' plays nothing in those bars. Choose other bars.")
    sung = {(note.start, note.pitch, note.channel) for note in demo.melody}
    tune = [note for note in own if (note.start, note.pitch, note.channel) in sung]
    material = [note for note in own if (note.start, note.pitch, note.channel) not in sung]
    if len(tune) >= _ONLY_MELODY * len(own):
        material, tune = own, tune if directive.do in (Do.MIMIC, Do.COUNTERPOINT) else []
    wanted, demo = demo, replace(demo, left_alone=(*demo.left_alone, *_tacet(demo, own)))
    demo = demo if demo.spans else wanted
    way, turn = way_for(demo, directive.do, take)
    channels = Channels(demo.performance.tracks)
    musician = _musician(material, channels.program(own[0].channel, own[0].start), way)
    words, tones = _reworked(demo, way, musician, material, bool(tune), take, turn)
    if way.texture is Texture.LINE:  # where a line has nothing to say, the track stays as it was
        said = demo.bars_with(tones)
        if tune and material is not own:
            tune += [note for note in material if note.pitch < _LEFT_HAND]
        own = [note for note in own if demo.bar_at(note.start) in said] or own
        tune = [note for note in tune if demo.bar_at(note.start) in said]
    usual = median(note.velocity for note in material)
    tones += [Tone(n.start, n.end, n.pitch, n.velocity / usual) for n in _held(demo, tune)]
    doses = Doses.of(directive.effects)
    copy, is_shared = altered_track(
        demo, directive, track, own, sorted(tones), way.texture, usual, keeps_tune=bool(tune)
    )
    keeps = " keeps the melody, and its other part" if tune else ""
    sentence = f"'{track.name}' now{keeps} {words}{doses.words(demo, way.texture, is_shared)}."
    notices = missing_melody(demo, directive.do)
    if is_shared and (doses.drive or doses.lag or doses.warp):
        notices += ("Its channel is shared and none is free, so the effects only change notes.",)
    return Overdub(copy, sentence, notices, replaces=track)


def _held(demo: Demo, kept: Sequence[PlayedNote]) -> Iterator[PlayedNote]:
    """The pedal is lifted for the new notes, so a finger holds each old one until the next."""
    ringing = {(note.start, note.pitch, note.channel): note.end for note in demo.heard.notes}
    for note in kept:
        end = ringing.get((note.start, note.pitch, note.channel), note.end)
        following = (n.start for n in demo.melody_in(note.start, end) if n.start > note.start)
        yield note._replace(end=max(note.end, next(following, end)))


def _tacet(demo: Demo, own: Sequence[PlayedNote]) -> list[range]:
    """The bars in which the track is silent."""
    sounding = demo.bars_with(own)
    return [range(bar.start, bar.end) for n, bar in enumerate(demo.bars) if n not in sounding]


def _musician(material: Sequence[PlayedNote], program: int, way: Way) -> Musician:
    """Whoever played the track: its sound, and its range but for a stray note or two."""
    if material[0].channel == DRUM_CHANNEL:
        strikes = {Texture.HELD: _CYMBALS, Texture.LINE: _TOMS}.get(way.texture, _KIT)
        return Musician("", program, Idiom.KIT, strikes=strikes)
    pitches = sorted(note.pitch for note in material)
    low, high = pitches[len(pitches) // 20], pitches[-1 - len(pitches) // 20]
    low = max(0, min(low - max(0, _NARROWEST - high + low) // 4, 127 - _NARROWEST))
    idiom = Idiom.BREATH if program in _BREATHING else Idiom.MALLETS
    return Musician("", program, idiom, low, max(high, low + _NARROWEST))


def _reworked(
    demo: Demo,
    way: Way,
    musician: Musician,
    material: Sequence[PlayedNote],
    keeps_tune: bool,
    take: int,
    turn: int,
) -> tuple[str, list[Tone]]:
    centre = round(median(note.pitch for note in material))
    register = Register(musician.low, musician.high, centre)
    if keeps_tune and demo.melody:  # a second voice, under the first
        under = round(median(note.pitch for note in demo.melody)) - 9
        centre = max(min(under, max(centre, under - 5)), 12)
        register = Register(min(musician.low, centre - 9), max(musician.high, centre + 9), centre)
    register = nudged(register, take)
    figure, texture = figure_for(demo, way, register, take)
    own = Material(demo, material)
    size = max(own.voices, 3) if texture is Texture.BROKEN or keeps_tune else own.voices
    size += size == 1 and turn % 2
    musician = replace(musician, is_clipped=size > 1 and turn % 2 == 0)

    def voices(stroke: Stroke) -> Voices:
        if size == 1 and texture is Texture.STRUCK and (note := own.note_at(stroke)):
            return note
        sung = demo.melody_in(stroke.start, stroke.end) if keeps_tune else ()
        under = min((note.pitch for note in sung), default=128)
        return inverted(own.voicing(stroke, register, size, under), turn)

    voiced = [voices(stroke) for stroke in figure.strokes]
    return figure.words, played(demo, figure, texture, musician, register, take, voiced)
