"""Writing a song to files. The suffix of the name chooses the format."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from companion.daw_directions import directions_text
from companion.games.loading import load_game
from companion.pages.childrens_sheet import childrens_page
from companion.sources import GameSource, MidiSource, Source
from companion.storage.files import replacing, write_file
from companion.storage.outputs import check_outputs, file_name
from companion.wording import listed
from generators.arrange.horns import Horn, written_for
from generators.music.errors import CompanionError
from generators.music.performance import Performance, Track
from generators.music.score import Score
from generators.perform.melody_track import melody_track
from generators.perform.tracks import block_chords
from midi_out.audio import stage
from midi_out.notation.chart import chart_text
from midi_out.notation.chordpro import chordpro_text
from midi_out.parts import find_parts, only_parts, part_names, parts_of
from midi_out.smf.stamps import stamped
from midi_out.smf.write import midi_bytes
from midi_out.synth import RATE
from midi_out.synth.soundfonts import choose_soundfont


@dataclass(frozen=True)
class Export:
    source: Source
    path: Path | None = None
    stems: Path | None = None
    """A folder for one MIDI file a part, and beside a sound file one .wav a part too."""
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
    notices: list[str] = field(default_factory=list)
    """Filled in by `write`: what the files could not hold."""

    @cached_property
    def chosen_soundfont(self) -> Path | None:
        """What audio is made with. None is the built-in synth."""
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
        stems = self._midi_stems()
        sound_stems = list(self.sound_stems)
        paths = [*filter(None, [self.path]), *stems, *sound_stems]
        check_outputs(paths, (*self.source.inputs, *filter(None, [self.soundfont])))
        if not is_audio and (self.stems or not (chosen and chosen.is_sheet)):
            self._tell_of_sound()
        with ExitStack() as drafts:
            for path, stem in stems.items():
                draft = drafts.enter_context(replacing(path))
                draft.write(midi_bytes(stem))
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
        return only_parts(song, playing)

    @cached_property
    def sound_stems(self) -> dict[Path, str]:
        """The .wav file of each part and track, if stems are asked for beside a sound file."""
        if not (self.path and format_of(self.path).is_audio):
            return {}
        return dict(self._stem_paths(part_names(parts_of(self.performance)), ".wav"))

    def written_score(self) -> Score:
        """What is written as a lead sheet."""
        score = self.source.hook_score() if self.hook else self.source.score()
        return written_for(score, self.horn) if self.horn else score

    def _midi_stems(self) -> dict[Path, Performance]:
        """Each stem is as long as the song and has its tempo, meter, key and markers."""
        if not self.stems:
            return {}
        song = self.performance
        parts: dict[str, list[Track]] = {}
        for track in song.tracks:
            parts.setdefault(track.name, []).append(track)
        extras = melody_track(song)
        extras += [block_chords(song)] if song.chords and not self.only else []
        stems = [*parts.values(), *([track] for track in extras)]
        paths = self._stem_paths([tracks[0].name for tracks in stems], ".mid")
        return {
            path: replace(song, tracks=tuple(tracks))
            for (path, _), tracks in zip(paths, stems, strict=True)
        }

    def _stem_paths(self, names: Sequence[str], ending: str) -> Iterator[tuple[Path, str]]:
        """Pair each name with its file. Two that would share one are numbered."""
        if not self.stems:
            return
        song = file_name((self.path or self.source.path).stem)
        seen: Counter[str] = Counter()
        for name in names:
            own = file_name(name)
            seen[own.casefold()] += 1
            number = f" ({seen[own.casefold()]})" if seen[own.casefold()] > 1 else ""
            yield self.stems / f"{song}-{own}{number}{ending}", name

    def _tell_of_sound(self) -> None:
        """MIDI has no place for the tracks of sound."""
        song = self.performance
        if not song.recorded:
            return
        names = listed(part.name for part in song.recorded)
        way_out = "Export to a .wav with ‹stems› to get that too."
        if not song.tracks:
            raise CompanionError(f"MIDI cannot hold the sound of {names}. Export to a .wav.")
        self.notices.append(f"MIDI cannot hold the sound of {names}. {way_out}")


@dataclass(frozen=True)
class Format:
    write: Callable[[Export, Path], None]
    is_audio: bool = False
    is_sheet: bool = False


def _write_midi(export: Export, path: Path) -> None:
    source = export.source
    band = source.band_performance().tracks if isinstance(source, GameSource) else ()
    directions = directions_text(source.song) if isinstance(source, GameSource) else ""
    write_file(path, midi_bytes(stamped(export.performance, band, directions)))


def _write_sound(export: Export, path: Path) -> None:
    """Write the mix, and its stems, which are as long as it and as loud as they are in it."""
    from companion.storage.sound_files import audio_draft
    from midi_out.synth.render import rendering

    source, song = export.source, export.performance
    author = source.song.author if isinstance(source, GameSource) else ""
    tags = {"title": song.title or source.path.stem, "artist": author}
    files = {path: None, **export.sound_stems}
    with rendering(song, export.chosen_soundfont, export.notices) as ready, ExitStack() as drafts:
        for done, (file, part) in enumerate(files.items()):
            progress = stage(export.progress, done / len(files), (done + 1) / len(files))
            with closing(ready.blocks(part, progress)) as blocks:
                drafts.enter_context(
                    audio_draft(file, blocks, RATE, None if file.suffix.lower() == ".wav" else tags)
                )


def _write_musicxml(export: Export, path: Path) -> None:
    score = export.written_score()
    from midi_out.notation.musicxml import musicxml_bytes

    write_file(path, musicxml_bytes(score, export.short))


def _write_page(export: Export, path: Path) -> None:
    if export.children:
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
    write_file(path, chart_text(export.written_score(), export.short).encode())


def _write_chordpro(export: Export, path: Path) -> None:
    write_file(path, chordpro_text(export.written_score(), export.short).encode())


FORMATS = {
    ".mid": Format(_write_midi),
    ".midi": Format(_write_midi),
    ".wav": Format(_write_sound, is_audio=True),
    ".mp3": Format(_write_sound, is_audio=True),
    ".flac": Format(_write_sound, is_audio=True),
    ".m4a": Format(_write_sound, is_audio=True),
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
