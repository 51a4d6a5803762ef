"""Writing out each section: its chords, its melody, and the band in its theme's colour."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from generators.arrange.ensemble import Playing, play, play_out
from generators.arrange.passage import Passage, Texture
from generators.compose import defaults as casting
from generators.compose.form import BRIDGE, CHORUS, INTRO, OUTRO, SOLO, TRADE, VERSE
from generators.compose.melody import Tune, tune
from generators.compose.plan import Plan
from generators.compose.progressions import Changes
from generators.music.chart import chord_changes
from generators.music.chords import ChordChange
from generators.music.score import Note, SectionKind
from generators.music.song import Mood
from generators.styles.style import HOOK, LEAD, Intensity

_COLOURS = {
    Mood.LOVE: Texture(Intensity.QUIET, force=0.94, register=2),
    Mood.LOSS: Texture(Intensity.QUIET, force=0.84, register=-4, thin=True),
    Mood.GOOD_TIMES: Texture(Intensity.STEADY, force=0.9, register=2, detached=True),
    Mood.DEFIANCE: Texture(Intensity.STEADY, force=0.97, register=-4),
}
_CHORUS_FORCE = {Mood.LOVE: 1.03, Mood.LOSS: 1.0, Mood.GOOD_TIMES: 1.05, Mood.DEFIANCE: 1.08}
_CHORUS_REGISTER = 3
_BUILD = 0.03  # each time a verse or chorus comes round, up to the third, it is played harder
_UNDER_A_SOLO = Texture(Intensity.STEADY, force=0.88, register=-2, thin=True)
_OPENING = Texture(Intensity.INTRO, force=0.92)


@dataclass(frozen=True)
class Written:
    """A section, with ticks from its own start."""

    chords: Sequence[ChordChange]
    playing: Playing
    melody: Sequence[Note]
    open_bars: Sequence[int]


def theme_box(kind: SectionKind, count: int) -> int | None:
    """The box that a section is about. Later verses go on with the second."""
    if kind is VERSE:
        return casting.VERSE_1 if count == 1 else casting.VERSE_2
    return {CHORUS: casting.CHORUS, BRIDGE: casting.BRIDGE, OUTRO: casting.OUTRO}.get(kind)


class Writer:
    """Writes each section once, however often the form comes round to it."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.changes = Changes(plan)
        self._song = cache(self._chords_and_tune)
        self._written = cache(self._write)

    def section(self, kind: SectionKind, count: int) -> Written:
        return self._written(kind, min(count, 3))

    def _chords_and_tune(self, kind: SectionKind) -> tuple[Sequence[ChordChange], Tune]:
        chart = self.changes.of(kind)
        chords = chord_changes(chart, [self.plan.meter] * len(chart))
        return chords, tune(self.plan, kind, chords)

    def _write(self, kind: SectionKind, count: int) -> Written:
        plan = self.plan
        chords, sung = self._song(kind)
        # A second verse or solo gets the band's next patterns, so that the song moves on.
        moved_on = plan.take(kind) - 1 + (count - 1 if kind is not CHORUS else 0)
        passage = Passage(
            plan.key,
            [plan.meter] * plan.form.bars[kind],
            chords,
            sorted([*sung.hook, *sung.first_lead]),
            self._texture(kind, count),
            plan.seed / kind.value / "band",
            {p: plan.options.takes.get(p, 1) + moved_on for p in ("drums", "bass", "comping")},
            lands=kind is not INTRO,
        )
        band = (play_out if kind is OUTRO else play)(passage, plan.style)
        playing = band | {HOOK: list(sung.hook), LEAD: list(sung.lead)}
        return Written(chords, playing, sorted([*sung.hook, *sung.lead]), sung.open_bars)

    def _texture(self, kind: SectionKind, count: int) -> Texture:
        box = theme_box(kind, count)
        if box is None:
            return _UNDER_A_SOLO if kind in (SOLO, TRADE) else _OPENING
        mood = casting.theme(self.plan.brief, box).mood
        colour = _COLOURS[mood]
        if kind is CHORUS:
            colour = Texture(Intensity.FULL, _CHORUS_FORCE[mood], _CHORUS_REGISTER)
        return replace(colour, force=colour.force + _BUILD * (count - 1))
