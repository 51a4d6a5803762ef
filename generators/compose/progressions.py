"""The chords of each kind of section."""

from generators.compose import defaults
from generators.compose.hook import sits_on
from generators.compose.lead.lines import HOOK, lines_of
from generators.compose.plan import Plan, bars_a_measure
from generators.harmony import motion
from generators.harmony.colour import families, resolved_chart
from generators.harmony.fit import FORBIDDEN
from generators.harmony.progression import LOOP_BARS, Goal, Purpose, progression
from generators.harmony.under_melody import chart_under
from generators.music.chart import Chart, chord_changes, cycled, transposed
from generators.music.chords import Chord
from generators.music.score import SectionKind
from generators.music.song import Melody, Mood, SongSection
from generators.seeds import Dice

# The root, in semitones above the tonic, from which each mood likes to come home at the very end.
_LAST_WORD = {Mood.LOVE: 5, Mood.GOOD_TIMES: 7, Mood.DEFIANCE: 10, Mood.LOSS: 5}
_BORROWS = {SectionKind.TRADE: SectionKind.VERSE}
"""Any other kind that has no chords of its own plays the chorus's."""
_OWN_CHORDS = (SectionKind.VERSE, SectionKind.PRE_CHORUS, SectionKind.CHORUS, SectionKind.BRIDGE)


