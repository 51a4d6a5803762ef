"""`companion track`"""

from pathlib import Path

import click

from companion.cli.parsed_option import PATH, parsed_option
from companion.editor import edited
from companion.sources import GameSource
from companion.storage.locks import locked
from companion.storage.records import Record
from companion.terminal import say, warn
from generators.music.song import Song
from generators.music.song_track import SongTrack
from generators.music.times import clock_time, exact_time
from generators.songwriting.track_edits import parse_level, track_called
from generators.songwriting.track_places import start_of


@click.command()
@click.argument("path", metavar="SONG", type=PATH)
@click.option("--add", type=PATH, metavar="FILE", help="A recording or a MIDI file.")
@click.option("--at", metavar="SECTION|TIME", help="Where the file begins: chorus, 0:12.5 or -2.")
@click.option("--name", metavar="NAME", help="What the new track is called, or which to change.")
@parsed_option("--level", "DB", parse_level, "Louder or softer, such as -3, or off.")
@click.option("--replaces", metavar="PART", help="The part of the band that it stands in for.")
@click.option("--remove", metavar="NAME", help="Take this track out. Its file is kept.")
def track(
    path: Path,
    add: Path | None,
    at: str | None,
    name: str | None,
    level: float | None,
    replaces: str | None,
    remove: str | None,
) -> None:
    """Add a recording or a MIDI part to a song, or list its tracks.

    A recording in which the backing can be heard finds its own place. The file is copied beside
    the song, and is then heard in 'play' and 'export'.

    \b
    Examples:
      companion track song.txt --add vocal.m4a
      companion track song.txt --add bass.mid --replaces bass
      companion track song.txt --name vocal --at 0:01.5 --level -3
      companion track song.txt --remove vocal
    """
    is_changed = at is not None or level is not None
    if remove is not None and (add or is_changed or name is not None or replaces is not None):
        raise click.UsageError("--remove takes only a track's name. Leave the other options out.")
    if replaces is not None and not add:
        raise click.UsageError("--replaces is for a new track. Give its file with --add.")
    if not add and is_changed != (name is not None):
        raise click.UsageError("To change a track, give its --name, and --at or --level.")
    if add:
        from companion.song_tracks import TrackWishes, add_file

        new = add_file(path, add, TrackWishes(name, at, level=level or 0, replaces=replaces or ""))
        warn(*new.notices)
        say(*new.news)
    elif remove is not None:
        _remove(path, remove)
    elif name is not None:
        _change(path, name, at, level)
    else:
        source = GameSource(Record.load(path))
        warn(*source.track_troubles.values())
        lines = [_line(source.song, each) for each in source.song.tracks]
        say(*(lines or [f"{path} has no tracks yet. Add one with --add."]))


def _remove(path: Path, name: str) -> None:
    with locked(path):
        source = GameSource(Record.load(path))
        gone = track_called(source.written, name)
        edited(source, "remove_track", name=name).record.save()
    say(f"Removed {gone.name} from the song. Its file, {gone.file}, is not deleted.")


def _change(path: Path, name: str, at: str | None, level: float | None) -> None:
    with locked(path):
        source = GameSource(Record.load(path))
        if at is not None:
            source = edited(source, "move_track", name=name, at=at)
        if level is not None:
            source = edited(source, "set_track_level", name=name, level=level)
        source.record.save()
    say(_line(source.song, track_called(source.song, name)))


def _line(song: Song, track: SongTrack) -> str:
    facts = ["MIDI" if track.is_midi else "sound", f"{clock_time(track.seconds)} long"]
    if (start := start_of(song, track)) is not None:
        facts.append(f"from {exact_time(start)}")
    if track.level:
        facts.append(f"{track.level:+g} dB")
    if track.is_off:
        facts.append("off")
    if track.replaces:
        facts.append(f"in place of {track.replaces}")
    return f"{track.name}: {', '.join(facts)} ({track.file})."
