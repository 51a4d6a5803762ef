"""An idea for a part, described in data: a rhythm, its notes, a register and a touch."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from generators.harmony.voicing import Voices
from generators.music.errors import CompanionError
from generators.music.performance import PlayedNote
from generators.overdub.demo import Demo, open_until, span_at
from generators.overdub.directive import Do
from generators.overdub.figures import (
    ACCENT,
    LIGHT,
    PLAIN,
    Figure,
    FigureKind,
    Stroke,
)
from generators.overdub.instruments.presets import MUTED_GUITAR, Idiom, Preset
from generators.overdub.register import Compass
from generators.overdub.rhythms import RHYTHMS
from generators.overdub.roles import ambiance, counterpoint, mimic, oppose, rhythm
from generators.overdub.roles.melody_lines import placed, tune
from generators.seeds import Seed

_WAYS = {
    "harmony": (FigureKind.LINE, mimic.harmony),
    "double": (FigureKind.LINE, mimic.double),
    "echo": (FigureKind.LINE, mimic.echo),
    "pad": (FigureKind.HELD, ambiance.held_chords),
    "own line": (FigureKind.LINE, counterpoint.own_line),
    "accents": (FigureKind.STRUCK, rhythm.accents),
    "strum": (FigureKind.STRUCK, rhythm.strum),
    "mirror": (FigureKind.LINE, oppose.mirror),
}
_CHORD_TONES = ("root", "third", "fifth")
_SECONDS = {"short": 0.16, "dead": 0.03}
"""The longest that a note of each touch lasts."""
_LOWEST = {Idiom.FRETS: 40, Idiom.POWER_CHORDS: 40, Idiom.TWO_HANDS: 36}
_HIGHEST = {Idiom.FRETS: 81, Idiom.POWER_CHORDS: 81}
_AN_END = 14
"""Semitones: the low end of an instrument, or the high end."""
_PLAINLY = {Idiom.POWER_CHORDS: Idiom.FRETS, Idiom.TWO_HANDS: Idiom.MALLETS}
_STRETCH = 4
"""Semitones beyond its best range that an instrument goes, rather than break the tune's shape."""
_OTHER_OCTAVES = {12: 0.0, -12: 0.0, 24: 3.0, -24: 3.0}


