"""The game as a terminal shows it, in 80 columns. Colour only repeats what the words say."""

from __future__ import annotations

from rich.console import Group, RenderableType
from rich.text import Text

from companion.games.maids.cards import UNNAMED, Cards, Kind, MaidsCard, spelled
from companion.games.maids.settings import METERS, Layout
from companion.games.maids.table import EVERY_LETTER_POINTS, Claim, MeterClaim, Table
from companion.games.maids.view import MaidsView, MessCard
from companion.terminal import WIDTH, heading
from companion.terminal.maids.staff import in_a_line
from companion.wording import counted, listed

_STYLES = {Kind.HALF: "magenta", Kind.QUARTER: "green", Kind.PAIR: "yellow"}
_LABEL = 11
"""The columns before a claim's notes."""
_HEAP_PLACE = 3
_LOOSE_NAMES = {Kind.REPEAT: "rep"}
"""The heap has room for four letters a card."""


def game_view(view: MaidsView) -> RenderableType:
    """Draw the table, with every hand that the view holds."""
    progress = "with real cards" if view.real else f"{counted(len(view.mess), 'card')} in the Mess"
    progress = progress if view.dealt else "not dealt yet"
    rows = [heading(view.title, "finished" if view.finished else progress)]
    for seat in range(len(view.seats)):
        rows += _player(view, seat)
    rows += [Text(), _verdict(view) if view.finished else _left_to_claim(view.table)]
    if view.mess and not view.finished:
        rows += _mess(view)
    return tidy(rows)


def packed_view(view: MaidsView) -> list[Text]:
    """Draw open hands on a short screen: a claim by its number and meter, without its notes."""
    rows = [heading(view.title, "type show for the notes")]
    for seat, player in enumerate(view.seats):
        claims = (
            f"#{n} {claim_name(c)}" for n, c in enumerate(view.table.claims, 1) if c.seat == seat
        )
        rows.append(
            Text.assemble(
                (player.name, "bold"), "  ", "  ".join([counted(player.points, "point"), *claims])
            )
        )
        rows[-1].truncate(WIDTH, overflow="ellipsis")
        rows += cards_in_rows(" ", player.hand or ())
    return [*rows, _left_to_claim(view.table), *_mess(view, draws_heap=False)]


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
    if isinstance(claim, MeterClaim) and claim.has_every_letter:
        bonus = f"A to G +{EVERY_LETTER_POINTS}"
        if rows[-1].cell_len + len(bonus + worth) >= WIDTH:
            rows.append(Text(" " * _LABEL))
        rows[-1].rstrip()
        rows[-1].append(" " * (_LABEL if not rows[-1] else 1) + bonus, "dim")
    rows[0].truncate(WIDTH - len(worth), pad=True)
    rows[0].append(worth)
    return rows


def claim_name(claim: Claim) -> str:
    return f"{claim.beats}/4" if isinstance(claim, MeterClaim) else "chord"


def _player(view: MaidsView, seat: int) -> list[Text]:
    table, (name, _, points, held, hand) = view.table, view.seats[seat]
    facts = [counted(points, "point")]
    if teamwork := table.teamwork.count(seat):
        facts.append(f"{teamwork} Teamwork (+{teamwork * table.settings.teamwork_points})")
    if view.finished or not view.real:
        penalty = f" (−{held})" if view.finished and held else ""
        facts.append(f"{counted(held, 'card')} in hand{penalty}")
    rows = [Text.assemble((name, "bold"), "  ", ", ".join(facts))]
    for number, claim in enumerate(table.claims, 1):
        if claim.seat == seat:
            rows += claim_rows(table, number)
    if hand and UNNAMED not in hand:
        rows += cards_in_rows("     hand ", hand)
    return rows


def _left_to_claim(table: Table) -> Text:
    left = {f"{beats}/4": table.meters_left(beats) for beats in METERS}
    left |= {"Chord": table.chords_left, "Teamwork": table.teamwork_left}
    cards = "   ".join(f"{name} ×{count}" for name, count in left.items() if count)
    return Text.assemble(("To claim   ", "bold"), "nothing" if table.all_claimed else cards)


def _mess(view: MaidsView, draws_heap: bool = True) -> list[Text]:
    """What can be drawn, each with what to type for it."""
    offers = {str(place): _card(card) for place, card in view.uncovered.items()}
    offers |= {"m": Text(f"Mystery ({view.mystery_size})")} if view.mystery_size else {}
    rows = [Text.assemble(("Mess".ljust(_LABEL), "bold"))]
    for key, offer in offers.items():
        if rows[-1].cell_len + len(key) + offer.cell_len >= WIDTH:
            rows.append(Text(" " * _LABEL))
        rows[-1] += Text.assemble((key, "bold cyan"), " ", offer, "   ")
    is_heap = draws_heap and view.table.settings.mess is Layout.HEAP
    return [*_heap(view.mess), *rows] if is_heap else rows


def _heap(mess: tuple[MessCard, ...]) -> list[Text]:
    """From the top layer down. Only a card in brackets is uncovered."""
    layers: dict[int, Text] = {}
    for layer, place, shown, is_covered in mess:
        row, card = layers.setdefault(layer, Text()), shown or UNNAMED
        row.append(" " * (_HEAP_PLACE * place - row.cell_len))
        name = _LOOSE_NAMES.get(card.kind, str(card))
        if is_covered:
            row.append(f" {name}", "dim")
        else:
            row.append(f"[{name}]", f"bold {_STYLES.get(card.kind, '')}")
    return list(reversed(layers.values()))


def _verdict(view: MaidsView) -> Text:
    names = listed(view.seats[seat].name for seat in view.winners)
    outcome = "shared the win" if view.winners[1:] else "won"
    why = "" if view.real or view.mess else "The Mess is tidied. "
    why = "Every card is claimed. " if view.table.all_claimed else why
    return Text(
        f"{why}{names} {outcome} with {counted(view.seats[view.winners[0]].points, 'point')}.",
        "bold",
    )


def _card(card: MaidsCard) -> Text:
    return Text(spelled([card]), _STYLES.get(card.kind, ""))
