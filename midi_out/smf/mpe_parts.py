"""An MPE instrument's track as one part on one channel, which any General MIDI synth can play."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from generators.music.messages import (
    CONTROL,
    PROGRAM,
    Controller,
    channel_of,
    is_note,
    kind_of,
    on_channel,
    starts_note,
)
from generators.music.mpe import (
    FEWEST_MEMBERS,
    LOWER,
    UPPER,
    Zones,
    is_expression,
    is_for_the_whole_part,
)
from generators.music.performance import Event, Track
from generators.music.tuning import PitchShift, as_sounded


def declared_zones(events: Iterable[Event]) -> dict[int, int]:
    """Give the master of each channel that a port's events ever put into a zone."""
    zones, masters = Zones(), dict[int, int]()
    for _, message in events:
        if kind_of(message) == CONTROL:
            zones.follow(message)
            if message[1] == Controller.DATA:
                masters |= zones.masters
    return masters


def members_in(events: Sequence[Event], declared: dict[int, int]) -> dict[int, int]:
    """Give the master of each channel on which a track plays as a member of a zone.

    A DAW keeps its tracks apart, so a piano on channel 2 of another track is in no zone. It may
    also leave out the message that declares the zone.
    """
    notes = Counter(m[0] & 0x0F for _, m in events if starts_note(m))
    if not declared and len(notes) < FEWEST_MEMBERS:
        return {}
    expression = Counter(m[0] & 0x0F for _, m in events if is_expression(m))
    programs = {m[1] for _, m in events if kind_of(m) == PROGRAM}
    if declared:
        members = {channel: declared[channel] for channel in notes if channel in declared}
        is_expressive = all(expression[channel] >= notes[channel] for channel in members)
        return members if len(members) > 1 or (is_expressive and not programs) else {}
    if len(programs) > 1 or any(expression[channel] < notes[channel] for channel in notes):
        return {}
    by_channel = sorted(Track("", tuple(events)).notes, key=lambda note: note.channel)
    if any(a.channel == b.channel and a.start == b.start for a, b in pairwise(by_channel)):
        return {}
    return dict.fromkeys(notes, UPPER if LOWER in notes and UPPER not in notes else LOWER)


def on_master_channels(
    events: Sequence[Event], members: dict[int, int], resolution: int
) -> list[Event]:
    """Move the members' notes to their master channel, at the pitches that their bends give."""
    zones = Zones()
    for master in set(members.values()):
        zones.set_up(master, (channel for channel in members if members[channel] == master))
    shifts: defaultdict[int, list[PitchShift]] = defaultdict(lambda: [PitchShift(0, 0)])
    played, others = [], []
    for event in events:
        tick, message = event
        channel = channel_of(message)
        zones.follow(message)
        if channel is not None and channel in members:
            semitones = zones.tunings[channel].semitones
            if semitones != shifts[channel][-1].semitones:
                shifts[channel].append(PitchShift(tick, semitones))
            if is_note(message):
                played.append(event)
            elif is_for_the_whole_part(message):
                others.append(Event(tick, on_channel(message, members[channel])))
        elif not zones.is_configuration(message) and channel not in zones.masters:
            others.append(event)
    notes = [
        sounded._replace(channel=members[note.channel])
        for note in Track("", tuple(played)).notes
        for sounded in as_sounded(note, shifts[note.channel], resolution)
    ]
    return list(Track.of("", notes, others).events)
