"""The changed copy of a track: new notes and effects in some bars, and all else as it was."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from math import fsum

from generators.music.messages import (
    BEND,
    CONTROL,
    DRUM_CHANNEL,
    KEY_PRESSURE,
    NOTE_OFF,
    NOTE_ON,
    PROGRAM,
    Controller,
    bend,
    channel_of,
    control,
    kind_of,
    on_channel,
    program,
)
from generators.music.performance import Event, PlayedNote, Track
from generators.music.score import ALTERED
from generators.overdub.balance import clear_of, energy, struck
from generators.overdub.channels import Channels, keys_for
from generators.overdub.demo import Demo
from generators.overdub.directive import Directive
from generators.overdub.effects.amounts import FULL, Amounts
from generators.overdub.effects.sweeps import Neutral, sweeps
from generators.overdub.figures import FigureKind
from generators.overdub.part import directive_words

_SOFTER = 0.8  # for long chords
_DRIVEN = (
    (range(32, 40), 36, 87),  # basses: slapped, or a fuzz bass
    (range(16, 24), 18, 84),  # organs: rock organ, or a fuzz synth
    (range(56, 80), 66, 62),  # winds: sax, or synth brass
    (range(29, 30), 30, 30),
    (range(30, 31), 84, 84),  # distorted already: into fuzz
    (range(128), 29, 30),
)
"""Programs, and what a light and a full dose of overdrive make of them."""
_POWER_KIT = 16
_AS_LOUD, _TRIMS = (0.89, 1.19), (0.6, 1.3)
"""Shares of the volume: from 2 dB less to 3 dB more it is left alone, and it moves no further."""
_HARSHER_DRUMS = {38: 40, 42: 46, 49: 52, 51: 57}
_NOTES = (NOTE_ON, NOTE_OFF, KEY_PRESSURE)


def altered_track(
    demo: Demo,
    directive: Directive,
    track: Track,
    replaced: Sequence[PlayedNote],
    tones: list[PlayedNote],
    texture: FigureKind,
    velocity: float,
    keeps_tune: bool,
) -> tuple[Track, bool]:
    """Return the copy, and whether its channel is another track's too, whose settings stay.

    From a channel that is shared it moves to a free one, with all the settings of the old.
    """
    amounts, old = Amounts.of(directive.effects), replaced[0].channel
    others = [other for other in demo.performance.tracks if other is not track]
    theirs, channels = Channels(others), Channels(demo.performance.tracks)
    free = channels.least_used()
    moves = theirs.notes[old] > 0 and old != DRUM_CHANNEL and not channels.notes[free]
    channel, is_shared = free if moves else old, theirs.notes[old] > 0 and not moves
    is_drums = channel == DRUM_CHANNEL
    if is_drums and amounts.drive:
        tones = [tone._replace(pitch=_HARSHER_DRUMS.get(tone.pitch, tone.pitch)) for tone in tones]
    reworked = demo.bars_with(tones)
    tones = amounts.on_notes(demo, tones, texture, not is_drums, is_shared)
    velocity *= amounts.attack * (_SOFTER if texture is FigureKind.HELD else 1)
    notes = struck(tones, channel, [velocity] * len(tones))
    gone = set(replaced)
    kept = [note._replace(channel=channel) for note in track.notes if note not in gone]
    sources = [t for t in demo.performance.tracks if moves or t is track or not t.notes]
    events = sorted((e for t in sources for e in _settings(t, old, channel)), key=lambda e: e.tick)
    if is_shared:
        notes = notes if is_drums else keys_for(notes, demo.events, demo.quarter)
        notes = clear_of(notes, [note for other in others for note in other.notes]) or notes
        events = []  # they stay where they were, for the other track's sake
    else:
        stretch = range(tones[0].start, max(tone.end for tone in tones))
        events = [
            e for e in events if e.tick not in stretch or not _is_overruled(e.message, amounts)
        ]
        events = _let_go(demo, events, channel, reworked, stretch, keeps_tune or amounts.warp > 0)
        if not is_drums:
            of_the_synth = (e for e in demo.events if channel_of(e.message) is None)
            notes = keys_for(notes, [*events, *of_the_synth], demo.quarter)
        before = channels.program(old, stretch.start)
        sound = _driven(before, amounts, is_drums)
        was = fsum(energy(demo, note, before) for note in replaced)
        trim = _trim(was, fsum(energy(demo, note, sound) for note in notes), amounts)
        events = [_trimmed(e, trim) if e.tick in stretch else e for e in events]
        events += _switched(stretch, amounts, channel, old, channels, sound, trim)
        if amounts.warp:
            expression = channels.value(old, Controller.EXPRESSION, stretch.start) or 127
            pan = channels.value(old, Controller.PAN, stretch.stop)
            rest = Neutral(expression, pan, channels.bend_range(old))
            events += sweeps(demo, tones, channel, amounts.warp, rest)
    name = f"{ALTERED} {track.name}: {directive_words(directive)}"
    return Track.of(name, [*kept, *notes], events), is_shared


def _settings(track: Track, old: int, channel: int) -> Iterator[Event]:
    for tick, message in track.events:
        if channel_of(message) == old and kind_of(message) not in _NOTES:
            yield Event(tick, on_channel(message, channel))


def _is_overruled(message: bytes, amounts: Amounts) -> bool:
    """Whether an effect sets this for itself."""
    if kind_of(message) == CONTROL:
        swept = (Controller.EXPRESSION, Controller.PAN) if amounts.warp else ()
        return message[1] in (*amounts.settings, *swept)
    return {BEND: amounts.warp, PROGRAM: amounts.drive}.get(kind_of(message), 0) > 0


def _let_go(
    demo: Demo, events: list[Event], channel: int, bars: set[int], within: range, keeps_bends: bool
) -> list[Event]:
    """The pedal and the bends belonged to the old notes, so they rest in the reworked bars."""
    first_bars = sorted(bar for bar in bars if bar - 1 not in bars)
    last_bars = sorted(bar for bar in bars if bar + 1 not in bars)
    at_rest = {control(channel, Controller.SUSTAIN, 0): 2}  # with the bytes that name the control
    if not keeps_bends:
        at_rest[bend(channel)] = 1
    for rest, size in at_rest.items():
        moves = [event for event in events if event.message[:size] == rest[:size]]
        events = [event for event in events if event.message[:size] != rest[:size]]
        events += (e for e in moves if e.tick not in within or demo.bar_at(e.tick) not in bars)
        for first, last in zip(first_bars, last_bars, strict=True) if moves else ():
            events.append(Event(max(demo.bars[first].start, within.start), rest))
            stop = min(demo.bars[last].end, within.stop)
            if made := bisect_right(moves, stop, key=lambda event: event.tick):
                events.append(Event(stop, moves[made - 1].message))
    return events


def _driven(sound: int, amounts: Amounts, is_drums: bool) -> int:
    if not amounts.drive:
        return sound
    light, full = next(row[1:] for row in _DRIVEN if sound in row[0])
    return _POWER_KIT if is_drums else full if amounts.drive == FULL else light


def _trim(was: float, now: float, amounts: Amounts) -> float:
    """What the volume is multiplied by, so that the track keeps its place in the mix."""
    trim = float((was / (now or 1) * 10 ** (amounts.decibels / 10)) ** 0.25)
    return 1.0 if _AS_LOUD[0] < trim < _AS_LOUD[1] else min(max(trim, _TRIMS[0]), _TRIMS[1])


def _trimmed(event: Event, trim: float) -> Event:
    tick, message = event
    if kind_of(message) != CONTROL or message[1] != Controller.VOLUME:
        return event
    return Event(tick, message[:2] + bytes((min(127, round(message[2] * trim)),)))


def _switched(
    stretch: range,
    amounts: Amounts,
    channel: int,
    old: int,
    channels: Channels,
    sound: int,
    trim: float,
) -> Iterator[Event]:
    """The effects go on where the new notes start, and the track is itself again after them."""
    if amounts.drive:
        yield Event(stretch.start, program(channel, sound))
        yield Event(stretch.stop, program(channel, channels.program(old, stretch.stop)))
    settings = dict(amounts.settings)
    if trim != 1:
        volume = channels.value(old, Controller.VOLUME, stretch.start)
        settings[Controller.VOLUME] = min(127, round(volume * trim))
    for controller, value in settings.items():
        yield Event(stretch.start, control(channel, controller, value))
        after = channels.value(old, controller, stretch.stop)
        yield Event(stretch.stop, control(channel, controller, after))
