"""Reading what earlier formats of a record left unsaid."""

from dataclasses import replace
from itertools import product
from statistics import fmean

from companion.storage.records import Record
from generators.compose.hook import CENTRE
from generators.compose.options import SongOptions
from generators.music.form import KINDS, numbered
from generators.music.song import Song, SongSection, interval
from generators.songwriting.voice import best_move

_FORM_OF_FORMAT_1 = (
    "intro", "verse", "chorus", "verse", "chorus", "solo", "bridge", "trade", "chorus", "outro",
)  # fmt: skip
_TAKEN_TWICE = ("verse", "chorus", "solo", "trade")
_SHORTEST_SECTION, _LONGEST_TWICE = 4, 8
_USUAL_SECONDS = 180
_BELOW_THE_HOOK = 2
"""The semitones by which a whole tune usually lies under its hook."""


def was_kept_in_format_1(record: Record) -> bool:
    """Tell whether a record has all that keeping wrote then: settings and chords, but no mark."""
    kinds = ("chorus", "outro") if record.header("length") else _FORM_OF_FORMAT_1
    names = ("style", "key", "tempo", "meter", *(f"{kind}-chords" for kind in kinds))
    return record.format == 1 and not record.header("kept") and all(map(record.header, names))


def with_form_of_format_1(options: SongOptions) -> SongOptions:
    """Give such a song its one order of sections, which took each chart once or twice."""
    if options.form or options.length:
        return replace(options, plain_order=True)
    assert options.meter and options.tempo
    kinds = list(dict.fromkeys(_FORM_OF_FORMAT_1))
    bar = float(options.meter.quarters) * 60 / options.tempo

    def sizes(kind: str) -> list[int]:
        chart = len(options.chords[kind])
        bars = -(-_SHORTEST_SECTION // chart) * chart
        return [bars, 2 * bars] if kind in _TAKEN_TWICE and bars <= _LONGEST_TWICE else [bars]

    forms = (
        numbered((KINDS[kind], bars[kinds.index(kind)]) for kind in _FORM_OF_FORMAT_1)
        for bars in product(*map(sizes, kinds))
    )
    form = min(forms, key=lambda f: abs(sum(entry.bars or 0 for entry in f) * bar - _USUAL_SECONDS))
    return replace(options, form=form, composed={**options.composed, "form": 0})


def apparent_octaves(song: Song) -> int:
    """Tell from its composed notes how many octaves a song went up for its singer.

    Format 2 has no place to say so, and format 3 says so only where this would be wrong.
    """
    composed = [n.pitch.midi for s in song.sections if not s.own.typed_bars for n in s.notes]
    if not (song.voice and composed):
        return 0
    if song.players:
        return best_move(song, song.voice, keeps_key=True)[0] // 12
    usual = CENTRE - _BELOW_THE_HOOK + interval(song.home_key or song.key, song.key)[0]
    return round((fmean(composed) - usual) / 12)


def as_sung_in_format_2(song: Song) -> Song:
    """Format 2 kept a tune as it was sung, so a note that is out of range there was typed."""
    if not song.voice:
        return song
    low, high = (pitch.midi for pitch in song.voice)

    def marked(section: SongSection) -> SongSection:
        strays = [note.start for note in section.notes if not low <= note.pitch.midi <= high]
        bars = sum(line <= max(0, strays[-1]) for line in section.bar_lines) if strays else 0
        own = replace(section.own, typed_bars=max(bars, section.own.typed_bars))
        return replace(section, own=own)

    return replace(song, sections=tuple(map(marked, song.sections)))
