"""Writing a song into a record, so that it reads back the same in any later version."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from companion.songs.header_writing import with_options
from companion.songs.making import MadeSong
from companion.storage.records import Record
from generators.compose.brief import Brief, SongBrief
from generators.compose.options import Kept, SongOptions
from generators.music.chart import Chart, cycled
from generators.music.score import SectionKind
from generators.music.song import Melody, Own, Song, SongSection
from generators.songwriting.sections import as_stored, chart_of, form_of, name_for

_T = TypeVar("_T")

GAME = "song"
"""The `game:` of a record that has a song and no moves."""
_VAMP_LOOP = 4


def song_record(path: Path, song: Song) -> Record:
    """Make the unsaved record of a song, all of which is then the writer's."""
    song = as_stored(song)
    with_words = [section for section in song.sections if section.lyrics]
    mixed = [section for section in song.sections if set(section.meters) != {song.meter}]
    sung = [section for section in song.sections if section.melody and section not in mixed]
    options = SongOptions(
        style=song.style or None,
        key=song.key,
        tempo=song.tempo,
        meter=song.meter,
        straight=song.straight,
        form=form_of(song),
        chords=_by_name(song.sections, chart_of, {}),
        melodies=_by_name(sung, _melody, {}) | {section.id: _melody(section) for section in mixed},
        meters={section.id: section.meters for section in mixed},
        lyrics=_words(song, with_words),
        sounds=song.sounds,
        mix=song.mix,
        voice=song.voice,
        capo=song.capo,
        author=song.author,
    )
    record = Record.new(path, GAME).with_header("title", song.title or None)
    return with_options(record, options)


def kept_options(brief: Brief, made: MadeSong) -> SongOptions:
    """Give the options that hold the whole song, with marks on what the writer did not give."""
    song, options, kept = made.song, made.options, made.options.kept
    chords = {
        name: chart for name, chart in options.chords.items() if _stays(kept, f"{name}-chords")
    }
    melodies = {n: tune for n, tune in options.melodies.items() if _stays(kept, f"{n}-melody")}
    marked = {"key"} if not options.key or "key" in kept.headers else set()
    form, tails = options.form, {n: bars for n, bars in kept.tails.items() if n in melodies}
    if isinstance(brief, SongBrief):
        new_chords = _by_name(_lacking(song, Own.CHORDS), chart_of, chords)
        melodies, tails, unlike = _completed(song, melodies, tails)
        new_melodies = _by_name([*_lacking(song, Own.MELODY), *unlike], _melody, melodies)
        marked |= {"form"} if not form or "form" in kept.headers else set()
        form = form_of(song)
    else:  # the rest follows the cards, which may yet change
        vamp = [] if chords else song.of_kind(SectionKind.SOLO)[:1]
        new_chords, new_melodies = _by_name(vamp, lambda solo: _loop(chart_of(solo)), {}), {}
    marked |= {f"{name}-chords" for name in new_chords}
    marked |= {f"{name}-melody" for name in new_melodies}
    marks = Kept(
        frozenset(marked),
        kept.old,
        tails,
        kept.made_way,
        key=song.key,
        meter=song.meter,
        voice=options.voice,
    )
    if isinstance(brief, SongBrief):
        marks = replace(marks, hook=brief.hook, seed=song.seed, home_key=song.home_key)
    return replace(
        options,
        style=song.style,
        key=song.key,
        tempo=song.tempo,
        meter=None if song.players else song.meter,
        form=form,
        chords=chords | new_chords,
        melodies=melodies | new_melodies,
        kept=marks,
    )


def _stays(kept: Kept, header: str) -> bool:
    return header not in kept.headers


def _lacking(song: Song, own: Own) -> list[SongSection]:
    return [section for section in song.sections if own not in section.own]


def _melody(section: SongSection) -> Melody:
    return section.melody if section.melody and section.notes else Melody(0)


def _by_name(
    sections: Sequence[SongSection], thing: Callable[[SongSection], _T], taken: Mapping[str, _T]
) -> dict[str, _T]:
    """The first of each kind under the kind's name, and any that differs under its own."""
    named: dict[str, _T] = {}
    for section in sections:
        kind, value = section.kind.value.lower(), thing(section)
        if kind in taken or named.setdefault(kind, value) != value:
            named[section.id] = value
    return named


def _words(song: Song, sections: Sequence[SongSection]) -> dict[str, tuple[str, ...]]:
    """Under a kind's name only if all of that kind have the same."""

    def name(section: SongSection) -> str:
        is_shared = all(other.lyrics == section.lyrics for other in song.of_kind(section.kind))
        return section.kind.value.lower() if is_shared else section.id

    return {name(section): section.lyrics for section in sections}


def _completed(
    song: Song, own: Mapping[str, Melody], tails: Mapping[str, int]
) -> tuple[dict[str, Melody], dict[str, int], list[SongSection]]:
    """The writer's melodies with the bars that were composed to follow them, how many bars of
    each are the writer's, and the sections in which they go on in another way."""
    melodies, tails, unlike = dict(own), dict(tails), []
    for name, typed in own.items():
        users = [s for s in song.sections if Own.MELODY in s.own and name_for(own, s) == name]
        if not users or not typed.bars:
            continue
        longest = max(users, key=lambda section: section.bars)
        whole = melodies[name] = longest.melody or typed
        tails.pop(name, None)
        if longest.typed_bars < longest.bars:
            tails[name] = longest.typed_bars
        unlike += [s for s in users if s.melody != whole.within(s.meters)]
    return melodies, tails, unlike


def _loop(chart: Chart) -> Chart:
    """The bars that a vamp goes round."""
    sizes = range(_VAMP_LOOP, len(chart), _VAMP_LOOP)
    return next((chart[:n] for n in sizes if cycled(chart[:n], len(chart)) == chart), chart)
