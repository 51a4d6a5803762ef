"""A demo's corrections, which are kept in a hidden file beside it, and read by every command.

The app also keeps there the part that was last tried on the demo, and the song that it wrote down.
"""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from companion.demos.options import CORRECTIONS, read_corrections, typed_corrections
from companion.storage.files import read_file, write_file
from generators.analysis.corrections import Corrections
from generators.analysis.tempo_map import beat_ticks
from generators.music.errors import CompanionError
from generators.styles.toml_table import one_of

if TYPE_CHECKING:
    from generators.overdub.demo import Demo

FORMAT = 2

_IN_FORMAT_1 = {"key", "tempo", "offbeat", "meter", "first_bar"}
_FIRST_PART = {"do": "rhythm", "instrument": "keyboard", "effect": "clean", "take": "1", "bars": ""}
_FACTORS = {"half": 0.5, "double": 2}
_STEPS = {"earlier": -1, "later": 1}
_LARGEST = 8 << 20


def choices_path(demo: Path) -> Path:
    """Name the file that keeps a demo's corrections. It has to move when the demo does."""
    return demo.parent / f".{demo.name}.json"


@dataclass(frozen=True)
class DemoChoices:
    """All values are as they would be typed after the flag of that name."""

    corrections: dict[str, str] = field(default_factory=dict)
    chords: tuple[tuple[float, str], ...] = ()
    """A second of the demo, and the chords of the bar that holds it."""
    part: dict[str, str] = field(default_factory=_FIRST_PART.copy)
    from_album: dict[str, tuple[str, str]] = field(default_factory=dict)
    """Each correction that an album has given, with the id of its entry and what it said."""
    written: str = ""
    """The record of the song that was written down from the demo, before any edit."""

    @classmethod
    def of(cls, demo: Path) -> DemoChoices:
        """Read what is kept for a demo, which may be nothing."""
        return cls.load(choices_path(demo))

    @classmethod
    def load(cls, path: Path) -> DemoChoices:
        """Read a file of choices. With no such file, there are none yet."""
        if not os.path.exists(path):  # noqa: PTH110 (Path raises for a name that is too long)
            return cls()
        return cls.parse(read_file(path, _LARGEST, "a demo's corrections"), path)

    @classmethod
    def parse(cls, content: bytes | str, path: Path) -> DemoChoices:
        """Read what `text` gives. `path` is for errors."""
        try:
            kept = json.loads(content)
            if kept["format"] <= FORMAT:
                chords = tuple((float(seconds), str(text)) for seconds, text in kept["chords"])
                typed = kept["corrections"] | kept["part"]
                given = {n: (str(a), str(b)) for n, (a, b) in kept.get("from_album", {}).items()}
                choices = cls(chords=chords, from_album=given, written=str(kept.get("written", "")))
                return choices.with_typed({name: str(text) for name, text in typed.items()})
        except (CompanionError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise CompanionError(f"{path} is damaged. Delete it to start afresh.") from None
        raise CompanionError(f"{path} is from a newer version. Upgrade to open this demo.")

    def save(self, path: Path) -> None:
        write_file(path, self.text.encode())

    @property
    def text(self) -> str:
        """Their file's content, in the oldest format that can hold them."""
        oldest = 1 if self.corrections.keys() <= _IN_FORMAT_1 else FORMAT
        return json.dumps({"format": oldest, **asdict(self)}, indent=1)

    @property
    def revision(self) -> str:
        return sha256(json.dumps(asdict(self), sort_keys=True).encode()).hexdigest()[:16]

    @property
    def said(self) -> Corrections:
        return read_corrections(self.corrections)

    @property
    def corrected(self) -> list[str]:
        """What has been corrected, in words such as "first bar"."""
        names = [name.replace("_", " ") for name in self.corrections]
        return list(dict.fromkeys([*names, "chords"] if self.chords else names))

    def with_typed(self, typed: Mapping[str, str]) -> DemoChoices:
        """Take corrections, which are checked, and the part's do, instrument, effect, take or bars.

        An empty correction is left to be found. A new directive starts at its first take.
        """
        corrections = self.corrections | {n: typed[n].strip() for n in CORRECTIONS if n in typed}
        corrections = {name: text for name, text in corrections.items() if text}
        read_corrections(corrections)
        part = {name: typed[name].strip() for name in _FIRST_PART if name in typed}
        if part.keys() - {"bars"}:
            part.setdefault("take", "1")
        return replace(self, corrections=corrections, part=self.part | part)

    def with_flags(self, flags: Corrections) -> DemoChoices:
        """Let corrections that are given now overrule these. A whole chart replaces single bars."""
        if flags.tempo_factor != 1 and (tempo := flags.tempo or self.said.tempo):
            flags = replace(flags, tempo=tempo * flags.tempo_factor, tempo_factor=1)
        changed = self.with_typed(typed_corrections(flags))
        return replace(changed, chords=()) if flags.chart else changed

    def forgotten(self) -> DemoChoices:
        """Drop every correction."""
        return replace(self, corrections={}, chords=())

    def with_chords(self, seconds: float, text: str, demo: Demo) -> DemoChoices:
        """Set the chords of the bar that holds a second. No text gives it back to the analysis."""
        bar = demo.bar_holding(seconds)
        others = [pair for pair in self.chords if demo.bar_holding(pair[0]) != bar]
        return replace(self, chords=(*others, (seconds, text)) if text.strip() else tuple(others))

    def recounted(self, typed: Mapping[str, str], demo: Demo) -> DemoChoices:
        """Take a tempo or a meter. A first bar that was named by its beat keeps its time."""
        if "first_bar" not in self.corrections:
            return self.with_typed(typed)
        start = demo.heard.bars[demo.heard.first_bar].start
        return self.with_typed({"first_bar": _time_of(demo, start), **typed})

    def nudged(self, move: str, demo: Demo) -> DemoChoices:
        """Halve or double the tempo, take the off-beats, or start bar 1 a beat earlier or later."""
        heard, said = demo.heard, self.said
        if move in _FACTORS:
            factor = _FACTORS[move] * said.tempo_factor
            tempo = {1: "", _FACTORS[move]: move}.get(factor)
            if said.tempo or tempo is None:
                tempo = f"{heard.tempo * _FACTORS[move]:.0f}"
            return self.recounted({"tempo": tempo}, demo)
        beat, start = beat_ticks(heard.meter, heard.resolution), heard.bars[heard.first_bar].start
        if move == "offbeat":
            typed = {"offbeat": "" if said.offbeat else "yes"}
            if said.first_bar and said.first_bar.is_seconds:
                half = -beat // 2 if said.offbeat and start >= beat // 2 else beat // 2
                typed["first_bar"] = _time_of(demo, start + half)
            return self.with_typed(typed)
        tick = start + one_of(move, _STEPS) * beat
        is_by_time = not heard.sureness or (said.first_bar and said.first_bar.is_seconds)
        if tick < (0 if is_by_time else heard.found_beats.start):
            tick += heard.meter.ticks(heard.resolution)
        if is_by_time:
            return self.with_typed({"first_bar": _time_of(demo, tick)})
        # By the beat, so that a pickup stays part of the music.
        beats = (tick - heard.found_beats.start) / heard.meter.beat_ticks(heard.resolution)
        return self.with_typed({"first_bar": f"{beats + 1:g}"})


def _time_of(demo: Demo, tick: int) -> str:
    return f"{demo.timed.seconds_at(tick):.3f}s"
