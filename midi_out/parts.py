"""Fitting a performance to an instrument: some of its parts, on one channel, in its own sound."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from generators import messages
from generators.errors import CompanionError
from generators.messages import Controller
from generators.performance import Event, Performance, Track
from midi_out.sounding import PEDALS

_MELODY = ("hook", "lead")
_NOT_COMPING = (*_MELODY, "bass", "drums")

_NOTES = (messages.NOTE_ON, messages.NOTE_OFF)
_GESTURES = (*PEDALS, Controller.MODULATION)
"""The controllers that a player's hands and feet send. Any other may edit a synth's patch."""


def part_names(performance: Performance) -> list[str]:
    return list(dict.fromkeys(track.name for track in performance.tracks if track.notes))


def parts_called(performance: Performance, typed: str) -> list[str]:
    """The parts that a word stands for. A whole name beats part of one."""
    wanted, names = typed.strip().casefold(), part_names(performance)
    if exact := [name for name in names if name.strip().casefold() == wanted]:
        return exact
    if wanted == "comping":
        return [name for name in names if name.casefold() not in _NOT_COMPING]
    return [name for name in names if wanted and wanted in name.casefold()]


def find_parts(performance: Performance, typed: Sequence[str]) -> list[str]:
    found: list[str] = []
    for word in typed:
        if not (parts := parts_called(performance, word)):
            there = ", ".join(repr(name) for name in part_names(performance))
            raise CompanionError(f"There is no part called {word!r}. The parts are {there}.")
        found += parts
    return list(dict.fromkeys(found))


def melody_parts(performance: Performance) -> list[str]:
    """What one voice can play: the hook and the lead, which never overlap. Empty if neither."""
    return [name for name in part_names(performance) if name.casefold() in _MELODY]


def only(performance: Performance, names: Sequence[str]) -> Performance:
    """These parts alone. The other tracks keep just the settings that bear on their channels."""
    kept = [track for track in performance.tracks if track.name in names]
    channels = {None} | {note.channel for track in kept for note in track.notes}

    def setting(message: bytes) -> bytes | None:
        is_note = messages.kind_of(message) in _NOTES
        return message if not is_note and messages.channel_of(message) in channels else None

    tracks = (t if t.name in names else _rewritten(t, setting) for t in performance.tracks)
    return replace(performance, tracks=tuple(track for track in tracks if track.events))


def without_drums(performance: Performance) -> Performance:
    return _all_rewritten(
        performance, lambda m: None if messages.channel_of(m) == messages.DRUM_CHANNEL else m
    )


def on_channel(performance: Performance, channel: int) -> Performance:
    """Everything on one channel, counted from 0."""

    def moved(message: bytes) -> bytes:
        if messages.channel_of(message) is None:
            return message
        return bytes((messages.kind_of(message) | channel,)) + message[1:]

    return _all_rewritten(performance, moved)


def without_programs(performance: Performance) -> Performance:
    """Only what a player's keyboard would send, so that the synth's own sound stays as it is."""

    def played(message: bytes) -> bytes | None:
        kind = messages.kind_of(message)
        if kind == messages.CONTROL:
            return message if message[1] in _GESTURES else None
        return None if kind in (messages.PROGRAM, messages.SYSEX) else message

    return _all_rewritten(performance, played)


def _all_rewritten(performance: Performance, rule: Callable[[bytes], bytes | None]) -> Performance:
    return replace(performance, tracks=tuple(_rewritten(t, rule) for t in performance.tracks))


def _rewritten(track: Track, rule: Callable[[bytes], bytes | None]) -> Track:
    events = ((tick, rule(message)) for tick, message in track.events)
    return replace(track, events=tuple(Event(tick, message) for tick, message in events if message))
