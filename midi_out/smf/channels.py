"""Fitting a file's parts onto the sixteen channels of one General MIDI synth.

Every kit goes to channel 10, and parts that would take each other's sound go to free channels.
All that plays, analyzes or adds to a performance can then go by the channel alone.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from generators.music.messages import (
    BANKS,
    CONTROL,
    DRUM_CHANNEL,
    PITCHED_CHANNELS,
    PROGRAM,
    SYSEX,
    channel_of,
    is_note,
    kind_of,
    program,
    starts_note,
)
from generators.music.performance import Event, Track
from midi_out.smf.file_parts import Origin


def on_one_synth(
    parts: Mapping[Origin, Track], kits: Collection[Origin]
) -> tuple[list[Track], list[str]]:
    """Give the parts in the same order, each on its channel, and a phrase if some must share."""
    main_port = min((origin.port for origin, track in parts.items() if track.notes), default=0)
    # A reset that is meant for a second synth would undo the first one's sounds.
    placed = {
        origin: track if origin.port <= main_port else _without_system_messages(track)
        for origin, track in parts.items()
    }
    drums, pitched = _groups(parts, kits)
    for index, group in enumerate(drums):
        for origin in group:
            placed[origin] = _as_a_kit(placed[origin], origin, has_the_channel=index == 0)
    used = {origin.channel for origin, track in parts.items() if track.notes}
    taken = {DRUM_CHANNEL, *(g[0].channel for g in drums if not _is_mixed(g[0], pitched))}
    displaced = []
    for group in pitched:
        if group[0].channel in taken:
            displaced.append(group)
        taken.add(group[0].channel)
    spare = [channel for channel in PITCHED_CHANNELS if channel not in used]
    set_up = {origin.channel for origin in parts}
    spare.sort(key=set_up.__contains__)
    for group, channel in zip(displaced, spare, strict=False):
        for origin in parts:
            if origin.channel == channel:  # settings for a part that never plays
                placed[origin] = replace(placed[origin], events=())
        for origin in group:
            placed[origin] = _moved(placed[origin], origin, channel)
    guests = {origin for group in displaced[len(spare) :] for origin in group}
    hosts = [track for origin, track in placed.items() if origin not in guests]
    for group in displaced[len(spare) :]:
        placed |= _as_guests({origin: placed[origin] for origin in group}, hosts)
    for origin in _idle(parts, drums + pitched):
        if origin.port != main_port:
            placed[origin] = replace(placed[origin], events=())
    crowded = "there are more parts than a synth has channels, so some share volume and effects"
    return list(placed.values()), [crowded] if guests else []


def _groups(
    parts: Mapping[Origin, Track], kits: Collection[Origin]
) -> tuple[list[list[Origin]], list[list[Origin]]]:
    """The parts that belong on one channel, with the tracks that only set it up: kits, then others.

    Those that have the best claim to a channel come first.
    """
    sockets: defaultdict[tuple[int, int | None], list[Origin]] = defaultdict(list)
    for origin in sorted(parts, key=lambda origin: origin.port):
        sockets[origin.socket].append(origin)
    drums, pitched = [], []
    for origins in sockets.values():
        silent = [origin for origin in origins if not parts[origin].notes]
        kit = [origin for origin in origins if origin in kits]
        sounds = _by_sound({o: parts[o] for o in origins if parts[o].notes and o not in kits})
        if sounds:
            pitched += [sounds[0] + silent, *sounds[1:]]
        if kit:
            drums.append(kit if sounds else kit + silent)
    return sorted(drums, key=lambda group: group[0].channel != DRUM_CHANNEL), pitched


def _by_sound(parts: Mapping[Origin, Track]) -> list[list[Origin]]:
    """DAWs put every track on channel 1. Those that start by asking for another sound need it."""
    start = min((track.notes[0].start for track in parts.values()), default=0)
    asked = {
        origin: [m[1] for tick, m in track.events if kind_of(m) == PROGRAM and tick <= start][-1:]
        for origin, track in parts.items()
    }
    usual = next(filter(None, asked.values()), [0])
    groups: defaultdict[int, list[Origin]] = defaultdict(list)
    for origin, number in asked.items():
        groups[(number or usual)[0]].append(origin)
    return list(groups.values())


def _is_mixed(kit: Origin, pitched: Iterable[Sequence[Origin]]) -> bool:
    return any(group[0].socket == kit.socket for group in pitched)


def _idle(parts: Iterable[Origin], groups: Iterable[Sequence[Origin]]) -> list[Origin]:
    """The parts that set up a channel on which nothing plays."""
    playing = {origin for group in groups for origin in group}
    return [origin for origin in parts if origin not in playing and origin.channel is not None]


def _without_system_messages(track: Track) -> Track:
    return replace(track, events=tuple(e for e in track.events if e.message[0] < SYSEX))


def _moved(track: Track, origin: Origin, channel: int) -> Track:
    events = tuple(
        Event(tick, m if m[0] >= SYSEX else bytes((kind_of(m) | channel,)) + m[1:])
        for tick, m in track.events
    )
    return Track(track.name, events, file_channel=origin.channel)


def _as_a_kit(track: Track, origin: Origin, *, has_the_channel: bool) -> Track:
    """One kit's program and controllers hold for all. Channel 10 needs no bank to be drums."""
    if has_the_channel and origin.channel == DRUM_CHANNEL:
        return track

    def stays(message: bytes) -> bool:
        is_bank = kind_of(message) == CONTROL and message[1] in BANKS
        return is_note(message) or message[0] >= SYSEX or (has_the_channel and not is_bank)

    events = tuple(event for event in track.events if stays(event.message))
    return _moved(replace(track, events=events), origin, DRUM_CHANNEL)


def _as_guests(group: Mapping[Origin, Track], hosts: Sequence[Track]) -> dict[Origin, Track]:
    """With no channel free, borrow one for each note: a program only applies to notes after it."""
    own = _programs(group.values())
    by_channel = {
        channel: [track for track in hosts if _channel(track) == channel]
        for channel in PITCHED_CHANNELS
    }
    theirs = {channel: _programs(tracks) for channel, tracks in by_channel.items()}
    start = min(track.notes[0].start for track in group.values() if track.notes)
    channel = min(
        PITCHED_CHANNELS,
        key=lambda channel: (
            _program_at(theirs[channel], start) != _program_at(own, start),
            sum(len(track.notes) for track in by_channel[channel]),
        ),
    )
    guests = {}
    for origin, track in group.items():
        events = []
        for tick, message in (event for event in track.events if is_note(event.message)):
            sound, usual = _program_at(own, tick), _program_at(theirs[channel], tick)
            if starts_note(message) and sound != usual:
                borrowed = (program(channel, sound), message, program(channel, usual))
                events += [Event(tick, each) for each in borrowed]
            else:
                events.append(Event(tick, message))
        guests[origin] = _moved(replace(track, events=tuple(events)), origin, channel)
    return guests


def _channel(track: Track) -> int | None:
    return next((channel_of(m) for _, m in track.events if m[0] < SYSEX), None)


def _programs(tracks: Iterable[Track]) -> list[Event]:
    found = (e for track in tracks for e in track.events if kind_of(e.message) == PROGRAM)
    return sorted(found, key=lambda event: event.tick)


def _program_at(programs: Sequence[Event], tick: int) -> int:
    index = bisect_right(programs, tick, key=lambda event: event.tick)
    return programs[index - 1].message[1] if index else 0
