"""The bot's guess at a sheet's final score, from the sheet and the cards not yet seen."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from math import comb, exp, fsum, sqrt, tanh
from typing import NamedTuple

from companion.games.notebook import sheet as points
from companion.games.notebook.cards import FACES
from companion.games.notebook.plans import PairPlan, pair_plans, trend_plans
from companion.games.notebook.settings import LINES, EveryLine
from companion.games.notebook.sheet import BOX_COUNTS, BOXES, CHORUS, FITS, MEASURES, Sheet, score

_UNRELEASED = -1000.0  # below any released song
_PAIR = 2 * points.NOTE_POINTS[points.EIGHTH]
_FIRST_EDIT = points.NOTE_POINTS[points.WHOLE] - points.NOTE_POINTS[points.HALF]
_POPULARITY = points.POPULAR_POINTS - points.UNPOPULAR_POINTS
_TREND_LINES = [FITS[face].lines for face in FACES]


@dataclass(frozen=True)
class Weights:
    """Fitted for the best score in self-play, by benchmarks/fitting/tune_notebook_bot.py.

    So each says how a thing should weigh, not how often it happens. Odds are logarithmic.
    """

    pair_odds: float = 1.59  # of finishing the pairs, with no turn to spare
    spare_turn: float = 0.372  # adds to those odds
    spare_box: float = 1.66  # so does an empty theme box, which takes any card
    spare_measure: float = 0.225  # and an empty measure
    idle_turn: float = 0.376  # a turn spent waiting for the right card takes from them
    step: float = 1.27  # points for getting an edit or a beam done now
    box: float = 4.8  # points for keeping a theme box for an awkward deal
    late_miss: float = 7.6  # points lost for each spare turn, which may have to be a miss
    box_cover: float = 1.21  # how an empty box shrinks that loss
    measure_cover: float = 0.07  # and an empty measure
    scarcity: float = 0.293  # the risk that a line with no card to spare runs out
    scarcity_decay: float = 0.212  # and how each spare card shrinks that risk
    trend_note: float = 0.258  # the risk in each note that the trend still needs
    gap_note: float = 0.083  # and in each line that is still empty
    own_face: float = 0.399  # the share of the trend's face cards that can go to the radio
    rival_face: float = 0.135  # the share of the other face cards that must
    second_trend: float = 0.069  # what a second possible trend is worth beside the first
    turns_a_mark: float = 4.3  # how slowly the leading suit nears the preview
    turns_a_note: float = 2.95  # to write a note on the trend's lines before the preview
    turns_a_theme: float = 4.63  # to fill a box before the preview
    deadline: float = 0.318  # odds for each turn in hand before the preview
    steering: float = 0.053  # marks a turn by which a suit can be steered to the middle
    drift: float = 0.43  # marks by which suits wander apart, by the root of the turns
    unseen_suit: float = 0.271  # the share of a suit's unseen cards that shows in its row
    later_theme: float = 0.809  # how often an empty box gets the best suit


class Outlook(NamedTuple):
    """Points to expect."""

    notes: float
    trend: float
    themes: float


class Forecaster:
    """Judges the sheets that one turn's plays leave, which all have the same cards to come."""

    def __init__(self, sheet: Sheet, weights: Weights) -> None:
        self.weights = weights
        self.turns = len(sheet.unseen) // 2
        self.suits = [0] * 4
        self.supply = [0] * len(LINES)
        lines_of = sheet.settings.lines_of
        ranks = []
        for rank, suit in sheet.unseen:
            ranks.append(rank)
            self.suits[suit] += 1
            for line in lines_of[rank]:
                self.supply[line - 1] += 1
        self.faces = tuple(map(ranks.count, FACES))
        self._themes_known: dict[object, float] = {}
        self._trends_known: dict[object, float] = {}

    def value(self, sheet: Sheet) -> float:
        """The final score to expect."""
        if not self.turns:
            return score(sheet).total if sheet.released else _UNRELEASED
        return fsum(self.outlook(sheet)) + points.MISS_POINTS * sheet.misses + (sheet.preview or 0)

    def outlook(self, sheet: Sheet) -> Outlook:
        until = 0.0
        if sheet.preview is None:
            marks = sheet.settings.preview_column - max(sheet.radio)
            until = min(self.turns, marks * self.weights.turns_a_mark)
        themes, trend = (sheet.radio, sheet.themes), (sheet.lines, sheet.melodic, until)
        if themes not in self._themes_known:
            self._themes_known[themes] = self._themes(sheet, until)
        if trend not in self._trends_known:
            self._trends_known[trend] = self._trend(sheet, until)
        return Outlook(self._notes(sheet), self._trends_known[trend], self._themes_known[themes])

    def _notes(self, sheet: Sheet) -> float:
        measures, boxes = MEASURES - len(sheet.lines), len(BOXES) - len(sheet.themes)
        free = self.turns - measures - boxes
        must_cover = sheet.settings.every_line is EveryLine.RELEASE
        if free < 0 or (must_cover and len(sheet.empty_lines) > measures):
            return 2 * _UNRELEASED
        plans = pair_plans(sheet.lines, sheet.lengths)
        plan = next(plan for plan in plans if plan.steps <= free)
        value = self._plan(plan, free - plan.steps, measures, boxes)
        if must_cover:
            value += _UNRELEASED * fsum(self._runs_out(line, 1) for line in sheet.empty_lines)
        return value

    def _plan(self, plan: PairPlan, spare: int, measures: int, boxes: int) -> float:
        w = self.weights
        spoilt = min(plan.wholes, max(0, spare - plan.halves + 1) // 2)
        value = plan.points - _FIRST_EDIT * spoilt - w.step * plan.steps + w.box * boxes
        value -= w.late_miss * spare * exp(-w.box_cover * boxes - w.measure_cover * measures)
        if not plan.steps:
            return value
        room = w.spare_turn * spare + w.spare_box * boxes + w.spare_measure * measures
        chance = _chance(w.pair_odds + room - w.idle_turn * plan.waiting)
        for line, steps in enumerate(plan.demand, 1):
            if steps:
                chance *= 1 - self._runs_out(line, steps)
        return value - _PAIR * (1 - chance)

    def _runs_out(self, line: int, needed: int) -> float:
        return self._risk(self.supply[line - 1] - needed)

    def _risk(self, spare_cards: int) -> float:
        w = self.weights
        return 1.0 if spare_cards < 0 else w.scarcity * w.scarcity_decay**spare_cards

    def _trend(self, sheet: Sheet, until: float) -> float:
        """`until` is the turns to the preview, or 0 once it is past."""
        w = self.weights
        plans = trend_plans(sheet.lines, sheet.settings.every_line is not EveryLine.NEVER)
        values = []
        for row, (short, gaps, spare) in enumerate(plans):
            value = 0.0
            if spare >= 0:
                chance = (1 - w.trend_note) ** short
                if short:
                    cards = sum(self.supply[line - 1] for line in _TREND_LINES[row])
                    chance *= 1 - self._risk(cards - short)
                for line in gaps:
                    chance *= (1 - w.gap_note) * (1 - self._runs_out(line, 1))
                leads = _leads(row, sheet.melodic, self.faces, w.own_face, w.rival_face)
                value += points.TREND_POINTS * chance * leads
            if until and short <= MEASURES - len(sheet.lines):
                pace = w.turns_a_note * 2 / len(_TREND_LINES[row])
                chance = _chance(w.deadline * (until - pace * short)) if short else 1
                part = round(until / self.turns * 5 + 0.4) / 5  # in fifths, so that answers recur
                own, rival = w.own_face * part, w.rival_face * part
                leads = _leads(row, sheet.melodic, self.faces, own, rival)
                value += points.PREVIEW_POINTS * chance * leads
            values.append(value)
        values.sort()
        return values[-1] + w.second_trend * values[-2]

    def _themes(self, sheet: Sheet, until: float) -> float:
        w, themes = self.weights, sheet.themes
        popular = self._popularity(sheet.radio, self.turns)
        boxes = w.later_theme * max(popular) * sum(BOX_COUNTS[len(themes) :])
        for suit, count in zip(themes, BOX_COUNTS, strict=False):
            boxes += popular[suit] * count
        value = points.UNPOPULAR_POINTS * sum(BOX_COUNTS) + _POPULARITY * boxes
        if not until:
            return value
        popular = self._popularity(sheet.radio, until)
        if len(themes) > CHORUS:
            return value + points.PREVIEW_POINTS * popular[themes[CHORUS]]
        in_time = _chance(w.deadline * (until - w.turns_a_theme * (CHORUS + 1 - len(themes))))
        return value + points.PREVIEW_POINTS * in_time * w.later_theme * max(popular)

    def _popularity(self, radio: tuple[int, ...], turns: float) -> list[float]:
        """For each suit, the chance that it is neither top nor bottom in so many turns."""
        w = self.weights
        share = w.unseen_suit * turns / self.turns
        rows = [marks + share * cards for marks, cards in zip(radio, self.suits, strict=True)]
        lowest, low, high, highest = sorted(rows)
        margin, spread = w.steering * turns - 0.5, w.drift * sqrt(turns)
        return [
            _chance(((high if row == highest else highest) - row + margin) / spread)
            * _chance((row - (low if row == lowest else lowest) + margin) / spread)
            for row in rows
        ]


def _chance(odds: float) -> float:
    return 0.5 + 0.5 * tanh(odds / 2)


@lru_cache(50_000)
def _leads(
    row: int, marks: tuple[int, ...], unseen: tuple[int, ...], own: float, rival: float
) -> float:
    """The chance that a melodic row leads alone, if unseen face cards mark at these rates."""
    total = 0.0
    for gained, chance in enumerate(_binomial(unseen[row], own)):
        for other in range(len(marks)):
            if other != row:
                behind = max(0, marks[row] + gained - marks[other])
                chance *= fsum(_binomial(unseen[other], rival)[:behind])
        total += chance
    return total


@lru_cache(1000)
def _binomial(cards: int, rate: float) -> list[float]:
    return [comb(cards, n) * rate**n * (1 - rate) ** (cards - n) for n in range(cards + 1)]
