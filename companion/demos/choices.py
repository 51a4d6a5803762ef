"""What a user has chosen for a demo in the web app: its corrections, and a directive to hear."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from hashlib import sha256
from pathlib import Path

from companion.demos.opening import OpenedDemo
from companion.demos.options import read_corrections
from companion.overdubs.options import parse_bars, parse_effects
from companion.overdubs.request import OverdubRequest
from companion.storage.files import read_file, write_file
from generators.analysis.corrections import Corrections
from generators.analysis.tempo_map import beat_ticks
from generators.music.errors import CompanionError
from generators.overdub.directive import Directive, Do, Instrument
from generators.styles.toml_table import one_of

FORMAT = 1

_CORRECTIONS = ("key", "tempo", "offbeat", "meter", "first_bar")
_FIRST_PART = {"do": "rhythm", "instrument": "keyboard", "effect": "clean", "take": "1", "bars": ""}
_FACTORS = {"half": 0.5, "double": 2}
_STEPS = {"earlier": -1, "later": 1}
_LARGEST = 1 << 20


@dataclass(frozen=True)
class DemoChoices:
    """All values are as they would be typed after the flag of that name."""

    corrections: dict[str, str] = field(default_factory=dict)
    chords: tuple[tuple[float, str], ...] = ()
    """A second of the demo, and the chords of the bar that holds it."""
    part: dict[str, str] = field(default_factory=_FIRST_PART.copy)

    @classmethod
    def load(cls, path: Path) -> DemoChoices:
        """Read the choices. With no such file, there are none yet."""
        if not path.exists():
            return cls()
        try:
            kept = json.loads(read_file(path, _LARGEST, "a demo's corrections"))
            if kept["format"] != FORMAT:
                raise CompanionError(f"{path} is from a newer version. Upgrade to open this demo.")
            chords = tuple((float(seconds), str(text)) for seconds, text in kept["chords"])
            typed = {name: str(text) for name, text in (kept["corrections"] | kept["part"]).items()}
        except CompanionError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise CompanionError(f"{path} is damaged. Delete it to start afresh.") from None
        return cls(chords=chords).with_typed(typed)

    def save(self, path: Path) -> None:
        write_file(path, json.dumps({"format": FORMAT, **asdict(self)}, indent=1).encode())

    @property
    def revision(self) -> str:
        return sha256(json.dumps(asdict(self), sort_keys=True).encode()).hexdigest()[:16]

    @property
    def said(self) -> Corrections:
        return read_corrections(self.corrections)

    @property
    def request(self) -> OverdubRequest:
        part = self.part
        directive = Directive(
            one_of(part["do"], {cell.value: cell for cell in Do}),
            one_of(part["instrument"], {cell.value: cell for cell in Instrument}),
            parse_effects(part["effect"]),
        )
        if not (part["take"].isdecimal() and len(part["take"]) < 6):
            raise CompanionError("Takes are counted from 1. Choose 1, 2, 3 and so on.")
        bars = parse_bars(part["bars"]) if part["bars"] else None
        return OverdubRequest(directive, int(part["take"]), bars=bars)

    def with_typed(self, typed: Mapping[str, str]) -> DemoChoices:
        """Take corrections, and the part's do, instrument, effect, take and bars, and check them.

        An empty correction is left to be found. A new directive starts at its first take.
        """
        corrections = self.corrections | {n: typed[n].strip() for n in _CORRECTIONS if n in typed}
        part = {name: typed[name].strip() for name in _FIRST_PART if name in typed}
        changed = replace(
            self,
            corrections={name: text for name, text in corrections.items() if text},
            part=self.part | ({"take": "1"} if part.keys() - {"bars"} else {}) | part,
        )
        _ = changed.said, changed.request
        return changed

    def with_chords(self, seconds: float, text: str) -> DemoChoices:
        """Set the chords of the bar that holds a second. No text gives it back to the analysis."""
        others = (pair for pair in self.chords if abs(pair[0] - seconds) > 0.3)
        return replace(self, chords=(*others, *([(seconds, text)] if text.strip() else ())))

    def nudged(self, move: str, opened: OpenedDemo) -> DemoChoices:
        """Halve or double the tempo, take the off-beats, or start bar 1 a beat earlier or later."""
        heard = opened.demo.heard
        if move in _FACTORS:
            return self.with_typed({"tempo": f"{heard.tempo * _FACTORS[move]:.0f}"})
        if move == "offbeat":
            return self.with_typed({"offbeat": "" if "offbeat" in self.corrections else "yes"})
        step = one_of(move, _STEPS) * beat_ticks(heard.meter, heard.resolution)
        tick = heard.bars[heard.first_bar].start + step
        if tick < heard.found_beats.start:
            tick += heard.meter.ticks(heard.resolution)
        if heard.sureness:  # by the beat, so that a pickup stays part of the music
            beats = (tick - heard.found_beats.start) / heard.meter.beat_ticks(heard.resolution)
            return self.with_typed({"first_bar": f"{beats + 1:g}"})
        return self.with_typed({"first_bar": f"{opened.demo.timed.seconds_at(tick):.3f}s"})
