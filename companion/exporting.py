"""Writing a song to files. The suffix of the name chooses the format."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from companion.games.loading import load_game
from companion.sources import GameSource, MidiSource, Source
from companion.storage.files import replacing, write_file
from companion.storage.outputs import check_outputs, file_name
from generators.music.errors import CompanionError
from generators.music.performance import Performance
from generators.music.score import Score
from generators.perform.melody_track import melody_track
from generators.perform.tracks import block_chords
from midi_out.parts import find_parts, part_names, parts_of

if TYPE_CHECKING:
    from generators.arrange.horns import Horn


@dataclass(frozen=True)
class Export:
    source: Source
    path: Path | None = None
    stems: Path | None = None
    """A folder for one MIDI file a part."""
    soundfont: Path | None = None
    progress: Callable[[float], None] | None = None
    """Told how much of the audio is rendered, from 0 to 1."""
    horn: Horn | None = None
    """Whom a lead sheet is transposed for."""
    synth: bool = False
    """Whether audio is to come from the built-in synth, whatever else is installed."""
    mute: Sequence[str] = ()
    """Parts to leave out, by the words that `play` takes."""
    only: Sequence[str] = ()
    hook: bool = False
    """The hook alone, in place of the song."""
    short: bool = False
    """A lead sheet with each section once."""
    children: str | None = None
    """The instrument for which a game of Meter Maids is printed for children."""

    @cached_property
    def chosen_soundfont(self) -> Path | None:
        """What audio is made with. None is the built-in synth."""
        from midi_out.synth.soundfonts import choose_soundfont

        return choose_soundfont(self.soundfont, built_in=self.synth)

    def write(self) -> list[Path]:
        """Write every file, and list them. If one cannot be written, none is."""
        chosen = format_of(self.path) if self.path else None
        is_audio = chosen is not None and chosen.is_audio
        if self.soundfont and not is_audio:
            raise CompanionError("A SoundFont is for audio. Leave it out, or export to a .wav.")
        if self.children and not (self.path and self.path.suffix.lower() == ".html"):
            raise CompanionError("‹children› makes a page to print. End its name with .html.")
        if self.short and not (chosen and chosen.is_sheet):
            raise CompanionError(
                "‹short› is for a lead sheet (.html, .musicxml, .txt or .cho). "
                "For a shorter song, use ‹length›."
            )
        if self.horn and not (chosen and chosen.is_sheet):
            raise CompanionError(
                "‹transpose-for› is for a lead sheet (.html, .musicxml, .txt or .cho): MIDI and "
                "audio are at concert pitch. To move the whole song, use ‹key›."
            )
        if (self.mute or self.only) and chosen and chosen.is_sheet and not self.stems:
            raise CompanionError(
                "‹mute› and ‹only› are for MIDI and audio, not for a lead sheet. Leave them out."
            )
        if isinstance(self.source, MidiSource) and (self.stems or not is_audio):
            raise CompanionError(
                f"{self.source.path} is a MIDI file, which can only be exported to audio. "
                "For stems or a lead sheet, first make it a song with 'companion import'."
            )
        stems = self._stems(self.stems) if self.stems else {}
        paths = [self.path, *stems] if self.path else list(stems)
        check_outputs(paths, (*self.source.inputs, *filter(None, [self.soundfont])))
        with ExitStack() as drafts:
            for path, stem in stems.items():
                draft = drafts.enter_context(replacing(path))
                draft.write(_midi_bytes(stem))
                draft.flush()  # a full disk shows now, before any file is replaced
            if chosen and self.path:
                chosen.write(self, self.path)
        return paths

    @cached_property
    def performance(self) -> Performance:
        """What is written as MIDI or audio: the song or its hook, less any parts left out."""
        song = self.source.hook_performance() if self.hook else self.source.performance()
        if not (self.mute or self.only):
            return song
        names = part_names(parts_of(song))
        playing = set(find_parts(song, self.only) or names) - set(find_parts(song, self.mute))
        if not playing:
            raise CompanionError("That leaves no part to play. Leave one out of ‹mute›.")
        return replace(
            song, tracks=tuple(t for t in song.tracks if t.name in playing or t.name not in names)
        )

    def written_score(self) -> Score:
        """What is written as a lead sheet."""
        score = self.source.hook_score() if self.hook else self.source.score()
        if not self.horn:
            return score
        from generators.arrange.horns import written_for

        return written_for(score, self.horn)

    def _stems(self, folder: Path) -> dict[Path, Performance]:
        """Each stem is as long as the song and has its tempo, meter, key and markers."""
        song = self.performance
        name = file_name((self.path or self.source.path).stem)
        tracks = [*song.tracks, *melody_track(song)]
        tracks += [block_chords(song)] if song.chords and not self.only else []
        return {
            folder / f"{name}-{file_name(track.name)}.mid": replace(song, tracks=(track,))
            for track in tracks
        }


@dataclass(frozen=True)
class Format:
    write: Callable[[Export, Path], None]
    is_audio: bool = False
    is_sheet: bool = False


def _midi_bytes(performance: Performance) -> bytes:
    from midi_out.smf.write import midi_bytes

    return midi_bytes(performance)


def _write_midi(export: Export, path: Path) -> None:
    write_file(path, _midi_bytes(export.performance))


def _write_wav(export: Export, path: Path) -> None:
    from companion.storage.sound_files import write_wav

    write_wav(export.performance, path, soundfont=export.chosen_soundfont, progress=export.progress)


def _write_tagged_audio(export: Export, path: Path) -> None:
    from companion.storage.sound_files import write_audio
    from midi_out.synth import RATE
    from midi_out.synth.render import rendered

    source, performance = export.source, export.performance
    author = source.song.author if isinstance(source, GameSource) else ""
    tags = {"title": performance.title or source.path.stem, "artist": author}
    with closing(rendered(performance, export.chosen_soundfont, export.progress)) as blocks:
        write_audio(path, blocks, RATE, tags={name: text for name, text in tags.items() if text})


def _write_musicxml(export: Export, path: Path) -> None:
    score = export.written_score()
    from midi_out.notation.musicxml import musicxml_bytes

    write_file(path, musicxml_bytes(score, export.short))


def _write_page(export: Export, path: Path) -> None:
    if export.children:
        from companion.pages.childrens_sheet import childrens_page

        source = export.source
        table = load_game(source.record) if isinstance(source, GameSource) else None
        write_file(path, childrens_page(table, export.children).encode())
        return
    source, score = export.source, export.written_score()
    from companion.pages.lead_sheet import lead_sheet_page, short_sheet_page

    game = load_game(source.record) if isinstance(source, GameSource) else None
    html = short_sheet_page(score) if export.short else lead_sheet_page(score, game)
    write_file(path, html.encode())


def _write_chart(export: Export, path: Path) -> None:
    from midi_out.notation.chart import chart_text

    write_file(path, chart_text(export.written_score(), export.short).encode())


def _write_chordpro(export: Export, path: Path) -> None:
    from midi_out.notation.chordpro import chordpro_text

    write_file(path, chordpro_text(export.written_score(), export.short).encode())


FORMATS = {
    ".mid": Format(_write_midi),
    ".midi": Format(_write_midi),
    ".wav": Format(_write_wav, is_audio=True),
    ".mp3": Format(_write_tagged_audio, is_audio=True),
    ".flac": Format(_write_tagged_audio, is_audio=True),
    ".m4a": Format(_write_tagged_audio, is_audio=True),
    ".musicxml": Format(_write_musicxml, is_sheet=True),
    ".html": Format(_write_page, is_sheet=True),
    ".txt": Format(_write_chart, is_sheet=True),
    ".cho": Format(_write_chordpro, is_sheet=True),
}


def format_of(path: Path) -> Format:
    if path.suffix.lower() == ".pdf":
        raise CompanionError(
            f"For a PDF, export to {path.with_suffix('.html')}, open it and print it as a PDF."
        )
    if path.suffix.lower() not in FORMATS:
        *others, last = FORMATS
        raise CompanionError(
            f"Cannot tell what kind of file to write as {path}. "
            f"End its name with {', '.join(others)} or {last}."
        )
    return FORMATS[path.suffix.lower()]
