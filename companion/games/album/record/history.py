"""A record replayed through the rules, with what an undo needs."""

from __future__ import annotations

from copy import copy
from typing import ClassVar, NamedTuple

from companion.games.album.record.notation import read_line
from companion.games.album.rules.dice import DiePlace, dice_due
from companion.games.album.rules.moves import Amend, Move, Polish, RecordedMove, Roll, Skip, Undo
from companion.games.album.rules.rounds import after
from companion.games.album.rules.setup import GAME, Setup
from companion.games.album.rules.state import AlbumState, CardId, Phase, Pick, PromptCard, Step
from companion.storage.records import Record
from generators.music.errors import CompanionError


class PastMove(NamedTuple):
    """A move that stands, and the album before it."""

    player: str
    move: Move
    before: AlbumState


class DealtCard(NamedTuple):
    card: PromptCard
    after: AlbumState


class History:
    _latest: ClassVar[tuple[Setup, list[str], History] | None] = None
    """The last replay. Every answer reads the record afresh, and it has seldom more than grown."""

    def __init__(self, setup: Setup) -> None:
        self.state = AlbumState.new(setup)
        self.trail: list[PastMove] = []
        self.rolls: dict[tuple[DiePlace, ...], Roll] = {}
        """Every roll that was ever made, undone or not."""
        self._before_rolls: dict[tuple[DiePlace, ...], Pick] = {}
        """The pick as it stood when each roll was first seen."""
        self.hindsight: dict[CardId, dict[Step, bool]] = {}
        """For each roll of a pick that came again: whether an undo had changed what led to it."""
        self.dealt: dict[CardId, DealtCard] = {}
        """Every card as it was made, whatever has been amended since."""
        self.length = 0
        """The lines of moves in the record, undos and undone ones included."""
        self.floor = 0
        """So many moves of the trail can no longer be undone."""

    @classmethod
    def of(cls, record: Record) -> History:
        if record.game != GAME:
            raise CompanionError(f"{record.path} holds a game of '{record.game}', not an album.")
        setup = Setup.of(record)
        history, lines = cls(setup), [line.text for line in record.moves]
        if (latest := History._latest) and latest[:2] == (setup, lines[: len(latest[1])]):
            history = latest[2]._copy()
        for line in record.moves[history.length :]:
            try:
                history.play(read_line(line.text, setup))
            except CompanionError as error:
                raise CompanionError(f"{record.path}, line {line.number}: {error}") from None
        History._latest = (setup, lines, history._copy())
        return history

    def play(self, played: RecordedMove) -> None:
        move, before = played.move, self.state
        if isinstance(move, Undo):
            if not 0 < move.moves <= len(self.trail):
                raise CompanionError("there are not so many moves to undo.")
            self.state = self.trail[-move.moves].before
            del self.trail[-move.moves :]
            self.floor = min(self.floor, len(self.trail))
            self.length += 1
            return
        self.state = after(before, played.player, move, played.day)
        self.length += 1
        self.trail.append(PastMove(played.player, move, before))
        if isinstance(move, Roll):
            self._rolled(before, move)
        if len(self.state.additions) > len(before.additions):
            self.dealt[self.state.additions[-1].id] = DealtCard(
                self.state.additions[-1], self.state
            )
        elif isinstance(move, Polish):
            self.dealt[self.state.polish[-1].id] = DealtCard(self.state.polish[-1], self.state)
        if isinstance(move, Amend):
            self.floor = len(self.trail)
        elif before.phase is Phase.ROUNDS and before.seat not in (0, self.state.seat):
            self._seal_songs()

    def has_seen(self, step: Step) -> bool:
        """Say whether the pick in progress has had this roll already, before an undo."""
        return dice_due(self.state._replace(pick=Pick(step))) in self.rolls

    def _copy(self) -> History:
        """One that can be played on without changing this one."""
        other = copy(self)
        other.trail, other.rolls, other.dealt = [*self.trail], {**self.rolls}, {**self.dealt}
        other._before_rolls = {**self._before_rolls}
        other.hindsight = {card: {**steps} for card, steps in self.hindsight.items()}
        return other

    def _rolled(self, before: AlbumState, roll: Roll) -> None:
        places, pick = dice_due(before), before.pick
        self.rolls[places] = roll
        first = self._before_rolls.setdefault(places, pick)
        if first is not pick and pick.step in (Step.TWO_DICE, Step.ONE_DIE) and not pick.rerolls:
            card = CardId(before.player, before.round, before.pick_number)
            is_other = first.faces != pick.faces if pick.faces else first.song != pick.song
            self.hindsight.setdefault(card, {})[pick.step] = is_other

    def _seal_songs(self) -> None:
        """The end of a turn shows the round's earlier directives to its player, who therefore
        may not go back and pick another song."""
        for index in reversed(range(self.floor, len(self.trail))):
            made = self.trail[index]
            if isinstance(made.move, Skip) or not made.before.pick.song:
                self.floor = index + 1
                return
