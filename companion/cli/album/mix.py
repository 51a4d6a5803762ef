"""`companion album mix`."""

from pathlib import Path

import click

from companion.cli.album_options import AS_PLAYER, FOLDER, opened, viewer_of
from companion.cli.parsed_option import PATH
from companion.terminal import say, warn
from midi_out.audio import WRITTEN_SUFFIXES

_FORMATS = [suffix[1:] for suffix in WRITTEN_SUFFIXES]


@click.command(
    epilog="\b\nExamples:\n"
    '  companion album mix our-album "Night Bus"\n'
    "  companion album mix our-album 7 -o bus.mp3 --stems bus-stems\n"
    "  companion album mix our-album -o finished"
)
@FOLDER
@click.argument("song", required=False)
@AS_PLAYER
@click.option(
    "-o",
    "--output",
    type=PATH,
    help="A .wav, .mp3, .flac or .m4a file. With no SONG, a folder.",
)
@click.option(
    "--stems",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Write each track as a .wav from one common start, for a DAW.",
)
@click.option("--play", is_flag=True, help="Play it as well as writing it.")
@click.option(
    "--format",
    "kind",
    type=click.Choice(_FORMATS, case_sensitive=False),
    help="Of the track list's files. Left out: mp3.",
)
def mix(
    folder: Path,
    song: str | None,
    as_name: str | None,
    output: Path | None,
    stems: Path | None,
    play: bool,
    kind: str | None,
) -> None:
    """Hear a SONG as it stands, with every track that you may hear.

    With no -o and no --stems, it is played. With no SONG, the whole track list is mixed into the
    folder after -o, numbered and tagged.
    """
    from companion.games.album.sound.lineup import lineup
    from companion.games.album.sound.mix import write_mix, write_tracklist

    if song is None and (not output or output.suffix.lower() in WRITTEN_SUFFIXES or stems or play):
        raise click.UsageError("Name a song, or for the whole track list give only -o FOLDER.")
    if song is not None and kind:
        raise click.UsageError("--format is for the track list. For a song, name a file: -o a.mp3.")
    album = opened(folder)
    viewer = viewer_of(album, as_name)
    if song is None:
        results = write_tracklist(album, viewer, output or Path(), f".{kind or 'mp3'}")
    else:
        tracks = lineup(album, album.find_song(song).id, viewer)
        results = iter([write_mix(album, tracks, output, stems)] if output or stems else [])
    for result in results:
        say(*result.news)
        warn(*result.notices)
    if song is not None and (play or not (output or stems)):
        from companion.terminal.album.playing import play_mix

        play_mix(tracks)
