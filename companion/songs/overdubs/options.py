"""An overdub's options as people type them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from companion.storage.records import LARGEST_RECORD
from generators.analysis.analysis import Analysis, analyze
from generators.analysis.inference.bars import has_pickup
from generators.music.chart import Chart
from generators.music.errors import CompanionError
from generators.music.meter import QUARTER, Meter
from generators.music.performance import PlayedNote
from generators.music.pitch import Key
from generators.music.typed_melody import parse_melody
from generators.music.typed_text import decode
from generators.overdub.directive import Effect
from generators.overdub.lead_sheet import LeadSheet
from midi_out.files import read_file
from midi_out.smf.chunks import LARGEST_FILE, is_midi
from midi_out.smf.decode import LONGEST_HOURS
from midi_out.smf.read import parse_midi

USUAL_TEMPO = 120
LATEST_START_SECONDS = 3600
_FILE_NAME = re.compile(r"(?i).*\.(midi?|kar|rmi|txt|wav|mp3|m4a)")


class Bars(NamedTuple):
    """A run of bars, counted from 1, with both ends."""

    first: int
    last: int

    def __str__(self) -> str:
        return (
            f"bars {self.first} to {self.last}" if self.last > self.first else f"bar {self.first}"
        )


def parse_bars(text: str) -> Bars:
    """Read "9-16", or one bar's number."""
    match = re.fullmatch(r"(\d{1,6})(?:(?:[-–—:]|\.\.|to)(\d{1,6}))?", "".join(text.split()))
    if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
        raise CompanionError(f"'{text}' is not a run of bars. Write the first and last, like 9-16.")
    return Bars(int(match[1]), int(match[2] or match[1]))


def parse_effects(text: str) -> tuple[Effect, ...]:
    """Read one effect or two, such as "clean + lagged"."""
    names = {effect.value: effect for effect in Effect}
    words = dict.fromkeys(re.findall(r"[^\s,+&]+", text.lower()) or [""])
    if unknown := [word for word in words if word not in names]:
        raise CompanionError(f"'{unknown[0]}' is not an effect. Choose from: {', '.join(names)}.")
    if len(words) > 2:
        raise CompanionError("A directive has one effect or two. Leave the others out.")
    return tuple(effect for effect in Effect if effect.value in words)


def parse_start(text: str) -> float:
    """Read a time such as 0:07.3 or 7.3, as seconds."""
    typed = "".join(text.lower().replace("：", ":").replace(",", ".").split())
    match = re.fullmatch(
        r"(?:(\d{1,3}):(?=[0-5]?\d(?!\d)))?(\d{1,4}(?:\.\d{0,9})?|\.\d{1,9})s?", typed
    )
    if not match or (seconds := 60 * int(match[1] or 0) + float(match[2])) > LATEST_START_SECONDS:
        raise CompanionError(
            f"'{text}' is not a time in the recording. Write where bar 1 starts, like 0:07.3."
        )
    return seconds


def lead_sheet(
    key: Key | None,
    tempo: float | None,
    meter: Meter | None,
    chart: Chart | None,
    melody: str | None,
    melody_track: str | None = None,
) -> LeadSheet:
    """Gather what is said of a song. `melody` is typed notes, or names a MIDI or text file."""
    notes: Sequence[PlayedNote] = ()
    if melody is not None and (path := melody_file(melody)):
        content = read_file(path, LARGEST_FILE, "a melody")
        if is_midi(content) or path.suffix.lower() != ".txt" or len(content) > LARGEST_RECORD:
            heard = analyze(parse_midi(path, content).performance, melody_track=melody_track)
            if not heard.melody:
                raise CompanionError(f"There is no melody in {path}. Name another file.")
            tempo, meter = tempo or heard.tempo, meter or heard.meter
            notes = _from_bar_one(heard)
        else:
            notes = parse_melody(decode(content), meter or Meter())
    elif melody is not None:
        notes = parse_melody(melody, meter or Meter())
    if chart and not any(chord for bar in chart for chord in bar):
        chart = None
    if not (key or chart or notes):
        raise CompanionError(
            "Name a MIDI demo, or describe a recording, such as: "
            '--key Am --tempo 96 --chords "Am | F | C G | E7".'
        )
    sheet = LeadSheet(tempo or USUAL_TEMPO, meter or Meter(), key, chart, tuple(notes))
    if len(chart or ()) * sheet.meter.ticks(1000) / 1000 / sheet.tempo > LONGEST_HOURS * 60:
        raise CompanionError(f"This chart would last over {LONGEST_HOURS} hours. Shorten it.")
    return sheet


def melody_file(melody: str) -> Path | None:
    """The file that `--melody` names, unless it holds the notes themselves."""
    return Path(melody) if _FILE_NAME.fullmatch(melody) else None


def _from_bar_one(heard: Analysis) -> list[PlayedNote]:
    """The melody in our own ticks. A short first bar is a pickup, and comes before the chart."""
    first = heard.bars[has_pickup(heard.bars, heard.resolution)].start

    def ours(tick: int) -> int:
        return max(0, tick - first) * QUARTER // heard.resolution

    notes = (PlayedNote(ours(n.start), ours(n.end), n.pitch, n.velocity, 0) for n in heard.melody)
    return [note for note in notes if note.end > note.start]
