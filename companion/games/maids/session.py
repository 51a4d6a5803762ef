"""Meter Maids in play: who plays by themselves, and what each player may see and do."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from companion.games.chance import REAL_DECK, seed_of, seeded
from companion.games.maids import advice
from companion.games.maids.bot import best_action
from companion.games.maids.cards import REPEAT, read_card, unspoken, words_of
from companion.games.maids.corrections import corrected
from companion.games.maids.game import NAME, Maids, SeatedMove, load, next_deal
from companion.games.maids.moves import MYSTERY, Draw, End, MaidsDeal, Organize
from companion.games.maids.notation import drawn_words, named_seat, read_draw, read_move
from companion.games.maids.settings import (
    SETTING_HEADERS,
    Hands,
    MaidsSettings,
    Plays,
    with_settings,
)
from companion.games.maids.view import MaidsView, view_of
from companion.games.record_session import RecordSession
from companion.games.session import Choice, Hint, IllegalMoveError, Outcome
from companion.storage.records import Record
from generators.music.errors import CompanionError

COUNT_FOR_YOURSELF = "In this game the plays are not listed: count the beats for yourself."


class MaidsSession(RecordSession[Maids]):
    def __init__(self, record: Record, auto: bool = False, open_hands: bool = False) -> None:
        """With `auto` the bot plays every seat. With `open_hands` every view holds every hand."""
        self.auto, self._open_hands = auto, open_hands
        super().__init__(record)

    @property
    def open_hands(self) -> bool:
        return self._open_hands or self.game.state.settings.hands is Hands.OPEN

    @property
    def hides_plays(self) -> bool:
        """The players do the counting, so no choice and no hint names a play."""
        return self.game.state.settings.plays is Plays.HIDDEN

    @property
    def waiting_for(self) -> tuple[str, ...]:
        """Name who can move now. With real cards, anyone may be next."""
        state = self.game.state
        if state.finished:
            return ()
        return state.settings.players if state.real else (state.settings.players[state.seat],)

    @property
    def turn(self) -> int:
        """A number for the turn in hand, which stays the same until another person has moved."""
        seat = self.game.state.seat
        return max((at + 1 for at, made in self._by_people() if made.seat != seat), default=0)

    @property
    def last_mover(self) -> str | None:
        """The person whose move an undo would take back."""
        moves = self._by_people()
        return self.game.state.settings.players[moves[-1][1].seat] if moves else None

    def view(self, player: str | None = None) -> MaidsView:
        """Return the table, this player's hand, and the news since they last moved.

        The table's news is that of the player in turn.
        """
        state = self.game.state
        own = [] if player is None else [self._seat(player)]
        seen = range(len(state.hands)) if self.open_hands else own
        view = view_of(self.game.record.title, state, seen)
        unseen = self._made_since(own[0] if own else state.seat)
        has_new_play = any(isinstance(move, Organize) for _, move in unseen)
        news = tuple(advice.news(unseen, state.table))
        return replace(view, news=news, has_new_play=has_new_play)

    def choices(self, player: str | None) -> list[Choice]:
        """List the draws, which have no points, and then the hand's plays, the best first."""
        state = self.game.state
        if player is None or self._seat(player) != state.seat or state.real or state.finished:
            return []
        actions = state.sight.legal_actions()
        draws = [Choice(str(a), advice.draw_label(a)) for a in actions if isinstance(a, Draw)]
        if self.hides_plays:
            return draws
        return draws + self._plays(state.seat, [a for a in actions if not isinstance(a, Draw)])

    def choices_with(self, cards: str) -> list[Choice]:
        """List what some real cards could do. After a name, Bars and replacing are counted in."""
        if self.hides_plays:
            raise CompanionError(COUNT_FOR_YOURSELF)
        table = self.game.state.table
        seat, words = named_seat(words_of(cards), table.settings.players)
        if not words:
            raise self._no_cards_named()
        hand = tuple(read_card(word).held for word in unspoken(words))
        seat = len(table.settings.players) if seat is None else seat
        return [] if table.all_claimed else self._plays(seat, list(table.plays(seat, hand)))

    def hint(self, player: str | None = None) -> Hint:
        """Return the choice that the bot would make for the player in turn, and why."""
        state = self.game.state
        if state.real:
            raise self._no_cards_named()
        self._check_turn(player)
        action = best_action(state.sight)
        if self.hides_plays:
            if isinstance(action, Draw):
                return Hint(str(action), "A draw looks best.")
            return Hint("", "There is a play in your hand. Count the beats, or look for thirds.")
        return Hint(str(action), advice.reasons(state.sight, action))

    def play(self, move: str, revision: str, player: str | None = None) -> Outcome:
        """Play and save a move as it would be typed. The news warns of an unlikely real card."""
        return self._warning_of_cards(partial(super().play, move, revision, player))

    def correct(self, index: int, move: str | None, revision: str) -> Outcome:
        """With real cards, put another move in place of the one at `index`, or with None none."""
        return self._warning_of_cards(
            lambda: self._change(revision, lambda: corrected(self.game, index, move))
        )

    def put_back(self, index: int, move: str, revision: str) -> Outcome:
        """With real cards, put a move that was struck out back at its `index`."""
        return self._change(revision, lambda: corrected(self.game, index, move, is_added=True))

    def next_game(self, path: Path) -> Record:
        """Return a new game with these players and settings, and nothing of this deal or song."""
        record = self.game.record
        settings = {name: text for name in SETTING_HEADERS if (text := record.header(name))}
        return new_game(path, settings, self.game.state.real)

    def set_up(self, typed: Mapping[str, str], revision: str) -> Outcome:
        """Change settings, by their headers."""
        return self._change(revision, lambda: with_settings(self.game.record, typed))

    def _warning_of_cards(self, change: Callable[[], Outcome]) -> Outcome:
        known = advice.unlikely_cards(self.game.state.table)
        outcome = change()
        warnings = advice.unlikely_cards(self.game.state.table)
        return replace(outcome, news=tuple(each for each in warnings if each not in known))

    def _no_cards_named(self) -> CompanionError:
        name = self.game.state.settings.players[0]
        return CompanionError(f"Name the cards in the hand, as in 'hint {name} qA hB rest'.")

    def _plays(self, seat: int, plays: list[Organize]) -> list[Choice]:
        table = self.game.state.table
        return [
            Choice(str(play), advice.play_label(play), table.points_for(seat, play))
            for play in advice.menu(table, seat, plays)
        ]

    def _by_people(self) -> list[tuple[int, SeatedMove]]:
        """List the moves that people made, each with its place among all the moves."""
        state = self.game.state
        return [
            (at, made)
            for at, made in enumerate(self.game.history)
            if state.real
            or not (isinstance(made.move, MaidsDeal) or state.settings.is_bot(made.seat))
        ]

    def _made_since(self, seat: int) -> tuple[SeatedMove, ...]:
        state, history = self.game.state, self.game.history
        if state.finished:
            return ()
        own = (count for count, made in enumerate(history, 1) if made.seat == seat)
        return history[-1 if state.real else max(own, default=0) :]

    def _seat(self, player: str) -> int:
        players = self.game.state.settings.players
        if player not in players:
            raise CompanionError(f"{player} is not playing. The players are {', '.join(players)}.")
        return players.index(player)

    def _check_turn(self, player: str | None) -> None:
        state = self.game.state
        if state.finished:
            raise IllegalMoveError("the game is over, so no move can follow.")
        if player is not None and self._seat(player) != state.seat and not state.real:
            raise IllegalMoveError(f"the next to play is {state.settings.players[state.seat]}.")

    def _replay_and_deal(self, record: Record) -> Maids:
        return replay_and_deal(record, self.auto)

    def _with_move(self, move: str, player: str | None) -> Record:
        self._check_turn(player)
        state, words = self.game.state, words_of(move)
        is_lone_repeat = words == ["repeat"] and REPEAT not in state.mess.uncovered.values()
        if not (state.real or is_lone_repeat) and (picks := drawn_words(unspoken(words))):
            return self._drawn(picks).record
        is_unnamed = named_seat(words, state.settings.players)[0] is None
        seat, read = read_move(f"{player} {move}" if player and is_unnamed else move, state)
        if player is not None and isinstance(read, End) and state.real:
            raise IllegalMoveError("whoever keeps the score ends the game.")
        if player is not None and seat != self._seat(player):
            raise IllegalMoveError(f"you are {player}, and can make only your own moves.")
        return self.game.then(seat, read).record

    def _drawn(self, picks: list[str]) -> Maids:
        game, seat = self.game, self.game.state.seat
        if len(picks) > 1 and game.state.drawing:
            raise CompanionError("You have drawn one card already. Draw one more.")
        for pick in picks:
            if not game.finished:
                game = game.then(seat, read_draw([pick], game.state))
        return game

    def _without_last_move(self, player: str | None) -> Record:
        """Take back a person's last move. A named player may undo only their own."""
        by_people = self._by_people()
        if not by_people:
            raise CompanionError("There is nothing to undo.")
        count, (seat, move) = by_people[-1]
        if player is not None:
            if isinstance(move, End):
                raise CompanionError("Whoever keeps the score ended the game, and can undo that.")
            if seat != self._seat(player):
                name = self.last_mover
                raise CompanionError(f"The last move was {name}'s, so it is not yours to undo.")
        if isinstance(move, Draw) and move.place == MYSTERY:
            raise CompanionError("That Mystery card has been seen, so it cannot go back.")
        return self.game.record.cut_to(count)

    def _public_moves(self) -> Iterable[str]:
        made = (
            f"{seat} {move}" for seat, move in self.game.history if not isinstance(move, MaidsDeal)
        )
        return (*made, *map(str, self.game.state.mess.uncovered.values()))


def new_game(path: Path, settings: Mapping[str, str], is_real: bool) -> Record:
    """Return the unsaved record of a game with these settings, by header."""
    players = settings.get("players") or ", ".join(MaidsSettings.players)
    record = with_settings(Record.new(path, NAME).with_header("players", players), settings)
    return record.with_header("deck", REAL_DECK) if is_real else seeded(record)


def replay_and_deal(record: Record, auto: bool = False) -> Maids:
    """Replay a record, deal, and let the bots play until a person is in turn. Nothing is saved."""
    game = load(record)
    while not (state := game.state).finished and not state.real:
        if state.undealt:
            game = game.then(0, next_deal(state, seed_of(record) or 0))
        elif auto or state.settings.is_bot(state.seat):
            game = game.then(state.seat, best_action(state.sight))
        else:
            break
    return game
