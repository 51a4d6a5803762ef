"""Bots that play an album to its track list, by the same moves and entries as a band."""

from collections import Counter
from collections.abc import Sequence
from itertools import permutations
from typing import TypeVar

from companion.games.album import moves as m
from companion.games.album.album import Album
from companion.games.album.cards import open_cards
from companion.games.album.costs import ways_to_pay
from companion.games.album.dice import choices, ways_to_shift
from companion.games.album.entries import Choice, Delivery
from companion.games.album.rules import takes_choices
from companion.games.album.state import DEMO, Phase, State, Step
from companion.games.album.table import CHOOSE, Column
from companion.games.album.turn import forced_move
from companion.games.album.vote import MOST_TO_A_SONG, POINTS, ballot_of
from companion.games.chance import Chance

T = TypeVar("T")

_ONE_IN_TO_MEDDLE = 12
_ONE_IN_TO_SHIFT = 6
"""So that five bonus points last for much of the album."""


def legal_moves(state: State) -> list[m.Move]:
    """What the turn's owner may decide now. Skips and amendments aside."""
    pick = state.pick
    if state.phase is Phase.POLISH:
        return [*map(m.Polish, state.legal_songs()), m.Skip(state.player)]
    match pick.step:
        case Step.SONG if state.has_turns:
            return [*map(m.PickSong, state.legal_songs())]
        case Step.PLACE:
            return [m.Place(*columns) for columns in permutations(Column, 2)]
        case Step.SHIFT:
            ways = ways_to_shift(state)
            shifts = (m.Shift(c, n, pay) for pay in ways for c in pick.columns for n in (1, -1))
            return [m.Keep(), *shifts]
        case Step.CHOOSE:
            return [*map(m.Choose, choices(pick))]
        case Step.ALTER:
            may_reroll = pick.faces[Column.INSTRUMENT] != CHOOSE
            return [m.Alter(DEMO), m.Reroll()] if may_reroll else [m.Alter(DEMO)]
    return []


def play_out(album: Album) -> None:
    """The same album and seed always end the same way."""
    bots = _Bots(album)
    while album.state.has_turns:
        bots.meddle()
        album.play(album.state.player, forced_move(album, at_table=False) or bots.decide())
    for player in album.setup.players:
        for card in open_cards(album, player):
            album.enter(player, Delivery(card.id, card.picked_song))
    for player in album.waiting_for:
        album.enter(player, ballot_of(album.state, player, bots.points(player)))


class _Bots:
    def __init__(self, album: Album) -> None:
        self.album = album
        self.chance = Chance(album.setup.seed)

    def one_of(self, options: Sequence[T], *why: str | int) -> T:
        place = ("bot", len(self.album.history.trail), *why)
        return options[self.chance.roll(len(options), *place) - 1]

    def meddle(self) -> None:
        state = self.album.state
        if takes_choices(state) and not self.one_of(range(_ONE_IN_TO_MEDDLE), "meddle"):
            mover = self.one_of([p for p in state.setup.players if p != state.player], "mover")
            if ways := ways_to_pay(state, mover, shift=False):
                song, pay = self.one_of(state.legal_songs(), "song"), self.one_of(ways, "pay")
                self.album.enter(mover, Choice(state.player, song, pay))

    def decide(self) -> m.Move:
        state = self.album.state
        if state.pick.step is Step.SHIFT and self.one_of(range(_ONE_IN_TO_SHIFT), "shift"):
            return m.Keep()
        return self.one_of(legal_moves(state), "move")

    def points(self, player: str) -> Counter[int]:
        """A song is likelier to get a point the more work has gone into it."""
        state = self.album.state
        points: Counter[int] = Counter()
        for point in range(POINTS + state.bonus[player]):
            if songs := [song for song in state.counts.elements() if points[song] < MOST_TO_A_SONG]:
                points[self.one_of(songs, "vote", player, point)] += 1
        return points
