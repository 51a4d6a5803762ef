"""Performing a score: a track and a channel for each part, set up and played with feel."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from generators.music.chords import Chord, ChordChange
from generators.music.errors import CompanionError
from generators.music.messages import (
    BANKS,
    DRUM_CHANNEL,
    PITCHED_CHANNELS,
    Controller,
    channel_of,
    control,
    program,
)
from generators.music.meter import QUARTER
from generators.music.performance import (
    Event,
    Lyric,
    Marker,
    MeterChange,
    Performance,
    PlayedNote,
    TempoChange,
    Track,
)
from generators.music.score import Note, Part, Role, Score, Sound, Syllable
from generators.perform.expression import expression
from generators.perform.feel import played_notes, swung

BLOCK_BASS_FROM = 40
"""E2: a block chord's bass note lies in the octave above it."""
BLOCK_TONES_FROM = 55
"""G3: its other notes lie in the octave above it, where close chords are not yet muddy."""
BLOCK_VELOCITY = 72
RITARDANDO = (0.95, 0.89, 0.82, 0.75)
"""The shares of the tempo through which a bar slows down. The last one stays."""


def perform(score: Score, humanize: bool = False) -> Performance:
    """Turn a score into MIDI tracks, with swing and touch. A silent part gets no track."""
    parts = _in_order(score.parts)
    channels = _channels(parts)
    played = played_notes(score, parts, channels, humanize)
    tracks = tuple(
        replace(Track.of(part.name, notes, _controls(score, part, channel, notes)), role=part.role)
        for part, channel, notes in zip(parts, channels, played, strict=True)
        if notes
    )
    return Performance(
        title=score.title,
        resolution=QUARTER,
        length=max([score.length, *(track.events[-1].tick for track in tracks)]),
        tempos=_tempos(score),
        meters=tuple(
            MeterChange(score.bar_lines[bar], meter)
            for bar, meter in enumerate(score.bars)
            if bar == 0 or meter != score.bars[bar - 1]
        ),
        tracks=tracks,
        key=score.key,
        markers=tuple(
            Marker(score.span(section).start, section.name) for section in score.sections
        ),
        chords=tuple(
            ChordChange(swung(score, change.tick), change.chord) for change in score.chords
        ),
        lyrics=tuple(Lyric(swung(score, sung.start), _lyric(sung)) for sung in score.syllables),
        key_changes=score.key_changes,
    )


def perform_bar(
    score: Score, playing: Mapping[str, Sequence[Note]], humanize: bool = False
) -> list[Track]:
    """Perform what the band plays live, by part, on the channels and with the feel of `perform`.

    The tracks hold only notes, in the score's ticks.
    """
    parts, channels = _with_spares(score)
    own = [replace(part, notes=tuple(playing.get(part.name, ()))) for part in parts]
    played = played_notes(score, own, channels, humanize)
    return [
        replace(Track.of(part.name, notes), role=part.role)
        for part, notes in zip(parts, played, strict=True)
        if notes
    ]


def spare_set_up(score: Score) -> list[Track]:
    """Give a track without notes for each player who comes in only live: its sound and level."""
    return [
        replace(Track.of(part.name, (), _set_up(channel, part.sound)), role=part.role)
        for part, channel in zip(*_with_spares(score), strict=True)
        if part in score.spare_parts and not part.is_off
    ]


def _in_order(parts: Sequence[Part]) -> list[Part]:
    return sorted(parts, key=lambda part: list(Role).index(part.role))


def _with_spares(score: Score) -> tuple[list[Part], list[int]]:
    """The spare parts take what channels the others leave."""
    parts = _in_order(score.parts)
    for spare in score.spare_parts:
        pitched = sum(part.role is not Role.DRUMS for part in parts)
        if spare.role is Role.DRUMS or pitched < len(PITCHED_CHANNELS):
            parts.append(spare)
    return parts, _channels(parts)


def _lyric(syllable: Syllable) -> str:
    text = syllable.text if syllable.word_goes_on else f"{syllable.text} "
    return f"{text}\r" if syllable.ends_line else text


def block_chords(performance: Performance) -> Track:
    """Play the chord symbols as held piano chords, on a channel of their own if one is free."""
    used = {channel_of(event.message) for track in performance.tracks for event in track.events}
    channel = next((free for free in PITCHED_CHANNELS if free not in used), 0)
    changes = (*performance.chords, ChordChange(performance.length, None))
    notes = [
        PlayedNote(change.tick, following.tick, pitch, BLOCK_VELOCITY, channel)
        for change, following in pairwise(changes)
        if change.chord
        for pitch in _block(change.chord)
    ]
    return Track.of("Chords", notes, _set_up(channel, Sound()))


def _block(chord: Chord) -> Iterator[int]:
    yield BLOCK_BASS_FROM + (chord.bass.pitch_class - BLOCK_BASS_FROM) % 12
    for tone in chord.tones:
        yield BLOCK_TONES_FROM + (tone.pitch_class - BLOCK_TONES_FROM) % 12


def _channels(parts: Sequence[Part]) -> list[int]:
    if sum(part.role is not Role.DRUMS for part in parts) > len(PITCHED_CHANNELS):
        raise CompanionError(
            f"MIDI has channels for {len(PITCHED_CHANNELS)} parts and drums. Use fewer parts."
        )
    free = iter(PITCHED_CHANNELS)
    return [DRUM_CHANNEL if part.role is Role.DRUMS else next(free) for part in parts]


def _tempos(score: Score) -> tuple[TempoChange, ...]:
    tempos = {0: score.tempo}
    if (start := score.slows_from) is not None and start < score.length:
        step = score.bars[-1].ticks() // len(RITARDANDO)
        tempos |= {start + n * step: score.tempo * share for n, share in enumerate(RITARDANDO)}
    return tuple(
        TempoChange.from_bpm(*tempo) for tempo in tempos.items() if tempo[0] <= score.length
    )


def _controls(score: Score, part: Part, channel: int, notes: Sequence[PlayedNote]) -> list[Event]:
    events = _set_up(channel, part.sound)
    volume = part.sound.volume
    for level in part.levels:
        if level.volume != volume:
            volume = level.volume
            events.append(
                Event(swung(score, level.tick), control(channel, Controller.VOLUME, volume))
            )
    if part.role.is_melody:
        events += expression(sorted(notes), part.sound.program, score.tempo)
    return events


def _set_up(channel: int, sound: Sound) -> list[Event]:
    # Drums get no bank: makers number their kits' bank differently, and 0 may select a piano.
    banks = () if channel == DRUM_CHANNEL else BANKS
    messages = (
        *(control(channel, bank, 0) for bank in banks),
        program(channel, sound.program),
        control(channel, Controller.VOLUME, sound.volume),
        control(channel, Controller.PAN, sound.pan),
        control(channel, Controller.REVERB, sound.reverb),
    )
    return [Event(0, message) for message in messages]
