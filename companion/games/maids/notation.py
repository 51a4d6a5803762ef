"""Moves as a player types them and as a record keeps them."""

import re
from collections.abc import Sequence
from contextlib import suppress

from companion.games.maids import theory
from companion.games.maids.cards import (
    BAR,
    DECK,
    HALF_REST,
    QUARTER_REST,
    REPEAT,
    REST,
    UNNAMED,
    Cards,
    as_card,
    read_card,
    spelled,
    unspoken,
    words_of,
)
from companion.games.maids.moves import (
    MYSTERY,
    AddBar,
    ClaimChord,
    ClaimMeter,
    Draw,
    End,
    MaidsDeal,
    Move,
    Pile,
    Replace,
)
from companion.games.maids.rules import MaidsState
from companion.games.maids.settings import GAME_WORDS
from companion.games.maids.table import MeterClaim, Table
from companion.games.players import unaccented
from companion.games.session import IllegalMoveError
from generators.music.errors import CompanionError

_METER = re.compile(r"([0-9]{1,2})/([0-9]{1,2})")
_NUMBER = re.compile(r"#?([0-9]{1,4})(?:\.([0-9]{1,4}))?")
_NO_MOVES = {
    **dict.fromkeys(("pass", "skip"), "nobody may pass. With nothing to claim, draw two cards."),
    "repeat": "a Repeat is never played alone. Add it to a new meter or a Bar, in the same move: "
    "'3/4 hG qA repeat'.",
}


def named_seat(words: list[str], players: Sequence[str]) -> tuple[int | None, list[str]]:
    """Return the player whose name the words start with, and the words after it.

    Accents may be left out, unless that could mean two players or a word of the game.
    """
    names = sorted(enumerate(map(words_of, players)), key=lambda item: -len(item[1]))
    for seat, name in names:
        if name and words[: len(name)] == name:
            return seat, words[len(name) :]
    if words and not (GAME_WORDS.fullmatch(words[0]) or as_card(words[0])):
        typed = list(map(unaccented, words))
        near = [(s, len(n)) for s, n in names if typed[: len(n)] == list(map(unaccented, n))]
        if near and all(size < near[0][1] for _, size in near[1:]):
            return near[0][0], words[near[0][1] :]
    return None, words


def move_text(seat: int, move: Move, players: Sequence[str]) -> str:
    if isinstance(move, MaidsDeal):
        to = move.to.value if isinstance(move.to, Pile) else players[move.to]
        return f"deal {to} {spelled(move.cards)}"
    if isinstance(move, End):
        hands = (
            spelled(hand) if hand and UNNAMED not in hand else len(hand) for hand in move.hands
        )
        return "end " + ", ".join(f"{n} {hand}" for n, hand in zip(players, hands, strict=True))
    return f"{players[seat]} {move}"


def read_move(text: str, state: MaidsState) -> tuple[int, Move]:
    """A move and who makes it. The name may be left out where the turn tells it."""
    players = state.settings.players
    named, words = named_seat(words_of(text), players)
    word, rest = (words[0], words[1:]) if words else ("", [])
    seat = state.seat if named is None else named
    if word == "deal":
        return seat, _deal(rest, players)
    if word == "end":
        return seat, _end(rest, players) if state.real else End(())
    if word == "draw":
        return seat, Draw(MYSTERY) if state.real else read_draw(unspoken(rest), state)
    if word in _NO_MOVES:
        raise IllegalMoveError(_NO_MOVES[word])
    if not _is_play(word):
        if named is None and any(map(_is_play, rest)) and not as_card(word):
            who = ", ".join(players)
            raise CompanionError(f"'{text.split()[0][:24]}' is not playing. The players are {who}.")
        example = f"{players[0]} 4/4 qA qB hC" if state.real else "4/4 qA qB hC"
        raise CompanionError(
            f"'{text[:40]}' is not a move. Write a meter, chord, bar or replace, and then the "
            f"cards: '{example}'."
        )
    if state.real and named is None:
        raise CompanionError(f"who played it? Put the name first: '{players[0]} {text[:40]}'.")
    rest = rest if word == "replace" else unspoken(rest)  # there a name may come first
    if meter := _METER.fullmatch(word):
        beats = int(meter[1]) if meter[2] == "4" else 0
        return seat, ClaimMeter(beats, *_measure(rest, beats))
    if word == "chord":
        return seat, ClaimChord(theory.stacked(tuple(map(read_card, rest))))
    read = _bar if word == "bar" else _replace
    return seat, read(rest, seat, state.table)


