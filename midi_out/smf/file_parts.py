"""The parts in a file's tracks. A track that plays on several channels is a part for each."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from generators.music.messages import DRUM_CHANNEL, SYSEX
from generators.music.performance import Event, Track
from midi_out.smf.decode import FileTrack, metas, whole_messages
from midi_out.smf.meta import META, Meta
from midi_out.smf.mpe_parts import declared_zones, members_in, on_master_channels
from midi_out.smf.text import FileText


class Origin(NamedTuple):
    """Where in a file a part is."""

    track: int
    channel: int | None
    """None for a part that is only system exclusive messages."""
    port: int
    name: str
    """The track's own name, if the part is all that it plays."""
    members: frozenset[int] = frozenset()
    """For an MPE instrument, the channels that its notes have in the file."""

    @property
    def socket(self) -> tuple[int, int | None]:
        """Where its messages arrive: the port and the channel."""
        return self.port, self.channel


def split_parts(
    tracks: Sequence[FileTrack], text: FileText, resolution: int
) -> dict[Origin, Track]:
    """Split tracks into parts, each with a name of its own. One that sends nothing is no part."""
    parts = {}
    taken: Counter[str] = Counter()
    ports, sent = list(_ports(tracks)), [_sent(track) for track in tracks]
    zones: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for port, events in zip(ports, sent, strict=True):
        zones[port] |= declared_zones(events)
    for number, (track, port, events) in enumerate(zip(tracks, ports, sent, strict=True)):
        members = members_in(events, zones[port])
        by_channel = _by_channel(
            on_master_channels(events, members, resolution) if members else events
        )
        is_shared = len(by_channel.keys() - {None}) > 1
        track_name = text.name_of(track)
        own_name = track_name if len(tracks) > 1 else ""  # a lone track bears the title
        for channel, own in by_channel.items():
            name = base = _part_name(own_name, channel, is_shared)
            while taken[name.casefold()]:
                taken[base.casefold()] += 1
                name = f"{base} {taken[base.casefold()]}"
            taken[name.casefold()] += 1
            zone = frozenset(member for member in members if members[member] == channel)
            origin = Origin(number, channel, port, "" if is_shared else track_name, zone)
            parts[origin] = Track(name, tuple(own))
    return parts


def _ports(tracks: Sequence[FileTrack]) -> Iterator[int]:
    """The number of each track's port. Devices that are named instead are numbered in order."""
    devices: dict[bytes, int] = {}
    for track in tracks:
        numbered = (data[0] for _, data in metas([track], Meta.PORT))
        named = (devices.setdefault(d, len(devices)) for _, d in metas([track], Meta.DEVICE_NAME))
        yield next(chain(numbered, named), 0)


def _part_name(track_name: str, channel: int | None, is_shared: bool) -> str:
    if channel is None:
        return "System"
    if not track_name:
        return "Drums" if channel == DRUM_CHANNEL else f"Channel {channel + 1}"
    return f"{track_name} (channel {channel + 1})" if is_shared else track_name


def _sent(track: FileTrack) -> list[Event]:
    """What a port would carry."""
    events = whole_messages(track.events)
    return [event for event in events if event.tick <= track.cut and event.message[0] != META]


def _by_channel(sent: list[Event]) -> dict[int | None, list[Event]]:
    channels = sorted({message[0] & 0x0F for _, message in sent if message[0] < SYSEX})
    if len(channels) == 1:
        return {channels[0]: sent}
    by_channel: defaultdict[int | None, list[Event]] = defaultdict(list)
    for event in sent:
        by_channel[event.message[0] & 0x0F if event.message[0] < SYSEX else None].append(event)
    return {channel: by_channel[channel] for channel in (None, *channels) if channel in by_channel}