class Changes:
    """Sections borrow the composer's own chords, so an edit or a take changes one alone."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._found: dict[tuple[SectionKind, int, int], Chart] = {}

    def of(self, kind: SectionKind, bars: int, lead_in: int = 0) -> Chart:
        """The chart of a section whose melody is the composer's, and starts in bar `lead_in`."""
        plan, take = self.plan, self.plan.song.take_of(kind)
        if kind in _OWN_CHORDS:
            return self._drawn(kind, bars, take)
        source = _BORROWS.get(kind, SectionKind.CHORUS)
        borrowed = self._drawn(source, plan.usual_form.bars[source], take)
        if kind is SectionKind.TRADE and len(borrowed) == plan.style.vocabulary.bars > bars:
            borrowed = borrowed[-bars:]  # the end of a blues is where its changes are
        chart = (*borrowed[:lead_in], *cycled(borrowed, bars - lead_in))
        if kind is SectionKind.OUTRO:
            chart = self._ended(chart)
        hook = [note.later(lead_in * plan.song.meter.ticks()) for note in plan.hook.notes]
        return resolved_chart(chart, plan.song.meter, hook, plan.key, plan.style.vocabulary)

    def under(self, section: SongSection, given: Melody) -> Chart:
        """A chart that carries the writer's melody, and goes on from where that stops."""
        plan, kind = self.plan, section.kind
        seed, take = plan.seed / kind.value / "chords", plan.song.take_of(kind)
        meters = section.meters[: given.bars]
        chart = chart_under(given.notes, plan.key, meters, plan.style.vocabulary, seed, take)
        if given.bars % LOOP_BARS == 0 and kind is not SectionKind.OUTRO:
            return cycled(chart, section.bars)
        return (
            chart
            if given.bars >= section.bars
            else (*chart, *self.of(kind, section.bars)[given.bars :])
        )

    def _drawn(self, kind: SectionKind, bars: int, take: int) -> Chart:
        if (kind, bars, take) not in self._found:
            plan, goal = self.plan, self._goal(kind, bars, take)
            seed = plan.seed / kind.value / take / "chords"
            meters = [plan.song.meter] * bars
            chart = self._idiom(goal, bars, Dice(seed / "idiom"))
            chart = chart or progression(goal, plan.key, meters, plan.style.vocabulary, seed)
            self._found[kind, bars, take] = chart
        return self._found[kind, bars, take]

    def _goal(self, kind: SectionKind, bars: int, take: int) -> Goal:
        plan = self.plan
        if kind is SectionKind.VERSE:
            return Goal(Purpose.VERSE, mood=defaults.theme(plan.brief, defaults.CHORUS).mood)
        verse = SectionKind.VERSE
        heard = [self._drawn(verse, plan.usual_form.bars[verse], plan.song.take)]
        if kind is SectionKind.CHORUS:
            lines = lines_of(plan, kind, bars, take)
            starts = [line.bar * plan.song.meter.ticks() for line in lines if line.letter == HOOK]
            hook = [note.later(start) for start in starts for note in plan.hook.notes]
            mood = defaults.theme(plan.brief, defaults.CHORUS).mood
            return Goal(Purpose.CHORUS, hook, mood, heard)
        if kind is SectionKind.PRE_CHORUS:
            return Goal(Purpose.BRIDGE, heard=heard, moves_on=True)
        mood = defaults.theme(plan.brief, defaults.BRIDGE).mood
        return Goal(Purpose.BRIDGE, mood=mood, heard=heard, moves_on=True)

    def _idiom(self, goal: Goal, bars: int, dice: Dice) -> Chart | None:
        """One of the style's own progressions, as often as it plays them and if one will do."""
        plan, vocabulary = self.plan, self.plan.style.vocabulary
        if not dice.chance(vocabulary.idiom):
            return None
        weights = {}
        for written in vocabulary.progressions.get(plan.key.mode, ()):
            own = transposed(written, plan.key.tonic.fifths)
            if bars_a_measure(plan.song.meter) > 1 and not vocabulary.bars:
                own = tuple((bar[half * len(bar) // 2],) for bar in own for half in (0, 1))
            chart, first, last = cycled(own, bars), own[0][0], own[-1][-1]
            at_home = first and first.root == plan.key.tonic
            if goal.purpose is Purpose.BRIDGE:
                weight = float(not at_home and not (last and last.root == plan.key.tonic))
            else:
                weight = 1.0 if at_home else 0.3 if goal.purpose is Purpose.CHORUS else 0.1
                weight *= 1 if not vocabulary.bars or len(own) == bars else 0.001
            changes = chord_changes(chart, [plan.song.meter] * bars)
            stated = goal.melody[: len(plan.hook.notes)] if vocabulary.bars else goal.melody
            weight *= sits_on(stated, changes, plan.key)
            if any(chart[:4] == heard[:4] for heard in goal.heard):
                weight *= 0.2 if vocabulary.bars else 0
            if weight and bars % len(own) == 0:
                weights[chart] = weight
        return dice.draw(weights) if weights else None

    def _ended(self, chart: Chart) -> Chart:
        """With the way home in its last two bars."""
        before = chart[:-2]
        way = (self._last_word(before[-1][-1] if before else None),), (self._home(),)
        return (*before, *way)[-len(chart) :]

    def _home(self) -> Chord:
        plan = self.plan
        # The melody ends on the tonic, so a seventh would rub against it or keep it from rest.
        return min(
            families(plan.style.vocabulary, plan.key)[0],
            key=lambda chord: (
                bool(chord.slash) or motion.is_suspended(chord),
                "7" in chord.quality.degrees,
                "b7" in chord.quality.degrees,
            ),
        )

    def _last_word(self, last: Chord | None) -> Chord:
        key, home = self.plan.key, self._home()
        mood = defaults.theme(self.plan.brief, defaults.OUTRO).mood

        def cost(chord: Chord) -> float:
            suits_mood = int(motion.degree(chord, key) == _LAST_WORD[mood])
            suits_mood += suits_mood and chord.quality.has_minor_third == (mood is Mood.LOSS)
            arrival = min(3, motion.move_cost(last, chord, key)) + (chord == last) if last else 0
            leaving = motion.move_cost(chord, home, key)
            return (
                motion.cadence_cost(chord, key)
                + motion.rarity(chord, key)
                + arrival
                + leaving * (leaving >= FORBIDDEN)
                - suits_mood
            )

        return min(self.plan.style.vocabulary.in_key(key), key=cost)
