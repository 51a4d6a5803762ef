"""What is decided before a piece is written: its style, key and tempo, and the chords at hand."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import fsum

from generators.compose.brief import TableBrief
from generators.compose.hook import white_key
from generators.compose.maids.claims import WHITE_KEYS, WrittenClaim, written_claims
from generators.compose.options import SongOptions
from generators.harmony.motion import is_home, is_suspended
from generators.music.chords import Chord, home_chord
from generators.music.errors import CompanionError
from generators.music.meter import QUARTER
from generators.music.pitch import Key, Mode
from generators.music.score import STRAIGHT, Note, SectionKind
from generators.seeds import Seed
from generators.styles.reader import built_in_names, load_style
from generators.styles.style import Style

VAMP = "solo"
"""What the vamp is called among the takes and the chords."""
NO_OTHER_METER = "A Meter Maids piece is in the meters that were claimed. Leave the meter out."
_TAKES = ("intro", "verse", VAMP, "trade", "outro", "drums", "bass", "comping")
_SLOWEST_STYLE = 88
"""Slower than this, measures of halves and rests lose their pulse."""
_PACE = 0.2
"""Where in its style's tempos a piece sits: low, so that a changing meter can be counted."""
_FAMILIAR = {Mode.MAJOR: 1.0, Mode.MINOR: 0.93, Mode.MIXOLYDIAN: 0.85, Mode.DORIAN: 0.85}
"""A mode that learners know less well is chosen only if the notes lean to it clearly."""


@dataclass(frozen=True)
class PiecePlan:
    """A piece is written on the white keys, as the cards are, and only then moved."""

    brief: TableBrief
    options: SongOptions
    claims: Sequence[Sequence[WrittenClaim]]
    """By player."""
    style: Style
    key: Key
    seed: Seed

    @property
    def final_key(self) -> Key:
        return self.options.key or self.key

    @property
    def fifths(self) -> int:
        """From the white keys to the key that was asked for."""
        return self.final_key.tonic.fifths - self.key.tonic.fifths

    @property
    def tempo(self) -> float:
        return self.options.tempo or self.style.tempos[int(_PACE * len(self.style.tempos))]

    @cached_property
    def chords(self) -> tuple[Chord, ...]:
        """Those of the style that any scale run suits: in the key, and with their third."""
        chords = self.style.vocabulary.in_key(self.key)
        plain = (c for c in chords if not (c.is_chromatic(self.key) or is_suspended(c)))
        return tuple(plain) or chords

    @cached_property
    def home(self) -> Chord:
        """The style's plainest tonic chord."""
        tonics = (chord for chord in self.chords if is_home(chord, self.key))
        restful = (chord for chord in tonics if "7" not in chord.quality.degrees)
        return min(restful, key=lambda c: len(c.tones), default=home_chord(self.key))

    def take(self, kind: SectionKind) -> int:
        return self.options.takes.get(kind.value.lower(), self.options.take)


def plan_of(brief: TableBrief, options: SongOptions) -> PiecePlan:
    """Write out the claims, and choose the mode and style that suit them."""
    _check(options)
    written = written_claims(brief)
    played = [claim for own in written for claim in own]
    notes = (f"{note.pitch}/{note.length}" for claim in played for note in claim.notes)
    seed = Seed(" ".join(notes))
    mode = options.key.mode if options.key else _mode(played)
    style = load_style(options.style or (seed / "style").pick(_plain_styles()))
    return PiecePlan(brief, options, written, style, white_key(mode), seed)


def _check(options: SongOptions) -> None:
    if options.meter:
        raise CompanionError(NO_OTHER_METER)
    if options.staff_pitches:
        raise CompanionError(
            "Meter Maids cards name their own notes. Leave the pitches out; a key transposes them."
        )
    for name in sorted(options.takes.keys() - set(_TAKES)):
        raise CompanionError(
            f"A Meter Maids piece has no take of '{name}'. Choose from: {', '.join(_TAKES)}."
        )
    for name in sorted(options.chords.keys() - {VAMP}):
        raise CompanionError(
            f"A Meter Maids piece takes no {name}-chords: its chords follow the cards. "
            f"Those of the vamp are yours to set, as {VAMP}-chords."
        )


def _plain_styles() -> list[str]:
    """Those in which a pair of eighths is even and the chords are triads, as both are taught."""
    styles = {name: load_style(name) for name in built_in_names()}
    return [
        name
        for name, style in styles.items()
        if style.swing.ratio == STRAIGHT.ratio
        and style.tempos.start >= _SLOWEST_STYLE
        and Chord(WHITE_KEYS.tonic) in style.vocabulary.chords[Mode.MAJOR]
    ]


def _mode(played: Sequence[WrittenClaim]) -> Mode:
    """The one whose tonic chord the notes dwell on, above all where phrases start and stop."""

    def weight(note: Note, claim: WrittenClaim) -> float:
        return note.length / QUARTER + (note is claim.notes[0]) + (note is claim.notes[-1])

    def lean(mode: Mode) -> float:
        tonic, _, third, _, fifth, *_ = white_key(mode).scale
        shares = {tonic: 1.5, third: 1.0, fifth: 1.0}
        total = fsum(
            weight(note, claim) * shares.get(note.pitch.name, 0)
            for claim in played
            for note in claim.notes
        )
        return total * _FAMILIAR[mode]

    return max(Mode, key=lean)