def read_draw(words: list[str], state: MaidsState) -> Draw:
    """A place, a card, or both: 3, qA, qA from 3, mystery."""
    words, uncovered = [word for word in words if word != "from"], state.mess.uncovered
    if words in (["m"], ["mystery"]):
        return Draw(MYSTERY)
    places = [int(word) for word in words if re.fullmatch("0*[1-9][0-9]{0,3}", word)]
    cards = [card.held for card in map(as_card, words) if card]
    if not words or len(places) > 1 or len(cards) > 1 or len(places + cards) < len(words):
        raise CompanionError("draw one card: 'draw 3', 'draw qA' or 'draw mystery'.")
    if places:
        return Draw(places[0], cards[0] if cards else uncovered.get(places[0]))
    places = [place for place, card in uncovered.items() if card == cards[0]]
    if not places:
        raise CompanionError(
            f"no {cards[0]} lies uncovered. The Mess offers {spelled(uncovered.values())}."
        )
    if len(places) > 1:
        raise CompanionError(f"{cards[0]} lies at {' and '.join(map(str, places))}. Say which.")
    return Draw(places[0], cards[0])


def drawn_words(words: list[str]) -> list[str]:
    """Return a word for each card to draw, if the words are that: `3`, `3 m`, `draw qA hB`."""
    said = words[:1] == ["draw"]
    picks = [word for word in words[said:] if word != "and"]
    plain = [pick.isdecimal() or pick in ("m", "mystery") for pick in picks]
    cards = [bool(as_card(pick)) and (said or len(picks) == 1) for pick in picks]
    fits = len(picks) <= 2 and all(map(max, plain, cards))
    return picks if fits else []


def _is_play(word: str) -> bool:
    return word in ("chord", "bar", "replace") or bool(_METER.fullmatch(word))


def _measure(words: list[str], beats: int) -> tuple[Cards, bool]:
    """The cards, and whether a Repeat is among them. A plain rest takes the length that fits."""
    cards = [read_card(word) for word in words]
    repeat = REPEAT in cards
    if repeat:
        cards.remove(REPEAT)
    rests, room = cards.count(REST), beats - theory.beats_of(tuple(cards))
    if rests < room < 2 * rests:
        raise CompanionError("say which rest is which: rq for a quarter rest, rh for a half rest.")
    rest = HALF_REST if room > rests else QUARTER_REST
    return tuple(rest if card == REST else card for card in cards), repeat


def _bar(words: list[str], seat: int, table: Table) -> AddBar:
    """Read a Bar that is added to a meter.

    The meter is named by its number or its beats, or else is the only one that fits.
    """
    if words and (number := _NUMBER.fullmatch(words[0])):
        claim = table.claim(int(number[1]))
        beats = claim.beats if isinstance(claim, MeterClaim) else 0
        return AddBar(int(number[1]), *_measure(words[1:], beats))
    own = [(n, meter) for n, meter in table.meters() if meter.seat == seat]
    if words and _METER.fullmatch(words[0]):
        own, words = [(n, meter) for n, meter in own if f"{meter.beats}/4" == words[0]], words[1:]
    if not own:
        raise CompanionError(f"a {BAR} adds a measure to a meter of your own. Claim that first.")
    plays = [AddBar(n, *_measure(words, meter.beats)) for n, meter in own if not meter.repeat]
    plays = plays or [AddBar(own[0][0], ())]
    fitting = [play for play in plays if _is_legal(table, seat, play)]
    if len(fitting) > 1:
        numbers = " or ".join(f"#{play.number}" for play in fitting)
        raise CompanionError(f"that fits {numbers}. Say which, as in '{fitting[0]}'.")
    as_long = [p for p in plays if theory.beats_of(p.measure) == dict(own)[p.number].beats]
    return (fitting or as_long or plays)[0]


