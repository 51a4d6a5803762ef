"""Meter Maids at the prompt: who plays by themselves, and what a player's words do."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial

from rich.console import Group, RenderableType
from rich.text import Text

from companion import terminal
from companion.games.chance import seed_of
from companion.games.maids import advice
from companion.games.maids.bot import best_action
from companion.games.maids.cards import as_card, read_card
from companion.games.maids.game import Maids, load, next_deal
from companion.games.maids.moves import MYSTERY, Deal, Draw, Organize
from companion.games.maids.notation import named_seat, read_draw, read_move
from companion.games.maids.words import words_of
from companion.storage.records import Record
from companion.terminal.maids import hearing
from companion.terminal.maids.view import cards_in_rows, game_view, tidy
from companion.terminal.prompt_loop import Secret
from companion.wording import counted
from generators.music.errors import CompanionError

_PLAYS_SHOWN = 6


@dataclass(frozen=True)
class MaidsTurn:
    game: Maids
    open_hands: bool = False

    @classmethod
    def of(cls, record: Record, auto: bool = False, open_hands: bool = False) -> MaidsTurn:
        game = load(record)
        while not (state := game.state).finished and not state.real:
            if state.undealt:
                game = game.then(0, next_deal(state, seed_of(record) or 0))
            elif auto or state.settings.is_bot(state.seat):
                game = game.then(state.seat, best_action(state.sight))
            else:
                break
        return cls(game, open_hands)

    @property
    def record(self) -> Record:
        return self.game.record

    @property
    def prompt(self) -> str | None:
        state = self.game.state
        if state.finished:
            return None
        if state.real and state.table.all_claimed:
            return f"Count the hands, like 'end{' 2' * len(state.hands)}': "
        if state.real:
            return "A name and a claim (or end, listen, undo, help, quit): "
        name = state.settings.players[state.seat]
        if state.drawing:
            return f"{name}, draw a second card (or hint, undo, help, quit): "
        asked = "draw or play" if self.plays else "draw"
        return f"{name}, {asked} (or hint, listen, undo, help, quit): "

    @property
    def commands(self) -> Mapping[str, Callable[[], None]]:
        listening = {word: partial(hearing.hear, self.game, [word]) for word in hearing.WORDS}
        return {**listening, "more": self._list_every_play}

    @cached_property
    def plays(self) -> dict[int, Organize]:
        """What the hand can do, numbered on from the places of the Mess."""
        state = self.game.state
        plays = [play for play in state.sight.legal_actions() if not isinstance(play, Draw)]
        return dict(enumerate(advice.menu(state.table, state.seat, plays), state.mess.places.stop))

    def view(self) -> RenderableType:
        news = (Text(line, "italic") for line in self._news())
        return Group(game_view(self.game, self.open_hands), *news)

    def secret(self) -> Secret | None:
        state = self.game.state
        if state.real or state.finished:
            return None
        people = sum(not state.settings.is_bot(seat) for seat in range(len(state.hands)))
        rows = [Text(), *cards_in_rows("Your hand ", state.hands[state.seat])]
        rows += self._play_rows(_PLAYS_SHOWN)
        if (hidden := len(self.plays) - _PLAYS_SHOWN) > 0:
            rows.append(Text(f"{'':11}and {hidden} more: type more", "dim"))
        elif not self.plays and not state.drawing:
            rows.append(
                Text(f"{'':11}Nothing to claim yet. Draw by number, or m for Mystery.", "dim")
            )
        guarded = people > 1 and not self.open_hands
        owner = state.settings.players[state.seat] if guarded else None
        return Secret(tidy(rows), owner, hearing.WORDS)

    def help(self) -> RenderableType:
        return Text(advice.help_text(self.game.state.settings, self.game.state.real))

    def hint(self) -> RenderableType:
        state = self.game.state
        if state.real:
            name = state.settings.players[0]
            raise CompanionError(f"Name the cards in the hand, as in 'hint {name} qA hB rest'.")
        action = best_action(state.sight)
        if isinstance(action, Draw):
            number = "m" if action.place == MYSTERY else str(action.place)
        else:
            number = next(str(n) for n, play in self.plays.items() if play == action)
        reasons = advice.reasons(state.sight, action)
        return Text.assemble((f"Try {number}: {action}.", "bold"), " ", reasons)

    def play(self, typed: str) -> Record | None:
        state, words = self.game.state, words_of(typed)
        if hearing.is_asked_for(words):
            hearing.hear(self.game, words)
            return None
        if words[:1] == ["hint"]:
            terminal.show(self._hint_for(words[1:]) if state.real else self.hint())
            return None
        if len(words) == 1 and (play := {str(n): p for n, p in self.plays.items()}.get(words[0])):
            return self.game.then(state.seat, play).record
        if not state.real and (picks := _picks(words)):
            return self._drawn(picks).record
        return self.game.then(*read_move(typed, state)).record

    def undo(self) -> Record:
        """Take back the last move that a person made, and what the bots have done since."""
        state = self.game.state
        typed = [
            count
            for count, (seat, move) in enumerate(self.game.history)
            if state.real or not (isinstance(move, Deal) or state.settings.is_bot(seat))
        ]
        if not typed:
            raise CompanionError("There is nothing to undo.")
        return self.record.cut_to(typed[-1])

    def _news(self) -> list[str]:
        """What has happened since the player in turn last moved."""
        state, history = self.game.state, self.game.history
        if state.finished:
            return []
        if state.real and not history:
            first = state.settings.players[0]
            return [f"Type each claim as it is made, such as '{first} 4/4 qA eBC qD rq'."]
        own = (count for count, made in enumerate(history, 1) if made.seat == state.seat)
        since = len(history) - 1 if state.real else max(own, default=0)
        return advice.news(history[since:], state.table)

    def _drawn(self, picks: list[str]) -> Maids:
        game, seat = self.game, self.game.state.seat
        if len(picks) > 1 and game.state.drawing:
            raise CompanionError("You have drawn one card already. Draw one more.")
        for pick in picks:
            if not game.finished:
                game = game.then(seat, read_draw([pick], game.state))
        return game

    def _play_rows(self, most: int | None = None) -> list[Text]:
        table, seat = self.game.state.table, self.game.state.seat
        return [
            Text.assemble(
                (f"{number:>10}", "bold cyan"),
                f" {play!s:<44}",
                (f" {counted(table.points_for(seat, play), 'point')}", "dim"),
            )
            for number, play in list(self.plays.items())[:most]
        ]

    def _list_every_play(self) -> None:
        if self.game.state.real:
            self.hint()
        terminal.show(tidy(self._play_rows() or [Text("There is nothing to claim now. Draw.")]))

    def _hint_for(self, words: list[str]) -> RenderableType:
        """What some real cards could do. With a name, Bars and replacing are counted in."""
        table = self.game.state.table
        seat, words = named_seat(words, table.settings.players)
        if not words:
            return self.hint()
        hand = tuple(read_card(word).held for word in words)
        seat = len(table.settings.players) if seat is None else seat
        plays = [] if table.all_claimed else advice.menu(table, seat, list(table.plays(seat, hand)))
        rows = [
            Text(f"  {play!s:<44} {counted(table.points_for(seat, play), 'point')}")
            for play in plays[:_PLAYS_SHOWN]
        ]
        return tidy(rows or [Text("Those cards can claim nothing yet.")])


def _picks(words: list[str]) -> list[str]:
    """One or two cards to draw, if the words are that: `3`, `3 m`, `draw qA hB`."""
    said = words[:1] == ["draw"]
    picks = [word for word in words[said:] if word != "and"]
    plain = [pick.isdecimal() or pick in ("m", "mystery") for pick in picks]
    cards = [bool(as_card(pick)) and (said or len(picks) == 1) for pick in picks]
    fits = len(picks) <= 2 and all(map(max, plain, cards))
    return picks if fits else []
