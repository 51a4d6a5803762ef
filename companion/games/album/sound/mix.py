"""A song's rough mix: as a file, as stems for a DAW, or as sound to play."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from threading import Event
from typing import TypeVar

from companion.games.album.actions import check_done
from companion.games.album.album import Album
from companion.games.album.folder.machine import cache_path, check_private
from companion.games.album.folder.versions import RECORD
from companion.games.album.rules.state import DEMO
from companion.games.album.sound.lineup import Lineup, Sound, lineup
from companion.games.album.tracks import TRACKS
from companion.storage.files import write_file
from companion.storage.outputs import check_outputs, file_name
from companion.storage.sound_files import write_audio
from companion.wording import counted, listed
from generators.music.errors import CompanionError
from generators.music.times import clock_time
from midi_out.audio import WRITTEN_SUFFIXES
from midi_out.audio.blocks import Block
from midi_out.audio.decode import Recording
from midi_out.audio.mixdown import MixChannel, Mixdown, mixing
from midi_out.synth import RATE
from midi_out.synth.render import rendered
from midi_out.synth.soundfonts import choose_soundfont

T = TypeVar("T")

_SONG_LOUDNESS, _PART_LOUDNESS = -19.0, -23.0
"""Decibels. A part is heard clearly, and five of them do not bury the demo."""
_VIDEO_RATE = 48_000
_MOST_CACHED = 120
"""Mixes of a few megabytes each."""
_AT_ONCE = 3
"""Songs. Each holds all its tracks in temporary files while it is mixed."""


@dataclass(frozen=True)
class Mixed:
    files: tuple[Path, ...]
    news: tuple[str, ...]
    notices: tuple[str, ...]


def write_mix(
    album: Album,
    tracks: Lineup,
    output: Path | None,
    stems: Path | None = None,
    place: int = 0,
    stop: Event | None = None,
) -> Mixed:
    """Write a rough mix, its stems, or both. `place` is its number on the track list.

    Every stem starts with the demo, is as long as the mix, and is as loud as it is there.
    """
    song = tracks.song
    if output and output.suffix.lower() not in WRITTEN_SUFFIXES:
        raise CompanionError(f"A mix is written as {listed(WRITTEN_SUFFIXES)}. Name such a file.")
    stem_paths = [stems / f"{name}.wav" for name in _stem_names(tracks)] if stems else []
    files = [*filter(None, [output]), *stem_paths]
    check_outputs(files, _sources(album))
    _check_private(album, tracks, files)
    tags = {"title": song.title, "album": album.setup.title, "artist": listed(album.setup.players)}
    tags |= {"track": f"{place}/{len(album.tracklist)}"} if place else {}
    with mixed(tracks, stop) as (mixdown, rate):
        if output:
            write_audio(output, _until(stop, mixdown.blocks()), rate, tags)
        for index, path in enumerate(stem_paths):
            write_audio(path, mixdown.blocks(index), rate)
    news = [f"{song.title}, {clock_time(mixdown.frames / rate)}: {contents(tracks)}."]
    news += [f"Wrote {output}"] if output else []
    news += [f"Wrote {counted(len(stem_paths), 'stem')} into {stems}"] if stems else []
    return Mixed(tuple(files), tuple(news), (*troubles(tracks), *_warnings(tracks)))


def write_tracklist(album: Album, viewer: str | None, folder: Path, suffix: str) -> Iterator[Mixed]:
    """Mix the track list into a folder, numbered and tagged, and tell of each song in turn."""
    check_done(album)
    lineups = [lineup(album, song, viewer) for song in album.tracklist]
    for tracks in lineups:
        _check_private(album, tracks, [folder])

    def write(tracks: Lineup, stop: Event) -> Mixed:
        place = album.tracklist.index(tracks.song.id) + 1
        if not tracks.tracks:
            return Mixed((), (), (f"Track {place}: {_nothing_to_hear(tracks)}",))
        name = f"{place:02} {file_name(tracks.song.title)}{suffix}"
        done = write_mix(album, tracks, folder / name, place=place, stop=stop)
        song = f"Track {place}, {tracks.song.title}"
        return replace(done, notices=tuple(f"{song}: {notice}" for notice in done.notices))

    with side_by_side(write, lineups) as results:
        yield from results


@contextmanager
def side_by_side(
    mix: Callable[[Lineup, Event], T], lineups: Iterable[Lineup]
) -> Iterator[Iterator[T]]:
    """Mix several songs at once, since an encoder uses one core, and give the results in order.

    The event is set when the block is left, and a mix that is under way then gives up.
    """
    stop = Event()
    pool = ThreadPoolExecutor(_AT_ONCE)
    try:
        yield pool.map(lambda tracks: mix(tracks, stop), lineups)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def cached_mix(album: Album, tracks: Lineup, stop: Event | None = None) -> tuple[Path, list[str]]:
    """Return an .mp3 of the mix from this machine's cache, and its `troubles`.

    It is made if need be. Its time of change then stays, since a browser seeks by that.
    """
    sounds = [sound for track in tracks.tracks for sound in track.sounds]
    placing = [(t.name, t.start, t.level, t.is_whole_song, len(t.sounds)) for t in tracks.tracks]
    path = cache_path((placing, [*map(_identity, sounds)], tracks.song.title), ".mp3")
    damage_file = path.with_suffix(".json")
    try:
        damage = json.loads(damage_file.read_bytes())
        os.utime(path, ns=(time.time_ns(), path.stat().st_mtime_ns))
    except (OSError, ValueError):
        write_mix(album, tracks, path, stop=stop)
        damage = _damage(tracks)
        write_file(damage_file, json.dumps(damage).encode())
        with suppress(OSError):
            for old in sorted(path.parent.glob("*.mp3"), key=os.path.getatime)[:-_MOST_CACHED]:
                old.unlink()
                old.with_suffix(".json").unlink(missing_ok=True)
    return path, [*tracks.notices, *damage]


@contextmanager
def mixed(tracks: Lineup, stop: Event | None = None) -> Iterator[tuple[Mixdown, int]]:
    """Level the tracks, and give their mix with its frames a second."""
    if not tracks.tracks:
        raise CompanionError(_nothing_to_hear(tracks))
    sounds = [sound for track in tracks.tracks for sound in track.sounds]
    is_all_video_rate = all(isinstance(s, Recording) and s.rate == _VIDEO_RATE for s in sounds)
    rate = _VIDEO_RATE if is_all_video_rate else RATE
    wholes = sum(track.is_whole_song for track in tracks.tracks)
    channels = [
        MixChannel(
            tuple(partial(_blocks, sound, rate, stop) for sound in track.sounds),
            _SONG_LOUDNESS - 4 * (wholes > 1) if track.is_whole_song else _PART_LOUDNESS,
            track.start,
            track.level,
            is_synthesized=not all(isinstance(sound, Recording) for sound in track.sounds),
        )
        for track in tracks.tracks
    ]
    with mixing(channels, rate) as mixdown:
        if not mixdown.frames:
            raise CompanionError(_nothing_to_hear(tracks))
        yield mixdown, rate


def contents(tracks: Lineup) -> str:
    """Say what is in a mix, as in "the demo, Ana-1.1 and Ben-2.2 (from 0:42)"."""
    names = []
    for track in tracks.tracks:
        facts = []
        if track.is_whole_song and track.name != DEMO:
            facts.append("the whole song")
        if track.start >= 1:
            facts.append(f"from {clock_time(track.start)}")
        if track.level:
            facts.append(f"{track.level:+g} dB")
        names.append(f"{track.name} ({' '.join(facts)})" if facts else track.name)
    return listed(names)


def troubles(tracks: Lineup) -> list[str]:
    """List what was left out, and any damage that reading the files has shown."""
    return [*tracks.notices, *_damage(tracks)]


def _damage(tracks: Lineup) -> list[str]:
    """Name each recording by its track, since its file's name means nothing to a player."""
    return [
        warning.replace(str(sound.path), f"The recording of {track.name}")
        for track in tracks.tracks
        for sound in track.sounds
        if isinstance(sound, Recording)
        for warning in sound.warnings
    ]