def _replace(words: list[str], seat: int, table: Table) -> Replace:
    """Read a card that replaces a rest.

    The meter and its measure may be left out where the card fits only one.
    """
    owner, words = named_seat(words, table.settings.players)
    words = unspoken(words)
    where = _NUMBER.fullmatch(".".join(words[:-1]))
    if not words or (words[:-1] and not where):
        raise CompanionError("write the meter's number and one card, as in 'replace #2 qD'.")
    card = read_card(words[-1])
    if where and where[2]:
        return Replace(int(where[1]), int(where[2]), card)
    plays = []
    for number, meter in table.meters():
        is_meant = number == int(where[1]) if where else meter.seat != seat
        if is_meant and owner in (None, meter.seat):
            measures = enumerate(meter.measures, 1)
            plays += [
                Replace(number, count, card) for count, cards in measures if cards[-1].is_rest
            ]
    fitting = [play for play in plays if _is_legal(table, seat, play)]
    if len(fitting) > 1:
        choices = " or ".join(f"'{play}'" for play in fitting)
        raise CompanionError(f"that could be {choices}. Say which.")
    if fitting or len(plays) == 1 or (plays and where):
        return (fitting or plays)[0]
    if where:
        return Replace(int(where[1]), 1, card)
    if plays:
        raise CompanionError(f"{card} fits no rest. To see why, name one: '{plays[0]}'.")
    raise CompanionError("there is no rest to replace in another player's meter.")


def _is_legal(table: Table, seat: int, play: AddBar | Replace) -> bool:
    with suppress(CompanionError):
        return bool(table.after(seat, play))
    return False


def _deal(words: list[str], players: Sequence[str]) -> MaidsDeal:
    seat, cards = named_seat(words, players)
    if seat is not None:
        return MaidsDeal(seat, _hand(cards))
    if words[:1] not in ([pile.value] for pile in Pile):
        raise CompanionError(f"deal to {', '.join(players)}, mystery or mess.")
    return MaidsDeal(Pile(words[0]), _hand(words[1:]))


def _end(words: list[str], players: Sequence[str]) -> End:
    """A count for each seat in order, or each name with a count or with the cards themselves."""
    held: dict[int, list[str]] = {}
    if len(words) == len(players) and all(map(str.isdecimal, words)):
        held, words = {seat: [word] for seat, word in enumerate(words)}, []
    last = None
    while words:
        seat, words = named_seat(words, players)
        if seat is not None and seat not in held:
            held[last := seat] = []
        elif seat is None and last is not None:
            held[last].append(words.pop(0))
        else:
            held, words = {}, []
    if len(held) < len(players) or not all(held.values()):
        example = ", ".join(f"{name} {2 + seat % 2}" for seat, name in enumerate(players))
        raise CompanionError(f"say how many cards each player has left: 'end {example}'.")
    return End(tuple(_left(held[seat]) for seat in range(len(players))))


def _left(words: list[str]) -> Cards:
    if not words[0].isdecimal() or words[1:] not in ([], ["card"], ["cards"]):
        return _hand(words)
    if len(words[0]) > 4 or int(words[0]) > len(DECK):
        raise CompanionError(f"the deck has only {len(DECK)} cards. Count the hand again.")
    return (UNNAMED,) * int(words[0])


def _hand(words: list[str]) -> Cards:
    return tuple(read_card(word).held for word in words)
