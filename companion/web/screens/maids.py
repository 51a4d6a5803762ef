"""Meter Maids: the table for everyone, and a hand for whoever holds its seat."""

from __future__ import annotations

from typing import Any

from starlette.responses import Response

from companion.games.chance import REAL_DECK, seeded
from companion.games.maids import theory
from companion.games.maids.cards import DECK, Kind, as_card, in_words, read_card, words_of
from companion.games.maids.game import NAME, as_music
from companion.games.maids.moves import AddBar, ClaimChord, ClaimMeter, Replace
from companion.games.maids.notation import move_text
from companion.games.maids.session import MaidsSession
from companion.games.maids.settings import (
    METERS,
    SETTING_HEADERS,
    MaidsSettings,
    read_players,
    with_settings,
)
from companion.games.maids.table import EVERY_LETTER_POINTS
from companion.games.session import IllegalMoveError, Outcome
from companion.pages import card_notation
from companion.storage.files import write_file
from companion.storage.records import Record
from companion.web.call import Call
from companion.web.guards import links_of
from companion.web.keys import Access
from companion.web.pages import address
from companion.web.routing import Screen, Who
from companion.web.screens import links
from companion.web.sound import performance_sound
from companion.web.transfers import download
from generators.compose.brief import Phrase
from generators.compose.maids.practice import SLOW_TEMPO, TEMPO, practice
from generators.music.errors import CompanionError
from generators.perform.tracks import perform

screen = Screen("maids", (NAME,), "Table", Who.TABLE)

_LONGEST_TRIAL = 12
"""Beats."""


@screen.state
def state(call: Call) -> dict[str, Any]:
    session, seats = MaidsSession.open(call.path), links.seats(call)
    player = call.visitor.player if call.visitor.player in seats else None
    view = session.view(player)
    in_turn = None if view.real or view.finished else view.seats[view.turn].name
    free = [name for name, link in seats.items() if link is None]
    # Whoever holds the host's screen hands it on, with their own hand out of sight.
    passing_to = in_turn if call.visitor.is_owner and in_turn in free else None
    if passing_to:
        view = session.view(player := None)
    players = view.table.settings.players
    html = call.html(
        "maids_view.html",
        view=view,
        settings=view.table.settings,
        me=players.index(player) if player else None,
        passing_to=passing_to,
        choices=session.choices(player),
        can_undo=bool(player or call.visitor.is_owner) and session.can_undo(_mover(call)),
        code=_code(call) if free and not view.finished else None,
        free=free,
        moves=[move_text(*made, players) for made in session.game.history if view.real],
        deck=list(dict.fromkeys(DECK)),
        meters=METERS,
        every_letter=EVERY_LETTER_POINTS,
        Kind=Kind,
        notation=card_notation,
        read_card=read_card,
        in_words=in_words,
        cards_in=_cards_in,
    )
    return {
        "revision": session.revision,
        "title": view.title,
        "html": html,
        "notices": session.game.notices if call.visitor.is_owner else (),
        "plays": _played_on(session),
        "turn": in_turn,
        "is_host": call.visitor.is_owner or not call.visitor.player,
        "told": list(map(in_words, view.news)),
    }


@screen.post("new", item=False)
def new(call: Call) -> dict[str, Any]:
    """Start a game. Where there is one person, that is the host, who is seated at once."""
    names, is_real = read_players(call.text("players")), call.text("deck", "") == REAL_DECK
    people = [name for seat, name in enumerate(names) if not MaidsSettings(names).is_bot(seat)]
    if is_real and len(people) < len(names):
        raise CompanionError("No bot can hold real cards. Name only the people at the table.")
    with call.site.folder.creating(call.text("title", "").strip() or "Meter Maids", ".txt") as path:
        record = Record.new(path, NAME).with_header("players", ", ".join(names))
        record = with_settings(record, _settings(call))
        MaidsSession(record.with_header("deck", REAL_DECK) if is_real else seeded(record))
    if len(people) == 1:
        call.given.append(call.site.keys.claim(path.name, people[0]))
    return {"go": address(screen.name, path.name)}