@dataclass(frozen=True)
class Idea:
    """What a part plays. It is a `way` with its own writer, or a `rhythm` with `notes`."""

    way: str = ""
    """One of `_WAYS`."""
    rhythm: str = ""
    """One of `RHYTHMS`."""
    every: int = 1
    """Only the first of every so many hits is played."""
    lean: int = 0
    """The first of every so many hits is accented. With 0, those on the pulse are."""
    notes: Sequence[str] = ()
    """What each hit plays, in turn, and with none the whole chord.

    A note is "root", "third" or "fifth" of the chord, a degree of the key from "1", or "tune". Each
    "+" after it is an octave up, and "root fifth" is two notes at once.
    """
    drifts: bool = False
    """The notes go round without starting anew at each chord."""
    register: str = ""
    """Either "low" or "high", or else where the demo leaves room."""
    touch: str = "long"
    """Or "struck", "short", or "dead": damped, but for a real note at each new chord."""
    instrument: str = ""
    """The player's own, in their words."""
    words: str = ""
    """What a pattern does, to follow its instrument's name. A way has its own."""

    @property
    def texture(self) -> FigureKind:
        if self.way:
            return _WAYS[self.way][0]
        is_long = self.touch == "long"
        if is_long and (self._is_in_the_key or not self.notes):
            return FigureKind.HELD
        if self.notes and not any(" " in step for step in self.notes):
            return FigureKind.LINE
        return FigureKind.HELD if is_long and self.rhythm != "tune" else FigureKind.STRUCK

    def players(self, presets: Sequence[Preset]) -> list[Preset]:
        """Order a family's instruments, with the one most like the player's own first."""
        if self.touch == "dead":
            return [MUTED_GUITAR]
        words = set(re.findall(r"\w{3,}", self.instrument.lower()))
        return sorted(presets, key=lambda p: -len(words.intersection(re.findall(r"\w+", p.name))))

    def as_played_by(self, preset: Preset) -> Preset:
        """Have an instrument play only what the idea says, with no left hand or power chords."""
        if self.register == "low":
            low = _LOWEST.get(preset.idiom, preset.low)
            preset = replace(preset, low=low, high=low + _AN_END)
        elif self.register == "high":
            high = _HIGHEST.get(preset.idiom, preset.high)
            preset = replace(preset, low=high - _AN_END, high=high)
        idiom = _PLAINLY.get(preset.idiom, preset.idiom)
        return replace(preset, idiom=idiom, is_clipped=preset.is_clipped and self.touch == "struck")

    def write(self, demo: Demo, register: Compass, seed: Seed) -> Figure:
        """Write the part. It is empty if the demo has no place for it."""
        if self.way:
            return _WAYS[self.way][1](demo, register, seed)
        strokes = self._strokes(demo)
        if self.notes:
            strokes = self._with_notes(demo, strokes, register)
        if self.texture is FigureKind.LINE:
            line = (PlayedNote(s.start, s.end, s.voices[0], s.velocity) for s in strokes)
            return Figure(self.words, tuple(line))
        return Figure(self.words, strokes=tuple(strokes))

    def _strokes(self, demo: Demo) -> list[Stroke]:
        spans, early = demo.spans if self.rhythm == "tune" else demo.band_spans, demo.quarter // 8
        ticks = sorted({*RHYTHMS[self.rhythm](demo), demo.bars[-1].end})
        strokes = []
        for start, following in pairwise(ticks):
            if span := span_at(spans, start + early):
                if self.rhythm == "tune":
                    end = open_until(spans, start + early, demo.melody_in(start, following)[-1].end)
                elif self._is_in_the_key:
                    end = open_until(spans, start + early, following)
                else:
                    end = min(following, span.stop)
                strokes.append(Stroke(start, end, span.chord))
        return self._touched(demo, strokes[:: self.every])

    def _touched(self, demo: Demo, strokes: Sequence[Stroke]) -> list[Stroke]:
        pulse = {demo.slot_near(tick).tick for tick in RHYTHMS["pulse"](demo)}
        touched: list[Stroke] = []
        for count, stroke in enumerate(strokes):
            is_accent = count % self.lean == 0 if self.lean else stroke.start in pulse
            level = LIGHT if self.lean or self.touch == "dead" else PLAIN
            end = stroke.end
            if self.touch == "dead" and (not touched or touched[-1].chord != stroke.chord):
                is_accent, end = True, 2 * stroke.end - stroke.start  # it rings over the next hit
            elif self.touch in _SECONDS:
                longest = demo.ticks_in(_SECONDS[self.touch], stroke.start)
                end = stroke.start + max(1, min(longest, (end - stroke.start) * 2 // 3))
            if not touched or touched[-1].end <= stroke.start:
                touched.append(stroke._replace(end=end, velocity=ACCENT if is_accent else level))
        return touched

    @property
    def _is_in_the_key(self) -> bool:
        return bool(self.notes) and self.notes[0][0].isdigit()

    def _with_notes(self, demo: Demo, strokes: Sequence[Stroke], register: Compass) -> list[Stroke]:
        """The lowest note of the figure lies in the octave around the register's centre."""
        above = 12 * max(step.count("+") for step in self.notes) + 7 * (len(self.notes) > 1)
        floor = max(register.low, min(register.centre - 6, register.high - above - 11))
        if self.notes[0].startswith("tune"):
            return self._with_the_tune(demo, strokes, register)
        goes_on = self.drifts or self._is_in_the_key
        voiced = []
        for _, run in groupby(strokes, key=lambda stroke: goes_on or stroke.chord):
            for count, stroke in enumerate(run):
                names = self.notes[count % len(self.notes)].split()
                voices = tuple(self._pitch(demo, stroke, name, floor) for name in names)
                voiced.append(stroke._replace(voices=voices))
        return voiced

    def _pitch(self, demo: Demo, stroke: Stroke, name: str, floor: int) -> int:
        plain = name.rstrip("+")
        if self._is_in_the_key:
            home, tone = demo.key.tonic, demo.key.scale[int(plain) - 1]
            if tone.pitch_class not in demo.palette_at(stroke.start).allowed:
                raise CompanionError(f"The demo does not use {tone} there.")
        else:
            tones = stroke.chord.tones
            home, tone = tones[0], tones[min(_CHORD_TONES.index(plain), len(tones) - 1)]
        if self.notes == [name]:
            home = tone
        lowest = floor + (home.pitch_class - floor) % 12
        return lowest + (tone.pitch_class - home.pitch_class) % 12 + 12 * name.count("+")

    def _with_the_tune(self, demo: Demo, strokes: Sequence[Stroke], room: Compass) -> list[Stroke]:
        """Each hit takes the tune's longest note in its time, in another octave."""
        octaves = [12 * name.count("+") for name in self.notes[0].split()]
        room = Compass(room.low - _STRETCH, room.high + _STRETCH - octaves[-1], room.centre)
        sung, line = [], []
        for stroke in strokes:
            start, end = stroke.start, stroke.end
            if notes := demo.melody_in(start, end):
                longest = max(notes, key=lambda note: min(note.end, end) - max(note.start, start))
                sung.append(stroke)
                line.append(PlayedNote(start, end, longest.pitch, PLAIN))
        voices: list[Voices] = [
            tuple(tone.pitch + octave for octave in octaves)
            for tone in placed(demo, line, room, _OTHER_OCTAVES)
        ]
        return [stroke._replace(voices=v) for stroke, v in zip(sung, voices, strict=True)]


def ideas_for(demo: Demo, do: Do) -> list[Idea]:
    """List a DO's own ideas for a demo, the best first."""
    if do is Do.MIMIC and tune(demo):
        ways = ("harmony", "double", "echo") if mimic.has_gaps(demo) else ("harmony", "double")
        return [Idea(way) for way in ways]
    if do is Do.AMBIANCE:
        return [Idea("pad")]
    if do is Do.RHYTHM:
        return [Idea("strum" if demo.is_chart else "accents")]
    return _opposites(demo) if do is Do.OPPOSE else [Idea("own line")]


def _opposites(demo: Demo) -> list[Idea]:
    ideas = [Idea("mirror")] if oppose.has_contour(demo) else []
    against = (
        "twos against its threes" if demo.heard.meter.is_compound else "threes against its twos"
    )
    words = f"opposes the demo's pulse with a cross-rhythm, {against}"
    ideas.append(Idea(rhythm="across", touch="struck", words=words))
    if oppose.is_dense(demo):
        words = "opposes the demo's density with sparse chords, one in two bars"
        return [*ideas, Idea(rhythm="second beats", every=2, words=words)]
    words = "opposes the demo's sparseness with dense, running notes"
    roll = ("root", "third", "fifth", "root+", "fifth", "third")
    return [*ideas, Idea(rhythm="running", notes=roll, words=words)]
