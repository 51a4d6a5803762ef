"""Listening to a song's demo, with whatever the band has said of it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from companion.demos.choices import DemoChoices
from companion.demos.opening import OpenedDemo, open_demo
from companion.demos.options import typed_corrections
from companion.games.album.album import Album
from companion.games.album.rules.songs import PoolSong
from companion.games.album.sound.names import named
from companion.games.album.tracks import melody_source
from companion.overdubs.options import lead_sheet, with_melody
from generators.analysis.analysis import Analysis
from generators.analysis.corrections import NO_CORRECTIONS, Corrections, FirstBar
from generators.analysis.report import caveat, sureness_words
from generators.music.chart import chart_text, parse_chart
from generators.music.chords import Chord, chord_at
from generators.music.errors import CompanionError
from generators.music.messages import DRUM_CHANNEL
from generators.music.meter import Meter, parse_tempo
from generators.music.performance import Bar
from generators.music.pitch import Key
from generators.music.sounds import KICKS
from generators.music.times import parse_start
from generators.overdub.demo import Demo
from midi_out.smf import MIDI_SUFFIXES

_MOST_BARS = 16
"""Of chords, on a card."""
_OPENING_NOTES = 4


@dataclass(frozen=True)
class SongDemo:
    """A song as a sketch follows it."""

    demo: Demo
    opened: OpenedDemo | None
    """None if no demo could be listened to, and the song's facts stand in for it."""
    wait: float
    """Seconds from the start of the song's sound to that of `demo`."""
    notices: tuple[str, ...]


def song_demo(album: Album, song: PoolSong, more: Corrections = NO_CORRECTIONS) -> SongDemo:
    """Open a song's demo, MIDI before a recording, or else make one from its key and chords."""
    song, notices = named(album, song), []
    melody = melody_source(album, song)
    for path in album.demos(song)[:1]:
        try:
            opened = _opened(path, song, more)
        except CompanionError as error:
            if path.suffix.lower() in MIDI_SUFFIXES:
                raise
            notices.append(f"The sketch follows the song's facts, and not its demo. {error}")
        else:
            demo = opened.demo
            if melody and opened.measured:
                demo = with_melody(demo, melody, opened.measured.recording.seconds)
            return SongDemo(demo, opened, 0, opened.warnings)
    said = _corrections(song, more)
    if not (said.key and said.tempo):
        raise CompanionError(
            f"A sketch needs the key and tempo of {song.title}. Give them, such as: "
            '‹key› Am ‹tempo› 96 ‹chords› "Am | F | C G | E7".'
        )
    sheet = lead_sheet(said.key, said.tempo, said.meter, said.chart, melody)
    return SongDemo(sheet.demo(), None, parse_start(song.start or "0"), tuple(notices))


def findings(path: Path, song: PoolSong) -> dict[str, Any]:
    """Listen to a demo, and return the fields of `facts.DemoFacts`."""
    opened = _opened(path, song, NO_CORRECTIONS)
    timed, heard = opened.demo.timed, opened.demo.heard
    bars = heard.bars[heard.bar_one :]
    chords, is_loop = _chart(heard)
    drums = (
        n
        for track in opened.demo.performance.tracks
        for n in track.notes
        if n.channel == DRUM_CHANNEL
    )
    found: dict[str, Any] = {
        "key": str(heard.key) if heard.notes else "",
        "tempo": f"{heard.tempo:.0f}",
        "meter": str(heard.meter),
        "chords": chords if heard.notes else "",
        "is_loop": is_loop,
        "chart_start": 1 + max(0, heard.first_bar - heard.bar_one),
        "given": typed_corrections(opened.corrections),
        "unsure": _unsure(opened),
        "bar_seconds": tuple(round(timed.seconds_at(bar.start), 3) for bar in bars),
        "has_drums": any(note.pitch in KICKS for note in drums),
    }
    if pitches := sorted(note.pitch for note in heard.notes):
        found["register"] = pitches[len(pitches) // 20], pitches[-1 - len(pitches) // 20]
    if len(heard.melody) >= _OPENING_NOTES:
        top = max(heard.melody, key=lambda note: note.pitch)
        found["opening"] = tuple(note.pitch for note in heard.melody[:_OPENING_NOTES])
        found["peak"] = top.pitch, max(1, sum(bar.start <= top.start for bar in bars))
    return found


def in_force(path: Path, song: PoolSong) -> object:
    """Give the corrections on which `findings` depend, whether the album has them or the demo."""
    kept = DemoChoices.of(path)
    both = kept.with_flags(_corrections(song, NO_CORRECTIONS))
    # A MIDI file is first heard without the album's tempo.
    own_tempo = kept.corrections.get("tempo") if path.suffix.lower() in MIDI_SUFFIXES else None
    return sorted(both.corrections.items()), both.chords, own_tempo


def _unsure(opened: OpenedDemo) -> tuple[str, ...]:
    """List what was neither heard with confidence nor given. Each one rests on those before it."""
    heard, said = opened.demo.heard, opened.corrections
    guessed = {name for name, word in sureness_words(heard).items() if word != "sure"}
    if caveat(heard) or (heard.is_proposed and opened.measured):
        guessed |= {"key", "chords"}
    is_open = {
        "tempo": "beats" in guessed and not said.tempo and said.tempo_factor == 1,
        "first bar": "bars" in guessed and not said.first_bar,
        "meter": "bars" in guessed and not said.meter,
        "key": "key" in guessed and not said.key,
        "chords": bool(guessed & {"chords", "bars"}) or heard.is_proposed,
    }
    if not heard.notes:
        is_open["key"] = False
    if heard.is_charted or not heard.notes:
        is_open["chords"] = False
    # A guess at 4/4 is mostly right, and any other is the likeliest thing to be wrong.
    order = list(is_open) if heard.meter == Meter() else ["meter", *is_open]
    return tuple(name for name in dict.fromkeys(order) if is_open[name])


def _opened(path: Path, song: PoolSong, more: Corrections) -> OpenedDemo:
    said = _corrections(song, more)
    if path.suffix.lower() in MIDI_SUFFIXES:
        opened = open_demo(path, replace(said, tempo=None))
        if not (said.tempo and opened.demo.tempo_map):  # on a click, it has a tempo of its own
            return opened
    return open_demo(path, said)


def _corrections(song: PoolSong, more: Corrections) -> Corrections:
    start = FirstBar(parse_start(song.start), is_seconds=True) if song.start else None
    return replace(
        more,
        key=Key.parse(song.key) if song.key else None,
        chart=parse_chart(song.chords) if song.chords else None,
        meter=Meter.parse(song.meter) if song.meter else None,
        tempo=parse_tempo(song.tempo) if song.tempo else None,
        first_bar=more.first_bar or start,
    )


def _chart(heard: Analysis) -> tuple[str, bool]:
    """Write the first bars with each half bar's chord, and say whether they loop to the end."""

    def chords_of(bar: Bar) -> tuple[Chord | None, ...]:
        ticks = ((3 * bar.start + bar.end) / 4, (bar.start + 3 * bar.end) / 4)
        return tuple(dict.fromkeys(chord_at(heard.chords, tick) for tick in ticks))

    chart = tuple(map(chords_of, heard.bars[heard.first_bar :]))
    loop = next((n for n in (4, 8, 12, 16) if chart[n:] == chart[: len(chart[n:])]), None)
    shown = chart[: loop or _MOST_BARS]
    return chart_text(shown) if any(map(any, shown)) else "", loop is not None