def _blocks(sound: Sound, rate: int, stop: Event | None) -> Iterator[Block]:
    if isinstance(sound, Recording):
        return _until(stop, _as_far_as_it_goes(sound, rate))
    return _until(stop, rendered(sound, choose_soundfont()))


def _until(stop: Event | None, blocks: Generator[Block, None, None]) -> Iterator[Block]:
    with closing(blocks):
        for block in blocks:
            if stop and stop.is_set():
                raise CancelledError
            yield block


def _as_far_as_it_goes(recording: Recording, rate: int) -> Generator[Block, None, None]:
    """One player's broken file must not cost the band its mix."""
    try:
        yield from recording.blocks(rate, min(recording.channels, 2), may_pass_full_scale=True)
    except CompanionError as error:
        recording.warnings.append(str(error))


def _identity(sound: Sound) -> object:
    if not isinstance(sound, Recording):
        return sound.resolution, sound.length, sound.tempos, [t.events for t in sound.tracks]
    return sound.path.resolve(), *sound.version


def _stem_names(tracks: Lineup) -> list[str]:
    names = []
    for track in tracks.tracks:
        for n in range(1, len(track.sounds) + 1):
            if track.name == DEMO:
                names.append("Demo")
            elif len(track.sounds) > 1:
                names.append(f"{file_name(track.name)} {n}")
            else:
                names.append(file_name(track.name))
    return [f"{file_name(tracks.song.title[:40])} {n:02} {name}" for n, name in enumerate(names, 1)]


def _sources(album: Album) -> list[Path]:
    demos = [path for song in album.ledger.songs for path in song.demos(album.folder)]
    return [album.folder / RECORD, *demos, *album.folder.glob(f"{TRACKS}/*")]


def _check_private(album: Album, tracks: Lineup, files: list[Path]) -> None:
    if tracks.kept_from:
        secret = f"Some of {tracks.song.title} is still secret from {listed(tracks.kept_from)}."
        check_private(album.folder, files, secret)


def _warnings(tracks: Lineup) -> list[str]:
    if not tracks.kept_from:
        return []
    others = listed(tracks.kept_from)
    return [f"Some of this mix is still secret from {others}. Do not play it to them."]


def _nothing_to_hear(tracks: Lineup) -> str:
    why = troubles(tracks) or ["Give the song its demo's ‹file›."]
    return " ".join([f"{tracks.song.title} has no demo or track to hear yet.", *why])
