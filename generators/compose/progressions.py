"""The chords of each section."""

from functools import cached_property

from generators.compose import defaults
from generators.compose.form import CHORUS, INTRO, OUTRO, SOLO, TRADE, VERSE
from generators.compose.plan import Plan
from generators.harmony import motion
from generators.harmony.fit import FORBIDDEN
from generators.harmony.progression import BARS, LOOP_BARS, Goal, progression
from generators.music.chart import Chart, cycled
from generators.music.chords import Chord
from generators.music.score import SectionKind
from generators.music.song import Mood

# The root, in semitones above the tonic, from which each mood likes to come home at the very end.
_LAST_WORD = {Mood.LOVE: 5, Mood.GOOD_TIMES: 7, Mood.DEFIANCE: 10, Mood.LOSS: 5}


class Changes:
    """Sections borrow from each other's first take, so another take changes one section alone."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._found: dict[tuple[SectionKind, int], Chart] = {}

    def of(self, kind: SectionKind) -> Chart:
        bars, take = self.plan.form.bars[kind], self.plan.take(kind)
        if kind in self.plan.typed:
            return cycled(self.plan.typed[kind], bars)
        if kind is OUTRO:
            return self._outro(bars, take)
        source = {INTRO: CHORUS, SOLO: CHORUS, TRADE: VERSE}.get(kind, kind)
        return cycled(self._borrowed(source, take), bars)

    def _borrowed(self, kind: SectionKind, take: int) -> Chart:
        if kind in self.plan.typed and take == self.plan.options.take:
            return self.plan.typed[kind]
        return self._searched(kind, take)

    def _searched(self, kind: SectionKind, take: int) -> Chart:
        if (kind, take) not in self._found:
            plan = self.plan
            self._found[kind, take] = progression(
                self._goal(kind), plan.key, plan.meter, plan.style.vocabulary,
                plan.seed / kind.value / "chords", take,
            )  # fmt: skip
        return self._found[kind, take]

    def _goal(self, kind: SectionKind) -> Goal:
        plan = self.plan
        mood = defaults.theme(plan.brief, defaults.CHORUS).mood
        bars = LOOP_BARS if plan.form.bars.get(kind) == LOOP_BARS else BARS
        if kind is CHORUS:
            hook = plan.hook.statements(range(0, bars, 2 * plan.hook.bars), plan.meter)
            return Goal(mood, hook, bars=bars)
        heard = [self._searched(CHORUS, plan.options.take)]
        if kind is VERSE:
            return Goal(mood, ends_home=False, bars=bars, heard=heard)
        heard.append(self._searched(VERSE, plan.options.take))
        mood = defaults.theme(plan.brief, defaults.BRIDGE).mood
        return Goal(mood, ends_home=False, bars=bars, departs=True, heard=heard)

    def _outro(self, bars: int, take: int) -> Chart:
        """The chorus once more as far as it goes, and then the way home."""
        before = cycled(self._borrowed(CHORUS, take), bars - 2)
        last = before[-1][-1] if before else None
        return (*before, (self._last_word(last),), (self._home,))

    @cached_property
    def _home(self) -> Chord:
        key = self.plan.key
        chords = [chord for chord in self._chords if motion.degree(chord, key) == motion.TONIC]
        # The melody ends on the tonic, so a seventh would rub against it or keep it from rest.
        return min(
            chords,
            key=lambda chord: (
                not motion.is_home(chord, key),
                "7" in chord.quality.degrees,
                "b7" in chord.quality.degrees,
            ),
        )

    @cached_property
    def _chords(self) -> tuple[Chord, ...]:
        return self.plan.style.vocabulary.in_key(self.plan.key)

    def _last_word(self, last: Chord | None) -> Chord:
        key = self.plan.key
        mood = defaults.theme(self.plan.brief, defaults.OUTRO).mood

        def cost(chord: Chord) -> float:
            suits_mood = int(motion.degree(chord, key) == _LAST_WORD[mood])
            suits_mood += suits_mood and ("b3" in chord.quality.degrees) == (mood is Mood.LOSS)
            arrival = motion.move_cost(last, chord, key) * (1 + (chord == last)) if last else 0
            leaving = motion.move_cost(chord, self._home, key)
            return (
                motion.cadence_cost(chord, key)
                + motion.rarity(chord, key)
                + arrival
                + leaving * (leaving >= FORBIDDEN)
                - suits_mood
            )

        return min(self._chords, key=cost)
