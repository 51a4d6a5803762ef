"""Telling the turn's owner what has just happened, above all what they did not do themselves."""

from dataclasses import dataclass
from typing import Literal

from companion.games.album.album import Album
from companion.games.album.record.history import PastMove
from companion.games.album.rules import moves as m
from companion.games.album.rules.costs import MAGIC_POINTS
from companion.games.album.rules.directives import TWO_EFFECTS, Column, name
from companion.games.album.rules.rounds import random_song
from companion.games.album.rules.state import (
    PICKS_A_TURN,
    AlbumState,
    CardId,
    Phase,
    PromptCard,
    Step,
)
from companion.wording import counted, listed


@dataclass(frozen=True)
class NewsItem:
    """A pick's heading, a move in words, a new card, or what follows from that card."""

    kind: Literal["heading", "move", "card", "consequence"]
    text: str
    card: CardId | None = None


def heading(state: AlbumState) -> str:
    """Name the round, the player and the pick."""
    if state.phase is Phase.POLISH:
        return f"The polish round: {state.player}"
    magic = " (magic phase)" if state.is_magic else ""
    return (
        f"Round {state.round}{magic}: {state.player}, pick {state.pick_number} of "
        f"{PICKS_A_TURN}, with {counted(state.bonus[state.player], 'bonus point')}"
    )


def recap(album: Album, index: int, player: str) -> list[NewsItem]:
    """Tell the story from the start of the pick in which this place in the trail lies."""
    trail = album.history.trail
    state = trail[index].before if index < len(trail) else album.state
    if not state.has_turns or state.player != player:
        return []
    while (
        index and state.phase is Phase.ROUNDS and _place(trail[index - 1].before) == _place(state)
    ):
        index -= 1
    return [NewsItem("heading", heading(state)), *story(album, index, player)]


def story(album: Album, start: int, player: str) -> list[NewsItem]:
    """Tell the player's moves from the place `start` in the trail on, with their cards."""
    trail, events = album.history.trail[start:], []
    afters = [*(made.before for made in trail[1:]), album.state]
    for made, after in zip(trail, afters, strict=False):
        if made.player != player or isinstance(made.move, m.Amend):
            continue
        if line := _told(album, made, after):
            events.append(NewsItem("move", line))
        for card in after.cards[len(made.before.cards) :]:
            title = album.song(card.song).title
            events.append(NewsItem("card", f"Card {card.id}: {title}", card.id))
            events += [NewsItem("consequence", line) for line in _consequences(album, card, after)]
        if after.has_turns and after.player == player and _place(after) != _place(made.before):
            events.append(NewsItem("heading", heading(after)))
    return events


def _place(state: AlbumState) -> tuple[Phase, int, int, int]:
    return state.phase, state.round, state.seat, state.pick_number


def _told(album: Album, made: PastMove, after: AlbumState) -> str:
    match made.move:
        case m.PickSong(song):
            return f"The song is {album.song(song).title}."
        case m.DutySong(song):
            roller = listed(list(dict.fromkeys(card.player for card in after.pick.answers)))
            title = album.song(song).title
            return f"{roller} rolled doubles on {title}, so you must pick it, double blind."
        case m.ChosenSong(song, by, pay, _):
            gain = f" You gain {MAGIC_POINTS} bonus points." if pay is m.Pay.MAGIC else ""
            title = album.song(song).title
            return f"{by} has used a {pay.value} move to choose for you: {title}.{gain}"
        case m.Lapsed():
            return "A song that was put in for you can no longer be played, so it costs nobody."
        case m.Roll(dice):
            return _rolled(album, made.before, after, dice)
        case m.Shift(column, _, pay):
            now = column.meaning(after.pick.faces[column])
            return f"A {pay.value} move: {column.name} is now {now}."
    return ""


def _rolled(album: Album, before: AlbumState, after: AlbumState, dice: tuple[int, ...]) -> str:
    pick, shown = before.pick, " and ".join(map(str, dice))
    if pick.step is Step.RANDOM_SONG:
        song = album.song(random_song(dice)).title if after.pick.song else "no song that is open"
        return f"You owe a random pick for a hidden move. The dice, {shown}, name {song}."
    if pick.step is Step.TWO_DICE:
        return f"You rolled {shown}." + (" Doubles!" if dice[0] == dice[1] else "")
    if pick.step is Step.ONE_DIE:
        return f"You rolled {shown} for {pick.columns[0].name}: {pick.columns[0].meaning(dice[0])}."
    effect = Column.EFFECT.cell(dice[0])
    if dice[0] == TWO_EFFECTS or effect in pick.effects:
        return f"For two different effects you rolled {shown}, which is rolled again."
    which = "second" if pick.effects else "first"
    return (
        f"For the {which} effect you rolled {shown}: {name(effect) if effect else 'your choice'}."
    )


def _consequences(album: Album, card: PromptCard, after: AlbumState) -> list[str]:
    title = album.song(card.song).title
    lines = [f"{title} is now locked."] if card.directive and after.is_locked(card.song) else []
    lines += [
        f"Your doubles oblige {duty.player} to pick {title} next, double blind with you."
        for duty in after.duties
        if duty.card == card.id
    ]
    return lines
