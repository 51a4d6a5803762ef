"""The game as a terminal shows it, in 80 columns. Colour only repeats what the words say."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.text import Text

from companion.games.maids.cards import UNNAMED, Card, Cards, Kind, spelled
from companion.games.maids.mess import Mess
from companion.games.maids.rules import State
from companion.games.maids.settings import METERS, Layout
from companion.games.maids.table import EVERY_LETTER_POINTS, TEAMWORK_POINTS, Claim, Meter, Table
from companion.terminal import WIDTH, heading
from companion.terminal.maids.staff import in_a_line
from companion.wording import counted, listed

if TYPE_CHECKING:
    from companion.games.maids.game import Maids

_STYLES = {Kind.HALF: "magenta", Kind.QUARTER: "green", Kind.PAIR: "yellow"}
_LABEL = 11
"""The columns before a claim's notes."""
_HEAP_PLACE = 3
_LOOSE_NAMES = {Kind.REPEAT: "rep"}
"""The heap has room for four letters a card."""


def game_view(game: Maids, open_hands: bool = False) -> RenderableType:
    state = game.state
    progress = (
        "with real cards" if state.real else f"{counted(len(state.mess), 'card')} in the Mess"
    )
    progress = "not dealt yet" if state.undealt else progress
    rows = [heading(game.record.title, "finished" if state.finished else progress)]
    for seat in range(len(state.hands)):
        rows += _player(state, seat, open_hands or state.finished)
    rows += [Text(), _verdict(state) if state.finished else _left_to_claim(state.table)]
    if state.mess and not state.finished:
        rows += _mess(state.mess, len(state.mystery))
    return tidy(rows)


def tidy(rows: list[Text]) -> RenderableType:
    for row in rows:
        row.rstrip()
    return Group(*rows)


def cards_in_rows(label: str, cards: Cards) -> list[Text]:
    rows = [Text.assemble((label, "bold"))]
    indent = rows[0].cell_len
    for card in cards:
        if rows[-1].cell_len + len(str(card)) >= WIDTH:
            rows.append(Text(" " * indent))
        rows[-1] += Text(" ") + _card(card)
    return rows if cards else [rows[0] + " no cards"]


def claim_rows(table: Table, number: int) -> list[Text]:
    claim = table.claim(number)
    worth = f" {table.worth(claim):>3}"
    rows = in_a_line(claim, WIDTH - _LABEL - len(worth))
    labels = [f"{f'#{number}':>4} {claim_name(claim)}", *[""] * len(rows)]
    rows = [Text(label.ljust(_LABEL)) + row for label, row in zip(labels, rows, strict=False)]
    if isinstance(claim, Meter) and claim.has_every_letter:
        bonus = f"A to G +{EVERY_LETTER_POINTS}"
        if rows[-1].cell_len + len(bonus + worth) >= WIDTH:
            rows.append(Text(" " * _LABEL))
        rows[-1].rstrip()
        rows[-1].append(" " * (_LABEL if not rows[-1] else 1) + bonus, "dim")
    rows[0].truncate(WIDTH - len(worth), pad=True)
    rows[0].append(worth)
    return rows


def claim_name(claim: Claim) -> str:
    return f"{claim.beats}/4" if isinstance(claim, Meter) else "chord"


def _player(state: State, seat: int, show_hand: bool) -> list[Text]:
    table, hand = state.table, state.hands[seat]
    facts = [counted(state.scores[seat] if state.finished else table.points(seat), "point")]
    if teamwork := table.teamwork.count(seat):
        facts.append(f"{teamwork} Teamwork (+{teamwork * TEAMWORK_POINTS})")
    if state.finished or not state.real:
        penalty = f" (−{len(hand)})" * bool(state.finished and hand)
        facts.append(f"{counted(len(hand), 'card')} in hand{penalty}")
    rows = [Text.assemble((table.settings.players[seat], "bold"), "  ", ", ".join(facts))]
    for number, claim in enumerate(table.claims, 1):
        if claim.seat == seat:
            rows += claim_rows(table, number)
    if show_hand and hand and UNNAMED not in hand:
        rows += cards_in_rows("     hand ", hand)
    return rows


def _left_to_claim(table: Table) -> Text:
    left = {f"{beats}/4": table.meters_left(beats) for beats in METERS}
    left |= {"Chord": table.chords_left, "Teamwork": table.teamwork_left}
    cards = "   ".join(f"{name} ×{count}" for name, count in left.items() if count)
    return Text.assemble(("To claim   ", "bold"), "nothing" if table.all_claimed else cards)


def _mess(mess: Mess, mystery: int) -> list[Text]:
    """What can be drawn, each with what to type for it."""
    offers = {str(place): _card(card) for place, card in mess.uncovered.items()}
    offers |= {"m": Text(f"Mystery ({mystery})")} if mystery else {}
    rows = [Text.assemble(("Mess".ljust(_LABEL), "bold"))]
    for key, offer in offers.items():
        if rows[-1].cell_len + len(key) + offer.cell_len >= WIDTH:
            rows.append(Text(" " * _LABEL))
        rows[-1] += Text.assemble((key, "bold cyan"), " ", offer, "   ")
    return [*_heap(mess), *rows] if mess.layout is Layout.HEAP else rows


def _heap(mess: Mess) -> list[Text]:
    """From the top layer down. Only a card in brackets is uncovered."""
    layers: dict[int, Text] = {}
    for spot, card in mess.lying:
        row = layers.setdefault(spot.layer, Text())
        row.append(" " * (_HEAP_PLACE * spot.place - row.cell_len))
        name = _LOOSE_NAMES.get(card.kind, str(card))
        if mess.is_covered(spot):
            row.append(f" {name}", "dim")
        else:
            row.append(f"[{name}]", f"bold {_STYLES.get(card.kind, '')}")
    return list(reversed(layers.values()))


def _verdict(state: State) -> Text:
    names = listed(state.settings.players[seat] for seat in state.winners)
    outcome = "shared the win" if state.winners[1:] else "won"
    why = "" if state.real or state.mess else "The Mess is tidied. "
    why = "Every card is claimed. " if state.table.all_claimed else why
    return Text(f"{why}{names} {outcome} with {counted(max(state.scores), 'point')}.", "bold")


def _card(card: Card) -> Text:
    return Text(spelled([card]), _STYLES.get(card.kind, ""))
