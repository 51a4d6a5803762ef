"""What a player is told: the plays in a hand, what the others did, a hint and the rules."""

from collections import Counter
from collections.abc import Sequence

from companion.games.maids import bot
from companion.games.maids.cards import BAR, DECK, REPEAT, REST, spelled
from companion.games.maids.game import SeatedMove
from companion.games.maids.moves import (
    MYSTERY,
    Action,
    AddBar,
    ClaimChord,
    ClaimMeter,
    Draw,
    Organize,
    Replace,
)
from companion.games.maids.rules import Sight
from companion.games.maids.settings import MaidsSettings, Plays, Rise
from companion.games.maids.table import CARD_IN_HAND_POINTS, EVERY_LETTER_POINTS, ChordClaim, Table
from companion.wording import counted, listed


def menu(table: Table, seat: int, plays: list[Organize]) -> list[Organize]:
    """The best play of each sort first, and then the second best of each, and so on."""
    seen: Counter[object] = Counter()
    ranked = []
    for play in sorted(plays, key=lambda play: -bot.gain(table, seat, play)):
        sort = (str(play).split()[0], isinstance(play, ClaimMeter | AddBar) and play.repeat)
        ranked.append((seen[sort], play))
        seen[sort] += 1
    return [play for _, play in sorted(ranked, key=lambda item: item[0])]


def news(made: Sequence[SeatedMove], table: Table) -> list[str]:
    """A sentence for each turn. A card from the Mystery pile is not named."""
    lines: list[str] = []
    for before, (seat, move) in zip([None, *made], made, strict=False):
        name = table.settings.players[seat]
        if isinstance(move, Draw):
            card = "a Mystery card" if move.place == MYSTERY else str(move.card)
            if before and before.seat == seat and isinstance(before.move, Draw):
                lines[-1] = f"{lines[-1][:-1]} and {card}."
            else:
                lines.append(f"{name} drew {card}.")
        elif isinstance(move, Organize):
            lines.append(f"{name} {_deed(move)}.")
    return lines


def draw_label(draw: Draw) -> str:
    """Say in a few words what a draw does."""
    return "Draw a Mystery card" if draw.place == MYSTERY else f"Draw {draw.card} from the Mess"


def play_label(play: Organize) -> str:
    """Say in a few words what a play does, without its cards."""
    if isinstance(play, Replace):
        return f"Replace a rest in #{play.number}"
    if isinstance(play, ClaimChord):
        return "Claim a chord"
    deed = f"Add a Bar to #{play.number}" if isinstance(play, AddBar) else f"Claim {play.beats}/4"
    return deed + " with a Repeat" * play.repeat


def score_sum(table: Table, seat: int, cards_left: int) -> list[tuple[str, int]]:
    """List what a player's final score adds up from, each part in words and in points."""
    parts = []
    for claim in table.claims:
        if claim.seat != seat:
            continue
        if isinstance(claim, ChordClaim):
            parts.append(("a chord", table.worth(claim)))
            continue
        words = f"{claim.beats}/4"
        if len(claim.measures) > 1:
            words = f"{len(claim.measures)} measures of {words}"
        if claim.repeat:
            words += ", doubled"
        bonus = EVERY_LETTER_POINTS if claim.has_every_letter else 0
        parts.append((words, table.worth(claim) - bonus))
        if bonus:
            parts.append(("A to G", bonus))
    if teamwork := table.teamwork.count(seat):
        parts.append(("Teamwork", teamwork * table.settings.teamwork_points))
    if cards_left:
        parts.append(("cards left", cards_left * CARD_IN_HAND_POINTS))
    return parts


def unlikely_cards(table: Table) -> list[str]:
    """Warn of each card that lies on a real table more often than our deck holds it."""
    lying = Counter(card for claim in table.claims for card in claim.cards)
    return [
        f"Check {card}: that makes {lying[card]} on the table, and our deck has "
        f"{DECK.count(card) or 'none'}. If yours differs, play on."
        for card in lying - Counter(DECK)
    ]


def reasons(sight: Sight, action: Action) -> str:
    if not isinstance(action, Draw):
        points = counted(sight.table.points_for(sight.seat, action), "point")
        if isinstance(action, Replace):
            return f"The Teamwork card scores {points}, and you get the rest."
        if isinstance(action, ClaimChord):
            return f"The letters go up in thirds, and the chord scores {points}."
        count = " + ".join(str(card.beats) for card in action.measure)
        return f"{count} beats fill the measure, and it scores {points}."
    if action.card is None:
        return "A surprise is likely to help more than anything on top of the Mess."
    if play := bot.best_play_with(sight, action.card):
        return f"Then you can play {play}."
    if partners := bot.partners(sight.hand, action.card):
        return f"It goes with your {listed(map(str, partners))}, by step or by a third."
    uses = {
        REST: "A rest fills one beat or two.",
        BAR: "A Bar adds a measure to a meter of yours.",
        REPEAT: "A Repeat doubles a meter.",
    }
    return uses.get(action.card, "It gives you a note to build on.")


def help_text(settings: MaidsSettings, real: bool) -> str:
    rise = "by step (after G comes A)" if settings.rise is Rise.STEP else "within an octave"
    points = ", ".join(map(str, settings.meter_points))
    chords = " or ".join(map(str, settings.chord_points))
    moves = {
        "4/4 qA eBC qD rq": "claim a meter with one full measure",
        "bar #2 hE hF": "with a Bar, add a measure to your meter #2",
        "3/4 hG qA repeat": "a Repeat on either doubles the meter and closes it",
        "chord qA qC qE": "3 or 4 cards of one value, stacked in thirds",
        "replace #2 qE": "fill another player's first rest, for a Teamwork card",
    }
    words = {
        "listen, slow, loop": "hear the last claim; also 'slow loop 3' or 'listen all'",
        "undo, show, quit": "the game is saved after every move",
    }
    if real:
        words["hint qA hB rest"] = "see what these cards could claim"
        words["end" + " 2" * len(settings.players)] = "finish, with the cards that each has left"
        turn = "Type a name, then one of:"
    else:
        moves = {"2 m": "draw two cards: a number in the Mess, or m for Mystery", **moves}
        if settings.plays is Plays.LISTED:
            words["hint, more"] = "see the bot's move, or every play in your hand"
        turn = "A turn is one of these:"
    return "\n".join(
        (
            "hA is a half note A (2 beats), qA a quarter (1), eAB a pair of eighths (1).",
            f"A rest card is played as rq (1 beat) or rh (2). {turn}",
            *(f"  {typed:<20}{meaning}" for typed, meaning in moves.items()),
            f"A measure has two note cards or more, going up {rise}.",
            "Rests come last. The game ends when the Mess is empty or all is claimed.",
            f"A measure of 3/4 to 6/4 scores {points}; a meter with all of A to G 5 more;",
            f"a chord {chords}; a Teamwork card {settings.teamwork_points}. "
            "Each card left in hand costs 1.",
            *(f"  {typed:<20}{meaning}" for typed, meaning in words.items()),
        )
    )


def _deed(play: Organize) -> str:
    if isinstance(play, Replace):
        return f"put {play.card} in place of a rest in #{play.number}, for a Teamwork card"
    if isinstance(play, ClaimChord):
        return f"claimed a chord with {spelled(play.cards)}"
    cards = spelled(play.measure) + " and a Repeat" * play.repeat
    if isinstance(play, AddBar):
        return f"added to #{play.number} a Bar with {cards}"
    return f"claimed {play.beats}/4 with {cards}"
