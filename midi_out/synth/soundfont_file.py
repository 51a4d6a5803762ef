"""Inside a SoundFont: which presets it has, and which of its samples some notes will sound.

The layout is that of the SoundFont 2.04 specification. An .sf3 file is the same, with each sample
compressed by itself.
"""

import struct
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from contextlib import ExitStack, contextmanager
from itertools import pairwise
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import NamedTuple

from generators.music import messages
from generators.music.errors import CompanionError, read_error
from generators.music.performance import Event

DRUM_BANK = 128

_Zone = dict[int, int]
"""The settings of one part of a preset or an instrument, by their numbers."""
_INSTRUMENT, _KEYS, _VELOCITIES, _SAMPLE = 41, 43, 44, 53
_WHOLE_RANGE = 127 << 8
_CHUNK = struct.Struct("<4sI")
_SAMPLE_HEADER = struct.Struct("<20sIIIIIBbHH")
_COMPRESSED = 0x10
_SILENCE = bytes(256)
_SILENT_SAMPLE = _SAMPLE_HEADER.pack(b"", 0, 64, 8, 56, 44100, 60, 0, 0, 1)


class PresetNumber(NamedTuple):
    program: int
    bank: int


class _Strike(NamedTuple):
    pitch: int
    velocity: int


def read_presets(soundfont: Path) -> Set[PresetNumber]:
    """List a SoundFont's presets. Any other file, or a damaged one, raises CompanionError."""
    with _opened(soundfont) as font:
        return font.presets.keys()


def copy_for(soundfont: Path, events: Iterable[Event]) -> bytes | None:
    """Copy a SoundFont, with silence for each sample that these events do not sound.

    None if it is not compressed, or if it is not certain which presets they play.
    """
    with _opened(soundfont) as font:
        return font.copy_for(events)


def damaged(soundfont: Path) -> CompanionError:
    return CompanionError(
        f"FluidSynth cannot load {soundfont}: it is damaged or cut short. Download it again."
    )


class _SoundFont:
    def __init__(self, content: mmap) -> None:
        self._content = content
        _, size = _CHUNK.unpack_from(content)
        if len(content) < _CHUNK.size + size:
            raise ValueError("cut short")
        lists = self._chunks_in(slice(_CHUNK.size, _CHUNK.size + size))
        self._info, sound, tables, *_ = (place for _, place in lists)
        self._sound_start = sound.start + len(b"sdta") + _CHUNK.size
        self._tables = {name: content[place] for name, place in self._chunks_in(tables)}
        headers = pairwise(struct.iter_unpack("<20xHHH12x", self._tables[b"phdr"]))
        self.presets = {
            PresetNumber(*this[:2]): range(this[2], after[2]) for this, after in headers
        }
        """Each with the numbers of its zones."""

    def copy_for(self, events: Iterable[Event]) -> bytes | None:
        samples = list(_SAMPLE_HEADER.iter_unpack(self._tables[b"shdr"]))
        if not all(kind & _COMPRESSED for *_, kind in samples[:-1]):
            return None
        played = _strikes(events)
        if played is None or played.keys() - self.presets:
            return None
        wanted = {sample for part in played.items() for sample in self._samples_of(*part)}
        sound, headers = bytearray(_SILENCE), bytearray()
        for number, (name, start, end, *rest) in enumerate(samples):
            if number in wanted:
                headers += _SAMPLE_HEADER.pack(name, len(sound), len(sound) + end - start, *rest)
                # Some files count a sample's last byte, and some the one after it.
                sound += self._content[self._sound_start + start : self._sound_start + end + 1]
            else:
                headers += _SILENT_SAMPLE
        sound += bytes(len(sound) % 2)
        tables = self._tables | {b"shdr": bytes(headers)}
        return _chunk(
            b"RIFF",
            b"sfbk",
            _chunk(b"LIST", self._content[self._info]),
            _chunk(b"LIST", b"sdta", _chunk(b"smpl", bytes(sound))),
            _chunk(b"LIST", b"pdta", *(_chunk(*table) for table in tables.items())),
        )

    def _samples_of(self, preset: PresetNumber, strikes: Collection[_Strike]) -> Iterator[int]:
        for layer in self._zones(b"pbag", b"pgen", self.presets[preset]):
            if _INSTRUMENT not in layer:
                continue
            heard = [strike for strike in strikes if _covers(layer, strike)]
            place = 22 * layer[_INSTRUMENT]
            numbers = struct.unpack_from("<20xH20xH", self._tables[b"inst"], place)
            for zone in self._zones(b"ibag", b"igen", range(*numbers)):
                if _SAMPLE in zone and any(_covers(zone, strike) for strike in heard):
                    yield zone[_SAMPLE]

    def _zones(self, index: bytes, settings: bytes, numbers: range) -> Iterator[_Zone]:
        for number in numbers:
            first, stop = struct.unpack_from("<H2xH", self._tables[index], 4 * number)
            yield dict(struct.iter_unpack("<HH", self._tables[settings][4 * first : 4 * stop]))

    def _chunks_in(self, holder: slice) -> Iterator[tuple[bytes, slice]]:
        """Give the name and place of each chunk in a list, after the four letters of its kind."""
        start = holder.start + 4
        while start + _CHUNK.size <= holder.stop:
            name, size = _CHUNK.unpack_from(self._content, start)
            start += _CHUNK.size + size
            yield name, slice(start - size, start)


@contextmanager
def _opened(path: Path) -> Iterator[_SoundFont]:
    with ExitStack() as opened:
        try:
            if path.exists() and not path.is_file():
                raise CompanionError(f"{path} is not a file. Name a .sf2 or .sf3 file.")
            file = opened.enter_context(path.open("rb"))
            header = file.read(12)
            if (header[:4], header[8:]) != (b"RIFF", b"sfbk"):
                raise CompanionError(f"{path} is not a SoundFont. Name a .sf2 or .sf3 file.")
            content = opened.enter_context(mmap(file.fileno(), 0, access=ACCESS_READ))
        except OSError as error:
            raise read_error(path, error) from error
        try:
            yield _SoundFont(content)
        except (struct.error, LookupError, ValueError):
            raise damaged(path) from None


def _strikes(events: Iterable[Event]) -> Mapping[PresetNumber, set[_Strike]] | None:
    """Gather what each preset plays. None if a bank or a maker's message may choose others."""
    programs = [0] * messages.CHANNELS
    played = defaultdict(set)
    for _, message in events:
        kind, channel = messages.kind_of(message), messages.channel_of(message)
        if channel is None:
            if message[0] == messages.SYSEX:
                return None
        elif kind == messages.CONTROL and message[1] in messages.BANKS and message[2]:
            return None
        elif kind == messages.PROGRAM:
            programs[channel] = message[1]
        elif messages.starts_note(message):
            bank = DRUM_BANK if channel == messages.DRUM_CHANNEL else 0
            played[PresetNumber(programs[channel], bank)].add(_Strike(*message[1:]))
    return played


def _covers(zone: _Zone, strike: _Strike) -> bool:
    highest, lowest = divmod(zone.get(_KEYS, _WHOLE_RANGE), 256)
    hardest, softest = divmod(zone.get(_VELOCITIES, _WHOLE_RANGE), 256)
    return lowest <= strike.pitch <= highest and softest <= strike.velocity <= hardest


def _chunk(name: bytes, *parts: bytes) -> bytes:
    content = b"".join(parts)
    return _CHUNK.pack(name, len(content)) + content
