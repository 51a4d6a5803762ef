"""The parts in a file's tracks. A track that plays on several channels is a part for each."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from generators.music.messages import DRUM_CHANNEL, SYSEX
from generators.music.performance import Event, Track
from midi_out.smf.decode import ESCAPE, FileTrack, metas
from midi_out.smf.meta import META, Meta, file_text


class Origin(NamedTuple):
    """Where in a file a part is."""

    track: int
    channel: int | None
    """None for a part that is only system exclusive messages."""
    port: int
    name: str
    """The track's own name, if the part is all that it plays."""

    @property
    def socket(self) -> tuple[int, int | None]:
        """Where its messages arrive: the port and the channel."""
        return self.port, self.channel


def split_parts(tracks: Sequence[FileTrack]) -> dict[Origin, Track]:
    """Split tracks into parts, each with a name of its own. One that sends nothing is no part."""
    parts = {}
    taken: Counter[str] = Counter()
    for number, (track, port) in enumerate(zip(tracks, _ports(tracks), strict=True)):
        by_channel = _by_channel(track)
        is_shared = len(by_channel.keys() - {None}) > 1
        own_name = name_of(track) if len(tracks) > 1 else ""  # a lone track bears the title
        for channel, events in by_channel.items():
            name = base = _part_name(own_name, channel, is_shared)
            while taken[name.casefold()]:
                taken[base.casefold()] += 1
                name = f"{base} {taken[base.casefold()]}"
            taken[name.casefold()] += 1
            origin = Origin(number, channel, port, "" if is_shared else name_of(track))
            parts[origin] = Track(name, tuple(events))
    return parts


def name_of(track: FileTrack) -> str:
    """Give a track's name, or else its instrument's, or else nothing."""
    for kind in (Meta.TRACK_NAME, Meta.INSTRUMENT_NAME):
        for _, data in metas([track], kind):
            if name := file_text(data):
                return name
    return ""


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


def _by_channel(track: FileTrack) -> dict[int | None, list[Event]]:
    sent = [event for event in _sent(track.events) if event.tick <= track.cut]
    channels = sorted({message[0] & 0x0F for _, message in sent if message[0] < SYSEX})
    if len(channels) == 1:
        return {channels[0]: sent}
    by_channel: defaultdict[int | None, list[Event]] = defaultdict(list)
    for event in sent:
        by_channel[event.message[0] & 0x0F if event.message[0] < SYSEX else None].append(event)
    return {channel: by_channel[channel] for channel in (None, *channels) if channel in by_channel}


def _sent(events: list[Event]) -> Iterator[Event]:
    """What a port would carry. System exclusive data goes whole, when its last packet is due."""
    packets = bytearray()
    for event in events:
        tick, message = event
        if message[0] < SYSEX:
            yield event
        elif message[0] != META:
            if message[0] == SYSEX:
                packets.clear()
            packets += message if message[0] == SYSEX else message[1:]
            if packets.endswith(ESCAPE.to_bytes()):
                if packets[0] == SYSEX and packets[1:-1].isascii():
                    yield Event(tick, bytes(packets))
                packets.clear()
