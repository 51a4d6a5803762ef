"""`companion export`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import click

from companion.cli.parsed_option import PATH, parsed_option
from companion.cli.song_options import parts_option, song_options
from companion.exporting import Export, format_of
from companion.songs.options import NO_FLAGS, SongFlags
from companion.sources import Source
from companion.terminal import say, warn
from companion.terminal.progress import progress_bar
from generators.arrange.horns import Horn
from generators.music.errors import CompanionError


@click.command()
@click.argument("path", metavar="SOURCE", type=PATH)
@click.option(
    "-o",
    "--output",
    type=PATH,
    metavar="FILE",
    help="A .mid, .wav, .mp3, .flac, .m4a, .musicxml, .html, .txt or .cho file.",
)
@click.option(
    "--stems",
    type=PATH,
    metavar="DIR",
    help="Write a .mid for each part here, and with a sound file a .wav too.",
)
@click.option("--soundfont", type=PATH, metavar="FILE", help="Make audio with this SoundFont.")
@click.option("--synth", is_flag=True, help="Make audio with the built-in synth, not FluidSynth.")
@parts_option("--mute", "Leave these parts out: melody makes a backing track.")
@parts_option("--only", "These parts alone, such as hook,bass.")
@click.option("--hook", is_flag=True, help="The hook alone, in whole bars that loop.")
@click.option("--short", is_flag=True, help="A lead sheet with each section once.")
@click.option(
    "--children",
    metavar="recorder|glockenspiel",
    help="Meter Maids in large print, child by child.",
)
@parsed_option(
    "--transpose-for", "Bb|Eb", Horn.parse, "Write the lead sheet for a horn in this key."
)
@click.option(
    "--as", "as_name", metavar="NAME", help="Put this player's secrets on an album's page."
)
@song_options
def export(
    path: Path,
    output: Path | None,
    stems: Path | None,
    soundfont: Path | None,
    synth: bool,
    mute: tuple[str, ...],
    only: tuple[str, ...],
    hook: bool,
    short: bool,
    children: str | None,
    transpose_for: Horn | None,
    as_name: str | None,
    song: SongFlags,
) -> None:
    """Write a game's song for a DAW, as audio, or as a lead sheet.

    SOURCE is a game's record. For audio it may also be a MIDI file. A lead sheet is a page to print
    (.html), a file for a notation program (.musicxml), a chord chart (.txt) or ChordPro (.cho).
    If SOURCE is an album, its board and history are written as a page.

    \b
    Examples:
      companion export song.txt -o song.mid --stems stems
      companion export song.txt -o song.wav --key Bb --tempo 96
      companion export song.txt -o backing.mp3 --mute melody
      companion export song.txt -o song.html --short --capo auto
      companion export song.txt -o trumpet.html --transpose-for Bb
      companion export our-album -o album.html
    """
    if not (output or stems):
        raise click.UsageError("Name the file to write, such as -o song.mid.")
    if synth and soundfont:
        raise click.UsageError("Choose one sound: --synth or --soundfont.")
    try:
        source = Source.open(path, replace(song, keep=False))
    except CompanionError:
        from companion.cli.album_page import write_album_page  # numpy and PyAV

        is_for_a_song = (
            stems
            or soundfont
            or transpose_for
            or mute
            or only
            or hook
            or short
            or children
            or song != NO_FLAGS
        )
        if write_album_page(path, None if is_for_a_song else output, as_name):
            return
        raise
    if as_name is not None:
        raise CompanionError(f"--as is for an album, and {path} is not one. Leave it out.")
    is_audio = output is not None and format_of(output).is_audio
    with source.keeping(song.keep), progress_bar("Rendering") as progress:
        job = Export(
            source,
            output,
            stems,
            soundfont,
            progress,
            horn=transpose_for,
            synth=synth,
            mute=mute,
            only=only,
            hook=hook,
            short=short,
            children=children,
        )
        written = job.write()
    warn(*source.notices, *job.notices)
    if output:
        say(f"Wrote {output}: {'the hook alone' if hook else source.summary()}.")
    if is_audio and job.chosen_soundfont and not soundfont:
        maker = f"FluidSynth with {job.chosen_soundfont.name}"
        say(f"The sound is from {maker}. --synth uses the built-in synth.")
    if stems:
        say(f"Wrote {len(written) - bool(output)} stems into {stems}.")
    if song.keep:
        say(f"Kept the options and the song in {path}, where you can edit them.")