@screen.post("play", Who.PLAYER_OR_OWNER)
def play(call: Call) -> dict[str, Any]:
    """With real cards the host keeps everyone's score. With dealt ones, a seat makes its moves."""
    session, move = MaidsSession.open(call.path), call.text("move")
    player = None if session.view().real and call.visitor.is_owner else call.player
    try:
        return _told(session.play(move, call.revision, player))
    except IllegalMoveError as error:
        raise IllegalMoveError(in_words(str(error))) from None


@screen.post("undo", Who.PLAYER_OR_OWNER)
def undo(call: Call) -> None:
    MaidsSession.open(call.path).undo(call.revision, _mover(call))


screen.post("sit")(links.sit)


@screen.post("correct")
def correct(call: Call) -> dict[str, Any]:
    session, move = MaidsSession.open(call.path), call.text("move", "").strip()
    return _told(session.correct(call.integer("index"), move or None, call.revision))


@screen.post("settings")
def set_up(call: Call) -> None:
    MaidsSession.open(call.path).set_up(_settings(call), call.revision)


@screen.get("hint", Who.PLAYER)
def hint(call: Call) -> dict[str, Any]:
    session = MaidsSession.open(call.path)
    hint = session.hint(call.player)
    named = [choice for choice in session.choices(call.player) if choice.move == hint.move]
    cards = f": {_cards_in(hint.move)}" if named and named[0].points is not None else ""
    advice = f"{named[0].label}{cards}. " if named else ""
    return {"move": hint.move, "words": in_words(advice + hint.reasons)}


@screen.get("claim", Who.TABLE)
def hear_claim(call: Call) -> Response:
    table = MaidsSession.open(call.path).view().table
    claim = table.claim(call.integer("number"))
    tempo, count_in = SLOW_TEMPO if call.integer("slow", 0) else TEMPO, call.integer("count", 0)
    score = practice(as_music(claim, table), claim.seat, tempo, count_in=bool(count_in))
    return performance_sound(call, perform(score))


@screen.get("cards", Who.TABLE)
def hear_cards(call: Call) -> Response:
    """Play any cards in a row over a click, slowly, whether or not they make a measure."""
    cards = tuple(card for card in map(read_card, words_of(call.text("cards"))) if card.beats)
    if not any(card.letters for card in cards) or theory.beats_of(cards) > _LONGEST_TRIAL:
        raise CompanionError(f"Lay a note, and no more than {_LONGEST_TRIAL} beats, to hear them.")
    phrase = Phrase((tuple(card.figure for card in cards),))
    score = practice(phrase, 0, SLOW_TEMPO, count_in=False)
    return performance_sound(call, perform(score))


@screen.get("piece", Who.TABLE)
def hear_piece(call: Call) -> Response:
    return performance_sound(call, call.source().performance())


@screen.get("sheet")
def childrens_sheet(call: Call) -> Response:
    """Download the claims in large print, for the instrument in `instrument`."""
    from companion.pages.childrens_sheet import childrens_page

    page = childrens_page(MaidsSession.open(call.path).game, call.text("instrument"))
    write_file(path := call.scratch() / f"{call.path.stem} for children.html", page.encode())
    return download(path)


def _mover(call: Call) -> str | None:
    """The host may take back anyone's last move."""
    return None if call.visitor.is_owner else call.visitor.player


def _settings(call: Call) -> dict[str, str]:
    return {n: call.text(n) for n in SETTING_HEADERS if n in call.fields and n != "players"}


def _told(outcome: Outcome) -> dict[str, Any]:
    return {"news": list(map(in_words, outcome.news))}


def _cards_in(move: str) -> str:
    cards = filter(None, map(as_card, move.split()))
    return ", ".join(card.name for card in cards if card.beats)


def _code(call: Call) -> str | None:
    """Only a screen of the host's shows the code: a link for the table gives no way to a seat."""
    site = call.site
    if not (site.addresses.is_shared and site.keys.owner in links_of(call.request, site)):
        return None
    return links.qr_code(site.url(site.keys.issue(Access.JOIN, call.item.name)))


def _played_on(session: MaidsSession) -> list[int]:
    """The number of the claim that each play went to, so that the newest can be heard."""
    numbers, claimed = [], 0
    for _, move in session.game.history:
        claimed += isinstance(move, ClaimMeter | ClaimChord)
        if isinstance(move, ClaimMeter | ClaimChord | AddBar | Replace):
            numbers.append(move.number if isinstance(move, AddBar | Replace) else claimed)
    return numbers
