"""Things to try for a card. The words are in ideas.toml.

Each player has the sentences shuffled by the album's seed, and is dealt those that they have had
least. Which ones a card gets follows from the record alone, so it is the same on every machine.
"""

import tomllib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from companion.games.album.album import Album
from companion.games.album.prompts.slots import (
    Pick,
    own_instrument,
    places,
    player_slots,
    song_slots,
)
from companion.games.album.rules.directives import light_dose
from companion.games.album.rules.state import PromptCard
from companion.games.album.secrets import is_blind, may_see
from companion.games.album.sound.facts import KnownFacts
from companion.games.chance import Chance
from generators.overdub.directive import Directive, Effect, Instrument
from generators.overdub.idea import Idea

IDEAS = 3
"""On a card, before the one that a sketch can always play."""
_PARTS = {
    Instrument.STRINGS: "string part",
    Instrument.THROAT: "voice or horn",
    Instrument.KEYBOARD: "keyboard part",
    Instrument.ETC: "percussion",
}


@dataclass(frozen=True)
class CardIdea:
    """A thing to try, in the words that fit it to its song."""

    part: str
    """The sentence that says what to play."""
    sound: str
    played: Idea | None
    """The part as a sketch plays it, if one can."""
    place: str
    """The slot that says where it is played. Empty for the whole song."""
    pick: Pick

    def bars_in(self, count: int) -> range | None:
        """Tell in which bars of so many it is played, counting from 0. None is all of them."""
        return places(count, self.pick).get(self.place)


def things_to_try(album: Album, card: PromptCard, known: KnownFacts, more: int = 0) -> list[str]:
    """Write a card's ideas, or with `more` the next three, or the three after those."""
    return [f"{idea.part} {idea.sound}".strip() for idea in card_ideas(album, card, known, more)]


def card_ideas(album: Album, card: PromptCard, known: KnownFacts, more: int = 0) -> list[CardIdea]:
    """Deal a card's ideas. Unless it is a polish, the last is one that a sketch can play."""
    deck = _Deck(Chance(album.setup.seed), card.player)
    for dealt in album.history.dealt.values():
        if dealt.card.id == card.id:
            break
        if dealt.card.player == card.player:
            deck.ideas(dealt.card.directive)
            deck.sketched(dealt.card.directive)
    ideas = deck.ideas(card.directive)
    if not more:
        ideas += deck.sketched(card.directive)
    deck.draw = max  # from the bottom, so that the next cards are not given away
    for _ in range(more):
        ideas = deck.ideas(card.directive)
    column = card.directive.instrument if card.directive else None
    owned, others, written = album.ledger.owned_for(card), _others(album, card), []
    for number, (part, *sounds) in enumerate(ideas, IDEAS * more):
        pick = _picker(deck.chance, str(card.id), number)
        slots = song_slots(known, pick) | player_slots(owned, column, pick)
        slots["other"] = others[pick(len(others), "other")]
        if played := _played().get(part):
            played = replace(played, instrument=own_instrument(owned, column, pick))
        place = next((name for name in ("bars", "at", "late") if f"{{{name}}}" in part), "")
        sound = " ".join(sounds).format(**slots)
        written.append(CardIdea(part.format(**slots), sound, played, place, pick))
    return written


class _Deck:
    def __init__(self, chance: Chance, player: str) -> None:
        self.chance, self._player = chance, player
        self.draw: Callable[..., str] = min
        self._used: Counter[str] = Counter()

    def ideas(self, directive: Directive | None) -> list[list[str]]:
        """Draw three ideas, each as its sentences."""
        book = _book()
        if not directive:
            return [[self._next(book["polish"]["ideas"])] for _ in range(IDEAS)]
        do, instrument = directive.do.value, directive.instrument.value
        own = book["parts"][do][instrument]
        is_pitched = directive.instrument not in (Instrument.ALTER, Instrument.ETC)
        parts = own + book["lines"][do] if is_pitched else own
        if light := light_dose(directive):
            first, sounds = Effect.CLEAN, [book["light"][light.value]]
        else:
            first, sounds = directive.effects[0], [_sounds(directive, e) for e in directive.effects]
        whole = book["whole"][do][instrument][first.value]
        fresh = [part for part in own if not self._used[part]] or parts
        ideas = [[self._next(pool) for pool in (each, *sounds)] for each in (fresh, parts)]
        if self._used[whole]:
            ideas.append([self._next(pool) for pool in (parts, *sounds)])
        else:
            ideas.append([self._next(pool) for pool in ([whole], *sounds[not light :])])
        return ideas

    def sketched(self, directive: Directive | None) -> list[list[str]]:
        """Draw the idea that a sketch can always play. A polish has none."""
        if not directive:
            return []
        pools = _book()["sketched"][directive.do.value]
        return [[self._next(pools.get(directive.instrument.value, pools["lines"]))]]

    def _next(self, sentences: Sequence[str]) -> str:
        least = min(self._used[sentence] for sentence in sentences)
        rested = [sentence for sentence in sentences if self._used[sentence] == least]
        drawn = self.draw(rested, key=lambda s: self.chance.roll(1 << 32, "idea", self._player, s))
        self._used[drawn] += 1
        return drawn


def _sounds(directive: Directive, effect: Effect) -> list[str]:
    book, name = _book(), effect.value
    fitted = book["gear"][directive.instrument.value][name], book["aims"][directive.do.value][name]
    takes = [] if directive.instrument is Instrument.ALTER else book["takes"][name]
    return [*fitted, *book["sounds"][name], *takes]


def _others(album: Album, card: PromptCard) -> list[str]:
    """The parts that the whole band knew of when the card was made, or else the demo."""
    dealt = album.history.dealt.get(card.id)
    then = dealt.after if dealt else album.state
    start = then.starts.get(card.id.round, date.max)
    parts = []
    for other in then.additions:
        if other.song != card.song or other.id.round == card.id.round or is_blind(then, other):
            continue
        drop = album.ledger.drop_of(other)
        if drop and drop.day < start:
            continue
        part = _PARTS.get(other.directive.instrument) if other.directive else None
        now = album.state.card(other.id)
        if part and now and may_see(album, now, None):
            whose = "your own" if other.player == card.player else f"{other.player}'s"
            parts.append(f"{whose} {part}")
    return parts or ["the demo's main instrument"]


def _picker(chance: Chance, card: str, idea: int) -> Pick:
    return lambda count, purpose: chance.roll(count, "idea", card, idea, purpose) - 1


@cache
def _written() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _book() -> dict[str, Any]:
    """The sentences alone."""

    def words(entry: Any) -> Any:
        if isinstance(entry, dict):
            return entry.get("says") or {name: words(each) for name, each in entry.items()}
        return entry if isinstance(entry, str) else [words(each) for each in entry]

    return {name: words(entry) for name, entry in _written().items()}


@cache
def _played() -> dict[str, Idea]:
    """What a sketch plays for each of the sentences that it can."""
    book = _written()
    groups = (book["lines"], *book["parts"].values(), *book["sketched"].values())
    return {
        entry["says"]: Idea(**{name: value for name, value in entry.items() if name != "says"})
        for group in groups
        for entries in group.values()
        for entry in entries
        if isinstance(entry, dict)
    }
